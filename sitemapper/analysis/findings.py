"""What is wrong with a site's links, and what helps to mend them."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from sitemapper.analysis.anchors import missing_anchors
from sitemapper.analysis.baseline import Baseline
from sitemapper.analysis.locations import shown_url
from sitemapper.analysis.problems import Problem, find_problems
from sitemapper.analysis.referrers import Referrer
from sitemapper.analysis.results import CrawlResults
from sitemapper.model.verdicts import BAD, Reason, Verdict
from sitemapper.store.schema import UrlRow

_LASTING = (Reason.PERMANENT, Reason.ALIAS, Reason.REFRESH)


class Redirect(NamedTuple):
    # From the URL that is linked to the one that answers.
    chain: list[UrlRow]
    referrers: list[Referrer]

    @property
    def url(self) -> str:
        return self.chain[0].url

    @property
    def final(self) -> str:
        return self.chain[-1].url

    @property
    def moved_to(self) -> str:
        """What the link should become: a temporary redirect may lead elsewhere tomorrow."""
        return next(row.url for row in self.chain if row.reason not in _LASTING)

    @property
    def route(self) -> str:
        """Every step in words, if there is more than one."""
        *hops, end = (row for row in self.chain if row.reason is not Reason.ALIAS)
        steps = (f"{hop.url} ({hop.reason if hop.reason is Reason.REFRESH else hop.status})" for hop in hops)
        return " → ".join([*steps, end.url]) if len(hops) > 1 else ""


class Findings:
    def __init__(self, results: CrawlResults, baseline: Baseline | None) -> None:
        self._results = results
        self.baseline = baseline

    @cached_property
    def problems(self) -> dict[str, Problem]:
        results = self._results
        fragments = results.database.fragments() if results.options.check_anchors else {}
        missing = missing_anchors(fragments, results.outcomes, results.anchors_of)
        found = find_problems(
            results.outcomes, missing, results.uses_of, results.twins, results.facts.expected, self._doubts()
        )
        return {url: problem for url, problem in found.items() if not results.is_ignored(url)}

    def _doubts(self) -> dict[str, Reason]:
        """By URL, why its link is unverified whatever its outcome says."""
        results, index = self._results, self._results.link_index
        doubts = dict.fromkeys(results.facts.lessons.fallbacks, Reason.CATCH_ALL)
        failing = {
            url for url in index.for_scripts if results.outcomes.destination(url).verdict is Verdict.BROKEN
        }
        uses = Counter(
            url for _, urls in index.users(index.pages, failing) for url in failing.intersection(urls)
        )
        return doubts | {url: Reason.FOR_SCRIPTS for url in failing if uses[url] == index.for_scripts[url]}

    @cached_property
    def failing(self) -> set[str]:
        """The URLs of the problems that fail a check."""
        strict = self._results.options.fail_on == "unverified"
        serious = {url for url, each in self.problems.items() if strict or each.verdict is Verdict.BROKEN}
        return serious - self.known

    @cached_property
    def known(self) -> set[str]:
        """The URLs of the problems that have no new use."""
        return {url for url, problem in self.problems.items() if not self.new_uses(problem)}

    def new_uses(self, problem: Problem) -> list[Referrer]:
        return (
            [use for use in problem.referrers if self.is_new(problem, use)]
            if self.baseline
            else problem.referrers
        )

    def is_new(self, problem: Problem, use: Referrer) -> bool:
        return not (self.baseline and self.baseline.knows(self._results, problem, use))

    @cached_property
    def stale(self) -> list[str]:
        """The baseline's entries that are no longer needed."""
        return self.baseline.stale(self._results, self.problems.values()) if self.baseline else []

    def describe(self, problem: Problem) -> str:
        """What is wrong, and what was most likely meant."""
        meant = self.suggestions.get(problem.url)
        return problem.explanation + (
            f"; did you mean {shown_url(self._results.facts, meant)}?" if meant else ""
        )

    @cached_property
    def suggestions(self) -> dict[str, str]:
        """By the URL of a problem, the existing one that was most likely meant."""
        if not self.problems:
            return {}
        # Imported late, as most checks find nothing.
        from sitemapper.analysis.suggestions import suggest_targets

        return suggest_targets(self._results, [*self.problems.values()])

    @cached_property
    def redirects(self) -> list[Redirect]:
        """The permanent redirects that pages link to and that end well; the others are problems."""
        outcomes = self._results.outcomes
        moved = {
            url
            for url, row in outcomes.items()
            if row.reason is Reason.PERMANENT and outcomes.destination(url).verdict not in BAD
            if url not in self._results.facts.expected
        }
        referrers: dict[str, set[Referrer]] = {}
        for link, referrer in self._results.uses_of(moved):
            if not self._results.is_ignored(link.url):
                referrers.setdefault(link.url, set()).add(referrer)
        order = sorted(referrers, key=lambda url: (-len({each.page for each in referrers[url]}), url))
        return [Redirect(outcomes.chain(url), sorted(referrers[url])) for url in order]

    def count(self, verdict: Verdict) -> int:
        return sum(problem.verdict is verdict for problem in self.problems.values())
