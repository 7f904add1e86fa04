"""Counting a crawl as it goes."""

import time
from collections.abc import Callable
from typing import NamedTuple

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import create_looping_call

from sitemapper.addons import part_of
from sitemapper.crawling.frontier import Frontier
from sitemapper.items import Resource
from sitemapper.model.verdicts import BAD, Kind, Verdict

_INTERVAL = 0.2


class Counts(NamedTuple):
    pages: int
    queued: int
    bad: int
    # URLs a second.
    rate: float


class ProgressCounter:
    """Calls *show* several times a second while the spider is open."""

    def __init__(self, crawler: Crawler, show: Callable[[Counts], None]) -> None:
        self._crawler = crawler
        self._show = show
        self._pages = self._bad = self._done = 0
        self._began = time.monotonic()
        crawler.signals.connect(self._open, signals.spider_opened)
        crawler.signals.connect(self._count, signals.item_scraped)
        crawler.signals.connect(self._close, signals.spider_closed)

    def _open(self) -> None:
        self._timer = create_looping_call(self._report)
        self._timer.start(_INTERVAL)

    def _count(self, item: object) -> None:
        if isinstance(item, Resource) and item.verdict is not Verdict.SKIPPED:
            self._done += 1
            self._pages += item.kind is Kind.PAGE
            self._bad += item.verdict in BAD

    def _report(self) -> None:
        queued = len(part_of(self._crawler, Frontier))
        rate = self._done / max(time.monotonic() - self._began, _INTERVAL)
        self._show(Counts(self._pages, queued, self._bad, rate))

    def _close(self) -> None:
        self._timer.stop()
