"""How components find the parts of a crawl: the spider registers each as an add-on of its crawler."""

from typing import TypeVar

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

Part = TypeVar("Part")


def register(crawler: Crawler, *parts: object) -> None:
    crawler.addons.addons.extend(parts)


def part_of(crawler: Crawler, cls: type[Part]) -> Part:
    """Return the crawl's part of this class.

    Under any other spider there is none, and NotConfigured switches off the component that asks.
    """
    part = crawler.get_addon(cls)
    if part is None:
        raise NotConfigured
    return part
