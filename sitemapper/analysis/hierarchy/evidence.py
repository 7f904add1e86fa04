"""Each page's possible parents, and the evidence for and against them."""

from array import array
from collections import Counter
from collections.abc import Iterator

import numpy as np

from sitemapper.analysis.hierarchy.addresses import Addresses
from sitemapper.analysis.hierarchy.arrays import Column, Features, distinct, pair, share, unpair
from sitemapper.analysis.hierarchy.linking import Linking
from sitemapper.analysis.hierarchy.listing import Listings
from sitemapper.analysis.hierarchy.naming import Namings
from sitemapper.analysis.hierarchy.nesting import Nestings
from sitemapper.analysis.hierarchy.runs import Runs
from sitemapper.analysis.map.graph import ROOT, Graph
from sitemapper.analysis.map.tree import Why

# A list of recently visited pages calls itself a breadcrumb too, but the pages in it do not bear it out.
_MIN_AGREEMENT = 0.6
# With fewer trails than this to compare, they are believed.
_FEWEST_TO_DOUBT = 4

_CANDIDATES_AT_ONCE = 5_000


class Declarations:
    """What pages declare about their position: up, next and previous links, and breadcrumb trails."""

    def __init__(self, size: int) -> None:
        self.up: dict[int, int] = {}
        self.next, self.previous = array("i", [-1]) * size, array("i", [-1]) * size
        self._trails: dict[int, tuple[int, ...]] = {}

    def add(self, page: int, up: int, following: int, previous: int, crumbs: list[int]) -> None:
        if up not in (page, -1):
            self.up[page] = up
        self.next[page], self.previous[page] = following, previous
        trail = [*dict.fromkeys(crumb for crumb in crumbs if crumb >= 0)]
        if trail := trail[: trail.index(page)] if page in trail else trail:
            self._trails[page] = tuple(trail)

    def has_true_trails(self) -> bool:
        """Whether the trails agree: as a rule, each is the trail of its last page, followed by that page."""
        trails = {page: tuple(filter(None, trail)) for page, trail in self._trails.items()}
        checks = [
            trails[trail[-1]] == trail[:-1] for trail in trails.values() if trail and trail[-1] in trails
        ]
        return len(checks) < _FEWEST_TO_DOUBT or sum(checks) >= _MIN_AGREEMENT * len(checks)

    def parents(self) -> Iterator[tuple[int, int, Why]]:
        """Yield each declared child, parent and why, the surest first."""
        yield from ((child, parent, Why.UP) for child, parent in self.up.items())
        if self.has_true_trails():
            yield from ((child, trail[-1], Why.BREADCRUMB) for child, trail in self._trails.items())
            steps = Counter(
                step for trail in self._trails.values() for step in zip(trail[1:], trail, strict=False)
            )
            for child, parent in sorted(steps, key=lambda step: (-steps[step], step)):
                yield child, parent, Why.BREADCRUMB

    def reading_order(self) -> list[int]:
        """Return each page's position in the chain of "next" links from the root, or -1."""
        order, page, place = [-1] * len(self.next), ROOT, 0
        while page >= 0 and order[page] < 0:
            order[page], page, place = place, self.next[page], place + 1
        return order


class Evidence:
    """The candidate parents and their features.

    `child` and `parent` hold the candidates, sorted. The root is a candidate for every page.
    """

    def __init__(self, graph: Graph, runs: Runs, declarations: Declarations) -> None:
        self.size = size = len(graph.urls)
        self._depths, self._first_found_on = np.array(graph.walk.depths), np.array(graph.walk.parents)
        self.next, self.previous = (
            np.array(declarations.next, np.int32),
            np.array(declarations.previous, np.int32),
        )
        self._reading_order = np.array(declarations.reading_order(), np.int32)
        self.addresses = Addresses(graph)
        self.linking = Linking(runs, self.addresses)
        self._listings = Listings(self.linking, self.addresses, self._depths)
        self._namings = Namings(self.linking, self._depths)
        self._nestings = Nestings(runs)
        self.slots, self.nested_links = self._namings.slot, self._nestings.links
        # By page, a bit for each place that it has.
        self.templates = np.zeros(size, np.uint64)
        np.bitwise_or.at(self.templates, runs.page, np.uint64(1) << (runs.place % 64).astype(np.uint64))
        pages = np.arange(size)
        found = [each.candidates() for each in (self.addresses, self.linking, self._namings, self._nestings)]
        keys = distinct(
            np.concatenate(
                [*found, self._listings.candidates, pair(pages, ROOT), pair(pages, self._first_found_on)]
            )
        )
        child, parent = unpair(keys)
        self.keys = keys[(child != ROOT) & (child != parent) & ~np.isin(parent, [*graph.leaves])]
        self.child, self.parent = unpair(self.keys)

    def features(self) -> Iterator[Features]:
        """Yield the candidates' features in batches, as all at once would take too much memory."""
        for start in range(0, len(self.keys), _CANDIDATES_AT_ONCE):
            stretch = slice(start, start + _CANDIDATES_AT_ONCE)
            yield self.features_of(self.child[stretch], self.parent[stretch])

    def forget_features(self) -> None:
        """Free the data that only `features` needs, which is a third of all."""
        del self._listings, self._namings, self._nestings, self._depths, self._reading_order

    def features_of(self, child: Column, parent: Column) -> Features:
        depths, order = self._depths, self._reading_order
        ours, theirs = self.templates[child], self.templates[parent]
        features = {
            "parent_is_root": parent == ROOT,
            "child_clicks": np.minimum(depths[child], 3),
            # Whatever the home page links to is one click away, so for such a page clicks say nothing.
            "clicks_between": np.clip(depths[child] - depths[parent], 0, 2) * (depths[child] > 1)
            - (depths[child] == 1),
            "template_likeness": share(np.bitwise_count(ours & theirs), np.bitwise_count(ours | theirs)),
            "order_parent_leads_on": self.next[parent] == child,
            "order_child_leads_on": self.next[child] == parent,
            "order_child_leads_back": self.previous[child] == parent,
            "order_parent_first": np.sign(order[child] - order[parent])
            * (np.minimum(order[child], order[parent]) >= 0),
        }
        for each in (self.addresses, self._listings, self._namings, self._nestings):
            features |= each.features(child, parent)
        return features
