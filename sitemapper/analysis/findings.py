"""What is wrong with a site's links, and what helps to mend them."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from sitemapper.analysis.anchors import missing_anchors
from sitemapper.analysis.crawl import Crawl
from sitemapper.analysis.locations import shown_url
from sitemapper.analysis.problems import find_problems
from sitemapper.model.findings import Finding, Use, in_order
from sitemapper.model.verdicts import BAD, Reason, Verdict
from sitemapper.store.schema import UrlRow

_LASTING = (Reason.PERMANENT, Reason.ALIAS, Reason.REFRESH)


class Redirect(NamedTuple):
    # From the URL that is linked to the one that answers.
    chain: list[UrlRow]
    uses: list[Use]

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


class BadLinks:
    def __init__(self, crawl: Crawl) -> None:
        self._crawl = crawl

    @cached_property
    def problems(self) -> dict[str, Finding]:
        crawl = self._crawl
        fragments = (asked for _, asked in crawl.database.fragments()) if crawl.options.check_anchors else ()
        missing = missing_anchors(fragments, crawl.outcomes, crawl.database.anchors_of)
        found = find_problems(
            crawl.outcomes, missing, crawl.uses_of, crawl.twins, crawl.facts.expected, self._doubts()
        )
        return {url: problem for url, problem in found.items() if not crawl.is_ignored(url)}

    def _doubts(self) -> dict[str, Reason]:
        """By URL, why its link is unverified whatever its outcome says."""
        crawl, index = self._crawl, self._crawl.link_index
        doubts = dict.fromkeys(crawl.facts.lessons.fallbacks, Reason.CATCH_ALL)
        failing = {
            url for url in index.for_scripts if crawl.outcomes.destination(url).verdict is Verdict.BROKEN
        }
        uses = Counter(url for _, urls in index.users(index.pages, failing) for url in urls)
        return doubts | {url: Reason.FOR_SCRIPTS for url in failing if uses[url] == index.for_scripts[url]}

    def describe(self, finding: Finding) -> str:
        """Return what is wrong and, for a bad link, what was most likely meant."""
        if not (meant := self.suggestion_for(finding)):
            return finding.message
        return f"{finding.message}; did you mean {shown_url(self._crawl.facts, meant)}?"

    def suggestion_for(self, finding: Finding) -> str | None:
        return self.suggestions.get(finding.url) if finding.reason else None

    @cached_property
    def suggestions(self) -> dict[str, str]:
        """By the URL of a problem, the existing one that was most likely meant."""
        if not self.problems:
            return {}
        # Imported late, as most checks find nothing.
        from sitemapper.analysis.suggestions import suggest_targets

        return suggest_targets(self._crawl, [*self.problems.values()])

    @cached_property
    def redirects(self) -> list[Redirect]:
        """The permanent redirects that pages link to and that end well; the others are problems."""
        outcomes = self._crawl.outcomes
        moved = {
            url
            for url, row in outcomes.items()
            if row.reason is Reason.PERMANENT and outcomes.destination(url).verdict not in BAD
            if url not in self._crawl.facts.expected
        }
        referrers: dict[str, set[Use]] = {}
        for link, referrer in self._crawl.uses_of(moved):
            if not self._crawl.is_ignored(link.url):
                referrers.setdefault(link.url, set()).add(referrer)
        order = sorted(referrers, key=lambda url: (-len({each.page for each in referrers[url]}), url))
        return [Redirect(outcomes.chain(url), in_order(referrers[url])) for url in order]

    def count(self, verdict: Verdict) -> int:
        return sum(problem.verdict is verdict for problem in self.problems.values())
