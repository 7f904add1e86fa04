"""The `sitemapper` command."""

import os
import sys
from importlib import import_module
from typing import NoReturn

from sitemapper import __version__
from sitemapper.cli.console.messages import complain
from sitemapper.cli.parser import Parser
from sitemapper.model.errors import SitemapperError

# Each is a module here with `add_arguments` and `run`. Only the one in use is imported, for a quick start.
COMMANDS = {
    "map": "Crawl a site and print its map.",
    "check": "Crawl a site, a folder or some files and print the broken links.",
    "export": "Write any output from a kept crawl, with no network.",
    "diff": "List what changed between two kept crawls.",
    "suggest": "Name the pages that a mistyped or moved address most likely meant.",
    "serve": "Offer a form in the browser, on this computer only.",
    "analyse": "Split one page into its text and tags.",
    "links": "List one page's links and images.",
    "sequences": "Find the sequences of tags that repeat on one page.",
    "lists": "Find one page's lists of records, the main one first.",
}


def build_parser(command: str | None) -> Parser:
    parser = Parser(
        prog="sitemapper", description="Map a website, check its links, and look inside its pages."
    )
    parser.add_argument("--version", action="version", version=f"sitemapper {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, purpose in COMMANDS.items():
        subparser = commands.add_parser(name, help=purpose, description=purpose)
        if name == command:
            import_module(f"{__name__}.{name}").add_arguments(subparser)
    return parser


def run_command(arguments: list[str]) -> int:
    given = build_parser(arguments[0]).parse_args(arguments)
    status: int = import_module(f"{__name__}.{given.command}").run(given)
    return status


def main() -> NoReturn:
    try:
        status = run_command(sys.argv[1:] or ["--help"])
        sys.stdout.flush()
    except SitemapperError as error:
        complain(error)
        status = error.exit_status
    except KeyboardInterrupt:
        complain("interrupted")
        status = SitemapperError.exit_status
    except BrokenPipeError:
        # The reader has all that it wants; Python must not try to flush the rest at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 0
    sys.exit(status)
