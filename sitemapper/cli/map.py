"""`sitemapper map`."""

import argparse

from sitemapper.cli.console.messages import as_flag
from sitemapper.cli.crawling import add_crawl_arguments, make_process, spider_arguments
from sitemapper.cli.parser import Parser
from sitemapper.options import CHECK_ONLY

_EXAMPLES = {
    "Print the map": "example.org",
    "Write a sitemap and keep the crawl": "example.org -O sitemap.xml --db site.db",
    "Map one section, slowly": "https://example.org/docs/ --scope folder --delay 1",
}


def add_arguments(parser: Parser) -> None:
    parser.lead_with_examples("[START ...]", _EXAMPLES)
    add_crawl_arguments(parser, without=CHECK_ONLY)


def run(given: argparse.Namespace) -> int:
    from sitemapper.cli.console.runner import Runner

    arguments = spider_arguments(given)
    process = make_process(given, SITEMAPPER_PRINT="txt")
    return Runner(process, process.create_crawler("sitemap"), as_flag).run(arguments)
