"""Reading an HTML page into its item, in one parse.

The parts that a check of local files does without are imported late, so that it starts sooner.
"""

from collections.abc import Mapping
from functools import cached_property
from itertools import compress, repeat
from operator import attrgetter

import orjson
from turbohtml import Document, Element
from w3lib.encoding import html_to_unicode

from sitemapper.extraction.evaluation import PageValues
from sitemapper.items import Resource, anchor_of
from sitemapper.model.content import Content, MarkupFact, MarkupKind
from sitemapper.model.fingerprint import Controls, digest_of
from sitemapper.model.outline import Outline
from sitemapper.model.parameters import has_parameters
from sitemapper.model.policy import Policy, Reading
from sitemapper.model.regions import Region
from sitemapper.model.text import one_line
from sitemapper.model.urls import WEB, is_index_page
from sitemapper.model.verdicts import Kind, Reason, Verdict
from sitemapper.parsing.collector import LinkCollector
from sitemapper.parsing.css import attribute_urls, inline_sheet_urls
from sitemapper.parsing.html.document import (
    TagIndex,
    anchors_of,
    base_url,
    columns_of,
    is_minified,
    line_of,
    parse_and_index,
    parse_document,
    shown_text,
    shown_texts,
    text_alternative,
    title_of,
)
from sitemapper.parsing.html.link_hints import LinkHintReader
from sitemapper.parsing.html.metadata import (
    Head,
    Refresh,
    meta_contents,
    note_canonical,
    note_directives,
    read_canonical_header,
    refreshes,
    robots_metas,
    stated_modification,
)
from sitemapper.parsing.html.pagers import find_written_pager
from sitemapper.parsing.html.references import (
    empty_sources,
    lazy_sources,
    missing_maps,
    preview_images,
    relations,
    role,
)
from sitemapper.parsing.html.regions import FRAME, hrefs_within, links_in_frame, region_of

_MAX_TEXT_LENGTH = 200
_JSON_LD = '[type="application/ld+json"]'
_NOFOLLOW = "[rel~=nofollow i]"


class PageReader:
    """Fills in the item of one HTML page."""

    def __init__(self, resource: Resource, body: bytes, content_type: str, policy: Policy) -> None:
        self._resource = resource
        self._policy = policy
        encoding, source = html_to_unicode(content_type, body)
        self._use_document(source, *parse_and_index(source, resource.content_type))
        base = base_url(self._tags, resource.url, encoding, policy.locate)
        self._links = LinkCollector(base, encoding, policy)
        self._has_links_outside_regions = self._offers_logout = self._may_have_variants = False
        self._textless: list[Element] = []
        self._refreshes: list[MarkupFact] = []
        self._indexes: dict[Element, int] = {}
        self._content: Content | None = None
        self._outline: Outline | None = None

    def read_facts(self) -> None:
        resource, document = self._resource, self._document
        resource.notes.is_html = True
        resource.title = title_of(self._tags)
        resource.anchors = anchors_of(document)
        for directives, _ in robots_metas(self._metas):
            note_directives(resource, directives)
        self._read_modification()
        if is_index_page(resource.url):
            resource.notes.digest = digest_of_page(document)

    def _read_modification(self) -> None:
        # The page knows better than the server, which dates the last deployment.
        scripts = (each for each in self._tags.iter_elements("script") if each.matches(_JSON_LD))
        if stated := stated_modification(self._metas, (script.text for script in scripts)):
            self._resource.modified = stated

    def may_refresh(self, headers: Mapping[str, str]) -> bool:
        return "refresh" in headers or bool(meta_contents(self._metas, "http-equiv", "refresh"))

    def read_links(self, headers: Mapping[str, str]) -> None:
        indexes = self._read_elements()
        for refresh, element, line in refreshes(
            headers.get("refresh"), self._document, self._metas, self._source
        ):
            self._add_refresh(refresh, element, line)
        self._read_faulty_markup()
        read_canonical_header(self._resource, headers, self._links, self._policy)
        self._pack(indexes)
        self._read_markup(headers)
        self._read_script_pager()
        if not self._resource.notes.targets.pages and not self._has_links_outside_regions:
            self._resource.notes.has_scripts = self._document.find("script") is not None

    def _read_script_pager(self) -> None:
        policy, resource = self._policy, self._resource
        if not (policy.is_repository or policy.is_list) and self._may_run_scripts():
            resource.notes.targets.unreached = find_written_pager(self._document, policy.actions)

    def _may_run_scripts(self) -> bool:
        has_script = next(self._tags.iter_elements("script"), None) is not None
        return has_script or "onclick" in self._source or "javascript:" in self._source

    def read_fields(self) -> None:
        resource = self._resource
        if self._policy.keep_html:
            resource.notes.html = self._source.encode(errors="replace")
        if self._policy.extract:
            page = PageValues(self._source, self._document)
            resource.fields, resource.notes.failed_fields = page.extract(self._policy.extract)

    def read_the_rest(self, needs_fingerprint: bool) -> None:
        """Read its forms, fingerprint and text. This removes elements from the document, so call it last."""
        resource, tags = self._resource, self._tags
        resource.notes.controls = Controls(
            asks_password=any(each.matches("[type=password i]") for each in tags.iter_elements("input")),
            offers_logout=self._offers_logout,
            asks_text=any(each.closest("form") for each in tags.iter_elements("textarea")),
        )
        if needs_fingerprint or self._may_have_variants:
            from sitemapper.parsing.html.fingerprint import read_fingerprint

            resource.notes.fingerprint = read_fingerprint(
                self._document, self._landmarks, resource.title, self._indexes
            )
        if self._content or self._outline:
            self._read_without_frame()

    def _read_without_frame(self) -> None:
        from sitemapper.parsing.html.content import count_prose, measure_text, remove_frame, shortened
        from sitemapper.parsing.html.outline import read_parts

        main = remove_frame(self._document, self._landmarks)
        # A map needs the text alone, to tell views from pages.
        text, content = "\n".join((main or self._document).stripped_strings), self._content or Content()
        content.text = shortened(text)
        if self._outline:
            self._outline.parts = read_parts(self._document, main, self._resource.url)
            self._resource.notes.outline = orjson.dumps(self._outline)
        if self._content:
            measure_text(content, text)
            content.prose_words = count_prose(main or self._document, self._leads_elsewhere)
        self._resource.notes.content = orjson.dumps(content, tuple)

    def _leads_elsewhere(self, link: Element) -> bool:
        return self._links.target(link.attr("href") or "") not in (
            self._resource.url,
            self._resource.canonical,
        )

    def _read_markup(self, headers: Mapping[str, str]) -> None:
        if Reading.CONTENT in self._policy.reading:
            from sitemapper.parsing.html.content import ContentReader

            reader = ContentReader(self._document, self._head, self._links, self._resource.url)
            self._content = reader.read_markup(headers, self._metas, self._textless)
            self._content.markup += self._refreshes

    def read_main_list(self) -> None:
        from sitemapper.lists.records import find_records
        from sitemapper.lists.tags import MAX_TAGS

        if self._source.count("<") <= MAX_TAGS:
            document = parse_document(self._source, self._resource.content_type)
            lists = find_records(document.remove("[data-sitemapper]"), self._address_of)
            self._resource.records = next((found.records for found in lists), [])

    def _use_document(self, source: str, document: Document, tags: TagIndex) -> None:
        self._source = source
        self._is_minified = is_minified(source)
        self._document = document
        self._tags = tags
        self._head = Head(document, source)
        self._metas = list(self._tags.iter_elements("meta"))
        vars(self).pop("_landmarks", None)

    @cached_property
    def _landmarks(self) -> list[Element]:
        # Found late, as a check of a folder never asks.
        return self._document.select(FRAME)

    def _pack(self, indexes: dict[Element, int]) -> None:
        if not self._resource.redirect_to:
            self._links.forget_fragments(self._resource.url, self._resource.anchors)
        self._links.pack(self._resource.notes)
        self._indexes = indexes
        self._read_link_hints(indexes)
        if Reading.OUTLINE in self._policy.reading:
            from sitemapper.parsing.html.outline import OutlineReader

            reader = OutlineReader(self._document, self._links, indexes, self._resource.url)
            self._outline = reader.read(self._source, self._resource.title)

    def _read_link_hints(self, indexes: dict[Element, int]) -> None:
        targets = self._resource.notes.targets
        hints = LinkHintReader(self._document, indexes, targets.pages)
        targets.actions = hints.actions(self._resource.url, self._policy)
        self._offers_logout = hints.offers_logout(self._policy)
        if not self._policy.is_folder or self._policy.has_routes:
            targets.for_scripts = hints.for_scripts()
            urls = (url for url in (self._resource.url, *targets.pages) if "?" in url or ";" in url)
            self._may_have_variants = any(url in self._policy.scope and has_parameters(url) for url in urls)
        if self._may_have_variants:
            targets.unwritten = hints.unwritten()

    def _address_of(self, href: str) -> str:
        _, hash_sign, fragment = href.strip().partition("#")
        return self._links.document_of(href).partition("#")[0] + hash_sign + fragment

    def _read_elements(self) -> dict[Element, int]:
        """Collect the links and assets. Return the index of each page link's target, by its element."""
        # A map that we published earlier must not feed the next one.
        if "data-sitemapper" in self._source:
            self._tags = TagIndex(self._document.remove("[data-sitemapper]"))
        elements, hrefs = [], []
        for element, attribute, href in self._document.links():
            # Nearly every link is an <a href>, so that is settled first.
            if (attribute == "href" and element.tag == "a") or (
                kind := role(element, attribute)
            ) is Kind.PAGE:
                elements.append(element)
                hrefs.append(href)
            elif kind is Kind.ASSET and (attribute != "style" or _is_loaded_by_style(element, href)):
                self._read_asset(element, href)
        for element, href, kind in lazy_sources(self._tags):
            if kind is Kind.PAGE:
                elements.append(element)
                hrefs.append(href)
            else:
                self._read_asset(element, href)
        for element, href in preview_images(self._metas):
            self._read_asset(element, href)
        for style in self._tags.iter_elements("style"):
            for href, line in inline_sheet_urls(style.text):
                self._add_asset(href, "", "style", line_of(style) + line - 1)
        if self._policy.restrict_css or self._policy.restrict_xpaths:
            regions = hrefs_within(self._source, self._policy.restrict_css, self._policy.restrict_xpaths)
            inside = [href in regions for href in hrefs]
            self._has_links_outside_regions = not all(inside)
            elements, hrefs = [*compress(elements, inside)], [*compress(hrefs, inside)]
        return self._index_pages(elements, hrefs)

    def _index_pages(self, elements: list[Element], hrefs: list[str]) -> dict[Element, int]:
        return dict(zip(elements, self._add_pages(elements, hrefs), strict=True))

    def _add_pages(self, elements: list[Element], hrefs: list[str]) -> list[int]:
        # Spaces are tidied when a link is unpacked, as few ever are.
        texts = [
            text if 0 < len(text) <= _MAX_TEXT_LENGTH and not text.isspace() else _short_text(each, text)
            for each, text in zip(elements, self._texts_of(elements), strict=True)
        ]
        if Reading.CONTENT in self._policy.reading and "" in texts:
            self._textless += (each for each, text in zip(elements, texts, strict=True) if not text)
        marked = self._nofollow_among(elements)
        nofollow = [place for place, each in enumerate(elements) if each in marked] if marked else []
        tags, lines = map(attrgetter("tag"), elements), [*map(attrgetter("source_line"), elements)]
        if None in lines:
            lines = [*map(line_of, elements)]
        columns, regions = self._columns_of(elements), self._regions_of(elements)
        return self._links.add_pages(hrefs, texts, tags, lines, nofollow, columns=columns, regions=regions)

    def _texts_of(self, elements: list[Element]) -> list[str]:
        return shown_texts(self._document, elements)

    def _regions_of(self, elements: list[Element]) -> str:
        """Return the initial of each link's region."""
        return "".join(map(links_in_frame(self._landmarks).get, elements, repeat(Region.CONTENT[0])))

    def _nofollow_among(self, elements: list[Element]) -> set[Element]:
        return set(self._document.select(_NOFOLLOW))

    def _read_asset(self, element: Element, href: str) -> None:
        if _names_canonical(element) and not self._head.why_ignored(element):
            note_canonical(self._resource, self._links.document_of(href), self._policy)
        (column,) = self._columns_of([element]) or [0]
        self._add_asset(href, _alt_text(element), element.tag, line_of(element), column, region_of(element))

    def _columns_of(self, elements: list[Element]) -> list[int]:
        return columns_of(elements, self._is_minified)

    def _read_faulty_markup(self) -> None:
        for element in empty_sources(self._tags):
            self._links.add_faulty(
                'src=""', _alt_text(element), element.tag, line_of(element), region_of(element)
            )
        for image, usemap in missing_maps(self._tags):
            name, use = usemap.partition("#")[2], (_alt_text(image), image.tag, line_of(image))
            if name and name not in self._resource.anchors and not self._resource.redirect_to:
                self._links.add_pages(
                    [f"{self._resource.url}#{name}"],
                    [use[0]],
                    [use[1]],
                    [use[2]],
                    may_cut=False,
                    regions=region_of(image)[0],
                )
            else:
                self._links.add_faulty(f'usemap="{one_line(usemap)}"', *use, region_of(image))

    def _add_asset(
        self, href: str, text: str, element: str, line: int, column: int = 0, region: Region = Region.CONTENT
    ) -> None:
        self._links.add_asset(href, text, element, line, column, region)

    def _add_refresh(self, refresh: Refresh, element: str, line: int) -> None:
        resource, href = self._resource, refresh.href.strip()
        if not href or (url := self._links.target(href)) == resource.url:
            return
        # The usual "click here if nothing happens" is no other link.
        is_stub = self._links.leads_only_to(url) and not self._has_links_outside_regions
        if refresh.is_immediate and is_stub and (url.startswith(WEB) or url in self._policy.scope):
            resource.verdict, resource.reason, resource.redirect_to = Verdict.REDIRECT, Reason.REFRESH, url
            resource.notes.redirect_fragment = anchor_of(href, url) if "#" in href else None
        elif refresh.is_immediate and url.startswith((*WEB, "file:")):
            self._refreshes.append(MarkupFact(MarkupKind.REFRESH, url, "", line))
        self._links.add_page(href, element, line, may_cut=not resource.redirect_to)


def _is_loaded_by_style(element: Element, href: str) -> bool:
    style = element.attr("style") or ""
    return "--" not in style or href in attribute_urls(style)


def _names_canonical(element: Element) -> bool:
    return element.tag == "link" and "canonical" in relations(element)


def _alt_text(element: Element) -> str:
    return " ".join((element.attr("alt") or "").split())[:_MAX_TEXT_LENGTH]


def _short_text(link: Element, text: str) -> str:
    return (" ".join(text.split()) or text_alternative(link))[:_MAX_TEXT_LENGTH]


def digest_of_page(document: Document) -> int:
    """Return a digest of its text and URLs. Its bytes would not do, as nonces differ in every answer."""
    return digest_of("\n".join([*document.stripped_strings, *(link.url for link in document.links())]))


class BriefPageReader(PageReader):
    """Reads what a plain check of local files needs. Few links are doubtful, and only those get details."""

    def __init__(self, resource: Resource, body: bytes, content_type: str, policy: Policy) -> None:
        super().__init__(resource, body, content_type, policy)
        assert policy.doubtful is not None
        self._doubtful = policy.doubtful

    def read_the_rest(self, needs_fingerprint: bool) -> None:
        """Do nothing, as files are not screened, and a check compares no pages."""

    def _read_modification(self) -> None:
        """Do nothing, as a check shows no date."""

    def _index_pages(self, elements: list[Element], hrefs: list[str]) -> dict[Element, int]:
        if doubtful := self._links.note_pages(hrefs, self._doubtful):
            is_doubtful = [*map(doubtful.__contains__, hrefs)]
            self._add_pages([*compress(elements, is_doubtful)], [*compress(hrefs, is_doubtful)])
        return {}

    def _read_asset(self, element: Element, href: str) -> None:
        if _names_canonical(element) or ((url := self._links.note_asset(href)) and self._doubtful[url]):
            super()._read_asset(element, href)

    def _texts_of(self, elements: list[Element]) -> list[str]:
        return [*map(shown_text, elements)]

    def _regions_of(self, elements: list[Element]) -> str:
        return "".join(region_of(element)[0] for element in elements)

    def _nofollow_among(self, elements: list[Element]) -> set[Element]:
        return {element for element in elements if element.matches(_NOFOLLOW)}
