"""One page, from opening it until its scripts have settled."""

import asyncio
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import Any

from playwright.async_api import Error, Page, Route
from scrapy import Request
from scrapy.http import HtmlResponse, Response

from sitemapper.middlewares.rendering.requests import BrowserRequests
from sitemapper.model.policy import Policy
from sitemapper.model.urls import request_url
from sitemapper.parsing.html.link_hints import action_selector
from sitemapper.parsing.html.rendered import Rendering

# Nothing else that a page loads can make a link.
_WANTED = {"script", "stylesheet", "xhr", "fetch"}
_PASSED_HEADERS = ("Content-Type", "Access-Control-Allow-Origin")
_QUIET = 0.5
_POLL_INTERVAL = 0.05
# A page that polls or animates is never quiet.
_MAX_ROUNDS = 10
_STATE = "[document.readyState, document.getElementsByTagName('*').length]"
_SHADOWED = (
    "(links, marks) => links.filter(link => link.getRootNode() !== document)"
    ".map(link => [link.href + '', link.matches(marks)])"
)


class RedirectTargets:
    """Answers the browser's requests for redirected scripts, through Chromium's own protocol.

    One that slips past fails, as the browser has no network.
    """

    def __init__(self) -> None:
        self._answers: dict[str, dict[str, Any]] = {}

    def expect(self, url: str, response: Response, headers: dict[str, str]) -> None:
        self._answers[url] = {
            "responseCode": response.status,
            "responseHeaders": [{"name": name, "value": value} for name, value in headers.items()],
            "body": b64encode(response.body).decode(),
        }

    async def listen(self, page: Page) -> None:
        self._session = await page.context.new_cdp_session(page)
        self._session.on("Fetch.requestPaused", self._answer)
        await self._session.send("Fetch.enable", {"patterns": [{"resourceType": "Script"}]})

    async def _answer(self, event: dict[str, Any]) -> None:
        answer = self._answers.get(event["request"]["url"]) if "redirectedRequestId" in event else None
        with suppress(Error):
            method = "Fetch.fulfillRequest" if answer else "Fetch.continueRequest"
            await self._session.send(method, {"requestId": event["requestId"], **(answer or {})})


class Tab:
    def __init__(self, response: HtmlResponse, requests: BrowserRequests, policy: Policy) -> None:
        mount = policy.mount
        self._action_selector = action_selector(policy)
        self._response = response
        self._requests = requests
        # A browser would read a file: URL by itself, so a local folder goes under its stand-in host.
        self._inward: Callable[[str], str] = mount.from_stand_in if mount else str
        self._outward: Callable[[str], str] = mount.to_stand_in if mount else str
        self.url = self._outward(response.url)
        self._redirected = RedirectTargets()
        self._failed_loads: set[str] = set()
        self.requests = self._unanswered = 0
        self._has_document = False
        self._destinations: list[str] = []

    async def prepare(self, page: Page, request: Request) -> None:
        # The last route wins, so scrapy-playwright's own never lets a request through.
        await page.route("**", self._answer)
        await self._redirected.listen(page)

    async def settle(self, page: Page, deadline: Callable[[], float]) -> None:
        """Wait until half a second has passed with no request and no new element."""
        rounds, before = 0, None
        while rounds <= _MAX_ROUNDS and monotonic() < deadline():
            now = (self.requests, await page.evaluate(_STATE))
            if not self._unanswered:
                if now == before:
                    return
                rounds, before = rounds + 1, now
            await asyncio.sleep(_POLL_INTERVAL if self._unanswered else _QUIET)

    async def read(self, page: Page) -> Rendering:
        # Playwright's selectors see into shadow trees, which the page's HTML leaves out.
        shadowed = await page.locator("a[href]").evaluate_all(_SHADOWED, self._action_selector)
        unwritten = [self._inward(str(url)) for url in (*self._destinations, *(url for url, _ in shadowed))]
        actions = [self._inward(str(url)) for url, is_marked in shadowed if is_marked]
        html, base = await page.content(), await page.evaluate("document.baseURI")
        return Rendering(
            self._inward(html),
            self._inward(str(base)),
            unwritten,
            actions,
            min(self._failed_loads, default=""),
        )

    async def _answer(self, route: Route) -> None:
        self.requests += 1
        self._unanswered += 1
        try:
            # The tab may close before its answer comes.
            with suppress(Error):
                await (self._navigate if route.request.is_navigation_request() else self._load)(route)
        finally:
            self._unanswered -= 1

    async def _navigate(self, route: Route) -> None:
        if not self._has_document:
            self._has_document = True
            media = b"application/xhtml+xml" in (self._response.headers.get("Content-Type") or b"")
            content_type = f"{'application/xhtml+xml' if media else 'text/html'}; charset=utf-8"
            await route.fulfill(content_type=content_type, body=self._response.text)
            return
        if route.request.method == "GET" and route.request.frame.parent_frame is None:
            self._destinations.append(route.request.url)
        # Wherever it leads is crawled in its turn; 204 leaves this page standing.
        await route.fulfill(status=204)

    async def _load(self, route: Route) -> None:
        asked = route.request
        if asked.method != "GET" or asked.resource_type not in _WANTED:
            await route.abort()
            return
        url = self._inward(request_url(asked.url))
        end, response, has_failed = await self._requests.get(url, asked.headers)
        if has_failed and asked.resource_type != "stylesheet":
            self._failed_loads.add(url)
        if response is None:
            await route.abort()
        elif end != url and asked.resource_type == "script":
            # A module's imports resolve against its last address, so the browser must learn that.
            location = self._outward(end)
            self._redirected.expect(location, response, _passed_headers(response))
            await route.fulfill(
                status=302, headers={"Location": location, "Access-Control-Allow-Origin": "*"}
            )
        else:
            await route.fulfill(status=response.status, headers=_passed_headers(response), body=response.body)


def _passed_headers(response: Response) -> dict[str, str]:
    return {
        name: value.decode("latin-1") for name in _PASSED_HEADERS if (value := response.headers.get(name))
    }
