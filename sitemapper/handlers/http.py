"""The download handler for http and https."""

import asyncio
from contextlib import suppress
from time import monotonic
from urllib.parse import quote_from_bytes

import aiohttp
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Headers, HtmlResponse, Response
from yarl import URL

from sitemapper.addons import Fetching, kind_of
from sitemapper.crawling.stored import NOT_MODIFIED
from sitemapper.handlers.failures import diagnose, too_large
from sitemapper.model.urls import hostname_of, resolve
from sitemapper.model.verdicts import Kind
from sitemapper.parsing.media import HTML_TYPES, SNIFF_LENGTH, VAGUE_TYPES, media_type
from sitemapper.parsing.responses import needs_body

# An unwanted body up to this size is read anyway, which costs less than a new connection.
_WORTH_DRAINING = 64 * 1024
_DRAINING_TIME = 0.1
_MAX_HEADER_SIZE = 256 * 1024
_ASCII = bytes(range(0x20, 0x7F))


class HttpHandler(BaseDownloadHandler):
    """Unlike Scrapy's own, it reads only the bodies that hold links, and tells each failure's cause."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._fetching = Fetching.of(crawler)
        self._max_size = crawler.settings.getint("DOWNLOAD_MAXSIZE")
        keeps_cookies = crawler.settings.getbool("COOKIES_ENABLED")
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, resolver=self._fetching.guard, use_dns_cache=False),
            # "unsafe" lets a site at an IP address set cookies.
            cookie_jar=aiohttp.CookieJar(unsafe=True, quote_cookie=False)
            if keeps_cookies
            else aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),
            max_line_size=_MAX_HEADER_SIZE,
            max_field_size=_MAX_HEADER_SIZE,
        )

    async def download_request(self, request: Request) -> Response:
        async with self._fetching.paces.of(request.url):
            try:
                async with asyncio.timeout(self._fetching.plan.options.timeout):
                    return await self._exchange(request)
            except (aiohttp.ClientError, OSError, ValueError) as error:
                raise diagnose(error) from error

    async def close(self) -> None:
        await self._session.close()
        await self._fetching.guard.close()

    async def _exchange(self, request: Request) -> Response:
        guard, credentials = self._fetching.guard, self._fetching.credentials
        url = self._fetching.plan.served_url(request.url)
        await guard.vet(url)
        # The proxy was chosen for the public address, and seldom reaches a preview.
        if proxy := request.meta.get("proxy") if url == request.url else None:
            guard.proxies.add(hostname_of(proxy))
        headers = dict(request.headers.to_tuple_list()) | credentials.headers_for(url)
        proxy_login = headers.pop("Proxy-Authorization", None)
        began = monotonic()
        async with self._session.request(
            request.method,
            URL(url, encoded=True),
            headers=headers,
            data=request.body or None,
            allow_redirects=False,
            ssl=credentials.tls_for(url),
            proxy=proxy,
            proxy_headers={"Proxy-Authorization": proxy_login} if proxy_login else None,
        ) as reply:
            request.meta["download_latency"] = monotonic() - began
            body, media = await self._read(reply, kind_of(request))
        # Rules look only at HTML responses, and a 304 may stand for one.
        response_class = HtmlResponse if media in HTML_TYPES or reply.status == NOT_MODIFIED else Response
        response = response_class(request.url, status=reply.status, headers=_headers(reply), body=body)
        if url != request.url and (location := response.headers.get("Location")):
            response.headers["Location"] = self._fetching.plan.public_url(
                resolve(location.decode(), url) or location.decode()
            )
        return response

    async def _read(self, reply: aiohttp.ClientResponse, kind: Kind | None) -> tuple[bytes, str]:
        content_type = reply.headers.getall("Content-Type", [""])[-1]
        media, body = media_type(content_type), bytearray()
        succeeded = reply.status // 100 == 2
        if succeeded and kind is Kind.PAGE and media in VAGUE_TYPES:
            while len(body) < SNIFF_LENGTH and (chunk := await reply.content.readany()):
                body += chunk
            media = media_type(content_type, bytes(body))
        if succeeded and (kind is None or needs_body(kind, media)):
            return await self._read_all(reply, body), media
        if reply.content_length is not None and reply.content_length <= _WORTH_DRAINING:
            await _drain(reply)
        return bytes(body[:SNIFF_LENGTH]), media

    async def _read_all(self, reply: aiohttp.ClientResponse, first: bytearray) -> bytes:
        """aiohttp decompresses as we read, so the limit holds for what a small body swells to."""
        chunks, size = [bytes(first)], len(first)
        while chunk := await reply.content.readany():
            chunks.append(chunk)
            size += len(chunk)
            if 0 < self._max_size < max(size, reply.content_length or 0):
                raise too_large(self._max_size, reply.status)
        return b"".join(chunks)


async def _drain(reply: aiohttp.ClientResponse) -> None:
    """The status is known, so nothing that happens to the body counts."""
    with suppress(aiohttp.ClientError, OSError):
        async with asyncio.timeout(_DRAINING_TIME):
            while not reply.content.is_eof() and await reply.content.readany():
                pass


def _headers(reply: aiohttp.ClientResponse) -> Headers:
    headers = Headers()
    for name, value in reply.raw_headers:
        if name.lower() == b"location":
            # Browsers send back the very bytes that they were given.
            headers.appendlist(name, quote_from_bytes(value, _ASCII))
        elif name.lower() != b"content-encoding":
            headers.appendlist(name, value)
    return headers
