"""The spider's link extractor."""

from collections.abc import Container

from scrapy.http import Response
from scrapy.link import Link

from sitemapper.crawling.pending import PendingUrl
from sitemapper.crawling.plan import Plan
from sitemapper.items import Resource
from sitemapper.model.urls import cut_arguments
from sitemapper.parsing.pool import ParserPool
from sitemapper.parsing.responses import RawResponse


class SiteLinkExtractor:
    """Gives a rule the page links that `allow`, `deny` and the CGI patterns let through.

    A page is parsed once, by `read`, for its item; `extract_links` answers from that.
    """

    def __init__(self, plan: Plan, known: Container[str]) -> None:
        self._plan = plan
        self._known = known
        self._readers = ParserPool()

    async def read(self, response: Response, pending: PendingUrl) -> Resource:
        headers = {
            name.decode("latin-1").lower(): b"\n".join(values).decode(errors="replace")
            for name, values in response.headers.items()
        }
        answer = RawResponse(
            response.url,
            pending.kind,
            response.status,
            headers,
            response.body,
            self._plan.follows(response.url),
            pending.is_sitemap,
            response.meta.get("rendering"),
            pending.needs_words,
        )
        return await self._readers.parse_response(answer, self._plan.policy)

    def extract_links(self, response: Response) -> list[Link]:
        if response.meta.get("is_probe"):
            return []
        resource: Resource = response.meta["resource"]
        targets, policy = resource.notes.targets, self._plan.policy
        # Most links lead to known URLs; dropping them here saves building a Request for each.
        urls = [url for url in targets.pages if url not in self._known]
        # `allow` has already seen these whole.
        cut = set(map(cut_arguments, targets.uncut))
        return [
            Link(url) for url in urls if not (policy.refuse(url) if url in cut else policy.refuse_link(url))
        ]

    async def close(self) -> None:
        await self._readers.close()
