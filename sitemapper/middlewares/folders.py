"""Answering for a local folder, with no server."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import HtmlResponse, Response
from scrapy.responsetypes import responsetypes

from sitemapper.addons import part_of
from sitemapper.crawling.plan import Plan
from sitemapper.folders.folder import Failure, LocalFolder, answer
from sitemapper.handlers.failures import FetchError
from sitemapper.middlewares.requests import is_crawl_request, kind_of, wants_whole_body
from sitemapper.model.urls import MAX_HOPS, request_url
from sitemapper.parsing.http.media import HTML_TYPES


class FolderMiddleware:
    def __init__(self, folder: LocalFolder, max_size: int) -> None:
        self._folder = folder
        self._max_size = max_size

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        folder = part_of(crawler, Plan).folder
        if folder is None:
            raise NotConfigured
        return cls(folder, crawler.settings.getint("DOWNLOAD_MAXSIZE"))

    def process_request(self, request: Request) -> Response | None:
        if request.url not in self._folder.scope:
            return None
        # The files are at hand, and may have changed.
        request.meta["dont_cache"] = True
        url, kind = request_url(request.url), None if wants_whole_body(request) else kind_of(request)
        found = answer(self._folder, url, kind, self._max_size)
        # No other middleware would take a user's own request to the file's one address.
        for _ in range(0 if is_crawl_request(request) else MAX_HOPS):
            if isinstance(found, Failure) or found.headers.get("location", "") not in self._folder.scope:
                break
            url = request_url(found.headers["location"])
            found = answer(self._folder, url, kind, self._max_size)
        if isinstance(found, Failure):
            raise FetchError(*found)
        media = found.headers.get("content-type", "")
        response_class = HtmlResponse if media in HTML_TYPES else responsetypes.from_mimetype(media)
        return response_class(url, found.status, found.headers, found.body)
