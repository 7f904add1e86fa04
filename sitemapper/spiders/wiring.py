"""Fitting Scrapy to the spider. Other spiders of the project, and `scrapy shell`, keep the stock parts."""

from typing import Any

from scrapy.settings import BaseSettings

from sitemapper import settings as project_settings
from sitemapper.feeds.outputs import FORCED
from sitemapper.middlewares.rendering import browser_settings
from sitemapper.model.errors import require_extra

_SPIDER_SETTINGS: dict[str, Any] = {
    "DOWNLOAD_HANDLERS": {
        "http": "sitemapper.handlers.http.HttpHandler",
        "https": "sitemapper.handlers.http.HttpHandler",
        "ftp": "sitemapper.handlers.ftp.FtpHandler",
        # A web page must not be able to make the crawler read anything else.
        **dict.fromkeys(["file", "s3", "data"]),
    },
    "DOWNLOADER_MIDDLEWARES": {
        "sitemapper.middlewares.known.KnownMiddleware": 10,
        "sitemapper.middlewares.folders.FolderMiddleware": 90,
        "sitemapper.middlewares.robots.RobotsMiddleware": 100,
        "sitemapper.middlewares.retries.RetryMiddleware": 550,
    },
    "LOG_FORMATTER": "sitemapper.spiders.logformatter.QuietLogFormatter",
    "DUPEFILTER_CLASS": "scrapy.dupefilters.BaseDupeFilter",
    "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
    "SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.ScrapyPriorityQueue",
}
# Scrapy's components that the spider does without, by module. Setting one to None would still import it.
_LEFT_OUT = {
    # Each hop is an item, so the spider follows redirects itself. Our own components do the rest.
    "DOWNLOADER_MIDDLEWARES_BASE": {
        *("redirect", "robotstxt", "retry", "cookies", "httpcompression", "downloadtimeout")
    },
    # These drop responses or requests in silence, or keep books that the frontier keeps.
    "SPIDER_MIDDLEWARES_BASE": {"depth", "httperror", "metacopy", "referer", "start", "urllength"},
}
_SWITCHED = {"telnet": "TELNETCONSOLE_ENABLED", "remote_control": "REMOTE_CONTROL_ENABLED"}
# The frontier and the paces hold requests back, so Scrapy's own limits would only apply twice.
_UNLIMITED = {"CONCURRENT_REQUESTS": 0, "CONCURRENT_REQUESTS_PER_DOMAIN": 10_000, "DOWNLOAD_DELAY": 0}


def install_defaults(settings: BaseSettings) -> None:
    """Add our settings beneath the user's own, so that the spider runs in any project or script."""
    ours = {name: value for name, value in vars(project_settings).items() if name.isupper()}
    # The event loop is running by now, and spiders and commands have been found.
    for name in ("ASYNCIO_EVENT_LOOP", "SPIDER_MODULES", "COMMANDS_MODULE", "BOT_NAME", "LOG_LEVEL"):
        del ours[name]
    for name, value in (ours | _SPIDER_SETTINGS).items():
        if isinstance(value, dict) and name != "DEFAULT_REQUEST_HEADERS":
            settings.set(name, value | settings.getdict(name), max(settings.getpriority(name) or 0, 15))
        else:
            settings.set(name, value, "addon")
    switched_off = {module for module, switch in _SWITCHED.items() if not settings.getbool(switch)}
    for name, modules in (_LEFT_OUT | {"EXTENSIONS_BASE": switched_off}).items():
        stock = settings.getdict(name).items()
        kept = {path: order for path, order in stock if str(path).split(".")[-2] not in modules}
        settings.set(name, kept, FORCED)


def install_browser(settings: BaseSettings) -> None:
    settings.setdict(browser_settings(settings), FORCED)
    settings["DOWNLOADER_MIDDLEWARES"]["sitemapper.middlewares.rendering.middleware.RenderMiddleware"] = 95


def install_sharing(settings: BaseSettings) -> None:
    require_extra("redis", "cluster", "scrapy_redis")
    settings["DOWNLOADER_MIDDLEWARES"]["sitemapper.cluster.owner.SharingMiddleware"] = 110


def hand_over_limits(settings: BaseSettings) -> None:
    """Call once the options have been read from the settings."""
    settings.setdict({**_UNLIMITED, "JOBDIR": None}, FORCED)
