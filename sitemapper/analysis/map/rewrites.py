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
_SEGMENTS_KEPT = 2_000
# On a large site, a rewrite needs one page in so many, as judging one takes time.
_ONE_IN = 1_000
_NUMBER_OR_HASH = re.compile(r"[v+@]?(?:\d.*|[a-f\d]{6,})")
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
        for namesakes in (each for each in by_name.values() if len(each) > 1):
            for shadow, owner in self._linked_pairs(namesakes):
                found[_rewrite_between(self._paths[owner], self._paths[shadow])].setdefault(shadow, owner)
        fewest = max(MIN_TEMPLATE_PAGES, len(self._paths) / _ONE_IN)
        return {
            rewrite: [*map(Shadow._make, sorted(owners.items()))]
            for rewrite, owners in found.items()
            if len({*owners.values()}) >= fewest
        }

    def _linked_pairs(self, entries: set[int]) -> list[Shadow]:
        """Return the pairs of them that have a link. The owner has fewer numbers, or takes fewer clicks."""
        ranks = {each: (self._numbers_in(each), self._graph.walk.depths[each]) for each in entries}
        pairs = {
            Shadow(one, other) if ranks[one] > ranks[other] else Shadow(other, one)
            for one in entries
            for other in entries.intersection(self._graph.links_of(one))
            if ranks[one] != ranks[other]
        }
        return sorted(pairs)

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

    def extends(self, shadow: Shadow) -> bool:
        """Whether it adds to its owner's path, and not just a query."""
        path, owners_path = map(self._paths.__getitem__, shadow)
        return path[: len(owners_path)] == owners_path and not path[-1].startswith("?")

    def adds_number(self, shadow: Shadow) -> bool:
        return self._numbers_in(shadow.entry) > self._numbers_in(shadow.owner)

    def _numbers_in(self, entry: int) -> int:
        return _masked(self._paths[entry]).count(ANY)


def _segments(url: str) -> Segments:
    address, question_mark, query = url.partition("://")[2].partition("?")
    return (*bare_path(address).split("/"), *filter(None, [question_mark + query]))


def _masked(segments: Segments) -> Segments:
    return tuple(map(_masked_segment, segments))


@lru_cache(_SEGMENTS_KEPT)
def _masked_segment(segment: str) -> str:
    if segment.startswith("?"):
        return _VALUE.sub(ANY, segment)
    return ANY if _NUMBER_OR_HASH.fullmatch(segment) else segment


def _rewrite_between(owner: Segments, shadow: Segments) -> Rewrite:
    end = _shared_length(owner[::-1], shadow[::-1])
    start = _shared_length(owner[:-end], shadow[:-end])
    return Rewrite(owner[start:-end], _masked(shadow[start:-end]), is_at_end=False)


def _shared_length(one: Segments, other: Segments) -> int:
    return sum(takewhile(bool, map(eq, one, other)))
