"""The stock spider with scrapy-playwright, which reads each page once its network is idle."""

import shutil
from typing import ClassVar
from urllib.parse import urlparse

from scrapy import Request
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule

_HANDLER = "scrapy_playwright.handler.ScrapyPlaywrightDownloadHandler"
_IN_BROWSER = {"playwright": True, "playwright_page_goto_kwargs": {"wait_until": "networkidle"}}


def in_browser(request, response):
    return request.replace(meta=request.meta | _IN_BROWSER)


class RenderingSpider(CrawlSpider):
    name = "rendering"
    rules = (Rule(LinkExtractor(), callback="parse_start_url", follow=True, process_request=in_browser),)
    custom_settings: ClassVar = {
        "DOWNLOAD_HANDLERS": {"http": _HANDLER},
        "PLAYWRIGHT_LAUNCH_OPTIONS": {"executable_path": shutil.which("chromium")},
    }

    def __init__(self, url):
        super().__init__(start_urls=[url], allowed_domains=[urlparse(url).hostname])

    async def start(self):
        yield Request(self.start_urls[0], meta=_IN_BROWSER)

    def parse_start_url(self, response):
        yield {"url": response.url.partition("#")[0]}
