"""One page with no crawl around it, for `scrapy parse` and `scrapy shell`."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from scrapy import Request
from scrapy.http import Response
from scrapy.spiders import Rule

from sitemapper.crawling.pending import PendingUrl
from sitemapper.crawling.plan import Plan
from sitemapper.items import Resource
from sitemapper.linkextractors import SiteLinkExtractor
from sitemapper.model.verdicts import Kind
from sitemapper.spiders.rules import rule_requests


def inspect_page(
    response: Response,
    plan: Plan,
    user_rules: Sequence[Rule],
    callback: Callable[..., Any],
    rule_callback: Callable[..., Any],
) -> Iterator[Resource | Request]:
    """The page's item, and a request for each link within the site that a crawl could follow."""
    extractor = SiteLinkExtractor(plan)
    resource = extractor.read_here(response, PendingUrl(response.url, Kind.PAGE))
    yield resource
    done = set(resource.notes.targets.actions)

    def is_new(url: str) -> bool:
        return url not in done and extractor.matches(url)

    for link, request in rule_requests(user_rules, response, rule_callback, is_new):
        done.add(link.url)
        if request:
            yield request
    yield from (Request(link.url, callback) for link in extractor.links_of(resource) if is_new(link.url))
