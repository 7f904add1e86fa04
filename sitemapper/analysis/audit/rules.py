"""How a rule is written: a function that yields faults, whose docstring is its advice."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from sitemapper.analysis.audit.facts import AuditFacts
from sitemapper.analysis.referrers import Referrer
from sitemapper.model.rules import Rule, Severity


class Fault(NamedTuple):
    # The URL that the finding is about.
    url: str
    detail: str = ""
    # What it may share with other faults, such as a target or a title. They then make one entry.
    subject: str = ""
    # Where to mend it, if that is not just the page at `url`.
    uses: tuple[Referrer, ...] = ()

    @property
    def urls(self) -> Iterable[str]:
        return (self.url, self.subject) if "://" in self.subject else (self.url,)


Check = Callable[[AuditFacts], Iterable[Fault]]


class RuleSet:
    def __init__(self, subject: str) -> None:
        self.subject = subject
        self.checks: dict[Rule, Check] = {}

    def add(self, severity: Severity, title: str) -> Callable[[Check], Check]:
        """The rule is named after the function."""

        def register(check: Check) -> Check:
            advice = " ".join((check.__doc__ or "").split())
            self.checks[Rule(check.__name__.replace("_", "-"), severity, title, advice)] = check
            return check

        return register


def at_lines(page: str, uses: Iterable[tuple[str, int]]) -> Iterable[Fault]:
    """A fault of the page for each URL that it uses wrongly."""
    return (Fault(page, "", url, (Referrer(page, line, ""),)) for url, line in uses)
