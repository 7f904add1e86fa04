"""URLs that have no outcome yet."""

from collections import Counter, deque
from dataclasses import dataclass

from sitemapper.items import Resource
from sitemapper.urls import host_of
from sitemapper.verdicts import Kind, Reason


@dataclass(slots=True)
class PendingUrl:
    url: str
    kind: Kind
    # How many links in a row, each to a longer URL than the last, led here.
    growth: int = 0
    # The redirects that led here. They are held back, since a cookie may yet change their outcome.
    hops: tuple[Resource, ...] = ()
    is_start: bool = False
    has_cookie: bool = False
    is_sitemap: bool = False
    # The second try that its redirect earned by setting a cookie; queued once this one is finished.
    retry: "PendingUrl | None" = None
    # Why it was passed over, when its URL alone does not say.
    passed_over: Reason | None = None

    @property
    def finds_pages(self) -> bool:
        return self.kind is Kind.PAGE or self.is_sitemap


class HostQueues:
    """URLs by host, handed out so that a slow host holds up no other."""

    def __init__(self, per_host: int, in_all: int) -> None:
        self._per_host = per_host
        self._room = in_all
        self._waiting: dict[str, deque[PendingUrl]] = {}
        self._busy: Counter[str] = Counter()
        self._ready: dict[str, None] = {}

    def push(self, pending: PendingUrl) -> None:
        host = host_of(pending.url)
        self._waiting.setdefault(host, deque()).append(pending)
        self._review(host)

    def pop(self) -> PendingUrl | None:
        if not self._ready or not self._room:
            return None
        host = next(iter(self._ready))
        del self._ready[host]
        pending = self._waiting[host].popleft()
        self._busy[host] += 1
        self._room -= 1
        self._review(host)
        return pending

    def finish(self, pending: PendingUrl) -> None:
        host = host_of(pending.url)
        self._busy[host] -= 1
        self._room += 1
        self._review(host)

    def _review(self, host: str) -> None:
        if self._waiting[host] and self._busy[host] < self._per_host:
            self._ready[host] = None
