"""Writing a finished crawl through Scrapy's feeds, with no engine and no network."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter
from scrapy.settings import Settings
from scrapy.statscollectors import DummyStatsCollector

from sitemapper.addons import register
from sitemapper.analysis.site import Site
from sitemapper.crawling.run import Run
from sitemapper.feeds.exporter import describes_site
from sitemapper.feeds.setup import check_placeholders, gather_feeds, install_feeds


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
            # Lets Ctrl-C in, and full batches out.
            await asyncio.sleep(0)
    await feeds.close_spider(spider)
