"""A browser tab, driven through Chromium's own protocol.

Playwright's routing is not used, as it turns off the cache that holds compiled scripts, and hides redirects.
"""

import asyncio
from base64 import b64encode
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple, Self

import orjson
from playwright.async_api import Browser, BrowserContext, CDPSession, Error, Worker

from sitemapper.model.urls import origin_of

_SCRIPTS = ("pending.js", "snapshot.js", "listing.js", "main.js")
# The script clears the rest.
_STORAGE = "indexeddb,cache_storage,file_systems"
# Whatever is not intercepted goes here and fails, even in a browser that was started with a network.
_NO_PROXY = "http://nowhere.invalid"
# A worker that runs for this many seconds without a pause may never end.
_MAX_WORKER_TIME = 5


class PageRequest(NamedTuple):
    url: str
    method: str
    # Its ResourceType in the protocol, such as Script or XHR.
    type: str
    # Names are in lower case.
    headers: dict[str, str]
    is_main_frame: bool


class Answer(NamedTuple):
    status: int
    headers: Mapping[str, str] = {}
    body: bytes = b""


# It returns None to make the request fail.
Responder = Callable[[PageRequest], Awaitable[Answer | None]]


class Tab:
    """Shows one page after another, each with empty storage."""

    def __init__(self, context: BrowserContext, session: CDPSession, frame: str) -> None:
        self.pages_shown = 0
        # How many requests have begun or ended, and those that the page has not received whole.
        self.network_events = 0
        self.receiving: set[str] = set()
        self._context = context
        self._session = session
        self._frame = frame
        self._respond: Responder | None = None
        self._committed = asyncio.Event()
        self._workers: list[Worker] = []
        context.pages[0].on("worker", lambda worker: self._workers.append(worker))
        session.on("Fetch.requestPaused", self._on_paused)
        session.on("Network.requestWillBeSent", self._on_begun)
        session.on("Network.loadingFinished", self._on_ended)
        session.on("Network.loadingFailed", self._on_ended)
        session.on("Page.frameNavigated", self._on_navigated)

    @classmethod
    async def open(cls, browser: Browser, user_agent: str) -> Self:
        context = await browser.new_context(
            service_workers="block",
            accept_downloads=False,
            user_agent=user_agent,
            proxy={"server": _NO_PROXY},
        )
        await context.add_init_script(_page_script())
        session = await context.new_cdp_session(await context.new_page())
        tab = cls(context, session, (await session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"])
        await session.send("Page.enable")
        await session.send("Network.enable", {"maxTotalBufferSize": 0})
        await session.send("Fetch.enable")
        return tab

    async def show(self, url: str, cookies: Mapping[str, str], respond: Responder) -> None:
        """Go to a URL, with *cookies* for its scripts, and return once its document has begun."""
        send, origin = self._session.send, origin_of(url)
        if self.pages_shown:
            await send("Network.clearBrowserCookies")
            await send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": _STORAGE})
        for name, value in cookies.items():
            await send("Network.setCookie", {"name": name, "value": value, "url": origin, "path": "/"})
        self.pages_shown += 1
        self.receiving.clear()
        self._workers.clear()
        self._committed.clear()
        self._respond = respond
        if failure := (await send("Page.navigate", {"url": url})).get("errorText"):
            raise Error(failure)
        await self._committed.wait()

    async def call(self, command: str, *arguments: object) -> Any:
        """Run one of the commands of main.js. The page may have changed what they return."""
        expression = f"window[Symbol.for('sitemapper')].{command}(...{orjson.dumps(arguments).decode()})"
        reply = await self._session.send(
            "Runtime.evaluate", {"expression": expression, "awaitPromise": True, "returnByValue": True}
        )
        if "exceptionDetails" in reply:
            raise Error(str(reply["exceptionDetails"]))
        return reply["result"].get("value")

    async def wait_for_workers(self) -> None:
        """Wait until each of the page's web workers has finished the code that it is running."""
        await asyncio.gather(*map(self._wait_for_worker, self._workers))

    async def close(self) -> None:
        with suppress(Error):
            await self._context.close()

    async def _wait_for_worker(self, worker: Worker) -> None:
        try:
            # A worker evaluates nothing while its own code runs.
            await asyncio.wait_for(worker.evaluate("0"), _MAX_WORKER_TIME)
        except (Error, TimeoutError):
            self._workers.remove(worker)

    async def _on_paused(self, event: dict[str, Any]) -> None:
        sent, identity = event["request"], {"requestId": event["requestId"]}
        request = PageRequest(
            sent["url"] + sent.get("urlFragment", ""),
            sent["method"],
            event["resourceType"],
            {name.lower(): value for name, value in sent["headers"].items()},
            event["frameId"] == self._frame,
        )
        answer = await self._respond(request) if self._respond else None
        # The page may have gone before its answer comes.
        with suppress(Error):
            if answer is None:
                await self._session.send("Fetch.failRequest", identity | {"errorReason": "Failed"})
                return
            response = {
                "responseCode": answer.status,
                # Chromium wants one for a status that it does not know.
                "responsePhrase": "OK" if answer.status // 100 == 2 else "Error",
                "responseHeaders": [{"name": name, "value": value} for name, value in answer.headers.items()],
                "body": b64encode(answer.body).decode(),
            }
            await self._session.send("Fetch.fulfillRequest", identity | response)

    def _on_begun(self, event: dict[str, Any]) -> None:
        # A worker's own script has no loader, and its end is never told here.
        if event.get("type") in ("Script", "Stylesheet", "XHR", "Fetch", "Document") and event["loaderId"]:
            self.network_events += 1
            self.receiving.add(event["requestId"])

    def _on_ended(self, event: dict[str, Any]) -> None:
        self.network_events += event["requestId"] in self.receiving
        self.receiving.discard(event["requestId"])

    def _on_navigated(self, event: dict[str, Any]) -> None:
        if event["frame"]["id"] == self._frame:
            self._committed.set()


@cache
def _page_script() -> str:
    folder = files(__package__) / "scripts"
    code = "\n".join((folder / name).read_text("utf-8") for name in _SCRIPTS)
    return f"if (window === top && origin !== 'null') (() => {{ 'use strict';\n{code}\n}})();"
