"""Writes items to the crawl database, and assembles the site from it."""

from functools import cached_property
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from sitemapper.crawl.run import Run
from sitemapper.errors import SitemapperError
from sitemapper.items import Resource
from sitemapper.site.site import Site


class CrawlPipeline:
    def __init__(self, run: Run) -> None:
        self.run = run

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

    def process_item(self, item: Any) -> Any:
        if isinstance(item, Resource) and not self.run.is_kept and not self.run.failures:
            try:
                self.run.database.add(item)
            except SitemapperError as error:
                self.run.fail(str(error))
        return item

    @cached_property
    def site(self) -> Site:
        return Site(self.run.database, self.run.options, self.run.baseline)
