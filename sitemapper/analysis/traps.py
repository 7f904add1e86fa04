"""Naming the traps that a crawl met, each with a pattern that would keep the next crawl out."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from sitemapper.model.series import TOKEN_MARK, from_root, shape_of
from sitemapper.model.verdicts import Reason
from sitemapper.store.schema import UrlRow

# A path segment or an argument that comes twice.
_REPEATING = r"[/?&;]([^/?&;]+)[/?&;](?:.*[/?&;])?\1(?:[/?&;]|$)"
_REPEATS = re.compile(_REPEATING)
# Up to this depth, a number that comes twice may be a date.
_MAX_SERIES_DEPTH = 6


class Trap(NamedTuple):
    deny: str
    example: str
    urls: int


def find_traps(records: Iterable[UrlRow]) -> list[Trap]:
    """From the largest."""
    by_pattern: defaultdict[str, list[str]] = defaultdict(list)
    for record in records:
        if record.reason is Reason.TRAP:
            by_pattern[_pattern_for(record.url)].append(record.url)
    traps = (Trap(pattern, min(urls), len(urls)) for pattern, urls in by_pattern.items())
    return sorted(traps, key=lambda trap: (-trap.urls, trap.deny))


def pattern_for_all(urls: Iterable[str]) -> str:
    """For addresses that have nothing in common but their answer: their folder, or else their first names."""
    places = sorted(map(from_root, urls))
    folder = posixpath.commonpath(
        [posixpath.dirname(place.partition("?")[0].rstrip("/")) or "/" for place in places]
    ).rstrip("/")
    names = dict.fromkeys(re.escape(re.split("[/?]", place[1:])[0]) for place in places)
    return f"{re.escape(folder)}/." if folder else f"//[^/]+/(?:{'|'.join(names)})(?:[/?]|$)"


def _pattern_for(url: str) -> str:
    shape = shape_of(url)
    if "0" not in shape and TOKEN_MARK not in shape:
        # It repeats itself, or grows with each link: then its first half is already too long.
        return (
            _REPEATING
            if _REPEATS.search(shape)
            else re.escape(shape[: max(len(shape) // 2, len(shape) - 24)])
        )
    if _REPEATS.search(from_root(url)) and shape.count("/") > _MAX_SERIES_DEPTH:
        return _REPEATING
    pattern = re.escape(shape).replace("0", r"\d+").replace(TOKEN_MARK, r"\w+").replace(r"\&", "&")
    return pattern.replace(r"\-", "-") + "$"
