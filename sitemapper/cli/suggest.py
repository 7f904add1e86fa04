"""`sitemapper suggest`."""

import argparse
from contextlib import closing
from pathlib import Path

from sitemapper.analysis.publishing import pages_meant
from sitemapper.analysis.site import Site
from sitemapper.cli.console.messages import say, show, show_json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("db", metavar="DB", type=Path, help="A crawl that was kept with --db.")
    parser.add_argument("url", metavar="URL", help="The address that was not found, or just its path.")
    parser.add_argument("--redirect-map", metavar="CSV", type=Path, help="Old addresses and their new ones.")
    parser.add_argument("--format", choices=["text", "json"], default="text")


def run(given: argparse.Namespace) -> int:
    site = Site.open(given.db, redirect_map=given.redirect_map)
    with closing(site.database):
        pages = [{"url": page.url, "title": page.title} for page in pages_meant(site, given.url)]
    if given.format == "json":
        show_json({"suggestions": pages})
    elif pages:
        show("  ".join(page.values()).rstrip() for page in pages)
    else:
        say("No page is near that address.")
    return 0
