"""A 404 page that suggests, in the visitor's browser, the page that was meant."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from sitemapper.analysis.guesses import PLAUSIBLE
from sitemapper.analysis.lookup import findable_pages, former_addresses
from sitemapper.analysis.site import Site
from sitemapper.exporters.templating import environment


def render(site: Site) -> Iterator[str]:
    root = site.facts.root
    # Paths from the host's root work wherever the page is served from, and at any depth.
    home = "/" if root.startswith("file:") else urlsplit(root).path

    def path(url: str) -> str:
        # A second leading slash would make a host of the path's first segment.
        return home + url.removeprefix(root).lstrip("/") if url.startswith(root) else url

    pages = [[path(page.url), page.title] for page in findable_pages(site)]
    former = {path(url): path(entry) for url, entry in former_addresses(site).items()}
    data = {"pages": pages, "former": former, "atLeast": PLAUSIBLE}
    return environment().get_template("notfound.html").generate(name=site.tree.title, home=home, data=data)
