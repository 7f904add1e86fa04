"""`scrapy crawl`, with a summary and an exit status for the sitemap spider and its subclasses."""

from contextlib import suppress

from scrapy import Spider
from scrapy.commands import crawl
from scrapy.spiderloader import get_spider_loader

from sitemapper.cli.scrapy_command import SiteCommand


class Command(SiteCommand, crawl.Command):
    def find_spider(self, name: str) -> type[Spider] | None:
        assert self.settings is not None
        with suppress(KeyError, ImportError, SyntaxError):
            return get_spider_loader(self.settings).load(name)
        return None
