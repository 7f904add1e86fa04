"""Reporting a crawl as an audit."""

from collections import Counter
from collections.abc import Iterator

from sitemapper.analysis.locations import shown_url
from sitemapper.analysis.referrers import Referrer
from sitemapper.analysis.site import Site
from sitemapper.cli.console.findings import pages_of
from sitemapper.cli.console.messages import FOUND_FAULTS, show
from sitemapper.cli.console.reporter import Reporter
from sitemapper.model.errors import SitemapperError
from sitemapper.model.rules import Rule, Severity
from sitemapper.model.text import counted

_HEADINGS = {Severity.ERROR: "Errors", Severity.WARNING: "Warnings", Severity.NOTE: "Notes"}


class Auditor(Reporter):
    def show_results(self, site: Site, may_print: bool) -> None:
        site.require_content()
        if may_print:
            counts = Counter(entry.rule.severity for entry in site.audit.entries)
            totals = ", ".join(counted(counts[severity], severity) for severity in Severity)
            show([*_entries(site), *_giving_way(site), f"To mend: {totals}.", *site.audit.not_checked])

    def judge(self, site: Site) -> int:
        if any(entry.rule.severity is Severity.ERROR for entry in site.audit.entries):
            return FOUND_FAULTS
        if site.coverage.omissions:
            self.complain(SitemapperError("no error was found, but the crawl was incomplete"))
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
                yield f"    {shown_url(site.facts, entry.subject)}  {entry.detail}".rstrip()
            if entry.suggestion:
                yield f"    did you mean {shown_url(site.facts, entry.suggestion)}?"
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
