"""From a rule's faults to findings, which programs read, and entries, which people do."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from sitemapper.analysis.audit.rules import Fault
from sitemapper.analysis.referrers import Referrer
from sitemapper.analysis.site import Site
from sitemapper.analysis.uses import Uses, by_page, where_used
from sitemapper.model.rules import BROKEN_LINK, UNVERIFIED_LINK, Rule
from sitemapper.model.text import counted, printable
from sitemapper.model.verdicts import Verdict

# A rule's other causes, and those on single pages, make one entry, so that no rule crowds out the others.
_MAX_ENTRIES = 5
_MAX_DETAILS = 5


class Finding(NamedTuple):
    rule: Rule
    url: str
    detail: str


@dataclass(frozen=True, slots=True)
class Entry:
    """One cause, and the pages that it affects. Without a subject, each use's text says what is wrong."""

    rule: Rule
    subject: str
    detail: str
    where: str
    pages: Uses = field(repr=False)
    suggestion: str | None = None


def as_findings(rule: Rule, faults: list[Fault]) -> list[Finding]:
    """*faults* are sorted."""
    findings = []
    for url, group in groupby(faults, lambda fault: fault.url):
        details = [*dict.fromkeys(filter(None, map(_in_words, group)))]
        more = [f"and {len(details) - _MAX_DETAILS:,} more"] * (len(details) > _MAX_DETAILS)
        findings.append(Finding(rule, url, printable("; ".join(details[:_MAX_DETAILS] + more)) or rule.title))
    return findings


def _in_words(fault: Fault) -> str:
    if fault.subject != fault.url or not fault.uses:
        return _with_subject(fault, fault.url)
    first, *others = by_page(fault.uses)
    users = f"used by {first}" + f" and {counted(len(others), 'other page')}" * bool(others)
    return ", ".join(filter(None, [fault.detail, users]))


def _with_subject(fault: Fault, page: str) -> str:
    return ": ".join(filter(None, [fault.subject if fault.subject != page else "", fault.detail]))


def as_entries(site: Site, rule: Rule, faults: list[Fault]) -> list[Entry]:
    by_cause: defaultdict[tuple[str, str], list[Fault]] = defaultdict(list)
    for fault in faults:
        by_cause[fault.subject, fault.detail].append(fault)
    pages = {
        cause: by_page(use for fault in group for use in _uses(fault)) for cause, group in by_cause.items()
    }
    causes = sorted((cause for cause in pages if cause[0]), key=lambda cause: (-len(pages[cause]), cause))
    if len(causes) > 1:
        causes = [cause for cause in causes[:_MAX_ENTRIES] if len(pages[cause]) > 1]
    entries = [
        Entry(rule, *cause, where_used(site, cause[0], pages[cause]), pages[cause]) for cause in causes
    ]
    rest = by_page(
        use._replace(text=printable(_with_subject(fault, use.page)))
        for cause in by_cause.keys() - set(causes)
        for fault in by_cause[cause]
        for use in _uses(fault)
    )
    return entries + [Entry(rule, "", "", f"on {counted(len(rest), 'page')}", rest)] * bool(rest)


def _uses(fault: Fault) -> tuple[Referrer, ...]:
    return fault.uses or (Referrer(fault.url, 0, ""),)


def problem_entries(site: Site) -> list[Entry]:
    meant, entries = site.findings.suggestions, []
    for url, problem in site.problems.items():
        rule, pages = (
            BROKEN_LINK if problem.verdict is Verdict.BROKEN else UNVERIFIED_LINK,
            by_page(problem.referrers),
        )
        entries.append(
            Entry(rule, url, problem.explanation, where_used(site, url, pages), pages, meant.get(url))
        )
    return entries
