"""The whole crawl as one page that works offline."""

from collections import Counter
from collections.abc import Iterator
from pathlib import PurePath

from sitemapper.analysis.audit.gaps import looked_for_orphans, not_reached
from sitemapper.analysis.site import Site
from sitemapper.analysis.uses import by_page
from sitemapper.exporters.diagram import diagram
from sitemapper.exporters.html_data import ReportData
from sitemapper.exporters.templating import environment
from sitemapper.model.findings import Use
from sitemapper.model.urls import host_of
from sitemapper.model.verdicts import Verdict


def render(site: Site, template: str = "report.html", map_first: bool = False) -> Iterator[str]:
    """The lists travel as JSON and become elements only when shown, so that a large site opens at once."""
    data, facts = ReportData(site), site.facts
    lists = {
        "problems": [*map(data.cause, site.causes)],
        "redirects": [
            data.row(each.url, each.route, each.moved_to, by_page(each.uses))
            for each in site.bad_links.redirects
        ],
        "orphans": [data.row(url, uses=by_page(referrers)) for url, referrers in _orphans(site).items()],
        "scripted": [data.row(url) for url in site.map.scripted],
    }
    context = {
        "site": site,
        "name": site.tree.title or host_of(facts.root) or PurePath(facts.folder or "").name,
        "address": facts.start if facts.folder is None else data.root,
        "broken": site.bad_links.count(Verdict.BROKEN),
        "unverified": site.bad_links.count(Verdict.UNVERIFIED),
        "severities": Counter(cause.rule.severity for cause in site.causes),
        "looked_for_orphans": looked_for_orphans(site),
        "not_reached": [*map(data.text, not_reached(site))],
        "traps": [(data.address(trap.example), trap.deny) for trap in site.coverage.traps],
        "diagram": diagram(site),
        "map_first": map_first,
        "data": data.with_map(lists),
    }
    return environment().get_template(template).generate(context)


def _orphans(site: Site) -> dict[str, list[Use]]:
    """What mentions an orphan is a sitemap, or another orphan."""
    referrers: dict[str, list[Use]] = {url: [] for url in site.map.orphans}
    for link, referrer in site.uses_of(set(referrers)):
        if referrer.page != link.url:
            referrers[link.url].append(referrer)
    return referrers
