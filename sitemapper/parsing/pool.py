"""Parsing responses on a second core."""

import asyncio
import os
import pickle
import socket
import subprocess
import sys
from collections import deque

from sitemapper.items import Resource
from sitemapper.model.policy import Policy
from sitemapper.parsing.responses import RawResponse, parse_response
from sitemapper.parsing.worker import HEADER, frame

# A process takes as long to start as this much HTML takes to read, so small sites do without.
_WORTH_A_PROCESS = 500_000
# Smaller bodies cost less to read than to send.
_WORTH_SENDING = 2_000
_MAX_BACKLOG = 24
_SEND_BUFFER_SIZE = 4 << 20


class ParserPool:
    """Parses responses in a process of its own, or here when that is starting, busy or gone."""

    def __init__(self) -> None:
        self._bytes_read = 0
        self._process: ParserProcess | None = None
        self._has_second_core = (os.cpu_count() or 1) > 1 and os.name == "posix"

    async def parse_response(self, response: RawResponse, policy: Policy) -> Resource:
        if len(response.body) >= _WORTH_SENDING:
            self._bytes_read += len(response.body)
            if self._process is None and self._has_second_core and self._bytes_read > _WORTH_A_PROCESS:
                self._process = ParserProcess(policy)
            if (
                self._process
                and self._process.takes(policy)
                and (resource := await self._process.read(response))
            ):
                return resource
        return parse_response(response, policy)

    async def close(self) -> None:
        if self._process:
            await self._process.close()


class ParserProcess(asyncio.Protocol):
    """A child that runs sitemapper.parsing.worker. It ends with its socket, even if we are killed."""

    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._ready = False
        self._received = bytearray()
        self._batch: list[RawResponse] = []
        self._waiting: deque[asyncio.Future[Resource | None]] = deque()
        ours, theirs = socket.socketpair()
        for end in (ours, theirs):
            end.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_SIZE)
        with theirs:
            self._child = subprocess.Popen(
                # -P and the path: import what we import, from scrapyd's egg too, and nothing from the folder.
                [sys.executable, "-P", "-m", "sitemapper.parsing.worker"],
                env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                # Ctrl-C is for the crawler to handle.
                start_new_session=True,
            )
        self._connecting = asyncio.create_task(self._connect(ours))

    async def _connect(self, ours: socket.socket) -> None:
        self._transport, _ = await asyncio.get_running_loop().create_unix_connection(lambda: self, sock=ours)
        self._transport.write(frame(self._policy))

    def takes(self, policy: Policy) -> bool:
        return self._ready and policy is self._policy and len(self._waiting) < _MAX_BACKLOG

    def read(self, response: RawResponse) -> asyncio.Future[Resource | None]:
        """Return a future for the response's item, which is None if the process dies first."""
        self._waiting.append(asyncio.get_running_loop().create_future())
        if not self._batch:
            asyncio.get_running_loop().call_soon(self._send)
        self._batch.append(response)
        return self._waiting[-1]

    def _send(self) -> None:
        """Send the waiting responses as one message, which saves waking the child for each of a burst."""
        batch, self._batch = self._batch, []
        if self._ready:
            self._transport.write(frame(batch))

    def data_received(self, data: bytes) -> None:
        self._received += data
        while len(self._received) >= HEADER.size:
            end = HEADER.size + HEADER.unpack_from(self._received)[0]
            if len(self._received) < end:
                return
            message = pickle.loads(self._received[HEADER.size : end])
            del self._received[:end]
            for resource in message:
                self._waiting.popleft().set_result(resource)
            self._ready = True

    def connection_lost(self, exc: Exception | None) -> None:
        self._ready = False
        while self._waiting:
            self._waiting.popleft().set_result(None)

    async def close(self) -> None:
        await self._connecting
        self._transport.close()
        self._child.kill()
        self._child.wait()
