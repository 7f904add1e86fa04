"""Which pages the map shows, and under which parents."""

from collections.abc import Iterator
from functools import cached_property

import orjson

from sitemapper.analysis.clutter import Clutter, MapEntries, merge_variants, sort_entries
from sitemapper.analysis.findings import Findings
from sitemapper.analysis.graph import Graph
from sitemapper.analysis.hierarchy.evidence import Evidence, PageOutline
from sitemapper.analysis.hierarchy.links import by_links
from sitemapper.analysis.hierarchy.outline import by_outline
from sitemapper.analysis.hierarchy.paths import by_paths
from sitemapper.analysis.labels import shared_suffix
from sitemapper.analysis.map_all import add_clutter
from sitemapper.analysis.pages import find_entries
from sitemapper.analysis.results import CrawlResults
from sitemapper.analysis.scripted import reached_only_by_scripts
from sitemapper.analysis.tree import Node, assemble
from sitemapper.analysis.variants import find_forms, find_variants
from sitemapper.model.lessons import Variant
from sitemapper.model.text import natural_order
from sitemapper.model.urls import cut_arguments
from sitemapper.model.verdicts import Verdict
from sitemapper.parsing.outline import Outline
from sitemapper.store.schema import UrlRow


class SiteMap:
    def __init__(self, results: CrawlResults, findings: Findings) -> None:
        self._results = results
        self._findings = findings

    @cached_property
    def tree(self) -> Node:
        if self._results.options.hierarchy == "outline":
            placement = by_outline(self.graph, Evidence(self.graph, self._outlines(), self._later_outlines()))
        else:
            placement = (by_links if self._results.options.hierarchy == "links" else by_paths)(self.graph)
        nodes = [self._node(url) for url in self.graph.urls]
        for page in self.graph.walk.orphans if self._results.facts.is_whole else ():
            nodes[page].orphan = True
        for page in self._scripted:
            nodes[page].scripted = True
        tree = assemble(nodes, placement)
        if self._results.options.map_all:
            add_clutter(
                tree,
                [*map(self._node, self.clutter)],
                self._map_entries,
                self.graph,
                self._results.link_index,
            )
        return tree

    @cached_property
    def pages(self) -> list[UrlRow]:
        """The working pages, sorted."""
        views = {url for url, kind in self.clutter.items() if kind is Clutter.VIEW}
        urls = set(self.entries.values()) - self._findings.problems.keys() - views
        return [self._results.outcomes[url] for url in sorted(urls)]

    @cached_property
    def entries(self) -> dict[str, str]:
        """For each URL that the map shows in some way, the URL that it is shown as."""
        entries = find_entries(self._results.outcomes, self._results.twins, self._findings.problems)
        return merge_variants(entries, self._variants, entries.get(self._results.facts.landing, ""))

    @property
    def clutter(self) -> dict[str, Clutter]:
        """The working URLs that the map leaves out, and what each is."""
        return self._map_entries.clutter

    @cached_property
    def graph(self) -> Graph:
        return Graph.build(self._root, self._map_entries, self._results.link_index, self._findings.problems)

    @cached_property
    def orphans(self) -> list[str]:
        """Working pages that no link leads to."""
        graph = self.graph
        return (
            sorted(graph.urls[page] for page in graph.walk.orphans - graph.leaves)
            if self._results.facts.is_whole
            else []
        )

    @cached_property
    def scripted(self) -> list[str]:
        """Working pages that cannot be reached without running scripts."""
        return sorted(self.graph.urls[page] for page in self._scripted)

    def label(self, page: UrlRow) -> str:
        return page.title.removesuffix(self._suffix)

    @cached_property
    def _suffix(self) -> str:
        # The home page's title is often the site's name alone.
        return shared_suffix(
            page.title for page in self.pages if page.url != self.graph.urls[0] or len(self.pages) < 3
        )

    @cached_property
    def _scripted(self) -> set[int]:
        return reached_only_by_scripts(self.graph, self._results.link_index)

    @property
    def _root(self) -> str:
        return self.entries.get(self._results.facts.landing, self._results.facts.landing)

    @cached_property
    def _variants(self) -> dict[str, Variant]:
        has_learned = self._results.options.ignore_args is None and self._results.facts.folder is None
        forms = find_forms(
            self._results.outcomes, self._results.facts.landing, self._results.database.asks_text
        )
        return forms | find_variants(
            self._results.outcomes,
            self._results.link_index,
            self._results.facts.lessons.variants,
            not has_learned,
        )

    @cached_property
    def _map_entries(self) -> MapEntries:
        return sort_entries(
            self.entries,
            self._variants,
            self._root,
            self._results.outcomes,
            self._results.link_index,
            self._findings.problems,
        )

    def _outlines(self) -> Iterator[PageOutline]:
        for url, outline in self._results.database.outlines():
            if self._map_entries.shown.get(url) == url and url in self._results.link_index.pages:
                yield self._page_outline(url, outline)

    def _later_outlines(self) -> Iterator[PageOutline]:
        later = (url for url, kind in self.clutter.items() if kind is Clutter.LATER_PAGE)
        for url in sorted(self._map_entries.shown.keys() & later, key=natural_order):
            yield self._page_outline(
                url, Outline(**orjson.loads(self._results.database.packed("outline", url)))
            )

    def _page_outline(self, url: str, outline: Outline) -> PageOutline:
        numbers, entry_of = self._results.link_index.numbers, self.graph.entry_of
        crumbs = (numbers.get(each, numbers.get(cut_arguments(each))) for each in outline.trail)
        trail = [entry_of[number] for number in crumbs if number is not None]
        return PageOutline(
            entry_of[numbers[url]],
            [entry_of[each] for each in self._results.link_index.pages[url]],
            trail,
            outline,
        )

    def _node(self, url: str) -> Node:
        if url == self._results.facts.landing and (url not in self.entries or url in self._findings.problems):
            # A folder need not have an index page, but the map needs a root.
            return Node(url, "", Verdict.SKIPPED, noindex=True)
        if url in self._findings.problems:
            return Node(url, "", self._findings.problems[url].verdict)
        record = self._results.outcomes[url]
        return Node(url, self.label(record), record.verdict, noindex=bool(record.noindex))
