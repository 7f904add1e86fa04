"""The owner's side: offering requests, and taking back those that nobody answers."""

import asyncio
from dataclasses import dataclass
from itertools import islice
from time import monotonic
from typing import Self

from redis import RedisError
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response

from sitemapper.addons import part_of
from sitemapper.cluster import role_changed
from sitemapper.cluster.worker import TICK, Worker
from sitemapper.crawling.frontier import Frontier
from sitemapper.items import Resource
from sitemapper.middlewares.requests import UNSHARED_KEY, kind_of
from sitemapper.model.verdicts import Kind


@dataclass(slots=True)
class Offer:
    # None if the owner is to fetch it.
    outcome: asyncio.Future[Resource | None]
    # When the owner takes it back. Set once a helper has it.
    due: float | None = None


class SharingMiddleware:
    """Holds a request until a helper answers it, or until the owner takes it from the queue itself."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._worker = part_of(crawler, Worker)
        self._frontier = part_of(crawler, Frontier)
        # In the queue's order.
        self._offers: dict[str, Offer] = {}
        self._kept: set[str] = set()
        self._watching: asyncio.Task[None] | None = None
        self._is_alone = False
        crawler.signals.connect(self._stop_sharing, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> Response | None:
        if not self._worker.exchange or self._is_alone or not self._is_for_sharing(request):
            return None
        # Any retry of it is fetched by the owner.
        request.meta[UNSHARED_KEY] = True
        pending = self._frontier.active[request.url]
        try:
            self._worker.exchange.offer(request, pending)
        except RedisError as error:
            self._go_on_alone(error)
            return None
        offer = self._offers[request.url] = Offer(asyncio.get_running_loop().create_future())
        self._watching = self._watching or asyncio.create_task(self._watch_offers())
        if not (resource := await offer.outcome):
            self._kept.add(request.url)
            return None
        pending.outcome = resource
        request.meta["dont_cache"] = True
        return HtmlResponse(request.url)

    def _is_for_sharing(self, request: Request) -> bool:
        """Whether a helper may fetch this request.

        It may not fetch a redirect chain, which may need one cookie jar; nor another site, which one throttle
        protects; nor a response that a subclass of the spider will read.
        """
        pending = self._frontier.active.get(request.url)
        if not pending or UNSHARED_KEY in request.meta or kind_of(request) in (None, Kind.EXTERNAL):
            return False
        return not (pending.is_start or pending.hops or pending.has_cookie or pending.is_probe)

    async def _watch_offers(self) -> None:
        try:
            while self._crawler.crawling and not self._is_alone:
                self._review_offers()
                await asyncio.sleep(TICK)
        except RedisError as error:
            self._go_on_alone(error)
        finally:
            self._stop_sharing()

    def _review_offers(self) -> None:
        exchange = self._worker.exchange
        assert exchange
        for url, resource in exchange.answers():
            self._settle(url, resource if resource and resource.url == url else None)
        self._kept &= self._frontier.active.keys()
        for _ in range(self._worker.prefetch - len(self._kept)):
            if not (request := exchange.take()):
                break
            self._settle(request.url, None)
        now, taken = monotonic(), max(0, len(self._offers) - exchange.count_offers())
        for url, offer in [*islice(self._offers.items(), taken)]:
            offer.due = offer.due or now + self._worker.lease
            if offer.due < now:
                self._settle(url, None)
        self._frontier.queue.lent = taken

    def _settle(self, url: str, resource: Resource | None) -> None:
        if (offer := self._offers.pop(url, None)) and not offer.outcome.done():
            offer.outcome.set_result(resource)

    def _go_on_alone(self, error: RedisError) -> None:
        self._crawler.signals.send_catch_log(
            role_changed, message=f"Going on alone, as Redis failed: {error}"
        )
        self._stop_sharing()

    def _stop_sharing(self) -> None:
        self._is_alone = True
        self._frontier.queue.lent = 0
        for url in [*self._offers]:
            self._settle(url, None)
