"""Findings as people read them: grouped by URL or by cause, and with the places where to fix them."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from sitemapper.analysis.template_faults import NO_TYPES, PageTypes
from sitemapper.model.findings import BROKEN_LINK, UNVERIFIED_LINK, Finding, Rule, Use, in_order
from sitemapper.model.regions import LANDMARKS, MIN_TEMPLATE_PAGES
from sitemapper.model.text import counted, printable
from sitemapper.model.urls import LIST_SCHEME, split_anchor
from sitemapper.store.schema import CrawlFacts

if TYPE_CHECKING:
    from sitemapper.analysis.ranking import Ranking

UsesByPage = dict[str, list[Use]]
# A report for people names this many of the pages that use a target, before it counts or folds the rest.
SHOWN_PAGES = 5
# A rule's other causes, and those on single pages, make one entry, so that no rule crowds out the others.
_MAX_CAUSES = 5
_MAX_DETAILS = 5

_MAX_LINES = 5


def by_page(uses: Iterable[Use]) -> UsesByPage:
    """Group them, with the pages in the order in which they first come."""
    pages: UsesByPage = {}
    for use in uses:
        pages.setdefault(use.page, []).append(use)
    return {page: in_order(found) if found[1:] else found for page, found in pages.items()}


def where_found(cause: Finding, types: PageTypes) -> str:
    return "" if cause.rule.is_site_wide else where_used(cause.uses, types)


def heading_of(cause: Finding, types: PageTypes) -> str:
    return ", ".join(filter(None, [cause.rule.title, where_found(cause, types)]))


def where_used(uses: Iterable[Use], types: PageTypes = NO_TYPES) -> str:
    """Return words such as "in the footer of 12 pages", which say that one template needs fixing."""
    pages = by_page(uses)
    if len(pages) == 1 and (file := next(iter(pages))).startswith(LIST_SCHEME):
        return f"in {file.removeprefix(LIST_SCHEME)}"
    shared = set(LANDMARKS if len(pages) >= MIN_TEMPLATE_PAGES else ())
    for found in pages.values():
        shared &= {use.region for use in found}
    region = next(filter(shared.__contains__, LANDMARKS), None)
    return f"{f'in the {region} of' if region else 'on'} {types.describe(pages)}"


def by_url(findings: Iterable[Finding]) -> Iterator[Finding]:
    """Merge consecutive findings that have the same rule and URL into one, whose detail covers them all."""
    for (_, url), found in groupby(findings, attrgetter("rule.name", "url")):
        first, *others = group = [*found]
        if first.reason or not (others or first.subject):
            yield first if first.reason else Finding(url, first.message, "", first.uses, first.rule)
            continue
        details = [*dict.fromkeys(filter(None, map(_detail_with_users, group)))]
        if len(details) > _MAX_DETAILS:
            details[_MAX_DETAILS:] = [f"and {len(details) - _MAX_DETAILS:,} more"]
        uses = [use for each in group for use in each.uses] if others else first.uses
        yield Finding(url, printable("; ".join(details)) or first.rule.title, "", uses, first.rule)


def _detail_with_users(finding: Finding) -> str:
    if finding.subject != finding.url or not finding.uses:
        return finding.said_on(finding.url)
    first, *others = by_page(finding.uses)
    users = f"used by {first} and {counted(len(others), 'other page')}" if others else f"used by {first}"
    return ", ".join(filter(None, [finding.detail, users]))


def by_cause(findings: Iterable[Finding], ranking: "Ranking", types: PageTypes = NO_TYPES) -> list[Finding]:
    """Merge them into one for each cause, in the order in which to fix them.

    Each has its subject for a URL. Where that is empty, the text of each use says what is wrong there.
    """
    links, causes = list[Finding](), list[Finding]()
    for rule, group in groupby(findings, attrgetter("rule")):
        if rule.name in (BROKEN_LINK.name, UNVERIFIED_LINK.name):
            links += group
        else:
            causes += _causes_of_one_rule([*group], ranking, types)
    return ranking.in_order([*_causes_of_bad_links(links, ranking, types), *causes])


def _causes_of_bad_links(findings: list[Finding], ranking: "Ranking", types: PageTypes) -> Iterator[Finding]:
    """Yield one for each URL or template. A wiki's tools may have hundreds, and those make one entry."""
    aside: defaultdict[Rule, list[Finding]] = defaultdict(list)
    for cause in types.merge_bad_links(findings):
        if ranking.is_aside(cause):
            aside[cause.rule].append(cause)
        else:
            yield cause
    for rule, causes in aside.items():
        if len(causes) <= _MAX_CAUSES:
            yield from causes
            continue
        uses = (
            use._replace(text=printable(f"{each.url or use.text}: {each.message}"))
            for each in causes
            for use in each.uses
        )
        yield Finding("", "", "Only on views, pagination and noindex pages", in_order(uses), rule)


def _causes_of_one_rule(findings: list[Finding], ranking: "Ranking", types: PageTypes) -> Iterator[Finding]:
    rule = findings[0].rule
    groups: defaultdict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        groups[finding.subject].append(finding)
    causes = [_as_cause(group) for subject, group in sorted(groups.items()) if subject]
    if len(causes) > 1:
        # Among many causes, only a large one is worth an entry of its own.
        share = sum(cause.page_count for cause in causes) / _MAX_CAUSES
        most = len({use.page for cause in causes for use in cause.uses}) / 2
        least = max(2, min(share, most)) if causes[_MAX_CAUSES:] else 2
        large = (cause for cause in causes if cause.page_count >= least)
        causes = sorted(large, key=ranking.weight, reverse=True)[:_MAX_CAUSES]
    for cause in causes:
        del groups[cause.subject]
        yield cause
    rest = in_order(
        use._replace(text=printable(finding.said_on(use.page)))
        for group in groups.values()
        for finding in group
        for use in finding.places
    )
    yield from (Finding("", uses=uses, rule=rule) for uses in types.divide(rest))


def _as_cause(findings: list[Finding]) -> Finding:
    """Merge findings that have one subject. If their details differ, each goes with its own places."""
    _, detail, subject, _, rule, *_ = findings[0]
    if all(each.detail == detail for each in findings):
        return Finding(
            subject, detail, subject, in_order(use for each in findings for use in each.places), rule
        )
    uses = (use._replace(text=printable(each.detail)) for each in findings for use in each.places)
    return Finding(subject, "", subject, in_order(uses), rule)


class Location(NamedTuple):
    """Where to fix something, as well as it is known: a source, a built file, or else a page's URL."""

    name: str
    is_file: bool
    line: int
    column: int = 0

    def __str__(self) -> str:
        if not self.line:
            return self.name
        # Editors and terminals open FILE:LINE, but after a URL it would spoil the link.
        if self.is_file:
            return f"{self.name}:{self.line}" + (f":{self.column}" if self.column else "")
        return f"{self.name} line {self.line}" + (f", column {self.column}" if self.column else "")


def source_of(facts: CrawlFacts, url: str) -> str:
    """Return a page's file if the site is a local folder, and otherwise its URL."""
    return facts.file_of(url) or url.removeprefix(LIST_SCHEME)


def location_of(facts: CrawlFacts, use: Use) -> Location:
    if use.source.file:
        return Location(use.source.file, True, use.source.line)
    name = source_of(facts, use.page)
    return Location(name, name != use.page, use.line, use.column)


def by_file(pages: dict[str, list[Use]]) -> list[list[Use]]:
    """Group the uses by source file, or else by page. Pages with a link from one template come together."""
    groups: dict[str, list[Use]] = {}
    for use in (use for uses in pages.values() for use in uses):
        groups.setdefault(use.source.file or use.page, []).append(use)
    return [*groups.values()]


def describe_file(facts: CrawlFacts, uses: list[Use]) -> str:
    """Describe the first of a file's uses, and give the lines of the others."""
    (first, text), *others = sorted({(location_of(facts, use), use.text) for use in uses})
    lines = [*dict.fromkeys(str(each.line) for each, _ in others if each.line not in (0, first.line))]
    where = f", on {'lines' if len(lines) > 1 else 'line'} {', '.join(lines[:_MAX_LINES])}" if lines else ""
    ellipsis = "…" if len(lines) > _MAX_LINES else ""
    more = f" (and {len(others):,} more{where}{ellipsis})" if others else ""
    return _with_text(first, text) + more


def describe_use(facts: CrawlFacts, use: Use) -> str:
    return _with_text(location_of(facts, use), use.text)


def _with_text(location: Location, text: str) -> str:
    return f'{location} "{text}"' if text else str(location)


def shown_url(facts: CrawlFacts, url: str) -> str:
    """Return a URL as its author knows it: with the anchor unescaped, and a repository's file by its path."""
    address, anchor = split_anchor(url)
    if facts.is_repository and address.startswith("file:"):
        file = facts.file_of(address) or posixpath.relpath(address, facts.root)
        address = f"{file}/" if address.endswith("/") else file
    return address + printable(unquote(anchor))
