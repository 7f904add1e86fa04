"""`scrapy runspider`, with a summary and an exit status for subclasses of the sitemap spider."""

import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from scrapy import Spider
from scrapy.commands import runspider
from scrapy.utils.spider import iter_spider_classes

from sitemapper.cli.scrapy_command import SiteCommand


class Command(SiteCommand, runspider.Command):
    def find_spider(self, name: str) -> type[Spider] | None:
        path = Path(name).resolve()
        if not (path.is_file() and path.suffix in (".py", ".pyw")):
            return None
        sys.path.insert(0, str(path.parent))
        try:
            with suppress(ImportError, ValueError, IndexError):
                return [*iter_spider_classes(import_module(path.stem))][-1]
        finally:
            sys.path.remove(str(path.parent))
        return None
