"""Running a crawl as a check, which can fail."""

import sys
from contextlib import suppress

from sitemapper.console.findings import every_verdict, findings
from sitemapper.console.runner import Runner
from sitemapper.errors import SitemapperError
from sitemapper.site.site import Site
from sitemapper.text import printable

FOUND_BROKEN_LINKS = 1


class Checker(Runner):
    def report(self, site: Site) -> int:
        if "stdout:" not in self.crawler.settings["FEEDS"]:
            lines = [*every_verdict(site)] if site.options.all else []
            lines += findings(site, list(site.problems.values()))
            with suppress(BrokenPipeError):
                sys.stdout.buffer.write("".join(f"{printable(line)}\n" for line in lines).encode())
                sys.stdout.flush()
        super().report(site)
        if site.failing:
            return FOUND_BROKEN_LINKS
        if site.gaps:
            self.complain("nothing broken was found, but the crawl was incomplete")
        elif not any(record.is_html for record in site.outcomes.values()):
            self.complain("there was no HTML page to check")
        else:
            return 0
        return SitemapperError.exit_status
