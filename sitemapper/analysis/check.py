"""Which findings are new, and which fail a run."""

from collections.abc import Sequence
from functools import cached_property

from sitemapper.analysis.baseline import Baseline
from sitemapper.analysis.crawl import Crawl
from sitemapper.model.findings import RULE_NAMES, Finding, Severity, Use
from sitemapper.model.verdicts import Verdict


class Check:
    """The findings that a run answers for, held against `baseline` and `fail_on`. CI outputs render these."""

    def __init__(self, crawl: Crawl, findings: list[Finding], baseline: Baseline | None) -> None:
        self.findings = findings
        self.baseline = baseline
        self._crawl = crawl

    def is_new(self, finding: Finding, use: Use) -> bool:
        return not (self.baseline and self.baseline.knows(self._crawl, finding, use.page))

    def new_places(self, finding: Finding) -> Sequence[Use]:
        return (
            [use for use in finding.places if self.is_new(finding, use)] if self.baseline else finding.places
        )

    def is_known(self, finding: Finding) -> bool:
        return not any(self.is_new(finding, use) for use in finding.places)

    def is_serious(self, finding: Finding) -> bool:
        """Whether it fails the run, unless the baseline has it."""
        fail_on, severity = self._crawl.options.fail_on, finding.rule.severity
        return (
            severity is Severity.ERROR
            or (severity is Severity.WARNING and fail_on == "warning")
            or (finding.verdict is Verdict.UNVERIFIED and fail_on == "unverified")
        )

    def fails(self, finding: Finding) -> bool:
        return self.is_serious(finding) and not self.is_known(finding)

    @property
    def has_failed(self) -> bool:
        return any(map(self.fails, self.findings))

    def new_findings(self) -> list[Finding]:
        """Return those that the baseline lacks, each with just its new uses."""
        new = ((each, self.new_places(each)) for each in self.findings)
        return [each._replace(uses=places) if each.uses else each for each, places in new if places]

    @cached_property
    def stale(self) -> list[str]:
        """The baseline's lines that are no longer needed."""
        options = self._crawl.options
        rules = {*RULE_NAMES} - {*options.ignore_rules} if options.is_audit else ()
        return self.baseline.stale(self._crawl, self.findings, rules) if self.baseline else []
