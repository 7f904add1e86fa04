"""Evidence for a parent from lists and menus, on any page, that nest one link under another."""

import numpy as np

from sitemapper.analysis.hierarchy.arrays import (
    Column,
    Features,
    Table,
    numbered,
    pair,
    ranks,
    share,
    totals,
    unpair,
)
from sitemapper.analysis.hierarchy.runs import Links, Runs
from sitemapper.analysis.map.graph import ROOT
from sitemapper.model.outline import Mark
from sitemapper.model.regions import most_of

_CANDIDATES = 3
# A run of top-level items counts as a menu if more pages than this have it.
_MENU_REPEATS = 2
# A longer list is an index of the site.
_MAX_MAIN_MENU = 12


class Nestings:
    def __init__(self, runs: Runs) -> None:
        self._runs = runs
        own = runs.links.where(~runs.is_menu[runs.links.run])
        every = Links.joined([own, runs.menus])
        votes = np.where(runs.is_menu, runs.times, 1).astype(np.float32)
        is_item = runs.has(Mark.FIRST_IN_ITEM, every.run) & ~runs.has(Mark.FRAGMENT, every.run)
        is_top = (runs.owner[every.run] < 0) & is_item & (runs.times[every.run] > _MENU_REPEATS)
        self._in_menus = totals(every.target[is_top], votes[every.run[is_top]], runs.size)
        self._read_siblings(every.where(is_item & (runs.times[every.run] > _MENU_REPEATS)), votes)
        owner = runs.owner[every.run]
        self.links = links = every.where((owner >= 0) & (owner != every.target))
        run, child, parent = links.run, links.target, runs.owner[links.run]
        self.keys, votes = pair(child, parent), votes[run]
        # An index nests one page under many others; a table of contents, under one.
        pairs_here = Table(pair(runs.page[run], child))[pair(runs.page[run], child)]
        orderliness = (totals(runs.page[run], 1 / pairs_here) / np.maximum(totals(runs.page[run]), 1))[
            runs.page[run]
        ]
        is_whole, is_list = ~runs.has(Mark.FRAGMENT, run), runs.has(Mark.LIST_NESTING, run)
        is_like = runs.has(Mark.LIKE_OWNER, run)
        self.weights = votes * orderliness**2 * (0.3 + 0.7 * is_whole) * (0.1 + 0.9 * (is_list | is_like))
        self._votes, self._weights = (
            Table(self.keys, votes),
            Table(self.keys, self.weights.astype(np.float32)),
        )
        self._weight_of_child = totals(child, self.weights, runs.size)
        self._shares = {
            name: Table(self.keys, (votes * values).astype(np.float32))
            for name, values in (
                ("orderly", orderliness),
                ("whole", is_whole),
                ("list", is_list),
                ("like_owner", is_like),
                ("item", runs.has(Mark.FIRST_IN_ITEM, run)),
                ("prose", runs.has(Mark.AFTER_WORDS, run)),
                ("navigation", runs.has(Mark.NAVIGATION | Mark.ASIDE, run)),
                ("on_parent", runs.page[run] == parent),
                ("on_root", runs.page[run] == ROOT),
                ("length", runs.length[run]),
            )
        }

    def _read_siblings(self, items: Links, votes: Column) -> None:
        """Note the level of a menu on which each page stands most often, and whether that level nests any."""
        runs = self._runs
        level, owner = numbered(pair(runs.place[items.run], runs.owner[items.run] + 1)), runs.owner[items.run]
        self._on_level = Table(pair(items.target, level), votes[items.run])
        page, its_level = unpair(
            self._on_level.keys[ranks(unpair(self._on_level.keys)[0], self._on_level.values) == 0]
        )
        self._level = np.full(runs.size, len(level), np.int32)
        self._level[page] = its_level
        self._level_nests = totals(level, np.isin(items.target, owner) | (owner >= 0), len(level) + 1) > 0

    def _is_beside(self, child: Column, parent: Column) -> Column:
        is_beside: Column = (self._on_level[pair(parent, self._level[child])] > 0) & (parent != ROOT)
        return is_beside

    def are_siblings(self, child: Column, parent: Column) -> Column:
        """Whether a menu that does nest pages puts these side by side, and none nests one in the other."""
        is_meant = self._level_nests[self._level[child]] & (self._votes[pair(child, parent)] == 0)
        are: Column = is_meant & self._is_beside(child, parent)
        return are

    def main_menu(self) -> Column:
        """Return the pages on the main menu's first level, in its order, but for those that a menu nests."""
        runs = self._runs
        is_common = (runs.page == ROOT) & (runs.times >= most_of(runs.size)) & (runs.owner < 0)
        is_aside = runs.marks & int(Mark.FOOTER | Mark.ASIDE | Mark.TRAIL | Mark.FRAGMENT) != 0
        is_menu = is_common & ~is_aside & (runs.length > 1) & (runs.length <= _MAX_MAIN_MENU)
        links = runs.links.where(is_menu[runs.links.run])
        menus = [links.where(links.run == run) for run in np.unique(links.run)]
        # In a header it is the one that spans the most, its drop-down lists included. Elsewhere it is first.
        in_header = [menu for menu in menus if runs.has(Mark.HEADER, menu.run[0])]
        others = [
            menu for menu in menus if runs.has(Mark.NAVIGATION, menu.run[0]) or _is_bare_menu(runs, menu)
        ]
        if in_header:
            pages = max(in_header, key=lambda menu: np.ptp(menu.position)).target
        else:
            pages = min(others, key=lambda menu: menu.position[0], default=links.where(links.run < 0)).target
        in_menus = runs.times[self.links.run] > _MENU_REPEATS
        nested = self.links.target[in_menus & (runs.owner[self.links.run] != ROOT)]
        return np.array([*dict.fromkeys(pages[~np.isin(pages, [ROOT, *nested])].tolist())], int)

    def candidates(self) -> Column:
        weights = self._weights
        keys: Column = weights.keys[ranks(unpair(weights.keys)[0], weights.values) < _CANDIDATES]
        return keys

    def features(self, child: Column, parent: Column) -> Features:
        keys = pair(child, parent)
        votes, weight, total = self._votes[keys], self._weights[keys], self._weight_of_child[child]
        return {
            "menu_beside": self._is_beside(child, parent),
            "nest_weight": weight,
            "nest_share": weight / np.maximum(total, 1e-6),
            "nest_inverted": self._weights[pair(parent, child)],
            "nest_elsewhere": total - weight,
            "nest_against_top": weight / np.maximum(weight + self._in_menus[child], 1e-6),
            **{f"nest_{name}": share(table[keys], votes) for name, table in self._shares.items()},
            "child_in_menus": share(self._in_menus[child], self._runs.size),
            "parent_in_menus": share(self._in_menus[parent], self._runs.size),
        }


def _is_bare_menu(runs: Runs, links: Links) -> bool:
    """Whether a list with no markup stands above the heading, and has the home page among its items."""
    return bool(links.position[0] < 0 and runs.has_self[links.run[0]])
