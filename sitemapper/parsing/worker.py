"""The parser process: it takes a policy, then turns batches of responses into items."""

import gc
import pickle
import socket
import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from sitemapper.parsing.responses import parse_response

HEADER = struct.Struct("!Q")


def frame(message: object) -> bytes:
    payload = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return HEADER.pack(len(payload)) + payload


def _messages(connection: socket.socket) -> Iterator[Any]:
    with connection.makefile("rb", 1 << 16) as stream:
        while header := stream.read(HEADER.size):
            yield pickle.loads(stream.read(HEADER.unpack(header)[0]))


def serve(connection: socket.socket) -> None:
    messages = _messages(connection)
    policy = next(messages, None)
    # An empty batch says that it is ready.
    connection.sendall(frame([]))
    for responses in messages:
        assert policy
        connection.sendall(frame([parse_response(response, policy) for response in responses]))


if __name__ == "__main__":
    # Reading makes millions of short-lived tuples and no cycles.
    gc.set_threshold(100_000)
    # All of these mean that the crawler is gone.
    with suppress(ConnectionError, EOFError, pickle.UnpicklingError, struct.error):
        serve(socket.socket(fileno=0))
