"""Live progress on a terminal."""

from rich.console import Console
from rich.live import Live
from rich.text import Text
from scrapy import signals
from scrapy.crawler import Crawler

from sitemapper.cli.console.counter import Counts, ProgressCounter


class Progress:
    def __init__(self, crawler: Crawler) -> None:
        self._live = Live(
            console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False
        )
        crawler.signals.connect(self._live.start, signals.spider_opened)
        self._counter = ProgressCounter(crawler, self._show)
        crawler.signals.connect(self._live.stop, signals.spider_closed)

    def _show(self, counts: Counts) -> None:
        line = Text.assemble(
            (f"{counts.pages:,} pages done", "bold"),
            f" · {counts.queued:,} queued · ",
            (f"{counts.bad:,} bad", "red" if counts.bad else ""),
            f" · {counts.rate:,.0f}/s",
        )
        self._live.update(line, refresh=True)
