"""What `scrapy crawl` and `runspider` share. In commands/, Scrapy would take it for a command."""

import argparse
import sys
from abc import ABC, abstractmethod
from copy import copy
from typing import NoReturn

from scrapy import Spider
from scrapy.commands import BaseRunSpiderCommand
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings
from scrapy.utils.conf import feed_process_params_from_cli

from sitemapper.cli.process import exit_on_interrupt
from sitemapper.model.errors import UsageError


class SiteCommand(BaseRunSpiderCommand, ABC):
    """The base of both commands.

    Every Scrapy command on the machine imports this, so the rest of the package is imported late. No spider
    is loaded sooner than Scrapy would load it, as its module may count on the reactor or on `-s`.
    """

    @abstractmethod
    def find_spider(self, name: str) -> type[Spider] | None:
        """Return the named spider's class. None if there is none, which Scrapy's own command explains."""

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        # What the outputs mean depends on the spider's class, so they are read once that is loaded.
        self._given = copy(opts)
        opts.output = opts.overwrite_output = None
        super().process_options(args, opts)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        found = self.find_spider(args[0]) if len(args) == 1 else None
        ours = sys.modules.get("sitemapper.spiders.sitemap")
        if not (found and ours and issubclass(found, ours.SitemapSpider)):
            self._add_scrapys_feeds()
            super().run(args, opts)  # type: ignore[safe-super]
            return
        from sitemapper.cli.console.messages import as_argument
        from sitemapper.cli.console.reporter import Reporter
        from sitemapper.cli.console.runner import Runner

        exit_on_interrupt()
        assert self.settings is not None
        of_spider = self.settings.copy()
        found.update_settings(of_spider)
        try:
            self._add_our_feeds(of_spider)
            process = self._asyncio_process(of_spider)
        except UsageError as error:
            refuse(error)
        self.exitcode = Runner(process, process.create_crawler(found), Reporter(as_argument)).run(opts.spargs)

    def _asyncio_process(self, of_spider: Settings) -> AsyncCrawlerProcess:
        """Return Scrapy's process, or one in its place if the project's settings chose the older kind."""
        from sitemapper.spiders.setup import check_reactor

        if isinstance(self.crawler_process, AsyncCrawlerProcess):
            return self.crawler_process
        check_reactor(of_spider)
        assert self.settings is not None
        for name in ("TWISTED_REACTOR", "ASYNCIO_EVENT_LOOP"):
            self.settings.set(name, of_spider[name], "cmdline")
        return AsyncCrawlerProcess(self.settings)

    def _add_scrapys_feeds(self) -> None:
        assert self.settings is not None
        if self._given.output or self._given.overwrite_output:
            feeds = feed_process_params_from_cli(
                self.settings, self._given.output, overwrite_output=self._given.overwrite_output
            )
            self.settings.set("FEEDS", feeds, "cmdline")

    def _add_our_feeds(self, of_spider: Settings) -> None:
        """Scrapy would take sitemap.xml for a dump of items, and knows none of our other formats."""
        from sitemapper.feeds.exporters import known_formats
        from sitemapper.feeds.outputs import parse_outputs

        assert self.settings is not None
        formats = known_formats(of_spider)
        feeds = parse_outputs(self._given.output or [], formats, overwrite=False)
        feeds |= parse_outputs(self._given.overwrite_output or [], formats)
        if feeds:
            self.settings.set("FEEDS", self.settings.getdict("FEEDS") | feeds, "cmdline")
        self.settings.set("SITEMAPPER_PRINT", "txt", "command")


def refuse(error: UsageError) -> NoReturn:
    from sitemapper.cli.console.messages import as_argument, complain

    complain(error, as_argument)
    sys.exit(error.exit_status)
