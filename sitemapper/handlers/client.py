"""An aiohttp session that speaks HTTP and verifies certificates as a browser does.

Only here are aiohttp's private names used.
"""

import asyncio
import re
import ssl
from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path
from typing import Any

import aiohttp
from aiohttp.client_proto import ResponseHandler
from aiohttp.connector import Connection
from yarl import URL

from sitemapper.model.errors import BadValue

# Chromium's limit for all the headers of a response.
_MAX_HEAD_SIZE = 256 * 1024
_STATUS_START_LENGTH = len("....HTTP")

_HEAD_END = re.compile(rb"\n\r?\n")
# Chromium allows this much junk before the status line.
_STATUS_START = re.compile(rb".{0,4}?(HTTP)", re.IGNORECASE | re.DOTALL)

_NAME = rb"[\w!#$%&'*+.^`|~-]+"
_WELL_FORMED = re.compile(rb"HTTP/1\.[01] \d{3} [^\r\n]*\r\n(?:%s:[^\r\n]*\r\n)*\r\n" % _NAME)
_FRAMING = re.compile(rb"\n(?:content-length|transfer-encoding):([^\r]*)", re.IGNORECASE)
_PLAIN_FRAMING = re.compile(rb" ?(?:\d+|chunked)")
_STATUS_LINE = re.compile(rb"HTTP(/1\.0)?\S*[ \t]+(\d{3})\b", re.IGNORECASE)
_FIELD = re.compile(rb"(%s)[ \t]*:(.*)" % _NAME)
_FOLD = re.compile(rb"\r?\n[ \t]+")


def make_session(connector: aiohttp.TCPConnector, **options: Any) -> aiohttp.ClientSession:
    """Return a session that leaves bodies in their content coding.

    A header's value is sent as Latin-1, which holds any bytes.
    """
    connector._factory = partial(_Protocol, loop=asyncio.get_running_loop())  # type: ignore[assignment]
    return aiohttp.ClientSession(
        connector=connector,
        request_class=_Request,
        auto_decompress=False,
        timeout=aiohttp.ClientTimeout(),
        max_line_size=_MAX_HEAD_SIZE,
        max_field_size=_MAX_HEAD_SIZE,
        max_headers=_MAX_HEAD_SIZE,
        **options,
    )


def exact_url(url: str) -> URL:
    """Parse the URL as it is, and keep an empty query: browsers send it, but yarl would drop it."""
    url = url.partition("#")[0]
    parsed = URL(url, encoded=True)
    if url.endswith("?") and not parsed.raw_query_string:
        return parsed.with_path(f"{parsed.raw_path}?", encoded=True)
    return parsed


class _Protocol(ResponseHandler):
    """Repairs each head before it is parsed, and fails a body whose connection fails."""

    # The bytes of the next head received so far; None while a body is being read.
    _head: bytes | None = None

    def set_response_params(self, **params: Any) -> None:
        super().set_response_params(**params)
        self._head = b""

    def data_received(self, data: bytes) -> None:
        while data and self._head is not None:
            data = self._take_head(self._head + data)
            if not data:
                return
        # Parsed apart from the head, so that junk after a whole body fails the connection, not the response.
        super().data_received(data)
        if self.exception():
            self._fail_body()

    def connection_lost(self, exc: BaseException | None) -> None:
        # aiohttp takes a reset for the end of a body that has no stated length.
        if exc:
            self._fail_body()
        super().connection_lost(exc)

    def _take_head(self, data: bytes) -> bytes:
        """Repair and parse the head once it is whole, and return what the parser has yet to see."""
        start = _STATUS_START.match(data)
        end = start and _HEAD_END.search(data, start.end(), _MAX_HEAD_SIZE)
        if not start or not end:
            is_hopeless = len(data) >= (_MAX_HEAD_SIZE if start else _STATUS_START_LENGTH)
            self._head = None if is_hopeless else data
            # No response begins like this, so the parser raises its usual error.
            return b"?" if is_hopeless else b""
        head = _repair_head(data[start.start(1) : end.end()])
        is_interim = head.startswith(b"1", len("HTTP/1.1 "))
        self._head = b"" if is_interim else None
        super().data_received(head)
        return data[end.end() :]

    def _fail_body(self) -> None:
        if self._payload and not self._payload.is_eof():
            self._payload.set_exception(aiohttp.ClientPayloadError())


class _Request(aiohttp.ClientRequest):
    async def send(self, conn: Connection) -> aiohttp.ClientResponse:
        if conn.protocol is not None and not all(map(str.isascii, self.headers.values())):
            conn.protocol.transport = _Latin1Head(conn.protocol)  # type: ignore[assignment]
        return await super().send(conn)


class _Latin1Head:
    """Stands in for a transport until the head is written, which aiohttp can only encode as UTF-8."""

    def __init__(self, protocol: ResponseHandler) -> None:
        assert protocol.transport
        self._protocol, self._transport = protocol, protocol.transport

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)

    def write(self, data: bytes) -> None:
        self._protocol.transport = self._transport
        head, end, body = bytes(data).partition(b"\r\n\r\n")
        self._transport.write(head.decode().encode("latin-1") + end + body)

    def writelines(self, chunks: Iterable[bytes]) -> None:
        self.write(b"".join(chunks))


def _repair_head(head: bytes) -> bytes:
    """Return the head as Chromium understands it. What Chromium refuses too stays faulty."""
    framing = _FRAMING.findall(head)
    if len(framing) <= 1 and _WELL_FORMED.fullmatch(head) and all(map(_PLAIN_FRAMING.fullmatch, framing)):
        return head
    first, *lines = _FOLD.sub(b" ", head).splitlines()
    if not (status := _STATUS_LINE.match(first)):
        return head
    fields = [(found[1], found[2].strip()) for line in lines if (found := _FIELD.match(line))]
    lengths, codings = _values(fields, b"content-length"), _values(fields, b"transfer-encoding")
    fields = [field for field in fields if field[0].lower() not in (b"content-length", b"transfer-encoding")]
    if b"chunked" in codings:
        fields.append((b"Transfer-Encoding", b"chunked"))
    else:
        # Conflicting lengths are all kept, so that the parser refuses them.
        fields += [(b"Content-Length", length) for length in lengths if length.isdigit()]
    status_line = b"HTTP%s %s " % (status[1] or b"/1.1", status[2])
    return b"\r\n".join([status_line, *map(b": ".join, fields), b"", b""])


def _values(fields: list[tuple[bytes, bytes]], wanted: bytes) -> set[bytes]:
    listed = (value.lower().split(b",") for name, value in fields if name.lower() == wanted)
    return {each.strip() for values in listed for each in values}


@cache
def tls_context(ca_file: Path | None = None) -> ssl.SSLContext:
    """Return a context that trusts the system's authorities and the certificates in *ca_file*.

    Those may be a server's own.
    """
    context = ssl.create_default_context()
    context.set_alpn_protocols(["http/1.1"])
    # From Python 3.13 on, the default refuses what plain `openssl req -x509` makes.
    context.verify_flags = context.verify_flags & ~ssl.VERIFY_X509_STRICT | ssl.VERIFY_X509_PARTIAL_CHAIN
    try:
        if ca_file:
            context.load_verify_locations(ca_file)
    except OSError as error:
        cause = "it holds no PEM certificate" if isinstance(error, ssl.SSLError) else error.strerror
        raise BadValue("ca_file", f"cannot read {ca_file}: {cause}") from None
    return context
