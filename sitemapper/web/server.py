"""Listening on loopback until told to stop, and keeping other websites in the same browser out."""

import asyncio
import os
import signal
import socket
import tempfile
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from secrets import compare_digest

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware
from platformdirs import user_data_path

from sitemapper import options
from sitemapper.cli.console.messages import say, show
from sitemapper.exporters.html.sender import MAX_LOGO_SIZE
from sitemapper.model.errors import SitemapperError
from sitemapper.web import form, wording
from sitemapper.web.archive import MAX_RESULTS, Archive
from sitemapper.web.form import ServerConfig
from sitemapper.web.jobs import Scanner
from sitemapper.web.logins import KeptLogins
from sitemapper.web.pages import ScanPages
from sitemapper.web.screens import Screens
from sitemapper.web.tools import ToolPages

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


async def serve(config: ServerConfig, port: int | None, max_crawls: int, data: Path | None) -> None:
    """Serve the form. Without a *port* it takes the one that it had last, so that bookmarks work."""
    with ExitStack() as resources:
        temporary = Path(resources.enter_context(tempfile.TemporaryDirectory(prefix="sitemapper-")))
        archive = resources.enter_context(closing(_open_archive(data, temporary)))
        last_port, token = archive.address()
        listener = resources.enter_context(_listen_again(last_port) if port is None else _listen(port))
        own_port = listener.getsockname()[1]
        address = f"http://127.0.0.1:{own_port}/{token}/"
        if port or not last_port:
            archive.keep_address(address)
        scanner = Scanner(archive, config, temporary, max_crawls)
        app = _application(token, own_port, config, archive, scanner, temporary)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await runner.setup()
        try:
            await web.SockSite(runner, listener).start()
            await _announce_and_wait(address, archive.folder)
        finally:
            await runner.cleanup()
            await scanner.cancel([*archive])


def _application(
    token: str, port: int, config: ServerConfig, archive: Archive, scanner: Scanner, temporary: Path
) -> web.Application:
    logins = KeptLogins()
    parts = {"config": config, "archive": archive, "jobs": scanner.jobs, "logins": logins}
    screens = Screens(
        f"/{token}/", **parts, form=form, wording=wording, options=options, max_results=MAX_RESULTS
    )

    async def no_such_page(request: web.Request) -> web.Response:
        raise screens.not_found("page") if request.path != f"/{token}" else screens.see()

    app = web.Application(middlewares=[_guard(token, port)], client_max_size=2 * MAX_LOGO_SIZE)
    app.on_response_prepare.append(_add_headers)
    app.add_routes(ScanPages(screens, config, archive, scanner, logins).routes())
    app.add_routes(ToolPages(screens, logins, scanner.readers, temporary).routes())
    app.router.add_get("/{rest:.*}", no_such_page)
    return app


def _open_archive(data: Path | None, temporary: Path) -> Archive:
    try:
        return Archive.open(data or user_data_path("sitemapper", appauthor=False))
    except SitemapperError as error:
        if data:
            raise
        # As when a second form is started.
        say(f"warning: {error}, so these scans are deleted when the form stops; `data=FOLDER` keeps them.")
        return Archive.open(temporary / "data")


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise SitemapperError(f"cannot listen on port {port}: {os.strerror(error.errno or 0)}") from None


def _listen_again(port: int) -> socket.socket:
    try:
        return _listen(port)
    except SitemapperError as error:
        say(f"warning: {error}. Bookmarks will work again once that port is free.")
        return _listen(0)


async def _announce_and_wait(address: str, folder: Path) -> None:
    stop = asyncio.Event()
    # Windows has no such handlers, and raises KeyboardInterrupt instead.
    with suppress(NotImplementedError):
        for each in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(each, stop.set)
    say(f"Open this address in a browser. Ctrl-C stops the form. Its scans are in {folder}.")
    show([address])
    await stop.wait()
