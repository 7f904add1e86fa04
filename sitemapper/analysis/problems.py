"""Each bad target once, with every place that uses it."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping
from itertools import takewhile

from sitemapper.analysis.anchors import serialise
from sitemapper.analysis.crawl import Outcomes
from sitemapper.items import Link
from sitemapper.model.findings import Finding, Use
from sitemapper.model.urls import first_spellings, normalise
from sitemapper.model.verdicts import BAD, Kind, Reason, Verdict

# Given some URLs and some anchors by URL, the links to them and where each stands.
UsesOf = Callable[[set[str], Mapping[str, set[str]]], Iterable[tuple[Link, Use]]]


def find_problems(
    outcomes: Outcomes,
    missing: dict[str, set[str]],
    uses_of: UsesOf,
    twins: Container[str],
    expected: Mapping[str, str],
    doubts: Mapping[str, Reason],
) -> dict[str, Finding]:
    """The broken and the most used first. Links on *twins* are left out, as another page has the same."""
    bad = {url for url in outcomes if outcomes.destination(url).verdict in BAD or url in doubts}
    astray = {
        url: target
        for url, target in expected.items()
        if url in outcomes and _is_astray(url, target, outcomes)
    }
    direct: defaultdict[str, list[Use]] = defaultdict(list)
    cut: defaultdict[str, list[Use]] = defaultdict(list)
    anchors: defaultdict[str, list[Use]] = defaultdict(list)
    for link, referrer in uses_of(bad | astray.keys(), missing):
        if referrer.page in twins:
            continue
        if link.url in bad or link.url in astray:
            (cut if link.cut else direct)[link.url].append(referrer)
        elif not link.cut and link.fragment in missing[link.url]:
            anchors[f"{link.url}#{serialise(link.fragment)}"].append(referrer)

    for url, first in first_spellings([*direct], direct.__contains__).items():
        direct[first] += direct.pop(url)
    problems = [
        _bad_target(url, referrers, outcomes, doubts.get(url))
        if url in bad
        else _wrong_target(url, astray[url], referrers, outcomes)
        for url, referrers in _without_hops(direct, outcomes)
    ]
    problems += [_cut_target(url, cut[url], outcomes) for url in cut.keys() - direct.keys()]
    for url, referrers in anchors.items():
        page_row = outcomes.destination(url.partition("#")[0])
        reason = Reason.EXTERNAL_ANCHOR if page_row.kind is Kind.EXTERNAL else Reason.MISSING_ANCHOR
        problems.append(Finding.of_link(url, reason, page_row.status, referrers))
    problems.sort(
        key=lambda problem: (problem.verdict is not Verdict.BROKEN, -problem.page_count, problem.url)
    )
    return {problem.url: problem for problem in problems}


def _without_hops(referrers: dict[str, list[Use]], outcomes: Outcomes) -> Iterable[tuple[str, list[Use]]]:
    """A refresh to a bad URL is listed under the refreshing page, if that is linked, and not again."""
    for url, places in referrers.items():
        if kept := [
            at for at in places if not (at.page in referrers and outcomes[at.page].redirect_to == url)
        ]:
            yield url, kept


def _bad_target(url: str, referrers: list[Use], outcomes: Outcomes, doubt: Reason | None) -> Finding:
    end = outcomes.destination(url)
    reason = doubt or end.reason
    assert reason
    relation = "the same as" if outcomes[url].reason is Reason.VARIANT else "redirected to"
    detail = ", ".join(
        filter(None, [end.detail, f"{relation} {end.url}" if normalise(end.url) != normalise(url) else ""])
    )
    return Finding.of_link(url, reason, end.status, referrers, detail)


def _is_astray(url: str, target: str, outcomes: Outcomes) -> bool:
    """Nothing is known of a chain that the crawl's rules cut short within the site."""
    chain = outcomes.chain(url)
    end = chain[-1]
    if end.verdict is Verdict.SKIPPED and end.reason is not Reason.EXTERNAL:
        return False
    # A local file has several addresses.
    ends = [end, *takewhile(lambda row: row.reason is Reason.ALIAS, reversed(chain[:-1]))]
    return _spelt_alike(target) not in {_spelt_alike(row.url) for row in ends}


def _spelt_alike(url: str) -> str:
    """A server's rule must escape these two, which changes nothing for the page."""
    return normalise(url).replace("%24", "$").replace("%27", "'")


def _wrong_target(url: str, target: str, referrers: list[Use], outcomes: Outcomes) -> Finding:
    end = outcomes.destination(url)
    return Finding.of_link(
        url, Reason.WRONG_TARGET, end.status, referrers, f"it ends at {end.url}, not {target}"
    )


def _cut_target(url: str, referrers: list[Use], outcomes: Outcomes) -> Finding:
    """Return the finding for a URL whose query was cut. It is never broken, as the whole URL might work."""
    return Finding.of_link(url, Reason.ARGUMENTS_CUT, outcomes.destination(url).status, referrers)
