"""The near miss that each broken link most likely meant."""

from sitemapper.analysis.anchors import serialise
from sitemapper.analysis.guesses import NEAR_MISS, Guesser, nearest_anchor
from sitemapper.analysis.problems import Problem
from sitemapper.analysis.results import CrawlResults
from sitemapper.model.verdicts import Kind, Reason, Verdict

# Each guess looks at every URL, so a site with thousands of dead links gets them for the first ones only.
_MAX_COMPARISONS = 50_000_000


def suggest_targets(results: CrawlResults, problems: list[Problem]) -> dict[str, str]:
    outcomes = results.outcomes
    problems = problems[: max(100, _MAX_COMPARISONS // len(outcomes))]
    found = {each.url: _anchor(results, each) for each in problems if each.reason is Reason.MISSING_ANCHOR}
    lost = [each.url for each in problems if each.reason is Reason.NOT_FOUND]
    for kind in (Kind.PAGE, Kind.ASSET):
        if urls := [url for url in lost if outcomes[url].kind is kind]:
            working = (each for each in outcomes.values() if each.kind is kind and each.verdict is Verdict.OK)
            guesser = Guesser(working, results.facts.root)
            found |= {url: guess.url for url in urls for guess in guesser.guess(url, NEAR_MISS)}
    return {url: meant for url, meant in found.items() if meant}


def _anchor(results: CrawlResults, problem: Problem) -> str | None:
    url, _, fragment = problem.url.partition("#")
    nearest = nearest_anchor(fragment, results.anchors_of(results.outcomes.destination(url).url))
    return nearest and f"{url}#{serialise(nearest)}"
