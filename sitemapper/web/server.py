"""Listening on loopback until told to stop."""

import asyncio
import os
import secrets
import signal
import socket
import tempfile
from contextlib import suppress
from pathlib import Path

from aiohttp import web

from sitemapper.cli.console.messages import say, show
from sitemapper.model.errors import SitemapperError
from sitemapper.web.form import ServerConfig
from sitemapper.web.guard import add_headers, guard
from sitemapper.web.pages import Pages


async def serve(config: ServerConfig, port: int, max_crawls: int) -> None:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise SitemapperError(f"cannot listen on port {port}: {os.strerror(error.errno or 0)}") from None
    port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
    with listener, tempfile.TemporaryDirectory(prefix="sitemapper-") as folder:
        pages = Pages(f"/{token}/", config, Path(folder), max_crawls)
        app = web.Application(middlewares=[guard(token, port)])
        app.on_response_prepare.append(add_headers)
        app.add_routes(pages.routes())
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await runner.setup()
        try:
            await web.SockSite(runner, listener).start()
            await _announce_and_wait(f"http://127.0.0.1:{port}/{token}/")
        finally:
            await runner.cleanup()
            await pages.close()


async def _announce_and_wait(address: str) -> None:
    stop = asyncio.Event()
    # Windows has no such handlers, and raises KeyboardInterrupt instead.
    with suppress(NotImplementedError):
        for each in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(each, stop.set)
    say("Open this address in a browser. Ctrl-C stops the form and discards its results.")
    show([address])
    await stop.wait()
