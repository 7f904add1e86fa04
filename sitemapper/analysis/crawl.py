"""What a finished crawl recorded: each URL's outcome, and the links between them."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from sitemapper.analysis.link_index import LinkIndex
from sitemapper.items import FetchNotes, Link, PlacedLink
from sitemapper.model.content import MarkupFact, MarkupKind
from sitemapper.model.errors import SitemapperError
from sitemapper.model.findings import Source, Use
from sitemapper.model.policy import matches
from sitemapper.model.urls import (
    MAX_HOPS,
    first_spellings,
    origin_of,
    request_url,
    resolve,
    split_anchor,
    without_index_name,
)
from sitemapper.model.verdicts import Kind, Reason, Verdict
from sitemapper.options import Options
from sitemapper.parsing.http.media import is_document
from sitemapper.store.database import CrawlDatabase
from sitemapper.store.schema import UrlRow

if TYPE_CHECKING:
    from sitemapper.analysis.robots import SiteRobots
    from sitemapper.analysis.sources.finder import SourceFinder

_NO_SOURCE = Source()


def is_working_page(row: UrlRow) -> bool:
    return row.kind is Kind.PAGE and row.verdict is Verdict.OK and is_document(row.content_type)


def _end_of(url: str, duplicates: Mapping[str, str]) -> str:
    while url in duplicates:
        url = duplicates[url]
    return url


class Outcomes(dict[str, UrlRow]):
    """What became of each URL."""

    def chain(self, url: str) -> list[UrlRow]:
        """Return the URL's row and those of its redirects. The last one is never a redirect."""
        rows = [self[url]]
        while target := rows[-1].redirect_to:
            if any(row.url == target for row in rows):
                return [*rows, self._failure(url, Reason.REDIRECT_LOOP)]
            if len(rows) > MAX_HOPS:
                return [*rows, self._failure(url, Reason.TOO_MANY_REDIRECTS)]
            rows.append(self[target])
        return rows

    def destination(self, url: str) -> UrlRow:
        row = self[url]
        return self.chain(url)[-1] if row.redirect_to else row

    def page_of(self, url: str) -> str:
        """Return a URL without its anchor. A route stays, if it is a page."""
        page = split_anchor(url)[0]
        return page if page in self else url.partition("#")[0]

    def canonical_of(self, url: str) -> UrlRow | None:
        """Return where the URL that it names as canonical leads."""
        named = self[url].canonical
        return self.destination(named) if named and named in self else None

    def _failure(self, url: str, reason: Reason) -> UrlRow:
        return UrlRow(url, self[url].kind, reason.verdict, reason, self[url].status)


class Crawl:
    def __init__(self, database: CrawlDatabase, options: Options) -> None:
        self.database = database
        self.options = options
        self.facts = database.facts
        # A crawl of local files may keep the details only of links to doubtful URLs, and read a page again.
        self.doubtful: Mapping[str, bool] = {}
        self.read_again: Callable[[str], FetchNotes] | None = None
        self._ignored = [*map(re.compile, options.ignore)]

    @cached_property
    def outcomes(self) -> Outcomes:
        outcomes = Outcomes((row.url, row) for row in self.database.url_rows())
        for url in outcomes.keys() & (corrections := self.facts.conclusions.corrections):
            row, reason = outcomes[url], corrections[url]
            outcomes[url] = UrlRow(url, row.kind, reason.verdict, reason, row.status)
        return outcomes

    @cached_property
    def link_index(self) -> LinkIndex:
        try:
            return LinkIndex(self.outcomes, self.database.urls_and_ids(), self.database.targets())
        except KeyError:
            raise SitemapperError(f"{self.database.name} lacks part of its crawl; crawl again") from None

    @cached_property
    def duplicates(self) -> dict[str, str]:
        """By URL that is only another address of a page, that page.

        It is an index page that is the same as its folder, a route that is the same as its document, another
        spelling, or an address that scripts replace.
        """
        outcomes = self.outcomes
        escaped = (url for url in outcomes if "%" in url)
        found = first_spellings(escaped, lambda url: url in outcomes and is_working_page(outcomes[url]))
        for url, row in outcomes.items():
            if row.digest and ("#" in url or not url.endswith("/")):
                folder = outcomes.get(request_url(url) if "#" in url else without_index_name(url))
                if folder and folder.digest == row.digest and is_working_page(folder):
                    found[url] = found.get(folder.url, folder.url)
        for url, address in sorted(self.link_index.shown_at.items()) if self.options.render else ():
            shown = outcomes.destination(address) if address in outcomes else None
            if shown and is_working_page(shown) and is_working_page(outcomes[url]):
                # A document that opens on one of its routes keeps its own address, which a server knows.
                other, page = (shown.url, url) if request_url(shown.url) == url else (url, shown.url)
                if other not in found and _end_of(page, found) != other:
                    found[other] = page
        return {url: _end_of(page, found) for url, page in found.items()}

    @cached_property
    def robots(self) -> "SiteRobots":
        # Imported late, as a plain check does without it.
        from sitemapper.analysis.robots import SiteRobots

        return SiteRobots(self.facts.conclusions.robots)

    @cached_property
    def refreshes(self) -> dict[str, MarkupFact]:
        """By working page that leads elsewhere at once, where to. Search engines take that for a redirect."""
        by_scripts = {url: MarkupFact(MarkupKind.REFRESH, target) for url, target in self.sent_away.items()}
        return by_scripts | dict(self.database.markup(MarkupKind.REFRESH))

    @cached_property
    def sent_away(self) -> dict[str, str]:
        """By page that its scripts leave at once, where to. A page that starts a download is not left."""
        pairs = self.link_index.sent_to.items() if self.options.render else ()
        ends = ((url, self.outcomes.destination(target)) for url, target in pairs if target in self.outcomes)
        return {
            url: end.url
            for url, end in ends
            if end.url != url and (end.is_html or end.verdict is Verdict.BROKEN)
        }

    @cached_property
    def partly_read(self) -> set[str]:
        """Pages that chosen files only link to, and those of a list that an earlier release checked."""
        is_possible = self.facts.has_content and not self.facts.is_whole
        return self.database.pages_without_content() if is_possible else set()

    @property
    def home(self) -> str | None:
        """Where the start leads. A crawl of a list may have none."""
        landing = self.facts.landing
        return self.outcomes.destination(landing).url if landing in self.outcomes else None

    @property
    def is_private(self) -> bool:
        """Whether it is of a preview server or behind a login, where search engines are not expected."""
        return self.facts.is_preview or self.facts.has_credentials

    @property
    def can_tell_orphans(self) -> bool:
        """Whether a page that no known link leads to is an orphan, and not behind a script's pager."""
        return self.facts.is_whole and not self.link_index.unreached

    def path_of(self, url: str) -> str:
        """Return a URL of the site as its server sees it; any other as it is."""
        origin = origin_of(self.facts.root)
        if origin.startswith("file:") or not url.startswith(f"{origin}/"):
            return self.relative(url)
        return url.removeprefix(origin)

    def relative(self, url: str) -> str:
        """Return a URL of the site as a path from its root; any other as it is."""
        root = self.facts.root
        return url[len(root) - 1 :] if url.startswith(root) else url

    def known_url(self, address: str) -> str | None:
        """Return the crawl's URL for one that a user gave, whole or as a path from the root."""
        whole = (resolve(each, self.facts.root) or "" for each in (address, address.removeprefix("/")))
        urls = (url for each in whole for url in (split_anchor(each)[0], request_url(each)))
        return next((url for url in urls if url in self.outcomes), None)

    @property
    def has_checked_anything(self) -> bool:
        """Whether the crawl read a page, or was given a list of URLs."""
        return bool(self.options.urls) or any(row.is_html for row in self.outcomes.values())

    def is_ignored(self, url: str) -> bool:
        return matches(url, self._ignored, self.facts.root)

    def links_to(self, urls: set[str]) -> Iterator[tuple[str, Link]]:
        """Yield every link to one of *urls*, and the page that holds it."""
        return ((page, each.link) for page, links in self._links_by_page(urls, {}) for each in links)

    def uses_of(
        self, urls: set[str], anchors: Mapping[str, set[str]] | None = None
    ) -> Iterator[tuple[Link, Use]]:
        """Yield every link to one of *urls*, and at least those to one of *anchors*, with where it stands."""
        for page, links in self._links_by_page(urls, anchors or {}):
            sources = self._sources(page, [each.link for each in links])
            for at, (link, column, region) in enumerate(links):
                yield link, Use(page, link.line, link.text, column, sources.get(at, _NO_SOURCE), region)

    def _links_by_page(
        self, urls: set[str], anchors: Mapping[str, set[str]]
    ) -> Iterator[tuple[str, list[PlacedLink]]]:
        index, asking = self.link_index, self._users_of(anchors)
        loading = dict(index.users(index.assets, urls.union(anchors)))
        for page, used in index.users(index.pages, urls, also=asking.keys() | loading.keys()):
            wanted = {*used, *asking.get(page, ()), *loading.get(page, ())}
            if (
                self.read_again
                and self.outcomes[page].is_html
                and not all(self.doubtful[url] for url in wanted)
            ):
                yield page, self.read_again(page).placed_links(wanted)
            else:
                yield (
                    page,
                    self.database.links_on(page, {url: index.ids[index.numbers[url]] for url in wanted}),
                )

    def _users_of(self, anchors: Mapping[str, set[str]]) -> dict[str, set[str]]:
        """Return, by page, the URLs of which it asks one of *anchors*."""
        users = {}
        for page, asked in self.database.fragments() if anchors else ():
            if urls := {url for url in asked.keys() & anchors if not anchors[url].isdisjoint(asked[url])}:
                users[page] = urls
        return users

    def _sources(self, page: str, links: list[Link]) -> dict[int, Source]:
        if self.facts.is_repository:
            file = self.facts.file_of(page) or ""
            return {at: Source(file, link.line) for at, link in enumerate(links)}
        return dict(self._source_finder.trace(page, links)) if self.options.sources else {}

    @cached_property
    def _source_finder(self) -> "SourceFinder":
        # Imported late, as few checks are given their sources.
        from sitemapper.analysis.sources.addresses import segments_of
        from sitemapper.analysis.sources.finder import SourceFinder
        from sitemapper.analysis.sources.pairing import BuiltPage

        folder, sources = self.facts.folder, self.options.sources
        assert sources
        pages = [
            BuiltPage(url, segments_of(unquote(self.relative(url))), row.title)
            for url, row in self.outcomes.items()
            if row.is_html and not row.redirect_to and url not in self.duplicates
        ]
        return SourceFinder(sources.resolve(), Path(folder).resolve() if folder else None, pages)
