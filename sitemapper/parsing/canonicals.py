"""The URL that a resource names as its own."""

from collections.abc import Mapping

from sitemapper.items import Resource
from sitemapper.model.policy import Policy
from sitemapper.model.urls import WEB, resolve
from sitemapper.parsing.collector import LinkCollector
from sitemapper.parsing.headers import header_links


def note_canonical(resource: Resource, url: str, policy: Policy) -> None:
    """The first that could be one counts."""
    if resource.canonical is None and (url.startswith(WEB) or url in policy.scope):
        resource.canonical = url


def read_canonical_header(
    resource: Resource, headers: Mapping[str, str], links: LinkCollector, policy: Policy
) -> None:
    for href in header_links(headers, "canonical") if "link" in headers else ():
        # A page's <base> does not count for its headers.
        url = resolve(href, resource.url) or href
        note_canonical(resource, links.target(url), policy)
        links.add_asset(url, "", "header", 0)
