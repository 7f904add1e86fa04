"""Reading as much of a response's body as somebody needs."""

import asyncio
from contextlib import suppress
from typing import Self

import aiohttp
from scrapy import Request
from scrapy.crawler import Crawler

from sitemapper.handlers.failures import FetchError, too_large
from sitemapper.middlewares.requests import kind_of, wants_whole_body
from sitemapper.model.verdicts import Kind
from sitemapper.parsing.media import SNIFF_LENGTH, VAGUE_TYPES, media_type
from sitemapper.parsing.responses import needs_body

# An unwanted body up to this size is read anyway, which costs less than a new connection.
_WORTH_DRAINING = 64 * 1024
_DRAINING_TIME = 0.1
# Seconds to spend on a body that only the cache wants: it may be a stream with no end.
_CACHING_TIME = 2


class BodyReader:
    def __init__(self, max_size: int, is_caching: bool) -> None:
        self._max_size = max_size
        self._is_caching = is_caching

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler.settings.getint("DOWNLOAD_MAXSIZE"), crawler.settings.getbool("HTTPCACHE_ENABLED"))

    async def read(self, reply: aiohttp.ClientResponse, request: Request) -> tuple[bytes, str]:
        """The body, or just its beginning, and its media type."""
        content_type, kind = reply.headers.getall("Content-Type", [""])[-1], kind_of(request)
        media, first = media_type(content_type), b""
        succeeded = reply.status // 100 == 2
        if succeeded and kind is Kind.PAGE and media in VAGUE_TYPES:
            while len(first) < SNIFF_LENGTH and (chunk := await reply.content.readany()):
                first += chunk
            media = media_type(content_type, first)
        if wants_whole_body(request) or (succeeded and (kind is None or needs_body(kind, media))):
            return await self._read_all(reply, request, first), media
        if self._is_caching:
            # The cache may later answer somebody who needs the body, so it gets all of it or nothing.
            with suppress(FetchError, aiohttp.ClientError, OSError):
                async with asyncio.timeout(_CACHING_TIME):
                    return await self._read_all(reply, request, first), media
            request.meta["dont_cache"] = True
        elif reply.content_length is not None and reply.content_length <= _WORTH_DRAINING:
            await _drain(reply)
        return first[:SNIFF_LENGTH], media

    async def _read_all(self, reply: aiohttp.ClientResponse, request: Request, first: bytes) -> bytes:
        """aiohttp decompresses as we read, so the limit holds for what a small body swells to."""
        chunks, size = [first], len(first)
        max_size = request.meta.get("download_maxsize", self._max_size)
        while chunk := await reply.content.readany():
            chunks.append(chunk)
            size += len(chunk)
            if 0 < max_size < max(size, reply.content_length or 0):
                raise too_large(max_size, reply.status)
        return b"".join(chunks)


async def _drain(reply: aiohttp.ClientResponse) -> None:
    """The status is known, so nothing that happens to the body counts."""
    with suppress(aiohttp.ClientError, OSError):
        async with asyncio.timeout(_DRAINING_TIME):
            while not reply.content.is_eof() and await reply.content.readany():
                pass
