"""One page's source, and where it came from."""

import os
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from w3lib.encoding import html_to_unicode

from sitemapper.model.errors import UsageError
from sitemapper.model.urls import WEB
from sitemapper.parsing.http.media import HTML_TYPES, SNIFF_LENGTH, media_type
from sitemapper.settings import DOWNLOAD_MAXSIZE

# MIME Sniffing standard: the first bytes of common files, which servers often declare wrongly.
_SIGNATURES = {
    b"\x89PNG\r\n": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"GIF87a": "a GIF image",
    b"GIF89a": "a GIF image",
    b"%PDF-": "a PDF document",
    b"PK\x03\x04": "a ZIP archive",
    b"\x1f\x8b\x08": "a gzip archive",
    b"SQLite format 3\0": "a database",
}


@dataclass(frozen=True, slots=True)
class Page:
    """Decoded HTML. Its links resolve against `url`, and their queries are sent in `encoding`."""

    source: str
    url: str = "about:blank"
    encoding: str = "utf-8"


def load(location: str | os.PathLike[str], *, auth: str | None = None) -> Page:
    """Read an http(s) URL, a file, or `-` for standard input.

    *auth* is USER:PASSWORD, for a URL that holds no login itself.
    """
    text = os.fspath(location)
    if text.lower().startswith(WEB):
        # Imported here, so that reading a file starts quickly.
        from sitemapper.options.starts import parse_web_start
        from sitemapper.page.fetch import fetch

        start = parse_web_start(text, "the page")
        return _decode(*fetch(replace(start, credentials=start.credentials or auth)))
    if text == "-":
        return _decode(f"{Path.cwd().as_uri().rstrip('/')}/", "", _read(sys.stdin.buffer, "standard input"))
    if text.lower().startswith("file:"):
        from w3lib.url import file_uri_to_path

        text = file_uri_to_path(text)
    try:
        with open(text, "rb") as file:
            return _decode(Path(os.path.abspath(text)).as_uri(), "", _read(file, text))
    except OSError as error:
        raise UsageError(f"cannot read {text}: {error.strerror}") from None


def _read(file: BinaryIO, name: str) -> bytes:
    body = file.read(DOWNLOAD_MAXSIZE + 1)
    if len(body) > DOWNLOAD_MAXSIZE:
        raise UsageError(f"{name} is larger than {DOWNLOAD_MAXSIZE >> 20} MB, which is the limit for a page")
    return body


def _decode(url: str, content_type: str, body: bytes) -> Page:
    encoding, source = html_to_unicode(content_type, body)
    if kind := _kind_if_not_text(media_type(content_type), body, source):
        name = "standard input" if url.startswith("file:") and url.endswith("/") else url
        raise UsageError(f"{name} is {kind}, not a page; only HTML and other text can be read")
    return Page(source, url, encoding)


def _kind_if_not_text(media: str, body: bytes, source: str) -> str | None:
    if kind := next((kind for start, kind in _SIGNATURES.items() if body.startswith(start)), None):
        return kind
    if media.startswith(("image/", "audio/", "video/", "font/")) and not media.endswith("+xml"):
        return f"a file of the type {media}"
    # Browsers read past a stray NUL in a page.
    is_markup = media in HTML_TYPES or source.lstrip().startswith("<")
    return "a binary file" if "\0" in source[:SNIFF_LENGTH] and not is_markup else None
