"""Naming the traps and the actions that a crawl met, each with the pattern for an option that settles it."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from sitemapper.model.patterns import describe, pattern_for
from sitemapper.model.queries import arguments_of, path_of
from sitemapper.model.series import TOKEN_MARK, from_root, shape_of
from sitemapper.model.verdicts import Reason
from sitemapper.store.schema import UrlRow

# A path segment or an argument that comes twice.
_REPEATING = r"[/?&;]([^/?&;]+)[/?&;](?:.*[/?&;])?\1(?:[/?&;]|$)"
_REPEATS = re.compile(_REPEATING)
# Up to this depth, a number that comes twice may be a date.
_MAX_SERIES_DEPTH = 6
# This many URLs of a folder, each of which is alone in its family, are named together.
_MIN_IN_FOLDER = 4
# A parameter with more words than this for its values names records.
_MAX_COMMANDS = 6


class Trap(NamedTuple):
    deny: str
    example: str
    urls: int


class LeftAlone(NamedTuple):
    like: str
    urls: int
    allow_actions: str


def find_left_alone(urls: list[str]) -> list[LeftAlone]:
    """Return the families of the URLs that were taken for actions, from the largest."""
    by_name: defaultdict[tuple[str, tuple[str, ...]], list[tuple[str, str]]] = defaultdict(list)
    by_folder: defaultdict[tuple[str, tuple[str, ...]], list[str]] = defaultdict(list)
    words = {each for url in urls for each in arguments_of(url) if each.value.isalpha()}
    counts = Counter(each.name for each in words)
    # One pattern must not admit both `?action=edit` and `?action=delete`.
    commands = {each for each in words if counts[each.name] <= _MAX_COMMANDS}
    for url in urls:
        folder, _, name = shape_of(path_of(url)).rstrip("/").rpartition("/")
        query = tuple(each.text if each in commands else each.name for each in arguments_of(url))
        by_name[f"{folder}/{name}" if name == "0" else name, query].append((folder, url))
    families = [[url for _, url in members] for members in by_name.values() if len(members) > 1]
    for (_, query), ((folder, url), *others) in by_name.items():
        by_folder[folder or url, query] += [] if others else [url]
    for members in by_folder.values():
        families += [members] if len(members) >= _MIN_IN_FOLDER else ([url] for url in members)
    by_look: defaultdict[str, list[str]] = defaultdict(list)
    for members in families:
        by_look[describe(members)] += members
    found = (LeftAlone(like, len(members), pattern_for(members)) for like, members in by_look.items())
    return sorted(found, key=lambda family: (-family.urls, family.like))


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
