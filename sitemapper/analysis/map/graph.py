"""The map's entries and the links between them."""

from array import array
from collections import defaultdict
from collections.abc import Container, Iterator
from functools import cached_property
from itertools import chain, compress

from sitemapper.analysis.link_index import LinkIndex
from sitemapper.analysis.map.identity import MapEntries

ROOT = 0
NO_ENTRY = -1


class Walk:
    """A breadth-first walk from the root, and then from each orphan."""

    def __init__(self, count: int) -> None:
        self.order = array("i")
        self.parents = array("i", [ROOT]) * count
        self.depths = array("i", [0]) * count
        self.orphans: set[int] = set()
        # The last place stands for NO_ENTRY, so that no link need be tested for it.
        self.is_unseen = bytearray([True] * count + [False])


class Graph:
    """The entries and their links.

    Entries are numbered: the root first, then by URL, so that crawl order leaves no trace. Their links are
    read from the link index when they are asked for, and not held a second time.
    """

    def __init__(self, root: str, entries: MapEntries, link_index: LinkIndex, bad: Container[str]) -> None:
        shown = entries.shown
        self.urls = [root, *sorted(set(shown.values()) - {root})]
        numbers = {url: number for number, url in enumerate(self.urls)}
        # By a URL's number in the link index, the entry that it is shown as.
        self.entry_of = array(
            "i", (numbers[shown[url]] if url in shown else NO_ENTRY for url in link_index.urls)
        )
        # Bad links, which can be nobody's parent.
        self.leaves = {number for number, url in enumerate(self.urls) if url in bad and number != ROOT}
        # By a hidden page, the entry nearest to the root that leads to it.
        self.leads_to_hidden: dict[str, int] = {}
        self._index = link_index
        # By entry, the numbers in the link index of the other URLs that count as it.
        self._aliases: defaultdict[int, list[int]] = defaultdict(list)
        for number, entry in enumerate(self.entry_of):
            if entry != NO_ENTRY and link_index.urls[number] != self.urls[entry]:
                self._aliases[entry].append(number)
        # By entry, those that it leads to only through hidden pages.
        self._bridged: dict[int, list[int]] = {}
        if entries.hidden:
            self._bridge(entries)

    def links_of(self, entry: int) -> Iterator[int]:
        """Return the entries that it links to, in order. Some may repeat, or be itself or NO_ENTRY."""
        if entry in self.leaves:
            return iter(())
        own = self._index.numbers.get(self.urls[entry])
        pages = [own] if own is not None and self.entry_of[own] == entry else []
        rows = (self._index.pages.rows[number] for number in (*pages, *self._aliases.get(entry, ())))
        return chain(map(self.entry_of.__getitem__, chain.from_iterable(rows)), self._bridged.get(entry, ()))

    @cached_property
    def walk(self) -> Walk:
        walk = Walk(len(self.urls))
        self._walk_from(ROOT, walk)
        unseen = [*compress(range(len(self.urls)), walk.is_unseen)]
        linked = {target for page in unseen for target in self.links_of(page) if target != page}
        # After those that nothing links to come the cycles of pages that only link to each other.
        for page in sorted(unseen, key=lambda page: (page in linked, page in self.leaves, page)):
            if walk.is_unseen[page]:
                walk.orphans.add(page)
                walk.depths[page] = 1
                self._walk_from(page, walk)
        return walk

    def reached_only_by_scripts(self) -> set[int]:
        """Return the entries that only scripts lead to, which many search engines miss."""
        index = self._index
        if not index.scripted:
            return set()
        written: defaultdict[int, list[int]] = defaultdict(list)
        for number, targets in index.pages.by_number():
            in_source = targets[: len(targets) - index.scripted.get(index.urls[number], 0)]
            written[self.entry_of[number]] += map(self.entry_of.__getitem__, in_source)
        # No link at all leads to an orphan, which is another finding.
        queue = [ROOT, *self.walk.orphans]
        unreached = set(range(len(self.urls))) - set(queue)
        for page in queue:
            reached = unreached.intersection(written[page])
            unreached -= reached
            queue += reached
        return unreached - self.leaves

    def _bridge(self, entries: MapEntries) -> None:
        """Link an entry that only hidden pages link to from the entry that leads to those."""
        to_hidden: defaultdict[str, list[str]] = defaultdict(list)
        to_entries: defaultdict[str, list[int]] = defaultdict(list)
        hidden = {self._index.numbers[url]: page for url, page in entries.hidden.items()}
        for url, targets in self._index.pages.items():
            if page := entries.shown.get(url) or entries.hidden.get(url):
                to_hidden[page] += (hidden[number] for number in targets if number in hidden)
            if page := entries.hidden.get(url):
                to_entries[page] += (self.entry_of[number] for number in targets)
        walk = Walk(len(self.urls))
        self._walk_from(ROOT, walk)
        for entry in walk.order:
            passed, found = [self.urls[entry]], list[int]()
            for page in passed:
                for target in to_hidden[page]:
                    if target not in self.leads_to_hidden:
                        self.leads_to_hidden[target] = entry
                        passed.append(target)
                found += (target for target in to_entries[page] if walk.is_unseen[target])
            if found:
                self._bridged[entry] = found
            for number in found:
                if walk.is_unseen[number]:
                    self._walk_from(number, walk)

    def _walk_from(self, start: int, walk: Walk) -> None:
        walk.is_unseen[start] = False
        queue = array("i", [start])
        for page in queue:
            for target in filter(walk.is_unseen.__getitem__, self.links_of(page)):
                walk.is_unseen[target] = False
                walk.parents[target], walk.depths[target] = page, walk.depths[page] + 1
                queue.append(target)
        walk.order.extend(queue)
