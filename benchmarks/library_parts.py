"""The `sitemapper` command with a library's part in place of ours: library_parts.py handler|pool ARGUMENTS"""

import asyncio
import json
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from sitemapper.cli import main
from sitemapper.parsing import pool
from sitemapper.parsing.responses import parse_response


def scrapys_handler() -> list[str]:
    handler = "scrapy.core.downloader.handlers._aiohttp.AiohttpDownloadHandler"
    from sitemapper.spiders import wiring

    # Both run with the same middlewares, so that only the handlers differ.
    wiring._has_own_components = lambda settings: False
    return ["-s", f"DOWNLOAD_HANDLERS={json.dumps({'http': handler})}"]


class ExecutorProcess:
    """In ParserProcess's place, so that the same responses go to a second core."""

    def __init__(self, policy) -> None:
        self._policy, self._waiting = policy, 0
        self._executor = ProcessPoolExecutor(1, get_context("spawn"))
        self._ready = self._executor.submit(int)

    def takes(self, policy) -> bool:
        return self._ready.done() and self._waiting < pool._MAX_BACKLOG

    async def read(self, response):
        self._waiting += 1
        try:
            loop = asyncio.get_running_loop()
            return await loop.run_in_executor(self._executor, parse_response, response, self._policy)
        finally:
            self._waiting -= 1

    async def close(self) -> None:
        self._executor.shutdown()


if __name__ == "__main__":
    if sys.argv.pop(1) == "handler":
        sys.argv += scrapys_handler()
    else:
        pool.ParserProcess = ExecutorProcess
    main()
