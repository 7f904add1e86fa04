"""What all the pages together say of the site's structure."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, count
from typing import NamedTuple

from sitemapper.analysis.graph import Graph
from sitemapper.analysis.rows import Rows
from sitemapper.parsing.outline import SELF, TOP, Outline

# Trust from this much upwards means that a page presents another, rather than mentions it.
LISTED = 0.35
# The trust in a link that heads no list item.
_STANDALONE = 0.6
_IN_PROSE = 0.1
_ASIDE = 0.03


class PageOutline(NamedTuple):
    entry: int
    # By index in the page's targets, the entry that each one is shown as, or -1.
    targets: Sequence[int]
    trail: list[int]
    outline: Outline


class ListedLinks:
    """The pages that each page presents, in its order, and how firmly it claims each as its child."""

    def __init__(self, size: int) -> None:
        self.children = Rows(array("I"), size)
        self._trusts = Rows(array("f"), size)
        self._was_read = bytearray(size)

    @property
    def pages(self) -> list[int]:
        return [*compress(count(), self._was_read)]

    def __contains__(self, page: int) -> bool:
        return bool(self._was_read[page])

    def __getitem__(self, page: int) -> Iterator[tuple[int, float]]:
        return zip(self.children[page], self._trusts[page], strict=True)

    def __setitem__(self, page: int, trusts: dict[int, float]) -> None:
        self.children[page], self._trusts[page], self._was_read[page] = trusts, trusts.values(), True


class Evidence:
    """Pairs are (child, parent). Nothing here depends on the order of *pages*."""

    def __init__(
        self, graph: Graph, pages: Iterable[PageOutline], later_pages: Iterable[PageOutline]
    ) -> None:
        self.up: dict[int, int] = {}
        self.crumb: dict[int, int] = {}
        self.next: dict[int, int] = {}
        self.previous: dict[int, int] = {}
        # From the trails of pages further down.
        self.trails: Counter[tuple[int, int]] = Counter()
        self.nested: dict[tuple[int, int], float] = {}
        self.nestings: Counter[tuple[int, int]] = Counter()
        # Where a nested entry stands in the fullest list that has it.
        self.positions: dict[tuple[int, int], tuple[int, int, int]] = {}
        self.listed_links = ListedLinks(len(graph.urls))
        for page in pages:
            self._add_declarations(page)
            self._add_links(page)
        # What page 2 of a listing presents belongs to the listing.
        for page in later_pages:
            self._add_links(page)

    def _add_declarations(self, page: PageOutline) -> None:
        entry, targets, outline = page.entry, page.targets, page.outline
        for found, index in (
            (self.up, outline.up),
            (self.next, outline.next),
            (self.previous, outline.previous),
        ):
            if index is not None and targets[index] not in (entry, -1):
                found[entry] = targets[index]
        trail = list(dict.fromkeys(crumb for crumb in page.trail if crumb >= 0))
        trail = trail[: trail.index(entry)] if entry in trail else trail
        if trail:
            self.crumb[entry] = trail[-1]
            self.trails.update(zip(trail[1:], trail, strict=False))

    def _add_links(self, page: PageOutline) -> None:
        entry, targets, outline = page.entry, page.targets, page.outline
        listed: dict[int, float] = {}
        for position, (index, under, trust) in enumerate(outline.entries):
            child = targets[index]
            parent = entry if under in (SELF, TOP) else targets[under]
            if parent == entry:
                listed[child] = max(listed.get(child, 0), trust)
            if under != TOP and -1 not in (child, parent) and child != parent:
                listed.setdefault(child, 0.0)
                pair, place = (child, parent), (-len(outline.entries), entry, position)
                self.nested[pair] = max(self.nested.get(pair, 0), trust)
                self.nestings[pair] += trust >= 0.1
                self.positions[pair] = min(self.positions.get(pair, place), place)
        plain = dict.fromkeys(range(len(targets)), _STANDALONE)
        plain |= dict.fromkeys(outline.prose, _IN_PROSE)
        plain |= dict.fromkeys(outline.aside, _ASIDE)
        plain |= {index: _ASIDE for index in (outline.next, outline.previous) if index is not None}
        for index, trust in plain.items():
            listed.setdefault(targets[index], trust)
        listed.pop(entry, None)
        listed.pop(-1, None)
        earlier = dict(self.listed_links[entry])
        self.listed_links[entry] = (
            earlier | {child: max(trust, earlier.get(child, 0)) for child, trust in listed.items()}
            if earlier
            else listed
        )
