"""Live progress on a terminal."""

import time

from rich.console import Console
from rich.live import Live
from rich.text import Text
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import create_looping_call

from sitemapper.items import Resource
from sitemapper.verdicts import BAD, Kind, Verdict

_INTERVAL = 0.2


class Progress:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._pages = self._bad = self._done = 0
        self._began = time.monotonic()
        self._live = Live(
            console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False
        )
        crawler.signals.connect(self._open, signals.spider_opened)
        crawler.signals.connect(self._count, signals.item_scraped)
        crawler.signals.connect(self._close, signals.spider_closed)

    def _open(self) -> None:
        self._live.start()
        self._timer = create_looping_call(self._show)
        self._timer.start(_INTERVAL)

    def _count(self, item: object) -> None:
        if isinstance(item, Resource) and item.verdict is not Verdict.SKIPPED:
            self._done += 1
            self._pages += item.kind is Kind.PAGE
            self._bad += item.verdict in BAD

    def _show(self) -> None:
        queued = len(getattr(self._crawler.spider, "frontier", ()))
        rate = self._done / max(time.monotonic() - self._began, _INTERVAL)
        line = Text.assemble(
            (f"{self._pages:,} pages done", "bold"),
            f" · {queued:,} queued · ",
            (f"{self._bad:,} bad", "red" if self._bad else ""),
            f" · {rate:,.0f}/s",
        )
        self._live.update(line, refresh=True)

    def _close(self) -> None:
        self._timer.stop()
        self._live.stop()
