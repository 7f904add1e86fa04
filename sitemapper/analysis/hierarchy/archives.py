"""Archives by date, tag and author, which stand together and never under a category."""

import numpy as np

from sitemapper.analysis.hierarchy.arrays import (
    Column,
    Table,
    count_distinct,
    means,
    numbered,
    pair,
    ranks,
    totals,
    unpair,
)
from sitemapper.analysis.hierarchy.evidence import Evidence
from sitemapper.analysis.map.graph import ROOT

_MOST = 0.5
# A few archives may have been given children by mistake.
_MAX_WITH_CHILDREN = 0.34
# An archive lists this many items as a rule, and those of one kind list this share of all between them.
_MIN_MEAN_ITEMS, _MIN_COVERED = 1.5, 0.25


class Archives:
    """The pages by date, tag or author: types that list items just as the items' parents do, but own none."""

    def __init__(self, evidence: Evidence, parents: Column) -> None:
        self._evidence = evidence
        linking, types, size = evidence.linking, evidence.types, evidence.size
        # Tags and categories may have one template, and differ only in their URLs.
        self._groups = groups = numbered(pair(types, evidence.addresses.kind))
        is_listing = _lists_as_parents_do(evidence, parents)
        is_item = means(types, totals(linking.target[is_listing], size=size) > 0)[types] > _MOST
        # A teaser names its post's tags too. Of two types that list each other, the larger has the items.
        sizes = totals(types)[types]
        lists_larger = totals(linking.page, is_listing & (sizes[linking.target] > sizes[linking.page]), size)
        is_item &= means(types, lists_larger > 0)[types] <= _MOST
        is_listing &= is_item[linking.target]
        # One that looks like an archive by its URL may list the items in any way.
        is_listing |= evidence.addresses.is_archive[linking.page] & is_item[linking.target]
        page, item = linking.page[is_listing], linking.target[is_listing]
        is_named = (totals(page, linking.listed_back[is_listing] > 0, size) > 0) | evidence.is_in_menu
        owns = totals(parents, is_item & (types[parents] != types), size) > 0
        is_category = totals(types, owns)[types] > 1
        owns[parents[owns]] = True
        is_archive_group = (
            (means(groups, count_distinct(page, item, size)) >= _MIN_MEAN_ITEMS)
            & (means(groups, is_named & (totals(page, size=size) > 0)) > _MOST)
            & (count_distinct(groups[page], item, groups.max() + 1) > _MIN_COVERED * is_item.sum())
            & (means(groups, owns) <= _MAX_WITH_CHILDREN)
        )
        is_alone = (totals(groups)[groups] == 1) & ~evidence.addresses.is_archive
        self.pages: Column = is_archive_group[groups] & ~(owns | is_item | is_alone)
        self.pages[[ROOT, *evidence.main_menu]] = False
        self._is_unfit = is_item | is_category | self.pages
        self._is_unfit[ROOT] = False
        # The blog is the page of the main menu that lists most items, if there is one.
        listed = count_distinct(page, item, size) * ~self._is_unfit
        blogs = (each for each in evidence.main_menu.tolist() if listed[each] > _MOST * is_item.sum())
        self._blog = max(blogs, key=listed.__getitem__, default=ROOT)

    def homes(self, chances: Column, free: Column) -> dict[int, int]:
        """Return, by archive that is *free* to move, its index, or else the best parent for its kind."""
        evidence = self._evidence
        child, parent, groups = evidence.child, evidence.parent, self._groups
        is_free = self.pages[child] & free[child]
        rows = is_free & ~self._is_unfit[parent]
        votes = Table(pair(groups[child[rows]], parent[rows]), chances[rows])
        group, home = unpair(votes.keys[ranks(unpair(votes.keys)[0], votes.values) == 0])
        homes = dict(zip(group.tolist(), home.tolist(), strict=True))
        pages = np.flatnonzero(self.pages & free).tolist()
        # A page of the main menu may be of one type with a category, and still be an index.
        rows |= is_free & np.isin(parent, evidence.main_menu)
        rows &= self._are_indexes(parent, groups[child]) & (evidence.linking.listing[evidence.keys] >= 0)
        indexed = np.flatnonzero(rows)[ranks(child[rows], chances[rows]) == 0]
        indexes = dict(zip(child[indexed].tolist(), parent[indexed].tolist(), strict=True))
        return {page: indexes.get(page) or homes[groups[page]] or self._blog for page in pages}

    def _are_indexes(self, pages: Column, groups: Column) -> Column:
        """Whether each page lists several of its group and little else, as a list of authors does."""
        page, target = self._evidence.linking.page, self._evidence.linking.target
        listed = Table(pair(page, self._groups[target]))[pair(pages, groups)]
        are_indexes: Column = listed > np.maximum(_MOST * totals(page, size=self._evidence.size)[pages], 1)
        return are_indexes


def _lists_as_parents_do(evidence: Evidence, parents: Column) -> Column:
    """Return, by link, whether it stands where parents list most pages of its target's type."""
    linking, types = evidence.linking, evidence.types
    page, target = linking.page, linking.target
    is_own = (types[page] != types[target]) & (linking.rivals < linking.runs.pages_with_place[linking.place])
    way = numbered(pair(linking.place, types[target]))
    by_parent = is_own & (parents[target] == page)
    children = count_distinct(way[by_parent], target[by_parent], len(way))[way]
    is_listing: Column = is_own & (children > np.maximum(_MOST * totals(types)[types[target]], 2))
    return is_listing
