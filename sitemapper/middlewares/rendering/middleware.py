"""Rendering the pages that were fetched in the usual way."""

import logging
import os
import re
from typing import Self

from playwright.async_api import Error
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response

from sitemapper.addons import part_of
from sitemapper.crawling.plan import Plan
from sitemapper.crawling.run import Run
from sitemapper.handlers.failures import FetchError
from sitemapper.middlewares.errors import Interrupted
from sitemapper.middlewares.pacing import HostThrottles
from sitemapper.middlewares.rendering.browser import TabPool
from sitemapper.middlewares.rendering.listings import ListingFollower
from sitemapper.middlewares.rendering.requests import BrowserRequests
from sitemapper.middlewares.rendering.traffic import Traffic
from sitemapper.middlewares.rendering.visit import Visit
from sitemapper.middlewares.requests import kind_of
from sitemapper.model.errors import SitemapperError
from sitemapper.model.verdicts import Kind, Reason, Verdict
from sitemapper.parsing.html.rendered import Rendering

_MAY_RUN_SCRIPTS = re.compile(r"<script|[\s\"'/]on[a-z]+\s*=|javascript:", re.IGNORECASE)
# More tabs than the cores can keep busy only cost the time to open them.
_MAX_TABS = min(2 * (os.cpu_count() or 1), 8)


class RenderMiddleware:
    """Leaves the response as it came, and puts what scripts made of it in `meta["rendering"]`."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._plan, self._run = part_of(crawler, Plan), part_of(crawler, Run)
        self._throttle = part_of(crawler, HostThrottles).site
        self._requests = BrowserRequests(crawler)
        self._tabs = TabPool(crawler.settings, min(self._plan.options.connections, _MAX_TABS))
        crawler.signals.connect(self._tabs.close, signals.spider_closed)
        logging.getLogger("scrapy-playwright").setLevel(logging.ERROR)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> Response | None:
        """Answer the check of a script or a style sheet with what the browser was given."""
        loaded = self._requests.loaded_file(request.url) if kind_of(request) is Kind.ASSET else None
        if loaded is None or loaded.status != 200:
            return None
        request.meta["download_latency"] = loaded.meta.get("download_latency")
        return loaded.replace(request=request)

    async def process_response(self, request: Request, response: Response) -> Response:
        is_page = kind_of(request) is Kind.PAGE and response.status == 200
        if is_page and isinstance(response, HtmlResponse) and _MAY_RUN_SCRIPTS.search(response.text):
            request.meta["rendering"] = await self._render(request.url, response)
        return response

    async def _render(self, url: str, response: HtmlResponse) -> Rendering:
        traffic = Traffic(response, self._requests, self._plan.policy.mount)
        try:
            self._check_going_on()
            async with self._tabs.tab() as tab:
                self._check_going_on()
                return await self._run_scripts(url, Visit(tab, traffic, self._time_for, self._is_stopping))
        except TimeoutError:
            raise FetchError(Reason.TIMEOUT, "its scripts never finished", response.status) from None
        except SitemapperError as error:
            self._run.fail(error)
            raise Interrupted from None
        except Error:
            # The error's text is not shown, as a page's script may have written it.
            raise FetchError(Reason.UNREADABLE, "the browser failed on it", response.status) from None

    async def _run_scripts(self, url: str, visit: Visit) -> Rendering:
        plan, traffic = self._plan, visit.traffic
        await visit.open(url, plan.script_cookies)
        denied = [
            f"{url}: {why.phrase}" for url, why in traffic.withheld.items() if why.verdict is Verdict.SKIPPED
        ]
        state, sent_to = await visit.call("open"), next(iter(traffic.destinations), "")
        listings = ListingFollower(visit, plan)
        if plan.follows(url) or plan.policy.is_list:
            await listings.follow()
        page = await visit.call("close")
        return Rendering(
            html=traffic.inward(str(page["html"])),
            base=traffic.inward(str(state["base"])),
            address=traffic.inward(str(state["address"])),
            anchors=[*map(str, page["anchors"])],
            destinations=[*traffic.destinations],
            sent_to=sent_to,
            doubtful_scripts=sorted(traffic.doubtful_scripts),
            failed_load=min(traffic.failed, default=""),
            denied_load=min(denied, default=""),
            obstacle=listings.obstacle,
            has_router=bool(state["hasRouter"]),
            reads_cookies=bool(state["readsCookies"]),
        )

    def _time_for(self, requests: int) -> float:
        # Waiting for a turn at the server is not the page's fault.
        return self._plan.options.timeout + self._throttle.delay * requests * _MAX_TABS

    def _is_stopping(self) -> bool:
        return bool(self._run.failures) or not self._crawler.crawling

    def _check_going_on(self) -> None:
        if self._is_stopping():
            raise Interrupted
