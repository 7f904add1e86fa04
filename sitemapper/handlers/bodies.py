"""Reading as much of a response's body as somebody needs."""

import asyncio
from contextlib import suppress
from typing import Self

import aiohttp
from scrapy import Request
from scrapy.crawler import Crawler

from sitemapper.handlers.content import codings_in, read_whole
from sitemapper.handlers.failures import FetchError
from sitemapper.middlewares.requests import ANCHORS_KEY, kind_of, wants_whole_body
from sitemapper.model.verdicts import Kind, carries_content
from sitemapper.parsing.http.codings import decode
from sitemapper.parsing.http.media import HTML_TYPES, SNIFF_LENGTH, VAGUE_TYPES, media_type
from sitemapper.parsing.responses import needs_body

# An unwanted body up to this size is read anyway, which costs less than a new connection.
_WORTH_DRAINING = 64 * 1024
_DRAINING_TIME = 0.1
# Seconds to spend on a body that only the cache wants: it may be a stream with no end.
_CACHING_TIME = 2
_MAX_SNIFFED = 256 * 1024


class BodyReader:
    def __init__(self, max_size: int, is_caching: bool) -> None:
        self._max_size = max_size
        self._is_caching = is_caching

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler.settings.getint("DOWNLOAD_MAXSIZE"), crawler.settings.getbool("HTTPCACHE_ENABLED"))

    async def read(self, reply: aiohttp.ClientResponse, request: Request) -> tuple[bytes, str]:
        """Return the decoded body, or just its beginning, and its media type."""
        content_type, kind = reply.headers.getall("Content-Type", [""])[-1], kind_of(request)
        media, first, beginning = media_type(content_type), b"", b""
        max_size = request.meta.get("download_maxsize", self._max_size)
        has_content = carries_content(reply.status)
        if has_content and kind is Kind.PAGE and media in VAGUE_TYPES:
            first, beginning = await _read_beginning(reply)
            media = media_type(content_type, beginning)
        if wants_whole_body(request) or (has_content and (kind is None or needs_body(kind, media))):
            return await read_whole(reply, max_size, first), media
        # The cache may later answer somebody who needs the body, so it gets all of it or nothing.
        if self._is_caching or (ANCHORS_KEY in request.meta and has_content and media in HTML_TYPES):
            with suppress(FetchError, aiohttp.ClientError, OSError):
                async with asyncio.timeout(request.meta.get(ANCHORS_KEY, _CACHING_TIME)):
                    return await read_whole(reply, max_size, first), media
            request.meta["dont_cache"] = True
        elif reply.content_length is not None and reply.content_length <= _WORTH_DRAINING:
            await _drain(reply)
        return beginning, media


async def _read_beginning(reply: aiohttp.ClientResponse) -> tuple[bytes, bytes]:
    """Read enough of the body to tell its type. Return the bytes as they came, and their decoded start."""
    codings, first, content = codings_in(reply), b"", b""
    while (
        len(content) < SNIFF_LENGTH and len(first) < _MAX_SNIFFED and (chunk := await reply.content.readany())
    ):
        first += chunk
        content = decode(first, codings, _MAX_SNIFFED).content
    return first, content[:SNIFF_LENGTH]


async def _drain(reply: aiohttp.ClientResponse) -> None:
    """Read and discard the body, to keep the connection. Errors are ignored, as the status is known."""
    with suppress(aiohttp.ClientError, OSError):
        async with asyncio.timeout(_DRAINING_TIME):
            while not reply.content.is_eof() and await reply.content.readany():
                pass
