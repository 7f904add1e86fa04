"""Drawing the map: leaving out views, giving each page its type, and putting it under its parent.

This needs each page's outline and text, which not every crawl reads. So it changes nothing but the tree, and
one output never changes another. Its parts are imported late, as they bring NumPy.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from sitemapper.analysis.crawl import Crawl
from sitemapper.analysis.hierarchy.simple import by_links, by_paths, correct
from sitemapper.analysis.links.problems import BadLinks
from sitemapper.analysis.map.graph import Graph
from sitemapper.analysis.map.identity import Clutter, MapEntries
from sitemapper.analysis.map.tree import Node, Placement, add_clutter, assemble
from sitemapper.analysis.map.types import name_types, overrule_types
from sitemapper.analysis.site_map import SiteMap
from sitemapper.model.outline import Outline
from sitemapper.model.text import natural_order
from sitemapper.model.verdicts import Verdict

if TYPE_CHECKING:
    from sitemapper.analysis.hierarchy.outline import Gathered

_MAX_TURNS = 30_000


class Drawing:
    def __init__(self, crawl: Crawl, site_map: SiteMap, bad_links: BadLinks) -> None:
        self._crawl, self._map, self._bad_links = crawl, site_map, bad_links
        # About the tables `types` and `parents`, once they have been applied.
        self.warnings: list[str] = []

    @cached_property
    def tree(self) -> Node:
        graph, options, address = self.graph, self._crawl.options, self._map.address
        placement = self._placement()
        self.warnings += correct(placement, graph, options.parents, [*map(address, graph.urls)], self._find)
        nodes = [self._node(url) for url in graph.urls]
        for page in graph.walk.orphans if self._crawl.can_tell_orphans else ():
            nodes[page].orphan = True
        scripted = {*self._map.scripted}
        for node in nodes if scripted else ():
            node.scripted = node.url in scripted
        tree = assemble(nodes, placement)
        if options.map_all:
            entries = self._entries._replace(shown=self._entries.shown | self.views)
            add_clutter(tree, [*map(self._node, self.left_out)], entries, graph, self._crawl.link_index)
        for node, _ in tree.walk() if self._map.spellings else ():
            node.url = address(node.url)
        return tree

    @property
    def is_drawn(self) -> bool:
        return "tree" in vars(self)

    @property
    def left_out(self) -> dict[str, Clutter]:
        """The working URLs that the tree leaves out, and what each is."""
        return self._entries.clutter

    @cached_property
    def graph(self) -> Graph:
        """The entries of the tree."""
        if not self.views:
            return self._map.graph
        return Graph(self._map.graph.urls[0], self._entries, self._crawl.link_index, self._bad_links.problems)

    @cached_property
    def types(self) -> dict[str, str]:
        """By working page, the name of its type."""
        labels = dict(zip(self.graph.urls, self._gathered.types, strict=True))
        for url in labels.keys() - {page.url for page in self._map.pages}:
            del labels[url]
        types = self._named(labels) | self._named(self._types_left_out())
        # Pagination is of its first page's type.
        types |= {
            url: types[page] for url in self.left_out if (page := self._entries.shown.get(url)) in types
        }
        self.warnings += overrule_types(types, self._crawl.options.types, self._map.spellings)
        return types

    def outlines(self) -> Iterator[tuple[str, int, Outline]]:
        """Yield the URL, turn and outline of each entry's own page, at turn 0, and of its pagination.

        The lists on its pagination count as the entry's own.
        """
        shown, linking = self._entries.shown, self._crawl.link_index.pages
        later = (url for url, kind in self.left_out.items() if kind is Clutter.PAGINATION and url in shown)
        turns, counts = {}, Counter[str]()
        for url in sorted(later, key=natural_order):
            counts[shown[url]] += 1
            turns[url] = min(counts[shown[url]], _MAX_TURNS)
        for url, outline in self._crawl.database.outlines():
            if (url in turns or shown.get(url) == url) and url in linking:
                yield url, turns.get(url, 0), outline

    @cached_property
    def views(self) -> dict[str, str]:
        """By view that lives in the path, its page."""
        if not self._crawl.database.has_texts():
            return {}
        from sitemapper.analysis.map.views import find_views

        return find_views(self._crawl, self._map.graph)

    @cached_property
    def _entries(self) -> MapEntries:
        return self._map.without_views(self.views) if self.views else self._map.sorted_entries

    @cached_property
    def _gathered(self) -> "Gathered":
        from sitemapper.analysis.hierarchy.outline import gather

        return gather(self.graph, self._crawl.link_index, self.outlines)

    def _types_left_out(self) -> dict[str, int]:
        from sitemapper.analysis.hierarchy.clustering import cluster_by_outlines

        urls = sorted(
            {page.url for page in self._map.pages if page.url in self.left_out} - self._entries.shown.keys()
        )
        return dict(
            zip(urls, cluster_by_outlines(urls, map(self._crawl.database.outline_of, urls)), strict=True)
        )

    def _named(self, labels: dict[str, int]) -> dict[str, str]:
        paths = [self._crawl.path_of(self._map.address(url)) for url in labels]
        return dict(zip(labels, name_types(paths, labels.values()), strict=True))

    def _placement(self) -> Placement:
        from sitemapper.analysis.hierarchy.outline import by_outline

        hierarchy, types = self._crawl.options.hierarchy, self.types
        # Nothing else needs it, and it is large.
        gathered = vars(self).pop("_gathered")
        if hierarchy != "outline" or len(self.graph.urls) == 1:
            return (by_paths if hierarchy == "paths" else by_links)(self.graph)
        return by_outline(self.graph, gathered, map(types.get, self.graph.urls))

    def _find(self, address: str) -> int | None:
        """Return the entry for a URL, or for a path from the root."""
        url = self._crawl.known_url(address)
        entry = self.graph.entry_of[self._crawl.link_index.numbers[url]] if url else -1
        return None if entry < 0 else entry

    def _node(self, url: str) -> Node:
        problems = self._bad_links.problems
        if url == self._crawl.facts.landing and (url not in self._map.entries or url in problems):
            # A folder need not have an index page, but the map needs a root.
            return Node(url, "", Verdict.SKIPPED, noindex=True)
        if url in problems:
            return Node(url, "", problems[url].verdict)
        row = self._crawl.outcomes[url]
        return Node(
            url, self._map.label(row), row.verdict, noindex=bool(row.noindex), type=self.types.get(url)
        )
