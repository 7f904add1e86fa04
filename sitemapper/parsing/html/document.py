"""Parsing a page as a browser would."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import compress
from operator import attrgetter

import turbohtml
from turbohtml import Document, Element, Namespace, PlainText

from sitemapper.model.text import one_line
from sitemapper.parsing.limits import TooLarge, check_elements

MAX_TITLE_LENGTH = 500
_MAX_FRAMES_SIZE = 50_000_000
_NESTING = ("template", "iframe")
_INDEXED_TAGS = {
    *("base", "meta", "title", "style", "script", "textarea", "map", "template"),
    *("img", "source", "iframe", "embed", "audio", "video", "track", "input"),
}
_SAMPLE_LENGTH = 5_000
_MAX_USUAL_LINE = 200
_FAR_COLUMN = 500
_ABOUT_ITSELF = "base, meta, title, link[rel~=canonical i]"
_SELF_CLOSED_TEXT_ELEMENT = re.compile(r"<(?:script|style|title|textarea|iframe)\b[^<>]*/>")
_NOT_INLINE_TEXT = ("br", "div", "p", "li", "h1", "h2", "h3", "h4", "h5", "h6", "style", "script")
_BLOCKS_IN_LINKS = f"a :is({', '.join(_NOT_INLINE_TEXT)})"
_UNDECORATED = PlainText(bullet="")


class TagIndex:
    """Stands in for a document when elements of the rarer kinds are wanted: one walk finds them all."""

    def __init__(self, document: Document) -> None:
        self._elements = [*document.iter_elements(_INDEXED_TAGS)]
        self._tags = [*map(attrgetter("tag"), self._elements)]

    def iter_elements(self, tags: str | tuple[str, ...]) -> Iterator[Element]:
        wanted = {tags} if isinstance(tags, str) else set(tags)
        assert wanted <= _INDEXED_TAGS
        return compress(self._elements, map(wanted.__contains__, self._tags))


def parse_document(source: str, media: str = "text/html") -> Document:
    """Return the page's tree with its shadow trees and `srcdoc` frames, and without its inert templates."""
    return parse_and_index(source, media)[0]


def parse_and_index(source: str, media: str) -> tuple[Document, TagIndex]:
    check_elements(source)
    document = _parse(source, media)
    tags = TagIndex(document)
    if any(each.tag == "template" or "srcdoc" in each.attrs for each in tags.iter_elements(_NESTING)):
        _open_frames(document)
        _open_shadow_trees(document)
        tags = TagIndex(document.remove("template"))
    return document, tags


def _open_frames(document: Document) -> None:
    size = 0
    while frames := document.select("iframe[srcdoc]"):
        for frame in frames:
            source = frame.attr("srcdoc") or ""
            if (size := size + len(source)) > _MAX_FRAMES_SIZE:
                raise TooLarge("too much in its srcdoc frames")
            check_elements(source)
            content = turbohtml.parse_fragment(source)
            if (base := content.select_one("base[href]")) and "//" in (href := base.attr("href") or ""):
                content.resolve_links(href)
            _hide_from_page(content.remove('a[href^="#"]'))
            # A browser loads no `src` beside a `srcdoc`.
            frame.attrs.clear()
            frame.clear()
            frame.append(content)


def _open_shadow_trees(document: Document) -> None:
    for template in document.select("template:is([shadowrootmode=open i], [shadowrootmode=closed i])"):
        _hide_from_page(template)
        template.unwrap()


def _hide_from_page(tree: Element) -> None:
    """Remove a nested tree's metadata and anchors: they are not the page's, and no fragment finds them."""
    for element in tree.remove(_ABOUT_ITSELF).select("[id], a[name]"):
        element.attrs.pop("id", None)
        if element.tag == "a":
            element.attrs.pop("name", None)


def _parse(source: str, media: str) -> Document:
    # Read as HTML, <script/> swallows the rest of the page. Only HTML trees know their lines, though.
    if media == "application/xhtml+xml" and _SELF_CLOSED_TEXT_ELEMENT.search(source):
        with suppress(turbohtml.HTMLParseError):
            return turbohtml.parse_xml(source)
    return turbohtml.parse(source, allow_declarative_shadow_roots=False)


def line_of(element: Element) -> int:
    """Return the element's line: that of its frame if it is in a `srcdoc`, and 0 if a script made it."""
    if line := element.source_line:
        return line
    lines = (
        each.source_line for each in element.ancestors if isinstance(each, Element) and each.tag == "iframe"
    )
    return next(filter(None, lines), 0)


def is_minified(source: str) -> bool:
    ending = source[-_SAMPLE_LENGTH:]
    return len(ending) > _MAX_USUAL_LINE * (ending.count("\n") + 1)


def columns_of(elements: list[Element], is_minified: bool) -> list[int]:
    """Return each element's column, from 1, or 0 where its line is enough. Empty if that holds for all."""
    offsets = [*map(attrgetter("source_col"), elements)]
    least = 0 if is_minified else _FAR_COLUMN
    if not is_minified and max(filter(None, offsets), default=0) < least:
        return []
    return [offset + 1 if offset is not None and offset >= least else 0 for offset in offsets]


def base_url(
    document: Document | TagIndex, url: str, encoding: str, locate: Callable[[str, str, str], str | None]
) -> str:
    for base in document.iter_elements("base"):
        if (href := base.attr("href")) is not None:
            located = locate(href.strip(), url, encoding)
            return located if located and "://" in located else url
    return url


def title_of(document: Document | TagIndex) -> str:
    titles = (each for each in document.iter_elements("title") if each.namespace is Namespace.HTML)
    title = next(titles, None)
    return one_line(title.text)[:MAX_TITLE_LENGTH] if title else ""


def anchors_of(document: Document) -> list[str]:
    """Return every name that a fragment can find (HTML standard, "find a potential indicated element")."""
    names = [element.attr("id") for element in document.select("[id]")]
    # A selector with a tag would first have the document index all its tags.
    names += [element.attr("name") for element in document.select("[name]") if element.tag == "a"]
    return list(dict.fromkeys(filter(None, names)))


def shown_text(element: Element) -> str:
    """Return its text, with space between lines and blocks, and without that of styles and scripts."""
    is_inline = next(element.iter_elements(_NOT_INLINE_TEXT), None) is None
    return element.text if is_inline else element.to_text(_UNDECORATED)


def shown_texts(document: Document, elements: list[Element]) -> list[str]:
    """Return `shown_text` of each of a page's links. One search finds the few that hold more than a line."""
    texts = [*map(attrgetter("text"), elements)]
    with_blocks = {each for block in document.select(_BLOCKS_IN_LINKS) for each in block.ancestors}
    for at, element in enumerate(elements):
        if element in with_blocks or element.tag != "a":
            texts[at] = shown_text(element)
    return texts


def text_alternative(element: Element) -> str:
    """Return the label, alt text or title that stands for the text of an element that has none."""
    image = element.select_one("img[alt]") or element
    return " ".join((element.attr("aria-label") or image.attr("alt") or element.attr("title") or "").split())
