"""The form's results, as parts of a page that are made from the HTML report's templates."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Any

from sitemapper.analysis.site import Site
from sitemapper.exporters.base import SiteExporter
from sitemapper.exporters.html import HtmlExporter, problem_rows, row
from sitemapper.exporters.templating import environment


class MapView(HtmlExporter):
    template = "findings.html"


class ListView(SiteExporter):
    heading: str
    otherwise: str

    @abstractmethod
    def rows(self, site: Site) -> list[dict[str, Any]]:
        raise NotImplementedError

    def render(self, site: Site) -> Iterator[str]:
        data = {"root": site.facts.root, "lists": {"rows": self.rows(site)}}
        return (
            environment("sitemapper.web").get_template("list.html").generate(site=site, view=self, data=data)
        )


class LinksView(ListView):
    heading, otherwise = "All links", "No link was found."

    def rows(self, site: Site) -> list[dict[str, Any]]:
        bad = site.problems
        return [
            row(site, url, bad[url].verdict, bad[url].explanation) if url in bad else row(site, url)
            for url in site.link_index.targets(site.link_index.pages)
        ]


class PagesView(ListView):
    heading, otherwise = "All pages", "No page was found."

    def rows(self, site: Site) -> list[dict[str, Any]]:
        return [row(site, page.url, why=site.label(page)) for page in site.pages]


class ProblemsView(ListView):
    heading, otherwise = "Broken links", "No broken or unverified link was found."

    def rows(self, site: Site) -> list[dict[str, Any]]:
        return problem_rows(site)


# As feed formats, by the result that they show.
VIEWS = {
    "view_map": MapView,
    "view_include": MapView,
    "view_links": LinksView,
    "view_pages": PagesView,
    "view_problems": ProblemsView,
}
