"""How a child names its parent: by a trail, an Up link or a category, known by how they behave."""

import numpy as np

from sitemapper.analysis.hierarchy.addresses import Addresses
from sitemapper.analysis.hierarchy.arrays import (
    Column,
    Features,
    Table,
    means,
    numbered,
    pair,
    ranks,
    totals,
    unpair,
)
from sitemapper.analysis.hierarchy.linking import Linking, take
from sitemapper.analysis.map.graph import ROOT
from sitemapper.model.outline import Mark

_LONGEST_TRAIL = 10
_DEEPEST = 6
# A slot is a place, and how far from the end of its run a link stands there.
_SLOTS = 5
# A place holds a trail if more than this share of its links agree with their targets' own trails.
_MIN_TRAIL_RATE = 0.3
# A link is a candidate if its slot leads up to the root at more than this rate.
_MIN_UPWARD_RATE = 0.5
_MOST = 0.5


class Namings:
    def __init__(self, linking: Linking, addresses: Addresses, depths: Column) -> None:
        self._linking, self._folder_parent = linking, addresses.folder_parent
        runs, page, target, place = linking.runs, linking.page, linking.target, linking.place
        # Previous, Up and Next may share a place, and differ only in their order.
        self.slot = numbered(pair(place, np.minimum(linking.from_end, _SLOTS - 1)))
        spot = numbered(pair(place, target))
        self._spot_listed = means(spot, linking.listed_back > 0)[spot]
        # Siblings and neighbours link to each other from the same place; a parent does not link to its child.
        links = _digest(place, page, target)
        self._is_mutual = Table(links)[_digest(place, target, page)] > 0
        # A menu also links to the page that it is on, as a trail or a category does not.
        with_self = np.flatnonzero(runs.has_self)
        self._in_menu = Table(pair(runs.place[with_self], runs.page[with_self]))[pair(place, target)] > 0
        self._spot_one_way = totals(spot, ~self._is_mutual)[spot]
        self._agrees = self._trail_agreement()
        self._by_slot = {
            name: means(self.slot, values)
            for name, values in (
                ("listed_back", linking.listed_back > 0),
                ("listing_strength", linking.listed_back),
                ("mutual", self._is_mutual),
                ("shallower", depths[target] < depths[page]),
                ("shared", linking.rivals > 2),
                ("constant", linking.rivals / runs.pages_with_place[place]),
                ("to_root", target == ROOT),
            )
        }
        later = (linking.from_start > 0) & (runs.length[linking.run] <= _LONGEST_TRAIL)
        self._trail_rate = means(place[later], self._agrees[later], len(runs.pages_with_place))
        self._ends = self._trail_ends()
        self._leads_up = self._upward_links()
        # A trail also tells the parents of the pages in it.
        rows = np.flatnonzero(later & (self._trail_rate[place] > _MIN_TRAIL_RATE))
        self._from_below = Table(pair(target[rows], target[rows - 1]), self._trail_rate[place[rows]])
        self._in_trails = Table(target[rows].astype(np.int64), self._trail_rate[place[rows]])
        self._shown = self._shown_trails()
        self._has_shown = totals(unpair(self._shown.keys)[0], size=runs.size) > 0

    def _shown_trails(self) -> Table:
        """Return the pairs in what a visitor would take for a trail: it leads down, above the heading."""
        linking = self._linking
        is_first, is_last = linking.from_start == 0, linking.from_end == 0
        size = len(self._trail_rate)
        begins_at_root = means(linking.place[is_first], linking.target[is_first] == ROOT, size) > _MOST
        stands_above = means(linking.place, linking.position < 0, size) > _MOST
        is_in_trail = ((self._trail_rate > _MOST) & begins_at_root & stands_above)[linking.place]
        is_in_trail |= linking.runs.has(Mark.TRAIL, linking.run)
        steps = np.flatnonzero(is_in_trail & ~is_first)
        ends = pair(linking.page, linking.target)[is_in_trail & is_last]
        return Table(np.concatenate([ends, pair(linking.target[steps], linking.target[steps - 1])]))

    def _trail_agreement(self) -> Column:
        """Whether each link's target ends its own run in that place with the link before this one."""
        linking = self._linking
        last = np.flatnonzero(linking.from_end == 0)
        ends = Table(*_first_values(pair(linking.place[last], linking.page[last]), linking.target[last]), -1)
        agrees: Column = ends[pair(linking.place, linking.target)] == np.roll(linking.target, 1)
        return agrees & (linking.from_start > 0)

    def _upward_links(self) -> Table:
        """Return, by pair, how often following that slot from page to page reaches the root, as Up does."""
        linking = self._linking
        rows = np.flatnonzero(
            (linking.from_end < _SLOTS - 1) & (linking.runs.length[linking.run] <= _LONGEST_TRAIL)
        )
        slot, page, target = self.slot[rows], linking.page[rows], linking.target[rows]
        step, reached = Table(*_first_values(pair(slot, page), target), -1), target.copy()
        for _ in range(_DEEPEST):
            going = np.flatnonzero(reached > ROOT)
            reached[going] = step[pair(slot[going], reached[going])]
        # Links straight to the root prove nothing, and previous links lead there too but are never shared.
        inner, size = target != ROOT, len(self._by_slot["shared"])
        arrive = means(slot[inner], reached[inner] == ROOT, size)
        rate = (arrive * means(slot[inner], Table(pair(slot, target))[pair(slot, target)][inner] > 1, size))[
            slot
        ]
        best = ranks(numbered(pair(page, target)), rate) == 0
        return Table(pair(page, target)[best], rate[best])

    def candidates(self) -> Column:
        linking, below = self._linking, self._from_below
        ends = (linking.from_end == 0) & (self._trail_rate[linking.place] > _MIN_TRAIL_RATE)
        best_below = ranks(unpair(below.keys)[0], below.values) < 2
        return np.concatenate(
            [
                pair(linking.page[ends], linking.target[ends]),
                below.keys[best_below],
                self._leads_up.keys[self._leads_up.values > _MIN_UPWARD_RATE],
            ]
        )

    def features(self, child: Column, parent: Column) -> Features:
        linking, runs, keys = self._linking, self._linking.runs, pair(child, parent)
        rows = linking.naming[keys]
        run, place, slot = (take(column, rows) for column in (linking.run, linking.place, self.slot))
        having, marks = take(runs.pages_with_place, place), take(runs.marks, run, 0)
        # A header such as `owner / project` only begins a trail, if the page's folder has it too.
        holder = self._folder_parent[child]
        is_begun = (holder > ROOT) & (self._ends[pair(np.maximum(holder, 0), parent)] > _MIN_TRAIL_RATE)
        return {
            "name_strength": linking.naming_strength[keys],
            "name_length": take(runs.length, run),
            "name_from_end": take(linking.from_end, rows),
            "name_from_start": take(linking.from_start, rows),
            "name_position": take(linking.position, rows, 1000),
            "name_rivals": take(linking.rivals, rows),
            "name_rivals_share": take(linking.rivals, rows) / np.maximum(having, 1),
            "name_rivals_listed": take(self._spot_listed, rows),
            "name_rivals_one_way": take(self._spot_one_way, rows),
            "name_has_self": take(runs.has_self, run, 0),
            "name_in_menu": take(self._in_menu, rows),
            "name_nested": take(runs.owner, run) >= 0,
            "name_mutual": take(self._is_mutual, rows),
            "name_place_share": having / runs.size,
            "name_place_length": take(runs.links_per_page, place),
            "name_place_variety": take(linking.targets_at_place, place) / np.maximum(having, 1),
            "name_as_category": marks & int(Mark.CATEGORY) != 0,
            "name_as_tag": (marks & int(Mark.TAG | Mark.AUTHOR) != 0) & (marks & int(Mark.CATEGORY) == 0),
            **{f"name_slot_{name}": take(values, slot) for name, values in self._by_slot.items()},
            **linking.marks_of("name", rows),
            "name_leads_up": self._leads_up[keys],
            "trail_rate": take(self._trail_rate, place),
            "trail_end": self._ends[keys] * ~is_begun,
            "trail_is_shown": (is_shown := self._shown[keys] > 0),
            "trail_shows_other": self._has_shown[child] & ~is_shown & (holder != parent),
            "trail_agrees": take(self._agrees, rows),
            "trail_from_below": self._from_below[keys]
            / np.maximum(self._in_trails[child.astype(np.int64)], 1),
        }

    def _trail_ends(self) -> Table:
        linking = self._linking
        rows = np.flatnonzero(linking.from_end == 0)
        keys, rate = pair(linking.page[rows], linking.target[rows]), self._trail_rate[linking.place[rows]]
        best = ranks(numbered(keys), rate) == 0
        return Table(keys[best], rate[best])


def _digest(place: Column, page: Column, target: Column) -> Column:
    return pair(page, target) + place.astype(np.int64) * 0x1E3779B97F4A7C15


def _first_values(keys: Column, values: Column) -> tuple[Column, Column]:
    """Return each distinct key with its first value."""
    keys, first = np.unique(keys, return_index=True)
    return keys, values[first]
