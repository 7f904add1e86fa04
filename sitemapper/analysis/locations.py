"""Where a person finds a link, to mend it."""

import posixpath
from urllib.parse import unquote

from sitemapper.analysis.problems import Referrer
from sitemapper.model.text import printable
from sitemapper.model.urls import LIST_SCHEME
from sitemapper.store.schema import CrawlFacts

_MAX_LINES = 5


def source_of(facts: CrawlFacts, url: str) -> str:
    """A page's file if the site is a local folder, and otherwise its URL."""
    if facts.folder is None or not url.startswith(facts.root):
        return url.removeprefix(LIST_SCHEME)
    index = facts.index_files.get(url, "index.html") if url.endswith("/") and not facts.is_repository else ""
    relative = unquote(url.removeprefix(facts.root)) + index
    return printable(posixpath.normpath(posixpath.join(facts.folder, relative)))


def place_of(facts: CrawlFacts, referrer: Referrer) -> str:
    source = source_of(facts, referrer.page)
    if not referrer.line:
        return source
    # Editors and terminals open FILE:LINE, but after a URL it would spoil the link.
    return f"{source}:{referrer.line}" if source != referrer.page else f"{source} line {referrer.line}"


def describe_page(facts: CrawlFacts, uses: list[Referrer]) -> str:
    """The first of one page's uses, and the lines of the others."""
    first, *others = uses
    lines = [*dict.fromkeys(str(use.line) for use in others if use.line not in (0, first.line))]
    where = f", on line{'s' * (len(lines) > 1)} {', '.join(lines[:_MAX_LINES])}" * bool(lines)
    more = f" (and {len(others):,} more{where}{'…' * (len(lines) > _MAX_LINES)})"
    return describe_use(facts, first) + more * bool(others)


def describe_use(facts: CrawlFacts, referrer: Referrer) -> str:
    return place_of(facts, referrer) + (f' "{referrer.text}"' if referrer.text else "")
