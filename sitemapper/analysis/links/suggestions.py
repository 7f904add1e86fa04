"""The URL or the anchor that each broken link most likely meant."""

from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import unquote

from rapidfuzz import process
from rapidfuzz.distance import OSA

from sitemapper.analysis.crawl import Crawl
from sitemapper.analysis.links.anchors import serialise
from sitemapper.analysis.links.guesses import Guesser, differ_in_a_short_word, differ_in_numbers, words
from sitemapper.model.findings import Finding
from sitemapper.model.urls import meant_url, with_prefix
from sitemapper.model.verdicts import Kind, Reason, Verdict

# The least similarity of an anchor to the fragment that may have meant it.
_NEAR = 0.8

# Each guess looks at every URL, so a site with thousands of dead links gets them for the first ones only.
_MAX_COMPARISONS = 50_000_000
_MAX_ANCHOR_COMPARISONS = 10_000_000
_MIN_GUESSES = 100


class AnchorGuesser:
    """Guesses which of one page's anchors a fragment meant."""

    def __init__(self, anchors: list[str]) -> None:
        self._by_words = {words(name): name for name in reversed(anchors)}
        self._choices = [*reversed(self._by_words)]
        self._vocabulary = {word for choice in self._choices for word in choice.split("-")}

    def __len__(self) -> int:
        return len(self._choices)

    def guess(self, fragment: str, may_search: bool = True) -> str | None:
        wanted = words(unquote(fragment))
        if wanted in self._by_words or not may_search:
            return self._by_words.get(wanted) if wanted else None
        found = process.extract(
            wanted, self._choices, scorer=OSA.normalized_similarity, limit=2, score_cutoff=_NEAR
        )
        if not found or (len(found) > 1 and found[0][1] == found[1][1]):
            return None
        nearest = found[0][0]
        # A word that the page uses elsewhere was not mistyped.
        odd_words = set(wanted.split("-")) - set(nearest.split("-"))
        is_another = bool(odd_words) and odd_words <= self._vocabulary
        if is_another or differ_in_numbers(wanted, nearest) or differ_in_a_short_word(wanted, nearest):
            return None
        return self._by_words[nearest]


def suggest_targets(crawl: Crawl, problems: list[Finding]) -> dict[str, str]:
    outcomes = crawl.outcomes
    found = dict(_anchors(crawl, problems))
    invalid = (each.url for each in problems if each.reason is Reason.INVALID_URL)
    found |= {url: meant for url in invalid if (meant := meant_url(url))}
    for problem in (each for each in problems if each.reason is Reason.MISSING_PREFIX):
        found[problem.url] = with_prefix(outcomes.destination(problem.url).url, crawl.facts.root)
    lost = [each.url for each in problems if each.reason is Reason.NOT_FOUND]
    del lost[max(_MIN_GUESSES, _MAX_COMPARISONS // len(outcomes)) :]
    for kind in (Kind.PAGE, Kind.ASSET):
        if urls := [url for url in lost if outcomes[url].kind is kind]:
            working = (each for each in outcomes.values() if each.kind is kind and each.verdict is Verdict.OK)
            working = (each for each in working if each.url not in crawl.duplicates)
            guesser = Guesser(working, crawl.facts.root)
            found |= {url: guess.url for url in urls if (guess := guesser.near_miss(url))}
    return found


def _anchors(crawl: Crawl, problems: list[Finding]) -> Iterator[tuple[str, str]]:
    by_page: defaultdict[str, list[str]] = defaultdict(list)
    for problem in problems:
        if problem.reason in (Reason.MISSING_ANCHOR, Reason.EXTERNAL_ANCHOR):
            by_page[crawl.outcomes.destination(crawl.outcomes.page_of(problem.url)).url].append(problem.url)
    comparisons = 0
    for page, urls in by_page.items():
        guesser = AnchorGuesser(crawl.database.anchors_of(page))
        for url in urls:
            address = crawl.outcomes.page_of(url)
            fragment = url.removeprefix(f"{address}#")
            comparisons += len(guesser)
            name = guesser.guess(fragment, may_search=comparisons <= _MAX_ANCHOR_COMPARISONS)
            # The page has the fragment itself if a redirect put a missing one in its place.
            if name and serialise(name) != fragment:
                yield url, f"{address}#{serialise(name)}"
