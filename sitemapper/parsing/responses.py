"""Turning a server's answer into an item."""

import time
from dataclasses import dataclass, field

from w3lib.encoding import http_content_type_encoding

from sitemapper.items import Resource, fragment_of
from sitemapper.model.policy import Policy
from sitemapper.model.text import one_line
from sitemapper.model.urls import locate, without_credentials
from sitemapper.model.verdicts import Kind, Reason, Verdict, judge_status
from sitemapper.parsing.collector import LinkCollector
from sitemapper.parsing.css import sheet_urls
from sitemapper.parsing.media import HTML_TYPES, media_type
from sitemapper.parsing.metadata import forbids_indexing, iso_time
from sitemapper.parsing.page import PageReader
from sitemapper.parsing.rendered import RenderedPageReader, Rendering
from sitemapper.parsing.sitemaps import sitemap_entries, sitemaps_in_robots

# How a local folder sends another spelling of a file to its one URL. No server uses this status.
ALIAS_STATUS = 399
_REDIRECT_REASONS = {301: Reason.PERMANENT, 308: Reason.PERMANENT, ALIAS_STATUS: Reason.ALIAS}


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
    # It will be compared with an error page.
    needs_words: bool = False


def needs_body(kind: Kind, media: str) -> bool:
    if media in HTML_TYPES:
        return kind is Kind.PAGE
    return media == "text/css" and kind is not Kind.EXTERNAL


def parse_response(response: RawResponse, policy: Policy) -> Resource:
    resource = Resource(response.url, response.kind, status=response.status)
    resource.notes.fetched = time.time()
    resource.notes.sets_cookie = "set-cookie" in response.headers
    if response.status // 100 == 3 and (location := response.headers.get("location", "").partition("\n")[0]):
        _parse_redirect(resource, location, response)
    elif reason := judge_status(response.status):
        if response.status not in policy.accept:
            resource.verdict, resource.reason = reason.verdict, reason
    else:
        try:
            _parse_content(resource, response, policy)
        # Whatever one page does to a parser, the rest of the crawl goes on.
        except Exception as error:
            detail = one_line(f"{type(error).__name__}: {error}")
            return Resource.because(Reason.UNREADABLE, response.url, response.kind, response.status, detail)
    return resource


def _parse_redirect(resource: Resource, location: str, response: RawResponse) -> None:
    resource.verdict = Verdict.REDIRECT
    resource.reason = _REDIRECT_REASONS.get(response.status, Reason.TEMPORARY)
    if resource.reason is Reason.ALIAS:
        resource.status = None
    resource.redirect_to = locate(location, response.url) or without_credentials(location)
    resource.notes.redirect_fragment = fragment_of(location) if "#" in location else None


def _parse_content(resource: Resource, response: RawResponse, policy: Policy) -> None:
    headers = response.headers
    content_type = headers.get("content-type", "").rpartition("\n")[2]
    resource.content_type = one_line(media_type(content_type, response.body))
    resource.noindex = "x-robots-tag" in headers and forbids_indexing(headers["x-robots-tag"])
    resource.notes.etag = headers.get("etag")
    resource.notes.last_modified = headers.get("last-modified")
    if resource.notes.last_modified:
        resource.modified = iso_time(resource.notes.last_modified)
    if response.is_sitemap:
        _parse_sitemap(resource, response, policy)
        return
    if not needs_body(response.kind, resource.content_type):
        return
    if resource.content_type in HTML_TYPES:
        _parse_page(resource, response, content_type, policy)
    elif policy.check_assets and response.follows_links:
        links = LinkCollector(response.url, "utf-8", policy)
        for href, line in sheet_urls(response.body, http_content_type_encoding(content_type)):
            links.add_asset(href, "", "css", line)
        links.pack(resource.notes)


def _parse_page(resource: Resource, response: RawResponse, content_type: str, policy: Policy) -> None:
    reader = (RenderedPageReader if response.rendering else PageReader)(
        resource, response.body, content_type, policy
    )
    reader.read_facts()
    if response.follows_links:
        reader.read_links(response.headers.get("refresh"))
    if response.rendering and isinstance(reader, RenderedPageReader) and resource.verdict is Verdict.OK:
        reader.read_rendering(response.rendering, response.follows_links)
    reader.read_traits(response.needs_words)
    if policy.lists:
        reader.read_main_list()


def _parse_sitemap(resource: Resource, response: RawResponse, policy: Policy) -> None:
    if media_type("", response.body) in HTML_TYPES and b"<loc>" not in response.body:
        # Many servers answer any address with a page.
        entries = []
    elif response.url.endswith("/robots.txt"):
        entries = [(href, line, True) for href, line in sitemaps_in_robots(response.body)]
    else:
        entries = list(sitemap_entries(response.body))
    links = LinkCollector(response.url, "utf-8", policy)
    for href, line, is_sitemap in entries:
        if is_sitemap:
            links.add_asset(href, "", "sitemap", line)
        else:
            links.add_page(href.strip(), "sitemap", line)
    links.pack(resource.notes)
    resource.notes.targets.sitemaps = resource.notes.targets.assets
