"""The problems that a site is known to have."""

import posixpath
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

from sitemapper.analysis.completeness import Coverage
from sitemapper.analysis.problems import Problem
from sitemapper.analysis.referrers import Referrer
from sitemapper.analysis.results import CrawlResults
from sitemapper.model.text import one_line
from sitemapper.model.verdicts import NOT_READ, Verdict

# A kept crawl excuses a target wherever it is used.
ANY_PAGE = ""


class Entry(NamedTuple):
    """Both are named from the site's root, so that a baseline holds wherever the site lies."""

    page: str
    target: str

    @classmethod
    def of(cls, results: CrawlResults, page: str, target: str) -> Self:
        return cls(_name_of(results, page).replace(" ", "%20"), _name_of(results, target))

    def __str__(self) -> str:
        return f"{self.page} {self.target}".strip()


@dataclass(frozen=True, slots=True)
class Baseline:
    verdicts: dict[Entry, Verdict]

    def knows(self, results: CrawlResults, problem: Problem, use: Referrer) -> bool:
        """Whether the use was at least as bad before."""
        entry = Entry.of(results, use.page, problem.url)
        earlier = self.verdicts.get(entry) or self.verdicts.get(Entry(ANY_PAGE, entry.target))
        return earlier in (Verdict.BROKEN, problem.verdict)

    def stale(self, results: CrawlResults, problems: Iterable[Problem]) -> list[str]:
        """An entry that this crawl did not test is not called stale."""
        used = {Entry.of(results, use.page, each.url) for each in problems for use in each.referrers}
        used |= {Entry(ANY_PAGE, entry.target) for entry in used}
        facts, outcomes = results.facts, results.outcomes
        ends = {url: outcomes.destination(url) for url in outcomes}
        unknown = (
            url for url, end in ends.items() if end.verdict is Verdict.SKIPPED or end.reason in NOT_READ
        )
        untested = {_name_of(results, url) for url in unknown}
        read = {_name_of(results, url) for url in facts.chosen or outcomes} - untested
        saw_all = facts.is_whole and not Coverage(results).omissions

        def is_tested(entry: Entry) -> bool:
            address, has_anchor, _ = entry.target.partition("#")
            is_read = entry.page in read or (saw_all and entry.page not in untested)
            return is_read and address not in untested and (results.options.check_anchors or not has_anchor)

        return sorted(map(str, filter(is_tested, self.verdicts.keys() - used)))


def _name_of(results: CrawlResults, url: str) -> str:
    root = results.facts.root
    if root.startswith("file:") and url.startswith("file:") and not url.startswith(root):
        return posixpath.relpath(url, root)
    return one_line(results.relative(url))
