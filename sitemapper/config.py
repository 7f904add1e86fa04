"""Gathering options: arguments beat Scrapy's settings."""

from collections.abc import Mapping
from typing import Any

from sitemapper.options import Options

_SETTINGS = {
    "start": "SITEMAPPER_HOME",
    "connections": "CONCURRENT_REQUESTS_PER_DOMAIN",
    "delay": "DOWNLOAD_DELAY",
    "timeout": "DOWNLOAD_TIMEOUT",
    "obey_robots": "ROBOTSTXT_OBEY",
}


def gather_options(arguments: Mapping[str, Any], settings: Mapping[str, Any]) -> Options:
    from_settings = {name: settings[key] for name, key in _SETTINGS.items() if settings.get(key) is not None}
    if str(settings.get("DEPTH_LIMIT") or 0) != "0":
        from_settings["max_depth"] = settings["DEPTH_LIMIT"]
    return Options.parse({**from_settings, **arguments})
