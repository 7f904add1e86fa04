"""Storages that buffer each feed and store it only on success, on this computer or another."""

import logging
import posixpath
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ftplib import FTP, FTP_TLS
from functools import partial
from ssl import create_default_context
from typing import IO, Any, Self, cast
from urllib.parse import urlparse

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedStorageProtocol, FTPFeedStorage, S3FeedStorage
from scrapy.utils.defer import ensure_awaitable
from scrapy.utils.ftp import ftp_makedirs_cwd
from scrapy.utils.misc import build_from_crawler, load_object

from sitemapper.addons import part_of
from sitemapper.crawling.run import Run
from sitemapper.exporters import FORMATS
from sitemapper.feeds.drafts import Draft, noting_result, output_name
from sitemapper.feeds.exporters import describes_site, draft_behind
from sitemapper.feeds.files import AtomicFileStorage, temporary_name
from sitemapper.model.errors import SitemapperError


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
        """Return the content of the file *name* in the output's folder."""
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


def _read_stored(storage: object, name: str) -> bytes:
    """Return the content of the file *name* beside an output.

    It is empty if the file cannot be read: some logins may only write.
    """
    # Each kind of storage has exceptions of its own.
    with suppress(Exception):
        if isinstance(storage, AtomicFileStorage | AtomicFtpStorage):
            return storage.read(name)
        if isinstance(storage, S3FeedStorage):
            key = posixpath.join(posixpath.dirname(storage.keyname), name)
            return bytes(storage.s3_client.get_object(Bucket=storage.bucketname, Key=key)["Body"].read())
    return b""


def real_storage(crawler: Crawler, uri: str, feed_options: dict[str, Any]) -> FeedStorageProtocol:
    storages = crawler.settings.getdict("SITEMAPPER_REAL_STORAGES")
    path = storages.get(urlparse(uri).scheme, storages["file"])
    storage: FeedStorageProtocol = build_from_crawler(
        load_object(path), crawler, uri, feed_options=feed_options
    )
    return storage


class GuardedStorage:
    """Keeps an output as a draft, and passes it on only if it is whole and the crawl ran to its end."""

    def __init__(self, crawler: Crawler, uri: str, feed_options: dict[str, Any]) -> None:
        self._crawler = crawler
        self._uri = uri
        self._options = feed_options
        self._name = output_name(uri)
        self._run = part_of(crawler, Run)

    @classmethod
    def from_crawler(cls, crawler: Crawler, uri: str, *, feed_options: dict[str, Any]) -> Self:
        return cls(crawler, uri, feed_options)

    def open(self, spider: Spider) -> IO[bytes]:
        self._run.outputs.unwritten.add(self._name)
        return cast(
            "IO[bytes]", Draft(self._uri, self._options["format"], self._crawler.settings["FEED_TEMPDIR"])
        )

    async def store(self, file: IO[bytes]) -> None:
        draft = draft_behind(file)
        self._run.outputs.unwritten.discard(self._name)
        try:
            if self._run.is_helping:
                return
            if not self._is_wanted():
                raise SitemapperError("the crawl did not run to its end")
            await self._store(draft)
        finally:
            draft.discard()

    def _is_wanted(self) -> bool:
        # A batch is a file of its own, made to be stored while the crawl goes on.
        if self._run.site or self._options.get("batch_item_count"):
            return True
        return self._run.keeps_items and not describes_site(self._crawler.settings, self._options)

    async def _store(self, draft: Draft) -> None:
        with noting_result(self._run, draft):
            files = draft.whole_files()
            self._check_replacing(draft)
            for each in files:
                await self._pass_on(each)

    def _check_replacing(self, draft: Draft) -> None:
        if self._run.site and draft.name and describes_site(self._crawler.settings, self._options):
            storage = real_storage(self._crawler, draft.uri, self._options)
            name = storage.path.name if isinstance(storage, AtomicFileStorage) else draft.name
            FORMATS[draft.format].check_replacing(self._run.site, name, partial(_read_stored, storage))

    async def _pass_on(self, draft: Draft) -> None:
        assert self._crawler.spider
        storage = real_storage(self._crawler, draft.uri, self._options)
        target = storage.open(self._crawler.spider)
        draft.copy_to(target, is_text=not self._options.get("postprocessing"))
        await ensure_awaitable(storage.store(target))


def is_unexplained(record: logging.LogRecord) -> bool:
    """Whether to keep a log record: not Scrapy's traceback for a failure that the run reports in a line."""
    return not (record.exc_info and isinstance(record.exc_info[1], SitemapperError))
