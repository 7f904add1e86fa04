"""Every page's runs of links, gathered in columns."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from sitemapper.analysis.hierarchy.arrays import Column, count_distinct, numbered, pair, share, totals
from sitemapper.analysis.map.graph import ROOT
from sitemapper.model.outline import SELF, TOP, Mark, Outline

# A longer run that this many pages have, link for link, is a menu: it says nothing of the page that has it.
_MENU_LENGTH, _MENU_PAGES = 9, 5
# With more links than this outside menus, mere mentions are left out, to save memory.
_MANY_LINKS = 750_000
_PAGES_AT_ONCE = 2_000
_FARTHEST = 32_000


class PageOutline(NamedTuple):
    entry: int
    # 0 for the entry's own page, and rising through its pagination.
    turn: int
    # By index in the page's targets, its number in the link index.
    targets: Sequence[int]
    outline: Outline


class Links(NamedTuple):
    """A row for each link from one entry to another."""

    run: Column
    target: Column
    position: Column

    def where(self, wanted: Column) -> "Links":
        return Links(*(column[wanted] for column in self))

    @classmethod
    def joined(cls, parts: Iterable["Links"]) -> "Links":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class Runs:
    """Columns by run, and their links in `links`. The links of each menu are in `menus` instead, once."""

    def __init__(
        self, size: int, entry_of: Sequence[int], pages: Iterator[PageOutline], ignored: int
    ) -> None:
        """Gather the pages' runs, leaving out those that have one of the *ignored* marks."""
        self.size = size
        entries = np.append(np.array(entry_of, np.int32), np.int32(TOP))
        parts: list[tuple[Column, ...]] = []
        # Links are by far the most, so they stay in their batches until those that say nothing are gone.
        batches: list[Links] = []
        while (batch := _Batch(islice(pages, _PAGES_AT_ONCE))).pages or not parts:
            columns, links = batch.columns(entries, sum(len(part[0]) for part in parts), ignored)
            parts.append(columns)
            batches.append(links)
        self.page, self._turn, places, self.marks, self.owner, contents = map(
            np.concatenate, zip(*parts, strict=True)
        )
        del parts
        self.place = numbered(places)
        self.pages_with_place = count_distinct(self.place, self.page)
        content = numbered(contents)
        # How many pages have the very same run.
        self.times = count_distinct(content, self.page)[content]
        del places, contents
        # A menu's link to the page that it is on.
        self.self_links = Links.joined(each.where(each.target == self.page[each.run]) for each in batches)
        self.has_self = np.zeros(len(self.page), bool)
        self.has_self[self.self_links.run] = True
        is_rare = self.times < _MENU_PAGES
        rare_links = sum(np.count_nonzero(is_rare[each.run]) for each in batches)
        is_kept = np.ones(len(self.page), bool)
        if rare_links - np.count_nonzero(is_rare[self.self_links.run]) > _MANY_LINKS:
            is_kept = self.marks & int(Mark.FRAGMENT | Mark.AFTER_WORDS) == 0
        self.length = np.zeros(len(self.page), np.float32)
        for at, each in enumerate(batches):
            batches[at] = each.where(is_kept[each.run] & (each.target != self.page[each.run]))
            np.add.at(self.length, batches[at].run, np.float32(1))
        self.links_per_page = share(totals(self.place, self.length), self.pages_with_place)
        is_frame = (self.times > self.pages_with_place[self.place] / 2) & (self.length > 2)
        is_menu = (self.times >= _MENU_PAGES) & (
            (self.length >= _MENU_LENGTH) | (is_frame & (self.times > size / 3))
        )
        is_first = np.zeros(len(content), bool)
        is_first[np.unique(content, return_index=True)[1]] = True
        self.menus = _of_runs(batches, is_menu & is_first)
        self.is_menu = is_menu
        self.links = _of_runs(batches, ~is_menu | (self.page == ROOT))

    def menu_items(self) -> Links:
        """Return the links of `menus`, and those that they lack for leading to the page that they are on."""
        return Links.joined([self.menus, self.self_links.where(self.is_menu[self.self_links.run])])

    def order_of(self, runs: Column, positions: Column) -> Column:
        """Return a sort key for the order in which links stand, page after page."""
        return pair(self._turn[runs], positions.astype(np.int32) + _FARTHEST)

    def has(self, mark: Mark, runs: Column) -> Column:
        marked: Column = (self.marks[runs] & int(mark)) != 0
        return marked


def _of_runs(batches: list[Links], is_wanted: Column) -> Links:
    return Links.joined(each.where(is_wanted[each.run]) for each in batches)


class _Batch:
    def __init__(self, pages: Iterable[PageOutline]) -> None:
        self.pages, self._run_counts, self._target_counts = array("i"), array("i"), array("i")
        self._turns = array("h")
        self._places, self._numbers = array("I"), array("I")
        self._marks, self._owners, self._lengths, self._targets, self._positions = (
            array("i") for _ in range(5)
        )
        for page in pages:
            self._add(page)

    def _add(self, page: PageOutline) -> None:
        outline = page.outline
        self.pages.append(page.entry)
        self._turns.append(page.turn)
        self._run_counts.append(len(outline.places))
        self._target_counts.append(len(page.targets))
        self._numbers.extend(page.targets)
        self._places.fromlist(outline.places)
        self._marks.fromlist(outline.marks)
        self._owners.fromlist(outline.owners)
        self._lengths.fromlist(outline.lengths)
        self._targets.fromlist(outline.targets)
        self._positions.fromlist(outline.positions)

    def columns(self, entry_of: Column, first_run: int, ignored: int) -> tuple[tuple[Column, ...], Links]:
        """Return the columns by run, and the links, with entries in place of each page's own indexes."""
        entries = np.append(entry_of[np.array(self._numbers)], np.int32(TOP))
        page = np.repeat(np.array(self.pages), self._run_counts)
        turn = np.repeat(np.array(self._turns), self._run_counts)
        offset = np.repeat(np.cumsum(self._target_counts) - self._target_counts, self._run_counts).astype(int)
        places, marks, index = np.array(self._places), np.array(self._marks), np.array(self._owners)
        owner = np.where(index == SELF, page, entries[np.where(index < 0, -1, offset + index)])
        run = np.repeat(np.arange(len(page), dtype=np.int32), self._lengths)
        target = entries[offset[run] + np.array(self._targets)]
        contents = _scrambled(places.astype(np.int64) << 32 | owner + 1)
        np.add.at(contents, run, _scrambled(target))
        kept = (target >= 0) & (marks[run] & ignored == 0)
        position = np.clip(self._positions, -_FARTHEST, _FARTHEST).astype(np.int16)
        return (page, turn, places, marks, owner, contents), Links(
            run[kept] + first_run, target[kept], position[kept]
        )


def _scrambled(numbers: Column) -> Column:
    """Hash each number, so that two different sets of numbers hardly ever have the same sum."""
    mixed = (numbers.astype(np.uint64) + np.uint64(2)) * np.uint64(0x9E3779B97F4A7C15)
    scrambled: Column = (mixed ^ mixed >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)
    return scrambled
