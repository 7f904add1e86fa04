"""`sitemapper lists`."""

import argparse
import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

from sitemapper.cli.console.messages import Verbatim, say, show, show_json, write_out
from sitemapper.cli.console.pages import add_page_arguments, describe_fields, describe_lists, load_page
from sitemapper.cli.parser import Parser
from sitemapper.cli.process import collect_garbage_seldom
from sitemapper.lists.naming import CSV_COLUMNS
from sitemapper.model.errors import UsageError
from sitemapper.model.text import spreadsheet_text, without_commands
from sitemapper.page import RecordList, find_lists

_EXAMPLES = {
    "A page's products, for a spreadsheet": "https://example.org/shop/ --main --format csv",
    "Every page like this one, from a crawl with --keep-html": "site.db --like /shop/tent.html --format csv",
}


def add_arguments(parser: Parser) -> None:
    parser.lead_with_examples("PAGE", _EXAMPLES)
    add_page_arguments(parser, "csv")
    parser.add_argument("--main", action="store_true", help="Give the main list alone.")
    parser.add_argument(
        "--base-url", metavar="URL", help="Where a saved page came from. The default is its canonical URL."
    )
    parser.add_argument(
        "--like", metavar="URL", help="PAGE is a kept crawl: give a row for each page of this URL's type."
    )
    parser.add_argument("--config", type=Path, metavar="FILE", help="With --like: read types from this file.")


def run(given: argparse.Namespace) -> int:
    collect_garbage_seldom()
    if given.like is not None:
        _show_type(given)
        return 0
    if given.page.endswith(".db") and Path(given.page).is_file():
        raise UsageError("a kept crawl needs --like URL, which names one of the pages for the table")
    lists = find_lists(load_page(given.page), base_url=given.base_url)[: 1 if given.main else None]
    if given.format == "json":
        show_json({"lists": lists})
    elif given.format == "csv":
        _show_csv(_rows(lists))
    elif lists:
        show(describe_lists(lists))
    else:
        say("The page has no list.")
    return 0


def _rows(lists: list[RecordList]) -> Iterator[Sequence[object]]:
    names = [*dict.fromkeys(name for found in lists for name in found.columns)]
    yield *CSV_COLUMNS, *names
    for rank, found in enumerate(lists, 1):
        for number, record in enumerate(found.records, 1):
            others = " ".join(dict.fromkeys(link.url for link in record.links if link.url != record.url))
            yield rank, number, record.text, record.url or "", others, *map(record.fields.get, names)


def _show_type(given: argparse.Namespace) -> None:
    # Imported late, so that reading one page starts quickly.
    from sitemapper.analysis.site import Site
    from sitemapper.analysis.type_table import TypeTable
    from sitemapper.options.config import read_config

    if given.base_url:
        raise UsageError("--base-url is for a saved page; a kept crawl knows its own URLs")
    from_file = read_config(given.config)
    site = Site.open(Path(given.page), **{name: from_file[name] for name in ("types",) if name in from_file})
    with closing(site.database):
        table = TypeTable(site, given.like)
        names = [*table.selectors]
        selectors = [f"  {name}={selector}" for name, selector in table.selectors.items()]
        if given.format == "json":
            records = [{"url": url, "fields": fields} for url, fields in table.rows()]
            found = {"records": records, "columns": names, "selectors": table.selectors}
            show_json({"lists": [{"type": table.type, **found}]})
        elif given.format == "csv":
            _show_csv([["url", *names], *([url, *map(fields.get, names)] for url, fields in table.rows())])
            for line in ("The columns, as --extract takes them:", *selectors):
                say(Verbatim(line))
        else:
            for url, fields in table.rows():
                show([url, *describe_fields(fields)])
            show(["The columns, as --extract takes them:", *selectors])
        for line in table.describe():
            say(Verbatim(line))


def _show_csv(rows: Iterable[Sequence[object]]) -> None:
    table = io.StringIO()
    texts = ([spreadsheet_text(each) if isinstance(each, str) else each for each in row] for row in rows)
    csv.writer(table).writerows(texts)
    write_out(without_commands(table.getvalue()))
