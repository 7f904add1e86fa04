"""Every target of a page link, a URL a line."""

from collections.abc import Iterator

from sitemapper.analysis.site import Site
from sitemapper.exporters.base import SiteExporter
from sitemapper.text import printable


class LinksExporter(SiteExporter):
    def render(self, site: Site) -> Iterator[str]:
        for url in site.survey.targets(site.survey.pages):
            yield f"{'!' if url in site.problems else ''}{printable(url)}\n"
