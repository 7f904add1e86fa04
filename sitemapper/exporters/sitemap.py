"""sitemaps.org XML."""

import gzip
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from html import escape
from urllib.parse import quote, unquote

from sitemapper.analysis.indexing import indexable_pages
from sitemapper.analysis.publishing import check_keeps_pages, check_publishable
from sitemapper.analysis.site import Site
from sitemapper.exporters import File, ReadFile
from sitemapper.exporters.sitemap_extensions import NAMESPACES, Extensions
from sitemapper.model.errors import SitemapperError, UsageError
from sitemapper.model.urls import as_uri, host_of, normalise
from sitemapper.options import Options
from sitemapper.options.starts import LocalStart, parse_start
from sitemapper.parsing.limits import Unreadable
from sitemapper.parsing.sitemaps import MAX_SITEMAP_BYTES, sitemap_entries

MAX_URLS = 50_000
# The schema's bounds for a location.
_LENGTHS = range(12, 2049)
_ENVELOPE = (
    '<?xml version="1.0" encoding="UTF-8"?>\n'
    '<{0} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"{2}>\n{1}</{0}>\n'
)
_NEEDS_BASE_URL = "a sitemap of a local folder needs `base_url`"


def check_options(options: Options) -> None:
    if options.start and not options.base_url and isinstance(parse_start(options.starts), LocalStart):
        raise UsageError(_NEEDS_BASE_URL)


def check_replacing(site: Site, name: str, read: ReadFile) -> None:
    check_keeps_pages(site, _listed_in(name, read), indexable_pages(site))


def _listed_in(name: str, read: ReadFile, is_part: bool = False) -> Iterator[str]:
    with suppress(Unreadable):
        for url, _, names_part in sitemap_entries(read(name)):
            if not names_part:
                yield url
            elif not is_part:
                yield from _listed_in(unquote(url).replace("\\", "/").rpartition("/")[2], read, is_part=True)


def render(site: Site, name: str | None) -> Iterator[File]:
    """A sitemap may list only one host, so each other host's has that in its name."""
    if site.facts.root.startswith("file:"):
        raise SitemapperError(_NEEDS_BASE_URL)
    check_publishable(site)
    by_host = _entries_by_host(site)
    if not by_host:
        raise SitemapperError("every page is marked noindex or names a canonical URL on another site")
    own_host = host_of(site.facts.root) if host_of(site.facts.root) in by_host else min(by_host)
    for host, entries in by_host.items():
        if host != own_host:
            base = f"{site.facts.root.partition(':')[0]}://{host}/"
            yield from _files(_with_suffix(name, host.replace(":", "-")), entries.values(), base)
    yield from _files(name, by_host[own_host].values(), site.options.sitemap_base or site.facts.root)


def _files(name: str | None, entries: Iterable[str], base: str) -> Iterator[File]:
    """The sitemap; or its parts, and then their index under the name that was asked for."""
    first, *others = split(entries)
    if not others:
        yield _file(name, "urlset", first)
        return
    index = ""
    for number, part in enumerate([first, *others], 1):
        part_name = _with_suffix(name, str(number))
        index += f"<sitemap><loc>{escape(as_uri(base) + quote(part_name))}</loc></sitemap>\n"
        yield _file(part_name, "urlset", part)
    yield _file(name, "sitemapindex", index)


def _with_suffix(name: str | None, suffix: str) -> str:
    if name is None:
        raise SitemapperError("this sitemap must be split into several files, so it needs a file name")
    return re.sub(r"(\.xml)?(\.gz)?$", rf"-{suffix}\g<0>", name, count=1, flags=re.IGNORECASE)


def _file(name: str | None, root: str, entries: str) -> File:
    namespaces = _declare(prefix for prefix in NAMESPACES if f"<{prefix}:" in entries)
    content = _ENVELOPE.format(root, entries, namespaces).encode()
    # Without a time stamp, an unchanged site gives the same bytes.
    return File(name, [gzip.compress(content, mtime=0) if name and name.lower().endswith(".gz") else content])


def _declare(prefixes: Iterable[str]) -> str:
    return "".join(f' xmlns:{prefix}="{NAMESPACES[prefix]}"' for prefix in prefixes)


def _entries_by_host(site: Site) -> dict[str, dict[str, str]]:
    """By location too, as two URLs may become one once they are escaped."""
    by_host: defaultdict[str, dict[str, str]] = defaultdict(dict)
    pages = indexable_pages(site)
    extensions = Extensions(site, pages)
    for url, page in pages.items():
        if len(location := normalise(as_uri(url))) in _LENGTHS:
            modified = f"<lastmod>{page.modified}</lastmod>" if page.modified else ""
            entry = f"<url><loc>{escape(location)}</loc>{modified}{extensions.of(page.url)}</url>\n"
            by_host[host_of(url)].setdefault(location, entry)
    return by_host


def split(
    entries: Iterable[str], max_urls: int = MAX_URLS, max_bytes: int = MAX_SITEMAP_BYTES
) -> Iterator[str]:
    """Join entries, which are ASCII, into as few parts as the protocol's limits allow."""
    part: list[str] = []
    size = envelope = len(_ENVELOPE.format("urlset", "", _declare(NAMESPACES)))
    for entry in entries:
        if len(part) == max_urls or size + len(entry) > max_bytes:
            yield "".join(part)
            part, size = [], envelope
        part.append(entry)
        size += len(entry)
    if part:
        yield "".join(part)
