"""What the commands that crawl share."""

import argparse
import json
from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from sitemapper.cli.flags import add_flags, given_options
from sitemapper.model.errors import UsageError
from sitemapper.options import Options

if TYPE_CHECKING:
    from scrapy.settings import Settings

    from sitemapper.cli.console.reporter import Reporter

_LOG_LEVELS = ["DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"]


def add_crawl_arguments(parser: argparse.ArgumentParser, without: Collection[str] = ()) -> None:
    parser.add_argument("starts", nargs="*", metavar="START", help=Options.model_fields["start"].description)
    parser.add_argument("--start", dest="start", default=argparse.SUPPRESS, help=argparse.SUPPRESS)
    add_flags(parser, Options.model_fields.keys() - without)
    add_scrapy_arguments(parser)


def add_scrapy_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("Scrapy")
    group.add_argument(
        "-s", "--set", action="append", default=[], metavar="NAME=VALUE", help="A Scrapy setting."
    )
    group.add_argument(
        "-L", "--loglevel", type=str.upper, choices=_LOG_LEVELS, metavar="LEVEL", help="Show Scrapy's log."
    )


def spider_arguments(given: argparse.Namespace) -> dict[str, Any]:
    start = json.dumps(given.starts) if len(given.starts) > 1 else "".join(given.starts)
    return given_options(given) | ({"start": start} if start else {})


def make_settings(given: argparse.Namespace, **defaults: Any) -> "Settings":
    # Imported late, so that --help and mistakes in flags answer at once.
    from sitemapper.cli.settings import own_settings, quieten

    settings = own_settings(**defaults)
    for setting in given.set:
        name, equals, value = setting.partition("=")
        if not equals:
            raise UsageError(f"-s takes NAME=VALUE, not {name!r}")
        settings.set(name, value, "cmdline")
    if given.loglevel:
        settings.set("LOG_LEVEL", given.loglevel, "cmdline")
    quieten(settings)
    return settings


def crawl(given: argparse.Namespace, reporter: "Reporter", **settings: Any) -> int:
    """Return the exit status. Scrapy is started only if the crawl or its user needs it."""
    from sitemapper.cli.console.folder_runner import FolderRunner

    arguments = spider_arguments(given)
    is_plain = not (given.set or given.loglevel)
    if is_plain and (runner := FolderRunner.unless_scrapy_is_needed(arguments, settings)):
        return runner.run(reporter)
    from scrapy.crawler import AsyncCrawlerProcess

    from sitemapper.cli.console.runner import Runner
    from sitemapper.spiders.wiring import leave_out_idle_parts

    scrapy_settings = make_settings(given, **settings)
    if is_plain:
        leave_out_idle_parts(scrapy_settings)
    process = AsyncCrawlerProcess(scrapy_settings)
    return Runner(process, process.create_crawler("sitemap"), reporter).run(arguments)
