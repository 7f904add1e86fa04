"""Reporting a crawl as a check, which can fail."""

from sitemapper.analysis.site import Site
from sitemapper.cli.console.findings import describe_check, every_verdict, known_findings
from sitemapper.cli.console.messages import FOUND_FAULTS, show
from sitemapper.cli.console.reporter import Reporter
from sitemapper.model.errors import SitemapperError


class Checker(Reporter):
    def show_results(self, site: Site, may_print: bool) -> None:
        if may_print:
            show([*(every_verdict(site) if site.options.all else ()), *describe_check(site)])

    def judge(self, site: Site) -> int:
        for line in known_findings(site):
            self.tell(line)
        if site.check.has_failed:
            return FOUND_FAULTS
        if site.coverage.omissions:
            self.complain(SitemapperError("nothing broken was found, but the crawl was incomplete"))
        elif not (site.options.urls or any(record.is_html for record in site.outcomes.values())):
            self.complain(SitemapperError("there was no HTML page to check, and no Markdown"))
        else:
            return 0
        return SitemapperError.exit_status
