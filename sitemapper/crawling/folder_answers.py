"""What a local folder answers to a request."""

import os
from typing import NamedTuple

from sitemapper.crawling.folder import File, LocalFolder, Missing, Moved
from sitemapper.model.verdicts import Kind, Reason
from sitemapper.parsing.media import SNIFF_LENGTH, media_type, media_type_of_file
from sitemapper.parsing.responses import ALIAS_STATUS, needs_body


class FileResponse(NamedTuple):
    status: int
    # Names are in lower case.
    headers: dict[str, str]
    body: bytes = b""


class FileFailure(NamedTuple):
    reason: Reason
    detail: str = ""
    status: int | None = None


def answer(folder: LocalFolder, url: str, kind: Kind | None, max_size: int) -> FileResponse | FileFailure:
    """Without a *kind*, a file is read whatever its type. A *max_size* of 0 is no limit."""
    try:
        match folder.look_up(url):
            case Missing(hint):
                return FileFailure(Reason.NOT_FOUND, hint, 404)
            case Moved(target, status):
                return FileResponse(status, {"location": target})
            case File(_, own_url) if own_url != url:
                return FileResponse(ALIAS_STATUS, {"location": own_url})
            case File(path, _):
                return _read(path, kind, max_size)
    except OSError as error:
        return FileFailure(Reason.UNREADABLE, error.strerror or "")


def _read(path: str, kind: Kind | None, max_size: int) -> FileResponse | FileFailure:
    with open(path, "rb", buffering=0) as file:
        body = file.read(SNIFF_LENGTH)
        media = media_type(media_type_of_file(path), body)
        size = os.fstat(file.fileno()).st_size
        if kind is None or needs_body(kind, media):
            if 0 < max_size < size:
                return FileFailure(Reason.TOO_LARGE, f"over {max_size:,} bytes", 200)
            file.seek(0)
            body = file.readall()
    return FileResponse(200, {"content-type": media, "content-length": str(size)}, body)
