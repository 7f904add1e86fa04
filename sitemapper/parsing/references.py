"""What a page names besides the links that a browser follows or loads at once."""

import re
from collections.abc import Iterator

from turbohtml import Element

from sitemapper.model.urls import C0_OR_SPACE
from sitemapper.model.verdicts import Kind
from sitemapper.parsing.document import TagIndex

_PREVIEW_IMAGES = {"og:image", "og:image:url", "og:image:secure_url", "twitter:image", "twitter:image:src"}
_LOADERS = ("img", "source", "iframe", "script", "embed", "audio", "video", "track")
# Scripts fill these in, or draw the picture themselves.
_NO_ADDRESS = re.compile(r"[{}<>]|^holder\.js/")


def preview_images(metas: list[Element]) -> Iterator[tuple[Element, str]]:
    """The pictures that social networks show for the page."""
    for meta in metas:
        if (meta.attr("property") or meta.attr("name") or "").strip().lower() in _PREVIEW_IMAGES:
            yield meta, meta.attr("content") or ""


def lazy_sources(document: TagIndex) -> Iterator[tuple[Element, str, Kind]]:
    """What a script will move into `src` or `srcset` when the element comes into view."""
    for element in document.iter_elements(("img", "source", "iframe")):
        hrefs = [element.attr("data-src") or ""]
        if srcset := element.attr("data-srcset"):
            hrefs += [link.url for link in Element("img", {"srcset": srcset}).links()]
        kind = Kind.PAGE if element.tag == "iframe" else Kind.ASSET
        yield from ((element, href, kind) for href in hrefs if href.strip() and not _NO_ADDRESS.search(href))


def empty_sources(document: TagIndex) -> Iterator[Element]:
    """A frame may be empty on purpose, and so may what has another source or waits for one."""
    for element in document.iter_elements(_LOADERS):
        src = element.attr("src")
        is_empty = src is not None and not src.strip(C0_OR_SPACE) and element.tag != "iframe"
        if is_empty and not any(name != "src" and "src" in name for name in element.attrs):
            yield element


def missing_maps(document: TagIndex) -> Iterator[tuple[Element, str]]:
    """Images whose `usemap` finds no map (HTML standard, "rules for parsing a hash-name reference")."""
    images = [(each, each.attr("usemap")) for each in document.iter_elements("img") if each.attr("usemap")]
    names = {
        each.attr(key) for each in (document.iter_elements("map") if images else ()) for key in ("name", "id")
    }
    return (
        (image, value) for image, value in images if value and (value.partition("#")[2] or 0) not in names
    )
