"""The whole crawl as one page that works offline."""

from collections.abc import Iterator, Sequence
from typing import Any

from sitemapper.analysis.locations import place_of
from sitemapper.analysis.problems import Referrer
from sitemapper.analysis.site import Site
from sitemapper.analysis.sitemaps import compare_sitemaps
from sitemapper.analysis.tree import Node
from sitemapper.exporters.diagram import diagram
from sitemapper.exporters.templating import environment
from sitemapper.model.text import printable
from sitemapper.model.urls import host_of
from sitemapper.model.verdicts import Verdict

_SHOWN_REFERRERS = 50


def render(site: Site, template: str = "report.html") -> Iterator[str]:
    """The lists travel as JSON and become elements only when shown, so that a large site opens at once."""
    nodes = [
        [level, _short(site, node.url), node.title, _state(node), node.why]
        for node, level in site.tree.walk()
    ]
    lacking = compare_sitemaps(site)["lacking"] if site.options.read_sitemaps else []
    lists = {
        "problems": problem_rows(site),
        "redirects": [
            row(site, each.url, why=each.route, other=each.moved_to, referrers=each.referrers)
            for each in site.findings.redirects
        ],
        "orphans": [row(site, url, referrers=referrers) for url, referrers in _orphans(site).items()],
        "scripted": [row(site, url) for url in site.map.scripted],
        "lacking": [row(site, url) for url in lacking],
    }
    data = {"root": site.facts.root, "nodes": nodes, "lists": lists}
    return (
        environment()
        .get_template(template)
        .generate(
            site=site,
            name=site.tree.title or host_of(site.facts.root) or site.facts.folder,
            broken=site.findings.count(Verdict.BROKEN),
            unverified=site.findings.count(Verdict.UNVERIFIED),
            diagram=diagram(site),
            data=data,
        )
    )


def _short(site: Site, url: str) -> str:
    return printable(site.relative(url))


def _state(node: Node) -> str:
    return node.verdict if node.bad else "orphan" * node.orphan or "scripted" * node.scripted


def problem_rows(site: Site) -> list[dict[str, Any]]:
    meant = site.findings.suggestions
    return [
        row(site, url, problem.verdict, problem.explanation, meant.get(url), problem.referrers)
        for url, problem in site.problems.items()
    ]


def row(
    site: Site,
    url: str,
    verdict: str = "",
    why: str = "",
    other: str | None = None,
    referrers: Sequence[Referrer] = (),
) -> dict[str, Any]:
    uses = [
        [
            _short(site, each.page),
            place_of(site.facts, each) if site.facts.folder else "",
            each.line,
            each.text,
        ]
        for each in referrers[:_SHOWN_REFERRERS]
    ]
    facts = {"url": _short(site, url), "verdict": verdict, "why": why, "other": other and _short(site, other)}
    return facts | {"uses": uses, "count": len(referrers)}


def _orphans(site: Site) -> dict[str, list[Referrer]]:
    """What mentions an orphan is a sitemap, or another orphan."""
    referrers: dict[str, list[Referrer]] = {url: [] for url in site.map.orphans}
    for page, link in site.links_to(set(referrers)):
        if page != link.url:
            referrers[link.url].append(Referrer(page, link.line, link.text))
    return {url: sorted(found) for url, found in referrers.items()}
