"""What the commands that crawl share: flags that are made from the options model, and running the crawl."""

import argparse
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any

from sitemapper.model.errors import UsageError
from sitemapper.options import Options, default_of, is_list, placeholder

if TYPE_CHECKING:
    from scrapy.settings import Settings

    from sitemapper.cli.console.reporter import Reporter


_SINGULARS = {"headers": ["--header"], "cookies": ["--cookie"]}
# Every option but the start, by subject.
_GROUPS = {
    "outputs": "output db hierarchy parents types map_all template redirect_map include_bad allow_partial",
    "the HTML report": "report_title report_note report_logo",
    "tables": "extract keep_html lists",
    "sitemaps": "sitemap_base sitemap_alternates sitemap_images",
    "what is crawled": "urls scope allow deny restrict_css restrict_xpaths max_pages max_depth read_sitemaps "
    "visits",
    "query parameters and actions": "ignore_args drop_params keep_params skip_cgi allow_actions",
    "checks": "check_external check_assets check_anchors ignore ignore_rules accept fail_on all baseline",
    "where links were written": "sources",
    "crawling again": "keep_crawls recheck_after",
    "local folders and previews": "base_url root clean_urls index_files",
    "pages made by scripts": "render render_allow render_press render_steps script_cookies",
    "load on the site": "connections delay timeout obey_robots user_agent redis",
    "private sites": "auth headers cookies ca_file verify_certificates allow_private",
    "options from a file": "config",
}

_LOG_LEVELS = ["DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"]


def add_flags(parser: argparse.ArgumentParser, names: Collection[str], first: Sequence[str] = ()) -> None:
    """Add a flag for each of *names*. The help leads with those in *first*."""
    _add_to_group(parser, "the options that most people need", [*first])
    for subject, members in _GROUPS.items():
        _add_to_group(
            parser, subject, [name for name in members.split() if name in names and name not in first]
        )


def _add_to_group(parser: argparse.ArgumentParser, subject: str, names: list[str]) -> None:
    """Add a group with a flag for each option.

    Values stay text and absent flags stay absent, so that only the model validates them and gives defaults.
    """
    group = parser.add_argument_group(subject)
    for name in names:
        field = Options.model_fields[name]
        flags = [*(["-O"] if name == "output" else []), f"--{name.replace('_', '-')}"]
        flags += _SINGULARS.get(name, [])
        how: dict[str, Any] = {"action": argparse.BooleanOptionalAction}
        if isinstance(field.json_schema_extra, dict):
            how = {"action": "append" if is_list(field) else "store", "metavar": placeholder(field)}
        default = f" Default: {default_of(field)}." if default_of(field) else ""
        group.add_argument(*flags, default=argparse.SUPPRESS, help=f"{field.description}{default}", **how)


def given_options(given: argparse.Namespace) -> dict[str, Any]:
    options = {name: value for name, value in vars(given).items() if name in Options.model_fields}
    # A flag that was given once takes whatever `-a` takes.
    return {
        name: value[0] if isinstance(value, list) and len(value) == 1 else value
        for name, value in options.items()
    }


def add_crawl_arguments(
    parser: argparse.ArgumentParser, without: Collection[str] = (), first: Sequence[str] = ()
) -> None:
    parser.add_argument("starts", nargs="*", metavar="START", help=Options.model_fields["start"].description)
    parser.add_argument("--start", dest="start", default=argparse.SUPPRESS, help=argparse.SUPPRESS)
    add_flags(parser, Options.model_fields.keys() - without, first)
    add_scrapy_arguments(parser)


def add_scrapy_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("Scrapy")
    group.add_argument(
        "-s", "--set", action="append", default=[], metavar="NAME=VALUE", help="A Scrapy setting."
    )
    group.add_argument(
        "-L", "--loglevel", type=str.upper, choices=_LOG_LEVELS, metavar="LEVEL", help="Show Scrapy's log."
    )


def _spider_arguments(given: argparse.Namespace) -> dict[str, Any]:
    start = given.starts if len(given.starts) > 1 else "".join(given.starts)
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
    """Run the crawl and return the exit status. Scrapy is started only if the crawl or its user needs it."""
    from sitemapper.cli.console.folder_runner import FolderRunner

    arguments = _spider_arguments(given)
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
