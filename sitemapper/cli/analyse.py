"""`sitemapper analyse`."""

import argparse
import sys

from sitemapper.cli.console.messages import show, show_json
from sitemapper.cli.console.pages import add_page_arguments, describe_parts, load_page
from sitemapper.page import analyse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_page_arguments(parser)
    parser.add_argument("--source", action="store_true", help="Print the page alone, in UTF-8.")


def run(given: argparse.Namespace) -> int:
    page = load_page(given.page)
    if given.source and sys.stdout.isatty():
        # A page's control characters must not drive the terminal; a file or a pipe gets it exactly.
        show(page.source.expandtabs().splitlines())
    elif given.source:
        sys.stdout.buffer.write(page.source.encode())
    elif given.format == "json":
        show_json(analyse(page))
    else:
        show(describe_parts(analyse(page)))
    return 0
