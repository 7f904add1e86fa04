"""The site as tables, for CSV files and the workbook."""

from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from sitemapper.analysis.anchors import serialise
from sitemapper.analysis.page_facts import PageFacts
from sitemapper.analysis.site import Site
from sitemapper.items import unpack_links
from sitemapper.model.verdicts import Verdict

Cell = str | int | bool | None


class Table(NamedTuple):
    columns: Sequence[str]
    rows: Iterable[Sequence[Cell]]


def problems(site: Site) -> Table:
    """A row for each use. The last columns are there only if an option asks for them."""
    columns = ["page", "line", "text", "url", "verdict", "reason", "status", "suggestion"]
    columns += ["source_file", "source_line"] * bool(site.options.sources)
    return Table(columns + ["new"] * bool(site.findings.baseline), _problem_rows(site))


def _problem_rows(site: Site) -> Iterator[Sequence[Cell]]:
    findings = site.findings
    for url, each in site.problems.items():
        for use in each.referrers:
            row: list[Cell] = [site.map.address(use.page), use.line or None, use.text, url]
            row += each.verdict, each.reason, each.status, findings.suggestions.get(url)
            if site.options.sources:
                row += use.source.file or None, use.source.line or None
            if findings.baseline:
                row.append(findings.is_new(each, use))
            yield row


def links(site: Site) -> Table:
    columns = "page", "line", "text", "element", "nofollow", "url", "verdict", "status", "final_url"
    return Table(columns, _link_rows(site))


def _link_rows(site: Site) -> Iterator[Sequence[Cell]]:
    """A redirect that ends badly has its end's verdict, as in the list of problems."""
    index, outcomes, bad = site.link_index, site.outcomes, site.problems
    results: dict[str, tuple[Verdict, int | None, str]] = {}
    for url, row in outcomes.items():
        end = outcomes.destination(url)
        is_moved = any(hop.status for hop in outcomes.chain(url)[:-1]) if row.redirect_to else False
        verdict = bad[url].verdict if url in bad else Verdict.REDIRECT if is_moved else end.verdict
        results[url] = verdict, row.status or end.status, end.url
    for page in sorted(index.pages.keys() - site.twins.keys()):
        pages, assets = (
            [index.urls[at] for at in each.get(page, ())] for each in (index.pages, index.assets)
        )
        found = [
            *unpack_links(site.database.packed("page_links", page), pages),
            *unpack_links(site.database.packed("asset_links", page), assets),
        ]
        for link in sorted(found, key=attrgetter("line")):
            url, (verdict, status, final) = link.url, results[link.url]
            if link.fragment:
                url = f"{url}#{serialise(link.fragment) or link.fragment}"
                verdict = bad[url].verdict if url in bad else verdict
            use = link.line or None, link.text, link.element, link.nofollow
            yield site.map.address(page), *use, url, verdict, status, final


def pages(site: Site) -> Table:
    site.require_content()
    return Table(PageFacts._fields, site.page_facts.values())


def findings(site: Site) -> Table:
    rows = ((rule.severity, rule.name, url, detail, rule.advice) for rule, url, detail in site.audit.findings)
    return Table(("severity", "rule", "url", "detail", "advice"), rows)
