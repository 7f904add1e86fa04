"""What a page or its headers say about the page itself: robots, dates, canonical URL and refresh."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import NamedTuple

import turbohtml
from turbohtml import Document, Element

from sitemapper.items import Resource
from sitemapper.model.policy import Policy
from sitemapper.model.urls import WEB, resolve
from sitemapper.parsing.collector import LinkCollector
from sitemapper.parsing.html.document import line_of
from sitemapper.parsing.html.references import relations
from sitemapper.parsing.http.headers import header_links

# Directives after a crawler's name, as in "otherbot: noindex", are for that crawler alone.
_CRAWLER_NAME = re.compile(r"(?:^|,)\s*(?!max-|unavailable_after)([a-z][\w-]*)\s*:")
_EXPIRY = re.compile(r"unavailable_after\s*:\s*((?:[a-z]+,)?[^,]*)")
_ROBOTS_NAMES = ("robots", "googlebot")
# Google takes a link with one of these for an alternate version, whatever its relation says.
_NOT_FOR_CANONICALS = ("hreflang", "lang", "media", "type")

_MODIFIED = {"article:modified_time", "og:updated_time", "datemodified", "dcterms.modified"}
_EARLIEST_YEAR = 1990
_JSON_MODIFIED = re.compile(r'"dateModified"\s*:\s*"([^"]+)"')

# HTML standard, "shared declarative refresh steps".
_REFRESH = re.compile(
    r"\s*(?=[\d.])(?P<seconds>\d*+)[\d.]*+(?:\Z|(?=[\s;,])\s*[;,]?\s*(?:url\s*=\s*)?(?P<target>.*))",
    re.ASCII | re.DOTALL | re.IGNORECASE,
)


def why_noindex(directives: str) -> str | None:
    """Return the directive that keeps Googlebot from indexing, if one does.

    *directives* is the content of a robots meta tag, or X-Robots-Tag headers a line each.
    """
    for said in _for_googlebot(directives):
        words = (word for rule in said.split(",") if ":" not in rule for word in re.split(r"[\s;]", rule))
        if word := next((word for word in words if word in ("noindex", "none")), None):
            return word
        for moment in filter(None, map(_any_time, _EXPIRY.findall(said))):
            if moment < datetime.now(UTC):
                return f"unavailable_after {moment.date()}"
    return None


def forbids_following(directives: str) -> bool:
    return any("nofollow" in said for said in _for_googlebot(directives))


def _for_googlebot(directives: str) -> Iterator[str]:
    for line in directives.lower().splitlines():
        general, *named = _CRAWLER_NAME.split(line)
        yield general
        yield from (said for name, said in zip(named[::2], named[1::2], strict=True) if name == "googlebot")


def _any_time(text: str) -> datetime | None:
    """Parse a date in the form of ISO 8601, RFC 822 or RFC 850. The last two may lack a time."""
    text = text.strip().upper()
    for parse, spelling in (
        (datetime.fromisoformat, text),
        (parsedate_to_datetime, text),
        (parsedate_to_datetime, f"{text} 00:00"),
    ):
        with suppress(ValueError, OverflowError):
            moment: datetime = parse(spelling)
            return moment.replace(tzinfo=moment.tzinfo or UTC)
    return None


def note_directives(resource: Resource, directives: str) -> None:
    resource.noindex |= bool(why_noindex(directives))
    # Its meaning changes with the date, so a later crawl must not settle for a 304.
    if "unavailable_after" in directives.lower():
        resource.notes.etag = resource.notes.last_modified = None


def robots_metas(metas: list[Element]) -> list[tuple[str, Element]]:
    """Return the content of each meta tag that Googlebot obeys, with the tag."""
    return meta_contents(metas, "name", *_ROBOTS_NAMES)


class Head:
    """Tells the link elements that search engines read from those that they ignore."""

    def __init__(self, document: Document, source: str) -> None:
        self._document = document
        self._source = source

    def why_ignored(self, link: Element) -> str | None:
        if not link.closest("head") and self._markup_of(link) not in self._links_with_scripts:
            return "it stands in the body, or after an element that ends the head"
        is_canonical = "canonical" in relations(link)
        name = next(filter(link.attr, _NOT_FOR_CANONICALS), None) if is_canonical else None
        return name and f"it has the attribute {name}"

    @cached_property
    def _links_with_scripts(self) -> set[tuple[str | None, ...]]:
        # Without scripts, a <noscript> in the head ends at its first picture, so our tree cannot tell.
        if not self._document.find("noscript"):
            return set()
        return {*map(self._markup_of, turbohtml.parse(self._source, scripting=True).select("head link"))}

    @staticmethod
    def _markup_of(link: Element) -> tuple[str | None, ...]:
        return tuple(map(link.attr, ("rel", "href", "hreflang")))


def meta_contents(metas: list[Element], attribute: str, *values: str) -> list[tuple[str, Element]]:
    named = (meta for meta in metas if (meta.attr(attribute) or "").strip().lower() in values)
    return [(meta.attr("content") or "", meta) for meta in named]


def iso_time(http_date: str) -> str | None:
    try:
        moment = parsedate_to_datetime(http_date)
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).isoformat() if _has_real_zone(moment) else None


def _has_real_zone(moment: datetime) -> bool:
    """Whether XML Schema allows the time's offset: whole minutes, and up to 14 hours."""
    offset = moment.utcoffset() or timedelta()
    return abs(offset) <= timedelta(hours=14) and not offset % timedelta(minutes=1)


def stated_modification(metas: list[Element], scripts: Iterable[str]) -> str | None:
    """Return when the page says that it was last changed, in a meta tag or in JSON-LD."""
    named = (
        (meta.attr("property") or meta.attr("itemprop") or meta.attr("name") or "", meta) for meta in metas
    )
    stated = [meta.attr("content") or "" for name, meta in named if name.lower() in _MODIFIED]
    stated += [match[1] for script in scripts if (match := _JSON_MODIFIED.search(script))]
    return next(filter(None, map(_w3c_time, stated)), None)


def _w3c_time(text: str) -> str | None:
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        return None
    # Generators write year 1 for "unknown", and a time without its zone is only a date.
    if moment.year < _EARLIEST_YEAR or not _has_real_zone(moment):
        return None
    return moment.isoformat(timespec="seconds") if moment.tzinfo else moment.date().isoformat()


def note_canonical(resource: Resource, url: str, policy: Policy) -> None:
    """Set the resource's canonical URL, unless it has one or *url* could not be one.

    A route has none: what its document names is the same for every route.
    """
    is_open = resource.canonical is None and "#" not in resource.url
    if is_open and (url.startswith(WEB) or url in policy.scope):
        resource.canonical = url


def read_canonical_header(
    resource: Resource, headers: Mapping[str, str], links: LinkCollector, policy: Policy
) -> None:
    for href in header_links(headers, "canonical") if "link" in headers else ():
        # A page's <base> does not count for its headers.
        url = resolve(href, resource.url) or href
        note_canonical(resource, links.target(url), policy)
        links.add_asset(url, "", "header", 0)


class Refresh(NamedTuple):
    # As written; empty for a reload.
    href: str
    # Within a second, nobody reads the page, and Chromium keeps it out of the history.
    is_immediate: bool


def parse_refresh(content: str) -> Refresh | None:
    """Parse the value of a refresh. Return None if browsers ignore it."""
    match = _REFRESH.match(content)
    if not match:
        return None
    target = match["target"] or ""
    href = target[1:].partition(target[0])[0] if target.startswith(("'", '"')) else target
    return Refresh(href, match["seconds"].lstrip("0") in ("", "1"))


def refreshes(
    header: str | None, document: Document, metas: list[Element], source: str
) -> Iterator[tuple[Refresh, str, int]]:
    """Yield the refreshes that some browser obeys, each with its element and line.

    The first that all browsers obey is the last to be yielded.
    """
    if refresh := parse_refresh(header or ""):
        yield refresh, "header", 0
        return
    written = meta_contents(metas, "http-equiv", "refresh")
    if written and document.find("noscript"):
        # Without scripts, a <noscript> in the head ends at its first picture, so our tree cannot tell.
        metas = [*turbohtml.parse(source, scripting=True).iter_elements("meta")]
    for_all = {content for content, _ in meta_contents(metas, "http-equiv", "refresh")} if written else set()
    for content, meta in written:
        if refresh := parse_refresh(content):
            yield Refresh(refresh.href, refresh.is_immediate and content in for_all), "meta", line_of(meta)
            if content in for_all:
                return
