"""Parsing a page as a browser would."""

import re
from collections.abc import Callable
from contextlib import suppress
from operator import attrgetter

import turbohtml
from turbohtml import Document, Element, Namespace

from sitemapper.model.text import one_line
from sitemapper.parsing.limits import TooLarge, check_elements

_MAX_TITLE_LENGTH = 500
_MAX_FRAMES_SIZE = 50_000_000
_MAX_USUAL_LINE = 200
_FAR_COLUMN = 500
_ABOUT_ITSELF = "base, meta, title, link[rel~=canonical i]"
_SELF_CLOSED_TEXT_ELEMENT = re.compile(r"<(?:script|style|title|textarea|iframe)\b[^<>]*/>")


def parse_document(source: str, media: str = "text/html") -> Document:
    """The page's tree with its shadow trees and `srcdoc` frames, and without its inert templates."""
    check_elements(source)
    document = _parse(source, media)
    if document.select_one("template, iframe[srcdoc]"):
        _open_frames(document)
        _open_shadow_trees(document)
    return document.remove("template")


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
    """What it says of itself is not said of the page, and no fragment finds its anchors."""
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
    """What is in a `srcdoc` has the line of its frame, and what a script made has 0."""
    lines = (
        each.source_line for each in element.ancestors if isinstance(each, Element) and each.tag == "iframe"
    )
    return element.source_line or next(filter(None, lines), 0)


def is_minified(source: str) -> bool:
    return len(source) > _MAX_USUAL_LINE * (source.count("\n") + 1)


def columns_of(elements: list[Element], is_minified: bool) -> list[int]:
    """From 1, or 0 where the line is enough to find an element. Empty if that holds for all."""
    offsets = [*map(attrgetter("source_col"), elements)]
    least = 0 if is_minified else _FAR_COLUMN
    if not is_minified and max(filter(None, offsets), default=0) < least:
        return []
    return [offset + 1 if offset is not None and offset >= least else 0 for offset in offsets]


def base_url(
    document: Document, url: str, encoding: str, locate: Callable[[str, str, str], str | None]
) -> str:
    for base in document.iter_elements("base"):
        if (href := base.attr("href")) is not None:
            located = locate(href.strip(), url, encoding)
            return located if located and "://" in located else url
    return url


def title_of(document: Document) -> str:
    titles = (each for each in document.iter_elements("title") if each.namespace is Namespace.HTML)
    title = next(titles, None)
    return one_line(title.text)[:_MAX_TITLE_LENGTH] if title else ""


def anchors_of(document: Document) -> list[str]:
    """Every name that a fragment can find (HTML standard, "find a potential indicated element")."""
    names = [element.attr("id") for element in document.select("[id]")]
    names += [element.attr("name") for element in document.select("a[name]")]
    return list(dict.fromkeys(filter(None, names)))


def text_alternative(element: Element) -> str:
    """What stands for the text of an element that has none."""
    image = element.select_one("img[alt]") or element
    return " ".join((element.attr("aria-label") or image.attr("alt") or element.attr("title") or "").split())
