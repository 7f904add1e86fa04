"""Running one crawl for a person, from either command."""

import asyncio
import gc
import logging
import sys
import time
from collections.abc import Mapping
from typing import Any

from scrapy import signals
from scrapy.crawler import AsyncCrawlerProcess, Crawler

from sitemapper.addons import part_of
from sitemapper.analysis.site import Site
from sitemapper.cli.console.messages import for_display, say
from sitemapper.cli.console.summary import kept_from_browser, savings, summary, written
from sitemapper.cli.interrupts import exit_on_interrupt
from sitemapper.cluster import role_changed
from sitemapper.crawling.recording import Recording
from sitemapper.crawling.run import OutputLog, Run
from sitemapper.model.errors import SitemapperError, Spelling

logger = logging.getLogger(__name__)


class Runner:
    shows_progress = True

    def __init__(self, process: AsyncCrawlerProcess, crawler: Crawler, spelling: Spelling) -> None:
        self._process = process
        self.crawler = crawler
        self._spelling = spelling
        self._began = time.monotonic()
        self._status: int | None = None
        crawler.settings.set("SITEMAPPER_LOG_FAILURES", False, "cmdline")
        # Connected before the spider exists, so that it comes before the database is closed.
        crawler.signals.connect(self._conclude, signals.engine_stopped)
        crawler.signals.connect(self.tell, role_changed)

    def run(self, arguments: Mapping[str, Any]) -> int:
        """Crawl, report, and return the exit status."""
        if self.shows_progress and sys.stderr.isatty() and self.crawler.settings["LOG_LEVEL"] == "ERROR":
            from sitemapper.cli.console.progress import Progress

            self._progress = Progress(self.crawler)
        # A crawl builds millions of objects that live on; collecting every few hundred wastes its time.
        gc.freeze()
        gc.set_threshold(50_000, 20, 100)
        # Scrapy takes Ctrl-C as its loop starts, but cannot act on it while a large site is being worked on.
        asyncio.get_event_loop().call_soon(self._take_interrupts)
        self.crawler.signals.connect(self._return_interrupts, signals.engine_started)
        self.crawler.signals.connect(self._note_end, signals.spider_closed)
        task = self._process.crawl(self.crawler, **arguments)
        self._process.start()
        error = task.exception() if task.done() and not task.cancelled() else None
        if isinstance(error, SitemapperError):
            self.complain(error)
            return error.exit_status
        if error:
            raise error
        if self._status is None:
            self.complain(SitemapperError("the crawl did not run to its end; no output was replaced"))
            return SitemapperError.exit_status
        return self._status

    def report(self, site: Site) -> int:
        """Say what a crawl that ran to its end found, and return the exit status that this earns."""
        lines = [*summary(site, time.monotonic() - self._began)]
        lines += kept_from_browser(part_of(self.crawler, Run).kept_from_browser)
        lines += savings(part_of(self.crawler, Recording).stored)
        for line in lines:
            self.tell(line)
        return 0

    def report_outputs(self, outputs: OutputLog) -> None:
        for line in written(outputs):
            self.tell(line)

    def complain(self, error: SitemapperError) -> None:
        self.tell(f"error: {error}", logging.ERROR)

    def _take_interrupts(self) -> None:
        self._restore_interrupts = exit_on_interrupt()

    def _return_interrupts(self) -> None:
        self._restore_interrupts()

    def _note_end(self, reason: str) -> None:
        if reason == "finished":
            self._take_interrupts()

    def _conclude(self) -> None:
        run = part_of(self.crawler, Run)
        status = self.report(run.site) if run.site else 0
        part_of(self.crawler, Recording).conclude()
        self.report_outputs(run.outputs)
        failures = run.all_failures()
        for failure in failures:
            self.complain(failure)
        self._status = min((failure.exit_status for failure in failures), default=status)

    def tell(self, message: str, level: int = logging.INFO) -> None:
        say(message, self._spelling)
        if self.crawler.settings["LOG_FILE"]:
            logger.log(level, for_display(message, self._spelling))
