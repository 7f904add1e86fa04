"""The whole crawl as one page that works offline."""

from collections.abc import Iterator
from typing import Any

from sitemapper.exporters.base import SiteExporter
from sitemapper.exporters.diagram import diagram
from sitemapper.site.advice import permanent_redirects, suggestions
from sitemapper.site.locations import place_of
from sitemapper.site.problems import Referrer
from sitemapper.site.site import Site
from sitemapper.site.sitemaps import compare_sitemaps
from sitemapper.text import printable
from sitemapper.urls import host_of
from sitemapper.verdicts import Verdict

_SHOWN_REFERRERS = 50


class HtmlExporter(SiteExporter):
    """The lists travel as JSON and become elements only when shown, so that a large site opens at once."""

    def render(self, site: Site) -> Iterator[str]:
        from sitemapper.exporters.templating import environment

        meant, redirects = suggestions(site), permanent_redirects(site)
        data = {
            "root": site.facts.root,
            "nodes": [
                [
                    level,
                    _short(site, node.url),
                    node.title,
                    node.verdict if node.bad else "orphan" * node.orphan or "scripted" * node.scripted,
                    node.why,
                ]
                for node, level in site.tree.walk()
            ],
            "problems": [
                _row(site, url, problem.verdict, problem.explanation, meant.get(url), problem.referrers)
                for url, problem in site.problems.items()
            ],
            "redirects": [_row(site, each.url, "", "", each.final, each.referrers) for each in redirects],
            "orphans": [
                _row(site, url, "", "", None, referrers) for url, referrers in _orphans(site).items()
            ],
            "scripted": [_row(site, url, "", "", None, []) for url in site.scripted],
            "lacking": [_row(site, url, "", "", None, []) for url in compare_sitemaps(site)["lacking"]]
            if site.options.read_sitemaps
            else [],
        }
        return (
            environment()
            .get_template("report.html")
            .generate(
                site=site,
                name=site.tree.title or host_of(site.facts.root) or site.facts.folder,
                broken=site.count(Verdict.BROKEN),
                unverified=site.count(Verdict.UNVERIFIED),
                diagram=diagram(site),
                data=data,
            )
        )


def _short(site: Site, url: str) -> str:
    return printable(site.relative(url))


def _row(
    site: Site, url: str, verdict: str, why: str, other: str | None, referrers: list[Referrer]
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
    row = {"url": _short(site, url), "verdict": verdict, "why": why, "other": other and _short(site, other)}
    return row | {"uses": uses, "count": len(referrers)}


def _orphans(site: Site) -> dict[str, list[Referrer]]:
    """What mentions an orphan is a sitemap, or another orphan."""
    referrers: dict[str, list[Referrer]] = {url: [] for url in site.orphans}
    for page, link in site.links_to(set(referrers)):
        if page != link.url:
            referrers[link.url].append(Referrer(page, link.line, link.text))
    return {url: sorted(found) for url, found in referrers.items()}
