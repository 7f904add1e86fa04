"""Scrapy's settings for a crawl that one of our front ends runs."""

from typing import Any

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, Settings


def own_settings(**defaults: Any) -> Settings:
    """Return our settings, whichever Scrapy project the current folder may belong to."""
    settings = Settings()
    settings.setmodule("sitemapper.settings")
    settings.setdict(defaults, "command")
    return settings


def quieten(settings: BaseSettings) -> None:
    """Log only errors, unless a level or a log file (as scrapyd gives) was asked for."""
    if (
        not settings["LOG_FILE"]
        and (settings.getpriority("LOG_LEVEL") or 0) <= SETTINGS_PRIORITIES["project"]
    ):
        settings.setdict({"LOG_LEVEL": "ERROR", "LOG_VERSIONS": []}, "cmdline")
