"""A crawl with its bad links, its map and its coverage: what the audit and the tables are worked out from."""

from functools import cached_property

from sitemapper.analysis.click_paths import ClickPaths
from sitemapper.analysis.coverage import Coverage
from sitemapper.analysis.crawl import Crawl
from sitemapper.analysis.drawing import Drawing
from sitemapper.analysis.links.problems import BadLinks
from sitemapper.analysis.map.graph import NO_ENTRY
from sitemapper.analysis.map.tree import Node
from sitemapper.analysis.site_map import SiteMap
from sitemapper.model.findings import Finding
from sitemapper.options import Options
from sitemapper.store.database import CrawlDatabase
from sitemapper.store.schema import UrlRow


class MappedCrawl(Crawl):
    """Each part works an answer out once, when it is first asked for."""

    def __init__(self, database: CrawlDatabase, options: Options) -> None:
        super().__init__(database, options)
        self.bad_links = BadLinks(self)
        self.map = SiteMap(self, self.bad_links)
        self.drawing = Drawing(self, self.map, self.bad_links)
        self.coverage = Coverage(self)

    @property
    def tree(self) -> Node:
        return self.drawing.tree

    @cached_property
    def pages(self) -> list[UrlRow]:
        """The working pages, under the addresses that outputs show."""
        shown = ((page, self.map.address(page.url)) for page in self.map.pages)
        return sorted(page if url == page.url else page._replace(url=url) for page, url in shown)

    @cached_property
    def click_paths(self) -> ClickPaths:
        return ClickPaths(self, self.map.entries)

    @property
    def problems(self) -> dict[str, Finding]:
        """The broken and unverified links, by their URLs."""
        return self.bad_links.problems

    def relative_address(self, url: str) -> str:
        """Return the address that outputs show for a URL, as a path from the site's root."""
        return self.relative(self.map.address(url))

    def entry_for(self, url: str) -> str | None:
        """Return the address of the tree's entry that a URL counts for, as pagination does for its page."""
        graph, number = self.drawing.graph, self.link_index.numbers.get(url)
        if url in self._in_tree:
            return url
        entry = NO_ENTRY if number is None else graph.entry_of[number]
        return None if entry == NO_ENTRY else self.map.address(graph.urls[entry])

    @cached_property
    def _in_tree(self) -> set[str]:
        return {node.url for node, _ in self.tree.walk()}
