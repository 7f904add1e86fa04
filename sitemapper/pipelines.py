"""Writes items to the crawl database, and assembles the site from it."""

from functools import cached_property
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.asyncio import create_looping_call

from sitemapper.analysis.site import Site
from sitemapper.crawling.run import Run
from sitemapper.items import Resource
from sitemapper.model.errors import SitemapperError

# At most this many seconds of work are lost when the process is killed.
_COMMIT_INTERVAL = 0.5


class CrawlPipeline:
    def __init__(self, run: Run) -> None:
        self.run = run
        self._commits = create_looping_call(self._commit)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        run = getattr(crawler.spider, "run", None)
        if not isinstance(run, Run):
            raise NotConfigured
        return cls(run)

    @classmethod
    def of(cls, crawler: Crawler) -> Self:
        pipeline = crawler.get_item_pipeline(cls)
        if pipeline is None:
            raise SitemapperError("maps need sitemapper.pipelines.CrawlPipeline in ITEM_PIPELINES")
        return pipeline

    def open_spider(self) -> None:
        if self.run.options.db:
            self._commits.start(_COMMIT_INTERVAL)

    def close_spider(self) -> None:
        if self._commits.running:
            self._commits.stop()

    def process_item(self, item: Any) -> Any:
        if isinstance(item, Resource) and not self.run.is_kept and not self.run.failures:
            try:
                self.run.database.add(item)
            except SitemapperError as error:
                self.run.fail(str(error))
        return item

    def _commit(self) -> None:
        try:
            self.run.database.commit()
        except SitemapperError as error:
            self.run.fail(str(error))

    @cached_property
    def site(self) -> Site:
        return Site(self.run.database, self.run.options, self.run.baseline)
