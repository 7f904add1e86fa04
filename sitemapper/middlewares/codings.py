"""Decoding what a user's own download handler brings."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.responsetypes import responsetypes

from sitemapper.handlers.content import decode_whole
from sitemapper.handlers.failures import CUT_BODY, FetchError
from sitemapper.middlewares.requests import is_crawl_request
from sitemapper.model.verdicts import Reason
from sitemapper.parsing.http.codings import codings_of, is_known


class CodingMiddleware:
    """Decodes a body and fails it if it is cut. It comes before Scrapy's, which passes a cut one on."""

    def __init__(self, max_size: int) -> None:
        self._max_size = max_size

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler.settings.getint("DOWNLOAD_MAXSIZE"))

    def process_response(self, request: Request, response: Response) -> Response:
        if not is_crawl_request(request) or response.status // 100 != 2:
            return response
        if {"dataloss", "download_stopped"} & {*response.flags}:
            raise FetchError(Reason.CONNECTION_FAILED, CUT_BODY)
        codings = codings_of(b",".join(response.headers.getlist("Content-Encoding")).decode("latin-1"))
        if not codings or not is_known(codings):
            return response
        body = decode_whole(response.body, codings, self._max_size, response.status)
        del response.headers["Content-Encoding"]
        cls = responsetypes.from_args(response.headers, response.url, body=body)
        return cls(response.url, response.status, response.headers, body, response.flags)
