"""What helps a person mend links: near misses, and addresses that have moved for good."""

from typing import NamedTuple

from sitemapper.analysis.anchors import serialise
from sitemapper.analysis.guesses import NEAR_MISS, PLAUSIBLE, Guesser, nearest_anchor
from sitemapper.analysis.problems import Problem, Referrer
from sitemapper.analysis.site import Site
from sitemapper.model.verdicts import BAD, Kind, Reason, Verdict
from sitemapper.store.schema import UrlRow

# Each guess looks at every URL, so a site with thousands of dead links gets them for the first ones only.
_MAX_COMPARISONS = 50_000_000


class Redirect(NamedTuple):
    url: str
    final: str
    referrers: list[Referrer]


def suggestions(site: Site) -> dict[str, str]:
    """By the URL of a problem, the existing one that was most likely meant."""
    problems = list(site.problems.values())[: max(100, _MAX_COMPARISONS // len(site.outcomes))]
    found = {
        problem.url: _anchor(site, problem) for problem in problems if problem.reason is Reason.MISSING_ANCHOR
    }
    lost = [each.url for each in problems if each.reason is Reason.NOT_FOUND]
    for kind in (Kind.PAGE, Kind.ASSET):
        if urls := [url for url in lost if site.outcomes[url].kind is kind]:
            working = (
                each for each in site.outcomes.values() if each.kind is kind and each.verdict is Verdict.OK
            )
            guesser = Guesser(working, site.facts.root)
            found |= {url: guess.url for url in urls for guess in guesser.guess(url, NEAR_MISS)}
    return {url: meant for url, meant in found.items() if meant}


def _anchor(site: Site, problem: Problem) -> str | None:
    url, _, fragment = problem.url.partition("#")
    nearest = nearest_anchor(fragment, site.anchors_of(site.outcomes.destination(url).url))
    return nearest and f"{url}#{serialise(nearest)}"


def permanent_redirects(site: Site) -> list[Redirect]:
    """Those that pages link to and that end well; the others are problems."""
    moved = {
        url
        for url, record in site.outcomes.items()
        if record.reason is Reason.PERMANENT and site.outcomes.destination(url).verdict not in BAD
    }
    referrers: dict[str, set[Referrer]] = {}
    for page, link in site.links_to(moved):
        if not site.is_ignored(link.url):
            referrers.setdefault(link.url, set()).add(Referrer(page, link.line, link.text))
    return [
        Redirect(url, site.outcomes.destination(url).url, sorted(referrers[url])) for url in sorted(referrers)
    ]


def findable_pages(site: Site) -> list[UrlRow]:
    """The pages to offer a visitor, with their labels for titles."""
    return [
        page._replace(title=site.label(page))
        for page in site.pages
        if not (page.noindex or page.url in site.clutter)
    ]


def former_addresses(site: Site) -> dict[str, str]:
    """URLs that redirect to a page, and that page."""
    redirects = (
        url
        for url, record in site.outcomes.items()
        if record.redirect_to and record.reason not in (Reason.ALIAS, Reason.VARIANT)
    )
    return {url: site.entries[url] for url in sorted(redirects) if site.entries.get(url, url) != url}


def pages_meant(site: Site, address: str, limit: int = 5) -> list[UrlRow]:
    """The pages that a URL, or a path from the root, most likely stands for."""
    pages = findable_pages(site)
    guesses = Guesser(pages, site.facts.root).guess(address, PLAUSIBLE, limit)
    former = {site.relative(url): entry for url, entry in former_addresses(site).items()}
    known = [page for page in pages if page.url == former.get(site.relative(address))]
    return list(dict.fromkeys(known + guesses))[:limit]
