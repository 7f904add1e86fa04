"""Answering the request that follows a redirect, which Playwright's routes never see."""

from base64 import b64encode
from contextlib import suppress
from typing import Any

from playwright.async_api import Error, Page
from scrapy.http import Response


class RedirectTargets:
    """Intercepts them through Chromium's own protocol. One that slips past fails: there is no network."""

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
