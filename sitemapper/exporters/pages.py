"""The working pages, a URL a line."""

from collections.abc import Iterator

from sitemapper.analysis.site import Site


def render(site: Site) -> Iterator[str]:
    return (f"{page.url}\n" for page in site.pages)
