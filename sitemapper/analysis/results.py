"""What a finished crawl recorded: each URL's outcome, and the links between them."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property

import orjson

from sitemapper.analysis.link_index import LinkIndex
from sitemapper.analysis.outcomes import Outcomes
from sitemapper.analysis.pages import find_twins
from sitemapper.analysis.referrers import ReferrerFinder
from sitemapper.items import FetchDetails, Link, unpack_with_columns
from sitemapper.model.outline import Outline
from sitemapper.model.policy import matches
from sitemapper.model.urls import origin_of
from sitemapper.options import Options
from sitemapper.store.database import CrawlDatabase
from sitemapper.store.schema import UrlRow


class CrawlResults:
    def __init__(self, database: CrawlDatabase, options: Options) -> None:
        self.database = database
        self.options = options
        self.facts = database.facts
        # A crawl of local files may spare itself the details of links to these pages, and read a page again.
        self.known_pages: frozenset[str] = frozenset()
        self.read_again: Callable[[str], FetchDetails] | None = None
        self.uses_of = ReferrerFinder(self).of
        self._ignored = [*map(re.compile, options.ignore)]

    @cached_property
    def outcomes(self) -> Outcomes:
        outcomes = Outcomes((row.url, row) for row in self.database.url_rows())
        for url in outcomes.keys() & (corrections := self.facts.lessons.corrections):
            row, reason = outcomes[url], corrections[url]
            outcomes[url] = UrlRow(url, row.kind, reason.verdict, reason, row.status)
        return outcomes

    @cached_property
    def link_index(self) -> LinkIndex:
        return LinkIndex(self.outcomes, self.database.targets())

    @cached_property
    def twins(self) -> dict[str, str]:
        return find_twins(self.outcomes)

    @property
    def home(self) -> str | None:
        """Where the start leads. A crawl of a list has none."""
        landing = self.facts.landing
        return self.outcomes.destination(landing).url if landing in self.outcomes else None

    def path_of(self, url: str) -> str:
        """A URL of the site as its server sees it; any other as it is."""
        origin = origin_of(self.facts.root)
        if origin.startswith("file:") or not url.startswith(f"{origin}/"):
            return self.relative(url)
        return url.removeprefix(origin)

    def relative(self, url: str) -> str:
        """A URL of the site as a path from its root; any other as it is."""
        root = self.facts.root
        return url[len(root) - 1 :] if url.startswith(root) else url

    def is_ignored(self, url: str) -> bool:
        return matches(url, self._ignored)

    def anchors_of(self, url: str) -> list[str]:
        anchors: list[str] = orjson.loads(self.database.packed("anchors", url))
        return anchors

    def links_to(self, urls: set[str]) -> Iterator[tuple[str, Link]]:
        """Every link to one of *urls*, and the page that holds it."""
        return ((page, link) for page, uses in self.uses_by_page(urls) for link, _ in uses)

    def uses_by_page(
        self, urls: set[str], anchors: Mapping[str, set[str]] | None = None
    ) -> Iterator[tuple[str, list[tuple[Link, int]]]]:
        """Each link comes with its column. With *anchors*, also the links of pages that use one of those."""
        index, asking = self.link_index, self.database.users_of(anchors or {})
        for page, targets in index.users(index.pages, urls, also=asking):
            wanted = urls.intersection(targets).union(asking.get(page, ()))
            if self.read_again and self.outcomes[page].is_html and not wanted.isdisjoint(self.known_pages):
                details = self.read_again(page)
                yield page, [*unpack_with_columns(details.page_links, details.targets.pages, wanted)]
            else:
                yield page, [*unpack_with_columns(self.database.packed("page_links", page), targets, wanted)]
        either = urls.union(anchors or ())
        for page, targets in index.users(index.assets, either):
            yield page, [*unpack_with_columns(self.database.packed("asset_links", page), targets, either)]

    def outline_of(self, page: str) -> tuple[Outline, list[str]]:
        """With the URLs that its numbers stand for."""
        if self.read_again:
            details = self.read_again(page)
            return Outline(**orjson.loads(details.outline)), details.targets.pages
        targets = [self.link_index.urls[number] for number in self.link_index.pages[page]]
        return Outline(**orjson.loads(self.database.packed("outline", page))), targets
