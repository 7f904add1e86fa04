"""The browser's only way to the network."""

import asyncio
import re
from functools import lru_cache

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from sitemapper.addons import part_of
from sitemapper.crawling.plan import Plan
from sitemapper.crawling.run import Run
from sitemapper.handlers.failures import FetchError
from sitemapper.middlewares.requests import crawl_meta
from sitemapper.model.policy import matches
from sitemapper.model.urls import MAX_HOPS, is_web_url, locate
from sitemapper.model.verdicts import Reason, Verdict

# The crawler's handler sets these itself.
_OWN_HEADERS = re.compile(r"user-agent|cookie|host|referer|origin|range|accept-encoding|(?:sec|if|proxy)-.*")
_ANSWERS_KEPT = 256


class BrowserRequests:
    """Sends a page's requests through Scrapy's downloader, so that every rule of the crawl holds for them."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._plan, self._run = part_of(crawler, Plan), part_of(crawler, Run)
        self._allowed = [*map(re.compile, self._plan.options.render_allow)]
        # Every page asks for the same scripts.
        self._begin = lru_cache(_ANSWERS_KEPT)(self._begin_anew)

    async def get(self, url: str, headers: dict[str, str]) -> Response | None:
        """The answer at the end of the URL's redirects, or None if it is forbidden or fails."""
        passed = tuple(sorted(pair for pair in headers.items() if not _OWN_HEADERS.fullmatch(pair[0])))
        return await asyncio.shield(self._begin(url, passed))

    def _begin_anew(self, url: str, headers: tuple[tuple[str, str], ...]) -> asyncio.Task[Response | None]:
        return asyncio.create_task(self._follow(url, headers))

    async def _follow(self, url: str, headers: tuple[tuple[str, str], ...]) -> Response | None:
        for _ in range(MAX_HOPS + 1):
            response = await self._download(url, headers)
            location = response and response.status // 100 == 3 and response.headers.get("Location")
            if not location:
                return response
            url = locate(location.decode("latin-1"), url) or ""
            # A script's own headers may be secrets of the first host.
            headers = ()
        return None

    async def _download(self, url: str, headers: tuple[tuple[str, str], ...]) -> Response | None:
        url = self._plan.public_url(url)
        is_own = url in self._plan.policy.scope
        meta = crawl_meta(url) | {"dont_obey_robotstxt": not is_own}
        try:
            if reason := self._refuse(url, is_own):
                raise FetchError(reason)
            request = Request(url, NO_CALLBACK, headers=dict(headers), meta=meta)
            return await self._crawler.engine.download_async(request)
        # The page learns only that its request failed, whichever middleware says why.
        except Exception as error:
            if isinstance(error, FetchError) and error.reason.verdict is Verdict.SKIPPED:
                self._run.kept_from_browser[url] = error.reason
            return None

    def _refuse(self, url: str, is_own: bool) -> Reason | None:
        policy = self._plan.policy
        if is_own:
            return policy.refuse(url)
        if not is_web_url(url):
            return Reason.SCHEME
        if matches(url, policy.deny):
            return Reason.DENY
        return None if matches(url, self._allowed) else Reason.EXTERNAL
