"""Telling a person how a crawl ended, whichever way it ran."""

import logging
import time

from sitemapper.analysis.site import Site
from sitemapper.cli.console.messages import as_flag, for_display, say
from sitemapper.cli.console.summary import kept_from_browser, savings, summary, written
from sitemapper.crawling.recording import Recording
from sitemapper.crawling.run import OutputLog, Run
from sitemapper.model.errors import SitemapperError, Spelling


class Reporter:
    shows_progress = True

    def __init__(self, spelling: Spelling = as_flag) -> None:
        # It gets a copy of every message.
        self.logger: logging.Logger | None = None
        self._spelling = spelling
        self._began = time.monotonic()

    def conclude(self, run: Run, recording: Recording, may_print: bool) -> int:
        """Call once the outputs are stored. Return the exit status."""
        status = 0
        if run.site:
            try:
                self.show_results(run.site, may_print)
            except SitemapperError as error:
                run.fail(error)
            lines = summary(run.site, time.monotonic() - self._began)
            for line in (*lines, *kept_from_browser(run.kept_from_browser), *savings(recording.stored)):
                self.tell(line)
            status = 0 if run.failures else self.judge(run.site)
        recording.conclude()
        self.report_outputs(run.outputs)
        failures = run.all_failures()
        for failure in failures:
            self.complain(failure)
        return min((failure.exit_status for failure in failures), default=status)

    def show_results(self, site: Site, may_print: bool) -> None:
        """Print what the command is for, unless an output has taken standard output."""

    def judge(self, site: Site) -> int:
        """The exit status that a crawl which ran to its end has earned."""
        return 0

    def report_outputs(self, outputs: OutputLog) -> None:
        for line in written(outputs):
            self.tell(line)

    def complain(self, error: SitemapperError) -> None:
        self.tell(f"error: {error}", logging.ERROR)

    def tell(self, message: str, level: int = logging.INFO) -> None:
        say(message, self._spelling)
        if self.logger:
            self.logger.log(level, for_display(message, self._spelling))
