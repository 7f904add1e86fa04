"""A 404 page that suggests, in the visitor's browser, the page that was meant."""

import json
from collections.abc import Iterator
from urllib.parse import urlsplit

import turbohtml

from sitemapper.analysis.guesses import PLAUSIBLE
from sitemapper.analysis.lookup import findable_pages, former_addresses
from sitemapper.analysis.publishing import check_keeps_pages, check_publishable
from sitemapper.analysis.site import Site
from sitemapper.exporters import ReadFile
from sitemapper.exporters.templating import environment
from sitemapper.model.urls import origin_of


def check_replacing(site: Site, name: str, read: ReadFile) -> None:
    script = turbohtml.parse(read(name)).select_one("main[data-sitemapper] + script")
    try:
        data = json.loads(script.text if script else "")
        # A page of the first release does not say whose it is.
        earlier = [data.get("origin", "") + url if url.startswith("/") else url for url, _ in data["pages"]]
    except (ValueError, LookupError, TypeError, AttributeError):
        return
    check_keeps_pages(site, earlier, (page.url for page in findable_pages(site)))


def render(site: Site) -> Iterator[str]:
    check_publishable(site)
    root = site.facts.root
    # Paths from the host's root work wherever the page is served from, and at any depth.
    home = "/" if root.startswith("file:") else urlsplit(root).path

    def path(url: str) -> str:
        # A second leading slash would make a host of the path's first segment.
        return home + url.removeprefix(root).lstrip("/") if url.startswith(root) else url

    pages = [[path(page.url), page.title] for page in findable_pages(site)]
    former = {path(url): path(entry) for url, entry in former_addresses(site).items()}
    data = {"pages": pages, "former": former, "atLeast": PLAUSIBLE}
    data["origin"] = "" if root.startswith("file:") else origin_of(root)
    return environment().get_template("notfound.html").generate(name=site.tree.title, home=home, data=data)
