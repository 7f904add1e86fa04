"""Evidence for a parent from links in both directions: a parent lists its child, and a child names it."""

import numpy as np

from sitemapper.analysis.hierarchy.addresses import Addresses
from sitemapper.analysis.hierarchy.arrays import (
    Column,
    Features,
    Table,
    count_distinct,
    numbered,
    pair,
    ranks,
    share,
    unpair,
)
from sitemapper.analysis.hierarchy.runs import Runs
from sitemapper.model.outline import Mark

# Candidates that each direction may put forward for a page.
_CANDIDATES = 6
# A target that more than this share of all pages link to from one place is part of the template.
_EVERYWHERE = 0.9
_SHOWN_MARKS = (
    *(Mark.LIST, Mark.TABLE, Mark.PARAGRAPH, Mark.HEADING, Mark.NAVIGATION, Mark.ASIDE | Mark.FOOTER),
    *(Mark.HEADER, Mark.MAIN, Mark.FIRST_IN_ITEM, Mark.FRAGMENT, Mark.AFTER_WORDS),
)


class Linking:
    """Columns with a row for each link.

    A pair of pages may have many links. `listing` and `naming` give the row of the strongest one in each
    direction, or -1.
    """

    def __init__(self, runs: Runs, addresses: Addresses) -> None:
        self.runs, self._addresses = runs, addresses
        self.run, self.target, self.position = runs.links
        self.page, self.place = runs.page[self.run], runs.place[self.run]
        spot = numbered(pair(self.place, self.target))
        # How many pages link to this target from this place.
        self.rivals = count_distinct(spot, self.page)[spot]
        self.targets_at_place = count_distinct(self.place, self.target, len(runs.pages_with_place))
        first = np.searchsorted(self.run, self.run).astype(np.int32)
        self.from_start = np.arange(len(first), dtype=np.int32) - first
        self.from_end = runs.length[self.run].astype(np.int32) - 1 - self.from_start
        self.listing, self.listing_strength = self._best(self.target, self.page, self._listing_strengths())
        # The strength with which each link's target lists the page that has the link.
        self.listed_back = self.listing_strength[pair(self.page, self.target)]
        self.naming, self.naming_strength = self._best(self.page, self.target, self._naming_strengths())
        self.named_back = self.naming_strength[pair(self.target, self.page)]

    def candidates(self) -> Column:
        return np.concatenate([_strongest(self.listing_strength), _strongest(self.naming_strength)])

    def _listing_strengths(self) -> Column:
        """Return how strongly each link suggests that its page lists its target as a child.

        The factors only choose links and candidates; the weights that count are fitted.
        """
        runs, run = self.runs, self.run
        of_run = np.where(runs.length > 1, 1, 0.6) * np.where(runs.has_self & (runs.times > 1), 0.3, 1)
        of_run *= np.where((runs.owner >= 0) & (runs.owner != runs.page), 0.5, 1)
        for mark, factor in (
            (Mark.PARAGRAPH | Mark.AFTER_WORDS, 0.5),
            (Mark.FRAGMENT, 0.5),
            (Mark.FOOTER, 0.5),
        ):
            of_run *= np.where(runs.marks & int(mark), factor, 1)
        near = 1 + self._addresses.is_near(self.target, self.page).astype(np.float32)
        strengths: Column = of_run.astype(np.float32)[run] * near / np.sqrt(self.rivals) / 2
        return strengths

    def _naming_strengths(self) -> Column:
        """Return how strongly each link suggests that its page names its target as its parent."""
        runs, run = self.runs, self.run
        steadiness = np.sqrt(share(runs.pages_with_place, runs.size) / np.maximum(runs.links_per_page, 1))
        is_everywhere = self.rivals > _EVERYWHERE * runs.size
        strengths = steadiness[self.place] * np.where(is_everywhere | (self.rivals == 1), np.float32(0.3), 1)
        strengths *= (1 + (self.from_end == 0).astype(np.float32)) * (0.1 + np.sqrt(self.listed_back))
        strengths *= np.where(runs.has(Mark.FRAGMENT, run), np.float32(0.5), 1)
        return np.asarray(strengths, np.float32)

    def _best(self, child: Column, parent: Column, strengths: Column) -> tuple[Table, Table]:
        keys = pair(child, parent)
        rows = np.flatnonzero(ranks(numbered(keys), strengths) == 0).astype(np.int32)
        return Table(keys[rows], rows, default=-1), Table(keys[rows], strengths[rows])

    def marks_of(self, prefix: str, rows: Column) -> Features:
        marks = take(self.runs.marks, take(self.run, rows), 0)
        return {f"{prefix}_in_{(mark.name or '').lower()}": marks & int(mark) != 0 for mark in _SHOWN_MARKS}


def take(column: Column, rows: Column, default: int = -1) -> Column:
    """Return the column's values at *rows*, and *default* where the row is -1."""
    return np.where(rows >= 0, column[rows], default) if len(column) else np.full(len(rows), default)


def _strongest(strengths: Table) -> Column:
    keys: Column = strengths.keys[ranks(unpair(strengths.keys)[0], strengths.values) < _CANDIDATES]
    return keys
