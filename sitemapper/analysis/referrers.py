"""The places that use a URL."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from sitemapper.items import Link
from sitemapper.model.sources import Source

if TYPE_CHECKING:
    from sitemapper.analysis.results import CrawlResults
    from sitemapper.analysis.sources.finder import SourceFinder

_UNKNOWN = Source()


class Referrer(NamedTuple):
    page: str
    line: int
    text: str
    # 0 unless the line is too long to search by eye.
    column: int = 0
    source: Source = _UNKNOWN


def in_order(referrers: Iterable[Referrer]) -> list[Referrer]:
    """Each once. They come nearly sorted, which a set would undo."""
    return sorted(dict.fromkeys(referrers))


class ReferrerFinder:
    def __init__(self, results: "CrawlResults") -> None:
        self._results = results

    def of(
        self, urls: set[str], anchors: Mapping[str, set[str]] | None = None
    ) -> Iterator[tuple[Link, Referrer]]:
        """Every link to one of *urls*, at least those to one of *anchors*, and where each stands."""
        for page, uses in self._results.uses_by_page(urls, anchors):
            sources = self._sources(page, [link for link, _ in uses])
            for place, (link, column) in enumerate(uses):
                yield link, Referrer(page, link.line, link.text, column, sources.get(place, _UNKNOWN))

    def _sources(self, page: str, links: list[Link]) -> dict[int, Source]:
        results = self._results
        if results.facts.is_repository:
            file = results.facts.file_of(page) or ""
            return {place: Source(file, link.line) for place, link in enumerate(links)}
        return dict(self._finder.trace(page, links)) if results.options.sources else {}

    @cached_property
    def _finder(self) -> "SourceFinder":
        from sitemapper.analysis.sources.addresses import segments_of
        from sitemapper.analysis.sources.finder import SourceFinder
        from sitemapper.analysis.sources.pairing import Page

        results, folder = self._results, self._results.facts.folder
        assert results.options.sources
        pages = [
            Page(url, segments_of(unquote(results.relative(url))), row.title)
            for url, row in results.outcomes.items()
            if row.is_html and not row.redirect_to and url not in results.twins
        ]
        return SourceFinder(
            results.options.sources.resolve(), Path(folder).resolve() if folder else None, pages
        )
