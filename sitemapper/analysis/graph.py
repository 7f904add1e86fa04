"""The map's entries and the links between them."""

from array import array
from collections.abc import Container, Sequence
from functools import cached_property
from typing import NamedTuple, Self

from sitemapper.analysis.rows import Rows
from sitemapper.analysis.survey import Survey

ROOT = 0


class Walk(NamedTuple):
    """A breadth-first walk from the root, and then from each orphan."""

    order: list[int]
    parents: list[int]
    depths: list[int]
    orphans: set[int]


class Graph:
    """Entries are numbered: the root first, then by URL, so that crawl order leaves no trace."""

    def __init__(
        self, urls: list[str], links: Rows[int], leaves: set[int], entry_of: Sequence[int] = ()
    ) -> None:
        self.urls = urls
        # By a URL's number in the survey, the entry that it is shown as, or -1.
        self.entry_of = entry_of
        # By entry, the others that it links to, each once and in the page's order.
        self.links = links
        # Bad links, which can be nobody's parent.
        self.leaves = leaves

    @classmethod
    def build(cls, root: str, entries: dict[str, str], survey: Survey, bad: Container[str]) -> Self:
        urls = [root, *sorted(set(entries.values()) - {root})]
        numbers = {url: number for number, url in enumerate(urls)}
        entry_of = [numbers[entries[url]] if url in entries else -1 for url in survey.urls]
        links = Rows(array("I"), len(urls))
        # An entry's own links come first, then those of the pages that gave way to it.
        for url in sorted(survey.pages.keys() & entries.keys(), key=lambda url: (url not in numbers, url)):
            page = numbers[entries[url]]
            targets = dict.fromkeys([*links[page], *map(entry_of.__getitem__, survey.pages[url])])
            targets.pop(-1, None)
            targets.pop(page, None)
            links[page] = targets
        leaves = {number for number, url in enumerate(urls) if url in bad and number != ROOT}
        for leaf in leaves:
            links[leaf] = ()
        return cls(urls, links, leaves, entry_of)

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
