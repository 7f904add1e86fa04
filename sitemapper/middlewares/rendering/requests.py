"""The browser's only way to the network."""

import asyncio
import re
from functools import lru_cache
from typing import NamedTuple

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from sitemapper.addons import part_of
from sitemapper.crawling.plan import Plan
from sitemapper.crawling.run import Run
from sitemapper.handlers.failures import FetchError
from sitemapper.middlewares.requests import ACCEPT_ANYTHING, crawl_meta
from sitemapper.model.policy import matches
from sitemapper.model.urls import MAX_HOPS, is_web_url, locate
from sitemapper.model.verdicts import NOT_READ, Reason, Verdict, judge_status

# The crawler's handler sets these itself.
_OWN_HEADERS = re.compile(r"user-agent|cookie|host|referer|origin|range|accept-encoding|(?:sec|if|proxy)-.*")
_ANSWERS_KEPT = 256


class Loaded(NamedTuple):
    url: str
    # None if it is forbidden, or got no answer.
    response: Response | None = None
    # It failed for us but may work for a visitor, who would then see more links.
    has_failed: bool = False


class BrowserRequests:
    """Sends a page's requests through Scrapy's downloader, so that every rule of the crawl holds for them."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._plan, self._run = part_of(crawler, Plan), part_of(crawler, Run)
        self._allowed = [*map(re.compile, self._plan.options.render_allow)]
        # Every page asks for the same scripts.
        self._begin = lru_cache(_ANSWERS_KEPT)(self._begin_anew)

    async def get(self, url: str, headers: dict[str, str]) -> Loaded:
        """Fetch the URL, following its redirects. Recent answers are reused."""
        passed = tuple(sorted(pair for pair in headers.items() if not _OWN_HEADERS.fullmatch(pair[0])))
        return await asyncio.shield(self._begin(url, passed))

    def _begin_anew(self, url: str, headers: tuple[tuple[str, str], ...]) -> asyncio.Task[Loaded]:
        return asyncio.create_task(self._follow(url, headers))

    async def _follow(self, url: str, headers: tuple[tuple[str, str], ...]) -> Loaded:
        for _ in range(MAX_HOPS + 1):
            loaded = await self._download(url, headers)
            response = loaded.response
            location = response and response.status // 100 == 3 and response.headers.get("Location")
            if not location:
                return loaded
            url = locate(location.decode("latin-1"), url) or ""
            # A script's own headers may be secrets of the first host.
            headers = tuple(ACCEPT_ANYTHING.items())
        return Loaded(url)

    async def _download(self, url: str, headers: tuple[tuple[str, str], ...]) -> Loaded:
        url = self._plan.public_url(url)
        is_own = url in self._plan.policy.scope
        meta = crawl_meta(url) | {"dont_obey_robotstxt": not is_own}
        try:
            if reason := self._refuse(url, is_own):
                raise FetchError(reason)
            request = Request(url, NO_CALLBACK, headers=dict(headers), meta=meta)
            response = await self._crawler.engine.download_async(request)
        # The page learns only that its request failed, whichever middleware says why.
        except Exception as error:
            reason = error.reason if isinstance(error, FetchError) else Reason.CONNECTION_FAILED
            if reason.verdict is Verdict.SKIPPED:
                self._run.kept_from_browser[url] = reason
            return Loaded(url, None, reason in NOT_READ and not isinstance(error, IgnoreRequest))
        return Loaded(url, response, judge_status(response.status) in NOT_READ)

    def _refuse(self, url: str, is_own: bool) -> Reason | None:
        policy = self._plan.policy
        if is_own:
            return policy.refuse(url)
        if not is_web_url(url):
            return Reason.SCHEME
        if matches(url, policy.deny):
            return Reason.DENY
        return None if matches(url, self._allowed) else Reason.EXTERNAL
