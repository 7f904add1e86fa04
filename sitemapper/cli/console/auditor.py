"""Reporting a crawl as an audit."""

from collections import Counter
from collections.abc import Iterator

from sitemapper.analysis.indexing import is_canonicalised
from sitemapper.analysis.site import Site
from sitemapper.analysis.uses import by_cause
from sitemapper.cli.console.findings import describe_causes, known_findings, pages_of, stale_lines
from sitemapper.cli.console.messages import FOUND_FAULTS, show
from sitemapper.cli.console.reporter import Reporter
from sitemapper.model.errors import SitemapperError
from sitemapper.model.findings import Severity, Use
from sitemapper.model.text import counted


class Auditor(Reporter):
    def show_results(self, site: Site, may_print: bool) -> None:
        site.require_content()
        if may_print:
            causes = by_cause(site.check.new_findings())
            counts = Counter(cause.rule.severity for cause in causes)
            totals = ", ".join(counted(counts[severity], severity) for severity in Severity)
            found = *describe_causes(site, causes), *stale_lines(site), *_canonicalised(site)
            show([*found, f"To fix: {totals}.", *site.audit.not_checked])

    def judge(self, site: Site) -> int:
        for line in known_findings(site):
            self.tell(line)
        if site.check.has_failed:
            return FOUND_FAULTS
        if site.coverage.omissions:
            self.complain(SitemapperError("no error was found, but the crawl was incomplete"))
            return SitemapperError.exit_status
        return 0


def _canonicalised(site: Site) -> Iterator[str]:
    """Yield the pages that are listed under another's address. It is no fault, but the owner should know."""
    visited = (page for page in site.audit.facts.visited if page.url not in site.map.clutter)
    if uses := [Use(page.url, 0, page.canonical or "") for page in visited if is_canonicalised(site, page)]:
        yield f"Canonicalised to another URL, {counted(len(uses), 'page')}:"
        yield from pages_of(site, uses)
        yield ""
