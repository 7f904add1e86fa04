"""The redirects that a site should have, and collapsing chains of them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from sitemapper.model.errors import UsageError
from sitemapper.model.urls import normalise


class Confidence(StrEnum):
    SURE = "sure"
    LIKELY = "likely"
    GUESS = "guess"


@dataclass(frozen=True, slots=True)
class Move:
    """A path with any query, and the path or URL that takes its place. Without one, the page is unmatched."""

    source: str
    target: str | None
    confidence: Confidence = Confidence.SURE
    why: str = ""
    runners_up: tuple[str, ...] = ()


def without_chains(moves: Iterable[Move]) -> list[Move]:
    """Return the moves, each leading straight to its final target. One that leads to itself is dropped."""
    by_source: dict[str, Move] = {}
    for move in moves:
        earlier = by_source.setdefault(normalise(move.source), move)
        if earlier.target != move.target:
            raise UsageError(f"{move.source} is given two different targets")
    targets = {
        source: move.target
        for source, move in by_source.items()
        if move.target and _place(move.target) != source
    }
    for source in targets:
        passed = {source: None}
        while (place := _place(targets[next(reversed(passed))])) in targets:
            if place in passed:
                raise UsageError(f"the redirects from {source} go round in a loop")
            passed[place] = None
        targets.update(dict.fromkeys(passed, targets[next(reversed(passed))]))
    return [
        replace(move, target=targets.get(source))
        for source, move in by_source.items()
        if source in targets or not move.target
    ]


def _place(target: str) -> str:
    return normalise(target.partition("#")[0])
