"""Starting Chromium, and lending out its tabs."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from playwright.async_api import Browser, Error
from scrapy.settings import Settings
from scrapy.utils.misc import load_object
from scrapy_playwright.handler import Config
from scrapy_playwright.provider import BrowserProvider, PlaywrightBrowserProvider

from sitemapper.middlewares.rendering.tab import Tab
from sitemapper.model.errors import SitemapperError
from sitemapper.model.text import one_line

_NO_SANDBOX = re.compile(r"sandboxing failed|usable sandbox|sandbox helper|new namespace", re.IGNORECASE)
# A tab's memory grows with each page.
_PAGES_PER_TAB = 100


class TabPool:
    """Tabs are used again, as a new one costs three times as much as a page and has compiled no script."""

    def __init__(self, settings: Settings, size: int) -> None:
        provider = load_object(settings["PLAYWRIGHT_BROWSER_PROVIDER"] or PlaywrightBrowserProvider)
        self._provider: BrowserProvider = provider(Config.from_settings(settings))
        self._user_agent = settings["USER_AGENT"]
        self._browser: Browser | None = None
        self._is_started = False
        self._launching = asyncio.Lock()
        self._room = asyncio.Semaphore(size)
        self._idle: list[Tab] = []

    @asynccontextmanager
    async def tab(self) -> AsyncIterator[Tab]:
        """Lend a tab. It is closed if an error comes of it, as its page may still be running."""
        async with self._room:
            browser = await self._running_browser()
            tab = self._idle.pop() if self._idle else await Tab.open(browser, self._user_agent)
            is_reusable = False
            try:
                yield tab
                is_reusable = tab.pages_shown < _PAGES_PER_TAB
            finally:
                if is_reusable:
                    self._idle.append(tab)
                else:
                    await tab.close()

    async def close(self) -> None:
        if self._browser:
            with suppress(Error):
                await self._browser.close()
        if self._is_started:
            await self._provider.close()

    async def _running_browser(self) -> Browser:
        async with self._launching:
            if not self._is_started:
                await self._provider.start()
                self._is_started = True
            if not (self._browser and self._browser.is_connected()):
                self._idle.clear()
                try:
                    self._browser = await self._provider.launch_browser()
                except Error as error:
                    raise SitemapperError(f"the browser did not start: {_why_not_started(error)}") from None
            return self._browser


def _why_not_started(error: Error) -> str:
    if _NO_SANDBOX.search(error.message):
        setting = """-s PLAYWRIGHT_LAUNCH_OPTIONS='{"chromium_sandbox": false}'"""
        return f"this system does not allow its sandbox; for a site that you trust, give {setting}"
    return one_line(error.message.partition("\n")[0])
