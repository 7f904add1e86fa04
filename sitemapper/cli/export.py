"""`sitemapper export`."""

import argparse

from sitemapper.cli.console.messages import as_flag
from sitemapper.cli.crawling import add_scrapy_arguments, make_process
from sitemapper.cli.flags import add_flags, given_options

# The options that ask questions of a crawl rather than steer it.
_OPTIONS = (
    "output",
    "hierarchy",
    "map_all",
    "template",
    "sitemap_base",
    "allow_partial",
    "ignore",
    "check_anchors",
    "fail_on",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "db", metavar="DB", help="A crawl that was kept with --db. Its options are the defaults here."
    )
    add_flags(parser, _OPTIONS)
    add_scrapy_arguments(parser)


def run(given: argparse.Namespace) -> int:
    from sitemapper.cli.console.runner import Runner
    from sitemapper.spiders._export import ExportSpider

    process = make_process(given, SITEMAPPER_PRINT="txt")
    return Runner(process, process.create_crawler(ExportSpider), as_flag).run(given_options(given))
