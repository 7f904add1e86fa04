"""A crawl or an export as a process of its own, since Scrapy's reactor runs only once in each."""

import json
import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Any

from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.settings import Settings

from sitemapper.analysis.site import Site
from sitemapper.api.messages import encode_error
from sitemapper.cli.console.reporter import Reporter
from sitemapper.cli.console.runner import ProgressCounter, Runner
from sitemapper.cli.settings import own_settings, quieten
from sitemapper.crawling.run import OutputLog
from sitemapper.feeds.setup import export
from sitemapper.model.errors import SitemapperError, as_named


class Channel:
    """Takes standard output for itself; whatever else is printed goes to standard error."""

    def __init__(self) -> None:
        self._descriptor = os.dup(sys.stdout.fileno())
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def send(self, **event: object) -> None:
        try:
            with open(self._descriptor, "w", closefd=False) as stream:
                print(json.dumps(event), file=stream)
        except BrokenPipeError:
            # The parent is gone, so nobody waits for this crawl.
            os._exit(SitemapperError.exit_status)


class ChannelReporter(Reporter):
    shows_progress = False

    def __init__(self, crawler: Crawler, channel: Channel) -> None:
        super().__init__(as_named)
        self._channel = channel
        self._counter = ProgressCounter(crawler, lambda counts: channel.send(counts=counts._asdict()))

    def tell(self, message: str, level: int = logging.INFO) -> None:
        self._channel.send(note=message)

    def report_outputs(self, outputs: OutputLog) -> None:
        """The parent named them."""

    def complain(self, error: SitemapperError) -> None:
        self._channel.send(error=encode_error(error))


SiteOpener = Callable[[dict[str, Any]], AbstractContextManager[Site]]


@contextmanager
def _open_last(arguments: dict[str, Any]) -> Iterator[Site]:
    site = Site.open(Path(arguments["db"]), **arguments)
    with closing(site.database):
        yield site


def main(task: str, open_site: SiteOpener = _open_last) -> int:
    channel, given = Channel(), json.load(sys.stdin)
    settings = own_settings()
    settings.setdict(given["settings"], "cmdline")
    quieten(settings)
    if task == "export":
        return _export(open_site(given["arguments"]), settings, channel)
    try:
        process = AsyncCrawlerProcess(settings)
        crawler = process.create_crawler("sitemap")
        return Runner(process, crawler, ChannelReporter(crawler, channel)).run(given["arguments"])
    # Scrapy raises whatever a bad setting leads to.
    except Exception as error:
        channel.send(error=encode_error(SitemapperError(f"the crawl could not run: {error!r}")))
        return SitemapperError.exit_status


def _export(opening: AbstractContextManager[Site], settings: Settings, channel: Channel) -> int:
    try:
        with opening as site:
            failures = export(site, settings).all_failures()
    except SitemapperError as error:
        failures = [error]
    for failure in failures:
        channel.send(error=encode_error(failure))
    return SitemapperError.exit_status if failures else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
