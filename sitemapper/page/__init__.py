"""Look inside one page. Each function takes a Page or its HTML, and executes nothing."""

import re
from collections.abc import Callable, Iterable, Sequence

from sitemapper.items import Record, RecordLink
from sitemapper.lists.records import RecordList, find_records
from sitemapper.lists.sequences import Instance, SequenceFinder, TagSequence
from sitemapper.lists.tags import Tag, check_size, needs_no_end_tag, read_stream
from sitemapper.model.errors import SitemapperError, UsageError
from sitemapper.model.urls import as_web_url, locate, resolve
from sitemapper.page.source import Page, load
from sitemapper.parsing.html.document import base_url as stated_base
from sitemapper.parsing.html.document import parse_document
from sitemapper.parsing.html.link_list import Filter, Image, PageLink, PageLinks, list_links
from sitemapper.parsing.html.tokens import Analysis, Markup, split_source

__all__ = [
    "Analysis",
    "Image",
    "Instance",
    "Markup",
    "Page",
    "PageLink",
    "PageLinks",
    "Record",
    "RecordLink",
    "RecordList",
    "SitemapperError",
    "Tag",
    "TagSequence",
    "analyse",
    "find_links",
    "find_lists",
    "find_sequences",
    "load",
    "match_sequence",
    "needs_no_end_tag",
    "tag_stream",
]

_URL = re.compile(r"\s*(?:https?|file)://[^\s<>]*\s*", re.IGNORECASE)


def analyse(page: Page | str) -> Analysis:
    """Split the page into text and tags, as written."""
    return split_source(_page(page).source)


def find_links(
    page: Page | str, *, link_filter: Filter | None = None, image_filter: Filter | None = None
) -> PageLinks:
    """Return the page's links and images, in order.

    A filter gets the absolute URL and the tag's attributes.
    """
    page = _page(page)
    document = parse_document(page.source)
    base = stated_base(document, page.url, page.encoding, locate)
    return list_links(document, base, page.encoding, link_filter, image_filter)


def tag_stream(
    page: Page | str,
    *,
    ignore: Iterable[str] = (),
    rewrite: Callable[[list[Tag]], Iterable[Tag]] | None = None,
) -> list[Tag]:
    """Return the page's start and end tags as written, less those in *ignore*, after any *rewrite*."""
    stream = read_stream(_page(page).source, [ignore] if isinstance(ignore, str) else ignore)
    return list(rewrite(stream)) if rewrite else stream


def find_sequences(
    page: Page | str | Sequence[Tag], *, min_count: int = 2, shapeless: bool = False, approximate: bool = True
) -> list[TagSequence]:
    """Return the longest sequences of tags that repeat most often, shortest first."""
    return SequenceFinder(_stream(page), shapeless, approximate).repeated(min_count)


def match_sequence(
    page: Page | str | Sequence[Tag],
    tags: Sequence[str],
    *,
    shapeless: bool = False,
    approximate: bool = True,
) -> TagSequence | None:
    """Return the instances of a known sequence, such as ["li", "a", "/a", "/li"], if it has any."""
    names = tags.split() if isinstance(tags, str) else tags
    found = SequenceFinder(_stream(page), shapeless, approximate).known(names)
    return found if found.instances else None


def find_lists(page: Page | str, *, base_url: str | None = None) -> list[RecordList]:
    """Return the page's lists of records, the main one first.

    Links resolve against *base_url*. For a page that was not fetched, the default is its canonical URL.
    """
    page = _page(page)
    check_size(page.source)
    document, encoding = parse_document(page.source), page.encoding
    if base_url is not None and not as_web_url(base_url.strip()):
        raise UsageError(f"`base_url` should be a whole http or https URL, not {base_url!r}")
    canonicals = (link.attr("href") or "" for link in document.select("link[rel~=canonical i]"))
    url = next(
        filter(None, (as_web_url(each.strip()) for each in (base_url or page.url, *canonicals))), page.url
    )
    base = stated_base(document, url, encoding, locate)
    return list(find_records(document, lambda href: resolve(href, base, encoding) or href))


def _page(page: Page | str) -> Page:
    if isinstance(page, str) and _URL.fullmatch(page):
        raise UsageError("that is a URL, not HTML; pass load(URL) to read the page there")
    return Page(page) if isinstance(page, str) else page


def _stream(page: Page | str | Sequence[Tag]) -> Sequence[Tag]:
    return tag_stream(page) if isinstance(page, Page | str) else page
