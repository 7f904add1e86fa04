"""Keeping other websites in the same browser out."""

from secrets import compare_digest

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:; "
    "connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    # The token is in every address. "no-referrer" would blank the Origin of our own forms too.
    "Use-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def guard(token: str, port: int) -> Middleware:
    """The token is in the path, since a cookie would also go to every other port of this host."""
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


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
