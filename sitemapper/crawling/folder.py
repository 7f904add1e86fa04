"""A local folder, as a static host would serve it."""

import errno
import os
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path, PurePath
from typing import NamedTuple
from urllib.parse import quote, unquote_to_bytes

from sitemapper.model.urls import WEB, Scope, normalise
from sitemapper.parsing.media import HTML_SUFFIXES

_INDEX = "index.html"
# What the URL standard leaves unescaped in a path.
_PATH_SAFE = "/!$&'()*+,;=:@[]"


class File(NamedTuple):
    path: str
    # The one URL under which the file is a page.
    url: str


class Moved(NamedTuple):
    url: str
    status: int = 301


class Missing(NamedTuple):
    hint: str = ""


def file_url(folder: PurePath) -> str:
    path = _quote(folder.as_posix()).rstrip("/")
    # On Windows, a path begins with a drive or with a server's name.
    return f"file:{path}/" if folder.drive.startswith("\\\\") else f"file://{'/' * bool(folder.drive)}{path}/"


def _quote(path: str) -> str:
    return quote(os.fsencode(path), _PATH_SAFE)


class LocalFolder:
    def __init__(self, root: Path, url: str, clean_urls: bool) -> None:
        self.root = root
        self.url = url
        self.scope = Scope.around(url, "folder")
        if url.startswith(WEB):
            self.scope = self.scope.with_bare_folder()
        self._clean_urls = clean_urls
        self._prefix = os.path.join(root, "")
        self._listing = lru_cache(maxsize=4096)(_listing)

    def __reduce__(self) -> tuple[type["LocalFolder"], tuple[object, ...]]:
        """A reader process makes its own listings."""
        return type(self), (self.root, self.url, self._clean_urls)

    def url_of(self, path: str | Path) -> str:
        relative = str(path).removeprefix(self._prefix).replace(os.sep, "/")
        return self.url + _quote(
            relative.removesuffix(_INDEX) if f"/{relative}".endswith(f"/{_INDEX}") else relative
        )

    def html_files(self) -> Iterator[str]:
        """A symlinked folder is entered unless it leads back up or lies in another: that may never end."""
        folders = [(str(self.root), False)]
        for folder, is_linked in folders:
            for name, entry in sorted(self._listing(folder).items()):
                if entry.is_symlink() and not (self._stays_inside(entry) and os.path.exists(entry.path)):
                    continue
                if not entry.is_dir():
                    if name.lower().endswith(HTML_SUFFIXES) and entry.is_file():
                        yield entry.path
                elif not entry.is_symlink():
                    folders.append((entry.path, is_linked))
                elif not (is_linked or Path(folder).is_relative_to(os.path.realpath(entry.path))):
                    folders.append((entry.path, True))

    def look_up(self, url: str) -> File | Moved | Missing:
        address, question_mark, query = normalise(url).partition("?")
        inside = self.scope.pattern.match(address)
        assert inside
        if not inside[0].endswith("/"):
            return Moved(f"{address}/{question_mark}{query}")
        *folders, name = (os.fsdecode(unquote_to_bytes(part)) for part in address[inside.end() :].split("/"))
        folder = str(self.root)
        for part in filter(None, folders):
            found = self._find(folder, part)
            if isinstance(found, Missing):
                return found
            folder = found
        found = self._find(folder, name or _INDEX)
        is_folder = isinstance(found, str) and name != "" and os.path.isdir(found)
        if (
            name
            and self._clean_urls
            and (isinstance(found, Missing) or (is_folder and _INDEX not in self._listing(found)))
        ):
            page = self._find(folder, f"{name}.html")
            found, is_folder = (page, False) if isinstance(page, str) else (found, is_folder)
        if isinstance(found, Missing):
            return found
        if is_folder:
            return Moved(f"{address}/{question_mark}{query}")
        return File(found, self.url_of(found)) if os.path.isfile(found) else Missing()

    def _find(self, folder: str, name: str) -> str | Missing:
        """Names come from a listing, so letter case counts on any file system and `..` leads nowhere."""
        entry = self._listing(folder).get(name)
        if entry is None:
            return Missing()
        # A host serves it at its own address, from where its relative links lead elsewhere.
        return entry.path if self._stays_inside(entry) else Missing("a symlink out of the folder")

    def _stays_inside(self, entry: os.DirEntry[str]) -> bool:
        return not entry.is_symlink() or f"{os.path.realpath(entry.path)}{os.sep}".startswith(self._prefix)


def _listing(folder: str) -> dict[str, os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return {entry.name: entry for entry in entries}
    except OSError as error:
        if error.errno in (errno.ENOTDIR, errno.ENOENT, errno.ELOOP):
            return {}
        raise
