"""Results as HTML: the report, the changes between two crawls, and the form's result."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal

from sitemapper.analysis.audit import looked_for_orphans, not_reached
from sitemapper.analysis.site import Site
from sitemapper.exporters.html.addresses import Addresses
from sitemapper.exporters.html.data import ReportData
from sitemapper.exporters.html.sender import Sender
from sitemapper.exporters.templating import environment
from sitemapper.model.verdicts import Verdict
from sitemapper.store.schema import CrawlSummary

if TYPE_CHECKING:
    from sitemapper.analysis.changes.watch import Watch

# What a result shows first, after any changes.
Lead = Literal["audit", "map", "problems", "pages", "links"]


def render(site: Site) -> Iterator[str]:
    return _generate("report.html", _about_site(site) | _about_result(site, "audit"))


def render_result(site: Site, lead: Lead) -> Iterator[str]:
    """Render what the report shows under its heading, as part of another page."""
    return _generate("result.html", _about_site(site) | _about_result(site, lead))


def render_changes(watch: "Watch") -> Iterator[str]:
    context = _about_site(watch.new) | _about_changes(watch)
    return _generate("diff.html", context | {"trend": watch.new.database.history(with_later=True)})


def trend_of(site: Site) -> list[CrawlSummary]:
    """Return the crawls of its database up to this one, which may not have been counted there yet."""
    *earlier, own = site.database.history()
    if own.pages is None and earlier:
        own = own._replace(state="kept", **site.store_results()._asdict())
    return [*earlier, own]


def _generate(template: str, context: dict[str, Any]) -> Iterator[str]:
    return environment(__name__).get_template(template).generate(context)


def _about_site(site: Site) -> dict[str, Any]:
    return {"site": site, "addresses": Addresses(site), "sender": Sender.of(site.options)}


def _about_changes(watch: "Watch") -> dict[str, Any]:
    from sitemapper.exporters.changes import sections

    titles = {site.relative(page.url): page.title for site in (watch.old, watch.new) for page in site.pages}
    warnings = [*watch.warnings("the earlier crawl", "the later crawl")]
    return {"watch": watch, "sections": sections(watch), "titles": titles, "warnings": warnings}


def _about_result(site: Site, lead: Lead) -> dict[str, Any]:
    entries = [node for node, _ in site.tree.walk() if node.verdict is not Verdict.SKIPPED]
    return {
        "lead": lead,
        "data": ReportData(site).as_json(),
        "broken": site.bad_links.count(Verdict.BROKEN),
        "unverified": site.bad_links.count(Verdict.UNVERIFIED),
        "severities": Counter(cause.rule.severity for cause in site.causes),
        "pages_in_map": sum(not node.bad for node in entries),
        "bad_in_map": sum(node.bad for node in entries),
        "looked_for_orphans": looked_for_orphans(site),
        "not_reached": [*not_reached(site)],
        "trend": trend_of(site),
        **(_about_changes(site.watch) if site.watch else {"watch": None}),
    }
