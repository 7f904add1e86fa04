"""The site as tables, for CSV files and the workbook."""

from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple, get_type_hints

from sitemapper.analysis.findings import by_url
from sitemapper.analysis.links.anchors import serialise
from sitemapper.analysis.site import Site
from sitemapper.model.text import VALUE_SEPARATOR, distinct_names
from sitemapper.model.urls import split_anchor
from sitemapper.model.verdicts import Verdict

Cell = str | int | float | bool | None


class Table(NamedTuple):
    columns: Sequence[str]
    rows: Iterable[Sequence[Cell]]


def problems(site: Site) -> Table:
    """A row for each use. The last columns are there only if an option asks for them."""
    columns = ["page", "line", "text", "url", "verdict", "reason", "status", "suggestion"]
    columns += ["source_file", "source_line"] * bool(site.options.sources)
    return Table(columns + ["new"] * bool(site.check.baseline), _problem_rows(site))


def _problem_rows(site: Site) -> Iterator[Sequence[Cell]]:
    for url, each in site.problems.items():
        for use in each.uses:
            row: list[Cell] = [site.map.address(use.page), use.line or None, use.text, url]
            row += each.verdict, each.reason, each.status, site.bad_links.suggestions.get(url)
            if site.options.sources:
                row += use.source.file or None, use.source.line or None
            if site.check.baseline:
                row.append(site.check.is_new(each, use))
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
    for page in sorted(index.pages.keys() - site.duplicates.keys()):
        for link in sorted((each.link for each in site.database.links_on(page)), key=attrgetter("line")):
            # A crawl of a list does not follow its pages' links.
            url, (verdict, status, final) = link.url, results.get(link.url, (Verdict.SKIPPED, None, link.url))
            # An invalid URL is kept as it was written, with its fragment.
            if link.fragment and not split_anchor(url)[1]:
                url = f"{url}#{serialise(link.fragment) or link.fragment}"
                verdict = bad[url].verdict if url in bad else verdict
            use = link.line or None, link.text, link.element, link.nofollow
            yield site.map.address(page), *use, url, verdict, status, final


def urls(site: Site) -> Table:
    site.require_content()
    rows = site.select_urls("SELECT * FROM urls ORDER BY url")
    return _with_fields(site, Table([column[0] for column in rows.description], rows))


class PageRow(NamedTuple):
    url: str
    title: str
    parent: str
    depth: int | None
    inlinks: int
    outlinks: int | None
    indexable: bool
    canonical: str
    description: str
    h1: str
    words: int | None
    type: str


def pages(site: Site) -> Table:
    site.require_content()
    return _with_fields(site, Table(PageRow._fields, page_rows(site)))


def _with_fields(site: Site, table: Table) -> Table:
    """Add a column for each field of `extract` to a table whose rows begin with a URL."""
    if not (names := [*site.fields.expressions]):
        return table

    def extended(row: Sequence[Cell]) -> Sequence[Cell]:
        values = site.fields.of(str(row[0]))
        return *row, *(VALUE_SEPARATOR.join(values.get(name, ())) or None for name in names)

    return Table(distinct_names([*table.columns, *names]), map(extended, table.rows))


def page_rows(site: Site) -> Iterator[PageRow]:
    """Yield the working pages' rows of `urls`, sorted, with empty text where the view has none."""
    wanted = {page.url for page in site.pages}
    columns = (
        f"coalesce({name}, '')" if kind is str else name for name, kind in get_type_hints(PageRow).items()
    )
    for row in map(PageRow._make, site.select_urls(f"SELECT {', '.join(columns)} FROM urls ORDER BY url")):
        if row.url in wanted:
            yield row._replace(indexable=row.indexable != 0)


def findings(site: Site) -> Table:
    rows = (
        (each.rule.severity, each.rule.name, each.url, each.detail, each.rule.advice)
        for each in by_url(site.audit.findings())
    )
    return Table(("severity", "rule", "url", "detail", "advice"), rows)
