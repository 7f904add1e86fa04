"""The spider's link extractor."""

from collections.abc import Container

from scrapy.http import Response
from scrapy.link import Link

from sitemapper.crawling.pending import PendingUrl
from sitemapper.crawling.plan import Plan
from sitemapper.crawling.queues import LinkFilter
from sitemapper.items import Resource
from sitemapper.middlewares.requests import plain_headers
from sitemapper.model.verdicts import Kind
from sitemapper.parsing.pool import ParserPool
from sitemapper.parsing.responses import RawResponse, parse_response

_URL_HEADERS = {"location", "link", "refresh"}


class SiteLinkExtractor:
    """Gives a rule the page links that `allow`, `deny` and the CGI patterns let through.

    A crawl parses each page once, by `read`, and takes its links from the item, by `links_of`. So a page that
    was stored earlier, or read by another worker, gives the same links with no response.
    """

    def __init__(self, plan: Plan, known: Container[str] = ()) -> None:
        self._plan = plan
        self._filter = LinkFilter(plan, known)
        self._parsers = ParserPool()

    def matches(self, url: str) -> bool:
        return url in self._plan.policy.scope and not self._plan.policy.refuse_link(url)

    def extract_links(self, response: Response) -> list[Link]:
        return self.links_of(self.read_here(response, PendingUrl(response.url, Kind.PAGE)))

    def read_here(self, response: Response, pending: PendingUrl) -> Resource:
        return parse_response(self._raw(response, pending), self._plan.policy)

    async def read(self, response: Response, pending: PendingUrl) -> Resource:
        return await self._parsers.parse_response(self._raw(response, pending), self._plan.policy)

    def links_of(self, resource: Resource) -> list[Link]:
        return [*map(Link, self._filter.new_targets(resource))]

    async def close(self) -> None:
        await self._parsers.close()

    def _raw(self, response: Response, pending: PendingUrl) -> RawResponse:
        headers, body, rendering = plain_headers(response), response.body, response.meta.get("rendering")
        if secrets := self._plan.secrets:
            headers |= {
                name: secrets.remove_from_text(headers[name]) for name in _URL_HEADERS & headers.keys()
            }
            body, rendering = secrets.remove(body), rendering and rendering.without(secrets)
        return RawResponse(
            pending.url,
            pending.kind,
            response.status,
            headers,
            body,
            self._plan.follows(pending.url),
            pending.is_sitemap,
            rendering,
            pending.needs_fingerprint,
            pending.encoding,
            None
            if self._plan.folder and pending.kind is not Kind.EXTERNAL
            else response.meta.get("download_latency"),
        )
