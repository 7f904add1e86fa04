"""Turning a server's answer into an item."""

import time
from contextlib import suppress
from dataclasses import dataclass, field, replace

from w3lib.encoding import html_to_unicode, http_content_type_encoding

from sitemapper.items import FetchNotes, Resource, Targets, anchor_of
from sitemapper.model.fingerprint import Controls
from sitemapper.model.policy import Policy
from sitemapper.model.text import one_line
from sitemapper.model.urls import locate, request_url, without_credentials
from sitemapper.model.verdicts import Kind, Reason, Verdict, carries_content, judge_status
from sitemapper.parsing.collector import NOWHERE, LinkCollector
from sitemapper.parsing.css import sheet_urls
from sitemapper.parsing.html.document import anchors_of, parse_document
from sitemapper.parsing.html.metadata import iso_time, note_directives, read_canonical_header
from sitemapper.parsing.html.reader import BriefPageReader, PageReader
from sitemapper.parsing.html.references import svg_urls
from sitemapper.parsing.html.rendered import RenderedPageReader, Rendering
from sitemapper.parsing.http.headers import cleared_cookies, directives, fault_of_body, is_bot_check
from sitemapper.parsing.http.media import HTML_TYPES, MARKDOWN, media_type
from sitemapper.parsing.limits import TooLarge, Unreadable
from sitemapper.parsing.robots import robots_text, sitemaps_in_robots
from sitemapper.parsing.sitemaps import SitemapEntry, is_sitemap, sitemap_entries

# How a local folder sends another spelling of a file to its one URL. No server uses this status.
ALIAS_STATUS = 399
NOT_MODIFIED = 304
_CSS, _SVG = "text/css", "image/svg+xml"
_REDIRECT_REASONS = {301: Reason.PERMANENT, 308: Reason.PERMANENT, ALIAS_STATUS: Reason.ALIAS}
# A Content-Length with more might not fit in 64 bits.
_MAX_LENGTH_DIGITS = 18


@dataclass(slots=True)
class RawResponse:
    url: str
    kind: Kind
    status: int
    # Names are in lower case; the values of a repeated header stand a line each.
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes = b""
    # False for a page that is read only for its anchors.
    follows_links: bool = True
    # It should be a sitemap, or the robots.txt that names them.
    is_sitemap: bool = False
    rendering: Rendering | None = None
    # It will be compared with another page.
    needs_fingerprint: bool = False
    # The encoding of the page that uses it.
    encoding: str = "utf-8"
    seconds: float | None = None


def needs_body(kind: Kind, media: str) -> bool:
    return kind is not Kind.EXTERNAL and (media in HTML_TYPES or media in (_CSS, _SVG))


def parse_response(response: RawResponse, policy: Policy) -> Resource:
    resource, status = Resource(response.url, response.kind, status=response.status), response.status
    notes, headers = resource.notes, response.headers
    notes.fetched, notes.sets_cookie = time.time(), "set-cookie" in headers
    notes.seconds = response.seconds
    if notes.sets_cookie and policy.session_cookies:
        notes.ends_session = not cleared_cookies(headers).isdisjoint(policy.session_cookies)
    if status == NOT_MODIFIED or carries_content(status):
        notes.etag, notes.last_modified = headers.get("etag"), headers.get("last-modified")
        notes.directives = directives(headers)
    location = headers.get("location", "").partition("\n")[0]
    if status // 100 == 3 and status != NOT_MODIFIED and location:
        _parse_redirect(resource, location, response, policy)
    elif reason := Reason.BOT_CHECK if is_bot_check(headers) else judge_status(status):
        if status not in policy.accept:
            resource.verdict, resource.reason = reason.verdict, reason
    elif "#" in response.url and not response.rendering:
        # Without a script, every route shows the document itself.
        resource.verdict, resource.reason = Verdict.REDIRECT, Reason.ALIAS
        resource.redirect_to = request_url(response.url)
    else:
        try:
            _parse_content(resource, response, policy)
        # Whatever one page does to a parser, the rest of the crawl goes on.
        except Exception as error:
            reason = Reason.TOO_LARGE if isinstance(error, TooLarge) else Reason.UNREADABLE
            # Only our own messages are shown, as a library's may quote anything.
            detail = (
                str(error) if isinstance(error, Unreadable) else f"its parser raised {type(error).__name__}"
            )
            return Resource.because(reason, response.url, response.kind, status, detail)
    return resource


def _parse_redirect(resource: Resource, location: str, response: RawResponse, policy: Policy) -> None:
    resource.verdict = Verdict.REDIRECT
    resource.reason = _REDIRECT_REASONS.get(response.status, Reason.TEMPORARY)
    if resource.reason is Reason.ALIAS:
        resource.status = None
    resource.redirect_to = policy.masked(locate(location, response.url) or without_credentials(location))
    # A browser keeps the route that it asked for, unless it is given a fragment.
    resource.redirect_to = policy.with_route(
        resource.redirect_to, location if "#" in location else response.url
    )
    resource.notes.redirect_fragment = anchor_of(location, resource.redirect_to) if "#" in location else None


def _parse_content(resource: Resource, response: RawResponse, policy: Policy) -> None:
    headers = response.headers
    content_type = headers.get("content-type", "").rpartition("\n")[2]
    media = resource.content_type = one_line(media_type(content_type, response.body))
    if len(length := headers.get("content-length", "")) <= _MAX_LENGTH_DIGITS and length.isdecimal():
        resource.notes.size = int(length)
    if resource.notes.last_modified:
        resource.modified = iso_time(resource.notes.last_modified)
    if "x-robots-tag" in headers:
        note_directives(resource, headers["x-robots-tag"])
    is_read = response.is_sitemap or needs_body(response.kind, media)
    may_be_page = response.kind is Kind.PAGE and not media
    if (is_read or may_be_page) and (fault := fault_of_body(response.status, headers, response.body)):
        raise Unreadable(fault)
    if is_read and response.body:
        resource.notes.size = len(response.body)
    is_listed = policy.is_list and not (response.follows_links or response.is_sitemap)
    if is_listed:
        response = replace(response, follows_links=True)
    if response.is_sitemap:
        _parse_sitemap(resource, response, policy)
    elif response.kind is Kind.EXTERNAL:
        _parse_anchors(resource, response, content_type)
    elif media in HTML_TYPES or (media == MARKDOWN and policy.is_repository):
        _parse_page(resource, response, content_type, policy)
    elif response.follows_links and (is_read or "link" in headers):
        _parse_file(resource, response, content_type, policy)
    if is_listed and not resource.redirect_to:
        _leave_links_unfollowed(resource.notes)


def _leave_links_unfollowed(notes: FetchNotes) -> None:
    notes.unfollowed, notes.targets = Targets(notes.targets.pages, notes.targets.assets), Targets()
    notes.outline = notes.fragments = b"{}"
    if notes.fingerprint:
        notes.fingerprint.links.clear()


def _parse_page(resource: Resource, response: RawResponse, content_type: str, policy: Policy) -> None:
    reader = _reader_class(resource, response, policy)(resource, response.body, content_type, policy)
    reader.read_facts()
    reads_links = response.follows_links or reader.may_refresh(response.headers)
    if reads_links:
        reader.read_links(response.headers)
    if response.rendering and isinstance(reader, RenderedPageReader) and resource.verdict is Verdict.OK:
        reader.read_rendering(response.rendering, response.follows_links, response.headers)
    if resource.verdict is Verdict.OK:
        reader.read_fields()
    reader.read_the_rest(response.needs_fingerprint)
    if reads_links and not (response.follows_links or resource.redirect_to):
        _keep_links_to(None, resource, policy)
    if response.kind is Kind.ASSET:
        # No link leads to it, so it is read only to see whether a sitemap may list it.
        _keep_links_to(resource.canonical, resource, policy)
    elif policy.lists:
        reader.read_main_list()


def _reader_class(resource: Resource, response: RawResponse, policy: Policy) -> type[PageReader]:
    if resource.content_type == MARKDOWN:
        # Imported late, as only a repository needs it.
        from sitemapper.parsing.markdown.reader import MarkdownReader

        return MarkdownReader
    if policy.doubtful is not None:
        return BriefPageReader
    return RenderedPageReader if response.rendering else PageReader


def _keep_links_to(url: str | None, resource: Resource, policy: Policy) -> None:
    links = LinkCollector(resource.url, "utf-8", policy)
    if url:
        links.add_asset(url, "", "link", 0)
    links.pack(resource.notes)
    resource.notes.outline, resource.notes.digest = b"{}", None
    if resource.notes.fingerprint:
        resource.notes.fingerprint.links.clear()


def _parse_anchors(resource: Resource, response: RawResponse, content_type: str) -> None:
    """Read the anchors of a page on another site. The page counts as working even if they cannot be read."""
    if resource.content_type not in HTML_TYPES or not response.body:
        return
    with suppress(TooLarge):
        if not fault_of_body(response.status, response.headers, response.body):
            source = html_to_unicode(content_type, response.body)[1]
            resource.anchors = anchors_of(parse_document(source, resource.content_type))
            resource.notes.is_html, resource.notes.controls = True, Controls()


def _parse_file(resource: Resource, response: RawResponse, content_type: str, policy: Policy) -> None:
    """Read the links of what is no HTML.

    What a style sheet or an SVG file names is checked, never crawled.
    """
    links, encoding = LinkCollector(response.url, "utf-8", policy), "utf-8"
    if resource.content_type == _CSS and policy.check_assets:
        urls, encoding = sheet_urls(
            response.body, http_content_type_encoding(content_type), response.encoding
        )
        for href, line in urls:
            links.add_asset(href, "", "css", line)
    elif resource.content_type == _SVG and policy.check_assets:
        for href, element, line in svg_urls(response.body, content_type):
            links.add_asset(href, "", element, line)
    elif response.kind is Kind.PAGE:
        read_canonical_header(resource, response.headers, links, policy)
    links.pack(resource.notes)
    resource.notes.targets.encoding = encoding


def _parse_sitemap(resource: Resource, response: RawResponse, policy: Policy) -> None:
    entries, robots = [], ""
    if media_type("", response.body) in HTML_TYPES and not is_sitemap(response.body):
        # Many servers answer any URL with a page.
        resource.content_type = "text/html"
    elif response.url.endswith("/robots.txt"):
        robots = robots_text(response.body)
        entries = [SitemapEntry(href, line, True) for href, line in sitemaps_in_robots(robots)]
    else:
        entries = [*sitemap_entries(response.body)]
    links, alternates = LinkCollector(response.url, "utf-8", policy), []
    for entry in entries:
        if entry.names_sitemap:
            links.add_asset(entry.url, "", "sitemap", entry.line)
        else:
            links.add_page(entry.url.strip(), "sitemap", entry.line)
        alternates += [(links.target(entry.url), code, links.target(href)) for code, href in entry.alternates]
    # A translation that has no entry of its own is still checked.
    for entry in entries if alternates else ():
        for url in (links.target(href) for _, href in entry.alternates):
            if links.index_of(url) == NOWHERE:
                links.add_asset(url, "", "link", entry.line)
    links.pack(resource.notes)
    targets = resource.notes.targets
    targets.sitemaps = [] if alternates else targets.assets
    targets.alternates, targets.robots = alternates, robots
