"""The least that a crawl on Scrapy can do: it is given every URL, and reads none of the answers."""

from pathlib import Path

from scrapy import Request, Spider


class FetchingSpider(Spider):
    name = "fetching"
    # Scrapy at its quickest, with every optional component off.
    custom_settings = {  # noqa: RUF012
        "DOWNLOAD_HANDLERS_BASE": {"http": "scrapy.core.downloader.handlers._aiohttp.AiohttpDownloadHandler"},
        "DOWNLOADER_MIDDLEWARES_BASE": {},
        "SPIDER_MIDDLEWARES_BASE": {},
        "EXTENSIONS_BASE": {},
        "CONCURRENT_ITEMS": 1,
        "CONCURRENT_REQUESTS_PER_DOMAIN": 8,
        "SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.ScrapyPriorityQueue",
        "WARN_ON_GENERATOR_RETURN_VALUE": False,
    }

    async def start(self):
        for url in Path(self.urls).read_text().splitlines():
            yield Request(url, dont_filter=True)

    def parse(self, response):
        if response.status == 200:
            print(response.url)
