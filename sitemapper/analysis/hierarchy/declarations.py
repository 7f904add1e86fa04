"""What pages declare about their position: up, next and previous links, and breadcrumb trails."""

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from sitemapper.analysis.hierarchy.simple import place_of
from sitemapper.analysis.map.graph import ROOT
from sitemapper.analysis.map.tree import Why
from sitemapper.model.outline import Outline

# A list of recently visited pages calls itself a breadcrumb too, but the pages in it do not bear it out.
_MIN_AGREEMENT = 0.6
# With fewer trails than this to compare, they are believed.
_FEWEST_TO_DOUBT = 4


class Declarations:
    def __init__(self, urls: Sequence[str]) -> None:
        self._urls = urls
        self._up: dict[int, int] = {}
        self.next, self.previous = array("i", [-1]) * len(urls), array("i", [-1]) * len(urls)
        self._crumbs: dict[int, tuple[int, ...]] = {}
        self._hidden: set[int] = set()
        self._renamed: set[int] = set()

    def add(self, page: int, outline: Outline, targets: Sequence[int], crumbs: list[int]) -> None:
        """Note a page's declarations. *targets* are the entries of its up, next and previous links, or -1."""
        up, self.next[page], self.previous[page] = targets
        if up not in (page, -1):
            self._up[page] = up
        if crumbs and page != ROOT:
            self._crumbs[page] = tuple(crumbs)
            self._hidden.update([page] if outline.is_trail_hidden else ())
            self._renamed.update([page] if outline.is_trail_renamed and crumbs[-1] == page else ())

    @cached_property
    def trails(self) -> dict[int, tuple[int, ...]]:
        """By page, its ancestors from the top down."""
        trails = {}
        for page, crumbs in self._crumbs.items():
            above, headings = crumbs[: crumbs.index(page)] if page in crumbs else crumbs, self._headings(page)
            if trail := tuple(dict.fromkeys(crumb for crumb in above if crumb not in headings)):
                trails[page] = trail
        return trails

    def false_parents(self) -> Iterator[tuple[int, int]]:
        """Yield each page with the pages that its trail links to only in place of a heading."""
        return ((page, each) for page in self._crumbs for each in self._headings(page))

    def _headings(self, page: int) -> list[int]:
        crumbs, counts = self._crumbs[page], self._heading_counts
        return [
            crumb
            for crumb in crumbs
            if crumbs.count(crumb) <= counts.get(crumb, 0)
            # The page of a folder is a real parent, even if it is called "Overview".
            and not place_of(self._urls[page]).startswith(f"{place_of(self._urls[crumb])}/")
        ]

    @cached_property
    def _heading_counts(self) -> dict[int, int]:
        """By page, how many headings link to it for want of a page of their own.

        Its own trail shows them: it links to the page before it names the page.
        """
        own = {page: crumbs.count(page) for page, crumbs in self._crumbs.items()}
        # Where trails end above their page, a crumb that links to it by another name is a heading too.
        renamed = self._renamed if sum(map(bool, own.values())) < len(own) / 2 else ()
        return {page: count - (page not in renamed) for page, count in own.items() if count}

    @cached_property
    def has_true_trails(self) -> bool:
        """Whether the trails agree: as a rule, each is the trail of its last page, followed by that page."""
        trails = {page: tuple(filter(None, trail)) for page, trail in self.trails.items()}
        checks = [
            trails[trail[-1]] == trail[:-1] for trail in trails.values() if trail and trail[-1] in trails
        ]
        return len(checks) < _FEWEST_TO_DOUBT or sum(checks) >= _MIN_AGREEMENT * len(checks)

    def parents(self) -> Iterator[tuple[int, int, Why]]:
        """Yield each declared child, parent and why, the surest first."""
        yield from ((child, parent, Why.UP) for child, parent in self._up.items())
        if self.has_true_trails:
            whys = {page: Why.UP if page in self._hidden else Why.BREADCRUMB for page in self.trails}
            yield from ((child, trail[-1], whys[child]) for child, trail in self.trails.items())
            steps = Counter(
                (child, parent, whys[page])
                for page, trail in self.trails.items()
                for parent, child in pairwise(trail)
            )
            yield from sorted(steps, key=lambda step: (-steps[step], step))

    def is_by_trail(self, page: int) -> bool:
        return page not in self._up

    def reading_order(self) -> list[int]:
        """Return each page's position in the chain of "next" links from the root, or -1."""
        order, page, place = [-1] * len(self.next), ROOT, 0
        while page >= 0 and order[page] < 0:
            order[page], page, place = place, self.next[page], place + 1
        return order
