"""Which links and assets to queue, and handing them out a few at a time, within the page limit."""

from collections import Counter, deque
from collections.abc import Callable, Container
from functools import lru_cache
from itertools import filterfalse

from sitemapper.crawling.pending import MAX_GROWTH, PendingUrl
from sitemapper.crawling.plan import Plan
from sitemapper.items import Resource
from sitemapper.model.urls import cut_parameters, host_of
from sitemapper.model.verdicts import Kind, Reason

# Requests handed to Scrapy for each connection: enough to keep it busy while answers are being read.
_REQUESTS_PER_CONNECTION = 4
# How many requests to other sites may be active at once.
_EXTERNAL_PER_HOST, _EXTERNAL_IN_ALL = 4, 64
# Style sheets import others, and canonical pages name others. No site needs a longer chain of them.
MAX_NESTING = 20
# A chain may branch too, so only this many assets are requested beyond the first few steps.
_MAX_DEEP_ASSETS = 500
_USUAL_NESTING = 4
_VERDICTS_KEPT = 20_000


class RequestQueue:
    """Releases URLs a few at a time, as a million waiting URLs cost far less than a million Requests."""

    def __init__(self, plan: Plan) -> None:
        self.active: dict[str, PendingUrl] = {}
        # Active URLs that other workers are fetching, and that take no room here.
        self.lent = 0
        self.over_limit: deque[PendingUrl] = deque()
        self._plan = plan
        self._internal: deque[PendingUrl] = deque()
        self._external = _HostQueues(per_host=_EXTERNAL_PER_HOST, in_all=_EXTERNAL_IN_ALL)
        self.capacity = plan.options.connections * _REQUESTS_PER_CONNECTION
        self._unfinished = self._active_internal = self._active_pages = self._page_requests = 0

    def __len__(self) -> int:
        """How many URLs are queued or being fetched."""
        return self._unfinished

    @property
    def has_internal(self) -> bool:
        return bool(self._internal)

    @property
    def is_site_idle(self) -> bool:
        return not (self._internal or self._active_internal)

    def push(self, pending: PendingUrl) -> None:
        self._unfinished += 1
        if pending.kind is Kind.EXTERNAL:
            self._external.push(pending)
        elif pending.hops:
            self._internal.appendleft(pending)
        else:
            self._internal.append(pending)

    def release(self, refill: Callable[[], None]) -> list[PendingUrl]:
        """Return the URLs that may be requested now. Call *refill* whenever no page is queued or active."""
        released = []
        while self._active_internal < self.capacity + self.lent and (pending := self._next_internal(refill)):
            self._active_internal += 1
            self._active_pages += pending.finds_pages
            released.append(pending)
        while pending := self._external.pop():
            released.append(pending)
        self.active.update((pending.url, pending) for pending in released)
        return released

    def finish(self, url: str) -> None:
        pending = self.active.pop(url)
        self._unfinished -= 1
        if pending.kind is Kind.EXTERNAL:
            self._external.finish(pending)
        else:
            self._active_internal -= 1
            self._active_pages -= pending.finds_pages
        if pending.retry:
            self.push(pending.retry)

    def refund_page_request(self, pending: PendingUrl) -> None:
        """Stop counting a page against `max_pages`.

        A page that robots.txt forbids was never requested, and one that is requested again counts once.
        """
        if pending.kind is not Kind.PAGE:
            return
        self._page_requests -= 1
        if self.over_limit:
            self.push(self.over_limit.popleft())

    def _next_internal(self, refill: Callable[[], None]) -> PendingUrl | None:
        while True:
            if not (self._internal or self._active_pages):
                refill()
            if not self._internal:
                return None
            pending = self._internal.popleft()
            if pending.kind is not Kind.PAGE or pending.is_probe:
                return pending
            if self._page_requests < self._plan.max_pages or pending.is_start:
                self._page_requests += 1
                return pending
            self._unfinished -= 1
            self.over_limit.append(pending)


class _HostQueues:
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
        self._mark_if_ready(host)

    def pop(self) -> PendingUrl | None:
        if not self._ready or not self._room:
            return None
        host = next(iter(self._ready))
        del self._ready[host]
        pending = self._waiting[host].popleft()
        self._busy[host] += 1
        self._room -= 1
        self._mark_if_ready(host)
        return pending

    def finish(self, pending: PendingUrl) -> None:
        host = host_of(pending.url)
        self._busy[host] -= 1
        self._room += 1
        self._mark_if_ready(host)

    def _mark_if_ready(self, host: str) -> None:
        if self._waiting[host] and self._busy[host] < self._per_host:
            self._ready[host] = None


class AssetLimits:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._deep = 0

    def admit(self, pending: PendingUrl) -> bool:
        if pending.kind is not Kind.ASSET or pending.passed_over:
            return False
        policy = self._plan.policy
        # The sitemap depends on a canonical page, whether or not assets are checked.
        is_needed = pending.is_canonical and pending.url in policy.scope
        if (policy.refuse if is_needed else policy.refuse_asset)(pending.url):
            return False
        is_deep = pending.nesting > _USUAL_NESTING
        self._deep += is_deep
        if (
            pending.growth > MAX_GROWTH
            or pending.nesting > MAX_NESTING
            or (is_deep and self._deep > _MAX_DEEP_ASSETS)
        ):
            pending.passed_over = Reason.TRAP
        return not pending.passed_over


class LinkFilter:
    def __init__(self, plan: Plan, known: Container[str]) -> None:
        self._plan = plan
        self._known = known
        # A link that is refused or held back comes up again on page after page.
        self._is_followable = lru_cache(_VERDICTS_KEPT)(lambda url: not plan.policy.refuse_link(url))

    def new_targets(self, resource: Resource) -> list[str]:
        targets, policy = resource.notes.targets, self._plan.policy
        # A refresh is followed as a redirect, within the limit for those.
        urls = [
            url for url in filterfalse(self._known.__contains__, targets.pages) if url != resource.redirect_to
        ]
        # `allow` has already seen these whole.
        cut = set(map(cut_parameters, targets.uncut))
        return [url for url in urls if (not policy.refuse(url) if url in cut else self._is_followable(url))]
