"""Answering for a local folder, with no server."""

import os
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import HtmlResponse, Response
from scrapy.responsetypes import responsetypes

from sitemapper.addons import part_of
from sitemapper.crawling.folder import File, LocalFolder, Missing, Subfolder
from sitemapper.crawling.plan import Plan
from sitemapper.handlers.failures import FetchError, too_large
from sitemapper.middlewares.requests import is_crawl_request, kind_of, wants_whole_body
from sitemapper.model.urls import identity
from sitemapper.model.verdicts import Kind, Reason
from sitemapper.parsing.media import HTML_TYPES, SNIFF_LENGTH, media_type, media_type_of_file
from sitemapper.parsing.responses import ALIAS_STATUS, needs_body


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
        try:
            found = self._folder.look_up(identity(request.url))
            if isinstance(found, Subfolder) and not is_crawl_request(request):
                found = self._folder.look_up(found.url)
            match found:
                case Missing(hint):
                    raise FetchError(Reason.NOT_FOUND, hint, 404)
                case Subfolder(url):
                    return Response(request.url, 301, {"Location": url})
                case File(_, url) if url != request.url and is_crawl_request(request):
                    return Response(request.url, ALIAS_STATUS, {"Location": url})
                case File(path, url):
                    return self._read(path, url, None if wants_whole_body(request) else kind_of(request))
        except OSError as error:
            raise FetchError(Reason.UNREADABLE, error.strerror or "") from error

    def _read(self, path: str, url: str, kind: Kind | None) -> Response:
        with open(path, "rb", buffering=0) as file:
            body = file.read(SNIFF_LENGTH)
            media = media_type(media_type_of_file(path), body)
            size = os.fstat(file.fileno()).st_size
            if kind is None or needs_body(kind, media):
                if 0 < self._max_size < size:
                    raise too_large(self._max_size, 200)
                file.seek(0)
                body = file.readall()
        response_class = HtmlResponse if media in HTML_TYPES else responsetypes.from_mimetype(media)
        return response_class(url, headers={"Content-Type": media, "Content-Length": size}, body=body)
