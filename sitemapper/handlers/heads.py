"""Mending the heads of responses that browsers accept and aiohttp's parser refuses."""

import re

HEAD_END = re.compile(rb"\n\r?\n")
# Chromium allows this much junk before the status line.
STATUS_START = re.compile(rb".{0,4}?(HTTP)", re.IGNORECASE | re.DOTALL)

_NAME = rb"[\w!#$%&'*+.^`|~-]+"
_WELL_FORMED = re.compile(rb"HTTP/1\.[01] \d{3} [^\r\n]*\r\n(?:%s:[^\r\n]*\r\n)*\r\n" % _NAME)
_FRAMING = re.compile(rb"\n(?:content-length|transfer-encoding):([^\r]*)", re.IGNORECASE)
_PLAIN_FRAMING = re.compile(rb" ?(?:\d+|chunked)")
_STATUS_LINE = re.compile(rb"HTTP(/1\.0)?\S*[ \t]+(\d{3})\b", re.IGNORECASE)
_FIELD = re.compile(rb"(%s)[ \t]*:(.*)" % _NAME)
_FOLD = re.compile(rb"\r?\n[ \t]+")


def mend(head: bytes) -> bytes:
    """The same head as Chromium understands it. What Chromium refuses too stays faulty."""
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
        # Lengths that differ all stay.
        fields += [(b"Content-Length", length) for length in lengths if length.isdigit()]
    status_line = b"HTTP%s %s " % (status[1] or b"/1.1", status[2])
    return b"\r\n".join([status_line, *map(b": ".join, fields), b"", b""])


def _values(fields: list[tuple[bytes, bytes]], wanted: bytes) -> set[bytes]:
    listed = (value.lower().split(b",") for name, value in fields if name.lower() == wanted)
    return {each.strip() for values in listed for each in values}
