"""The project's Scrapy settings. The components that only the spider can use are in spiders/wiring.py."""

import os
import sys

from sitemapper import __version__, exporters

BOT_NAME = "sitemapper"
SPIDER_MODULES = ["sitemapper.spiders"]
COMMANDS_MODULE = "sitemapper.commands"
ASYNCIO_EVENT_LOOP = None if sys.platform == "win32" else "uvloop.Loop"
LOG_LEVEL = "INFO"

# Your own site: the default start, and the only one whose map may be published.
SITEMAPPER_HOME = os.environ.get("SITEMAPPER_HOME")
# Seconds until the work of a silent worker falls to another.
SITEMAPPER_REDIS_LEASE = 10

# Each of these opens a local port that runs Python.
REMOTE_CONTROL_ENABLED = False
TELNETCONSOLE_ENABLED = False

USER_AGENT = f"Sitemapper/{__version__} (site mapper and link checker)"
ROBOTSTXT_USER_AGENT = "Sitemapper"
ROBOTSTXT_OBEY = True
DOWNLOAD_TIMEOUT = 30
DOWNLOAD_MAXSIZE = 50 * 1024 * 1024
DOWNLOAD_VERIFY_CERTIFICATES = True
# Scrapy would also ask for English, and so see only part of a multilingual site.
DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"}

# As browsers do it.
REFERRER_POLICY = "strict-origin-when-cross-origin"

# The default starts a hundred tasks for each response.
CONCURRENT_ITEMS = 1
WARN_ON_GENERATOR_RETURN_VALUE = False

ITEM_PIPELINES = {"sitemapper.pipelines.CrawlPipeline": 800}

FEED_EXPORT_ENCODING = "utf-8"
FEED_EXPORTERS = {
    **dict.fromkeys(exporters.FORMATS, "sitemapper.feeds.exporters.SiteExporter"),
    "csv": "sitemapper.feeds.exporters.CsvExporter",
    "xml": "sitemapper.feeds.exporters.XmlExporter",
}
