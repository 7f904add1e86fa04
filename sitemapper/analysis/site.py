"""A finished crawl, and every question that can be put to it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, date, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from sitemapper.analysis.baseline import Baseline
from sitemapper.analysis.check import Check
from sitemapper.analysis.fields import Fields
from sitemapper.analysis.findings import by_cause
from sitemapper.analysis.mapped import MappedCrawl
from sitemapper.analysis.template_faults import NO_TYPES, PageTypes
from sitemapper.model.errors import SitemapperError
from sitemapper.model.findings import HARM_NAMES, Finding, Severity
from sitemapper.model.text import counted
from sitemapper.model.verdicts import Verdict
from sitemapper.options import Options
from sitemapper.store.database import CrawlDatabase
from sitemapper.store.files import is_database
from sitemapper.store.schema import Counts

if TYPE_CHECKING:
    from sitemapper.analysis.audit import Audit
    from sitemapper.analysis.changes.watch import Watch
    from sitemapper.analysis.ranking import Ranking


class Site(MappedCrawl):
    """Exporters take one of these. Parts that a plain check does without are imported when they are used."""

    def __init__(self, database: CrawlDatabase, options: Options, baseline: Baseline | None = None) -> None:
        super().__init__(database, options)
        self.fields = Fields(self)
        # Its comparison with an earlier crawl, if the report is to show one.
        self.watch: Watch | None = None
        self._baseline = baseline
        self._has_urls = self._has_findings = False

    @classmethod
    def open(cls, path: Path, /, **overrides: object) -> Self:
        """Open a kept crawl, with the options that it was made with."""
        return cls.of(CrawlDatabase.open(path), **overrides)

    @classmethod
    def of(cls, database: CrawlDatabase, /, **overrides: object) -> Self:
        options = Options.parse(database.facts.options | overrides)
        return cls(database, options, read_baseline(options))

    @classmethod
    @contextmanager
    def open_pair(cls, old: Path, new: Path | None) -> Iterator[tuple[Self, Self]]:
        """Open the crawls in two files, or the last two in one."""
        with closing(CrawlDatabase.open(new or old)) as later, closing(CrawlDatabase.open(old)) as earlier:
            yield cls.of(earlier if new else earlier.previous()), cls.of(later)

    @cached_property
    def audit(self) -> "Audit":
        from sitemapper.analysis.audit import Audit

        return Audit(self)

    @cached_property
    def check(self) -> Check:
        """The bad links, and the audit's findings too if `fail_on` asks for those."""
        findings = [*self.problems.values()]
        if self.options.is_audit:
            self.require_content()
            findings += self.audit.findings()
        elif self.facts.is_list:
            findings += self.audit.about_redirects()
        return Check(self, findings, self._baseline)

    @cached_property
    def causes(self) -> list[Finding]:
        """Bad links and the audit's findings, one for each cause, in the order in which to fix them."""
        # Merged links could not each be marked as new or known.
        types = NO_TYPES if self._baseline else self.page_types
        return by_cause([*self.problems.values(), *self.audit.findings()], self.ranking, types)

    @cached_property
    def ranking(self) -> "Ranking":
        from sitemapper.analysis.ranking import Ranking

        return Ranking(self)

    @cached_property
    def page_types(self) -> PageTypes:
        return PageTypes(self.drawing.types, self.map.entries, self.path_of)

    def answer_for(self, harm: list[Finding]) -> None:
        """Make the harm since an earlier crawl all that the check holds, and add what is new to the audit."""
        self.check = Check(self, harm, self._baseline)
        self.audit.add(each for each in harm if each.rule.name in HARM_NAMES and not each.reason)

    def select_urls(self, query: str) -> sqlite3.Cursor:
        """Run a query on the views `urls` and `links`."""
        self._store_urls()
        return self.database.connection.execute(query)

    def store_results(self) -> Counts:
        """Work out all that the public views show."""
        self._store_urls()
        results, is_complete = self.database.results, not self.coverage.omissions
        if not self._has_findings:
            self.audit.run()
            results.add_findings(self.problems.values())
            self._has_findings = True
        if not self.facts.has_content:
            return Counts(is_complete, self.page_count, None, None)
        errors = self.bad_links.count(Verdict.BROKEN) + self.audit.count(Severity.ERROR)
        return Counts(is_complete, self.page_count, errors, self.audit.count(Severity.WARNING))

    @cached_property
    def time(self) -> datetime:
        """When the crawl's last answer came, in UTC."""
        return datetime.fromtimestamp(int(self.database.last_fetch()), UTC)

    @property
    def date(self) -> date:
        return self.time.date()

    def require_content(self) -> None:
        if not self.facts.has_content:
            raise SitemapperError(
                f"{self.database.name} is from a release that kept too little for this; crawl again"
            )

    @property
    def page_count(self) -> int:
        # The other files of a repository are only linked to.
        if self.facts.is_repository:
            return sum(self.outcomes[url].verdict is not Verdict.SKIPPED for url in self.facts.chosen)
        return len(self.map.pages)

    @property
    def headline(self) -> str:
        broken, unverified = map(self.bad_links.count, (Verdict.BROKEN, Verdict.UNVERIFIED))
        found = f"{counted(self.page_count, 'page')}, {counted(broken, 'broken link')}"
        return f"{found}, {unverified:,} unverified" if unverified else found

    def _store_urls(self) -> None:
        from sitemapper.analysis.url_results import store_url_results

        if not self._has_urls:
            store_url_results(self)
            self._has_urls = True


def read_baseline(options: Options) -> Baseline | None:
    """Read the file that `baseline` names: text that can be reviewed, or a kept crawl."""
    if not options.baseline:
        return None
    if not is_database(options.baseline):
        return Baseline.read(options.baseline)
    site = Site.open(options.baseline, fail_on=options.fail_on)
    with closing(site.database):
        return Baseline.of_crawl(site, site.check.findings)


def finish_migration(connection: sqlite3.Connection, name: str) -> None:
    """Work out the counts and the public views for the crawls that an earlier format left without them."""
    for database in CrawlDatabase.uncounted(connection, name):
        database.publish(Site.of(database).store_results())
