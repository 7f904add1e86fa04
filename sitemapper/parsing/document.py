"""Parsing a page as a browser would."""

import re
from collections.abc import Callable
from contextlib import suppress

import turbohtml
from turbohtml import Document, Element, Namespace

from sitemapper.model.text import one_line

_MAX_TITLE_LENGTH = 500
_SELF_CLOSED_TEXT_ELEMENT = re.compile(r"<(?:script|style|title|textarea|iframe)\b[^<>]*/>")


def parse_document(source: str, media: str = "text/html") -> Document:
    """The page's tree without its templates, whose contents a browser neither shows nor loads."""
    return _parse(source, media).remove("template")


def _parse(source: str, media: str) -> Document:
    # Read as HTML, <script/> swallows the rest of the page. Only HTML trees know their lines, though.
    if media == "application/xhtml+xml" and _SELF_CLOSED_TEXT_ELEMENT.search(source):
        with suppress(turbohtml.HTMLParseError):
            return turbohtml.parse_xml(source)
    return turbohtml.parse(source, allow_declarative_shadow_roots=False)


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
