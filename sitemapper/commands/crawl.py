"""`scrapy crawl`, with a summary and an exit status for the sitemap spider and its subclasses."""

import argparse
import sys
from contextlib import suppress

from scrapy import Spider
from scrapy.commands import crawl
from scrapy.utils.project import inside_project

from sitemapper.cli.process import exit_on_interrupt
from sitemapper.cli.scrapy_command import SiteCommand, refuse
from sitemapper.model.errors import UsageError


class Command(SiteCommand, crawl.Command):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.settings is not None
        malformed = [argument for argument in opts.spargs if "=" not in argument]
        if malformed and self._names_our_spider(args):
            refuse(UsageError(f"-a takes NAME=VALUE, not {malformed[0].partition(':')[0]!r}"))
        super().process_options(args, opts)
        # Scrapy leaves out its own command where there is no project, but not one that stands in for it.
        if not (inside_project() or self.settings.getlist("SPIDER_MODULES")):
            print("The crawl command is not available from this location. Run it from within a project.")
            sys.exit(2)
        # A subclass's author expects Scrapy's log, and their own lines in it.
        if self._names_our_spider(args):
            from sitemapper.cli.settings import quieten

            exit_on_interrupt()
            quieten(self.settings)

    def find_spider(self, name: str) -> type[Spider] | None:
        assert self.crawler_process
        with suppress(KeyError):
            return self.crawler_process.spider_loader.load(name)
        return None

    def _names_our_spider(self, args: list[str]) -> bool:
        """Whether it is known, before any spider is loaded, that the sitemap spider itself is to run."""
        modules = self.settings.getlist("SPIDER_MODULES") if self.settings else []
        return args == ["sitemap"] and any(each.startswith("sitemapper.spiders") for each in modules)
