"""Starting a crawl, keeping it going when requests are lost, and ending it."""

import logging
from collections.abc import AsyncIterator, Callable, Iterator
from typing import TYPE_CHECKING, Any

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider
from scrapy.extensions.feedexport import FeedExporter
from scrapy.http import HtmlResponse, Response

from sitemapper.addons import part_of
from sitemapper.crawling.frontier import Frontier
from sitemapper.crawling.plan import Plan
from sitemapper.crawling.recording import Recording
from sitemapper.crawling.run import Run
from sitemapper.feeds.setup import check_placeholders
from sitemapper.items import Resource
from sitemapper.linkextractors import SiteLinkExtractor
from sitemapper.middlewares.requests import crawl_meta, is_crawl_request
from sitemapper.model.errors import SitemapperError, spell
from sitemapper.model.text import printable
from sitemapper.model.verdicts import Reason
from sitemapper.scrapy_internals import scrape
from sitemapper.spiders.dispatcher import Dispatcher

if TYPE_CHECKING:
    from sitemapper.cluster.worker import Worker

logger = logging.getLogger(__name__)


def log_failure(crawler: Crawler, error: SitemapperError) -> None:
    """Log the error, unless that is turned off: Sitemapper's own commands report failures themselves."""
    if crawler.settings.getbool("SITEMAPPER_LOG_FAILURES", True):
        logger.error(printable(spell(error)))


class Lifecycle:
    def __init__(
        self, crawler: Crawler, dispatcher: Dispatcher, extractor: SiteLinkExtractor, worker: "Worker | None"
    ) -> None:
        self._crawler = crawler
        self._dispatcher = dispatcher
        self._extractor = extractor
        self._worker = worker
        self._plan, self._run = part_of(crawler, Plan), part_of(crawler, Run)
        self._frontier, self._recording = part_of(crawler, Frontier), part_of(crawler, Recording)
        self._is_open = False
        # An error may have lost requests, which must not pass for ones that were dropped on purpose.
        self._has_erred = False
        # Set from going idle until our callback runs, which a spider middleware might prevent.
        self._is_stalled = False
        # Connected before the feed exporter exists, and so called before it.
        crawler.signals.connect(self._check_feeds, signals.spider_opened)
        crawler.signals.connect(self._note_error, signals.spider_error)
        crawler.signals.connect(self._on_idle, signals.spider_idle)
        crawler.signals.connect(self._end, signals.spider_closed)
        crawler.signals.connect(extractor.close, signals.spider_closed)
        crawler.signals.connect(self._close, signals.engine_stopped)

    async def start(self) -> AsyncIterator[Request | Resource]:
        if self._run.failures or (self._worker and not await self._becomes_owner(self._worker)):
            return
        self._open()
        if self._plan.folder or self._recording.is_resumed:
            self.carry_on()
        else:
            for result in self._dispatcher.advance():
                yield result

    def carry_on(self) -> None:
        """Send the requests that are due as a callback's output, since spider middlewares see no other."""
        self._call_soon(self._dispatcher.advance)

    def _call_soon(self, callback: Callable[[Response], Iterator[Any]]) -> None:
        url = self._plan.landing
        request = Request(url, callback, meta=crawl_meta(url) | {"depth": 0})
        scrape(self._crawler, request, HtmlResponse(url, request=request, flags=["empty"]))

    def _open(self) -> None:
        if not self._is_open:
            self._is_open = True
            self._frontier.open()

    async def _becomes_owner(self, worker: "Worker") -> bool:
        try:
            if await worker.wait_for_turn(self._extractor):
                self._recording.take_over()
        except SitemapperError as error:
            self._run.fail(error)
        return not self._run.is_helping

    def _check_feeds(self, spider: Spider) -> None:
        if exporter := self._crawler.get_extension(FeedExporter):
            try:
                check_placeholders(exporter, spider)
            except SitemapperError as error:
                self._run.fail(error)
                exporter.feeds.clear()

    def _note_error(self, response: object) -> None:
        request = getattr(response, "request", None)
        self._has_erred |= request is not None and is_crawl_request(request)

    def _on_idle(self) -> None:
        if self._frontier.is_spent or self._run.is_helping or self._run.failures:
            return
        if not (self._has_erred or self._is_stalled):
            self._is_stalled = True
            self._call_soon(self._record_dropped)
            raise DontCloseSpider

    def _record_dropped(self, response: Response) -> Iterator[Request | Resource]:
        """Record the URLs that are still active as dropped by a middleware, since Scrapy has nothing left."""
        self._is_stalled = False
        dropped = [*self._frontier.active.values()]
        # A subclass's own `start` need not have called ours.
        self._open()
        for pending in dropped:
            outcome = Resource.because(Reason.RULES, pending.url, pending.kind, detail="by a middleware")
            yield from self._dispatcher.conclude(pending, outcome)
        yield from self._dispatcher.advance()

    def _end(self, reason: str) -> None:
        is_lost = reason == "finished" and not (self._frontier.is_whole or self._run.is_helping)
        self._recording.end("lost" if is_lost else reason, self._frontier.screening.conclusions)

    def _close(self) -> None:
        self._recording.close()
        for error in self._run.all_failures():
            log_failure(self._crawler, error)
        # Only now, as the next owner may want the same database.
        if self._worker:
            self._worker.leave(is_done=self._run.site is not None)
