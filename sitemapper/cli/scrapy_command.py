"""What `scrapy crawl` and `runspider` share. In commands/, Scrapy would take it for a command."""

import argparse
import sys
from abc import ABC, abstractmethod

from scrapy import Spider
from scrapy.commands import BaseRunSpiderCommand
from scrapy.crawler import AsyncCrawlerProcess

from sitemapper.cli.process import exit_on_interrupt
from sitemapper.model.errors import UsageError


class SiteCommand(BaseRunSpiderCommand, ABC):
    """The base of both commands.

    Every Scrapy command on the machine imports this, so the rest of the package is imported late.
    """

    _spider_class: type[Spider] | None = None

    @abstractmethod
    def find_spider(self, name: str) -> type[Spider] | None:
        """Return the named spider's class. None if there is none, which Scrapy's own command explains."""

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        restore_interrupts = exit_on_interrupt()
        # Scrapy would take sitemap.xml for a dump of items, so our spider's outputs are read here.
        found = self.find_spider(args[0]) if len(args) == 1 else None
        ours = sys.modules.get("sitemapper.spiders.sitemap")
        if not (found and ours and issubclass(found, ours.SitemapSpider)):
            restore_interrupts()
            super().process_options(args, opts)
            return
        from sitemapper.cli.console.messages import as_argument, complain

        self._spider_class = found
        appended, replaced = opts.output or [], opts.overwrite_output or []
        opts.output = opts.overwrite_output = None
        try:
            if malformed := [argument for argument in opts.spargs if "=" not in argument]:
                raise UsageError(f"-a takes NAME=VALUE, not {malformed[0].partition(':')[0]!r}")
            super().process_options(args, opts)
            self._add_feeds(found, appended, replaced)
        except UsageError as error:
            complain(error, as_argument)
            sys.exit(error.exit_status)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if not self._spider_class or not isinstance(self.crawler_process, AsyncCrawlerProcess):
            super().run(args, opts)  # type: ignore[safe-super]
            return
        from sitemapper.cli.console.messages import as_argument
        from sitemapper.cli.console.reporter import Reporter
        from sitemapper.cli.console.runner import Runner

        crawler = self.crawler_process.create_crawler(self._spider_class)
        self.exitcode = Runner(self.crawler_process, crawler, Reporter(as_argument)).run(opts.spargs)

    def _add_feeds(self, spider_class: type[Spider], appended: list[str], replaced: list[str]) -> None:
        from sitemapper.cli.settings import quieten
        from sitemapper.feeds.exporters import known_formats
        from sitemapper.feeds.outputs import parse_outputs

        assert self.settings is not None
        of_spider = self.settings.copy()
        spider_class.update_settings(of_spider)
        formats = known_formats(of_spider)
        if feeds := parse_outputs(appended, formats, overwrite=False) | parse_outputs(replaced, formats):
            self.settings.set("FEEDS", self.settings.getdict("FEEDS") | feeds, "cmdline")
        self.settings.set("SITEMAPPER_PRINT", "txt", "command")
        # A subclass's author expects Scrapy's log, and their own lines in it.
        if spider_class.__module__ == "sitemapper.spiders.sitemap":
            quieten(self.settings)
