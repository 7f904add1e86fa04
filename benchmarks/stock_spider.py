"""The peer that a Scrapy user would write first."""

from urllib.parse import urlparse

from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule


class StockSpider(CrawlSpider):
    name = "stock"
    rules = (Rule(LinkExtractor(), callback="parse_start_url", follow=True),)

    def __init__(self, url):
        super().__init__(start_urls=[url], allowed_domains=[urlparse(url).hostname])

    def parse_start_url(self, response):
        yield {"url": response.url.partition("#")[0]}
