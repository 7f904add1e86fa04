"""The map as a fragment for a web server to include."""

from collections.abc import Iterator

from sitemapper.analysis.site import Site
from sitemapper.exporters.base import SiteExporter
from sitemapper.model.errors import SitemapperError
from sitemapper.options import Options


# Scrapy imports every exporter for every crawl, so Jinja is imported only where it is used.
class IncludeExporter(SiteExporter):
    @classmethod
    def check_options(cls, options: Options) -> None:
        from sitemapper.exporters.templating import users_template

        if options.template:
            users_template(options.template)

    def render(self, site: Site) -> Iterator[str]:
        from sitemapper.exporters.templating import environment, users_template

        site.check_publishable()
        path = site.options.template
        template = users_template(path) if path else environment().get_template("map.shtml")
        nodes = site.tree.indexable()
        if site.facts.root.startswith("file:"):
            # Visitors cannot follow file: URLs, but paths from the root work wherever the folder is hosted.
            for node in (node for top in nodes for node, _ in top.walk()):
                node.url = node.url.replace(site.facts.root, "/", 1)
        try:
            yield from template.generate(nodes=nodes, start=site.facts.landing)
        # A user's template can raise anything.
        except Exception as error:
            raise SitemapperError(f"the template {path or template.name} failed: {error}") from error
