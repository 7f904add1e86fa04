"""sitemaps.org XML."""

import gzip
import re
from collections.abc import Iterable, Iterator
from html import escape
from itertools import chain
from urllib.parse import quote

from sitemapper.analysis.publishing import check_publishable
from sitemapper.analysis.site import Site
from sitemapper.analysis.sitemaps import indexable_pages
from sitemapper.exporters import File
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


def check_options(options: Options) -> None:
    if options.start and not options.base_url and isinstance(parse_start(options.starts), LocalStart):
        raise UsageError(_NEEDS_BASE_URL)


def render(site: Site, name: str | None) -> Iterator[File]:
    """The sitemap; or its parts, and then their index under the name that was asked for."""
    if site.facts.root.startswith("file:"):
        raise SitemapperError(_NEEDS_BASE_URL)
    check_publishable(site)
    parts = split(_entries(site))
    first, second = next(parts, None), next(parts, None)
    if first is None:
        raise SitemapperError("every page is marked noindex or names a canonical URL on another site")
    if second is None:
        yield _file(name, "urlset", first)
        return
    if name is None:
        raise SitemapperError("this sitemap must be split into several files, so it needs a file name")
    base, index = as_uri(site.options.sitemap_base or site.facts.root), ""
    for number, part in enumerate(chain([first, second], parts), 1):
        part_name = re.sub(r"(\.xml)?(\.gz)?$", rf"-{number}\g<0>", name, count=1, flags=re.IGNORECASE)
        index += f"<sitemap><loc>{escape(base + quote(part_name))}</loc></sitemap>\n"
        yield _file(part_name, "urlset", part)
    yield _file(name, "sitemapindex", index)


def _file(name: str | None, root: str, entries: str) -> File:
    content = _ENVELOPE.format(root, entries).encode()
    # Without a time stamp, an unchanged site gives the same bytes.
    return File(name, [gzip.compress(content, mtime=0) if name and name.lower().endswith(".gz") else content])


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
