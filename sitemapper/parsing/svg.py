"""The URLs in an SVG file."""

from collections.abc import Iterator

from w3lib.encoding import html_to_unicode

from sitemapper.parsing.css import inline_sheet_urls
from sitemapper.parsing.document import parse_document
from sitemapper.parsing.roles import role


def svg_urls(body: bytes, content_type: str) -> Iterator[tuple[str, str, int]]:
    """Each URL as written, with its element and line. HTML's parser reads it, as XML's keeps no lines."""
    if b"href" not in body and b"url(" not in body:
        return
    document = parse_document(html_to_unicode(content_type, body)[1])
    for element, attribute, href in document.links():
        if role(element, attribute):
            yield href, element.tag, element.source_line or 0
    for style in document.iter_elements("style"):
        for href, line in inline_sheet_urls(style.text):
            yield href, "style", (style.source_line or 0) + line - 1
