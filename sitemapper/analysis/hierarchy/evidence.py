"""Each page's possible parents, and all that speaks for and against them."""

from collections.abc import Iterator

import numpy as np

from sitemapper.analysis.graph import ROOT, Graph
from sitemapper.analysis.hierarchy.addresses import Addresses
from sitemapper.analysis.hierarchy.arrays import Column, Features, distinct, pair, share, unpair
from sitemapper.analysis.hierarchy.declared import Declarations
from sitemapper.analysis.hierarchy.linking import Linking
from sitemapper.analysis.hierarchy.listing import Listings
from sitemapper.analysis.hierarchy.naming import Namings
from sitemapper.analysis.hierarchy.nesting import Nestings
from sitemapper.analysis.hierarchy.runs import Runs

_CANDIDATES_AT_ONCE = 5_000


class Evidence:
    """`child` and `parent` hold the candidates, sorted. The root is one for every page."""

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
        self.namings = Namings(self.linking, self._depths)
        self.nestings = Nestings(runs)
        # By page, a bit for each place that it has.
        self.templates = np.zeros(size, np.uint64)
        np.bitwise_or.at(self.templates, runs.page, np.uint64(1) << (runs.place % 64).astype(np.uint64))
        pages = np.arange(size)
        found = [each.candidates() for each in (self.addresses, self.linking, self.namings, self.nestings)]
        keys = distinct(
            np.concatenate(
                [*found, self._listings.candidates, pair(pages, ROOT), pair(pages, self._first_found_on)]
            )
        )
        child, parent = unpair(keys)
        self.keys = keys[(child != ROOT) & (child != parent) & ~np.isin(parent, [*graph.leaves])]
        self.child, self.parent = unpair(self.keys)

    def features(self) -> Iterator[Features]:
        """For a stretch of the candidates at a time, as all at once would take too much memory."""
        for start in range(0, len(self.keys), _CANDIDATES_AT_ONCE):
            stretch = slice(start, start + _CANDIDATES_AT_ONCE)
            yield self.features_of(self.child[stretch], self.parent[stretch])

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
        for each in (self.addresses, self._listings, self.namings, self.nestings):
            features |= each.features(child, parent)
        return features
