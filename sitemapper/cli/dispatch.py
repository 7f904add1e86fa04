"""From the command line to a command's module, and from its failure to an exit status."""

import sqlite3
from importlib import import_module

from sitemapper import __version__
from sitemapper.cli.console.messages import complain
from sitemapper.cli.parser import Parser
from sitemapper.model.errors import SitemapperError

# Each is a module here with `add_arguments` and `run`. Only the one in use is imported, for a quick start.
COMMANDS = {
    "map": "Crawl a site and print its map.",
    "check": "Crawl a site, a folder or some files and print the broken links.",
    "audit": "Crawl a site, or read a kept crawl, and print what to fix first.",
    "export": "Write any output from a kept crawl, with no network.",
    "query": "Ask a kept crawl a question in SQL.",
    "diff": "List what changed between two kept crawls.",
    "redirects": "Pair a site's old pages with its new ones, and write the redirects.",
    "suggest": "Name the pages that a mistyped or moved address most likely meant.",
    "serve": "Offer a form in the browser, on this computer only.",
    "analyse": "Split one page into its text and tags.",
    "links": "List one page's links and images.",
    "sequences": "Find the sequences of tags that repeat on one page.",
    "lists": "Give one page's lists of records, or all pages of one type, as a table.",
}


def _build_parser(command: str | None) -> Parser:
    parser = Parser(
        prog="sitemapper", description="Map a website, check its links, and look inside its pages."
    )
    parser.add_argument("--version", action="version", version=f"sitemapper {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, purpose in COMMANDS.items():
        subparser = commands.add_parser(name, help=purpose, description=purpose)
        if name == command:
            import_module(f"{__package__}.{name}").add_arguments(subparser)
    return parser


def run_command(arguments: list[str]) -> int:
    given = _build_parser(arguments[0]).parse_args(arguments)
    status: int = import_module(f"{__package__}.{given.command}").run(given)
    return status


def run_and_report(arguments: list[str]) -> int:
    try:
        return run_command(arguments)
    except SitemapperError as error:
        complain(error)
        return error.exit_status
    except sqlite3.DatabaseError as error:
        complain(f"the crawl database is damaged or unreadable: {error}")
        return SitemapperError.exit_status
