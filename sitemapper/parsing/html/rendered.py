"""Adding to a page's item what its scripts made."""

from collections.abc import Collection, Mapping
from itertools import compress
from typing import NamedTuple

import turbohtml
from turbohtml import Element

from sitemapper.model.regions import Region
from sitemapper.model.secrets import Secrets
from sitemapper.model.urls import C0_OR_SPACE
from sitemapper.parsing.html.document import TagIndex
from sitemapper.parsing.html.reader import PageReader
from sitemapper.parsing.limits import check_elements


class Rendering(NamedTuple):
    html: str
    base: str
    # Links that the HTML does not show: those in shadow trees, and where scripts tried to go.
    unwritten: list[str]
    # Those of them that are marked as doing something.
    actions: Collection[str] = ()
    # A URL of the site that its scripts asked for, and that failed.
    failed_load: str = ""

    def without(self, secrets: Secrets) -> "Rendering":
        clean = secrets.remove_from_text
        unwritten, actions = ([*map(clean, urls)] for urls in (self.unwritten, self.actions))
        return Rendering(clean(self.html), clean(self.base), unwritten, actions, clean(self.failed_load))


class RenderedPageReader(PageReader):
    """Reads the source as usual, and then the browser's document."""

    # The hrefs in the source. None until the browser's document is read.
    _written: set[str] | None = None

    def read_rendering(self, rendering: Rendering, follows_links: bool, headers: Mapping[str, str]) -> None:
        resource = self._resource
        title, anchors = resource.title, resource.anchors
        check_elements(rendering.html)
        # No positions are kept, as the lines of rendered HTML match no file that could be edited.
        document = turbohtml.parse(rendering.html, positions=False, allow_declarative_shadow_roots=False)
        self._use_document(rendering.html, document.remove("template"), TagIndex(document))
        self.read_facts()
        resource.title = resource.title or title
        resource.anchors = [*dict.fromkeys(anchors + resource.anchors)]
        if follows_links:
            # A link that was written empty may have its text by now.
            self._textless = []
            self._read_new_links(rendering)
            self._read_markup(headers)

    def _read_new_links(self, rendering: Rendering) -> None:
        notes = self._resource.notes
        in_source, marked_in_source = len(notes.targets.pages), notes.targets.actions
        self._written = self._links.hrefs()
        self._links.move_to(rendering.base)
        indexes = self._read_elements()
        if not (self._policy.restrict_css or self._policy.restrict_xpaths):
            for url in dict.fromkeys(rendering.unwritten):
                self._links.add_page(url, "script", 0)
        self._pack(indexes)
        rules, shadowed = self._policy.actions, map(self._links.target, rendering.actions)
        marked = [*marked_in_source, *(url for url in shadowed if rules and not rules.is_allowed(url))]
        notes.targets.actions = [*dict.fromkeys(notes.targets.actions + marked)]
        notes.targets.scripted = len(notes.targets.pages) - in_source
        notes.targets.failed_load = rendering.failed_load
        notes.has_scripts = False

    def _is_new(self, href: str) -> bool:
        return self._written is None or href.strip(C0_OR_SPACE) not in self._written

    def _add_pages(self, elements: list[Element], hrefs: list[str]) -> list[int]:
        if self._written is None:
            return super()._add_pages(elements, hrefs)
        new = [*map(self._is_new, hrefs)]
        super()._add_pages([*compress(elements, new)], [*compress(hrefs, new)])
        return [self._links.index_of(self._policy.cut(self._links.target(href))) for href in hrefs]

    def _add_asset(
        self, href: str, text: str, element: str, line: int, column: int = 0, region: Region = Region.CONTENT
    ) -> None:
        if self._is_new(href):
            super()._add_asset(href, text, element, line if self._written is None else 0, column, region)
