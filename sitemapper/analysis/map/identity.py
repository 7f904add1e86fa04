"""The entry of the map that each URL stands for, and why some are left out."""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterable
from enum import StrEnum
from typing import NamedTuple

from sitemapper.analysis.crawl import Crawl, Outcomes, is_working_page
from sitemapper.analysis.link_index import LinkIndex
from sitemapper.model.conclusions import Effect, Variant
from sitemapper.model.verdicts import Kind, Reason

_ERROR_FILE = re.compile(r"/(?:40[0134]|410|50[0234x]|_?not[-_]found)(?:\.html?|/)$")


class ChainEnds(dict[str, str]):
    """By URL, where its chain ends. A chain that runs into a cycle ends at the cycle's first URL in order."""

    def __init__(self, named_by: Callable[[str], str | None]) -> None:
        self._named_by = named_by

    def __missing__(self, url: str) -> str:
        places: dict[str, int] = {}
        while url not in self and url not in places:
            places[url] = len(places)
            url = self._named_by(url) or url
        end = self.get(url) or min([*places][places[url] :])
        self.update(dict.fromkeys(places, end))
        return end


def find_entries(outcomes: Outcomes, duplicates: dict[str, str], bad: Container[str]) -> dict[str, str]:
    """Return, for each URL that the map shows in some way, the URL that it is shown as."""

    def named_by(url: str) -> str | None:
        end = outcomes.canonical_of(url)
        return duplicates.get(end.url, end.url) if end and is_working_page(end) else None

    entries, canonicals = {}, ChainEnds(named_by)
    for url, row in outcomes.items():
        end = outcomes.destination(url)
        if is_working_page(end):
            page = duplicates.get(end.url, end.url)
            entries[url] = canonicals[page] if outcomes[page].canonical else page
        elif row.kind is Kind.PAGE and url in bad:
            entries[url] = url
    return entries


class Clutter(StrEnum):
    NOINDEX = "noindex"
    PAGINATION = "later-page"
    VIEW = "view"
    ERROR_PAGE = "error-page"


class MapEntries(NamedTuple):
    # For each URL that counts in the map, the entry that it counts as.
    shown: dict[str, str]
    # The same for URLs that are not shown, but whose links may still lead to other pages.
    hidden: dict[str, str]
    clutter: dict[str, Clutter]


def merge_variants(entries: dict[str, str], variants: dict[str, Variant], root: str) -> dict[str, str]:
    """Return the entries with views and duplicates merged into their page. Pagination stays separate."""
    merged = {url: _page_of(url, entries, variants, root, False) for url in variants if url in entries}
    return {url: merged.get(entry, entry) for url, entry in entries.items()} if merged else entries


def sort_entries(
    entries: dict[str, str],
    variants: dict[str, Variant],
    root: str,
    outcomes: Outcomes,
    link_index: LinkIndex,
    bad: Container[str],
    is_folder: bool,
    views: Iterable[str] = (),
) -> MapEntries:
    """Divide the entries into those that the map shows and those that it hides, and say what is clutter."""
    pages = {entry for entry in entries.values() if entry not in bad}
    noindex = {url for url in pages if outcomes[url].noindex}
    # A staging site hides from search engines as a whole, and its owner still wants the map.
    is_staging = root in noindex and len(noindex) > len(pages) / 2
    clutter = dict.fromkeys(() if is_staging else noindex, Clutter.NOINDEX)
    for url, variant in variants.items():
        if variant.effect is not Effect.NOTHING:
            clutter[url] = Clutter.PAGINATION if variant.effect is Effect.TURNS else Clutter.VIEW
    if is_folder:
        clutter |= dict.fromkeys(_error_pages(pages, entries, link_index), Clutter.ERROR_PAGE)
    clutter |= dict.fromkeys(views, Clutter.VIEW)
    clutter.pop(root, None)
    if not clutter:
        return MapEntries(entries, {}, {})
    firsts = {url: _page_of(url, entries, variants, root, True) for url in clutter if url in entries}
    counted = {url: firsts.get(entry, entry) for url, entry in entries.items()}
    hidden = {url: entry for url, entry in counted.items() if entry in clutter}
    if hidden:
        in_sight = set(link_index.linked_from(url for url in link_index.pages if url not in hidden))
        hidden |= {url: url for url in counted if url in bad and url not in in_sight and url != root}
    return MapEntries({url: entry for url, entry in counted.items() if url not in hidden}, hidden, clutter)


def _error_pages(pages: set[str], entries: dict[str, str], link_index: LinkIndex) -> set[str]:
    """Return the files such as 404.html, which hosts send with that status.

    One that a real page links to is a page about that status, and is not returned.
    """
    named = {url for url in pages if _ERROR_FILE.search(url)}
    spellings = [url for url, entry in entries.items() if entry in named] if named else []
    users = link_index.users(link_index.pages, spellings)
    return named - {
        entries.get(url) for user, urls in users if entries.get(user) not in named for url in urls
    }


def _page_of(url: str, entries: dict[str, str], variants: dict[str, Variant], root: str, turns: bool) -> str:
    """Follow variants to their page; with *turns*, also follow pagination to its first page."""
    passed = {url}
    while url != root and (variant := variants.get(url)) and (turns or variant.effect is not Effect.TURNS):
        page = entries.get(variant.page or "")
        if not page or page in passed:
            break
        passed.add(url := page)
    return url


def preferred_spellings(crawl: Crawl) -> dict[str, str]:
    """Return x for each x.html whose canonical URL, or else most of whose links, use the shorter form."""
    shorter = {}
    for url, row in crawl.outcomes.items():
        if row.reason is Reason.ALIAS and row.redirect_to == f"{url}.html":
            shorter[f"{url}.html"] = url
    if not shorter:
        return {}
    index, uses = crawl.link_index, Counter[int]()
    for targets in index.pages.values():
        uses.update(targets)
    # Above 0 if the shorter has more links than all other spellings together.
    lead = Counter[str]()
    for number, count in uses.items():
        row = crawl.outcomes[index.urls[number]]
        file = row.redirect_to if row.reason is Reason.ALIAS and row.redirect_to else row.url
        lead[file] += count if row.url == shorter.get(file) else -count
    canonicals = {url: crawl.outcomes[url].canonical for url in shorter}
    return {
        url: other
        for url, other in shorter.items()
        if canonicals[url] == other or (lead[url] > 0 and canonicals[url] != url)
    }
