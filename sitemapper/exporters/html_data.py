"""What the HTML report's scripts read. An address is written once, and then known by its number."""

import posixpath
import re
from collections.abc import Iterable
from typing import Any

from sitemapper.analysis.site import Site
from sitemapper.analysis.tree import Node
from sitemapper.analysis.uses import UsesByPage, by_page, where_used
from sitemapper.exporters.tables import page_rows
from sitemapper.model.findings import Finding, Use
from sitemapper.model.text import printable
from sitemapper.model.urls import is_web_url

Row = dict[str, Any]

_FILE_URL = re.compile(r"file:///[^\s,;)]*")


class ReportData:
    def __init__(self, site: Site) -> None:
        self._site = site
        # The report is sent to others, so it does not say where a folder lies on this computer.
        self.root = "" if site.facts.root.startswith("file:") else site.facts.root
        self._numbers: dict[str, int] = {page.url: number for number, page in enumerate(site.pages)}
        self._advice: dict[str, str] = {}

    def address(self, url: str) -> str:
        return self.text(self._site.relative(url))

    def text(self, text: str) -> str:
        return printable(text if self.root else _FILE_URL.sub(self._from_root, text))

    def row(self, url: str, why: str = "", other: str | None = None, uses: UsesByPage | None = None) -> Row:
        pages = [
            [self._number(page), [(_place(use), self.text(use.text)) for use in found]]
            for page, found in (uses or {}).items()
        ]
        other = other and self.address(other)
        return {"url": self.address(url), "why": self.text(why), "other": other, "pages": pages}

    def cause(self, cause: Finding) -> Row:
        rule, check = cause.rule, self._site.check
        detail = cause.message if cause.reason else cause.detail
        is_address = cause.reason or is_web_url(cause.subject)
        url, why = (cause.subject, detail) if is_address else ("", f"{cause.subject} {detail}".strip())
        row = self.row(url, why, self._site.bad_links.suggestion_for(cause), by_page(cause.uses))
        is_new = check.baseline and cause.reason and not check.is_known(cause)
        title = f"{rule.title} (new)" if is_new else rule.title
        self._advice[title] = rule.advice
        return row | {"mark": rule.severity, "title": title, "where": where_used(cause.uses)}

    def with_lists(self, lists: dict[str, list[Row]]) -> dict[str, Any]:
        addresses = [*map(self.address, self._numbers)]
        return {"root": self.root, "lists": lists, "advice": self._advice, "addresses": addresses}

    def with_map(self, lists: dict[str, list[Row]]) -> dict[str, Any]:
        nodes = [
            [level, self._number(node.url), node.title, _state(node), node.why]
            for node, level in self._site.tree.walk()
        ]
        pages = self._pages()
        return self.with_lists(lists) | {"nodes": nodes, "pages": pages}

    def _pages(self) -> list[list[Any]]:
        """In the order of their numbers."""
        site = self._site
        numbers = {page.url: self._numbers[site.map.address(page.url)] for page in site.map.pages}
        sources: list[list[int]] = [[] for _ in self._site.pages]
        for page, linked in site.map.linked_pages():
            for target in linked if page in numbers else ():
                sources[numbers[target]].append(numbers[page])
        return [
            [
                *(each.title, each.depth, each.outlinks, each.indexable, self.address(each.canonical)),
                *(each.description, each.h1, each.words, _as_ranges(sorted(linking))),
            ]
            for each, linking in zip(page_rows(site), sources, strict=True)
        ]

    def _number(self, url: str) -> int:
        shown = url if url in self._numbers else self._site.map.address(url)
        return self._numbers.setdefault(shown, len(self._numbers))

    def _from_root(self, found: re.Match[str]) -> str:
        url, root = found[0], self._site.facts.root
        return self._site.relative(url) if url.startswith(root) else posixpath.relpath(url, root)


def _place(use: Use) -> int | str:
    """A line's number, or words that say more."""
    if file := use.source.file:
        return f"{posixpath.basename(file) if posixpath.isabs(file) else file}:{use.source.line}"
    return f"line {use.line}, column {use.column}" if use.column else use.line


def _state(node: Node) -> str:
    return node.verdict if node.bad else "orphan" * node.orphan or "scripted" * node.scripted


def _as_ranges(numbers: Iterable[int]) -> str:
    """Such as "0-9 12". A link in a template is on thousands of pages, and takes one range."""
    ranges: list[list[int]] = []
    for number in numbers:
        if ranges and ranges[-1][-1] == number - 1:
            ranges[-1][1:] = [number]
        else:
            ranges.append([number])
    return " ".join("-".join(map(str, ends)) for ends in ranges)
