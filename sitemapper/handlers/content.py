"""Reading a whole body, and making sure that it is whole."""

import sys

import aiohttp

from sitemapper.handlers.failures import CUT_BODY, FetchError, too_large
from sitemapper.model.verdicts import Reason
from sitemapper.parsing.http.codings import codings_of, decode, is_known


def codings_in(reply: aiohttp.ClientResponse) -> list[str]:
    """Return the content codings, or none if any is unknown: a browser then takes the body as it is."""
    codings = codings_of(",".join(reply.headers.getall("Content-Encoding", ())))
    return codings if is_known(codings) else []


async def read_whole(reply: aiohttp.ClientResponse, max_size: int, first: bytes = b"") -> bytes:
    """Return the decoded body, of which *first* has been read already. A *max_size* of 0 is no limit."""
    chunks, size = [first], len(first)
    while chunk := await reply.content.readany():
        chunks.append(chunk)
        size += len(chunk)
        if 0 < max_size < max(size, reply.content_length or 0):
            raise too_large(max_size, reply.status)
    return decode_whole(b"".join(chunks), codings_in(reply), max_size, reply.status)


def decode_whole(body: bytes, codings: list[str], max_size: int, status: int) -> bytes:
    if not codings:
        return body
    content, is_whole = decode(body, codings, max_size or sys.maxsize // 2)
    if 0 < max_size < len(content):
        raise too_large(max_size, status)
    if not is_whole:
        raise FetchError(Reason.CONNECTION_FAILED, CUT_BODY)
    return content
