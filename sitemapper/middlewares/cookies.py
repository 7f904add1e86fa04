"""Cookies, as the site sets them and as `request.cookies` gives them."""

from collections import defaultdict
from functools import partial
from http.cookies import SimpleCookie
from typing import Self

from aiohttp import CookieJar
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from yarl import URL

from sitemapper.addons import part_of
from sitemapper.crawling.plan import Plan
from sitemapper.middlewares.requests import SecretHeadersMiddleware

# A cookie is bytes in no known encoding, and this one keeps them all.
_ANY_BYTES = "latin-1"


class CookiesMiddleware(SecretHeadersMiddleware):
    """Stands in for Scrapy's, which downloads a list of domain suffixes at the first cookie."""

    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self._plan = plan
        # "unsafe" lets a site at an IP address set cookies.
        self._jars = defaultdict[object, CookieJar](partial(CookieJar, unsafe=True, quote_cookie=False))

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("COOKIES_ENABLED"):
            raise NotConfigured
        return cls(part_of(crawler, Plan))

    def headers_for(self, request: Request) -> dict[str, bytes]:
        if not (self._jars or request.cookies) or request.meta.get("dont_merge_cookies"):
            return {}
        jar, url = self._jar_and_url(request)
        if request.cookies:
            jar.update_cookies(_own_cookies(request), url)
        if not (kept := jar.filter_cookies(url)):
            return {}
        # What the site has set takes the place of a given cookie of that name.
        given = map(str.strip, b";".join(request.headers.getlist("Cookie")).decode(_ANY_BYTES).split(";"))
        others = [pair for pair in given if pair and pair.partition("=")[0] not in kept]
        pairs = [*others, *(f"{name}={each.coded_value}" for name, each in kept.items())]
        return {"Cookie": "; ".join(pairs).encode(_ANY_BYTES)}

    def process_response(self, request: Request, response: Response) -> Response:
        if "Set-Cookie" in response.headers and not request.meta.get("dont_merge_cookies"):
            jar, url = self._jar_and_url(request)
            lines = [line.decode(_ANY_BYTES) for line in response.headers.getlist("Set-Cookie")]
            jar.update_cookies_from_headers(lines, url)
        return super().process_response(request, response)

    def _jar_and_url(self, request: Request) -> tuple[CookieJar, URL]:
        url = self._plan.served_url(request.url)
        # The site may set a given cookie again, and a jar would send that to other ports and subdomains.
        holds_secrets = self._plan.has_credentials and self._plan.is_start_origin(url)
        return self._jars[request.meta.get("cookiejar"), holds_secrets], URL(url, encoded=True)


def _own_cookies(request: Request) -> SimpleCookie:
    given, cookies = request.cookies, SimpleCookie()
    for each in [{"name": n, "value": v} for n, v in given.items()] if isinstance(given, dict) else given:
        texts = {
            key: (value if isinstance(value, bytes) else str(value).encode()).decode(_ANY_BYTES)
            for key, value in each.items()
        }
        cookies[texts["name"]] = texts["value"]
        cookies[texts["name"]].update({key: texts[key] for key in ("domain", "path") if each.get(key)})
    return cookies
