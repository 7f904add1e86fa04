"""Answering for a local folder, with no server."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import HtmlResponse, Response
from scrapy.responsetypes import responsetypes

from sitemapper.addons import part_of
from sitemapper.crawling.plan import Plan
from sitemapper.folders.folder import Failure, FileResponse, LocalFolder, answer
from sitemapper.handlers.failures import FetchError
from sitemapper.middlewares.requests import is_crawl_request, kind_of, wants_whole_body
from sitemapper.model.urls import MAX_HOPS, request_url
from sitemapper.model.verdicts import Kind
from sitemapper.parsing.http.media import HTML_TYPES
from sitemapper.parsing.responses import ALIAS_STATUS


class FolderMiddleware:
    def __init__(self, folder: LocalFolder, max_size: int, renders: bool) -> None:
        self._folder = folder
        self._max_size = max_size
        self._renders = renders

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        plan = part_of(crawler, Plan)
        if plan.folder is None:
            raise NotConfigured
        return cls(plan.folder, crawler.settings.getint("DOWNLOAD_MAXSIZE"), plan.options.render)

    def process_request(self, request: Request) -> Response | None:
        if request.url not in self._folder.scope:
            return None
        # The files are at hand, and may have changed.
        request.meta["dont_cache"] = True
        url, kind = request_url(request.url), None if wants_whole_body(request) else kind_of(request)
        found = answer(self._folder, url, kind, self._max_size)
        if self._renders and "?" in url and kind_of(request) is Kind.PAGE:
            found = self._with_query(url, found)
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

    def _with_query(self, url: str, found: FileResponse | Failure) -> FileResponse | Failure:
        """Keep the query of a page that has scripts, as they may choose what it shows by that."""
        if isinstance(found, Failure) or found.status != ALIAS_STATUS:
            return found
        file = found.headers["location"]
        page = answer(self._folder, file, Kind.PAGE, self._max_size)
        if isinstance(page, Failure) or b"<script" not in page.body.lower():
            return found
        whole = f"{file}?{url.partition('?')[2]}"
        return page if whole == url else FileResponse(ALIAS_STATUS, {"location": whole})
