"""`sitemapper check`."""

import argparse

from sitemapper.cli.crawling import add_crawl_arguments, crawl
from sitemapper.cli.parser import Parser

_EXAMPLES = {
    "Check a site, and its links to others": "example.org --check-external",
    "Check a build before it is published": "public/ --base-url https://example.org/",
    "Name the Markdown line behind each bad link": "public/ --sources content/",
    "Check Markdown itself": "README.md 'docs/**/*.md'",
    "Note what is broken today": "public/ -O known.txt:baseline",
    "Fail only on what is newly broken": "public/ --baseline known.txt",
}


def add_arguments(parser: Parser) -> None:
    parser.lead_with_examples("[START ...]", _EXAMPLES)
    add_crawl_arguments(parser)


def run(given: argparse.Namespace) -> int:
    from sitemapper.cli.console.checks import Checker

    return crawl(given, Checker(), SITEMAPPER_CHECKING=True)
