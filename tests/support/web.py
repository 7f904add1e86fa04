"""A real HTTP server on loopback, with one route for each behaviour."""

import atexit
import os
import socket
import struct
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from sitemapper.crawling.pending import MADE_UP_NAME


@dataclass
class Answer:
    """A body may be text, bytes, or an iterator of chunks, which is sent until it or the client stops."""

    body: object = ""
    status: int = 200
    type: str | None = "text/html"
    headers: dict = field(default_factory=dict)


@dataclass
class Hit:
    method: str
    path: str
    headers: Message
    at: float


HANG_UP = object()


@dataclass
class Raw:
    """The bytes of a whole response, after which the connection is closed or reset."""

    data: bytes
    resets: bool = False


def page(*hrefs, title=None, head=""):
    """One link a line from line 1, each with its href for its text."""
    return (
        (f"<title>{title}</title>" if title else "")
        + head
        + "\n".join(f'<a href="{href}">{href}</a>' for href in hrefs)
    )


def redirect(location, status=301, **headers):
    return Answer(status=status, headers={"Location": location, **headers})


def reserve_port(port=0):
    """Return a port that refuses connections until a server is told to listen on it.

    It stays bound until the tests end, or the system might give it to another test's server.
    """
    holder = socket.socket()
    atexit.register(holder.close)
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", port))
    return holder.getsockname()[1]


class Site(ThreadingHTTPServer):
    """Routes map a path to text, an Answer, Raw, HANG_UP, or a function of the Hit; "*" catches the rest."""

    request_queue_size = 256

    def __init__(self, routes, host="127.0.0.1", tls=None, poll_interval=0.01):
        super().__init__((host, 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.routes = routes
        self.origin = f"http{'s' if tls else ''}://{host}:{self.server_port}"
        self.hits = []
        threading.Thread(target=self.serve_forever, args=(poll_interval,), daemon=True).start()

    def __truediv__(self, path):
        return f"{self.origin}/{path}"

    @property
    def asked(self):
        """Without robots.txt and the URLs that cannot exist, which every crawl asks for."""
        return [hit.path for hit in self.hits if hit.path != "/robots.txt" and MADE_UP_NAME not in hit.path]

    def stop(self):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Crawlers hang up, and some tests break the handshake on purpose."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        hit = Hit(self.command, self.path, self.headers, time.monotonic())
        self.server.hits.append(hit)
        answer = self.server.routes.get(self.path, self.server.routes.get("*"))
        answer = answer(hit) if callable(answer) else answer
        if answer is HANG_UP:
            self.close_connection = True
        elif isinstance(answer, Raw):
            self._send_raw(answer)
        elif answer is None:
            self._send(Answer("No such page", 404))
        else:
            self._send(answer if isinstance(answer, Answer) else Answer(answer))

    do_HEAD = do_CONNECT = do_GET

    def _send_raw(self, answer):
        self.close_connection = True
        self.wfile.write(answer.data)
        if answer.resets:
            time.sleep(0.02)
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            os.close(self.connection.detach())

    def _send(self, answer):
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        whole = isinstance(body, bytes)
        framing = {"Content-Length": len(body)} if whole else {"Connection": "close"}
        self.send_response(answer.status)
        for name, value in {"Content-Type": answer.type, **framing, **answer.headers}.items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            with suppress(OSError):
                for chunk in [body] if whole else body:
                    self.wfile.write(chunk)

    def log_message(self, *_):
        pass
