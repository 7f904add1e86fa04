"""`sitemapper map`."""

import argparse

from sitemapper.cli.crawling import add_crawl_arguments, crawl
from sitemapper.cli.parser import Parser
from sitemapper.options import CHECK_ONLY

_EXAMPLES = {
    "Print the map": "example.org",
    "Write a sitemap and keep the crawl": "example.org -O sitemap.xml --db site.db",
    "Map one section, slowly": "https://example.org/docs/ --scope folder --delay 1",
}
_MOST_NEEDED = (
    *("output", "db", "scope", "deny", "max_pages"),
    *("check_external", "read_sitemaps", "render", "auth", "delay"),
)


def add_arguments(parser: Parser) -> None:
    parser.lead_with_examples("[START ...]", _EXAMPLES)
    add_crawl_arguments(parser, without=CHECK_ONLY, first=_MOST_NEEDED)


def run(given: argparse.Namespace) -> int:
    from sitemapper.cli.console.reporter import Reporter

    return crawl(given, Reporter(), SITEMAPPER_PRINT="txt")
