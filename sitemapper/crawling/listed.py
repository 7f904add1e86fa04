"""A crawl of the URLs in a file. The file stands in for a page that links to them all."""

from pathlib import Path
from typing import NamedTuple

from sitemapper.items import Resource
from sitemapper.model.policy import Policy
from sitemapper.model.text import printable
from sitemapper.model.urls import LIST_SCHEME
from sitemapper.model.verdicts import Kind
from sitemapper.options.url_tables import read_url_table
from sitemapper.parsing.collector import LinkCollector


class ListedUrl(NamedTuple):
    url: str
    # Where it should end; empty if anywhere will do.
    target: str


def read_list(path: Path, base: str, policy: Policy) -> tuple[Resource, list[ListedUrl]]:
    resource, links = (
        Resource(LIST_SCHEME + printable(str(path)), Kind.EXTERNAL),
        LinkCollector(base, "utf-8", policy),
    )
    rows = read_url_table(path)
    for row in rows:
        links.add_page(row.url, "list", row.line, may_cut=False)
    links.pack(resource.notes)
    return resource, [
        ListedUrl(links.target(row.url), row.target and links.target(row.target)) for row in rows
    ]
