"""A finished crawl, and the questions that can be put to it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, date, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from sitemapper.analysis.baseline import Baseline
from sitemapper.analysis.completeness import Coverage
from sitemapper.analysis.findings import Findings
from sitemapper.analysis.problems import Problem
from sitemapper.analysis.results import CrawlResults
from sitemapper.analysis.site_map import SiteMap
from sitemapper.analysis.tree import Node
from sitemapper.model.errors import SitemapperError
from sitemapper.model.text import counted
from sitemapper.model.verdicts import Verdict
from sitemapper.options import Options
from sitemapper.store.database import CrawlDatabase
from sitemapper.store.schema import UrlRow

if TYPE_CHECKING:
    from sitemapper.analysis.audit import Audit
    from sitemapper.analysis.page_facts import PageFacts


class Site(CrawlResults):
    """Each part works an answer out once, when it is first asked for."""

    def __init__(self, database: CrawlDatabase, options: Options, baseline: Baseline | None = None) -> None:
        super().__init__(database, options)
        self.findings = Findings(self, baseline)
        self.map = SiteMap(self, self.findings)
        self.coverage = Coverage(self)

    @classmethod
    def open(cls, path: Path, /, **overrides: object) -> Self:
        """A kept crawl, with the options that it was made with."""
        return cls.of(CrawlDatabase.open(path), **overrides)

    @classmethod
    def of(cls, database: CrawlDatabase, /, **overrides: object) -> Self:
        return cls(database, Options.parse(database.facts.options | overrides))

    @classmethod
    @contextmanager
    def open_pair(cls, old: Path, new: Path | None) -> Iterator[tuple[Self, Self]]:
        """The crawls in two files, or the last two in one."""
        with closing(CrawlDatabase.open(new or old)) as later:
            earlier = CrawlDatabase.open(old) if new else later.previous()
            with closing(earlier):
                yield cls.of(earlier), cls.of(later)

    @property
    def tree(self) -> Node:
        return self.map.tree

    @cached_property
    def pages(self) -> list[UrlRow]:
        """The working pages, under the addresses that outputs show."""
        shown = ((page, self.map.address(page.url)) for page in self.map.pages)
        return sorted(page if url == page.url else page._replace(url=url) for page, url in shown)

    @property
    def problems(self) -> dict[str, Problem]:
        return self.findings.problems

    @cached_property
    def audit(self) -> "Audit":
        from sitemapper.analysis.audit import Audit

        return Audit(self)

    @cached_property
    def page_facts(self) -> "dict[str, PageFacts]":
        from sitemapper.analysis.page_facts import page_facts

        return page_facts(self)

    @cached_property
    def linked_pages(self) -> dict[str, set[str]]:
        from sitemapper.analysis.page_facts import linked_pages

        return linked_pages(self)

    @cached_property
    def date(self) -> date:
        """The day of the crawl's last answer, in UTC."""
        return datetime.fromtimestamp(self.database.last_fetch(), UTC).date()

    def require_content(self) -> None:
        if not self.facts.has_content:
            raise SitemapperError(
                f"{self.database.name} is from a release that kept too little for this; crawl again"
            )

    @property
    def headline(self) -> str:
        broken, unverified = map(self.findings.count, (Verdict.BROKEN, Verdict.UNVERIFIED))
        # The other files of a repository are only linked to.
        pages = self.facts.chosen if self.facts.is_repository else self.pages
        found = f"{counted(len(pages), 'page')}, {counted(broken, 'broken link')}"
        return f"{found}, {unverified:,} unverified" if unverified else found
