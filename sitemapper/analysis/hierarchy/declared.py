"""What pages declare in markup: their parent, their trail, and the pages before and after them."""

from collections import Counter
from collections.abc import Iterator

from sitemapper.analysis.graph import ROOT
from sitemapper.analysis.hierarchy.placement import Why

# A list of recently visited pages calls itself a breadcrumb too, but the pages in it do not bear it out.
_MIN_AGREEMENT = 0.6
_FEWEST_TO_DOUBT = 4


class Declarations:
    def __init__(self, size: int) -> None:
        self.up: dict[int, int] = {}
        self.next, self.previous = [-1] * size, [-1] * size
        self._trails: dict[int, tuple[int, ...]] = {}

    def add(self, page: int, up: int, following: int, previous: int, crumbs: list[int]) -> None:
        if up not in (page, -1):
            self.up[page] = up
        self.next[page], self.previous[page] = following, previous
        trail = [*dict.fromkeys(crumb for crumb in crumbs if crumb >= 0)]
        if trail := trail[: trail.index(page)] if page in trail else trail:
            self._trails[page] = tuple(trail)

    def has_true_trails(self) -> bool:
        """Whether a trail is, as a rule, that of the last page in it and then that page."""
        trails = {page: tuple(filter(None, trail)) for page, trail in self._trails.items()}
        checks = [
            trails[trail[-1]] == trail[:-1] for trail in trails.values() if trail and trail[-1] in trails
        ]
        return len(checks) < _FEWEST_TO_DOUBT or sum(checks) >= _MIN_AGREEMENT * len(checks)

    def parents(self) -> Iterator[tuple[int, int, Why]]:
        """Child, parent and why, from the surest."""
        yield from ((child, parent, Why.UP) for child, parent in self.up.items())
        if self.has_true_trails():
            yield from ((child, trail[-1], Why.BREADCRUMB) for child, trail in self._trails.items())
            steps = Counter(
                step for trail in self._trails.values() for step in zip(trail[1:], trail, strict=False)
            )
            for child, parent in sorted(steps, key=lambda step: (-steps[step], step)):
                yield child, parent, Why.BREADCRUMB

    def reading_order(self) -> list[int]:
        """Where each page stands on the way that "next" leads from the root, or -1."""
        order, page, place = [-1] * len(self.next), ROOT, 0
        while page >= 0 and order[page] < 0:
            order[page], page, place = place, self.next[page], place + 1
        return order
