"""Fetching one page, without Scrapy."""

import asyncio
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor

import aiohttp
from yarl import URL

from sitemapper.handlers.failures import FetchError, diagnose, too_large
from sitemapper.model.errors import SitemapperError
from sitemapper.model.urls import MAX_HOPS, identity
from sitemapper.model.verdicts import Reason, explain, judge_status
from sitemapper.options.starts import WebStart
from sitemapper.settings import DOWNLOAD_MAXSIZE, DOWNLOAD_TIMEOUT, USER_AGENT


def fetch(start: WebStart) -> tuple[str, str, bytes]:
    """The final URL, the Content-Type and the body."""
    try:
        # In a thread, as the caller may be running an event loop of its own.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, _fetch(start)).result()
    except (FetchError, aiohttp.ClientError, OSError, ValueError) as error:
        looped = isinstance(error, aiohttp.TooManyRedirects)
        failure = FetchError(Reason.TOO_MANY_REDIRECTS) if looped else diagnose(error)
        cause = explain(failure.reason, failure.status, failure.detail)
        raise SitemapperError(f"cannot read {start.url}: {cause}") from None


async def _fetch(start: WebStart) -> tuple[str, str, bytes]:
    # aiohttp drops Authorization when a redirect leaves the origin.
    login = (
        {"Authorization": f"Basic {b64encode(start.credentials.encode()).decode()}"}
        if start.credentials
        else {}
    )
    async with (
        asyncio.timeout(DOWNLOAD_TIMEOUT),
        aiohttp.ClientSession(headers={"User-Agent": USER_AGENT}, trust_env=True) as session,
        session.get(URL(start.url, encoded=True), headers=login, max_redirects=MAX_HOPS + 1) as reply,
    ):
        if reason := judge_status(reply.status):
            raise FetchError(reason, status=reply.status)
        body = bytearray()
        while chunk := await reply.content.readany():
            body += chunk
            if len(body) > DOWNLOAD_MAXSIZE:
                raise too_large(DOWNLOAD_MAXSIZE, reply.status)
        return identity(str(reply.url)), reply.headers.get("Content-Type", ""), bytes(body)
