"""`sitemapper map`."""

import argparse

from sitemapper.cli.console.messages import as_flag
from sitemapper.cli.crawling import add_crawl_arguments, make_process, spider_arguments
from sitemapper.options import CHECK_ONLY


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_crawl_arguments(parser, without=CHECK_ONLY)


def run(given: argparse.Namespace) -> int:
    from sitemapper.cli.console.runner import Runner

    arguments = spider_arguments(given)
    process = make_process(given, SITEMAPPER_PRINT="txt")
    return Runner(process, process.create_crawler("sitemap"), as_flag).run(arguments)
