"""Trying again, at the pace that the server asks for."""

import asyncio
import time
from datetime import MAXYEAR
from email.utils import mktime_tz, parsedate_tz
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.retry import get_retry_request
from scrapy.http import Response

from sitemapper.addons import part_of
from sitemapper.crawling.plan import Plan
from sitemapper.middlewares.errors import recognise
from sitemapper.middlewares.pacing import MAX_WAIT, HostThrottles
from sitemapper.middlewares.requests import ONCE_KEY, is_crawl_request
from sitemapper.model.verdicts import Reason

_TRANSIENT_FAILURES = {Reason.TIMEOUT, Reason.CONNECTION_FAILED, Reason.REFUSED}
_FIRST_WAIT = 0.25
# A host that has asked for this many pauses in a row is not waited for again.
_MAX_PAUSES = 5


class RetryMiddleware:
    """Stands in for Scrapy's, which retries 429 at once and ignores Retry-After."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._throttles = part_of(crawler, HostThrottles)
        settings = crawler.settings
        self._times = settings.getint("RETRY_TIMES") if settings.getbool("RETRY_ENABLED") else 0
        self._statuses = (
            set(map(int, settings.getlist("RETRY_HTTP_CODES"))) - part_of(crawler, Plan).policy.accept
        )

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        throttle = self._throttles.of(request.url)
        wait = _retry_after(response) if response.status in self._statuses else None
        # Many servers mishandle HEAD, so only its success is believed.
        if _is_link_check(request) and response.status // 100 != 2:
            if wait is not None and wait <= MAX_WAIT and throttle.pauses < _MAX_PAUSES:
                throttle.pause(wait)
            return request.replace(method="GET")
        if response.status not in self._statuses:
            throttle.pauses = 0
            return response
        if wait is None and response.status == 429:
            wait = 2.0 ** request.meta.get("retry_times", 0)
        if wait is None:
            return await self._retry_soon(request, str(response.status)) or response
        if wait > MAX_WAIT or throttle.pauses >= _MAX_PAUSES:
            return response
        retry = self._retry(request, str(response.status))
        if retry:
            throttle.pause(wait)
        return retry or response

    async def process_exception(self, request: Request, exception: Exception) -> Request | None:
        error = recognise(exception)
        if error and error.reason in _TRANSIENT_FAILURES:
            if _is_link_check(request):
                return request.replace(method="GET")
            return await self._retry_soon(request, error.reason)
        return None

    async def _retry_soon(self, request: Request, reason: str) -> Request | None:
        """Return a retry after a short wait. Only this request waits: one page says nothing of its host."""
        may_have_acted = ONCE_KEY in request.meta and reason != Reason.REFUSED
        retry = None if may_have_acted else self._retry(request, reason)
        if retry:
            await asyncio.sleep(_FIRST_WAIT * retry.meta["retry_times"])
        return retry

    def _retry(self, request: Request, reason: str) -> Request | None:
        assert self._crawler.spider
        if request.meta.get("dont_retry"):
            return None
        return get_retry_request(
            request,
            spider=self._crawler.spider,
            reason=reason,
            max_retry_times=request.meta.get("max_retry_times", self._times),
            give_up_log_level="INFO",
        )


def _is_link_check(request: Request) -> bool:
    return request.method == "HEAD" and is_crawl_request(request)


def _retry_after(response: Response) -> float | None:
    """Return the seconds to wait, from either form of Retry-After (RFC 9110, 10.2.3)."""
    value = (response.headers.get("Retry-After") or b"").strip()
    if value.isdigit():
        return float(value)
    until = _timestamp(value)
    # The server's own clock is the one that its dates refer to.
    now = _timestamp(response.headers.get("Date") or b"") or time.time()
    return None if until is None else max(0.0, until - now)


def _timestamp(http_date: bytes) -> float | None:
    parsed = parsedate_tz(http_date.decode("latin-1"))
    return mktime_tz(parsed) if parsed and 0 < parsed[0] <= MAXYEAR else None
