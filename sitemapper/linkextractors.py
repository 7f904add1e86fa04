"""The spider's link extractor."""

from collections.abc import Container
from functools import lru_cache

from scrapy.http import Response
from scrapy.link import Link

from sitemapper.crawling.pending import PendingUrl
from sitemapper.crawling.plan import Plan
from sitemapper.items import Resource
from sitemapper.middlewares.headers import plain_headers
from sitemapper.model.urls import cut_arguments
from sitemapper.model.verdicts import Kind
from sitemapper.parsing.pool import ParserPool
from sitemapper.parsing.responses import RawResponse, parse_response

_VERDICTS_KEPT = 20_000


class SiteLinkExtractor:
    """Gives a rule the page links that `allow`, `deny` and the CGI patterns let through.

    A crawl parses each page once, by `read`, and takes its links from the item, by `links_of`. So a page that
    was stored earlier, or read by another worker, gives the same links with no response.
    """

    def __init__(self, plan: Plan, known: Container[str] = ()) -> None:
        self._plan = plan
        self._known = known
        self._parsers = ParserPool()
        # A link that is refused or held back comes up again on page after page.
        self._is_followable = lru_cache(_VERDICTS_KEPT)(lambda url: not plan.policy.refuse_link(url))

    def matches(self, url: str) -> bool:
        return url in self._plan.policy.scope and not self._plan.policy.refuse_link(url)

    def extract_links(self, response: Response) -> list[Link]:
        return self.links_of(self.read_here(response, PendingUrl(response.url, Kind.PAGE)))

    def read_here(self, response: Response, pending: PendingUrl) -> Resource:
        return parse_response(self._raw(response, pending), self._plan.policy)

    async def read(self, response: Response, pending: PendingUrl) -> Resource:
        return await self._parsers.parse_response(self._raw(response, pending), self._plan.policy)

    def links_of(self, resource: Resource) -> list[Link]:
        targets, policy = resource.notes.targets, self._plan.policy
        # Most links lead to known URLs; dropping them here saves building a Link for each.
        # A refresh is followed as a redirect, within the limit for those.
        urls = [url for url in targets.pages if url not in self._known and url != resource.redirect_to]
        # `allow` has already seen these whole.
        cut = set(map(cut_arguments, targets.uncut))
        return [
            Link(url) for url in urls if (not policy.refuse(url) if url in cut else self._is_followable(url))
        ]

    async def close(self) -> None:
        await self._parsers.close()

    def _raw(self, response: Response, pending: PendingUrl) -> RawResponse:
        return RawResponse(
            pending.url,
            pending.kind,
            response.status,
            plain_headers(response),
            response.body,
            self._plan.follows(pending.url),
            pending.is_sitemap,
            response.meta.get("rendering"),
            pending.needs_words,
            pending.encoding,
        )
