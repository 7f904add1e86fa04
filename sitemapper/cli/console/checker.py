"""Running a crawl as a check, which can fail."""

from sitemapper.addons import part_of
from sitemapper.analysis.site import Site
from sitemapper.cli.console.findings import every_verdict, findings
from sitemapper.cli.console.messages import FOUND_FAULTS, show
from sitemapper.cli.console.runner import Runner
from sitemapper.crawling.run import Run
from sitemapper.model.errors import SitemapperError
from sitemapper.model.text import counted


class Checker(Runner):
    def report(self, site: Site) -> int:
        problems = [problem for url, problem in site.problems.items() if url not in site.findings.known]
        if "stdout:" not in self.crawler.settings["FEEDS"]:
            lines = [*every_verdict(site)] if site.options.all else []
            lines += findings(site, problems)
            try:
                show(lines)
            except SitemapperError as error:
                part_of(self.crawler, Run).fail(error)
        super().report(site)
        if known := len(site.problems) - len(problems):
            self.tell(f"{counted(known, 'problem')} already in the baseline, not shown.")
        if site.findings.failing:
            return FOUND_FAULTS
        if site.coverage.omissions:
            self.complain(SitemapperError("nothing broken was found, but the crawl was incomplete"))
        elif not (site.options.urls or any(record.is_html for record in site.outcomes.values())):
            self.complain(SitemapperError("there was no HTML page to check"))
        else:
            return 0
        return SitemapperError.exit_status
