"""The download handler for http and https."""

import asyncio
import ssl
from time import monotonic
from urllib.parse import quote_from_bytes

import aiohttp
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Headers, HtmlResponse, Response
from scrapy.responsetypes import responsetypes
from yarl import URL

from sitemapper.addons import part_of
from sitemapper.crawling.plan import Plan
from sitemapper.handlers.bodies import BodyReader
from sitemapper.handlers.failures import diagnose
from sitemapper.middlewares.addresses import AddressGuard
from sitemapper.model.errors import BadValue
from sitemapper.model.urls import PRINTABLE_ASCII, hostname_of
from sitemapper.options import Options
from sitemapper.parsing.media import HTML_TYPES

_MAX_HEADER_SIZE = 256 * 1024


class HttpHandler(BaseDownloadHandler):
    """Unlike Scrapy's own, it reads only the bodies that hold links, tells each failure's cause, and connects
    only to addresses that were vetted."""

    # Under CrawlerProcess, the event loop runs only once there is a request.
    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._plan, self._guard = part_of(crawler, Plan), part_of(crawler, AddressGuard)
        self._bodies = BodyReader.from_crawler(crawler)
        self._own_context = own_tls_context(self._plan.options)
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, resolver=self._guard, use_dns_cache=False),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),
            max_line_size=_MAX_HEADER_SIZE,
            max_field_size=_MAX_HEADER_SIZE,
        )

    async def download_request(self, request: Request) -> Response:
        try:
            async with asyncio.timeout(request.meta.get("download_timeout") or self._plan.options.timeout):
                return await self._exchange(request)
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise diagnose(error) from error

    async def close(self) -> None:
        await self._session.close()

    async def _exchange(self, request: Request) -> Response:
        url, headers = request.url, dict(request.headers.to_tuple_list())
        if proxy := request.meta.get("proxy"):
            self._guard.proxies.add(hostname_of(proxy))
        # Inside a tunnel, the login would go to the site; without one, the proxy reads the request itself.
        is_tunnelled = not (proxy and url.startswith("http:"))
        proxy_login = headers.pop("Proxy-Authorization", None) if is_tunnelled else None
        began = monotonic()
        async with self._session.request(
            request.method,
            URL(url, encoded=True),
            headers=headers,
            data=request.body or None,
            allow_redirects=False,
            ssl=self._tls_for(url),
            proxy=proxy,
            proxy_headers={"Proxy-Authorization": proxy_login} if proxy_login else None,
        ) as reply:
            request.meta["download_latency"] = monotonic() - began
            body, media = await self._bodies.read(reply, request)
        received = _headers(reply)
        cls = HtmlResponse if media in HTML_TYPES else responsetypes.from_args(received, url, body=body)
        return cls(url, status=reply.status, headers=received, body=body)

    def _tls_for(self, url: str) -> ssl.SSLContext | bool:
        verifies = self._plan.options.verify_certificates
        if verifies and self._own_context and self._plan.is_start_origin(url):
            return self._own_context
        return verifies


def own_tls_context(options: Options) -> ssl.SSLContext | None:
    """One that also trusts the user's own certificate authority."""
    if not options.ca_file:
        return None
    try:
        context = ssl.create_default_context()
        context.load_verify_locations(options.ca_file)
    except OSError as error:
        cause = "it holds no PEM certificate" if isinstance(error, ssl.SSLError) else error.strerror
        raise BadValue("ca_file", f"cannot read {options.ca_file}: {cause}") from None
    return context


def _headers(reply: aiohttp.ClientResponse) -> Headers:
    headers = Headers()
    for name, value in reply.raw_headers:
        if name.lower() == b"location":
            # Browsers send back the very bytes that they were given.
            headers.appendlist(name, quote_from_bytes(value, PRINTABLE_ASCII))
        elif name.lower() != b"content-encoding":
            headers.appendlist(name, value)
    return headers
