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
from scrapy.utils.asyncio import create_looping_call

from sitemapper.addons import part_of
from sitemapper.crawling.plan import Plan
from sitemapper.handlers.bodies import BodyReader
from sitemapper.handlers.client import exact_url, make_session, tls_context
from sitemapper.handlers.content import codings_in
from sitemapper.handlers.failures import diagnose
from sitemapper.middlewares.addresses import AddressGuard
from sitemapper.middlewares.errors import Interrupted
from sitemapper.model.urls import PRINTABLE_ASCII, hostname_of
from sitemapper.parsing.http.media import HTML_TYPES

_WATCH_INTERVAL = 0.2
# Seconds that an answer may still take once the crawl has been interrupted.
_GRACE = 2


class HttpHandler(BaseDownloadHandler):
    """Downloads with aiohttp.

    Unlike Scrapy's handler, it reads only the bodies that hold links, tells each failure's cause, and
    connects only to addresses that were vetted.
    """

    # Under CrawlerProcess, the event loop runs only once there is a request.
    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._plan, self._guard = part_of(crawler, Plan), part_of(crawler, AddressGuard)
        self._bodies = BodyReader.from_crawler(crawler)
        connector = aiohttp.TCPConnector(limit=0, resolver=self._guard, use_dns_cache=False)
        self._session = make_session(connector, cookie_jar=aiohttp.DummyCookieJar())
        self._deadlines: set[asyncio.Timeout] = set()
        self._is_interrupted = False
        self._watch = create_looping_call(self._hurry_if_interrupted)
        self._watch.start(_WATCH_INTERVAL)

    async def download_request(self, request: Request) -> Response:
        deadline = asyncio.timeout(request.meta.get("download_timeout") or self._plan.options.timeout)
        try:
            async with deadline:
                self._deadlines.add(deadline)
                return await self._exchange(request)
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise (Interrupted() if self._is_interrupted else diagnose(error)) from error
        finally:
            self._deadlines.discard(deadline)

    async def close(self) -> None:
        self._watch.stop()
        await self._session.close()

    def _hurry_if_interrupted(self) -> None:
        """Shorten every deadline after Ctrl-C, as Scrapy waits for each request, however slow."""
        if not self.crawler.crawling:
            self._is_interrupted = True
            soon = asyncio.get_running_loop().time() + _GRACE
            for deadline in self._deadlines:
                if not deadline.expired():
                    deadline.reschedule(min(deadline.when() or soon, soon))

    async def _exchange(self, request: Request) -> Response:
        url = request.url
        headers = {
            name.decode(): b", ".join(values).decode("latin-1")
            for name, values in request.headers.items()
            if values
        }
        if proxy := request.meta.get("proxy"):
            self._guard.proxies.add(hostname_of(proxy))
        # Inside a tunnel, the login would go to the site; without one, the proxy reads the request itself.
        is_tunnelled = not (proxy and url.startswith("http:"))
        proxy_login = headers.pop("Proxy-Authorization", None) if is_tunnelled else None
        began = monotonic()
        async with self._session.request(
            request.method,
            exact_url(url),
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
        options = self._plan.options
        if not options.verify_certificates or url.startswith("http:"):
            return options.verify_certificates
        return tls_context(options.ca_file if self._plan.is_start_origin(url) else None)


def _headers(reply: aiohttp.ClientResponse) -> Headers:
    headers, is_decoded = Headers(), bool(codings_in(reply))
    for name, value in reply.raw_headers:
        if name.lower() == b"location":
            # Browsers send back the very bytes that they were given.
            headers.appendlist(name, quote_from_bytes(value, PRINTABLE_ASCII))
        elif not (is_decoded and name.lower() == b"content-encoding"):
            headers.appendlist(name, value)
    return headers
