"""`sitemapper audit`."""

import argparse
from pathlib import Path

from sitemapper.cli.crawling import add_crawl_arguments, crawl, given_options
from sitemapper.cli.parser import Parser
from sitemapper.model.errors import UsageError
from sitemapper.options import EXPORT_OPTIONS, Options
from sitemapper.options.config import read_config

_EXAMPLES = {
    "Audit a site, and compare it with its sitemap": "example.org --read-sitemaps",
    "Write a report and a workbook for a client": "example.org -O report.html -O site.xlsx",
    "Audit a kept crawl, without one rule": "site.db --ignore-rules description-missing",
}


def add_arguments(parser: Parser) -> None:
    parser.lead_with_examples("[START ... | DB]", _EXAMPLES)
    add_crawl_arguments(parser)
    # Not the one that a config file names for checks.
    parser.set_defaults(baseline=None)


def run(given: argparse.Namespace) -> int:
    from sitemapper.cli.console.checks import Auditor
    from sitemapper.cli.export import export_kept
    from sitemapper.store.files import is_database

    if "fail_on" not in given:
        configured = read_config(Options.parse(given_options(given)).config).get("fail_on")
        given.fail_on = "warning" if configured == "warning" else "error"
    if given.fail_on in ("broken", "unverified"):
        raise UsageError("`fail_on` should be error or warning for an audit")
    if len(given.starts) == 1 and is_database(path := Path(given.starts[0])):
        options = given_options(given)
        if steering := sorted(options.keys() - {*EXPORT_OPTIONS, "all", "baseline", "config"}):
            raise UsageError(f"`{steering[0]}` steers a crawl, so it cannot change a finished one")
        return export_kept(given, path, Auditor())
    return crawl(given, Auditor(), SITEMAPPER_CHECKING=True)
