"""The map's entries and the links between them."""

from array import array
from collections import defaultdict
from collections.abc import Container, Sequence
from functools import cached_property
from typing import NamedTuple, Self

from sitemapper.analysis.clutter import MapEntries
from sitemapper.analysis.link_index import LinkIndex, Rows

ROOT = 0


class Walk(NamedTuple):
    """A breadth-first walk from the root, and then from each orphan."""

    order: list[int]
    parents: list[int]
    depths: list[int]
    orphans: set[int]


class Graph:
    """Entries are numbered: the root first, then by URL, so that crawl order leaves no trace."""

    def __init__(self, urls: list[str], links: Rows, leaves: set[int], entry_of: Sequence[int] = ()) -> None:
        self.urls = urls
        # By a URL's number in the link index, the entry that it is shown as, or -1.
        self.entry_of = entry_of
        # By entry, the others that it links to, each once and in the page's order.
        self.links = links
        # By a hidden page, the entry nearest to the root that leads to it.
        self.leads_to_hidden: dict[str, int] = {}
        # Bad links, which can be nobody's parent.
        self.leaves = leaves

    @classmethod
    def build(cls, root: str, map_entries: MapEntries, link_index: LinkIndex, bad: Container[str]) -> Self:
        entries = map_entries.shown
        urls = [root, *sorted(set(entries.values()) - {root})]
        numbers = {url: number for number, url in enumerate(urls)}
        entry_of = array("i", (numbers[entries[url]] if url in entries else -1 for url in link_index.urls))
        links = Rows(len(urls))
        # An entry's own links come first, then those of the pages that gave way to it.
        for url in sorted(
            link_index.pages.keys() & entries.keys(), key=lambda url: (url not in numbers, url)
        ):
            page = numbers[entries[url]]
            targets = dict.fromkeys([*links[page], *map(entry_of.__getitem__, link_index.pages[url])])
            targets.pop(-1, None)
            targets.pop(page, None)
            links[page] = targets
        leaves = {number for number, url in enumerate(urls) if url in bad and number != ROOT}
        for leaf in leaves:
            links[leaf] = ()
        graph = cls(urls, links, leaves, entry_of)
        if map_entries.hidden:
            graph._bridge(map_entries, link_index)
        return graph

    @cached_property
    def walk(self) -> Walk:
        count = len(self.urls)
        walk = Walk([], [ROOT] * count, [0] * count, set())
        unseen = set(range(count))
        self._spread(ROOT, walk, unseen)
        linked = {target for page in unseen for target in self.links[page]}
        # After those that nothing links to come the rings that only link to each other.
        for page in sorted(unseen, key=lambda page: (page in linked, page in self.leaves, page)):
            if page in unseen:
                walk.orphans.add(page)
                walk.depths[page] = 1
                self._spread(page, walk, unseen)
        return walk

    def _bridge(self, entries: MapEntries, link_index: LinkIndex) -> None:
        """An entry that only hidden pages link to is linked from the entry that leads to those."""
        to_hidden: defaultdict[str, list[str]] = defaultdict(list)
        to_entries: defaultdict[str, list[int]] = defaultdict(list)
        hidden = {link_index.numbers[url]: page for url, page in entries.hidden.items()}
        for url in sorted(link_index.pages):
            targets = link_index.pages[url]
            if page := entries.shown.get(url) or entries.hidden.get(url):
                to_hidden[page] += (hidden[number] for number in targets if number in hidden)
            if page := entries.hidden.get(url):
                to_entries[page] += (self.entry_of[number] for number in targets)
        walk, unseen = (
            Walk([], [ROOT] * len(self.urls), [0] * len(self.urls), set()),
            set(range(len(self.urls))),
        )
        self._spread(ROOT, walk, unseen)
        for entry in walk.order:
            passed, found = [self.urls[entry]], list[int]()
            for page in passed:
                for target in to_hidden[page]:
                    if target not in self.leads_to_hidden:
                        self.leads_to_hidden[target] = entry
                        passed.append(target)
                found += (target for target in to_entries[page] if target in unseen)
            if found:
                self.links[entry] = dict.fromkeys([*self.links[entry], *found])
            for page_number in found:
                if page_number in unseen:
                    self._spread(page_number, walk, unseen)

    def _spread(self, start: int, walk: Walk, unseen: set[int]) -> None:
        unseen.remove(start)
        queue = [start]
        for page in queue:
            for target in self.links[page]:
                if target in unseen:
                    unseen.remove(target)
                    walk.parents[target], walk.depths[target] = page, walk.depths[page] + 1
                    queue.append(target)
        walk.order.extend(queue)
