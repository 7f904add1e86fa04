"""`sitemapper check`."""

import argparse

from sitemapper.cli.console.messages import as_flag
from sitemapper.cli.crawling import add_crawl_arguments, make_process, spider_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_crawl_arguments(parser)


def run(given: argparse.Namespace) -> int:
    from sitemapper.cli.console.checker import Checker

    process = make_process(given, SITEMAPPER_CHECKING=True)
    return Checker(process, process.create_crawler("sitemap"), as_flag).run(spider_arguments(given))
