"""The audit: running every rule, and saying what the crawl did not look at."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from sitemapper.analysis.mapped import MappedCrawl
from sitemapper.analysis.rules import content, delivery, indexing, languages, scripts, structure
from sitemapper.analysis.rules.rule_set import AuditFacts
from sitemapper.model.findings import Finding, Rule, Severity
from sitemapper.model.text import counted
from sitemapper.model.verdicts import Reason

SUBJECTS = [indexing.rules, languages.rules, structure.rules, content.rules, delivery.rules, scripts.rules]
_CHECKS = {rule: check for subject in SUBJECTS for rule, check in subject.checks.items()}
RULES = {rule.name: rule for rule in _CHECKS}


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
        for rule in _CHECKS:
            self.add(self._apply(rule))

    def about_redirects(self) -> list[Finding]:
        """Return the findings of the rules that a check of a list applies too, as they need no text."""
        rules = (rule for rule in _CHECKS if rule.name in ("redirect-chain", "link-to-temporary-redirect"))
        return [each for rule in rules for each in sorted(self._apply(rule))]

    def _apply(self, rule: Rule) -> Iterator[Finding]:
        found = () if rule.name in self._site.options.ignore_rules else _CHECKS[rule](self.facts)
        wanted = (each for each in found if not self.is_ignored(each))
        return (each if each.rule.name else each._replace(rule=rule) for each in wanted)

    def add(self, findings: Iterable[Finding]) -> None:
        """Store findings that carry their rules."""
        by_rule: dict[Rule, list[Finding]] = {}
        for each in findings:
            by_rule.setdefault(each.rule, []).append(each)
        for rule, found in by_rule.items():
            ids = self._site.database.results.add_findings(sorted(found, key=lambda each: each[:4]))
            self._stored.append(_Stored(rule, ids, len({each.url for each in found})))

    def findings(self) -> Iterator[Finding]:
        """Yield them by rule and URL, the gravest and commonest rules first."""
        self.run()
        for rule, ids, _ in sorted(self._stored, key=lambda each: (each.rule.rank, -each.url_count)):
            yield from self._site.database.results.findings(rule, ids)

    def count(self, severity: Severity) -> int:
        """Return how many pairs of a rule and a URL have this severity."""
        self.run()
        return sum(each.url_count for each in self._stored if each.rule.severity is severity)

    @cached_property
    def shut_out(self) -> str | None:
        """In one sentence, the well-known crawlers that robots.txt shuts out."""
        said = self._site.robots.describe_shut_out(self._site.facts.landing)
        return said and f"{said}."

    @cached_property
    def not_checked(self) -> list[str]:
        return [*not_checked(self._site)]

    def is_ignored(self, finding: Finding) -> bool:
        is_ignored = self._site.is_ignored
        return is_ignored(finding.url) or ("://" in finding.subject and is_ignored(finding.subject))


_LEFT_OUT = {
    Reason.EXTERNAL: "on other sites",
    Reason.ASSET: "of images, scripts and other files",
    Reason.ROBOTS: "that robots.txt forbids",
    Reason.ACTION: "that would do something, such as log out or delete",
    **dict.fromkeys(
        [Reason.DENY, Reason.ALLOW, Reason.IGNORED, Reason.RULES], "that this scan was told to leave out"
    ),
}
# In place of the phrases that name an option.
_NOT_REACHED = {
    Reason.SKIP_CGI: "not visited, as programs were left out",
    Reason.IGNORE_ARGS: "not visited, as query strings were left out",
    Reason.MAX_PAGES: "not visited, as the scan had reached its limit of pages",
    Reason.RENDER_STEPS: "a listing goes on for longer than this scan follows one",
    Reason.MAX_DEPTH: "too many clicks from the start for this scan",
}


def plain_phrase(reason: Reason) -> str:
    """Return a reason's words for a reader who knows no options."""
    is_told = reason in (Reason.DENY, Reason.ALLOW, Reason.IGNORED)
    return "this scan was told to leave it out" if is_told else _NOT_REACHED.get(reason, reason.phrase)


def not_reached(site: MappedCrawl) -> Iterator[str]:
    """Why the crawl is incomplete."""
    for each in site.coverage.omissions:
        plain = _NOT_REACHED.get(each.reason)
        yield (
            f"{counted(each.number, 'URL')}: {plain}, such as {each.example.url[:200]}"
            if plain
            else each.cause
        )


def looked_for_orphans(site: MappedCrawl) -> bool:
    knows_unlinked_pages = site.options.read_sitemaps or site.facts.folder is not None
    return knows_unlinked_pages and not (site.coverage.omissions or site.link_index.unreached)


def not_checked(site: MappedCrawl) -> Iterator[str]:
    options, numbers = site.options, dict.fromkeys(_LEFT_OUT.values(), 0)
    if site.facts.is_list:
        yield "Only the listed URLs were requested, and none of their links, images or canonical URLs."
    if site.coverage.omissions:
        yield "The scan did not reach every page, so it did not look for unlinked or distant ones."
    elif site.link_index.unreached:
        yield "A listing may go on behind a button, so unlinked or distant pages were not looked for."
    elif not looked_for_orphans(site):
        yield "The site's sitemap was not read, so pages that no link leads to were not looked for."
    for omission in site.coverage.left_out:
        if omission.reason in _LEFT_OUT:
            numbers[_LEFT_OUT[omission.reason]] += omission.number
    for which, number in numbers.items():
        if number:
            yield f"Not checked: {counted(number, 'URL')} {which}."
    if site.partly_read:
        yield f"Read only for titles and anchors: {counted(len(site.partly_read), 'page')}."
    if not options.check_anchors:
        yield "Links to places within a page were not checked."
    if not options.render:
        yield "Scripts were not run, so links and text that only scripts make were not seen."
    if not site.facts.has_content:
        yield "This scan is from a release that kept no headings, descriptions or text; scan again."
    elif not (site.facts.conclusions.robots or site.facts.is_repository):
        yield "No robots.txt is known, so what it forbids to Googlebot was not checked."
    if site.facts.has_content and site.database.lacks_prose_counts():
        yield "This scan is from a release that kept too little for some of the rules; scan again."
    if options.ignore:
        yield "This scan was told to ignore some addresses, so their faults are not reported."
    if options.ignore_rules:
        yield f"These checks were turned off: {', '.join(options.ignore_rules)}."
