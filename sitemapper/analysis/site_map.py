"""Which pages the map shows, and under which parents."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from sitemapper.analysis.crawl import Crawl
from sitemapper.analysis.hierarchy.simple import by_links, by_paths, correct
from sitemapper.analysis.links.problems import BadLinks
from sitemapper.analysis.map.graph import Graph
from sitemapper.analysis.map.identity import (
    Clutter,
    MapEntries,
    find_entries,
    merge_variants,
    preferred_spellings,
    sort_entries,
)
from sitemapper.analysis.map.tree import (
    Node,
    Placement,
    add_clutter,
    assemble,
    labels_from_links,
    shared_suffix,
)
from sitemapper.analysis.map.variants import find_forms, find_variants
from sitemapper.model.conclusions import Variant
from sitemapper.model.outline import Outline
from sitemapper.model.text import natural_order
from sitemapper.model.urls import locate
from sitemapper.model.verdicts import Verdict
from sitemapper.store.schema import UrlRow

_MAX_TURNS = 30_000


class SiteMap:
    def __init__(self, crawl: Crawl, bad_links: BadLinks) -> None:
        self._crawl = crawl
        self._bad_links = bad_links
        # About the `parents` table, once the tree has been drawn.
        self.warnings: list[str] = []

    @cached_property
    def tree(self) -> Node:
        placement, addresses = self._placement(), [*map(self.address, self.graph.urls)]
        self.warnings += correct(placement, self.graph, self._crawl.options.parents, addresses, self._find)
        nodes = [self._node(url) for url in self.graph.urls]
        for page in self.graph.walk.orphans if self._crawl.facts.is_whole else ():
            nodes[page].orphan = True
        for page in self._scripted:
            nodes[page].scripted = True
        tree = assemble(nodes, placement)
        if self._crawl.options.map_all:
            add_clutter(
                tree,
                [*map(self._node, self.clutter)],
                self._map_entries,
                self.graph,
                self._crawl.link_index,
            )
        for node, _ in tree.walk() if self.spellings else ():
            node.url = self.address(node.url)
        return tree

    @property
    def is_drawn(self) -> bool:
        return "tree" in vars(self)

    def address(self, url: str) -> str:
        """Return a page's URL as outputs show it."""
        return self.spellings.get(url, url)

    @cached_property
    def pages(self) -> list[UrlRow]:
        """The working pages, sorted."""
        views = {url for url, kind in self.clutter.items() if kind is Clutter.VIEW}
        urls = set(self.entries.values())
        urls.difference_update(self._bad_links.problems, views)
        return [self._crawl.outcomes[url] for url in sorted(urls)]

    @cached_property
    def entries(self) -> dict[str, str]:
        """For each URL that the map shows in some way, the URL that it is shown as."""
        entries = find_entries(self._crawl.outcomes, self._crawl.duplicates, self._bad_links.problems)
        return merge_variants(entries, self.variants, entries.get(self._crawl.facts.landing, ""))

    @property
    def clutter(self) -> dict[str, Clutter]:
        """The working URLs that the map leaves out, and what each is."""
        return self._map_entries.clutter

    @cached_property
    def graph(self) -> Graph:
        return Graph(self._root, self._map_entries, self._crawl.link_index, self._bad_links.problems)

    @cached_property
    def orphans(self) -> list[str]:
        """Working pages that no link leads to."""
        graph = self.graph
        return (
            sorted(graph.urls[page] for page in graph.walk.orphans - graph.leaves)
            if self._crawl.facts.is_whole
            else []
        )

    @cached_property
    def scripted(self) -> list[str]:
        """Working pages that cannot be reached without running scripts."""
        return sorted(self.graph.urls[page] for page in self._scripted)

    def linked_pages(self) -> Iterator[tuple[str, set[str]]]:
        """Yield each HTML page with the other working pages that it links to, under whichever address."""
        index, entries, pages = self._crawl.link_index, self.entries, {page.url for page in self.pages}
        bad = self._bad_links.problems
        page_of = [
            entry if (entry := entries.get(url)) in pages and url not in bad else None for url in index.urls
        ]
        for number, targets in index.pages.by_number():
            if self._crawl.outcomes[url := index.urls[number]].is_html:
                linked = set(filter(None, map(page_of.__getitem__, targets)))
                linked.discard(entries.get(url, url))
                yield url, linked

    def merged_by_page(self, links: Iterable[tuple[str, set[str]]]) -> Iterator[tuple[str, set[str]]]:
        """Yield each working page once, with all that *links* has for any of its addresses."""
        entries, outcomes = self.entries, self._crawl.outcomes
        pages, merged = {page.url for page in self.pages}, dict[str, set[str]]()
        # A page is held back only until its other addresses have come.
        awaited = Counter(
            page for url, page in entries.items() if url != page and not outcomes[url].redirect_to
        )
        for url, linked in links:
            if (page := entries.get(url, url)) in pages and not outcomes[url].redirect_to:
                merged[page] = merged[page] | linked if page in merged else linked
                if awaited[page]:
                    awaited[page] -= 1
                else:
                    yield page, merged.pop(page)
        yield from merged.items()

    def label(self, page: UrlRow) -> str:
        return page.title.removesuffix(self._suffix) or self._link_labels.get(page.url, "")

    @cached_property
    def _link_labels(self) -> dict[str, str]:
        untitled = {page.url for page in self.pages if not page.title} - {self._root}
        urls = {url for url, entry in self.entries.items() if entry in untitled}
        return labels_from_links((self.entries[link.url], link) for _, link in self._crawl.links_to(urls))

    @cached_property
    def spellings(self) -> dict[str, str]:
        """By URL of a local page, the other address that the site prefers for it."""
        return preferred_spellings(self._crawl) if self._crawl.facts.folder is not None else {}

    def _find(self, address: str) -> int | None:
        """Return the entry for a URL, or for a path from the root."""
        root, numbers = self._crawl.facts.root, self._crawl.link_index.numbers
        urls = [locate(each, root) for each in (address, address.removeprefix("/"))]
        entry = next((self.graph.entry_of[numbers[url]] for url in urls if url and url in numbers), -1)
        return None if entry < 0 else entry

    @cached_property
    def _suffix(self) -> str:
        # The home page's title is often the site's name alone.
        return shared_suffix(
            page.title for page in self.pages if page.url != self.graph.urls[0] or len(self.pages) < 3
        )

    @cached_property
    def _scripted(self) -> set[int]:
        return self.graph.reached_only_by_scripts()

    @property
    def _root(self) -> str:
        return self.entries.get(self._crawl.facts.landing, self._crawl.facts.landing)

    @cached_property
    def variants(self) -> dict[str, Variant]:
        """The working URLs that are not pages of their own."""
        crawl = self._crawl
        return find_forms(crawl.outcomes, crawl.facts.landing, crawl.database.asks_text) | find_variants(
            crawl
        )

    @cached_property
    def _map_entries(self) -> MapEntries:
        return sort_entries(
            self.entries,
            self.variants,
            self._root,
            self._crawl.outcomes,
            self._crawl.link_index,
            self._bad_links.problems,
            self._crawl.facts.folder is not None,
        )

    def _placement(self) -> Placement:
        hierarchy = self._crawl.options.hierarchy
        if hierarchy != "outline" or len(self.graph.urls) == 1:
            return (by_paths if hierarchy == "paths" else by_links)(self.graph)
        # Imported late, as it brings NumPy.
        from sitemapper.analysis.hierarchy.outline import by_outline

        return by_outline(self.graph, self._crawl.link_index, self.outlines)

    def outlines(self) -> Iterator[tuple[str, int, Outline]]:
        """Yield the URL, turn and outline of each entry's own page, at turn 0, and of its pagination.

        The lists on its pagination count as the entry's own.
        """
        shown, linking = self._map_entries.shown, self._crawl.link_index.pages
        later = (url for url, kind in self.clutter.items() if kind is Clutter.PAGINATION and url in shown)
        turns, counts = {}, Counter[str]()
        for url in sorted(later, key=natural_order):
            counts[shown[url]] += 1
            turns[url] = min(counts[shown[url]], _MAX_TURNS)
        for url, outline in self._crawl.database.outlines():
            if (url in turns or shown.get(url) == url) and url in linking:
                yield url, turns.get(url, 0), outline

    def _node(self, url: str) -> Node:
        if url == self._crawl.facts.landing and (url not in self.entries or url in self._bad_links.problems):
            # A folder need not have an index page, but the map needs a root.
            return Node(url, "", Verdict.SKIPPED, noindex=True)
        if url in self._bad_links.problems:
            return Node(url, "", self._bad_links.problems[url].verdict)
        row = self._crawl.outcomes[url]
        return Node(url, self.label(row), row.verdict, noindex=bool(row.noindex))
