"""Entries whose path is made from another's, as by adding `/history` or replacing `src` with `blame`."""

import re
from collections import Counter, defaultdict
from collections.abc import Container
from functools import lru_cache
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from sitemapper.analysis.map.graph import ROOT, Graph
from sitemapper.model.regions import MIN_TEMPLATE_PAGES
from sitemapper.model.urls import bare_path

Segments = tuple[str, ...]

ANY = "*"
_MAX_ADDED_SEGMENTS = 3
_PATHS_KEPT = 1_000
_NUMBER_OR_HASH = re.compile(r"\d|^[a-f]{6,}$")
_VALUE = re.compile(r"(?<==)[^&]*\d[^&]*")


class Rewrite(NamedTuple):
    removed: Segments
    # With ANY for each number, version or hash. An extension that is added counts as a segment.
    added: Segments
    is_at_end: bool


class Shadow(NamedTuple):
    """An entry, and the one that its path is made from."""

    entry: int
    owner: int


class Rewrites:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        unwanted = {ROOT, *graph.leaves, *graph.walk.orphans}
        self._paths = {entry: _segments(url) for entry, url in enumerate(graph.urls) if entry not in unwanted}
        self._entries = {path: entry for entry, path in self._paths.items()}

    def common(self) -> dict[Rewrite, list[Shadow]]:
        """Return the rewrites that several pages have, with the shadows that show them.

        Those extend their owner's path, or have its last segment and a link to or from it.
        """
        found: defaultdict[Rewrite, dict[int, int]] = defaultdict(dict)
        by_name: defaultdict[str, set[int]] = defaultdict(set)
        for entry, path in self._paths.items():
            by_name[path[-1]].add(entry)
            for end in range(max(len(path) - _MAX_ADDED_SEGMENTS, 1), len(path)):
                if owner := self._entries.get(path[:end]):
                    found[Rewrite((), _masked(path[end:]), is_at_end=True)][entry] = owner
            name, dot, extension = path[-1].rpartition(".")
            if owner := self._entries.get((*path[:-1], name)):
                found[Rewrite((), (dot + extension,), is_at_end=True)][entry] = owner
        for entry, path in self._paths.items():
            namesakes = by_name[path[-1]]
            for other in sorted(
                namesakes.intersection(self._graph.links_of(entry) if len(namesakes) > 1 else ())
            ):
                owner, shadow = sorted((entry, other), key=self._remoteness)
                if self._remoteness(owner) < self._remoteness(shadow):
                    found[_rewrite_between(self._paths[owner], self._paths[shadow])].setdefault(shadow, owner)
        return {
            rewrite: [*map(Shadow._make, sorted(owners.items()))]
            for rewrite, owners in found.items()
            if len({*owners.values()}) >= MIN_TEMPLATE_PAGES
        }

    def completed(self, rewrite: Rewrite, shadows: list[Shadow]) -> list[Shadow]:
        """Return the shadows, and those others that the rewrite makes and no link showed."""
        owners, length = dict(shadows), len(rewrite.added)
        for entry, path in self._paths.items() if length and not rewrite.is_at_end else ():
            masked = _masked(path)
            for at in (at for at in range(len(path) - length) if masked[at : at + length] == rewrite.added):
                owner = self._entries.get((*path[:at], *rewrite.removed, *path[at + length :]), entry)
                if owner != entry:
                    owners.setdefault(entry, owner)
        return [*map(Shadow._make, owners.items())]

    def count_below(self, left_out: Container[int]) -> Counter[int]:
        """Return, by entry, how many others have their path in its own."""
        paths = (path for entry, path in self._paths.items() if entry not in left_out)
        return Counter(self._entries.get(path[:end], ROOT) for path in paths for end in range(1, len(path)))

    def adds_number(self, shadow: Shadow) -> bool:
        return self._remoteness(shadow.entry)[0] > self._remoteness(shadow.owner)[0]

    def _remoteness(self, entry: int) -> tuple[int, int]:
        """Return a key by which the original comes first: it has fewer numbers, or takes fewer clicks."""
        return _masked(self._paths[entry]).count(ANY), self._graph.walk.depths[entry]


def _segments(url: str) -> Segments:
    address, question_mark, query = url.partition("://")[2].partition("?")
    return (*bare_path(address).split("/"), *filter(None, [question_mark + query]))


@lru_cache(_PATHS_KEPT)
def _masked(segments: Segments) -> Segments:
    return tuple(
        _VALUE.sub(ANY, each) if each[:1] == "?" else ANY if _NUMBER_OR_HASH.search(each) else each
        for each in segments
    )


def _rewrite_between(owner: Segments, shadow: Segments) -> Rewrite:
    end = _shared_length(owner[::-1], shadow[::-1])
    start = _shared_length(owner[:-end], shadow[:-end])
    return Rewrite(owner[start:-end], _masked(shadow[start:-end]), is_at_end=False)


def _shared_length(one: Segments, other: Segments) -> int:
    return sum(takewhile(bool, map(eq, one, other)))
