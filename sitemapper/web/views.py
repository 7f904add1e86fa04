"""The form's results, as parts of a page that are made from the HTML report's templates."""

from collections.abc import Iterator
from typing import Any

from sitemapper.analysis.site import Site
from sitemapper.exporters import Format, html
from sitemapper.exporters.html import problem_rows, row
from sitemapper.exporters.templating import environment


def render_map(site: Site) -> Iterator[str]:
    return html.render(site, "findings.html")


def render_links(site: Site) -> Iterator[str]:
    bad = site.problems
    rows = [
        row(site, url, bad[url].verdict, bad[url].explanation) if url in bad else row(site, url)
        for url in site.link_index.targets(site.link_index.pages)
    ]
    return _render_list(site, rows, "All links", "No link was found.")


def render_pages(site: Site) -> Iterator[str]:
    rows = [row(site, site.map.address(page.url), why=site.map.label(page)) for page in site.map.pages]
    return _render_list(site, rows, "All pages", "No page was found.")


def render_problems(site: Site) -> Iterator[str]:
    return _render_list(site, problem_rows(site), "Broken links", "No broken or unverified link was found.")


def _render_list(site: Site, rows: list[dict[str, Any]], heading: str, otherwise: str) -> Iterator[str]:
    data = {"root": site.facts.root, "lists": {"rows": rows}}
    template = environment("sitemapper.web").get_template("list.html")
    return template.generate(site=site, heading=heading, otherwise=otherwise, data=data)


# As feed formats, by the result that they show.
VIEWS = {
    "view_map": Format(f"{__name__}:render_map"),
    "view_include": Format(f"{__name__}:render_map"),
    "view_links": Format(f"{__name__}:render_links"),
    "view_pages": Format(f"{__name__}:render_pages"),
    "view_problems": Format(f"{__name__}:render_problems"),
}
