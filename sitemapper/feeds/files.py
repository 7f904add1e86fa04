"""Storages that replace a file in one step."""

import errno
import os
import posixpath
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ftplib import FTP, FTP_TLS
from pathlib import Path
from secrets import token_hex
from ssl import create_default_context
from typing import IO, Any

from scrapy import Spider
from scrapy.extensions.feedexport import FTPFeedStorage, S3FeedStorage
from scrapy.utils.ftp import ftp_makedirs_cwd
from w3lib.url import file_uri_to_path


def _temporary_name(name: str) -> str:
    return f".{name[:100]}.{token_hex(4)}.tmp"


@contextmanager
def _deferring_interrupts() -> Iterator[None]:
    """Ctrl-C would leave the temporary file behind."""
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
        self.path = Path(file_uri_to_path(uri) if uri.startswith("file:") else uri)
        self._appends = not (feed_options or {}).get("overwrite")

    def check(self) -> None:
        """Raise now what writing would raise after the crawl."""
        if self.path.is_dir():
            raise IsADirectoryError(errno.EISDIR, "it is a folder")
        if self.path.exists() and not os.access(self.path, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        if not self._is_stream():
            folder = next(parent for parent in self.path.resolve().parents if parent.exists())
            tempfile.TemporaryFile(dir=folder).close()

    def open(self, spider: Spider) -> IO[bytes]:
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
        """The file of this name beside it."""
        path = self.path.parent / name
        return path.read_bytes() if path.is_file() and not self._is_stream() else b""

    def _is_stream(self) -> bool:
        """A device or a pipe, such as /dev/stdout, must be written to and not replaced."""
        return self.path.exists() and (
            not self.path.is_file() or self.path.parent in map(Path, ("/dev", "/dev/fd"))
        )

    def _replace(self, target: Path, content: IO[bytes]) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary = target.with_name(_temporary_name(target.name))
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


class AtomicFtpStorage(FTPFeedStorage):
    """Uploads under another name and renames, as a cut upload would spoil the earlier file."""

    def _store_in_thread(self, file: IO[bytes]) -> None:
        if not self.overwrite:
            super()._store_in_thread(file)
            return
        folder, name = posixpath.split(self.path)
        temporary = _temporary_name(name)
        with file, self._connect() as ftp:
            ftp_makedirs_cwd(ftp, folder)
            file.seek(0)
            ftp.storbinary(f"STOR {temporary}", file)
            ftp.rename(temporary, name)

    def read(self, name: str) -> bytes:
        """The file of this name beside it."""
        content = bytearray()
        with self._connect() as ftp:
            ftp.retrbinary(f"RETR {posixpath.join(posixpath.dirname(self.path), name)}", content.extend)
        return bytes(content)

    @contextmanager
    def _connect(self) -> Iterator[FTP]:
        with FTP_TLS(context=create_default_context()) if self.tls else FTP() as ftp:
            ftp.connect(self.host, self.port)
            ftp.login(self.username, self.password)
            if isinstance(ftp, FTP_TLS):
                ftp.prot_p()
            ftp.set_pasv(not self.use_active_mode)
            yield ftp


def read_stored(storage: object, name: str) -> bytes:
    """The file of this name beside an output. No bytes if it cannot be read: some logins may only write."""
    # Each kind of storage has exceptions of its own.
    with suppress(Exception):
        if isinstance(storage, AtomicFileStorage | AtomicFtpStorage):
            return storage.read(name)
        if isinstance(storage, S3FeedStorage):
            key = posixpath.join(posixpath.dirname(storage.keyname), name)
            return bytes(storage.s3_client.get_object(Bucket=storage.bucketname, Key=key)["Body"].read())
    return b""
