"""Checking every output before a crawl begins, and writing those of a finished one with no engine."""

import asyncio
import logging
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PureWindowsPath
from typing import Any
from urllib.parse import urlparse

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.extensions.feedexport import FeedExporter, apply_uri_params
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, Settings
from scrapy.statscollectors import DummyStatsCollector

from sitemapper.addons import register
from sitemapper.analysis.site import Site
from sitemapper.crawling.run import Run
from sitemapper.exporters import FORMATS
from sitemapper.feeds.exporters import describes_site, known_formats
from sitemapper.feeds.files import AtomicFileStorage
from sitemapper.feeds.outputs import FORCED, Feeds, check_format, format_of, parse_outputs
from sitemapper.feeds.storage import GuardedStorage, is_unexplained, real_storage
from sitemapper.model.errors import SitemapperError, UsageError
from sitemapper.model.urls import without_credentials
from sitemapper.options import Options
from sitemapper.scrapy_internals import uri_parameters

_SAFER_STORAGES = {
    "scrapy.extensions.feedexport.FileFeedStorage": "sitemapper.feeds.files.AtomicFileStorage",
    "scrapy.extensions.feedexport.FTPFeedStorage": "sitemapper.feeds.storage.AtomicFtpStorage",
}


def gather_feeds(settings: BaseSettings, outputs: list[str]) -> Feeds:
    """Return the feeds of FEEDS and of the `output` argument together."""
    formats = known_formats(settings)
    feeds = {str(uri): dict(feed) for uri, feed in settings.getdict("FEEDS").items()}
    for uri in feeds.keys() & _outputs_without_format(settings):
        feeds[uri]["format"] = format_of(uri)
    feeds |= parse_outputs(outputs, formats)
    if not feeds and settings["SITEMAPPER_PRINT"]:
        feeds["stdout:"] = {"format": settings["SITEMAPPER_PRINT"]}
    for uri, feed in feeds.items():
        check_format(feed.setdefault("format", format_of(uri)), uri, formats)
        # A whole site's output is never appended to, split in batches or skipped.
        if describes_site(settings, feed):
            feed.update(overwrite=uri != "stdout:", batch_item_count=0, store_empty=True)
    return feeds


def _outputs_without_format(settings: BaseSettings) -> set[str]:
    """Return the words of the command line that may name an output with no :FORMAT after it.

    A project's own `crawl` command goes by the suffix, and so takes sitemap.xml for a dump of items. What it
    puts in FEEDS does not show whether the user named that format.
    """
    if settings.getpriority("FEEDS") != SETTINGS_PRIORITIES["cmdline"]:
        return set()
    return {re.sub(r"^(?:-[oO]=?|--o[\w-]+=)", "", word) for word in sys.argv[1:]}


def install_feeds(crawler: Crawler, feeds: Feeds, options: Options) -> None:
    """Guard every storage, and check each feed: one bad one would make Scrapy drop them all."""
    settings = crawler.settings
    storages = {scheme: path for scheme, path in settings.getwithbase("FEED_STORAGES").items() if path}
    real = {scheme: _SAFER_STORAGES.get(path, path) for scheme, path in storages.items()}
    guarded = dict.fromkeys(storages, GuardedStorage)
    settings.setdict({"FEEDS": feeds, "SITEMAPPER_REAL_STORAGES": real, "FEED_STORAGES": guarded}, FORCED)
    logging.getLogger("scrapy.extensions.feedexport").addFilter(is_unexplained)
    for uri, feed in feeds.items():
        scheme = urlparse(uri).scheme
        if scheme not in storages and not PureWindowsPath(uri).drive:
            raise UsageError(f"no storage for {scheme}: URIs, as in {without_credentials(uri)}")
        if describes_site(settings, feed):
            FORMATS[feed["format"]].check_options(options)
        _check_storage(crawler, uri, feed, options.db)


def _check_storage(crawler: Crawler, uri: str, feed: dict[str, Any], database: Path | None) -> None:
    try:
        storage = real_storage(crawler, uri, feed)
        if isinstance(storage, AtomicFileStorage):
            storage.check(database)
    except (OSError, NotConfigured, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise SitemapperError(f"cannot write {without_credentials(uri)}: {cause}") from None


def check_placeholders(exporter: FeedExporter, spider: Spider) -> None:
    """Raise if a feed's URI has a placeholder that cannot be filled in.

    Scrapy would only log the first, and write no feed from there on.
    """
    for uri, feed in exporter.feeds.items():
        try:
            apply_uri_params(uri, uri_parameters(exporter, spider, feed))
        except (KeyError, TypeError) as error:
            fault = (
                f"%({error.args[0]})s is unknown" if isinstance(error, KeyError) else "a value is no number"
            )
            known = "%(time)s, %(name)s and the spider's other attributes can be used"
            raise UsageError(f"cannot name the output {without_credentials(uri)}: {fault}; {known}") from None


def export(site: Site, settings: Settings) -> Run:
    """Write the site's `output` and the settings' FEEDS. The run says what became of each."""
    crawler, run = Crawler(Spider, settings), Run(site)
    crawler.spider = spider = Spider.from_crawler(crawler, name="export")
    crawler.stats = DummyStatsCollector(crawler)
    register(crawler, run)
    install_feeds(crawler, gather_feeds(crawler.settings, site.options.output), site.options)
    if not crawler.settings["FEEDS"]:
        return run
    writing = _write(site, FeedExporter(crawler), spider)
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        asyncio.run(writing)
    else:
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, writing).result()
    return run


async def _write(site: Site, feeds: FeedExporter, spider: Spider) -> None:
    check_placeholders(feeds, spider)
    feeds.open_spider(spider)
    if not all(describes_site(spider.settings, feed) for feed in feeds.feeds.values()):
        for resource in site.database.resources():
            feeds.item_scraped(resource, spider)
            # Let the event loop handle Ctrl-C and store full batches.
            await asyncio.sleep(0)
    await feeds.close_spider(spider)
