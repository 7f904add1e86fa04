"""Sending a kept crawl through Scrapy's feeds, with no network."""

from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any, Self

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from sitemapper.analysis.site import Site
from sitemapper.crawling.run import Run
from sitemapper.feeds.setup import describes_site, gather_feeds, install_feeds
from sitemapper.items import Resource


class ExportSpider(Spider):
    """It has no name of its own, so that `scrapy list` and scrapyd do not offer it."""

    run: Run

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        settings.set("DOWNLOAD_HANDLERS", dict.fromkeys(settings["DOWNLOAD_HANDLERS_BASE"]), "spider")

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        site = Site.open(Path(kwargs["db"]), **kwargs)
        spider = super().from_crawler(
            crawler, name="export", run=Run(site.options, site.database, is_kept=True)
        )
        install_feeds(crawler, gather_feeds(crawler.settings, site.options.output), site.options)
        crawler.signals.connect(site.database.close, signals.engine_stopped)
        return spider

    async def start(self) -> AsyncIterator[Resource]:
        if not all(describes_site(self.settings, feed) for feed in self.settings.getdict("FEEDS").values()):
            for resource in self.run.database.resources():
                yield resource

    def closed(self, reason: str) -> None:
        self.run.ran_to_end = reason == "finished"
        if not self.run.ran_to_end:
            self.run.fail("the export was interrupted; no output was replaced")
