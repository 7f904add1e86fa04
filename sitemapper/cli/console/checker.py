"""Reporting a crawl as a check, which can fail."""

from sitemapper.analysis.site import Site
from sitemapper.cli.console.findings import every_verdict, findings
from sitemapper.cli.console.messages import FOUND_FAULTS, show
from sitemapper.cli.console.reporter import Reporter
from sitemapper.model.errors import SitemapperError
from sitemapper.model.text import counted


class Checker(Reporter):
    def show_results(self, site: Site, may_print: bool) -> None:
        if may_print:
            problems = [problem for url, problem in site.problems.items() if url not in site.findings.known]
            show([*(every_verdict(site) if site.options.all else ()), *findings(site, problems)])

    def judge(self, site: Site) -> int:
        if known := len(site.findings.known):
            self.tell(f"{counted(known, 'problem')} already in the baseline, not shown.")
        if site.findings.failing:
            return FOUND_FAULTS
        if site.coverage.omissions:
            self.complain(SitemapperError("nothing broken was found, but the crawl was incomplete"))
        elif not (site.options.urls or any(record.is_html for record in site.outcomes.values())):
            self.complain(SitemapperError("there was no HTML page to check, and no Markdown"))
        else:
            return 0
        return SitemapperError.exit_status
