"""The audit: what else is worth mending, besides broken links. Rules are in a file for each subject."""

from functools import cached_property

from sitemapper.analysis.audit import content, delivery, indexing, languages, structure
from sitemapper.analysis.audit.entries import Entry, Finding, as_entries, as_findings, problem_entries
from sitemapper.analysis.audit.facts import AuditFacts
from sitemapper.analysis.audit.gaps import not_checked
from sitemapper.analysis.audit.rules import Fault
from sitemapper.analysis.site import Site
from sitemapper.model.rules import Rule

SUBJECTS = [indexing.rules, languages.rules, structure.rules, content.rules, delivery.rules]


class Audit:
    def __init__(self, site: Site) -> None:
        self.has_content = site.facts.has_content
        self.facts = AuditFacts(site)
        self._site = site

    @cached_property
    def findings(self) -> list[Finding]:
        """One for each rule and URL, the gravest and commonest rules first."""
        found = [as_findings(rule, faults) for rule, faults in self._faults.items()]
        found.sort(key=lambda findings: (findings[0].rule.severity.rank, -len(findings)))
        return [finding for findings in found for finding in findings]

    @cached_property
    def entries(self) -> list[Entry]:
        """One for each cause, bad links too, in the order in which to mend them."""
        entries = problem_entries(self._site)
        entries += (
            entry for rule, faults in self._faults.items() for entry in as_entries(self._site, rule, faults)
        )
        return sorted(entries, key=lambda entry: (entry.rule.severity.rank, -len(entry.pages)))

    @cached_property
    def not_checked(self) -> list[str]:
        return [*not_checked(self._site)]

    @cached_property
    def _faults(self) -> dict[Rule, list[Fault]]:
        site, found = self._site, {}
        for rule, check in (pair for subject in SUBJECTS for pair in subject.checks.items()):
            if rule.name not in site.options.ignore_rules:
                faults = (each for each in check(self.facts) if not any(map(site.is_ignored, each.urls)))
                found[rule] = sorted(faults)
        return {rule: faults for rule, faults in found.items() if faults}
