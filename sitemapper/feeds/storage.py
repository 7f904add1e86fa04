"""Buffer each feed, and store it only on success."""

import errno
import logging
import shutil
from functools import partial
from typing import IO, Any, Self, cast
from urllib.parse import urlparse

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedStorageProtocol
from scrapy.utils.defer import ensure_awaitable
from scrapy.utils.misc import build_from_crawler, load_object

from sitemapper.addons import part_of
from sitemapper.crawling.run import Run
from sitemapper.exporters import FORMATS
from sitemapper.feeds.drafts import Draft
from sitemapper.feeds.files import AtomicFileStorage, read_stored
from sitemapper.feeds.outputs import describes_site
from sitemapper.model.ci_commands import IN_JSON, IN_MARKUP, IN_TEXT, without_commands
from sitemapper.model.errors import SitemapperError
from sitemapper.model.text import one_line
from sitemapper.model.urls import without_credentials

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_OF_TERMINAL = ("stdout:", "/dev/stdout", "/dev/stderr")
# By text format, how it writes the # of what a CI runner would take for a command.
_HASH_SIGNS = {
    **dict.fromkeys(
        ["json", "jsonl", "jsonlines", "jl", "tree", "report", "sarif", "html", "notfound"], IN_JSON
    ),
    **dict.fromkeys(["xml", "junit", "shtml"], IN_MARKUP),
    **dict.fromkeys(["csv", "problems_csv", "links_csv", "pages_csv", "dot", "links"], IN_TEXT),
}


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
        self._name = "standard output" if uri == "stdout:" else without_credentials(uri)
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
        draft = Draft.behind(file)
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
        try:
            for each in (*draft.parts, draft):
                if each.fault:
                    raise each.fault
            self._check_replacing(draft)
            for each in (*draft.parts, draft):
                await self._pass_on(each)
        except BrokenPipeError:
            # The reader, such as `head`, has all that it wants.
            return
        # Each kind of storage has exceptions of its own.
        except Exception as error:
            cause = one_line(getattr(error, "strerror", None) or str(error))
            self._run.outputs.is_disk_full |= getattr(error, "errno", None) in _NO_ROOM
            self._run.fail(SitemapperError(f"{self._name} was not written: {cause}"))
            raise SitemapperError(cause) from error
        if self._uri != "stdout:":
            self._run.outputs.written += [without_credentials(each.uri) for each in (draft, *draft.parts)]

    def _check_replacing(self, draft: Draft) -> None:
        if self._run.site and draft.name and describes_site(self._crawler.settings, self._options):
            storage = real_storage(self._crawler, draft.uri, self._options)
            name = storage.path.name if isinstance(storage, AtomicFileStorage) else draft.name
            FORMATS[draft.format].check_replacing(self._run.site, name, partial(read_stored, storage))

    async def _pass_on(self, draft: Draft) -> None:
        assert self._crawler.spider
        storage = real_storage(self._crawler, draft.uri, self._options)
        target = storage.open(self._crawler.spider)
        draft.content.seek(0)
        hash_sign = _HASH_SIGNS.get(draft.format) if draft.uri in _OF_TERMINAL else None
        if hash_sign and not self._options.get("postprocessing"):
            lines = (line.decode(errors="surrogateescape") for line in draft.content)
            target.writelines(
                without_commands(each, hash_sign).encode(errors="surrogateescape") for each in lines
            )
        else:
            shutil.copyfileobj(draft.content, target)
        target.flush()
        await ensure_awaitable(storage.store(target))


def is_unexplained(record: logging.LogRecord) -> bool:
    """A log filter against Scrapy's traceback for a failure that the run reports in one line."""
    return not (record.exc_info and isinstance(record.exc_info[1], SitemapperError))
