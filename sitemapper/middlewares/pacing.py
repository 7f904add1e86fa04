"""Limiting the connections to each host, and the rate of its requests."""

import asyncio
from collections.abc import Callable
from time import monotonic
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from sitemapper.addons import part_of
from sitemapper.crawling.plan import Plan
from sitemapper.middlewares.errors import Interrupted
from sitemapper.model.urls import host_of

_OTHER_HOST_CONNECTIONS = 2
# The longest that Retry-After or Crawl-delay can make the crawl wait.
MAX_WAIT = 60.0
_STOP_CHECK_INTERVAL = 0.2


class HostThrottle:
    """The connections to one host, and the time between its requests."""

    def __init__(self, connections: int, delay: float, is_stopping: Callable[[], bool]) -> None:
        self.delay = delay
        # Pauses since the host last answered without asking for one.
        self.pauses = 0
        self._connections = asyncio.Semaphore(connections)
        self._is_stopping = is_stopping
        self._last_start = self._paused_until = float("-inf")

    def pause(self, seconds: float) -> None:
        self.pauses += monotonic() >= self._paused_until
        self._paused_until = max(self._paused_until, monotonic() + seconds)

    async def acquire(self) -> None:
        """Wait for a free connection and for any delay."""
        await self._connections.acquire()
        while not self._is_stopping():
            wait = max(self._last_start + self.delay, self._paused_until) - monotonic()
            if wait <= 0:
                self._last_start = monotonic()
                return
            await asyncio.sleep(min(wait, _STOP_CHECK_INTERVAL))
        self._connections.release()
        raise Interrupted

    def release(self) -> None:
        self._connections.release()


class HostThrottles:
    """One throttle for the whole site, and one for each other host.

    Scrapy's slots cannot do this: they ignore ports, forget their delay when idle, and cannot be paused.
    """

    def __init__(self, plan: Plan, is_stopping: Callable[[], bool]) -> None:
        self._plan = plan
        self._is_stopping = is_stopping
        self.site = HostThrottle(plan.options.connections, plan.options.delay, is_stopping)
        self._others: dict[str, HostThrottle] = {}

    def of(self, url: str) -> HostThrottle:
        host = host_of(url)
        if url in self._plan.policy.scope or host == host_of(self._plan.landing):
            return self.site
        if host not in self._others:
            connections = min(_OTHER_HOST_CONNECTIONS, self._plan.options.connections)
            self._others[host] = HostThrottle(connections, self._plan.options.delay, self._is_stopping)
        return self._others[host]


class PacingMiddleware:
    def __init__(self, throttles: HostThrottles) -> None:
        self._throttles = throttles
        self._acquired: dict[Request, HostThrottle] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(part_of(crawler, HostThrottles))

    async def process_request(self, request: Request) -> None:
        throttle = self._throttles.of(request.url)
        await throttle.acquire()
        self._acquired[request] = throttle

    def process_response(self, request: Request, response: Response) -> Response:
        self._release(request)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._release(request)

    def _release(self, request: Request) -> None:
        if throttle := self._acquired.pop(request, None):
            throttle.release()
