"""Sending a request elsewhere than its URL says: to a preview server, or to a path with a secret in it."""

from typing import Self
from urllib.parse import quote_from_bytes

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from sitemapper.addons import part_of
from sitemapper.crawling.plan import Plan
from sitemapper.middlewares.requests import URL_KEY, is_crawl_request
from sitemapper.model.urls import PRINTABLE_ASCII, resolve
from sitemapper.scrapy_internals import download_directly


class PreviewMiddleware:
    """Downloads from the real URL. It comes last, so that every other component sees only public URLs."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._plan = part_of(crawler, Plan)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        plan = part_of(crawler, Plan)
        if not (plan.preview or plan.secrets):
            raise NotConfigured
        return cls(crawler)

    async def process_request(self, request: Request) -> Response | None:
        url = self._plan.sent_url(request.url)
        if url == request.url:
            return None
        sent = request.replace(
            url=url, meta=request.meta | {URL_KEY: url if is_crawl_request(request) else None}
        )
        if self._plan.preview:
            # The proxy was chosen for the public address, and seldom reaches a preview.
            sent.meta["proxy"] = None
            sent.headers.pop("Proxy-Authorization", None)
        response = (await download_directly(self._crawler, sent)).replace(url=request.url)
        if location := response.headers.get("Location"):
            href = quote_from_bytes(location, PRINTABLE_ASCII)
            response.headers["Location"] = self._plan.public_url(resolve(href, url) or href)
        return response
