"""Running one crawl for a person, from either command."""

import gc
import logging
import sys
import time
from collections.abc import Mapping
from typing import Any

from scrapy import signals
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.settings import BaseSettings, Settings

from sitemapper.analysis.site import Site
from sitemapper.cli.console.messages import Spelling, say, spell
from sitemapper.cli.console.summary import kept_from_browser, savings, summary
from sitemapper.cluster import role_changed
from sitemapper.crawling.run import Run
from sitemapper.model.errors import SitemapperError
from sitemapper.pipelines import CrawlPipeline
from sitemapper.spiders.sitemap import SitemapSpider

logger = logging.getLogger(__name__)


def own_settings(**defaults: Any) -> Settings:
    """Our settings, whichever Scrapy project the current folder may belong to."""
    settings = Settings()
    settings.setmodule("sitemapper.settings")
    settings.setdict(defaults, "command")
    return settings


def quieten(settings: BaseSettings) -> None:
    """No wall of logging, unless a level or a log file (as scrapyd gives) was asked for."""
    if not settings["LOG_FILE"] and (settings.getpriority("LOG_LEVEL") or 0) <= 20:
        settings.setdict({"LOG_LEVEL": "ERROR", "LOG_VERSIONS": []}, "cmdline")


class Runner:
    def __init__(self, process: AsyncCrawlerProcess, crawler: Crawler, spelling: Spelling) -> None:
        self._process = process
        self.crawler = crawler
        self._spelling = spelling
        self._began = time.monotonic()
        self._status: int | None = None
        # Connected before the spider exists, so that it comes before the database is closed.
        crawler.signals.connect(self._conclude, signals.engine_stopped)
        crawler.signals.connect(self.tell, role_changed)

    def run(self, arguments: Mapping[str, Any]) -> int:
        """Crawl, report, and return the exit status."""
        if sys.stderr.isatty() and self.crawler.settings["LOG_LEVEL"] == "ERROR":
            from sitemapper.cli.console.progress import Progress

            self._progress = Progress(self.crawler)
        # A crawl builds millions of objects that live on; collecting every few hundred wastes its time.
        gc.freeze()
        gc.set_threshold(50_000, 20, 100)
        task = self._process.crawl(self.crawler, **arguments)
        self._process.start()
        error = task.exception() if task.done() and not task.cancelled() else None
        if isinstance(error, SitemapperError):
            self.complain(error)
            return error.exit_status
        if error:
            raise error
        if self._status is None:
            self.complain("the crawl did not run to its end; no output was replaced")
            return SitemapperError.exit_status
        return self._status

    def report(self, site: Site) -> int:
        """Say what a crawl that ran to its end found, and return the exit status that this earns."""
        lines = [*summary(site, time.monotonic() - self._began)]
        if isinstance(spider := self.crawler.spider, SitemapSpider):
            lines += [*kept_from_browser(spider.fetching.kept_from_browser), *savings(spider.memory)]
        for line in lines:
            self.tell(line)
        return 0

    def complain(self, message: object) -> None:
        self.tell(f"error: {message}", logging.ERROR)

    def _conclude(self) -> None:
        run: Run = self.crawler.spider.run  # type: ignore[union-attr]
        status = self.report(CrawlPipeline.of(self.crawler).site) if run.ran_to_end else 0
        run.conclude()
        if run.written:
            self.tell(f"Wrote {', '.join(sorted(run.written))}.")
        failures = run.failures + [f"{name} was not written" for name in sorted(run.unwritten)]
        for failure in failures:
            self.complain(failure)
        self._status = SitemapperError.exit_status if failures else status

    def tell(self, message: str, level: int = logging.INFO) -> None:
        say(message, self._spelling)
        if self.crawler.settings["LOG_FILE"]:
            logger.log(level, spell(message, self._spelling))
