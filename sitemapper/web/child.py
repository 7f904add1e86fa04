"""A crawl or an export as a process of its own: JSON on standard input, and JSON lines out."""

import json
import logging
import os
import sys

from scrapy.crawler import AsyncCrawlerProcess

from sitemapper.cli.console.counter import ProgressCounter
from sitemapper.cli.console.messages import as_flag
from sitemapper.cli.console.runner import Runner, own_settings, quieten
from sitemapper.model.errors import SitemapperError
from sitemapper.spiders._export import ExportSpider
from sitemapper.web.views import VIEWS


def send(**event: object) -> None:
    try:
        print(json.dumps(event), flush=True)
    except BrokenPipeError:
        # The server is gone, so nobody waits for this crawl.
        os._exit(SitemapperError.exit_status)


class Reporter(Runner):
    def tell(self, message: str, level: int = logging.INFO) -> None:
        send(note=message)

    def complain(self, message: object) -> None:
        send(error=str(message))


def main(task: str) -> int:
    settings = own_settings()
    settings["FEED_EXPORTERS"].update(VIEWS)
    quieten(settings)
    process = AsyncCrawlerProcess(settings)
    crawler = process.create_crawler("sitemap" if task == "crawl" else ExportSpider)
    # Signals hold their receivers weakly.
    _counter = ProgressCounter(crawler, lambda counts: send(counts=counts._asdict()))
    return Reporter(process, crawler, as_flag).run(json.load(sys.stdin))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
