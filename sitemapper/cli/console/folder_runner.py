"""Running one crawl of local files, without Scrapy."""

import sys
import time
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from typing import Any, Self

from sitemapper import settings as project_settings
from sitemapper.cli.console.progress import INTERVAL, ProgressLine, Tally
from sitemapper.cli.console.reporter import Reporter
from sitemapper.cli.process import collect_garbage_seldom
from sitemapper.crawling.folder_crawl import FolderCrawl
from sitemapper.crawling.plan import OperatorLimits, Plan
from sitemapper.crawling.recording import Recording
from sitemapper.crawling.run import Run
from sitemapper.exporters import reading_for
from sitemapper.feeds.direct import DirectOutputs
from sitemapper.folders.readers import DoubtfulUrls
from sitemapper.options import Options
from sitemapper.options.config import gather_options
from sitemapper.options.starts import LocalStart, parse_start


class FolderRunner:
    def __init__(self, options: Options, outputs: DirectOutputs) -> None:
        self._outputs = outputs
        self._plan = plan = Plan(options, OperatorLimits())
        plan.policy = replace(plan.policy, reading=reading_for(outputs.values(), options))
        if plan.selection and not (plan.policy.reading or plan.policy.is_repository):
            plan.policy = replace(plan.policy, doubtful=DoubtfulUrls(plan.selection, plan.policy))

    @classmethod
    def unless_scrapy_is_needed(
        cls, arguments: Mapping[str, Any], settings: Mapping[str, Any]
    ) -> Self | None:
        options = gather_options(arguments, vars(project_settings))
        needs_network = options.check_external or options.render or options.redis or options.urls
        if needs_network or not options.start or not isinstance(parse_start(options.starts), LocalStart):
            return None
        printed = [f"-:{name}"] if (name := settings.get("SITEMAPPER_PRINT")) else []
        outputs = DirectOutputs.parse(options.output or printed)
        return None if outputs is None else cls(options, outputs)

    def run(self, reporter: Reporter) -> int:
        """Crawl, report, and return the exit status."""
        plan, run = self._plan, Run()
        self._outputs.check(plan.options)
        collect_garbage_seldom()
        with closing(Recording(plan, run)) as recording:
            _crawl(FolderCrawl(plan, run, recording, project_settings.DOWNLOAD_MAXSIZE))
            if run.site:
                self._outputs.write(run.site, run)
            return reporter.conclude(run, recording, may_print="stdout:" not in self._outputs)


def _crawl(crawl: FolderCrawl) -> None:
    tally, shown, is_watched = Tally(), time.monotonic(), sys.stderr.isatty()
    with closing(ProgressLine()) as line:
        for item in crawl.items():
            tally.add(item)
            if is_watched and time.monotonic() - shown > INTERVAL:
                line.show(tally.counts(len(crawl.frontier)))
                shown = time.monotonic()
