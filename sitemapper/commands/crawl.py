"""`scrapy crawl`, with a summary and an exit status for the sitemap spider."""

import argparse
import sys

from scrapy.commands import crawl
from scrapy.crawler import AsyncCrawlerProcess

from sitemapper.cli.console.messages import as_argument, complain
from sitemapper.cli.console.runner import Runner, quieten
from sitemapper.feeds.outputs import known_formats, parse_outputs
from sitemapper.model.errors import UsageError

_SPIDER = ["sitemap"]


class Command(crawl.Command):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        if args != _SPIDER:
            super().process_options(args, opts)
            return
        # Scrapy would take sitemap.xml for a dump of items, so the outputs are read here.
        appended, replaced = opts.output or [], opts.overwrite_output or []
        opts.output = opts.overwrite_output = None
        try:
            if malformed := [argument for argument in opts.spargs if "=" not in argument]:
                raise UsageError(f"-a takes NAME=VALUE, not {malformed[0].partition(':')[0]!r}")
            super().process_options(args, opts)
            self._add_feeds(appended, replaced)
        except UsageError as error:
            complain(error, as_argument)
            sys.exit(error.exit_status)

    def _add_feeds(self, appended: list[str], replaced: list[str]) -> None:
        assert self.settings is not None
        formats = known_formats(self.settings)
        feeds = parse_outputs(appended, formats, overwrite=False) | parse_outputs(replaced, formats)
        self.settings.set("FEEDS", self.settings.getdict("FEEDS") | feeds, "cmdline")
        self.settings.set("SITEMAPPER_PRINT", "txt", "command")
        quieten(self.settings)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if args != _SPIDER or not isinstance(self.crawler_process, AsyncCrawlerProcess):
            super().run(args, opts)
            return
        crawler = self.crawler_process.create_crawler(args[0])
        self.exitcode = Runner(self.crawler_process, crawler, as_argument).run(opts.spargs)
