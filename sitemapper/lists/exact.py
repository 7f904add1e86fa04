"""The runs of tags that maximise log(non-overlapping occurrences) * log(length).

Every repeated run lies on an edge of the stream's suffix tree. Each edge has a cheap upper bound for its
score, so edges are tried from the most promising until none can beat the best; few are ever counted.
"""

from collections.abc import Iterator, Sequence
from math import log, sqrt
from typing import NamedTuple

import numpy as np
from pydivsufsort import divsufsort, kasai

from sitemapper.lists.tags import Shapes

# Scores that are equal on paper, such as log 4 * log 9 and log 3 * log 16, may differ in their last bits.
_TOLERANCE = 1e-10
# A run of two tags, twice.
_MIN_TAGS = 4


class _Edge(NamedTuple):
    """The runs from `start` with a length in a range; they all occur in the same places."""

    bound: float
    start: int
    end: int
    shortest: int
    longest: int


class ExactSearch:
    """Finds the best runs in *text*, which has a character for each tag so that str.count can count."""

    def __init__(self, text: str, shapes: Shapes | None, min_count: int) -> None:
        self._text = text
        self._shapes = shapes
        self._min_count = min_count
        self._best = 0.0
        self._found: dict[str, float] = {}

    def best_runs(self) -> list[str]:
        for edge in sorted(self._edges(), reverse=True) if len(self._text) >= _MIN_TAGS else ():
            if edge.bound < self._best - _TOLERANCE:
                break
            lengths: Sequence[int] = range(edge.shortest, edge.longest + 1)
            if self._shapes:
                lengths = self._shapes.lengths(edge.start, edge.shortest, edge.longest)
            if lengths:
                self._try(edge, lengths, self._count(edge, lengths[0]))
        return [run for run, score in self._found.items() if score >= self._best - _TOLERANCE]

    def _try(self, edge: _Edge, lengths: Sequence[int], most: int) -> None:
        """Score the edge's runs of these lengths, by bisection.

        *most* is the count for the first length. A longer run never occurs more often.
        """
        if most < self._min_count or log(most) * log(lengths[-1]) < self._best - _TOLERANCE:
            return
        if len(lengths) == 1 or self._count(edge, lengths[-1]) == most:
            run = self._text[edge.start : edge.start + lengths[-1]]
            score = self._found[run] = log(most) * log(len(run))
            self._best = max(self._best, score)
            return
        half = len(lengths) // 2
        self._try(edge, lengths[:half], most)
        self._try(edge, lengths[half:], self._count(edge, lengths[half]))

    def _count(self, edge: _Edge, length: int) -> int:
        return self._text.count(self._text[edge.start : edge.start + length], edge.start, edge.end + length)

    def _edges(self) -> Iterator[_Edge]:
        for first, last, occurrences, shortest, longest in _repeats(self._text):
            if self._shapes:
                longest = min(longest, self._shapes.reach[first] - first)
            # All occurrences start between first and last, which limits how many fit without overlapping.
            spread = last - first
            longest = min(longest, spread // (self._min_count - 1))
            if occurrences >= self._min_count and longest >= max(shortest, 2):
                room = spread + longest
                length = min(max(room / occurrences, sqrt(room), shortest), longest)
                yield _Edge(
                    log(min(occurrences, room / length)) * log(length), first, last, max(shortest, 2), longest
                )


def _repeats(text: str) -> Iterator[tuple[int, int, int, int, int]]:
    """Yield each inner node of the suffix tree: its first and last place, count, and range of lengths."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    codes = codes.astype(np.min_scalar_type(codes.max()))
    suffixes = divsufsort(codes)
    # Each is a shared length, then the first place, the last and their number so far.
    nodes = [[0, 0, 0, 0]]
    for place, shared in zip(suffixes.tolist(), kasai(codes, suffixes).tolist(), strict=True):
        first, last, number = place, place, 1
        while shared < nodes[-1][0]:
            length, its_first, its_last, its_number = nodes.pop()
            first, last, number = min(first, its_first), max(last, its_last), number + its_number
            yield first, last, number, max(shared, nodes[-1][0]) + 1, length
        node = nodes[-1]
        if shared > node[0]:
            nodes.append([shared, first, last, number])
        else:
            node[1:] = min(first, node[1]), max(last, node[2]), number + node[3]
