"""`sitemapper check`."""

import argparse

from sitemapper.cli.console.messages import as_flag
from sitemapper.cli.crawling import add_crawl_arguments, make_process, spider_arguments
from sitemapper.cli.parser import Parser

_EXAMPLES = {
    "Check a site, and its links to others": "example.org --check-external",
    "Check a build before it is published": "public/ --base-url https://example.org/",
    "Fail only on what is newly broken": "example.org --baseline site.db",
}


def add_arguments(parser: Parser) -> None:
    parser.lead_with_examples("[START ...]", _EXAMPLES)
    add_crawl_arguments(parser)


def run(given: argparse.Namespace) -> int:
    from sitemapper.cli.console.checker import Checker

    process = make_process(given, SITEMAPPER_CHECKING=True)
    return Checker(process, process.create_crawler("sitemap"), as_flag).run(spider_arguments(given))
