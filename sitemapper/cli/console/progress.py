"""Counting a crawl as it goes, and showing that on a terminal."""

import time
from typing import TYPE_CHECKING, NamedTuple

from sitemapper.items import Resource
from sitemapper.model.verdicts import BAD, Kind, Verdict

if TYPE_CHECKING:
    from rich.live import Live

INTERVAL = 0.2


class Counts(NamedTuple):
    pages: int
    queued: int
    bad: int
    # URLs a second.
    rate: float


class Tally:
    def __init__(self) -> None:
        self._pages = self._bad = self._done = 0
        self._began = time.monotonic()

    def add(self, item: object) -> None:
        if isinstance(item, Resource) and item.verdict is not Verdict.SKIPPED:
            self._done += 1
            self._pages += item.kind is Kind.PAGE
            self._bad += item.verdict in BAD

    def counts(self, queued: int) -> Counts:
        rate = self._done / max(time.monotonic() - self._began, INTERVAL)
        return Counts(self._pages, queued, self._bad, rate)


class ProgressLine:
    def __init__(self) -> None:
        self._live: Live | None = None

    def show(self, counts: Counts) -> None:
        # Imported late, as a small folder is checked before there is anything to show.
        from rich.console import Console
        from rich.live import Live
        from rich.text import Text

        if not self._live:
            console = Console(stderr=True)
            self._live = Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False)
            self._live.start()
        line = Text.assemble(
            (f"{counts.pages:,} pages done", "bold"),
            f" · {counts.queued:,} queued · ",
            (f"{counts.bad:,} bad", "red" if counts.bad else ""),
            f" · {counts.rate:,.0f}/s",
        )
        self._live.update(line, refresh=True)

    def close(self) -> None:
        if self._live:
            self._live.stop()
