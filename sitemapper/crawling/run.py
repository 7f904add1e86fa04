"""How a run is going, for the components that write and report."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from sitemapper.analysis.completeness import HINTS
from sitemapper.analysis.diff import read_baseline
from sitemapper.crawling.plan import Plan
from sitemapper.items import Resource
from sitemapper.model.errors import SitemapperError
from sitemapper.model.text import printable
from sitemapper.model.verdicts import Reason, Verdict, explain
from sitemapper.options import Options
from sitemapper.store.database import CrawlDatabase
from sitemapper.store.schema import CrawlFacts

_START_CURES = {
    Reason.ACCESS_DENIED: "; `auth`, `headers` or `cookies` may let it in",
    Reason.BAD_CERTIFICATE: "; give `ca_file`, or `verify_certificates=false`",
}
_ENDINGS = {
    "shutdown": "the crawl was interrupted",
    "lost": "some requests never came back; the log may say why",
}


@dataclass
class Run:
    options: Options
    database: CrawlDatabase
    # The crawl is an earlier one, which is only being read.
    is_kept: bool = False
    # The crawl is shared, and this worker does not own it.
    is_helping: bool = False
    # The problems of the baseline, by URL from the root.
    baseline: dict[str, Verdict] = field(default_factory=dict)
    # Until this is set, no output may be replaced.
    ran_to_end: bool = False
    failures: list[str] = field(default_factory=list)
    written: list[str] = field(default_factory=list)
    # Outputs that were begun and have not come back to be stored.
    unwritten: set[str] = field(default_factory=set)
    # An output found no room, so the same command must be able to carry on and write it.
    is_disk_full: bool = False
    _start_failed: bool = False
    _is_concluded: bool = False

    @classmethod
    def begin(cls, plan: Plan) -> Self:
        # Read first, as it may be the very file that this crawl will replace.
        baseline = read_baseline(plan.options.baseline) if plan.options.baseline else {}
        is_helping = bool(plan.options.redis)
        database = CrawlDatabase.begin(None if is_helping else plan.options.db, _facts_of(plan))
        return cls(plan.options, database, is_helping=is_helping, baseline=baseline)

    def take_over(self, plan: Plan) -> None:
        """Become the owner of a shared crawl, who alone opens its database."""
        database = CrawlDatabase.begin(plan.options.db, _facts_of(plan))
        self.database.close()
        self.database, self.is_helping = database, False

    def fail(self, message: str) -> None:
        if message not in self.failures:
            self.failures.append(message)

    def keep_probe(self, resource: Resource) -> None:
        try:
            self.database.add_probe(resource)
        except SitemapperError as error:
            self.fail(str(error))

    def land(self, plan: Plan, last: Resource) -> None:
        """Judge the end of the start's redirects."""
        reason = last.reason
        if last.redirect_to:
            reason = plan.policy.refuse(last.redirect_to, is_start=True) or Reason.REDIRECT_LOOP
        if reason:
            self._start_failed = True
            where = "" if last.url == plan.start else f" at {last.url}"
            cure = (
                f"; {HINTS[reason]}".replace("brings them in", "crawls it anyway") if reason in HINTS else ""
            )
            cure = _START_CURES.get(reason, cure)
            self.fail(f"cannot crawl {plan.start}: {explain(reason, last.status, last.detail)}{where}{cure}")

    def end(self, plan: Plan, reason: str) -> None:
        """Close the books, given Scrapy's reason for closing the spider."""
        if self.is_helping:
            if reason != "finished" and not self.failures:
                self.fail(f"this worker was stopped ({reason})")
            return
        try:
            if self._start_failed and not self.database.is_resumed:
                self.database.discard()
            elif reason == "finished" and not self.failures:
                facts = self.database.facts
                facts.landing, facts.root, facts.own = plan.landing, plan.root, plan.own
                self.database.drop_unclaimed()
                self.ran_to_end = True
            else:
                if not self.failures:
                    ending = _ENDINGS.get(reason, f"the crawl was stopped ({reason})")
                    resumable = "; the same command carries on" if self.options.db else ""
                    self.fail(f"{ending}; no output was replaced{resumable}")
                self.database.commit()
        except SitemapperError as error:
            self.fail(str(error))

    def conclude(self) -> None:
        """Only once the outputs are stored is a crawl finished: until then, running it again resumes it."""
        if self.ran_to_end and not (self.is_kept or self.is_disk_full or self._is_concluded):
            self._is_concluded = True
            try:
                self.database.finish()
            except SitemapperError as error:
                self.fail(str(error))

    def close(self) -> None:
        self.conclude()
        self.database.close()


def _facts_of(plan: Plan) -> CrawlFacts:
    facts = CrawlFacts(plan.start, plan.landing, plan.own, plan.options.for_keeping())
    if plan.folder:
        facts.folder = _as_typed(plan.folder.root)
        facts.is_whole = plan.chosen is None
    return facts


def _as_typed(folder: Path) -> str:
    """Relative to the current folder if it is inside, as code scanning wants paths from a project's root."""
    return printable(
        (folder.relative_to(Path.cwd()) if folder.is_relative_to(Path.cwd()) else folder).as_posix()
    )
