"""Name lookups, and keeping a public site's links away from private networks."""

import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from time import monotonic
from typing import Self

from aiohttp.abc import AbstractResolver, ResolveResult
from scrapy import Request
from scrapy.crawler import Crawler

from sitemapper.addons import part_of
from sitemapper.crawling.plan import Plan
from sitemapper.middlewares.errors import Refused
from sitemapper.model.urls import hostname_of
from sitemapper.model.verdicts import Reason

_NAT64 = IPv6Network("64:ff9b::/96")
_LOOKUP_LIFETIME = 300
_MAX_THREADS = 128


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        translated = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    return address.is_global and not (address.is_multicast or address.is_reserved)


class AddressGuard(AbstractResolver):
    """A resolver that refuses private addresses in the crawl of a public site.

    Connections go to the very addresses that were vetted, so a name cannot change its answer in between.
    """

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        # The user chose these, so they may be anywhere.
        self.proxies: set[str] = set()
        # A thread for every request at once: waiting for one must not count as a host's time-out.
        self.threads = ThreadPoolExecutor(_MAX_THREADS)
        self._lookups: dict[str, tuple[float, asyncio.Future[list[str]]]] = {}
        self._public_starts: dict[str, bool] = {}

    @property
    def is_known_off(self) -> bool:
        plan = self._plan
        if plan.options.allow_private or plan.folder:
            return True
        return plan.landing in self._public_starts and not any(self._public_starts.values())

    async def is_on(self) -> bool:
        plan = self._plan
        if self.is_known_off:
            return False
        if plan.landing not in self._public_starts:
            try:
                public = any(map(is_public, await self._look_up(hostname_of(plan.served_url(plan.landing)))))
            except socket.gaierror:
                # Only a proxy can find it, so it is not on our network.
                public = True
            self._public_starts[plan.landing] = public
        return any(self._public_starts.values())

    async def addresses(self, hostname: str) -> list[str]:
        guarded = await self.is_on() and hostname not in self.proxies
        found = await self._look_up(hostname)
        if guarded and not all(map(is_public, found)):
            raise Refused(Reason.PRIVATE_ADDRESS)
        return found

    async def vet(self, url: str) -> None:
        if await self.is_on():
            with suppress(socket.gaierror):
                if not all(map(is_public, await self._look_up(hostname_of(url)))):
                    raise Refused(Reason.PRIVATE_ADDRESS)

    async def resolve(self, host: str, port: int = 0, family: int = socket.AF_INET) -> list[ResolveResult]:
        return [
            ResolveResult(
                hostname=host,
                host=address,
                port=port,
                family=socket.AF_INET6 if ":" in address else socket.AF_INET,
                proto=socket.IPPROTO_TCP,
                flags=socket.AI_NUMERICHOST,
            )
            for address in await self.addresses(host)
        ]

    async def close(self) -> None:
        self.threads.shutdown(wait=False, cancel_futures=True)

    async def _look_up(self, hostname: str) -> list[str]:
        expires, lookup = self._lookups.get(hostname, (0, None))
        if lookup is None or expires < monotonic() or (lookup.done() and lookup.exception()):
            lookup = asyncio.get_running_loop().run_in_executor(self.threads, _addresses_of, hostname)
            self._lookups[hostname] = (monotonic() + _LOOKUP_LIFETIME, lookup)
        # Other requests wait for the same lookup, so one's time-out must not cancel it.
        return await asyncio.shield(lookup)


class AddressMiddleware:
    """Vets each request's address, for any download handler.

    Ours asks the guard again as it connects, except about an IP address or a host behind a proxy.
    """

    def __init__(self, plan: Plan, guard: AddressGuard) -> None:
        self._plan = plan
        self._guard = guard

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(part_of(crawler, Plan), part_of(crawler, AddressGuard))

    async def process_request(self, request: Request) -> None:
        if not self._guard.is_known_off:
            async with asyncio.timeout(self._plan.options.timeout):
                await self._guard.vet(self._plan.served_url(request.url))


def _addresses_of(hostname: str) -> list[str]:
    return list(
        dict.fromkeys(str(info[4][0]) for info in socket.getaddrinfo(hostname, None, type=socket.SOCK_STREAM))
    )
