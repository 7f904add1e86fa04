"""One page in a tab, from opening it until its scripts have settled."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from time import monotonic
from typing import Any, TypeVar

from sitemapper.middlewares.errors import Interrupted
from sitemapper.middlewares.rendering.tab import Tab
from sitemapper.middlewares.rendering.traffic import Traffic

T = TypeVar("T")

# After its time is up, a page has this long to hand over what it has made.
_GRACE = 5
_POLL_INTERVAL = 0.01
# An answer that a script never reads is never received whole.
_RECEIVING_TIME = 1
# A page that sends one request after another for ever is read after this many.
_MAX_ROUNDS = 100


class Visit:
    """*time_for* gives the seconds that loading may take, from the number of its requests."""

    def __init__(
        self, tab: Tab, traffic: Traffic, time_for: Callable[[int], float], is_stopping: Callable[[], bool]
    ) -> None:
        self.traffic = traffic
        self.url = ""
        self._tab = tab
        self._time_for = time_for
        self._is_stopping = is_stopping
        self._requests_at_last_poll = 0
        self._restart_clock()

    async def open(self, url: str, cookies: Mapping[str, str]) -> None:
        self.url = url
        await self._in_time(self._tab.show(self.traffic.outward(url), cookies, self.traffic.answer))
        await self.settle()

    async def call(self, command: str, *arguments: object) -> Any:
        return await self._in_time(self._tab.call(command, *arguments))

    async def settle(self) -> None:
        """Wait until no request, task or timer is pending. Timers are run without waiting for them."""
        may_skip = False
        for _ in range(_MAX_ROUNDS):
            if not await self._receive():
                self.traffic.failed.update(self.traffic.unanswered)
                break
            before = self._activity
            state = await self._poll(may_skip)
            is_quiet = self._activity == before
            if is_quiet and state == "done":
                break
            may_skip = is_quiet and state == "waiting"
        self._restart_clock()

    @property
    def _activity(self) -> int:
        return self.traffic.count + self._tab.network_events

    @property
    def _time_left(self) -> float:
        return self._began + self._time_for(self.traffic.count - self._earlier_requests) - monotonic()

    def _restart_clock(self) -> None:
        self._began, self._earlier_requests = monotonic(), self.traffic.count

    async def _poll(self, may_skip: bool) -> Any:
        has_loaded = self.traffic.count > self._requests_at_last_poll
        self._requests_at_last_poll = self.traffic.count
        await self._tab.wait_for_workers()
        return await self.call("poll", may_skip, has_loaded)

    async def _receive(self) -> bool:
        """Wait until the page has all its answers, and return whether they came in time."""
        answered = monotonic()
        while self._time_left > 0:
            if self._is_stopping():
                raise Interrupted
            if self.traffic.unanswered:
                answered = monotonic()
            elif not self._tab.receiving or monotonic() > answered + _RECEIVING_TIME:
                self._tab.receiving.clear()
                return True
            await asyncio.sleep(_POLL_INTERVAL)
        return False

    async def _in_time(self, work: Awaitable[T]) -> T:
        # A script that loops for ever blocks every call into its page.
        async with asyncio.timeout(max(self._time_left, 0) + _GRACE):
            return await work
