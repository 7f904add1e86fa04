"""Tables as CSV that a spreadsheet opens correctly."""

import csv
import io
from collections.abc import Iterator

from sitemapper.analysis.site import Site
from sitemapper.exporters import tables
from sitemapper.exporters.tables import Cell, Table
from sitemapper.model.text import spreadsheet_text

_CHUNK_LENGTH = 100_000


def render_problems(site: Site) -> Iterator[str]:
    return render_table(tables.problems(site))


def render_links(site: Site) -> Iterator[str]:
    return render_table(tables.links(site))


def render_pages(site: Site) -> Iterator[str]:
    return render_table(tables.pages(site))


def render_urls(site: Site) -> Iterator[str]:
    return render_table(tables.urls(site))


def render_table(table: Table) -> Iterator[str]:
    # Without the byte order mark, Excel takes UTF-8 for the system's legacy encoding.
    yield "\ufeff"
    # All text is quoted, so that a spreadsheet which splits at semicolons cannot start a formula after one.
    writer = csv.writer(chunk := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC)
    csv.writer(chunk).writerow(map(spreadsheet_text, table.columns))
    for row in table.rows:
        writer.writerow(map(_cell, row))
        if chunk.tell() > _CHUNK_LENGTH:
            yield chunk.getvalue()
            chunk.seek(chunk.truncate(0))
    yield chunk.getvalue()


def _cell(value: Cell) -> Cell:
    if isinstance(value, bool):
        return str(value).lower()
    return spreadsheet_text(value) if isinstance(value, str) else value
