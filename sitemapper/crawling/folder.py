"""A local folder, as a static host would serve it."""

import os
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote_to_bytes

from sitemapper.model.urls import Scope
from sitemapper.parsing.media import HTML_SUFFIXES

_INDEX = "index.html"
# What the URL standard leaves unescaped in a path.
_PATH_SAFE = "/!$&'()*+,;=:@[]"


class File(NamedTuple):
    path: str
    # The one URL under which the file is a page.
    url: str


class Subfolder(NamedTuple):
    url: str


class Missing(NamedTuple):
    hint: str = ""


def file_url(folder: Path) -> str:
    return f"file://{_quote(folder.as_posix()).rstrip('/')}/"


def _quote(path: str) -> str:
    return quote(os.fsencode(path), _PATH_SAFE)


class LocalFolder:
    def __init__(self, root: Path, url: str, clean_urls: bool) -> None:
        self.root = root
        self.url = url
        self.scope = Scope.around(url, "folder")
        self._clean_urls = clean_urls
        self._prefix = os.path.join(root, "")
        self._listing = lru_cache(maxsize=4096)(_listing)

    def url_of(self, path: str | Path) -> str:
        relative = str(path).removeprefix(self._prefix).replace(os.sep, "/")
        return self.url + _quote(
            relative.removesuffix(_INDEX) if f"/{relative}".endswith(f"/{_INDEX}") else relative
        )

    def html_files(self) -> Iterator[str]:
        """Symlinks are passed over: what they lead to is either here under its own name, or outside."""
        folders = [str(self.root)]
        for folder in folders:
            for name, entry in sorted(self._listing(folder).items()):
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
                elif name.lower().endswith(HTML_SUFFIXES) and entry.is_file(follow_symlinks=False):
                    yield entry.path

    def look_up(self, url: str) -> File | Subfolder | Missing:
        address, question_mark, query = url.partition("?")
        inside = self.scope.pattern.match(address)
        assert inside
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
            return Subfolder(f"{address}/{question_mark}{query}")
        return File(found, self.url_of(found)) if os.path.isfile(found) else Missing()

    def _find(self, folder: str, name: str) -> str | Missing:
        """Names come from a listing, so letter case counts on any file system and `..` leads nowhere."""
        entry = self._listing(folder).get(name)
        if entry is None:
            return Missing()
        if not entry.is_symlink():
            return entry.path
        real = os.path.realpath(entry.path)
        return real if f"{real}{os.sep}".startswith(self._prefix) else Missing("a symlink out of the folder")


def _listing(folder: str) -> dict[str, os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return {entry.name: entry for entry in entries}
    except (NotADirectoryError, FileNotFoundError):
        return {}
