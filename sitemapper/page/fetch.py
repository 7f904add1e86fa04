"""Fetching one page, without Scrapy."""

import asyncio
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor

import aiohttp

from sitemapper.handlers.client import exact_url, make_session, tls_context
from sitemapper.handlers.content import read_whole
from sitemapper.handlers.failures import FetchError, diagnose
from sitemapper.model.errors import SitemapperError
from sitemapper.model.urls import MAX_HOPS, request_url
from sitemapper.model.verdicts import Reason, explain, judge_status
from sitemapper.options.starts import WebStart
from sitemapper.parsing.http.headers import fault_of_body, is_bot_check
from sitemapper.settings import DEFAULT_REQUEST_HEADERS, DOWNLOAD_MAXSIZE, DOWNLOAD_TIMEOUT, USER_AGENT


def fetch(start: WebStart) -> tuple[str, str, bytes]:
    """Fetch the page, and return its final URL, its Content-Type and its body."""
    try:
        # In a thread, as the caller may be running an event loop of its own.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, _fetch(start)).result()
    except (FetchError, aiohttp.ClientError, OSError, ValueError) as error:
        looped = isinstance(error, aiohttp.TooManyRedirects)
        failure = FetchError(Reason.TOO_MANY_REDIRECTS) if looped else diagnose(error)
        if failure.reason is Reason.ACCESS_DENIED and start.credentials:
            refusal = f"the login was refused by {start.url} ({failure.status})"
            raise SitemapperError(refusal, option="auth") from None
        cause = explain(failure.reason, failure.status, failure.detail)
        raise SitemapperError(f"cannot read {start.url}: {cause}") from None


async def _fetch(start: WebStart) -> tuple[str, str, bytes]:
    # aiohttp drops Authorization when a redirect leaves the origin.
    login = (
        {"Authorization": f"Basic {b64encode(start.credentials.encode()).decode()}"}
        if start.credentials
        else {}
    )
    headers = {"User-Agent": USER_AGENT, **DEFAULT_REQUEST_HEADERS}
    async with (
        asyncio.timeout(DOWNLOAD_TIMEOUT),
        make_session(aiohttp.TCPConnector(ssl=tls_context()), headers=headers, trust_env=True) as session,
        session.get(exact_url(start.url), headers=login, max_redirects=MAX_HOPS + 1) as reply,
    ):
        received = {name.lower(): value for name, value in reply.headers.items()}
        if reason := Reason.BOT_CHECK if is_bot_check(received) else judge_status(reply.status):
            raise FetchError(reason, status=reply.status)
        body = await read_whole(reply, DOWNLOAD_MAXSIZE)
        if fault := fault_of_body(reply.status, received, body):
            raise FetchError(Reason.UNREADABLE, fault)
        return request_url(str(reply.url)), received.get("content-type", ""), body
