"""Each page's possible parents, and the evidence for and against them."""

from collections.abc import Iterator

import numpy as np

from sitemapper.analysis.hierarchy.addresses import Addresses
from sitemapper.analysis.hierarchy.arrays import Column, Features, distinct, pair, share, totals, unpair
from sitemapper.analysis.hierarchy.declarations import Declarations
from sitemapper.analysis.hierarchy.linking import Linking
from sitemapper.analysis.hierarchy.listing import Listings
from sitemapper.analysis.hierarchy.naming import Namings
from sitemapper.analysis.hierarchy.nesting import Nestings
from sitemapper.analysis.hierarchy.runs import Runs
from sitemapper.analysis.map.graph import ROOT, Graph

_CANDIDATES_AT_ONCE = 5_000


class Evidence:
    """The candidate parents and their features.

    `child` and `parent` hold the candidates, sorted. The root is a candidate for every page.
    """

    def __init__(self, graph: Graph, runs: Runs, declarations: Declarations, types: Column) -> None:
        self.size = size = len(graph.urls)
        self.types, self._type_size = types, totals(types)
        self._depths, self._first_found_on = np.array(graph.walk.depths), np.array(graph.walk.parents)
        self.next, self.previous = (
            np.array(declarations.next, np.int32),
            np.array(declarations.previous, np.int32),
        )
        self._reading_order = np.array(declarations.reading_order(), np.int32)
        self.addresses = Addresses(graph)
        self.linking = Linking(runs, self.addresses)
        self._listings = Listings(self.linking, self.addresses, self._depths, types)
        self._namings = Namings(self.linking, self.addresses, self._depths)
        self._nestings = Nestings(runs)
        self.slots, self.nested_links = self._namings.slot, self._nestings.links
        self.main_menu = self._nestings.main_menu()
        self.is_in_menu = totals(runs.menu_items().target, size=size) > 0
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
        is_false = np.isin(keys, [pair(*each) for each in declarations.false_parents()])
        is_false |= (
            self._nestings.are_siblings(child, parent)
            & (types[child] == types[parent])
            & (self.addresses.folder_parent[child] != parent)
        )
        self.keys = keys[(child != ROOT) & (child != parent) & ~np.isin(parent, [*graph.leaves]) & ~is_false]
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
            "same_type": self.types[child] == self.types[parent],
            "parent_type_share": share(self._type_size[self.types[parent]], self.size),
            "child_type_share": share(self._type_size[self.types[child]], self.size),
            "child_in_main_menu": np.isin(child, self.main_menu),
            "order_parent_leads_on": self.next[parent] == child,
            "order_child_leads_on": self.next[child] == parent,
            "order_child_leads_back": self.previous[child] == parent,
            "order_parent_first": np.sign(order[child] - order[parent])
            * (np.minimum(order[child], order[parent]) >= 0),
        }
        for each in (self.addresses, self._listings, self._namings, self._nestings):
            features |= each.features(child, parent)
        return features
