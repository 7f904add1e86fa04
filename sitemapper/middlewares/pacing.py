"""How hard each host is pressed."""

import asyncio
from collections.abc import Callable
from time import monotonic

from sitemapper.crawling.plan import Plan
from sitemapper.handlers.failures import Interrupted
from sitemapper.model.urls import host_of

OTHER_HOST_CONNECTIONS = 2
# The longest that Retry-After or Crawl-delay can make the crawl wait.
MAX_WAIT = 60.0
_LOOK_UP_INTERVAL = 0.2


class HostThrottle:
    """A turn at one host: `async with pace` waits for a free connection and for any delay."""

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

    async def __aenter__(self) -> None:
        await self._connections.acquire()
        while not self._is_stopping():
            wait = max(self._last_start + self.delay, self._paused_until) - monotonic()
            if wait <= 0:
                self._last_start = monotonic()
                return
            await asyncio.sleep(min(wait, _LOOK_UP_INTERVAL))
        self._connections.release()
        raise Interrupted

    async def __aexit__(self, *_: object) -> None:
        self._connections.release()


class HostThrottles:
    """One pace for the whole site, and one for each other host.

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
            connections = min(OTHER_HOST_CONNECTIONS, self._plan.options.connections)
            self._others[host] = HostThrottle(connections, self._plan.options.delay, self._is_stopping)
        return self._others[host]
