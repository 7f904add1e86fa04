"""A 404 page that suggests, in the visitor's browser, the page that was meant."""

import json
import re
from collections.abc import Iterator

import turbohtml

from sitemapper.analysis.links.guesses import PLAUSIBLE
from sitemapper.analysis.publishing import check_keeps_pages, check_publishable, findable_pages, known_moves
from sitemapper.analysis.site import Site
from sitemapper.exporters import ReadFile
from sitemapper.exporters.templating import environment
from sitemapper.model.urls import origin_of
from sitemapper.options import Options
from sitemapper.options.url_tables import read_redirect_map


def check_options(options: Options) -> None:
    if options.redirect_map:
        read_redirect_map(options.redirect_map)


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

    def path(url: str) -> str:
        """Return the path from the host's root, which works at any depth.

        It starts with one slash only, as two would make a host of the first segment.
        """
        return "/" + site.path_of(url).lstrip("/") if url.startswith(root) else url

    data = {
        "origin": "" if root.startswith("file:") else origin_of(root),
        "root": path(root),
        "pages": [[path(page.url), page.title] for page in findable_pages(site)],
        "former": {source: re.sub("^/+", "/", target) for source, target in known_moves(site).items()},
        "atLeast": PLAUSIBLE,
    }
    template = environment().get_template("notfound.html")
    return template.generate(name=site.tree.title, home=path(site.tree.url), data=data)
