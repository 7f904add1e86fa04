"""`scrapy runspider`, with a summary and an exit status for subclasses of the sitemap spider."""

import argparse
import os

from scrapy import Spider
from scrapy.commands import runspider
from scrapy.exceptions import UsageError
from scrapy.utils.spider import iter_spider_classes

from sitemapper.cli.scrapy_command import SiteCommand


class Command(SiteCommand, runspider.Command):
    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        # Importing the file may change the current folder, after which Scrapy looks for it again.
        super().run([os.path.abspath(each) if os.path.isfile(each) else each for each in args], opts)

    def find_spider(self, name: str) -> type[Spider] | None:
        # Imported late, as every Scrapy command on the machine imports this module.
        from sitemapper.scrapy_internals import import_spider_file

        if not os.path.isfile(name):
            return None
        try:
            module = import_spider_file(name)
        except (ImportError, ValueError) as error:
            raise UsageError(f"Unable to load {name!r}: {error}\n") from error
        return next(reversed([*iter_spider_classes(module)]), None)
