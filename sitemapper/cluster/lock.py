"""Which worker owns a crawl."""

import threading
from contextlib import suppress
from hashlib import blake2b
from secrets import token_hex
from typing import cast

import orjson
from redis import Redis, RedisError
from redis.exceptions import LockError
from scrapy import Spider

from sitemapper import __version__
from sitemapper.cluster.exchange import Exchange
from sitemapper.crawling.plan import Plan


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
        while not self._has_left.wait(self._lease / 4):
            with suppress(RedisError):
                self._lock.reacquire()


def _name_of(plan: Plan) -> str:
    """The same for just those workers that would fetch and read a page alike."""
    options = plan.options
    logins = [bool(each) for each in (plan.credentials, options.headers, options.cookies)]
    facts = orjson.dumps(
        [__version__, plan.start, options.crawl_options(), logins], option=orjson.OPT_SORT_KEYS
    )
    return blake2b(facts, digest_size=12).hexdigest()
