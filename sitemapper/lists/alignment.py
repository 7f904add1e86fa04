"""Finding near matches of a run of tags: Needleman-Wunsch, with the ends of the stream free."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_MATCH, _MISMATCH = 2, -4
# A gap of n tags costs n + 1: two for the first and one for each after it.
_GAP_OPENING = 1
_LOOK_AHEAD = 4096

Scores = NDArray[np.int32]


class Match(NamedTuple):
    score: int
    # The places of the tags that match, and of those that remain once unpaired ones are removed.
    places: list[int]
    kept: list[int]


class Aligner:
    """Finds the near matches of one run.

    Streams and the run are text, with a character for each tag. *keep* picks from matched tags.
    """

    def __init__(self, run: str, keep: Callable[[str], list[int]]) -> None:
        self._run = run
        self._keep = keep
        # Skipping any more would score less than matching nothing.
        self._widest = 4 * len(run) + 2
        # The same gaps between exact matches recur within a page.
        self.matches = lru_cache(maxsize=4096)(self._matches)
        self._end_scores = lru_cache(maxsize=256)(self._score_ends)
        self._trace = lru_cache(maxsize=256)(self._trace_back)

    def _matches(self, gap: str) -> list[Match]:
        """Return the near matches in *gap*, in order.

        The best is found first, then those on either side of it, as long as they are good enough.
        """
        if not self._is_enough(sum(map(gap.count, set(self._run)))):
            return []
        ends = self._end_scores(gap).copy()
        found, ranges = [], [(0, len(gap), _MATCH * len(self._run))]
        while ranges:
            start, stop, ceiling = ranges.pop()
            if not self._is_enough(stop - start):
                continue
            end = start + 1 + int(ends[start + 1 : min(stop, start + _LOOK_AHEAD) + 1].argmax())
            if ends[end] < ceiling:
                end = start + 1 + int(ends[start + 1 : stop + 1].argmax())
            window = max(start, end - self._widest)
            places = [window + place for place in self._trace(gap[window:end])]
            kept = [places[at] for at in self._keep("".join(gap[place] for place in places))]
            if self._is_enough(len(kept)):
                score, after = int(ends[end]), places[-1] + 1
                found.append(Match(score, places, kept))
                # Only alignments that could have reached back into this match need scoring again.
                affected = min(stop, after + self._widest)
                ends[after + 1 : affected + 1] = self._end_scores(gap[after:affected])[1:]
                ranges += [(start, places[0], score), (after, stop, score)]
        return sorted(found, key=lambda match: match.places[0])

    def _is_enough(self, tags: int) -> bool:
        return tags >= 2 and tags > len(self._run) / 2

    def _rows(self, stream: str) -> Iterator[Scores]:
        """Yield, for each prefix of the run, its best score ending at each place in the stream."""
        codes = np.frombuffer(stream.encode("utf-32-le", "surrogatepass"), np.uint32)
        gains = {
            tag: np.where(codes == ord(tag), _MATCH, _MISMATCH).astype(np.int32) for tag in set(self._run)
        }
        columns = np.arange(len(stream) + 1, dtype=np.int32)
        row = np.zeros_like(columns)
        missing = row - _GAP_OPENING
        yield row
        for tag in self._run:
            missing = np.maximum(row - _GAP_OPENING, missing) - 1
            before, row = row, missing.copy()
            np.maximum(row[1:], before[:-1] + gains[tag], out=row[1:])
            np.maximum(row, np.maximum.accumulate(row + columns) - columns - _GAP_OPENING, out=row)
            yield row

    def _score_ends(self, stream: str) -> Scores:
        return deque(self._rows(stream), maxlen=1)[0]

    def _trace_back(self, stream: str) -> list[int]:
        """Return the places that match, in the best alignment that ends with the stream."""
        scores = np.array(list(self._rows(stream)))
        places, row, column = [], len(self._run), len(stream)
        while row and column:
            score = scores[row, column]
            if self._run[row - 1] == stream[column - 1] and score == scores[row - 1, column - 1] + _MATCH:
                places.append(column - 1)
                row, column = row - 1, column - 1
            elif skipped := _gap_before(scores[row, :column], score):
                column -= skipped
            elif skipped := _gap_before(scores[:row, column], score):
                row -= skipped
            else:
                row, column = row - 1, column - 1
        return places[::-1]


def _gap_before(scores: Scores, score: int) -> int:
    """Return the length of the gap that leads from one of *scores* to *score*, or 0."""
    lengths = np.flatnonzero(scores[::-1] - np.arange(1, len(scores) + 1) - _GAP_OPENING == score)
    return int(lengths[0]) + 1 if len(lengths) else 0
