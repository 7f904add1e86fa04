"""Rendering the pages that were fetched in the usual way."""

import asyncio
import logging
import re
from contextlib import suppress
from itertools import count
from time import monotonic
from typing import Self

from playwright.async_api import Error, Page
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

from sitemapper.addons import part_of
from sitemapper.crawling.plan import Plan
from sitemapper.crawling.run import Run
from sitemapper.handlers.failures import FetchError
from sitemapper.middlewares.errors import Interrupted
from sitemapper.middlewares.pacing import HostThrottles
from sitemapper.middlewares.rendering.requests import BrowserRequests
from sitemapper.middlewares.rendering.tab import Tab
from sitemapper.middlewares.requests import kind_of
from sitemapper.model.errors import SitemapperError
from sitemapper.model.text import one_line
from sitemapper.model.verdicts import Kind, Reason
from sitemapper.parsing.html.rendered import Rendering

_MAY_RUN_SCRIPTS = re.compile(r"<script|[\s\"'/]on[a-z]+\s*=", re.IGNORECASE)
_NO_SANDBOX = re.compile(r"sandboxing failed|usable sandbox|sandbox helper|new namespace", re.IGNORECASE)
_MAX_TABS = 8
# After its time is up, a page has this long to hand over what it has made.
_GRACE = 5


class RenderMiddleware:
    """Leaves the response as it came, and puts what scripts made of it in `meta["rendering"]`."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._plan, self._run = part_of(crawler, Plan), part_of(crawler, Run)
        self._throttle = part_of(crawler, HostThrottles).site
        self._browser = ScrapyPlaywrightDownloadHandler.from_crawler(crawler)
        self._requests = BrowserRequests(crawler)
        self._tabs = asyncio.Semaphore(min(self._plan.options.connections, _MAX_TABS))
        self._numbers = count()
        crawler.signals.connect(self._browser.close, signals.spider_closed)
        # It logs a traceback for each failure that an item reports.
        logging.getLogger("scrapy-playwright").setLevel(logging.ERROR)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_response(self, request: Request, response: Response) -> Response:
        is_page = kind_of(request) is Kind.PAGE and response.status == 200
        if is_page and isinstance(response, HtmlResponse) and _MAY_RUN_SCRIPTS.search(response.text):
            async with self._tabs:
                request.meta["rendering"] = await self._render(response)
        return response

    async def _render(self, response: HtmlResponse) -> Rendering:
        if self._run.failures or not self._crawler.crawling:
            raise Interrupted
        tab = Tab(response, self._requests, self._plan.policy)
        request = self._request_for(tab)
        try:
            return await self._run_scripts(tab, request)
        except TimeoutError:
            raise FetchError(Reason.TIMEOUT, "its scripts never finished", response.status) from None
        except Error as error:
            if "playwright_page" not in request.meta:
                self._run.fail(SitemapperError(f"the browser did not start: {_why_not_started(error)}"))
            # The error's text is not shown, as a page's script may have written it.
            raise FetchError(Reason.UNREADABLE, "the browser failed on it", response.status) from None
        finally:
            if page := request.meta.get("playwright_page"):
                with suppress(Error):
                    await page.context.close()

    async def _run_scripts(self, tab: Tab, request: Request) -> Rendering:
        began, timeout = monotonic(), self._plan.options.timeout

        def deadline() -> float:
            # Waiting for a turn at the server is not the page's fault.
            return began + timeout + self._throttle.delay * tab.requests * _MAX_TABS

        async def run() -> Rendering:
            await self._browser.download_request(request)
            page: Page = request.meta["playwright_page"]
            await tab.settle(page, deadline)
            return await tab.read(page)

        task = asyncio.create_task(run())
        # A script that loops for ever blocks every call into its page.
        while not task.done():
            if monotonic() > deadline() + _GRACE and "playwright_page" in request.meta:
                task.cancel()
                raise TimeoutError
            await asyncio.wait([task], timeout=1)
        return task.result()

    def _request_for(self, tab: Tab) -> Request:
        meta = {
            "playwright": True,
            "playwright_include_page": True,
            "playwright_page_init_callback": tab.prepare,
            "playwright_page_goto_kwargs": {"wait_until": "commit", "timeout": 0},
            # No page sees what another has stored, so crawl order leaves no trace.
            "playwright_context": str(next(self._numbers)),
            "playwright_context_kwargs": {
                "service_workers": "block",
                "accept_downloads": False,
                "user_agent": self._crawler.settings["USER_AGENT"],
            },
        }
        return Request(tab.url, meta=meta | {"verbatim_url": True})


def _why_not_started(error: Error) -> str:
    if _NO_SANDBOX.search(error.message):
        setting = """-s PLAYWRIGHT_LAUNCH_OPTIONS='{"chromium_sandbox": false}'"""
        return f"this system does not allow its sandbox; for a site that you trust, give {setting}"
    return one_line(error.message.partition("\n")[0])
