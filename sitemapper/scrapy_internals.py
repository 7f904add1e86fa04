"""Every undocumented name of Scrapy's that Sitemapper relies on. tests/test_scrapy_internals.py tries each.

Two more stand where they must: `crawler.addons.addons` in addons.py, and the method `_store_in_thread`, which
feeds/storage.py overrides.
"""

from types import ModuleType
from typing import Any

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter
from scrapy.http import Response
from twisted.python.failure import Failure


def scrape(crawler: Crawler, request: Request, result: Response | Failure) -> None:
    """Hand a result to the request's callback or errback, as if it had just been downloaded."""
    engine = crawler.engine

    def wake(_: object) -> None:
        """Wake the engine, which would otherwise take up to five seconds to see that it is idle."""
        if engine._slot:
            engine._slot.nextcall.schedule()

    engine.scraper.enqueue_scrape(result, request).addBoth(wake)


async def download_directly(crawler: Crawler, request: Request) -> Response:
    """Send a request to its download handler, past the middlewares."""
    return await crawler.engine.downloader.handlers.download_request_async(request)


def is_stopping(crawler: Crawler) -> bool:
    """Whether the crawl is closing. Scrapy signals the end only after the last request has come back."""
    slot = crawler.engine._slot
    return not crawler.crawling or slot is None or slot.closing is not None


def is_inspected(spider_class: type[Spider], crawler: Crawler) -> bool:
    """Whether one of Scrapy's commands is looking at single pages, with no crawl.

    `scrapy parse`, `fetch` and `check` replace `start`; `scrapy shell` has frozen the settings.
    """
    return crawler.settings.frozen or spider_class.start.__module__.startswith("scrapy.commands.")


def uri_parameters(exporter: FeedExporter, spider: Spider, feed: dict[str, Any]) -> dict[str, Any]:
    """Return the values of the placeholders that may stand in the feed's URI."""
    return exporter._get_uri_params(spider, feed["uri_params"])


def import_spider_file(path: str) -> ModuleType:
    """Import a file just as `scrapy runspider` does, with the same effect on `sys.path`."""
    # Imported late, as a crawl needs none of Scrapy's commands.
    from scrapy.commands.runspider import _import_file

    return _import_file(path)
