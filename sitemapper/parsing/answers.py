"""Turning a server's answer into an item."""

import time
from dataclasses import dataclass, field

from w3lib.encoding import http_content_type_encoding

from sitemapper.items import Resource, fragment_of
from sitemapper.parsing.collector import LinkCollector
from sitemapper.parsing.css import sheet_urls
from sitemapper.parsing.media import HTML_TYPES, media_type
from sitemapper.parsing.metadata import forbids_indexing, iso_time
from sitemapper.parsing.page import PageReader
from sitemapper.parsing.rendered import RenderedPageReader, Rendering
from sitemapper.parsing.sitemaps import sitemap_entries, sitemaps_in_robots
from sitemapper.policy import Policy
from sitemapper.text import one_line
from sitemapper.urls import locate, without_credentials
from sitemapper.verdicts import Kind, Reason, Verdict, judge_status

# How a local folder sends another spelling of a file to its one URL. No server uses this status.
ALIAS_STATUS = 399
_REDIRECT_REASONS = {301: Reason.PERMANENT, 308: Reason.PERMANENT, ALIAS_STATUS: Reason.ALIAS}


@dataclass(slots=True)
class Answer:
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


def describe(answer: Answer, policy: Policy) -> Resource:
    resource = Resource(answer.url, answer.kind, status=answer.status)
    resource.notes.fetched = time.time()
    resource.notes.sets_cookie = "set-cookie" in answer.headers
    if answer.status // 100 == 3 and (location := answer.headers.get("location", "").partition("\n")[0]):
        _describe_redirect(resource, location, answer)
    elif reason := judge_status(answer.status):
        if answer.status not in policy.accept:
            resource.verdict, resource.reason = reason.verdict, reason
    else:
        try:
            _describe_content(resource, answer, policy)
        # Whatever one page does to a parser, the rest of the crawl goes on.
        except Exception as error:
            detail = one_line(f"{type(error).__name__}: {error}")
            return Resource.because(Reason.UNREADABLE, answer.url, answer.kind, answer.status, detail)
    return resource


def _describe_redirect(resource: Resource, location: str, answer: Answer) -> None:
    resource.verdict = Verdict.REDIRECT
    resource.reason = _REDIRECT_REASONS.get(answer.status, Reason.TEMPORARY)
    if resource.reason is Reason.ALIAS:
        resource.status = None
    resource.redirect_to = locate(location, answer.url) or without_credentials(location)
    resource.notes.redirect_fragment = fragment_of(location) if "#" in location else None


def _describe_content(resource: Resource, answer: Answer, policy: Policy) -> None:
    headers = answer.headers
    content_type = headers.get("content-type", "").rpartition("\n")[2]
    resource.content_type = one_line(media_type(content_type, answer.body))
    resource.noindex = "x-robots-tag" in headers and forbids_indexing(headers["x-robots-tag"])
    resource.notes.etag = headers.get("etag")
    resource.notes.last_modified = headers.get("last-modified")
    if resource.notes.last_modified:
        resource.modified = iso_time(resource.notes.last_modified)
    if answer.is_sitemap:
        _describe_sitemap(resource, answer, policy)
        return
    if not needs_body(answer.kind, resource.content_type):
        return
    if resource.content_type in HTML_TYPES:
        _describe_page(resource, answer, content_type, policy)
    elif policy.check_assets and answer.follows_links:
        links = LinkCollector(answer.url, "utf-8", policy)
        for href, line in sheet_urls(answer.body, http_content_type_encoding(content_type)):
            links.add_asset(href, "", "css", line)
        links.pack(resource.notes)


def _describe_page(resource: Resource, answer: Answer, content_type: str, policy: Policy) -> None:
    reader = (RenderedPageReader if answer.rendering else PageReader)(
        resource, answer.body, content_type, policy
    )
    reader.read_facts()
    if answer.follows_links:
        reader.read_links(answer.headers.get("refresh"))
    if answer.rendering and isinstance(reader, RenderedPageReader) and resource.verdict is Verdict.OK:
        reader.read_rendering(answer.rendering, answer.follows_links)
    reader.read_traits(answer.needs_words)
    if policy.lists:
        reader.read_main_list()


def _describe_sitemap(resource: Resource, answer: Answer, policy: Policy) -> None:
    if media_type("", answer.body) in HTML_TYPES and b"<loc>" not in answer.body:
        # Many servers answer any address with a page.
        entries = []
    elif answer.url.endswith("/robots.txt"):
        entries = [(href, line, True) for href, line in sitemaps_in_robots(answer.body)]
    else:
        entries = list(sitemap_entries(answer.body))
    links = LinkCollector(answer.url, "utf-8", policy)
    for href, line, is_sitemap in entries:
        if is_sitemap:
            links.add_asset(href, "", "sitemap", line)
        else:
            links.add_page(href.strip(), "sitemap", line)
    links.pack(resource.notes)
    resource.notes.targets.sitemaps = resource.notes.targets.assets
