"""`sitemapper lists`."""

import argparse
import csv
import io
import sys

from sitemapper.cli.console.messages import say, show, show_json
from sitemapper.cli.console.pages import add_page_arguments, describe_lists
from sitemapper.model.text import spreadsheet_text
from sitemapper.page import RecordList, find_lists, load


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_page_arguments(parser, "csv")
    parser.add_argument("--main", action="store_true", help="Give the main list alone.")


def run(given: argparse.Namespace) -> int:
    lists = find_lists(load(given.page))[: 1 if given.main else None]
    if given.format == "json":
        show_json({"lists": lists})
    elif given.format == "csv":
        sys.stdout.buffer.write(_as_csv(lists).encode())
    elif lists:
        show(describe_lists(lists))
    else:
        say("The page has no list.")
    return 0


def _as_csv(lists: list[RecordList]) -> str:
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(["list", "record", "text", "url", "other_urls"])
    for rank, found in enumerate(lists, 1):
        for number, record in enumerate(found.records, 1):
            first, *others = dict.fromkeys(link.url for link in record.links) or [""]
            writer.writerow([rank, number, *map(spreadsheet_text, (record.text, first, " ".join(others)))])
    return table.getvalue()
