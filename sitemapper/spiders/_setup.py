"""From a crawler's options and settings to a checked plan."""

from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from sitemapper.crawling.plan import FOREIGN_MAX_PAGES, OperatorLimits, Plan
from sitemapper.feeds.setup import gather_feeds, install_feeds
from sitemapper.model.errors import UsageError
from sitemapper.model.policy import CGI_PATTERNS
from sitemapper.options import Options
from sitemapper.options.config import job_database
from sitemapper.options.values import as_list
from sitemapper.spiders.wiring import hand_over_limits, install_browser, install_sharing


def prepare(crawler: Crawler, options: Options) -> Plan:
    settings = crawler.settings
    feeds = gather_feeds(settings, options.output)
    plan = Plan(options, _operator_limits(settings))
    if options.render:
        install_browser(settings)
    if options.redis:
        if plan.folder:
            raise UsageError("`redis` is for sites: a local folder is read by one process")
        install_sharing(settings)
    install_feeds(crawler, feeds, options)
    hand_over_limits(settings)
    return plan


def wants_results(settings: BaseSettings, options: Options, is_scrapyd_job: bool) -> bool:
    """Whether a worker may own a shared crawl. Ask before `prepare`, which changes the settings."""
    if is_scrapyd_job:
        # scrapyd may give every job a feed and a JOBDIR, which say nothing of what its user wants.
        return bool(options.output or options.db not in (None, job_database(settings)))
    is_checking = settings.getbool("SITEMAPPER_CHECKING")
    return bool(options.output or options.db or settings.getdict("FEEDS") or is_checking)


def _operator_limits(settings: BaseSettings) -> OperatorLimits:
    try:
        foreign_max_pages = settings.getint("SITEMAPPER_FOREIGN_MAX_PAGES", FOREIGN_MAX_PAGES)
    except ValueError:
        raise UsageError("SITEMAPPER_FOREIGN_MAX_PAGES should be a whole number") from None
    patterns = as_list(settings.get("SITEMAPPER_CGI_PATTERNS", CGI_PATTERNS))
    return OperatorLimits(settings["SITEMAPPER_HOME"], foreign_max_pages, patterns)
