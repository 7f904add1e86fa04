"""A helper's side: fetching and reading what the owner offers."""

import asyncio
from contextlib import suppress

from scrapy import Request
from scrapy.crawler import Crawler

from sitemapper.cluster.exchange import Exchange
from sitemapper.crawling.pending import PendingUrl
from sitemapper.crawling.plan import Plan
from sitemapper.handlers.failures import FetchError
from sitemapper.items import Resource
from sitemapper.linkextractors import SiteLinkExtractor
from sitemapper.middlewares.errors import as_fetch_error
from sitemapper.middlewares.requests import crawl_meta, kind_of
from sitemapper.model.errors import SitemapperError
from sitemapper.model.urls import MAX_HOPS, is_web_url
from sitemapper.model.verdicts import Kind, Reason, Verdict, explain
from sitemapper.parsing.responses import NOT_MODIFIED


class Helper:
    def __init__(self, crawler: Crawler, plan: Plan, reader: SiteLinkExtractor) -> None:
        self.answered = 0
        self._crawler = crawler
        self._plan = plan
        self._reader = reader
        self._tasks: dict[asyncio.Task[Resource | None], tuple[Exchange, str]] = {}
        self._has_started = False

    async def work(self, exchange: Exchange, prefetch: int) -> None:
        """Send the owner the finished outcomes, and take requests until *prefetch* are in progress."""
        if not self._has_started:
            await self._follow_start()
        for task in [each for each in self._tasks if each.done()]:
            source, url = self._tasks.pop(task)
            source.answer(url, task.result())
            self.answered += task.result() is not None
        while len(self._tasks) < prefetch and (request := exchange.take()):
            self._tasks[asyncio.create_task(self._answer(request))] = exchange, request.url

    def stop(self) -> None:
        """Cancel the requests in progress, and move the plan back to its start."""
        for task in self._tasks:
            task.cancel()
        self._plan.move_to(self._plan.start)

    async def _follow_start(self) -> None:
        """Follow the start's redirects as the owner did, for the same scope and a session of our own."""
        for _ in range(MAX_HOPS + 1):
            try:
                landing = self._plan.landing
                resource = await self._fetch(Request(landing, meta=crawl_meta(landing, Kind.PAGE)))
            # Any middleware may raise, and a worker that cannot fetch the start cannot help.
            except Exception as error:
                failure = as_fetch_error(error, self._plan.landing)
                resource = Resource.because(failure.reason, "", Kind.PAGE, failure.status, failure.detail)
            target = resource.redirect_to
            if (
                not target
                or not is_web_url(target)
                or self._plan.policy.refuse_redirect(target, is_start=True)
            ):
                break
            self._plan.move_to(target)
        if resource.reason:
            cause = explain(resource.reason, resource.status, resource.detail)
            raise SitemapperError(f"this worker cannot crawl {self._plan.start}: {cause}")
        self._has_started = True

    async def _answer(self, request: Request) -> Resource | None:
        if request.url in self._plan.policy.scope:
            # The owner will meet the same failure and name it, unless this machine is the cause.
            with suppress(Exception):
                resource = await self._fetch(request)
                return resource if _is_same_for_all(resource) else None
        return None

    async def _fetch(self, request: Request) -> Resource:
        response = await self._crawler.engine.download_async(request)
        if response.url != request.url:
            raise FetchError(Reason.REPLACED)
        kind = kind_of(request) or Kind.PAGE
        pending = PendingUrl(request.url, kind, needs_fingerprint=bool(request.meta.get("needs_fingerprint")))
        pending.encoding = request.meta.get("encoding", pending.encoding)
        return await self._reader.read(response, pending)


def _is_same_for_all(resource: Resource) -> bool:
    """Whether any worker would get this outcome.

    Others may be due to a worker's own session or address, so the owner fetches those URLs itself.
    """
    if resource.redirect_to:
        return resource.reason is not Reason.TEMPORARY and not resource.notes.sets_cookie
    return resource.verdict is Verdict.OK or resource.status in (NOT_MODIFIED, 404, 410)
