"""The URLs that HTML and SVG name, and what a browser does with each."""

import re
from collections.abc import Iterator

from turbohtml import Element
from w3lib.encoding import html_to_unicode

from sitemapper.model.urls import C0_OR_SPACE
from sitemapper.model.verdicts import Kind
from sitemapper.parsing.css import inline_sheet_urls
from sitemapper.parsing.html.document import TagIndex, parse_document
from sitemapper.parsing.http.media import HTML_TYPES, media_type

_PAGE_ATTRIBUTES = {"a href", "a xlink:href", "area href", "frame src", "iframe src"}
_ASSET_ATTRIBUTES = {
    *(f"{tag} src" for tag in ("img", "script", "source", "video", "audio", "track", "embed")),
    *(f"{tag} background" for tag in ("body", "table", "tr", "td", "th")),
    *(f"{tag} {name}" for tag in ("image", "use", "feImage", "script") for name in ("href", "xlink:href")),
    *("img srcset", "source srcset", "link imagesrcset", "video poster", "object data"),
}
_PAGE_RELATIONS = {"next", "prev", "previous", "up"}
_ASSET_RELATIONS = {
    *("stylesheet", "manifest", "preload", "modulepreload", "prefetch", "canonical"),
    *("icon", "apple-touch-icon", "apple-touch-icon-precomposed", "apple-touch-startup-image", "mask-icon"),
}

_PREVIEW_IMAGES = {"og:image", "og:image:url", "og:image:secure_url", "twitter:image", "twitter:image:src"}
_LOADERS = ("img", "source", "iframe", "script", "embed", "audio", "video", "track")
# Scripts fill these in, or draw the picture themselves.
_NO_ADDRESS = re.compile(r"[{}<>]|^holder\.js/")


def relations(element: Element) -> set[str]:
    return set((element.attr("rel") or "").lower().split())


def role(element: Element, attribute: str | None) -> Kind | None:
    """Return whether the attribute leads to a page or an asset; None if it must not be requested."""
    name = f"{element.tag} {attribute}"
    if name in _PAGE_ATTRIBUTES:
        return Kind.PAGE
    if name in _ASSET_ATTRIBUTES or attribute == "style":
        return Kind.ASSET
    if name == "input src" and (element.attr("type") or "").lower() == "image":
        return Kind.ASSET
    return _link_role(element) if name == "link href" else None


def _link_role(element: Element) -> Kind | None:
    rel = relations(element)
    if rel & _ASSET_RELATIONS:
        return Kind.ASSET
    if "alternate" in rel:
        declared = media_type(element.attr("type") or "text/html")
        return Kind.PAGE if declared in HTML_TYPES else Kind.ASSET
    return Kind.PAGE if rel & _PAGE_RELATIONS else None


def is_loaded(element: Element, attribute: str | None) -> bool:
    """Whether a browser fetches the URL along with the page."""
    if element.tag == "link":
        return bool(relations(element) & _ASSET_RELATIONS - {"canonical"})
    return element.tag in ("frame", "iframe", "style") or role(element, attribute) is Kind.ASSET


def preview_images(metas: list[Element]) -> Iterator[tuple[Element, str]]:
    """Yield the pictures that social networks show for the page."""
    for meta in metas:
        if (meta.attr("property") or meta.attr("name") or "").strip().lower() in _PREVIEW_IMAGES:
            yield meta, meta.attr("content") or ""


def lazy_sources(document: TagIndex) -> Iterator[tuple[Element, str, Kind]]:
    """Yield what a script will move into `src` or `srcset` when the element comes into view."""
    for element in document.iter_elements(("img", "source", "iframe")):
        hrefs = [element.attr("data-src") or ""]
        if srcset := element.attr("data-srcset"):
            hrefs += [link.url for link in Element("img", {"srcset": srcset}).links()]
        kind = Kind.PAGE if element.tag == "iframe" else Kind.ASSET
        yield from ((element, href, kind) for href in hrefs if href.strip() and not _NO_ADDRESS.search(href))


def empty_sources(document: TagIndex) -> Iterator[Element]:
    """Yield the elements whose `src` is empty by mistake.

    A frame may be empty on purpose, and so may what has another source or waits for one.
    """
    for element in document.iter_elements(_LOADERS):
        src = element.attr("src")
        is_empty = src is not None and not src.strip(C0_OR_SPACE) and element.tag != "iframe"
        if is_empty and not any(name != "src" and "src" in name for name in element.attrs):
            yield element


def missing_maps(document: TagIndex) -> Iterator[tuple[Element, str]]:
    """Yield the images whose `usemap` finds no map.

    See the HTML standard, "rules for parsing a hash-name reference".
    """
    images = [(each, each.attr("usemap")) for each in document.iter_elements("img") if each.attr("usemap")]
    names = {
        each.attr(key) for each in (document.iter_elements("map") if images else ()) for key in ("name", "id")
    }
    return (
        (image, value) for image, value in images if value and (value.partition("#")[2] or 0) not in names
    )


def svg_urls(body: bytes, content_type: str) -> Iterator[tuple[str, str, int]]:
    """Yield each URL in an SVG file as written, with its element and line.

    HTML's parser reads it, as XML's keeps no lines.
    """
    if b"href" not in body and b"url(" not in body:
        return
    document = parse_document(html_to_unicode(content_type, body)[1])
    for element, attribute, href in document.links():
        if role(element, attribute):
            yield href, element.tag, element.source_line or 0
    for style in document.iter_elements("style"):
        for href, line in inline_sheet_urls(style.text):
            yield href, "style", (style.source_line or 0) + line - 1
