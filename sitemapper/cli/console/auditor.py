"""Running a crawl as an audit, and what that prints."""

from collections import Counter
from collections.abc import Iterator

from sitemapper.addons import part_of
from sitemapper.analysis.problems import Referrer
from sitemapper.analysis.site import Site
from sitemapper.cli.console.findings import pages_of
from sitemapper.cli.console.messages import FOUND_FAULTS, complain, show
from sitemapper.cli.console.runner import Runner
from sitemapper.crawling.run import Run
from sitemapper.model.errors import SitemapperError
from sitemapper.model.rules import Rule, Severity
from sitemapper.model.text import counted

_HEADINGS = {Severity.ERROR: "Errors", Severity.WARNING: "Warnings", Severity.NOTE: "Notes"}


class Auditor(Runner):
    def report(self, site: Site) -> int:
        status = 0
        try:
            status = report_audit(site, "stdout:" not in self.crawler.settings["FEEDS"])
        except SitemapperError as error:
            part_of(self.crawler, Run).fail(error)
        super().report(site)
        return status


def report_audit(site: Site, may_print: bool) -> int:
    site.require_content()
    counts = Counter(entry.rule.severity for entry in site.audit.entries)
    if may_print:
        totals = ", ".join(counted(counts[severity], severity) for severity in Severity)
        show([*_entries(site), *_giving_way(site), f"To mend: {totals}.", *site.audit.not_checked])
    if counts[Severity.ERROR]:
        return FOUND_FAULTS
    if site.coverage.omissions:
        complain("no error was found, but the crawl was incomplete")
        return SitemapperError.exit_status
    return 0


def _entries(site: Site) -> Iterator[str]:
    explained: set[Rule] = set()
    for severity, heading in _HEADINGS.items():
        entries = [entry for entry in site.audit.entries if entry.rule.severity is severity]
        yield from [f"{heading}:"] if entries else ()
        for entry in entries:
            rule = entry.rule
            yield f"  {rule.title}, {entry.where}  [{rule.name}]"
            if entry.subject:
                yield f"    {entry.subject}  {entry.detail}".rstrip()
            if entry.suggestion:
                yield f"    did you mean {entry.suggestion}?"
            yield from pages_of(site, entry.pages)
            if rule not in explained:
                explained.add(rule)
                yield f"    {rule.advice}"
            yield ""


def _giving_way(site: Site) -> Iterator[str]:
    """No fault, but the owner should know which pages are listed under another's address."""
    facts = site.audit.facts
    pages = [page for page in facts.visited if facts.gives_way(page) and page.url not in site.map.clutter]
    if pages:
        yield f"Giving way to a canonical URL, {counted(len(pages), 'page')}:"
        yield from pages_of(site, {page.url: [Referrer(page.url, 0, page.canonical or "")] for page in pages})
        yield ""
