"""Listening on loopback until told to stop, and keeping other websites in the same browser out."""

import asyncio
import os
import secrets
import signal
import socket
import tempfile
from contextlib import suppress
from pathlib import Path
from secrets import compare_digest

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from sitemapper.cli.console.messages import say, show
from sitemapper.model.errors import SitemapperError
from sitemapper.web.form import ServerConfig
from sitemapper.web.pages import Pages

_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:; "
    "connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    # The token is in every address. "no-referrer" would blank the Origin of our own forms too.
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def _guard(token: str, port: int) -> Middleware:
    """Return a middleware that refuses a request with the wrong host, origin or token.

    The token is in the path, since a cookie would also go to every other port of this host.
    """
    hosts = {name + (f":{port}" if port != 80 else "") for name in ("127.0.0.1", "localhost")}

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        host = request.headers.get("Host", "")
        if host not in hosts:
            raise web.HTTPForbidden(text="This form answers only to its own host name.")
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            raise web.HTTPForbidden(text="Another website may not use this form.")
        given = request.rel_url.raw_path.partition("/")[2].partition("/")[0]
        if not (given.isascii() and compare_digest(given, token)):
            raise web.HTTPForbidden(text="Open the whole address that `sitemapper serve` printed.")
        return await handler(request)

    return check


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


async def serve(config: ServerConfig, port: int, max_crawls: int) -> None:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise SitemapperError(f"cannot listen on port {port}: {os.strerror(error.errno or 0)}") from None
    port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
    with listener, tempfile.TemporaryDirectory(prefix="sitemapper-") as folder:
        pages = Pages(f"/{token}/", config, Path(folder), max_crawls)
        app = web.Application(middlewares=[_guard(token, port)])
        app.on_response_prepare.append(_add_headers)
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
