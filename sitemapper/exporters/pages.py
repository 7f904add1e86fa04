"""The working pages, a URL a line."""

from collections.abc import Iterator

from sitemapper.analysis.site import Site
from sitemapper.exporters.base import SiteExporter


class PagesExporter(SiteExporter):
    def render(self, site: Site) -> Iterator[str]:
        return (f"{page.url}\n" for page in site.pages)
