"""Storages on other computers."""

import posixpath
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ftplib import FTP, FTP_TLS
from ssl import create_default_context
from typing import IO

from scrapy.extensions.feedexport import FTPFeedStorage, S3FeedStorage
from scrapy.utils.ftp import ftp_makedirs_cwd

from sitemapper.feeds.files import AtomicFileStorage, temporary_name


class AtomicFtpStorage(FTPFeedStorage):
    """Uploads under another name and renames, as a cut upload would spoil the earlier file."""

    def _store_in_thread(self, file: IO[bytes]) -> None:
        if not self.overwrite:
            super()._store_in_thread(file)
            return
        folder, name = posixpath.split(self.path)
        temporary = temporary_name(name)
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
