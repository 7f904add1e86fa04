"""From a crawler's arguments and settings to a checked plan."""

from collections.abc import Mapping
from typing import Any

from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from sitemapper.config import gather_options
from sitemapper.crawl.plan import FOREIGN_MAX_PAGES, HouseRules, Plan
from sitemapper.errors import UsageError
from sitemapper.feeds.setup import gather_feeds, install_feeds
from sitemapper.policy import CGI_PATTERNS
from sitemapper.values import as_list
from sitemapper.wiring import hand_over_limits, install_browser

_PUBLISHED_FORMATS = {"shtml", "sitemap"}


def prepare(crawler: Crawler, arguments: Mapping[str, Any]) -> Plan:
    settings = crawler.settings
    options = gather_options(arguments, settings)
    feeds = gather_feeds(settings, options.output)
    if options.ignore_args is None:
        relied_on = settings.getbool("SITEMAPPER_CHECKING") or any(
            feed["format"] in _PUBLISHED_FORMATS for feed in feeds.values()
        )
        options = options.model_copy(update={"ignore_args": not relied_on})
    plan = Plan(options, _house_rules(settings))
    if options.render:
        install_browser(settings)
    install_feeds(crawler, feeds, options)
    hand_over_limits(settings)
    return plan


def _house_rules(settings: BaseSettings) -> HouseRules:
    try:
        foreign_max_pages = settings.getint("SITEMAPPER_FOREIGN_MAX_PAGES", FOREIGN_MAX_PAGES)
    except ValueError:
        raise UsageError("SITEMAPPER_FOREIGN_MAX_PAGES should be a whole number") from None
    patterns = as_list(settings.get("SITEMAPPER_CGI_PATTERNS", CGI_PATTERNS))
    return HouseRules(settings["SITEMAPPER_HOME"], foreign_max_pages, patterns)
