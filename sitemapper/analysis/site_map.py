"""Which URLs are pages, what each is called, and which entries link to which."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from sitemapper.analysis.crawl import Crawl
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
from sitemapper.analysis.map.namesakes import find_namesakes
from sitemapper.analysis.map.tree import (
    labels_from_links,
    shared_suffix,
)
from sitemapper.analysis.map.variants import find_variants
from sitemapper.model.conclusions import Variant
from sitemapper.store.schema import UrlRow

_MAX_TURNS = 30_000


class SiteMap:
    def __init__(self, crawl: Crawl, bad_links: BadLinks) -> None:
        self._crawl = crawl
        self._bad_links = bad_links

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
        return self.sorted_entries.clutter

    @cached_property
    def graph(self) -> Graph:
        return Graph(self._root, self.sorted_entries, self._crawl.link_index, self._bad_links.problems)

    @cached_property
    def orphans(self) -> list[str]:
        """Working pages that no link leads to."""
        graph = self.graph
        return (
            sorted(graph.urls[page] for page in graph.walk.orphans - graph.leaves)
            if self._crawl.can_tell_orphans
            else []
        )

    @cached_property
    def scripted(self) -> list[str]:
        """Working pages that cannot be reached without running scripts."""
        return sorted(self.graph.urls[page] for page in self.graph.reached_only_by_scripts())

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

    @cached_property
    def _suffix(self) -> str:
        # The home page's title is often the site's name alone.
        return shared_suffix(
            page.title for page in self.pages if page.url != self.graph.urls[0] or len(self.pages) < 3
        )

    @property
    def _root(self) -> str:
        return self.entries.get(self._crawl.facts.landing, self._crawl.facts.landing)

    @cached_property
    def variants(self) -> dict[str, Variant]:
        """The working URLs that are not pages of their own."""
        crawl = self._crawl
        namesakes = find_namesakes(crawl.outcomes, crawl.facts.landing, crawl.database.asks_text)
        return namesakes | find_variants(crawl)

    @cached_property
    def sorted_entries(self) -> MapEntries:
        return self.without_views(())

    def without_views(self, views: Iterable[str]) -> MapEntries:
        """Return the entries divided into shown and hidden, with *views* among the hidden."""
        crawl = self._crawl
        return sort_entries(
            self.entries,
            self.variants,
            self._root,
            crawl.outcomes,
            crawl.link_index,
            self._bad_links.problems,
            crawl.facts.folder is not None,
            views,
        )
