"""A storage that replaces a local file in one step."""

import errno
import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from sitemapper.model.errors import UsageError
from sitemapper.store.files import is_crawl_file

# How much of a file's name goes into its temporary name.
_MAX_NAME_LENGTH = 100


def temporary_name(name: str) -> str:
    return f".{name[:_MAX_NAME_LENGTH]}.{os.urandom(4).hex()}.tmp"


@contextmanager
def _deferring_interrupts() -> Iterator[None]:
    """Hold Ctrl-C back until the block ends, as it would leave the temporary file behind."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    received: list[int] = []
    handler = signal.signal(signal.SIGINT, lambda number, _: received.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if received:
            signal.raise_signal(signal.SIGINT)


class AtomicFileStorage:
    """Writes beside the file and renames, so that no failure leaves half of it."""

    def __init__(self, uri: str, *, feed_options: dict[str, Any] | None = None) -> None:
        self.path = Path(uri)
        if uri.startswith("file:"):
            # Imported late, as it brings an HTTP client.
            from w3lib.url import file_uri_to_path

            self.path = Path(file_uri_to_path(uri))
        self._appends = not (feed_options or {}).get("overwrite")

    def check(self, database: Path | None) -> None:
        """Raise now what writing would raise after the crawl."""
        if database and self.path.resolve() == database.resolve():
            raise UsageError(f"{self.path} cannot be both an output and the crawl database")
        if is_crawl_file(self.path):
            raise UsageError(f"{self.path} is a crawl database, which no output may replace")
        if self.path.is_dir():
            raise IsADirectoryError(errno.EISDIR, "it is a folder")
        if self.path.exists() and not os.access(self.path, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        if not self._is_stream():
            folder = next(parent for parent in self.path.resolve().parents if parent.exists())
            tempfile.TemporaryFile(dir=folder).close()

    def open(self, spider: object = None) -> IO[bytes]:
        return tempfile.TemporaryFile()

    def store(self, file: IO[bytes]) -> None:
        with file:
            file.seek(0)
            if self._is_stream():
                with self.path.open("ab") as stream:
                    shutil.copyfileobj(file, stream)
            else:
                with _deferring_interrupts():
                    self._replace(self.path.resolve(), file)

    def read(self, name: str) -> bytes:
        """Return the content of the file *name* in the output's folder; empty if it cannot be read."""
        path = self.path.parent / name
        with suppress(OSError):
            return path.read_bytes() if path.is_file() and not self._is_stream() else b""
        return b""

    def _is_stream(self) -> bool:
        """Whether the path is a device or a pipe, such as /dev/stdout, which must not be replaced."""
        return self.path.exists() and (
            not self.path.is_file() or self.path.parent in map(Path, ("/dev", "/dev/fd"))
        )

    def _replace(self, target: Path, content: IO[bytes]) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary = target.with_name(temporary_name(target.name))
        try:
            with temporary.open("xb") as new:
                if target.exists():
                    shutil.copymode(target, temporary)
                    if self._appends:
                        with target.open("rb") as old:
                            shutil.copyfileobj(old, new)
                shutil.copyfileobj(content, new)
                new.flush()
                os.fsync(new.fileno())
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
