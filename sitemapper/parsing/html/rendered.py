"""Reading what scripts made of a page, and keeping what its source said."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from urllib.parse import unquote

import turbohtml
from turbohtml import Element

from sitemapper.model.content import MarkupFact, MarkupKind
from sitemapper.model.parameters import parameters_of, path_of, without
from sitemapper.model.regions import Region
from sitemapper.model.secrets import Secrets
from sitemapper.model.text import one_line, word_count
from sitemapper.model.urls import C0_OR_SPACE, request_url
from sitemapper.model.verdicts import Reason
from sitemapper.parsing.html.content import MAX_FIELD_LENGTH, remove_frame
from sitemapper.parsing.html.document import TagIndex, shown_text
from sitemapper.parsing.html.metadata import (
    meta_contents,
    note_canonical,
    note_directives,
    read_canonical_header,
)
from sitemapper.parsing.html.pagers import has_linked_pager
from sitemapper.parsing.html.reader import PageReader, digest_of_page
from sitemapper.parsing.limits import check_elements

_MAX_BLANK_WORDS = 4
_WIDGETS = "input:not([type=hidden]), textarea, select, canvas"
_HEADING_LINKS = ":is(h1, h2, h3, h4, h5, h6) a[href*='#'][href*='?']"


@dataclass(frozen=True, slots=True)
class Rendering:
    # The document, with its shadow trees in place and with the records that scrolling and pressing brought.
    html: str
    base: str
    # What the address bar showed.
    address: str
    anchors: Sequence[str] = ()
    # Where scripts tried to go, and the first of those if they did so unasked.
    destinations: Sequence[str] = ()
    sent_to: str = ""
    # Those that are broken or redirect. They are checked as links, though only a script may name them.
    doubtful_scripts: Sequence[str] = ()
    # A URL of the site that its scripts asked for, and that failed.
    failed_load: str = ""
    # One that they were denied, and why. It matters only if the page stays blank.
    denied_load: str = ""
    # Why part of a listing was not reached, and the details.
    obstacle: tuple[Reason, str] | None = None
    # Its scripts listen for a change of the address.
    has_router: bool = False
    reads_cookies: bool = False

    def without(self, secrets: Secrets) -> "Rendering":
        clean = secrets.remove_from_text
        return replace(
            self,
            html=clean(self.html),
            base=clean(self.base),
            address=clean(self.address),
            anchors=[*map(clean, self.anchors)],
            destinations=[*map(clean, self.destinations)],
            sent_to=clean(self.sent_to),
            doubtful_scripts=[*map(clean, self.doubtful_scripts)],
            failed_load=clean(self.failed_load),
            denied_load=clean(self.denied_load),
            obstacle=self.obstacle and (self.obstacle[0], clean(self.obstacle[1])),
        )


class RenderedPageReader(PageReader):
    """Reads the source's links, and then the browser's document, which is the page."""

    # The hrefs in the source. None until the browser's document is read.
    _written: set[str] | None = None

    def read_rendering(self, rendering: Rendering, follows_links: bool, headers: Mapping[str, str]) -> None:
        resource, raw_values = self._resource, [*self._raw_values()]
        raw_description = self._content.description if self._content else ""
        anchors = [*resource.anchors, *rendering.anchors]
        check_elements(rendering.html)
        # No positions are kept, as the lines of rendered HTML match no file that could be edited.
        document = turbohtml.parse(rendering.html, positions=False, allow_declarative_shadow_roots=False)
        self._use_document(rendering.html, document.remove("template"), TagIndex(document))
        resource.noindex = False
        note_directives(resource, headers.get("x-robots-tag", ""))
        self.read_facts()
        resource.anchors = [*dict.fromkeys(anchors + resource.anchors)]
        if follows_links:
            # A link that was written empty may have its text by now.
            self._textless = []
            self._read_new_links(rendering, headers)
            self._read_markup(headers)
        if self._content:
            self._content.markup += raw_values
            # Some frameworks add their own tag, and leave the shell's where it is.
            described = (one_line(text) for text, _ in meta_contents(self._metas, "name", "description"))
            added = next((each for each in described if each and each != raw_description), "")
            self._content.description = added[:MAX_FIELD_LENGTH] or self._content.description
        # A route may show no more than its document does.
        if any("#" in url for url in (resource.url, *resource.notes.targets.pages)):
            resource.notes.digest = digest_of_page(document)

    def _raw_values(self) -> Iterator[MarkupFact]:
        """Yield what the source says. This removes elements from its document."""
        if not self._content:
            return
        resource, markup = self._resource, self._content.markup
        main = remove_frame(self._document, self._landmarks)
        words = word_count("\n".join((main or self._document).stripped_strings))
        directives = dict.fromkeys(
            each.kind for each in markup if each.kind in (MarkupKind.NOINDEX, MarkupKind.NOFOLLOW)
        )
        types = sorted(each.detail for each in markup if each.kind is MarkupKind.DATA_TYPE)
        yield MarkupFact(MarkupKind.RAW_TITLE, "", resource.title)
        yield MarkupFact(MarkupKind.RAW_DESCRIPTION, "", self._content.description)
        yield MarkupFact(MarkupKind.RAW_CANONICAL, "", request_url(resource.canonical or ""))
        yield MarkupFact(MarkupKind.RAW_ROBOTS, "", ", ".join(directives))
        yield MarkupFact(MarkupKind.RAW_DATA_TYPES, "", ", ".join(types))
        yield MarkupFact(MarkupKind.RAW_WORDS, "", str(words))

    def _read_new_links(self, rendering: Rendering, headers: Mapping[str, str]) -> None:
        resource, links = self._resource, self._links
        in_source, marked_in_source = len(resource.notes.targets.pages), resource.notes.targets.actions
        self._written = links.hrefs()
        links.move_to(rendering.base, resource.url)
        shown_at = links.target(rendering.address)
        self._respell_anchor_parameters(shown_at)
        self._read_canonical(headers)
        indexes = self._read_elements()
        has_moved = path_of(shown_at) != path_of(resource.url)
        if not (self._policy.restrict_css or self._policy.restrict_xpaths):
            for url in dict.fromkeys([*rendering.destinations, *([rendering.address] if has_moved else [])]):
                links.add_page(url, "script", 0)
        loaded = {links.target(href) for href in links.hrefs()} if rendering.doubtful_scripts else set()
        for url in (url for url in rendering.doubtful_scripts if links.target(url) not in loaded):
            links.add_asset(url, "", "script", 0)
        self._pack(indexes)
        targets = resource.notes.targets
        targets.actions = [*dict.fromkeys(targets.actions + marked_in_source)]
        targets.scripted = len(targets.pages) - in_source
        targets.shown_at = shown_at if has_moved else ""
        sent_to = rendering.sent_to and links.target(rendering.sent_to)
        targets.sent_to = "" if sent_to == resource.url else sent_to
        targets.widgets = len(self._document.select(_WIDGETS))
        targets.failed_load = rendering.failed_load or (rendering.denied_load if self._is_blank() else "")
        targets.has_router, targets.reads_cookies = rendering.has_router, rendering.reads_cookies
        if obstacle := rendering.obstacle:
            is_shortcut = obstacle[0] is not Reason.NOT_PRESSED or not obstacle[1].isdecimal()
            targets.unreached = None if is_shortcut and has_linked_pager(self._document) else obstacle
        resource.notes.has_scripts = not targets.pages and not self._has_links_outside_regions

    def _read_canonical(self, headers: Mapping[str, str]) -> None:
        """Set the canonical URL anew. One that scripts have added counts before the source's."""
        resource, raw = self._resource, self._resource.canonical
        tags = self._document.select("link[rel~=canonical i][href]")
        named = [
            self._links.document_of(each.attr("href") or "")
            for each in tags
            if not self._head.why_ignored(each)
        ]
        resource.canonical = None
        for url in sorted(named, key=lambda url: url == raw):
            note_canonical(resource, url, self._policy)
        if not resource.canonical:
            read_canonical_header(resource, headers, self._links, self._policy)

    def _is_blank(self) -> bool:
        """Whether it has no link, and no more text than "Loading" or "Something went wrong" is."""
        body = self._document.find("body")
        words = word_count(shown_text(body)) if body and not self._resource.notes.targets.pages else None
        return (
            words is not None
            and words <= _MAX_BLANK_WORDS
            and not self._document.select_one("img, form, iframe")
        )

    def _respell_anchor_parameters(self, own_url: str) -> None:
        """Turn `#/route?id=name` into `#/route#name`, if the page's headings link to themselves that way."""
        own_path = path_of(own_url)
        names = {
            parameter.name
            for link in self._document.select(_HEADING_LINKS)
            for parameter in parameters_of((link.attr("href") or "").partition("#")[2])
            if _names_heading(parameter.value, link) and self._is_link_to(own_path, link)
        }
        for link in self._document.select("a[href*='#'][href*='?']") if names else ():
            address, _, route = (link.attr("href") or "").partition("#")
            if (
                address.startswith(("http:", "https:", "//"))
                and self._links.target(address) not in self._policy.scope
            ):
                continue
            if anchor := next((each for each in parameters_of(route) if each.name in names), None):
                link.attrs["href"] = f"{address}#{without(route, anchor.__eq__)}#{anchor.value}"

    def _is_link_to(self, path: str, link: Element) -> bool:
        return path_of(self._links.target((link.attr("href") or "").rpartition("?")[0])) == path

    def _read_script_pager(self) -> None:
        """Do nothing: the browser has looked for one."""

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


def _names_heading(value: str, link: Element) -> bool:
    heading = link.closest("h1, h2, h3, h4, h5, h6")
    return heading is not None and heading.attr("id") in (value, unquote(value))
