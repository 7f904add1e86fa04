"""sitemaps.org XML."""

import gzip
import posixpath
import re
from collections.abc import Iterable, Iterator
from html import escape
from itertools import chain
from typing import IO, cast
from urllib.parse import quote

from sitemapper.analysis.site import Site
from sitemapper.analysis.sitemaps import indexable_pages
from sitemapper.exporters.base import SiteExporter
from sitemapper.feeds.drafts import Draft
from sitemapper.model.errors import SitemapperError, UsageError
from sitemapper.model.urls import as_uri
from sitemapper.options import Options
from sitemapper.options.starts import LocalStart, parse_start
from sitemapper.parsing.sitemaps import MAX_SITEMAP_BYTES

MAX_URLS = 50_000
# The schema's bounds for a location.
_LENGTHS = range(12, 2049)
_ENVELOPE = (
    '<?xml version="1.0" encoding="UTF-8"?>\n'
    '<{0} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n{1}</{0}>\n'
)
_NEEDS_BASE_URL = "a sitemap of a local folder needs `base_url`"


class SitemapExporter(SiteExporter):
    @classmethod
    def check_options(cls, options: Options) -> None:
        if options.start and not options.base_url and isinstance(parse_start(options.starts), LocalStart):
            raise UsageError(_NEEDS_BASE_URL)

    def render(self, site: Site) -> Iterator[str]:
        """The sitemap, or the index of its parts."""
        if site.facts.root.startswith("file:"):
            raise SitemapperError(_NEEDS_BASE_URL)
        site.check_publishable()
        parts = split(_entries(site))
        first, second = next(parts, None), next(parts, None)
        if first is None:
            raise SitemapperError("every page is marked noindex or names a canonical URL on another site")
        if second is None:
            yield _ENVELOPE.format("urlset", first)
            return
        base = site.options.sitemap_base or site.facts.root
        names = [self._add_part(number, part) for number, part in enumerate(chain([first, second], parts), 1)]
        index = "".join(
            f"<sitemap><loc>{escape(as_uri(base) + quote(name))}</loc></sitemap>\n" for name in names
        )
        yield _ENVELOPE.format("sitemapindex", index)

    def write(self, site: Site) -> None:
        self._write(self.file, "".join(self.render(site)))

    def _add_part(self, number: int, entries: str) -> str:
        if self.draft.uri == "stdout:":
            raise SitemapperError("this sitemap must be split into several files, so it needs a file name")
        folder, name = posixpath.split(self.draft.uri)
        name = re.sub(r"(\.xml)?(\.gz)?$", rf"-{number}\g<0>", name, count=1, flags=re.IGNORECASE)
        part = self.draft.parts[name] = Draft(posixpath.join(folder, name))
        self._write(cast("IO[bytes]", part), _ENVELOPE.format("urlset", entries))
        return name

    def _write(self, file: IO[bytes], text: str) -> None:
        # Without a time stamp, an unchanged site gives the same bytes.
        file.write(
            gzip.compress(text.encode(), mtime=0) if self.draft.uri.lower().endswith(".gz") else text.encode()
        )


def _entries(site: Site) -> Iterator[str]:
    for url, page in indexable_pages(site).items():
        if len(location := as_uri(url)) in _LENGTHS:
            modified = f"<lastmod>{page.modified}</lastmod>" if page.modified else ""
            yield f"<url><loc>{escape(location)}</loc>{modified}</url>\n"


def split(
    entries: Iterable[str], max_urls: int = MAX_URLS, max_bytes: int = MAX_SITEMAP_BYTES
) -> Iterator[str]:
    """Join entries, which are ASCII, into as few parts as the protocol's limits allow."""
    part: list[str] = []
    size = envelope = len(_ENVELOPE.format("urlset", ""))
    for entry in entries:
        if len(part) == max_urls or size + len(entry) > max_bytes:
            yield "".join(part)
            part, size = [], envelope
        part.append(entry)
        size += len(entry)
    if part:
        yield "".join(part)
