"""A local folder or a repository whose files have URLs, and what it answers to a request."""

import errno
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from pathlib import Path, PurePath
from typing import NamedTuple
from urllib.parse import quote, unquote_to_bytes

from sitemapper.model.urls import WEB, Scope
from sitemapper.model.verdicts import Kind, Reason
from sitemapper.parsing.http.media import (
    MARKDOWN,
    SNIFF_LENGTH,
    VAGUE_TYPES,
    media_type,
)
from sitemapper.parsing.responses import ALIAS_STATUS, needs_body

Entry = os.DirEntry[str]

# What the URL standard leaves unescaped in a path.
_PATH_SAFE = "/!$&'()*+,;=:@[]"
_LISTINGS_KEPT = 4096
DIRECTORY = "inode/directory"


class File(NamedTuple):
    path: str
    # The one URL under which the file is a page.
    url: str
    # Empty if its first bytes must tell.
    media: str


class Moved(NamedTuple):
    url: str
    status: int = 301


class Failure(NamedTuple):
    reason: Reason = Reason.NOT_FOUND
    detail: str = ""
    status: int | None = 404


def file_url(folder: PurePath) -> str:
    path = _quote(folder.as_posix()).rstrip("/")
    # On Windows, a path begins with a drive or with a server's name.
    if folder.drive.startswith("\\\\"):
        return f"file:{path}/"
    return f"file:///{path}/" if folder.drive else f"file://{path}/"


def _quote(path: str) -> str:
    return quote(os.fsencode(path), _PATH_SAFE)


class LocalFolder(ABC):
    def __init__(self, root: Path, url: str) -> None:
        self.root = root
        self.url = url
        self.scope = Scope.around(url, "folder")
        if url.startswith(WEB):
            self.scope = self.scope.with_bare_folder()
        self._prefix = os.path.join(root, "")

    def __getstate__(self) -> dict[str, object]:
        """Return the state without the cached listings, as a reader process makes its own."""
        return {name: value for name, value in vars(self).items() if name != "_listing"}

    @abstractmethod
    def look_up(self, url: str) -> File | Moved | Failure: ...

    @property
    def warnings(self) -> list[str]:
        return []

    def url_of(self, path: str | Path) -> str:
        return self.url + _quote(str(path).removeprefix(self._prefix).replace(os.sep, "/"))

    def files(self, top: Path, skips: Callable[[Entry], bool] | None = None) -> Iterator[str]:
        """Yield the paths of the files below *top*.

        A symlinked folder is entered unless it leads back up or lies in another, as that may never end.
        """
        folders = [(str(top), False)]
        for folder, is_linked in folders:
            for _, entry in sorted(self._listing(folder).items()):
                if entry.is_symlink() and not (self._stays_inside(entry) and os.path.exists(entry.path)):
                    continue
                if skips and skips(entry):
                    continue
                if not entry.is_dir():
                    if entry.is_file():
                        yield entry.path
                elif not entry.is_symlink():
                    folders.append((entry.path, is_linked))
                elif not (is_linked or Path(folder).is_relative_to(os.path.realpath(entry.path))):
                    folders.append((entry.path, True))

    @cached_property
    def _listing(self) -> Callable[[str], dict[str, Entry]]:
        return lru_cache(maxsize=_LISTINGS_KEPT)(_listing)

    def _names_in(self, address: str) -> list[str]:
        """Return the URL's path segments below the folder. The last is empty if it ends with a slash."""
        inside = self.scope.pattern.match(address)
        assert inside
        return [os.fsdecode(unquote_to_bytes(part)) for part in address[inside.end() :].split("/")]

    def _find(self, names: Iterable[str]) -> str | Failure:
        """Return the path that the names lead to from the root, or a Failure.

        Names are looked up in listings, so letter case counts on any file system and `..` leads nowhere.
        """
        path = str(self.root)
        for name in filter(None, names):
            entry = self._listing(path).get(name)
            if entry is None:
                return Failure()
            if not self._stays_inside(entry):
                return Failure(detail="a symlink out of the folder")
            # A host serves a symlink at its own address, from where its relative links lead elsewhere.
            path = entry.path
        return path

    def _stays_inside(self, entry: Entry) -> bool:
        return not entry.is_symlink() or f"{os.path.realpath(entry.path)}{os.sep}".startswith(self._prefix)


def _listing(folder: str) -> dict[str, Entry]:
    try:
        with os.scandir(folder) as entries:
            return {entry.name: entry for entry in entries}
    except OSError as error:
        if error.errno in (errno.ENOTDIR, errno.ENOENT, errno.ELOOP):
            return {}
        raise


class FileResponse(NamedTuple):
    status: int
    # Names are in lower case.
    headers: dict[str, str]
    body: bytes = b""


def answer(folder: LocalFolder, url: str, kind: Kind | None, max_size: int) -> FileResponse | Failure:
    """Return the folder's response to a request for the URL.

    Without a *kind*, a file is read whatever its type. A *max_size* of 0 is no limit.
    """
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
