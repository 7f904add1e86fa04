"""How a parent presents its child: does the list divide the site, and do its members link back?"""

import numpy as np

from sitemapper.analysis.hierarchy.addresses import Addresses
from sitemapper.analysis.hierarchy.arrays import (
    Column,
    Features,
    Table,
    count_distinct,
    means,
    numbered,
    pair,
    ranks,
    share,
    totals,
    unpair,
)
from sitemapper.analysis.hierarchy.linking import Linking, take
from sitemapper.analysis.map.graph import ROOT

_CANDIDATES = 4


class Listings:
    def __init__(self, linking: Linking, addresses: Addresses, depths: Column, types: Column) -> None:
        self._linking, self._addresses, self._types = linking, addresses, types
        runs, run, place, page, target = (
            linking.runs,
            linking.run,
            linking.place,
            linking.page,
            linking.target,
        )
        size = runs.size
        child, parent = unpair(linking.listing.keys)
        strength = linking.listing_strength.values
        # Categories share out what they list, and tags overlap; each is compared with pages of its own kind.
        self._of_kind = Table(pair(child, addresses.kind[parent]), strength)
        self._total_for_child = totals(child, strength, size)
        exclusive = self._share_of_kind(child, parent, strength)
        # Exclusive listers rank first: of a post's many lists, the only one of its kind may be a weak one.
        self.candidates = linking.listing.keys[ranks(child, exclusive**2 * np.sqrt(strength)) < _CANDIDATES]
        self._total_of_parent = totals(parent, strength, size)
        self._listed = totals(parent, size=size)
        self._listers = totals(child, size=size)
        self._exclusivity = totals(parent, exclusive * strength, size) / np.maximum(
            self._total_of_parent, 1e-6
        )
        self._kind_exclusivity = means(addresses.kind[parent], exclusive, len(addresses.kind_size))
        self._kind_reach = totals(unpair(self._of_kind.keys)[1], size=len(addresses.kind_size))
        listed, by_kind = unpair(self._of_kind.keys)
        self._kind_covers = Table(pair(addresses.kind[listed], by_kind))
        self._of_type = Table(pair(child, types[parent]), strength)
        listed, by_type = unpair(self._of_type.keys)
        self._type_covers, self._type_size = Table(pair(types[listed], by_type)), totals(types)
        self._listed_of_type = Table(pair(parent, types[child]), strength)
        self._type_ways = Table(pair(types[child], types[parent]))
        self._listed_in_folder = Table(pair(parent, addresses.folder[child]))
        self._listers_in_folder = Table(pair(child, addresses.folder[parent]))
        self._by_run, self._by_place = {}, {}
        for name, values in (
            ("alone", 1 / linking.rivals),
            ("links_back", linking.listed_back > 0),
            ("names_back", linking.named_back),
            ("deeper", depths[target] >= depths[page]),
            ("in_folder", (addresses.folder_parent[target] == page) & (page != ROOT)),
            ("beside", addresses.folder[target] == addresses.folder[page]),
        ):
            self._by_run[name] = means(run, values, len(runs.page))
            self._by_place[name] = means(place, values, len(runs.pages_with_place))
        self._at_place = Table(pair(page, place))
        self._division = self._divisions()
        self._best_division = np.zeros(size, np.float32)
        np.maximum.at(self._best_division, child, self._division.values)

    def _divisions(self) -> Table:
        """Return, by child and parent, how nearly such links list each page of the child's type just once.

        Sections and tags may have one template. But tags leave some pages out, and list others twice.
        """
        linking, types = self._linking, self._types
        way = numbered(pair(numbered(pair(linking.place, types[linking.page])), types[linking.target]))
        listed = count_distinct(way, linking.target)[way]
        of_link = listed / totals(way)[way] * listed / totals(types)[types[linking.target]]
        keys = linking.listing.keys
        best = np.zeros(len(keys), np.float32)
        np.maximum.at(best, np.searchsorted(keys, pair(linking.target, linking.page)), of_link)
        return Table(keys, best)

    def _share_of_kind(self, child: Column, parent: Column, strength: Column) -> Column:
        """Return the parent's share of the strength with which pages of its kind list the child.

        A home page features what belongs further down, so it is compared with every other page.
        """
        of_kind = self._of_kind[pair(child, self._addresses.kind[parent])]
        part: Column = strength / np.maximum(
            np.where(parent == ROOT, self._total_for_child[child], of_kind), 1e-6
        )
        return part

    def features(self, child: Column, parent: Column) -> Features:
        linking, runs, addresses = self._linking, self._linking.runs, self._addresses
        rows, strength = linking.listing[pair(child, parent)], linking.listing_strength[pair(child, parent)]
        run, place, rivals = (take(column, rows) for column in (linking.run, linking.place, linking.rivals))
        owner, folder, kind = take(runs.owner, run), addresses.folder[child], addresses.kind[parent]
        holder = addresses.folder_parent[child]
        in_folder = self._listed_in_folder[pair(parent, folder)]
        types = self._types
        covered = self._type_covers[way := pair(types[child], types[parent])]
        members = self._at_place[pair(parent, np.maximum(place, 0))]
        return {
            "list_strength": strength,
            "list_share": strength / np.maximum(self._total_for_child[child], 1e-6),
            "list_share_of_kind": self._share_of_kind(child, parent, strength),
            "list_divides": (division := self._division[pair(child, parent)]),
            "list_divides_best": division / np.maximum(self._best_division[child], 1e-6),
            "list_rivals": rivals,
            "list_rivals_share": rivals / np.maximum(take(runs.pages_with_place, place), 1),
            "list_has_folder_parent": (holder > ROOT)
            & (linking.listing[pair(np.maximum(holder, 0), parent)] >= 0),
            "list_length": take(runs.length, run),
            "list_members": members,
            "list_share_of_site": share(members, runs.size),
            "list_times": take(runs.times, run),
            "list_has_self": take(runs.has_self & (runs.times > 1), run, 0),
            "list_under_other": (owner >= 0) & (owner != parent),
            "list_below_heading": np.sign(take(linking.position, rows, 0) + 0.5) * (rows >= 0),
            "list_place_share": take(runs.pages_with_place, place) / runs.size,
            "list_place_reach": take(linking.targets_at_place, place) / runs.size,
            "list_place_length": take(runs.links_per_page, place),
            **{f"list_run_{name}": take(values, run) for name, values in self._by_run.items()},
            **{f"list_place_{name}": take(values, place) for name, values in self._by_place.items()},
            **linking.marks_of("list", rows),
            "parent_exclusivity": self._exclusivity[parent],
            "parent_kind_exclusivity": self._kind_exclusivity[kind],
            "parent_kind_reach": share(self._kind_reach[kind], runs.size),
            "parent_kind_covers": share(
                self._kind_covers[pair(addresses.kind[child], kind)],
                addresses.kind_size[addresses.kind[child]],
            ),
            "list_share_of_type": strength / np.maximum(self._of_type[pair(child, types[parent])], 1e-6),
            "parent_type_covers": share(covered, self._type_size[types[child]]),
            "parent_type_overlaps": share(self._type_ways[way], covered),
            "parent_keeps_to_type": self._listed_of_type[pair(parent, types[child])]
            / np.maximum(self._total_of_parent[parent], 1e-6),
            "parent_lists": self._total_of_parent[parent],
            "parent_lists_share": share(self._listed[parent], runs.size),
            "parent_linked_share": share(self._listers[parent], runs.size),
            "child_lists": self._total_of_parent[child],
            "child_linked_share": share(self._listers[child], runs.size),
            "parent_covers_folder": share(in_folder, addresses.folder_size[folder]),
            "parent_keeps_to_folder": share(in_folder, self._listed[parent]),
            "folder_links_parent": share(
                self._listers_in_folder[pair(parent, folder)], addresses.folder_size[folder]
            ),
            "folder_links_child": share(
                self._listers_in_folder[pair(child, folder)], addresses.folder_size[folder]
            ),
        }
