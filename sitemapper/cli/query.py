"""`sitemapper query`."""

import argparse
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from rich.cells import cell_len

from sitemapper.analysis.site import finish_migration
from sitemapper.cli.console.messages import say, show, show_json, write_out
from sitemapper.cli.parser import Parser
from sitemapper.exporters.csv import render_table
from sitemapper.exporters.tables import Table
from sitemapper.model.text import printable, without_commands
from sitemapper.store.database import CrawlDatabase, open_for_reading
from sitemapper.store.files import temporary_copy, translated
from sitemapper.store.query import Answer, run_query

_EXAMPLES = {
    "What links to a page": "site.db \"SELECT page, text FROM links WHERE url LIKE '%/about/'\"",
    "The slowest pages, for a spreadsheet": (
        'site.db "SELECT url, seconds FROM urls ORDER BY seconds DESC LIMIT 20" --format csv'
    ),
    "The columns of a view, such as crawls, urls, links or findings": 'site.db "PRAGMA table_info(urls)"',
}
# A longer value pushes the rest of its own row along, and not every row's.
_MAX_COLUMN_WIDTH = 100


def add_arguments(parser: Parser) -> None:
    parser.lead_with_examples("DB SQL", _EXAMPLES)
    parser.add_argument("db", metavar="DB", type=Path, help="A crawl that was kept with --db.")
    parser.add_argument("sql", metavar="SQL", help="One statement, which may only read.")
    parser.add_argument("--format", choices=["table", "text", "csv", "json"], default="table")


def run(given: argparse.Namespace) -> int:
    with translated(str(given.db)), closing(_connect(given.db)) as connection:
        columns, rows = run_query(connection, given.sql)
        for warning in _warnings(connection, str(given.db)):
            say(f"warning: {warning}.")
    answer = Answer(columns, [tuple(map(_plain, row)) for row in rows])
    if given.format == "json":
        show_json(answer.as_dicts())
    elif given.format == "csv":
        for chunk in render_table(Table(*answer)):
            write_out(without_commands(chunk))
    else:
        show(_table_lines(answer))
    return 0


def _connect(path: Path) -> sqlite3.Connection:
    """Connect to the file, or to a copy if it has crawls whose results must first be worked out."""
    connection = open_for_reading(path)
    if CrawlDatabase.uncounted(connection, str(path)):
        with closing(connection):
            connection = temporary_copy(connection)
        finish_migration(connection, str(path))
    return connection


def _warnings(connection: sqlite3.Connection, name: str) -> Iterator[str]:
    """Yield what would make an answer mean less than it seems to."""
    if not (shown := CrawlDatabase.last_finished(connection, name)):
        yield "no crawl in this file has finished, so urls, links and findings are empty"
        return
    if attempt := shown.later_attempt():
        yield attempt
    (is_complete,) = connection.execute("SELECT complete FROM crawls WHERE id = ?", [shown.number]).fetchone()
    if not is_complete:
        yield "the crawl is incomplete, so pages and links may be missing"
    if not shown.facts.has_content or (shown.facts.is_list and shown.pages_without_content()):
        yield "this crawl is from a release that kept no descriptions, headings or text; crawl again"


def _plain(value: Any) -> Any:
    return value.hex() if isinstance(value, bytes) else value


def _table_lines(answer: Answer) -> Iterator[str]:
    rows = [
        ["" if cell is None else printable(str(cell)) for cell in row]
        for row in (answer.columns, *answer.rows)
    ]
    widths = [min(max(map(cell_len, column)), _MAX_COLUMN_WIDTH) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    for row in rows:
        cells = (cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        yield "  ".join(cells).rstrip()
