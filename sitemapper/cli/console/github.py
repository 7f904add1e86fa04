"""A check as a step of GitHub Actions."""

import os
import sys

from sitemapper.analysis.site import Site
from sitemapper.cli.console.checks import Checker
from sitemapper.cli.console.messages import as_flag, write_out
from sitemapper.exporters import ci, markdown
from sitemapper.model.errors import SitemapperError, spell


class GitHubChecker(Checker):
    """Adds annotations and the job's summary to whatever outputs the options name."""

    def show_results(self, site: Site, may_print: bool) -> None:
        super().show_results(site, may_print)
        # A runner reads commands on both streams.
        (write_out if may_print else sys.stderr.write)("".join(ci.render_github(site)))
        if path := os.environ.get("GITHUB_STEP_SUMMARY"):
            try:
                with open(path, "a", encoding="utf-8") as summary:
                    summary.writelines(markdown.render(site))
            except OSError as error:
                raise SitemapperError(f"cannot write the job's summary: {error.strerror}") from None

    def complain(self, error: SitemapperError) -> None:
        super().complain(error)
        sys.stderr.write(ci.github_error(spell(error, as_flag)))
