"""Counting a crawl by Scrapy's signals."""

from collections.abc import Callable

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import create_looping_call

from sitemapper.addons import part_of
from sitemapper.cli.console.progress import INTERVAL, Counts, Tally
from sitemapper.crawling.frontier import Frontier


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
