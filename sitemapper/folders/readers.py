"""Reading a local folder's files on every core."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

from sitemapper.folders.folder import Failure, File, LocalFolder, answer
from sitemapper.folders.selection import Selection
from sitemapper.items import Resource
from sitemapper.model.errors import SitemapperError
from sitemapper.model.policy import Policy
from sitemapper.model.urls import host_of
from sitemapper.model.verdicts import Kind, Reason
from sitemapper.parsing.responses import RawResponse, parse_response

# With fewer pages, reading them takes less time than starting processes.
_MIN_PAGES_FOR_PROCESSES = 100
# The one process that records what they read cannot keep up with more.
_MAX_PROCESSES = 8
# Reading makes millions of short-lived tuples and no cycles, so garbage is seldom collected.
_GC_THRESHOLD = 100_000


class FileRequest(NamedTuple):
    url: str
    kind: Kind = Kind.PAGE
    follows_links: bool = True
    is_sitemap: bool = False
    encoding: str = "utf-8"


class DoubtfulUrls(dict[str, bool]):
    """By URL, whether a link to it may be bad. A file is not, nor an unchecked URL on another host."""

    def __init__(self, selection: Selection, policy: Policy) -> None:
        super().__init__(dict.fromkeys(selection.seeds, False))
        self._folder = selection.folder
        self._policy = policy

    def __missing__(self, url: str) -> bool:
        if url in self._policy.scope:
            is_fine = _is_file(self._folder, url)
        else:
            is_fine = self._policy.refuse(url) is Reason.EXTERNAL and host_of(url) != host_of(
                self._folder.url
            )
        return self.setdefault(url, not is_fine)


def _is_file(folder: LocalFolder, url: str) -> bool:
    try:
        return isinstance(folder.look_up(url), File)
    except OSError:
        return False


@dataclass(frozen=True, slots=True)
class FileReader:
    folder: LocalFolder
    policy: Policy
    max_size: int

    def read(self, request: FileRequest) -> Resource:
        url, kind, follows_links, is_sitemap, encoding = request
        found = answer(self.folder, url, None if is_sitemap else kind, self.max_size)
        if isinstance(found, Failure):
            return Resource.because(found.reason, url, kind, found.status, found.detail)
        response = RawResponse(url, kind, *found, follows_links, is_sitemap, encoding=encoding)
        return parse_response(response, self.policy)


class ReaderPool:
    def __init__(self, reader: FileReader, page_count: int) -> None:
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
        self.size = min(cores, _MAX_PROCESSES) if page_count >= _MIN_PAGES_FOR_PROCESSES else 1
        self._reader = reader
        self._executor = None
        if self.size > 1:
            # Imported late, as importing these takes longer than reading a small folder.
            from concurrent.futures import ProcessPoolExecutor
            from multiprocessing import get_context

            # A fork has its imports done, and is safe here because no thread runs yet.
            context = get_context("fork" if sys.platform == "linux" else None)
            self._executor = ProcessPoolExecutor(self.size, context, _start_process, (reader,))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_class: type | None, error: BaseException | None, _: object) -> None:
        if self._executor:
            from concurrent.futures import BrokenExecutor

            self._executor.shutdown(cancel_futures=True)
            if isinstance(error, BrokenExecutor):
                raise SitemapperError("a process that read files was killed; no output was replaced")

    def submit(self, requests: list[FileRequest]) -> Callable[[], list[Resource]]:
        """Submit the requests, and return a function that waits for their outcomes."""
        if self._executor:
            return self._executor.submit(_read_in_process, requests).result
        return partial(_read_all, self._reader, requests)


_reader_of_process: FileReader


def _start_process(reader: FileReader) -> None:
    global _reader_of_process
    _reader_of_process = reader
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(_GC_THRESHOLD)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """Exit when the parent process ends. An executor's processes would outlive one that is killed."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(0)


def _read_in_process(requests: list[FileRequest]) -> list[Resource]:
    return _read_all(_reader_of_process, requests)


def _read_all(reader: FileReader, requests: list[FileRequest]) -> list[Resource]:
    return [*map(reader.read, requests)]
