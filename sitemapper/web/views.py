"""The form's results, as parts of a page that are made from the HTML report's templates."""

from collections.abc import Iterator

from sitemapper.analysis.audit import not_reached
from sitemapper.analysis.findings import by_page
from sitemapper.analysis.site import Site
from sitemapper.exporters import Format, html
from sitemapper.exporters.html import ReportData, Row
from sitemapper.exporters.templating import environment


def render_map(site: Site) -> Iterator[str]:
    return html.render(site, "findings.html", map_first=True)


def render_audit(site: Site) -> Iterator[str]:
    return html.render(site, "findings.html")


def render_links(site: Site) -> Iterator[str]:
    data, bad = ReportData(site), site.problems
    rows = [
        data.row(url, bad[url].message) | {"mark": bad[url].verdict} if url in bad else data.row(url)
        for url in site.link_index.linked_from(site.link_index.pages)
    ]
    return _render_list(site, data, rows, "All links", "No link was found.")


def render_pages(site: Site) -> Iterator[str]:
    data = ReportData(site)
    rows = [data.row(site.map.address(page.url), site.map.label(page)) for page in site.map.pages]
    return _render_list(site, data, rows, "All pages", "No page was found.")


def render_problems(site: Site) -> Iterator[str]:
    data, meant = ReportData(site), site.bad_links.suggestions
    rows = [
        data.row(url, each.message, meant.get(url), by_page(each.uses)) | {"mark": each.verdict}
        for url, each in site.problems.items()
    ]
    return _render_list(site, data, rows, "Broken links", "No broken or unverified link was found.")


def render_headline(site: Site) -> Iterator[str]:
    yield f"{site.headline}, incomplete" if site.coverage.omissions else site.headline


def _render_list(
    site: Site, data: ReportData, rows: list[Row], heading: str, otherwise: str
) -> Iterator[str]:
    template = environment("sitemapper.web").get_template("list.html")
    return template.generate(
        not_reached=[*map(data.text, not_reached(site))],
        heading=heading,
        otherwise=otherwise,
        data=data.with_lists({"rows": rows}),
    )


# As feed formats, by the result that they show.
VIEWS = {
    "view_map": Format(f"{__name__}:render_map"),
    "view_include": Format(f"{__name__}:render_map"),
    "view_audit": Format(f"{__name__}:render_audit"),
    "view_links": Format(f"{__name__}:render_links"),
    "view_pages": Format(f"{__name__}:render_pages"),
    "view_problems": Format(f"{__name__}:render_problems"),
    "view_headline": Format(f"{__name__}:render_headline"),
}
