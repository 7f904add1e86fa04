"""The bad links and the redirects: each target once, with every place that uses it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Mapping
from functools import cache, cached_property
from itertools import takewhile
from typing import NamedTuple

from sitemapper.analysis.crawl import Crawl, Outcomes
from sitemapper.analysis.findings import shown_url
from sitemapper.analysis.links.anchors import AnchorsOf, imposed_fragment, missing_anchors, serialise
from sitemapper.items import Link
from sitemapper.model.findings import (
    BROKEN_ANCHOR,
    BROKEN_ENTRY,
    BROKEN_FILE,
    BROKEN_LINK,
    Finding,
    Rule,
    Use,
    in_order,
)
from sitemapper.model.parameters import path_of
from sitemapper.model.urls import ANY_ANCHOR, first_spellings, normalise
from sitemapper.model.verdicts import BAD, Kind, Reason, Verdict
from sitemapper.parsing.http.media import HTML_TYPES, MARKDOWN, names_embedded_file
from sitemapper.store.schema import UrlRow

# Given some URLs and some anchors by URL, the links to them and where each stands.
UsesOf = Callable[[set[str], Mapping[str, set[str]]], Iterable[tuple[Link, Use]]]

_LASTING = (Reason.PERMANENT, Reason.ALIAS, Reason.REFRESH)
_LEADING_AWAY = ("a", "area")
_LOADING_FILES = ("img", "script", "source", "video", "audio", "track", "style", "css")


def _find_problems(
    outcomes: Outcomes,
    missing: dict[str, set[str]],
    uses_of: UsesOf,
    duplicates: Container[str],
    expected: Mapping[str, str],
    doubts: Mapping[str, Reason],
    anchors_of: AnchorsOf,
) -> dict[str, Finding]:
    """Return the bad links by URL, the broken and the most used first. Links on *duplicates* are left out."""
    bad = {url for url in outcomes if outcomes.destination(url).verdict in BAD or url in doubts}
    misdirected = {
        url: target
        for url, target in expected.items()
        if url in outcomes and _has_wrong_target(url, target, outcomes)
    }
    direct: defaultdict[str, list[Use]] = defaultdict(list)
    cut: defaultdict[str, list[Use]] = defaultdict(list)
    anchors: defaultdict[str, list[Use]] = defaultdict(list)
    elements: defaultdict[str, set[str]] = defaultdict(set)
    for link, use in uses_of(bad | misdirected.keys(), missing):
        if use.page in duplicates:
            continue
        if link.url in bad or link.url in misdirected:
            (cut if link.cut else direct)[link.url].append(use)
            elements[link.url].add(link.element)
        elif not link.cut and link.fragment in missing[link.url]:
            anchors[f"{link.url}#{serialise(link.fragment)}"].append(use)

    for url, first in first_spellings([*direct], direct.__contains__).items():
        direct[first] += direct.pop(url)
    problems = [
        _bad_target(url, uses, outcomes, doubts.get(url), _rule_for(elements[url]))
        if url in bad
        else _wrong_target(url, misdirected[url], uses, outcomes)
        for url, uses in _without_hops(direct, outcomes)
    ]
    problems += [_cut_target(url, cut[url], outcomes) for url in cut.keys() - direct.keys()]
    for url, uses in anchors.items():
        page_row = outcomes.destination(outcomes.page_of(url))
        reason = Reason.EXTERNAL_ANCHOR if page_row.kind is Kind.EXTERNAL else Reason.MISSING_ANCHOR
        if page_row.content_type == MARKDOWN and ANY_ANCHOR in anchors_of(page_row.url):
            reason = Reason.GENERATED
        problems.append(Finding.of_link(url, reason, page_row.status, uses, if_broken=BROKEN_ANCHOR))
    problems.sort(
        key=lambda problem: (problem.verdict is not Verdict.BROKEN, -problem.page_count, problem.url)
    )
    return {problem.url: problem for problem in problems}


def _without_hops(uses: dict[str, list[Use]], outcomes: Outcomes) -> Iterable[tuple[str, list[Use]]]:
    """Yield each bad URL with its uses, but for a refresh on a page that is listed as bad itself."""
    for url, places in uses.items():
        if kept := [at for at in places if not (at.page in uses and outcomes[at.page].redirect_to == url)]:
            yield url, kept


def _rule_for(elements: set[str]) -> Rule:
    """Return the wording for a broken URL that these elements use."""
    if not elements.isdisjoint(_LEADING_AWAY):
        return BROKEN_LINK
    return BROKEN_ENTRY if elements <= {"list", "sitemap"} else BROKEN_FILE


def _bad_target(url: str, uses: list[Use], outcomes: Outcomes, doubt: Reason | None, rule: Rule) -> Finding:
    end = outcomes.destination(url)
    reason = doubt or end.reason
    assert reason
    relation = "the same as" if outcomes[url].reason is Reason.VARIANT else "redirected to"
    detail = ", ".join(
        filter(None, [end.detail, f"{relation} {end.url}" if normalise(end.url) != normalise(url) else ""])
    )
    return Finding.of_link(url, reason, end.status, uses, detail, rule)


def _has_wrong_target(url: str, target: str, outcomes: Outcomes) -> bool:
    """Whether a URL ends elsewhere than at its expected target.

    It is not judged if the crawl's rules cut its chain short within the site.
    """
    chain = outcomes.chain(url)
    end = chain[-1]
    if end.verdict is Verdict.SKIPPED and end.reason is not Reason.EXTERNAL:
        return False
    # A local file has several addresses.
    ends = [end, *takewhile(lambda row: row.reason is Reason.ALIAS, reversed(chain[:-1]))]
    return _spelt_alike(target) not in {_spelt_alike(row.url) for row in ends}


def _find_pages_for_files(crawl: Crawl) -> set[str]:
    """Return the URLs that are loaded as an image, a script or the like, and redirect to a working page."""
    outcomes, index = crawl.outcomes, crawl.link_index
    moved = (url for url, row in outcomes.items() if row.redirect_to and _is_page(outcomes.destination(url)))
    loads = {(page, url) for page, urls in index.users(index.assets, moved) for url in urls}
    named = {url for _, url in loads if names_embedded_file(path_of(url))}
    # Every page of a folder may name an alias as canonical, and would be read again here.
    others = {url for _, url in loads if outcomes[url].reason is not Reason.ALIAS} - named
    return named | {
        link.url
        for page, link in crawl.links_to(others)
        if link.element in _LOADING_FILES and (page, link.url) in loads
    }


def _is_page(row: UrlRow) -> bool:
    """Whether it works and is HTML. With a file's name, it may only have the wrong media type."""
    is_html = row.verdict is Verdict.OK and row.content_type in HTML_TYPES
    return is_html and not names_embedded_file(path_of(row.url))


def _spelt_alike(url: str) -> str:
    """Normalise a URL and unescape $ and ', which a server's rule must escape for the same page."""
    return normalise(url).replace("%24", "$").replace("%27", "'")


def _wrong_target(url: str, target: str, uses: list[Use], outcomes: Outcomes) -> Finding:
    end = outcomes.destination(url)
    return Finding.of_link(url, Reason.WRONG_TARGET, end.status, uses, f"it ends at {end.url}, not {target}")


def _cut_target(url: str, uses: list[Use], outcomes: Outcomes) -> Finding:
    """Return the finding for a URL whose query was cut. It is never broken, as the whole URL might work."""
    return Finding.of_link(url, Reason.PARAMETERS_CUT, outcomes.destination(url).status, uses)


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
        """The end of the permanent redirects, which is what to link to. A temporary one may change."""
        hops = [*takewhile(lambda row: row.reason in _LASTING, self.chain)]
        fragment = imposed_fragment(hops)
        return self.chain[len(hops)].url + (f"#{serialise(fragment)}" if fragment else "")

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
        found = _find_problems(
            crawl.outcomes,
            missing,
            crawl.uses_of,
            crawl.duplicates,
            crawl.facts.expected,
            self._doubts(),
            cache(crawl.database.anchors_of),
        )
        return {url: problem for url, problem in found.items() if not crawl.is_ignored(url)}

    def _doubts(self) -> dict[str, Reason]:
        """Return, by URL, why its link is unverified whatever its outcome says."""
        crawl, index = self._crawl, self._crawl.link_index
        # A listed URL that has a target is judged by that.
        fallbacks = (url for url in crawl.facts.conclusions.fallbacks if url not in crawl.facts.expected)
        doubts = dict.fromkeys(fallbacks, Reason.CATCH_ALL)
        doubts |= dict.fromkeys(self._pages_for_files, Reason.PAGE_FOR_FILE)
        failing = {
            url for url in index.for_scripts if crawl.outcomes.destination(url).verdict is Verdict.BROKEN
        }
        uses = Counter(url for _, urls in index.users(index.pages, failing) for url in urls)
        return doubts | {url: Reason.FOR_SCRIPTS for url in failing if uses[url] == index.for_scripts[url]}

    @cached_property
    def _pages_for_files(self) -> set[str]:
        return _find_pages_for_files(self._crawl)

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
        from sitemapper.analysis.links.suggestions import suggest_targets

        return suggest_targets(self._crawl, [*self.problems.values()])

    @cached_property
    def redirects(self) -> list[Redirect]:
        """The permanent redirects that pages link to and that end well; the others are problems."""
        outcomes = self._crawl.outcomes
        moved = {
            url
            for url, row in outcomes.items()
            if row.reason is Reason.PERMANENT and outcomes.destination(url).verdict not in BAD
            if url not in self._crawl.facts.expected and url not in self._pages_for_files
        }
        uses: dict[str, set[Use]] = {}
        for link, use in self._crawl.uses_of(moved):
            if not self._crawl.is_ignored(link.url):
                uses.setdefault(link.url, set()).add(use)
        order = sorted(uses, key=lambda url: (-len({each.page for each in uses[url]}), url))
        return [Redirect(outcomes.chain(url), in_order(uses[url])) for url in order]

    def count(self, verdict: Verdict) -> int:
        return sum(problem.verdict is verdict for problem in self.problems.values())
