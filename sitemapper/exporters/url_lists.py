"""Plain lists, with a URL on each line."""

from collections.abc import Iterator

from sitemapper.analysis.site import Site
from sitemapper.model.text import printable


def render_pages(site: Site) -> Iterator[str]:
    return (f"{page.url}\n" for page in site.pages)


def render_links(site: Site) -> Iterator[str]:
    for url in site.link_index.linked_from(site.link_index.pages):
        yield f"{'!' if url in site.problems else ''}{printable(url)}\n"
