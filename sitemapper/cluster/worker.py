"""One worker's part in a shared crawl: it helps until the crawl is done, or takes the lock and owns it."""

import asyncio
import threading
from contextlib import suppress
from hashlib import blake2b
from secrets import token_hex
from time import monotonic
from typing import cast

import orjson
from redis import Redis, RedisError
from redis.exceptions import LockError
from scrapy import Spider
from scrapy.crawler import Crawler

from sitemapper import __version__
from sitemapper.addons import part_of
from sitemapper.cluster import role_changed
from sitemapper.cluster.exchange import Exchange
from sitemapper.cluster.helper import Helper
from sitemapper.crawling.plan import Plan
from sitemapper.linkextractors import SiteLinkExtractor
from sitemapper.middlewares.pacing import HostThrottles
from sitemapper.model.errors import SitemapperError, UsageError

# Seconds between two polls of Redis.
TICK = 0.01
_LEASES_WITHOUT_OWNER = 6
_REDIS_TIMEOUT = 5
_MIN_LEASE, _MAX_LEASE = 1, 3600
_RENEWALS_PER_LEASE = 4


class OwnerLock:
    """A lock that lapses when its holder dies. Each holder has an exchange of its own."""

    def __init__(self, server: Redis, plan: Plan, lease: float) -> None:
        self._server = server
        self._prefix = f"sitemapper:{_name_of(plan)}"
        self._lock = server.lock(f"{self._prefix}:owner", lease, thread_local=False)
        self._lease = lease
        self._has_left = threading.Event()

    def claim(self) -> str | None:
        token = token_hex(8)
        if not self._lock.acquire(blocking=False, token=token):
            return None
        # A thread, since drawing a large map keeps the event loop busy for longer than the lease.
        threading.Thread(target=self._renew, daemon=True).start()
        return token

    def holder(self) -> str | None:
        token = cast("bytes | None", self._server.get(self._lock.name))
        return token.decode() if token else None

    def exchange_of(self, holder: str, spider: Spider) -> Exchange:
        return Exchange(self._server, spider, f"{self._prefix}:{holder}")

    def leave(self) -> None:
        self._has_left.set()
        with suppress(LockError):
            self._lock.release()

    def _renew(self) -> None:
        while not self._has_left.wait(self._lease / _RENEWALS_PER_LEASE):
            with suppress(RedisError):
                self._lock.reacquire()


def _name_of(plan: Plan) -> str:
    """Return the crawl's name in Redis. Only workers that would fetch and read a page alike share it."""
    options = plan.options
    logins = [bool(each) for each in (plan.credentials, options.headers, options.cookies)]
    facts = orjson.dumps(
        [__version__, plan.start, options.recording_options(), logins], option=orjson.OPT_SORT_KEYS
    )
    return blake2b(facts, digest_size=12).hexdigest()


class Worker:
    def __init__(self, crawler: Crawler, plan: Plan, may_own: bool) -> None:
        # Set while this worker is the owner.
        self.exchange: Exchange | None = None
        self.lease = _lease(crawler)
        self._crawler = crawler
        self._plan = plan
        self._throttle = part_of(crawler, HostThrottles).site
        self._may_own = may_own
        self._lock = OwnerLock(_connect(plan.options.redis or ""), plan, self.lease)

    @property
    def prefetch(self) -> int:
        """How many requests to hold: enough to keep busy, and few enough to answer well within the lease."""
        busy, delay = 2 * self._plan.options.connections, self._throttle.delay
        return max(1, min(busy, int(self.lease / 2 / delay))) if delay else busy

    async def wait_for_turn(self, reader: SiteLinkExtractor) -> bool:
        """Help until this worker owns the crawl or the crawl is over. Return whether it owns it."""
        helper = Helper(self._crawler, self._plan, reader)
        try:
            await self._help(helper)
        except RedisError as error:
            raise SitemapperError(f"Redis failed: {error}") from None
        finally:
            helper.stop()
        return self.exchange is not None

    def leave(self, is_done: bool) -> None:
        if self.exchange:
            with suppress(RedisError):
                try:
                    self.exchange.close(is_done)
                finally:
                    self._lock.leave()

    async def _help(self, helper: Helper) -> None:
        spider = self._crawler.spider
        assert spider
        owner, exchange, last_seen = None, None, monotonic()
        if not self._may_own and not self._lock.holder():
            self._announce("Waiting for a worker with `db` or an output to own this crawl.")
        while self._crawler.crawling:
            # In this order: an owner says that it is done before it leaves.
            holder = self._lock.holder()
            if exchange and holder != owner and exchange.is_done():
                self._announce(
                    f"Done: this worker fetched {helper.answered:,} URLs; the owner has the results."
                )
                return
            if holder:
                if holder != owner or not exchange:
                    owner, exchange = holder, self._lock.exchange_of(holder, spider)
                    self._announce("Helping the worker that owns this crawl.")
                await helper.work(exchange, self.prefetch)
                last_seen = monotonic()
            elif self._may_own and (holder := self._lock.claim()):
                self.exchange = self._lock.exchange_of(holder, spider)
                self._announce(f"This worker {'takes over' if owner else 'owns'} the crawl.")
                return
            elif monotonic() - last_seen > _LEASES_WITHOUT_OWNER * self.lease:
                raise SitemapperError(
                    "no worker owns this crawl: one needs `db` or an output, and all need the same start, "
                    "options and release"
                )
            await asyncio.sleep(TICK)
        raise SitemapperError("this worker was interrupted")

    def _announce(self, message: str) -> None:
        self._crawler.signals.send_catch_log(role_changed, message=message)


def _lease(crawler: Crawler) -> float:
    with suppress(ValueError):
        if _MIN_LEASE <= (lease := crawler.settings.getfloat("SITEMAPPER_REDIS_LEASE")) <= _MAX_LEASE:
            return lease
    raise UsageError(f"SITEMAPPER_REDIS_LEASE should be from {_MIN_LEASE} to {_MAX_LEASE} seconds")


def _connect(url: str) -> Redis:
    try:
        server = Redis.from_url(url, socket_timeout=_REDIS_TIMEOUT, socket_connect_timeout=_REDIS_TIMEOUT)
        # The URL may be shared with programs that want text.
        server.connection_pool.connection_kwargs["decode_responses"] = False
        server.ping()
    except (ValueError, TypeError):
        raise UsageError("`redis` should be a URL such as redis://HOST:6379/0") from None
    except RedisError as error:
        raise SitemapperError(f"cannot use Redis: {error}") from None
    return server
