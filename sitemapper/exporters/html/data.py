"""What the report's scripts read. It becomes elements only when it is shown, so the report opens at once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import sqrt
from typing import Any

from sitemapper.analysis.audit import plain_phrase
from sitemapper.analysis.findings import by_page, where_found
from sitemapper.analysis.map.tree import Node
from sitemapper.analysis.site import Site
from sitemapper.exporters.html.addresses import Addresses
from sitemapper.exporters.treemap import Box, Layout, Rect
from sitemapper.model.findings import Finding, Use
from sitemapper.model.urls import is_web_url
from sitemapper.model.verdicts import Reason

Row = dict[str, Any]

# Those of the view `urls` that are shown.
_COLUMNS = (
    *("kind", "verdict", "reason", "status", "redirect_to", "via", "canonical", "title", "description", "h1"),
    *("words", "depth", "outlinks", "indexable", "why_not_indexable", "type"),
)
# In pixels. A section of few pages gets a lower picture.
_PICTURE_WIDTH, _MIN_PICTURE_HEIGHT, _MAX_PICTURE_HEIGHT = 1040, 120, 440
_HEIGHT_PER_ROOT_OF_PAGES = 45
_PICTURE_LEVELS = 2


class ReportData:
    """An address is written once, and then known by its number. The working pages come first."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._addresses = Addresses(site)
        self._numbers = {page.url: number for number, page in enumerate(site.pages)}
        self._advice: dict[str, str] = {}

    def as_json(self) -> dict[str, Any]:
        site, nodes = self._site, [*self._site.tree.walk()]
        urls = self._urls()
        lists = {
            "problems": [*map(self._cause, site.causes)],
            "broken": [*map(self._bad_link, site.problems.values())],
            "redirects": [
                self._row(each.url, each.route, each.moved_to, each.uses) for each in site.bad_links.redirects
            ],
            "orphans": [self._row(url, uses=uses) for url, uses in _uses_of_orphans(site).items()],
            "scripted": [self._row(url) for url in site.map.scripted],
        }
        return {
            "root": self._addresses.root,
            "pageCount": len(site.pages),
            "columns": [*_COLUMNS, "entry", "sources"],
            "urls": urls,
            "lists": lists,
            "advice": self._advice,
            "nodes": [
                [level, self._number(node.url), node.title, _state_of(node), node.why]
                for node, level in nodes
            ],
            "pictures": dict(_pictures([node for node, _ in nodes])),
            # Last, as the others number them.
            "addresses": [*map(self._addresses.of, self._numbers)],
        }

    def _number(self, url: str) -> int:
        return self._numbers.setdefault(self._site.map.address(url), len(self._numbers))

    def _urls(self) -> list[list[Any]]:
        """Return the facts of each URL and each bad anchor, in the order of their numbers."""
        site = self._site
        rows = site.select_urls(f"SELECT url, {', '.join(_COLUMNS)} FROM urls ORDER BY url")
        by_url = {url: dict(zip(_COLUMNS, values, strict=True)) for url, *values in rows}
        for url, bad in site.problems.items():
            by_url.setdefault(url, dict.fromkeys(_COLUMNS) | {"verdict": bad.verdict, "reason": bad.reason})
        for url in by_url:
            self._numbers.setdefault(url, len(self._numbers))
        sources = self._sources()
        return [
            [*self._cells(url, by_url[url]), _as_ranges(sources[number])]
            for url, number in [*self._numbers.items()]
            if url in by_url
        ]

    def _cells(self, url: str, facts: Row) -> list[Any]:
        entry = self._site.entry_for(url)
        shown = facts | {
            "reason": facts["reason"] and plain_phrase(Reason(facts["reason"])),
            "redirect_to": self._numbers.get(facts["redirect_to"]),
            "via": self._numbers.get(facts["via"]),
            "canonical": facts["canonical"] and self._addresses.of(facts["canonical"]),
        }
        return [*shown.values(), None if entry in (None, url) else self._numbers.get(entry or "")]

    def _sources(self) -> defaultdict[int, set[int]]:
        """Return, by a URL's number, those of the pages that link to it or load it."""
        site, index, sources = self._site, self._site.link_index, defaultdict[int, set[int]](set)
        pages = {page.url: self._number(page.url) for page in site.map.pages}
        for page, linked in site.map.merged_by_page(site.map.linked_pages()):
            for target in linked:
                sources[pages[target]].add(pages[page])
        others = {number for number, url in enumerate(index.urls) if url not in pages}
        for number, targets in index.pages.by_number():
            if (page := index.urls[number]) not in site.duplicates:
                for other in others.intersection(targets + index.assets.rows[number]) - {number}:
                    sources[self._numbers.get(index.urls[other], -1)].add(self._number(page))
        return sources

    def _row(self, url: str, why: str = "", other: str | None = None, uses: Sequence[Use] = ()) -> Row:
        addresses = self._addresses
        pages = [
            [self._number(page), [(addresses.place(use), addresses.readable(use.text)) for use in found]]
            for page, found in by_page(uses).items()
        ]
        other = other and addresses.of(other)
        return {"url": addresses.of(url), "why": addresses.readable(why), "other": other, "pages": pages}

    def _bad_link(self, link: Finding) -> Row:
        meant = self._site.bad_links.suggestion_for(link)
        return self._row(link.url, link.message, meant, link.uses) | {"mark": link.verdict}

    def _cause(self, cause: Finding) -> Row:
        """A single bad link has its pages in the list of those, and not here again."""
        rule, check = cause.rule, self._site.check
        meant = self._site.bad_links.suggestion_for(cause)
        if cause.reason:
            row = self._row(cause.url, cause.message, meant) | {"pages": None}
        elif is_web_url(cause.subject):
            row = self._row(cause.subject, cause.detail, meant, cause.uses)
        else:
            row = self._row("", f"{cause.subject} {cause.detail}".strip(), meant, cause.uses)
        is_new = check.baseline and cause.reason and not check.is_known(cause)
        title = f"{rule.title} (new)" if is_new else rule.title
        self._advice[title] = rule.advice
        where = self._addresses.readable(where_found(cause, self._site.page_types))
        return row | {"mark": rule.severity, "rule": rule.name, "title": title, "where": where}


def _pictures(nodes: list[Node]) -> Iterator[tuple[int, list[Any]]]:
    """Yield the root's and each section's place among the nodes, with its picture's size and boxes."""
    layout = Layout(nodes[0], max_levels=_PICTURE_LEVELS)
    places = {id(node): place for place, node in enumerate(nodes)}

    def flattened(boxes: Sequence[Box], level: int) -> Iterator[list[Any]]:
        for group, rect, label, children in boxes:
            members = _as_ranges(places[id(node)] for node in group.nodes)
            yield [group.shows.name.lower(), members, level, *map(round, rect), round(label.height)]
            yield from flattened(children, level + 1)

    for place, node in enumerate(nodes):
        if node.children or not place:
            height = round(_HEIGHT_PER_ROOT_OF_PAGES * sqrt(sum(1 for _ in node.walk())))
            rect = Rect(0, 0, _PICTURE_WIDTH, min(max(height, _MIN_PICTURE_HEIGHT), _MAX_PICTURE_HEIGHT))
            yield place, [rect.width, rect.height, [*flattened(layout.inside(node, rect), 0)]]


def _state_of(node: Node) -> str:
    if node.bad:
        return node.verdict
    if node.orphan:
        return "orphan"
    return "scripted" if node.scripted else ""


def _as_ranges(numbers: Iterable[int]) -> str:
    """Return ranges such as "0-9 12". A link in a template is on thousands of pages, and takes one range."""
    ranges: list[list[int]] = []
    for number in sorted(numbers):
        if ranges and ranges[-1][-1] == number - 1:
            ranges[-1][1:] = [number]
        else:
            ranges.append([number])
    return " ".join("-".join(map(str, ends)) for ends in ranges)


def _uses_of_orphans(site: Site) -> dict[str, list[Use]]:
    """Return, by orphan, where it is used: in a sitemap, or on another orphan."""
    uses: dict[str, list[Use]] = {url: [] for url in site.map.orphans}
    for link, use in site.uses_of(set(uses)):
        if use.page != link.url:
            uses[link.url].append(use)
    return uses
