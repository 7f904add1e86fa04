"""`sitemapper check`."""

import argparse
import os
from pathlib import Path

from sitemapper.cli.crawling import add_crawl_arguments, crawl, given_options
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
    parser.add_argument(
        "--github-actions",
        action="store_true",
        help="Also write annotations and the job's summary. If nothing names a start, check all Markdown.",
    )
    add_crawl_arguments(parser)


def run(given: argparse.Namespace) -> int:
    from sitemapper.cli.console.checks import Checker

    checker = Checker()
    has_named_files = bool(given.starts) and all(map(os.path.isfile, given.starts))
    if given.github_actions:
        from sitemapper.cli.console.github import GitHubChecker

        checker, given.starts = GitHubChecker(), given.starts or _default_starts(given)
    checker.has_named_files = has_named_files
    return crawl(given, checker, SITEMAPPER_CHECKING=True)


def _default_starts(given: argparse.Namespace) -> list[str]:
    """Return the Markdown files, unless a flag, the config file or the environment says what to check."""
    from sitemapper import settings
    from sitemapper.folders.selection import markdown_files
    from sitemapper.options.config import gather_options

    options = gather_options(given_options(given), vars(settings))
    return [] if options.start or options.urls else markdown_files(Path.cwd())
