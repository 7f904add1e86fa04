"""What a local folder answers to a request."""

import os
from typing import NamedTuple

from sitemapper.crawling.local.folder import Failure, File, LocalFolder, Moved
from sitemapper.crawling.local.repository import DIRECTORY
from sitemapper.model.verdicts import Kind, Reason
from sitemapper.parsing.media import MARKDOWN, SNIFF_LENGTH, VAGUE_TYPES, media_type
from sitemapper.parsing.responses import ALIAS_STATUS, needs_body


class FileResponse(NamedTuple):
    status: int
    # Names are in lower case.
    headers: dict[str, str]
    body: bytes = b""


def answer(folder: LocalFolder, url: str, kind: Kind | None, max_size: int) -> FileResponse | Failure:
    """Without a *kind*, a file is read whatever its type. A *max_size* of 0 is no limit."""
    try:
        match found := folder.look_up(url):
            case Failure():
                return found
            case Moved(target, status):
                return FileResponse(status, {"location": target})
            case File() if found.url != url:
                return FileResponse(ALIAS_STATUS, {"location": found.url})
            case File() if found.media == DIRECTORY:
                return FileResponse(200, {"content-type": DIRECTORY})
            case File():
                return _read(found, kind, max_size)
    except OSError as error:
        return Failure(Reason.UNREADABLE, error.strerror or "", None)


def _read(found: File, kind: Kind | None, max_size: int) -> FileResponse | Failure:
    with open(found.path, "rb", buffering=0) as file:
        head = file.read(SNIFF_LENGTH) if found.media in VAGUE_TYPES else b""
        media, size, body = media_type(found.media, head), os.fstat(file.fileno()).st_size, head
        if kind is None or needs_body(kind, media) or media == MARKDOWN:
            if 0 < max_size < size:
                return Failure(Reason.TOO_LARGE, f"over {max_size:,} bytes", 200)
            body = head + file.readall()
    return FileResponse(200, {"content-type": media, "content-length": str(size)}, body)
