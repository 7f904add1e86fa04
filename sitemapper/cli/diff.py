"""`sitemapper diff`."""

import argparse
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from sitemapper.analysis.diff import Changes, compare
from sitemapper.analysis.site import Site
from sitemapper.cli.console.messages import say, show, show_json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", type=Path, help="The earlier crawl's database.")
    parser.add_argument("new", metavar="NEW", type=Path, help="The later crawl's database.")
    parser.add_argument("--format", choices=["text", "json"], default="text")


def run(given: argparse.Namespace) -> int:
    old, new = Site.open(given.old), Site.open(given.new)
    with closing(old.database), closing(new.database):
        changes = compare(old, new)
        for site in (old, new):
            if site.coverage.omissions:
                say(f"{site.database.name} is incomplete, so some differences may not be the site's.")
    if given.format == "json":
        show_json(changes)
    else:
        show([*_lines(changes)] or ["No changes."])
    return 0


def _lines(changes: Changes) -> Iterator[str]:
    sections = {
        "Added": changes.added,
        "Removed": changes.removed,
        "Moved": [
            *(f"{old} -> {new}" for old, new in changes.moved),
            *(f"{url} from under {old} to under {new}" for url, old, new in changes.reparented),
        ],
        "Retitled": [f'{url} "{old}" -> "{new}"' for url, old, new in changes.retitled],
        "Newly broken": changes.broken,
        "Mended": changes.mended,
    }
    for heading, lines in sections.items():
        if lines:
            yield f"{heading}:"
            yield from (f"  {line}" for line in lines)
