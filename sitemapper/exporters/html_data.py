"""What the HTML report's scripts read. An address is written once, and then known by its number."""

import posixpath
import re
from collections.abc import Iterable
from typing import Any

from sitemapper.analysis.audit.entries import Entry
from sitemapper.analysis.referrers import Referrer
from sitemapper.analysis.site import Site
from sitemapper.analysis.tree import Node
from sitemapper.analysis.uses import Uses
from sitemapper.model.rules import BROKEN_LINK, UNVERIFIED_LINK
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

    def row(self, url: str, why: str = "", other: str | None = None, uses: Uses | None = None) -> Row:
        pages = [
            [self._number(page), [(_place(use), self.text(use.text)) for use in found]]
            for page, found in (uses or {}).items()
        ]
        other = other and self.address(other)
        return {"url": self.address(url), "why": self.text(why), "other": other, "pages": pages}

    def entry(self, entry: Entry) -> Row:
        rule = entry.rule
        is_address = entry.subject in self._site.problems or is_web_url(entry.subject)
        url, why = (
            (entry.subject, entry.detail) if is_address else ("", f"{entry.subject} {entry.detail}".strip())
        )
        row = self.row(url, why, entry.suggestion, entry.pages)
        findings = self._site.findings
        is_new = (
            findings.baseline
            and rule in (BROKEN_LINK, UNVERIFIED_LINK)
            and entry.subject not in findings.known
        )
        title = f"{rule.title} (new)" if is_new else rule.title
        self._advice[title] = rule.advice
        return row | {"mark": rule.severity, "title": title, "where": entry.where}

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
        for page in sorted(numbers, key=numbers.__getitem__):
            for target in site.linked_pages[page]:
                sources[numbers[target]].append(numbers[page])
        return [
            [
                *(each.title, each.depth, each.outlinks, each.indexable, self.address(each.canonical)),
                *(each.description, each.h1, each.words, _as_ranges(linking)),
            ]
            for page, linking in zip(site.pages, sources, strict=True)
            for each in [site.page_facts[page.url]]
        ]

    def _number(self, url: str) -> int:
        shown = url if url in self._numbers else self._site.map.address(url)
        return self._numbers.setdefault(shown, len(self._numbers))

    def _from_root(self, found: re.Match[str]) -> str:
        url, root = found[0], self._site.facts.root
        return self._site.relative(url) if url.startswith(root) else posixpath.relpath(url, root)


def _place(use: Referrer) -> int | str:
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
