"""The browser's only way to the network."""

import asyncio
import re
from collections.abc import Hashable
from typing import NamedTuple

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from sitemapper.addons import part_of
from sitemapper.crawling.frontier import Frontier
from sitemapper.crawling.plan import Plan
from sitemapper.crawling.run import Run
from sitemapper.handlers.failures import FetchError
from sitemapper.middlewares.requests import crawl_meta
from sitemapper.model.policy import matches
from sitemapper.model.urls import is_web_url
from sitemapper.model.verdicts import NOT_READ, Reason, Verdict, judge_status

# The crawler's handler sets these itself.
_OWN_HEADERS = re.compile(r"user-agent|cookie|host|referer|origin|range|accept-encoding|(?:sec|if|proxy)-.*")
# The bytes that are kept of scripts and style sheets, and as many of data. An answer counts as at least 4 kB.
_CACHE_SIZE, _LEAST_SIZE = 100_000_000, 4_000


class Loaded(NamedTuple):
    # None if it is forbidden, or got no answer.
    response: Response | None = None
    # Why there is none, or what is wrong with its status.
    reason: Reason | None = None
    # It failed for us but may work for a visitor, who would then see more links.
    has_failed: bool = False


class _Cache:
    """Keeps downloads, and drops the least recently used when they take too much memory."""

    def __init__(self) -> None:
        self._downloads: dict[Hashable, asyncio.Task[Loaded]] = {}
        self._sizes: dict[Hashable, int] = {}
        self._size = 0

    def get(self, key: Hashable) -> asyncio.Task[Loaded] | None:
        if key in self._sizes:
            self._sizes[key] = self._sizes.pop(key)
        return self._downloads.get(key)

    def add(self, key: Hashable, download: asyncio.Task[Loaded]) -> asyncio.Task[Loaded]:
        self._downloads[key] = download
        download.add_done_callback(lambda _: self._weigh(key))
        return download

    def _weigh(self, key: Hashable) -> None:
        download = self._downloads[key]
        response = None if download.cancelled() else download.result().response
        self._sizes[key] = max(len(response.body) if response else 0, _LEAST_SIZE)
        self._size += self._sizes[key]
        while self._size > _CACHE_SIZE:
            oldest = next(iter(self._sizes))
            self._size -= self._sizes.pop(oldest)
            del self._downloads[oldest]


class BrowserRequests:
    """Sends a page's requests through Scrapy's downloader, so that every rule of the crawl holds for them.

    No redirect is followed here. The browser follows it, and so asks again.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._plan, self._run = part_of(crawler, Plan), part_of(crawler, Run)
        self._unqueued = part_of(crawler, Frontier).unqueued
        self._allowed = [*map(re.compile, self._plan.options.render_allow)]
        # Apart, so that no amount of data pushes a script out.
        self._files, self._data = _Cache(), _Cache()

    async def get_file(self, url: str, headers: dict[str, str]) -> Loaded:
        """Fetch a script or a style sheet, once for the whole crawl."""
        download = self._files.get(url) or self._files.add(url, self._begin(url, _passed(headers)))
        return await asyncio.shield(download)

    async def get_data(self, url: str, headers: dict[str, str], may_reuse: bool) -> Loaded:
        key = url, _passed(headers)
        if not may_reuse:
            return await asyncio.shield(self._begin(*key))
        return await asyncio.shield(self._data.get(key) or self._data.add(key, self._begin(*key)))

    def loaded_file(self, url: str) -> Response | None:
        download = self._files.get(url)
        return download.result().response if download and download.done() else None

    def refuse_method(self, url: str) -> Reason:
        """Note a request that is no GET, and return why it is not sent."""
        url = self._plan.public_url(url)
        if reason := self._refuse(url):
            return reason
        self._run.kept_from_browser[url] = Reason.NOT_GET
        return Reason.NOT_GET

    def _begin(self, url: str, headers: tuple[tuple[str, str], ...]) -> asyncio.Task[Loaded]:
        return asyncio.create_task(self._download(self._plan.public_url(url), dict(headers)))

    async def _download(self, url: str, headers: dict[str, str]) -> Loaded:
        meta = crawl_meta(url) | {"dont_obey_robotstxt": url not in self._plan.policy.scope}
        try:
            if refusal := self._refuse(url):
                raise FetchError(refusal)
            request = Request(url, NO_CALLBACK, headers=headers, meta=meta)
            response = await self._crawler.engine.download_async(request)
        # The page learns only that its request failed, whichever middleware says why.
        except Exception as error:
            cause = error.reason if isinstance(error, FetchError) else Reason.CONNECTION_FAILED
            if cause.verdict is Verdict.SKIPPED:
                self._run.kept_from_browser[url] = cause
            return Loaded(None, cause, cause in NOT_READ and not isinstance(error, IgnoreRequest))
        response.request = response.request or request
        reason = None if response.status // 100 == 3 else judge_status(response.status)
        return Loaded(response, reason, reason in NOT_READ)

    def _refuse(self, url: str) -> Reason | None:
        policy = self._plan.policy
        if url in policy.scope:
            return policy.refuse(url) or (Reason.ACTION if self._unqueued.is_action(url) else None)
        if not is_web_url(url):
            return Reason.SCHEME
        if matches(url, policy.deny):
            return Reason.DENY
        if not matches(url, self._allowed):
            return Reason.EXTERNAL
        return Reason.ACTION if self._plan.actions.acts(url, is_internal=False) else None


def _passed(headers: dict[str, str]) -> tuple[tuple[str, str], ...]:
    return tuple(sorted(pair for pair in headers.items() if not _OWN_HEADERS.fullmatch(pair[0])))
