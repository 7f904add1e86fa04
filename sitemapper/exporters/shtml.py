"""The map as a fragment for a web server to include."""

from collections.abc import Iterator

import turbohtml

from sitemapper.analysis.publishing import check_keeps_pages, check_publishable, findable_pages
from sitemapper.analysis.site import Site
from sitemapper.exporters import ReadFile
from sitemapper.exporters.templating import environment, users_template
from sitemapper.model.errors import SitemapperError
from sitemapper.options import Options


def check_options(options: Options) -> None:
    if options.template:
        users_template(options.template)


def check_replacing(site: Site, name: str, read: ReadFile) -> None:
    earlier = (link.attr("href") or "" for link in turbohtml.parse(read(name)).select("a[href]"))
    check_keeps_pages(site, earlier, (page.url for page in findable_pages(site)))


def render(site: Site) -> Iterator[str]:
    check_publishable(site)
    path = site.options.template
    template = users_template(path) if path else environment().get_template("map.shtml")
    nodes = site.tree.indexable()
    if not site.options.include_bad:
        for node in (node for top in nodes for node, _ in top.walk()):
            node.children = [child for child in node.children if not child.bad]
        nodes = [node for node in nodes if not node.bad]
    if site.facts.root.startswith("file:"):
        # Visitors cannot follow file: URLs, but paths from the root work wherever the folder is hosted.
        for node in (node for top in nodes for node, _ in top.walk()):
            node.url = node.url.replace(site.facts.root, "/", 1)
    try:
        # As ASCII, since the page that includes it may be in any encoding.
        pieces = template.generate(nodes=nodes, start=site.facts.landing)
        yield from (piece.encode("ascii", "xmlcharrefreplace").decode() for piece in pieces)
    # A user's template can raise anything.
    except Exception as error:
        raise SitemapperError(f"the template {path or template.name} failed: {error}") from error
