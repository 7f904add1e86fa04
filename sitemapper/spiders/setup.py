"""From a spider's arguments and its crawler's settings to the parts of a crawl."""

from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from typing import TYPE_CHECKING, Any

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings, default_settings
from scrapy.utils.reactor import is_asyncio_reactor_installed, is_reactor_installed

from sitemapper.addons import register
from sitemapper.crawling.frontier import Frontier
from sitemapper.crawling.plan import FOREIGN_MAX_PAGES, OperatorLimits, Plan
from sitemapper.crawling.recording import Recording
from sitemapper.crawling.run import Run
from sitemapper.exporters import reading_for
from sitemapper.feeds.setup import gather_feeds, install_feeds
from sitemapper.handlers.client import tls_context
from sitemapper.middlewares.addresses import AddressGuard
from sitemapper.middlewares.pacing import HostThrottles
from sitemapper.model.errors import UsageError
from sitemapper.model.policy import CGI_PATTERNS
from sitemapper.options import SENDER_OPTIONS, Options
from sitemapper.options.config import gather_options, job_database
from sitemapper.options.values import as_list
from sitemapper.scrapy_internals import is_stopping
from sitemapper.spiders.wiring import install_components

if TYPE_CHECKING:
    from sitemapper.cluster.worker import Worker


# scrapyd adds these to every job's arguments.
_SCRAPYD_ARGUMENTS = ("_job", "_version")
# A spider argument this similar to an option's name is taken for a misspelling of it.
_MISSPELLING_CUTOFF = 0.75
# A subclass may be older than these options, and have an argument of its own such as `extra` or `type`.
_LATER_OPTIONS = {
    *("extract", "keep_crawls", "keep_html", "render_press", "render_steps", "script_cookies"),
    *("types", "user_agent", "visits", *SENDER_OPTIONS),
}


def is_attribute(name: str, spider_class: type, is_subclass: bool) -> bool:
    """Whether a spider argument becomes an attribute of the spider, and not an option.

    A subclass takes any argument, as other spiders do, unless it looks like a misspelt option.
    """
    if is_subclass and name in _LATER_OPTIONS:
        return hasattr(spider_class, name) and not callable(getattr(spider_class, name))
    if name in Options.model_fields or not is_subclass:
        return name in _SCRAPYD_ARGUMENTS
    options = Options.model_fields.keys() - _LATER_OPTIONS
    return hasattr(spider_class, name) or not get_close_matches(name, options, cutoff=_MISSPELLING_CUTOFF)


def with_start(arguments: Mapping[str, Any], start_urls: list[str]) -> dict[str, Any]:
    return {"start": start_urls[0], **arguments} if start_urls else dict(arguments)


def make_plan(arguments: Mapping[str, Any], settings: BaseSettings) -> Plan:
    try:
        foreign_max_pages = settings.getint("SITEMAPPER_FOREIGN_MAX_PAGES", FOREIGN_MAX_PAGES)
    except ValueError:
        raise UsageError("SITEMAPPER_FOREIGN_MAX_PAGES should be a whole number") from None
    patterns = as_list(settings.get("SITEMAPPER_CGI_PATTERNS", CGI_PATTERNS))
    limits = OperatorLimits(settings["SITEMAPPER_HOME"], foreign_max_pages, patterns)
    return Plan(gather_options(arguments, settings), limits)


def check_reactor(settings: BaseSettings) -> None:
    """Raise unless the crawl is to run on asyncio. Under another reactor, every request would fail."""
    wanted = default_settings.TWISTED_REACTOR
    if is_reactor_installed():
        uses_asyncio = is_asyncio_reactor_installed()
    else:
        uses_asyncio = settings["TWISTED_REACTOR"] == wanted or not settings.getbool(
            "TWISTED_REACTOR_ENABLED"
        )
    if not uses_asyncio:
        raise UsageError(f"this spider needs asyncio: set TWISTED_REACTOR to {wanted}")


def install_crawl(
    crawler: Crawler, plan: Plan, frontier: Frontier, is_subclass: bool, is_scrapyd_job: bool
) -> "Worker | None":
    """Build the crawl's parts and register them for `part_of`.

    Return the worker of a shared crawl. The database is opened only after everything that can be checked has
    been.
    """
    settings, options = crawler.settings, plan.options
    check_reactor(settings)
    may_own = _wants_results(settings, options, is_scrapyd_job)
    feeds = gather_feeds(settings, options.output)
    if options.redis and plan.folder:
        raise UsageError("`redis` is for sites: a local folder is read by one process")
    plan.policy = replace(
        plan.policy, reading=reading_for((each["format"] for each in feeds.values()), options)
    )
    install_components(settings, plan, is_subclass)
    install_feeds(crawler, feeds, options)
    # Scrapy only logs a download handler's complaint, and goes on without it.
    if options.ca_file:
        tls_context(options.ca_file)
    run, guard = Run(is_helping=bool(options.redis)), AddressGuard(plan)
    register(crawler, plan, run, guard, frontier, HostThrottles(plan, partial(is_stopping, crawler)))
    crawler.signals.connect(guard.close, signals.spider_closed)
    worker = None
    if options.redis:
        from sitemapper.cluster.worker import Worker

        register(crawler, worker := Worker(crawler, plan, may_own))
    register(crawler, Recording(plan, run))
    return worker


def _wants_results(settings: BaseSettings, options: Options, is_scrapyd_job: bool) -> bool:
    """Whether a worker may own a shared crawl."""
    if is_scrapyd_job:
        # scrapyd may give every job a feed and a JOBDIR, which say nothing of what its user wants.
        return bool(options.output or options.db not in (None, job_database(settings)))
    is_checking = settings.getbool("SITEMAPPER_CHECKING")
    return bool(options.output or options.db or settings.getdict("FEEDS") or is_checking)
