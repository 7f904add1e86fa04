"""A page's links and images, for a person to read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from turbohtml import Document, Element

from sitemapper.model.text import one_line
from sitemapper.model.urls import resolve

Filter = Callable[[str, Mapping[str, str]], bool]

_EMPTY_TEXT = "empty link text"


@dataclass(frozen=True, slots=True)
class PageLink:
    url: str
    text: str


@dataclass(frozen=True, slots=True)
class Image:
    url: str


@dataclass(frozen=True, slots=True)
class PageLinks:
    links: list[PageLink]
    images: list[Image]


def list_links(
    document: Document, base: str, encoding: str, link_filter: Filter | None, image_filter: Filter | None
) -> PageLinks:
    found = PageLinks([], [])
    for element in document.select("a[href], area[href], img[src]"):
        is_image = element.tag == "img"
        written = element.attr("src" if is_image else "href") or ""
        url = resolve(written, base, encoding) or written
        accepts = image_filter if is_image else link_filter
        if accepts and not accepts(url, {name: element.attr(name) or "" for name in element.attrs}):
            continue
        if not is_image:
            found.links.append(PageLink(url, _text(element, url)))
        elif written.strip():
            found.images.append(Image(url))
    return found


def _text(link: Element, url: str) -> str:
    text = one_line((link.attr("alt") or "") if link.tag == "area" else link.text)
    return text or (url if link.find("img") else _EMPTY_TEXT)
