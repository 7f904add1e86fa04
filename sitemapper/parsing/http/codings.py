"""Content codings (RFC 9110, 8.4). Unlike aiohttp's and Scrapy's decoders, these tell if a stream was cut."""

import struct
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import brotli

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

GZIP_MAGIC = b"\x1f\x8b"
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


class Decoded(NamedTuple):
    content: bytes
    # False if the stream is cut or garbled, or goes on past the limit.
    is_whole: bool


def codings_of(header: str) -> list[str]:
    """Return the codings that a Content-Encoding header names, in the order in which they were applied."""
    names = (name.strip().lower() for name in header.replace("\n", ",").split(","))
    return [name for name in names if name not in ("", "identity")]


def is_known(codings: list[str]) -> bool:
    return all(name in _DECODERS for name in codings)


def decode(body: bytes, codings: list[str], limit: int) -> Decoded:
    """Decode the body, stopping soon after *limit* bytes.

    Bytes after a stream's end are ignored, as caches append comments.
    """
    is_whole = True
    for name in reversed(codings) if body else ():
        try:
            body, has_ended = _DECODERS[name](body, limit + 1)
        except (zlib.error, brotli.error, zstd.ZstdError):
            return Decoded(b"", False)
        is_whole &= has_ended
        if not body or len(body) > limit:
            break
    return Decoded(body, is_whole and len(body) <= limit)


def _gzip(packed: bytes, limit: int) -> Decoded:
    content = bytearray()
    while True:
        stream = zlib.decompressobj(zlib.MAX_WBITS + 16)
        content += (member := stream.decompress(packed, limit - len(content)))
        packed = stream.unused_data
        if len(content) >= limit or not packed.startswith(GZIP_MAGIC):
            return Decoded(bytes(content), stream.eof or _lacks_only_trailer(stream, member))


def _lacks_only_trailer(stream: "zlib._Decompress", content: bytes) -> bool:
    """Whether only the gzip trailer is missing. Some servers leave it out, and browsers accept that."""
    trailer = struct.pack("<II", zlib.crc32(content), len(content) % 2**32)
    for received in range(len(trailer)):
        with suppress(zlib.error):
            if not (rest := stream.copy()).decompress(trailer[received:], 1) and rest.eof:
                return True
    return False


def _deflate(packed: bytes, limit: int) -> Decoded:
    # Some servers leave the zlib header out.
    has_header = packed[0] & 0x0F == zlib.DEFLATED and int.from_bytes(packed[:2]) % 31 == 0
    stream = zlib.decompressobj(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)
    return Decoded(stream.decompress(packed, limit), stream.eof)


def _brotli(packed: bytes, limit: int) -> Decoded:
    stream = brotli.Decompressor()
    return Decoded(stream.process(packed, output_buffer_limit=limit), stream.is_finished())


def _zstd(packed: bytes, limit: int) -> Decoded:
    content = bytearray()
    while True:
        stream = zstd.ZstdDecompressor()
        content += stream.decompress(packed, limit - len(content))
        packed = stream.unused_data
        if len(content) >= limit or not packed.startswith(_ZSTD_MAGIC):
            return Decoded(bytes(content), stream.eof)


_DECODERS: dict[str, Callable[[bytes, int], Decoded]] = {
    "gzip": _gzip,
    "x-gzip": _gzip,
    "deflate": _deflate,
    "br": _brotli,
    "zstd": _zstd,
}
