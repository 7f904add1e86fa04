"""Scrapy's log, without the cost of the lines that nobody will see."""

import logging
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.logformatter import LogFormatter

from sitemapper.model.text import without_commands


class QuietLogFormatter(LogFormatter):
    """Scrapy builds a debug record for every response and item, and only its handler drops them."""

    def __init__(self, shows_debug: bool) -> None:
        self._shows_debug = shows_debug

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler.settings["LOG_LEVEL"] in ("DEBUG", logging.DEBUG))

    def crawled(self, *args: Any) -> Any:
        return super().crawled(*args) if self._shows_debug else None

    def scraped(self, *args: Any) -> Any:
        if not self._shows_debug:
            return None
        item, *others = args
        return super().scraped(without_commands(str(item)), *others)
