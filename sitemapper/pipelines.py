"""Writes items to the crawl database."""

from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import create_looping_call

from sitemapper.addons import part_of
from sitemapper.crawling.plan import Plan
from sitemapper.crawling.recording import COMMIT_INTERVAL, Recording
from sitemapper.items import Resource

__all__ = ["CrawlPipeline"]


class CrawlPipeline:
    """Records each item as earlier pipelines left it. One that they drop is missing only from the feeds."""

    def __init__(self, recording: Recording, is_kept: bool) -> None:
        self._recording = recording
        self._is_kept = is_kept
        self._commits = create_looping_call(recording.commit)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        pipeline = cls(part_of(crawler, Recording), is_kept=bool(part_of(crawler, Plan).options.db))
        crawler.signals.connect(pipeline._record, signals.item_dropped)
        return pipeline

    def open_spider(self) -> None:
        if self._is_kept:
            self._commits.start(COMMIT_INTERVAL)

    def close_spider(self) -> None:
        if self._commits.running:
            self._commits.stop()

    def process_item(self, item: Any) -> Any:
        self._record(item)
        return item

    def _record(self, item: Any) -> None:
        if isinstance(item, Resource):
            self._recording.add(item)
