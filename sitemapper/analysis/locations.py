"""Where a person finds a link, to mend it."""

import posixpath
from typing import NamedTuple
from urllib.parse import unquote

from sitemapper.model.findings import Use
from sitemapper.model.text import printable
from sitemapper.model.urls import LIST_SCHEME
from sitemapper.store.schema import CrawlFacts

_MAX_LINES = 5


class Location(NamedTuple):
    """The best that is known: a source, a built file, or else a page's URL."""

    name: str
    is_file: bool
    line: int
    column: int = 0

    def __str__(self) -> str:
        if not self.line:
            return self.name
        # Editors and terminals open FILE:LINE, but after a URL it would spoil the link.
        if self.is_file:
            return f"{self.name}:{self.line}" + f":{self.column}" * bool(self.column)
        return f"{self.name} line {self.line}" + f", column {self.column}" * bool(self.column)


def source_of(facts: CrawlFacts, url: str) -> str:
    """A page's file if the site is a local folder, and otherwise its URL."""
    return facts.file_of(url) or url.removeprefix(LIST_SCHEME)


def location_of(facts: CrawlFacts, referrer: Use) -> Location:
    if referrer.source.file:
        return Location(referrer.source.file, True, referrer.source.line)
    name = source_of(facts, referrer.page)
    return Location(name, name != referrer.page, referrer.line, referrer.column)


def by_file(pages: dict[str, list[Use]]) -> list[list[Use]]:
    """The uses of each source or page. Pages that have their link from one template come together."""
    groups: dict[str, list[Use]] = {}
    for use in (use for uses in pages.values() for use in uses):
        groups.setdefault(use.source.file or use.page, []).append(use)
    return [*groups.values()]


def describe_file(facts: CrawlFacts, uses: list[Use]) -> str:
    """The first of its uses, and the lines of the others."""
    (first, text), *others = sorted({(location_of(facts, use), use.text) for use in uses})
    lines = [*dict.fromkeys(str(each.line) for each, _ in others if each.line not in (0, first.line))]
    where = f", on line{'s' * (len(lines) > 1)} {', '.join(lines[:_MAX_LINES])}" * bool(lines)
    more = f" (and {len(others):,} more{where}{'…' * (len(lines) > _MAX_LINES)})"
    return _with_text(first, text) + more * bool(others)


def describe_use(facts: CrawlFacts, referrer: Use) -> str:
    return _with_text(location_of(facts, referrer), referrer.text)


def _with_text(location: Location, text: str) -> str:
    return f'{location} "{text}"' if text else str(location)


def shown_url(facts: CrawlFacts, url: str) -> str:
    """As its author would know it: the anchor is not escaped, and a repository's file goes by its path."""
    address, hash_sign, fragment = url.partition("#")
    if facts.is_repository and address.startswith("file:"):
        file = facts.file_of(address) or posixpath.relpath(address, facts.root)
        address = file + "/" * address.endswith("/")
    return address + hash_sign + printable(unquote(fragment))
