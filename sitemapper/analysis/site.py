"""A finished crawl, and the questions that can be put to it."""

from functools import cached_property
from pathlib import Path
from typing import Self

from sitemapper.analysis.completeness import Coverage
from sitemapper.analysis.findings import Findings
from sitemapper.analysis.problems import Problem
from sitemapper.analysis.results import CrawlResults
from sitemapper.analysis.site_map import SiteMap
from sitemapper.analysis.tree import Node
from sitemapper.model.text import counted
from sitemapper.model.verdicts import Verdict
from sitemapper.options import Options
from sitemapper.store.database import CrawlDatabase
from sitemapper.store.schema import UrlRow


class Site(CrawlResults):
    """Each part works an answer out once, when it is first asked for."""

    def __init__(
        self, database: CrawlDatabase, options: Options, baseline: dict[str, Verdict] | None = None
    ) -> None:
        super().__init__(database, options)
        self.findings = Findings(self, baseline or {})
        self.map = SiteMap(self, self.findings)
        self.coverage = Coverage(self)

    @classmethod
    def open(cls, path: Path, /, **overrides: object) -> Self:
        """A kept crawl, with the options that it was made with."""
        database = CrawlDatabase.open(path)
        return cls(database, Options.parse(database.facts.options | overrides))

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

    @property
    def headline(self) -> str:
        broken, unverified = map(self.findings.count, (Verdict.BROKEN, Verdict.UNVERIFIED))
        found = f"{counted(len(self.pages), 'page')}, {counted(broken, 'broken link')}"
        return f"{found}, {unverified:,} unverified" if unverified else found
