"""Repeated sequences of tags, and their instances."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from sitemapper.lists.tags import Shapes, Tag, paired
from sitemapper.model.errors import UsageError

# NumPy takes longer to import than the other page commands take to run, so it is imported when needed.
if TYPE_CHECKING:
    from sitemapper.lists.alignment import Match

# Aligning takes time and memory in the square of the length, so longer sequences get exact instances only.
_MAX_ALIGNED_LENGTH = 2000


@dataclass(frozen=True, slots=True)
class Instance:
    """One occurrence of a sequence. An approximate one has a score, unless unpaired tags were cut from it."""

    match: Literal["exact", "approx"]
    score: int | None
    tags: list[Tag]


@dataclass(frozen=True, slots=True)
class TagSequence:
    tags: list[str]
    instances: list[Instance]


class SequenceFinder:
    def __init__(self, stream: Sequence[Tag], shapeless: bool, approximate: bool) -> None:
        self._stream = list(stream)
        self._shapeless = shapeless
        self._approximate = approximate
        self._letters: dict[str, str] = {}
        self._text = self._encode([tag.name for tag in self._stream])

    def repeated(self, min_count: int) -> list[TagSequence]:
        from sitemapper.lists.exact import ExactSearch

        if min_count < 2:
            raise UsageError("`min_count` must be at least 2")
        shapes = None if self._shapeless else Shapes([tag.name for tag in self._stream])
        runs = [self._names(run) for run in ExactSearch(self._text, shapes, min_count).best_runs()]
        return [self.known(names) for names in sorted(runs, key=lambda names: (len(names), names))]

    def known(self, names: Sequence[str]) -> TagSequence:
        if len(names) < 2:
            raise UsageError("a sequence needs at least two tags")
        names = [name.lower() for name in names]
        return TagSequence(names, list(self._instances(self._encode(names))))

    def _instances(self, run: str) -> Iterator[Instance]:
        aligner = None
        if self._approximate and len(run) <= _MAX_ALIGNED_LENGTH:
            from sitemapper.lists.alignment import Aligner

            aligner = Aligner(run, self._keep)
        place = 0
        for gap in self._text.split(run):
            for match in aligner.matches(gap) if aligner and gap else ():
                yield self._approximate_instance(match, place)
            place += len(gap)
            if place < len(self._text):
                yield Instance("exact", None, self._stream[place : place + len(run)])
            place += len(run)

    def _keep(self, matched: str) -> list[int]:
        return list(range(len(matched))) if self._shapeless else paired(self._names(matched))

    def _approximate_instance(self, match: "Match", offset: int) -> Instance:
        """Return the instance for a near match.

        The text of a tag that was skipped or cut goes to the kept tag before it, or else to the first.
        """
        edges = [match.places[0], *match.kept[1:], match.places[-1] + 1]
        tags = []
        for place, start, stop in zip(match.kept, edges, edges[1:], strict=False):
            text = "".join(tag.text for tag in self._stream[offset + start : offset + stop])
            tags.append(self._stream[offset + place]._replace(text=text))
        return Instance("approx", match.score if match.kept == match.places else None, tags)

    def _encode(self, names: Sequence[str]) -> str:
        letters = self._letters
        for name in dict.fromkeys(names):
            letters.setdefault(name, chr(len(letters)))
        self._alphabet = list(letters)
        return "".join(map(letters.__getitem__, names))

    def _names(self, text: str) -> list[str]:
        return [self._alphabet[ord(letter)] for letter in text]
