"""Running one crawl under Scrapy, for a person, and counting it as it goes."""

import asyncio
import logging
import sys
from collections.abc import Callable, Mapping
from typing import Any

from scrapy import signals
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.utils.asyncio import create_looping_call

from sitemapper.addons import part_of
from sitemapper.cli.console.progress import INTERVAL, Counts, ProgressLine, Tally
from sitemapper.cli.console.reporter import Reporter
from sitemapper.cli.process import collect_garbage_seldom, exit_on_interrupt
from sitemapper.cluster import role_changed
from sitemapper.crawling.frontier import Frontier
from sitemapper.crawling.recording import Recording
from sitemapper.crawling.run import Run
from sitemapper.model.errors import SitemapperError

logger = logging.getLogger(__name__)


class Runner:
    def __init__(self, process: AsyncCrawlerProcess, crawler: Crawler, reporter: Reporter) -> None:
        self._process = process
        self.crawler = crawler
        self._reporter = reporter
        reporter.logger = logger if crawler.settings["LOG_FILE"] else None
        self._status: int | None = None
        crawler.settings.set("SITEMAPPER_LOG_FAILURES", False, "cmdline")
        # Connected before the spider exists, so that it comes before the database is closed.
        crawler.signals.connect(self._conclude, signals.engine_stopped)
        crawler.signals.connect(reporter.tell, role_changed)

    def run(self, arguments: Mapping[str, Any]) -> int:
        """Crawl, report, and return the exit status."""
        if (
            self._reporter.shows_progress
            and sys.stderr.isatty()
            and self.crawler.settings["LOG_LEVEL"] == "ERROR"
        ):
            self._progress = ProgressLine()
            self._counter = ProgressCounter(self.crawler, self._progress.show)
            self.crawler.signals.connect(self._progress.close, signals.spider_closed)
        collect_garbage_seldom()
        # Scrapy takes Ctrl-C as its loop starts, but cannot act on it while a large site is being worked on.
        asyncio.get_event_loop().call_soon(self._take_interrupts)
        self.crawler.signals.connect(self._return_interrupts, signals.engine_started)
        self.crawler.signals.connect(self._note_end, signals.spider_closed)
        task = self._process.crawl(self.crawler, **arguments)
        self._process.start()
        error = task.exception() if task.done() and not task.cancelled() else None
        if isinstance(error, SitemapperError):
            self._reporter.complain(error)
            return error.exit_status
        if error:
            raise error
        if self._status is None:
            self._reporter.complain(
                SitemapperError("the crawl did not run to its end; no output was replaced")
            )
            return SitemapperError.exit_status
        return self._status

    def _take_interrupts(self) -> None:
        self._restore_interrupts = exit_on_interrupt()

    def _return_interrupts(self) -> None:
        self._restore_interrupts()

    def _note_end(self, reason: str) -> None:
        if reason == "finished":
            self._take_interrupts()

    def _conclude(self) -> None:
        run, recording = part_of(self.crawler, Run), part_of(self.crawler, Recording)
        may_print = "stdout:" not in self.crawler.settings["FEEDS"]
        self._status = self._reporter.conclude(run, recording, may_print)


class ProgressCounter:
    """Calls *show* several times a second while the spider is open."""

    def __init__(self, crawler: Crawler, show: Callable[[Counts], None]) -> None:
        self._crawler = crawler
        self._show = show
        self._tally = Tally()
        crawler.signals.connect(self._open, signals.spider_opened)
        crawler.signals.connect(self._tally.add, signals.item_scraped)
        crawler.signals.connect(self._close, signals.spider_closed)

    def _open(self) -> None:
        self._timer = create_looping_call(self._report)
        self._timer.start(INTERVAL)

    def _report(self) -> None:
        self._show(self._tally.counts(len(part_of(self._crawler, Frontier))))

    def _close(self) -> None:
        self._timer.stop()
