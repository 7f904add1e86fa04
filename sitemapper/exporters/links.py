"""Every target of a page link, a URL a line."""

from collections.abc import Iterator

from sitemapper.analysis.site import Site
from sitemapper.model.text import printable


def render(site: Site) -> Iterator[str]:
    for url in site.link_index.linked_from(site.link_index.pages):
        yield f"{'!' if url in site.problems else ''}{printable(url)}\n"
