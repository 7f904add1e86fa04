"""Findings as people read them: grouped by URL or by cause, and their places by page."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter

from sitemapper.model.findings import Finding, Use, in_order
from sitemapper.model.regions import LANDMARKS, MIN_TEMPLATE_PAGES
from sitemapper.model.text import counted, printable

UsesByPage = dict[str, list[Use]]
# A report for people names this many of the pages that use a target, before it counts or folds the rest.
SHOWN_PAGES = 5
# A rule's other causes, and those on single pages, make one entry, so that no rule crowds out the others.
_MAX_CAUSES = 5
_MAX_DETAILS = 5


def by_page(uses: Iterable[Use]) -> UsesByPage:
    return {page: [*found] for page, found in groupby(in_order(uses), attrgetter("page"))}


def where_used(uses: Iterable[Use]) -> str:
    """Return words such as "in the footer of 12 pages", which say that one template needs fixing."""
    pages = by_page(uses)
    shared = set(LANDMARKS if len(pages) >= MIN_TEMPLATE_PAGES else ())
    for found in pages.values():
        shared &= {use.region for use in found}
    region = next(filter(shared.__contains__, LANDMARKS), None)
    return f"{f'in the {region} of' if region else 'on'} {counted(len(pages), 'page')}"


def by_url(findings: Iterable[Finding]) -> Iterator[Finding]:
    """Merge neighbours that have the same rule and URL. The detail of each then says everything."""
    for (_, url), found in groupby(findings, attrgetter("rule.name", "url")):
        first, *others = group = [*found]
        if first.reason or not (others or first.subject):
            yield first if first.reason else Finding(url, first.message, "", first.uses, first.rule)
            continue
        details = [*dict.fromkeys(filter(None, map(_in_words, group)))]
        if len(details) > _MAX_DETAILS:
            details[_MAX_DETAILS:] = [f"and {len(details) - _MAX_DETAILS:,} more"]
        uses = [use for each in group for use in each.uses] if others else first.uses
        yield Finding(url, printable("; ".join(details)) or first.rule.title, "", uses, first.rule)


def _in_words(finding: Finding) -> str:
    if finding.subject != finding.url or not finding.uses:
        return finding.said_on(finding.url)
    first, *others = by_page(finding.uses)
    users = f"used by {first} and {counted(len(others), 'other page')}" if others else f"used by {first}"
    return ", ".join(filter(None, [finding.detail, users]))


def by_cause(findings: Iterable[Finding]) -> list[Finding]:
    """Merge them into one for each cause, in the order in which to fix them.

    Each has its subject for a URL. Where that is empty, the text of each use says what is wrong there.
    """
    causes: list[Finding] = []
    for _, group in groupby(findings, attrgetter("rule.name")):
        found = [*group]
        causes += found if found[0].reason else _causes_of_one_rule(found)
    return sorted(causes, key=lambda cause: (cause.rule.severity.rank, -cause.page_count))


def _causes_of_one_rule(findings: list[Finding]) -> Iterator[Finding]:
    rule = findings[0].rule
    groups: defaultdict[tuple[str, str], list[Finding]] = defaultdict(list)
    for finding in findings:
        groups[finding.subject, finding.detail].append(finding)
    causes = [
        Finding(subject, detail, subject, in_order(use for each in group for use in each.places), rule)
        for (subject, detail), group in groups.items()
        if subject
    ]
    causes.sort(key=lambda cause: (-cause.page_count, cause.subject, cause.detail))
    if len(causes) > 1:
        causes = [cause for cause in causes[:_MAX_CAUSES] if cause.page_count > 1]
    for cause in causes:
        del groups[cause.subject, cause.detail]
        yield cause
    rest = (
        use._replace(text=printable(finding.said_on(use.page)))
        for group in groups.values()
        for finding in group
        for use in finding.places
    )
    if groups:
        yield Finding("", uses=in_order(rest), rule=rule)
