"""A page's translations and images, in the form that Google defined for sitemaps."""

from collections.abc import Mapping
from html import escape

from sitemapper.analysis.site import Site
from sitemapper.model.content import Content, MarkupKind
from sitemapper.model.languages import fault_of_code
from sitemapper.model.urls import as_uri, is_web_url
from sitemapper.model.verdicts import Kind, Reason, Verdict
from sitemapper.store.schema import UrlRow

NAMESPACES = {
    "xhtml": "http://www.w3.org/1999/xhtml",
    "image": "http://www.google.com/schemas/sitemap-image/1.1",
}
_MAX_IMAGES = 1000


class Extensions:
    def __init__(self, site: Site, listed: Mapping[str, UrlRow]) -> None:
        self._site = site
        self._is_wanted = site.options.sitemap_alternates or site.options.sitemap_images
        self._addresses = {page.url: url for url, page in listed.items()} if self._is_wanted else {}
        if self._is_wanted:
            site.require_content()

    def of(self, url: str) -> str:
        content, options = self._is_wanted and self._site.database.content(url), self._site.options
        if not content:
            return ""
        alternates = self._alternates(url, content) if options.sitemap_alternates else {}
        shown = (fact.url for fact in content.markup if fact.kind is MarkupKind.IMAGE)
        images = [*filter(self._may_work, shown)][:_MAX_IMAGES] if options.sitemap_images else []
        links = (
            f'<xhtml:link rel="alternate" hreflang="{code}" href="{_xml(href)}"/>'
            for code, href in alternates.items()
        )
        pictures = (f"<image:image><image:loc>{_xml(image)}</image:loc></image:image>" for image in images)
        return "".join([*links, *pictures])

    def _alternates(self, url: str, content: Content) -> dict[str, str]:
        """Only valid codes, for pages that are listed themselves or are on another site."""
        found: dict[str, str] = {}
        for _, target, code, *_ in (fact for fact in content.markup if fact.kind is MarkupKind.ALTERNATE):
            row = self._site.outcomes.get(target)
            is_elsewhere = (not row or row.kind is Kind.EXTERNAL) and self._may_work(target)
            address = target if is_elsewhere else self._addresses.get(self._site.map.entries.get(target, ""))
            if address and not fault_of_code(code):
                found.setdefault(code, address)
        # Each set must name its own page too.
        if found and self._addresses[url] not in found.values() and not fault_of_code(content.language):
            found.setdefault(content.language, self._addresses[url])
        return found

    def _may_work(self, url: str) -> bool:
        end = self._site.outcomes.destination(url) if url in self._site.outcomes else None
        return is_web_url(url) and not (
            end and (end.verdict is Verdict.BROKEN or end.reason is Reason.ROBOTS)
        )


def _xml(url: str) -> str:
    return escape(as_uri(url))
