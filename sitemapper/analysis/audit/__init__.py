"""The audit: what else is worth fixing, besides bad links. Rules are in a file for each subject."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from sitemapper.analysis.audit import content, delivery, indexing, languages, structure
from sitemapper.analysis.audit.gaps import not_checked
from sitemapper.analysis.audit.rules import AuditFacts
from sitemapper.analysis.mapped import MappedCrawl
from sitemapper.model.findings import Finding, Rule, Severity

SUBJECTS = [indexing.rules, languages.rules, structure.rules, content.rules, delivery.rules]


class _Stored(NamedTuple):
    rule: Rule
    ids: range
    url_count: int


class Audit:
    """Findings wait in the database, as a large site has several for each page."""

    def __init__(self, site: MappedCrawl) -> None:
        self.facts = AuditFacts(site)
        self._site = site
        self._stored: list[_Stored] = []
        self._has_run = False

    def run(self) -> None:
        """Apply every rule, unless that has been done."""
        if self._has_run:
            return
        self._has_run = True
        for rule, check in (pair for subject in SUBJECTS for pair in subject.checks.items()):
            if rule.name not in self._site.options.ignore_rules:
                self.add(rule, (each for each in check(self.facts) if not self._is_ignored(each)))

    def add(self, rule: Rule, findings: Iterable[Finding]) -> None:
        ordered = sorted(findings)
        ids = self._site.database.results.add_findings(
            Finding(each.url, each.detail, each.subject, each.uses, rule) for each in ordered
        )
        self._stored.append(_Stored(rule, ids, len({each.url for each in ordered})))

    def findings(self) -> Iterator[Finding]:
        """Yield them by rule and URL, the gravest and commonest rules first."""
        self.run()
        for rule, ids, _ in sorted(self._stored, key=lambda each: (each.rule.severity.rank, -each.url_count)):
            yield from self._site.database.results.findings(rule, ids)

    def count(self, severity: Severity) -> int:
        """Return how many pairs of a rule and a URL have this severity."""
        self.run()
        return sum(each.url_count for each in self._stored if each.rule.severity is severity)

    @cached_property
    def not_checked(self) -> list[str]:
        return [*not_checked(self._site)]

    def _is_ignored(self, finding: Finding) -> bool:
        is_ignored = self._site.is_ignored
        return is_ignored(finding.url) or ("://" in finding.subject and is_ignored(finding.subject))
