"""Scrapy's settings for a crawl that one of our front ends runs."""

from typing import Any
from urllib.request import getproxies

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, Settings


def own_settings(**defaults: Any) -> Settings:
    """Our settings, whichever Scrapy project the current folder may belong to."""
    settings = Settings()
    settings.setmodule("sitemapper.settings")
    settings.setdict(defaults, "command")
    return settings


def quieten(settings: BaseSettings) -> None:
    """No wall of logging, unless a level or a log file (as scrapyd gives) was asked for."""
    if (
        not settings["LOG_FILE"]
        and (settings.getpriority("LOG_LEVEL") or 0) <= SETTINGS_PRIORITIES["project"]
    ):
        settings.setdict({"LOG_LEVEL": "ERROR", "LOG_VERSIONS": []}, "cmdline")


def leave_out_idle_parts(settings: BaseSettings) -> None:
    """With no log and no setting of the user's, nobody reads statistics, and each request pays for them."""
    idle = {"corestats", "logcount", "logstats", "memusage", "stats", "httpauth"}
    if not getproxies().keys() - {"no"}:
        idle.add("httpproxy")
    for name in ("DOWNLOADER_MIDDLEWARES_BASE", "EXTENSIONS_BASE"):
        for path in [path for path in settings[name] if path.split(".")[-2] in idle]:
            del settings[name][path]
    settings.set("STATS_CLASS", "scrapy.statscollectors.DummyStatsCollector", "command")
