"""`sitemapper diff`."""

import argparse
from contextlib import ExitStack, closing
from pathlib import Path

from sitemapper.analysis.changes.harm_rules import CRAWL_FAILED
from sitemapper.analysis.changes.watch import Watch
from sitemapper.analysis.site import Site
from sitemapper.cli.console.messages import FOUND_FAULTS, say, show, show_json, write_out
from sitemapper.cli.crawling import add_flags, given_options
from sitemapper.exporters.changes import Section, as_json, as_markdown, sections, text_lines
from sitemapper.model.errors import SitemapperError, spell
from sitemapper.model.text import IN_MARKUP, without_commands
from sitemapper.model.verdicts import LISTING_CUT_SHORT, Reason, Verdict
from sitemapper.options import SENDER_OPTIONS, Options
from sitemapper.options.config import read_config
from sitemapper.store.database import CrawlDatabase, last_attempt, open_for_reading

_FILTERS = ("ignore", "ignore_rules")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flag = parser.add_argument
    flag(
        "old",
        metavar="OLD",
        type=Path,
        help="The earlier crawl's database. Alone, its last two crawls count.",
    )
    flag("new", metavar="NEW", type=Path, nargs="?", help="The later crawl's database.")
    flag("--format", choices=["text", "json", "md", "markdown", "html"], default="text")
    flag(
        "--fail-on",
        dest="alarm",
        choices=["change", "harm"],
        help="Exit 1 on any change; or only on harm, such as a failed crawl or lost or hidden pages.",
    )
    flag(
        "-O",
        "--output",
        action="append",
        default=[],
        metavar="URI:FORMAT",
        help="Also write the harmful changes as findings, such as in SARIF or JUnit.",
    )
    add_flags(parser, [*_FILTERS, *SENDER_OPTIONS, "all", "config"])


def run(given: argparse.Namespace) -> int:
    with ExitStack() as databases:
        watch = _open(given, databases)
        found = sections(watch)
        warnings = [*watch.warnings(watch.old.database.name, watch.new.database.name)]
        watch.new.answer_for(watch.harm)
        watch.new.watch = watch
        if given.output:
            _write_outputs(watch.new)
        for warning in warnings:
            say(f"warning: {warning}")
        _show(given, watch, warnings, found)
        if given.alarm and (found if given.alarm == "change" else watch.harm):
            return FOUND_FAULTS
        if given.alarm and any(_is_the_sites_doing(each.reason) for each in watch.new.coverage.omissions):
            raise SitemapperError("no harm was found, but part of the site did not answer")
    return 0


def _open(given: argparse.Namespace, databases: ExitStack) -> Watch:
    options = given_options(given) | {"output": given.output}
    from_file = read_config(Options.parse(options).config)
    options = {name: from_file[name] for name in (*_FILTERS, *SENDER_OPTIONS) if name in from_file} | options
    path = given.new or given.old
    connection = databases.enter_context(closing(open_for_reading(path)))
    attempt, later = last_attempt(connection), CrawlDatabase.last_finished(connection, str(path))
    earlier = databases.enter_context(closing(CrawlDatabase.open(given.old)))
    new = Site.of(later or earlier, **options)
    if attempt and CRAWL_FAILED.name not in new.options.ignore_rules:
        last = Site.of(earlier, **options)
        return Watch(last, last, attempt)
    if not later:
        raise SitemapperError(f"{path} holds no finished crawl; run the crawl again to finish it")
    filters = new.options.model_dump(include={*_FILTERS})
    return Watch(Site.of(earlier if given.new else earlier.previous(), **filters), new)


def _show(given: argparse.Namespace, watch: Watch, warnings: list[str], found: list[Section]) -> None:
    shows_all = "all" in given and given.all
    if any(output.startswith(("-", "stdout:")) for output in given.output):
        say(watch.caption)
    elif given.format == "json":
        show_json(as_json(watch))
    elif given.format == "text":
        show(text_lines(watch, found, shows_all))
    elif given.format == "html":
        from sitemapper.exporters.html import render_changes

        write_out(without_commands("".join(render_changes(watch)), IN_MARKUP))
    else:
        text = "".join(as_markdown(watch, [*map(spell, warnings)], found, shows_all))
        write_out(without_commands(text, IN_MARKUP))


def _is_the_sites_doing(reason: Reason) -> bool:
    """Whether a crawl is incomplete as answers are missing. An error is an answer, and a limit is chosen."""
    is_lasting = reason in (Reason.TOO_LARGE, Reason.UNREADABLE, *LISTING_CUT_SHORT)
    return reason.verdict is Verdict.UNVERIFIED and not is_lasting


def _write_outputs(site: Site) -> None:
    # Imported late, as they bring Scrapy.
    from sitemapper.cli.settings import own_settings
    from sitemapper.feeds.setup import export

    if failures := export(site, own_settings()).all_failures():
        raise failures[0]
