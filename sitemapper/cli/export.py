"""`sitemapper export`."""

import argparse
import time
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from sitemapper.cli.console.messages import complain, say
from sitemapper.cli.crawling import add_flags, add_scrapy_arguments, given_options, make_settings
from sitemapper.cli.parser import Parser
from sitemapper.model.errors import SitemapperError
from sitemapper.options import EXPORT_OPTIONS, SENDER_OPTIONS, Options
from sitemapper.options.config import read_config

if TYPE_CHECKING:
    from sitemapper.cli.console.reporter import Reporter

_EXAMPLES = {
    "Write a sitemap and a report": "site.db -O sitemap.xml -O report.html",
    "Print the map by URL folders": "site.db --hierarchy paths",
    "A table of prices, from a crawl with --keep-html": "site.db --extract price=.price -O out.csv:pages_csv",
}


def add_arguments(parser: Parser) -> None:
    parser.lead_with_examples("DB", _EXAMPLES)
    parser.add_argument(
        "db", metavar="DB", help="A crawl that was kept with --db. Its options are the defaults here."
    )
    add_flags(parser, [*EXPORT_OPTIONS, "baseline", "config"])
    add_scrapy_arguments(parser)


def run(given: argparse.Namespace) -> int:
    return export_kept(given, Path(given.db))


def export_kept(given: argparse.Namespace, path: Path, reporter: "Reporter | None" = None) -> int:
    """Write a kept crawl's outputs. A *reporter* shows its results and judges them."""
    from scrapy.utils.log import configure_logging

    from sitemapper.analysis.site import Site
    from sitemapper.cli.console.reporter import summary, written
    from sitemapper.feeds.setup import export
    from sitemapper.store.database import CrawlDatabase

    began, settings = time.monotonic(), make_settings(given, SITEMAPPER_PRINT=None if reporter else "txt")
    configure_logging(settings)
    options = given_options(given)
    # Take these from the config file again, so that correcting a map or an audit needs no new crawl.
    from_file = read_config(Options.parse(options).config)
    names = ["parents", "types", "ignore_rules", *SENDER_OPTIONS]
    with closing(CrawlDatabase.open(path)) as database:
        if database.facts.has_html:
            names.append("extract")
        corrections = {name: from_file[name] for name in names if name in from_file}
        site = Site.of(database, **corrections | options)
        may_print = not any(output.startswith(("-", "stdout:")) for output in site.options.output)
        if reporter:
            reporter.show_results(site, may_print)
        status = reporter.judge(site) if reporter else 0
        done = export(site, settings)
        for line in (*summary(site, time.monotonic() - began), *written(done.outputs)):
            say(line)
        if attempt := site.database.later_attempt():
            say(f"warning: {attempt}.")
    failures = done.all_failures()
    for failure in failures:
        complain(failure)
    return SitemapperError.exit_status if failures else status
