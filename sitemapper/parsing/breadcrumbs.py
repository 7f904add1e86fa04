"""The trail of ancestors that a page declares."""

from collections.abc import Iterator
from typing import Any

import orjson
from turbohtml import Document, Element

# Microdata, RDFa and ARIA, and the word itself wherever authors use it as a name.
_TRAILS = ", ".join(f"[{name}*=breadcrumb i]" for name in ("itemtype", "typeof", "aria-label", "class", "id"))
# A container with more links than this is the page around the trail.
_MAX_CRUMBS = 12


def breadcrumbs(document: Document, source: str) -> list[str]:
    """The hrefs of the page's first trail, from the top down. It may end with the page itself."""
    # Most pages have none, and this is far quicker than the searches below.
    if "readcrumb" not in source and "readCrumb" not in source:
        return []
    for script in document.select('script[type="application/ld+json" i]'):
        for trail in _lists_in(_load(script.text)):
            if hrefs := _json_trail(trail):
                return hrefs
    return next(filter(None, map(_marked_trail, document.select(_TRAILS))), [])


def _load(text: str) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        return None


def _lists_in(data: Any) -> Iterator[dict[str, Any]]:
    values = [data]
    for value in values:
        if isinstance(value, dict):
            if "BreadcrumbList" in str(value.get("@type")):
                yield value
            values.extend(value.values())
        elif isinstance(value, list):
            values.extend(value)


def _json_trail(trail: dict[str, Any]) -> list[str]:
    elements = trail.get("itemListElement")
    crumbs = [
        each for each in (elements if isinstance(elements, list) else [elements]) if isinstance(each, dict)
    ]
    hrefs = []
    for crumb in sorted(crumbs, key=lambda crumb: _position(crumb.get("position"))):
        item = crumb.get("item") or crumb
        href = item.get("@id") or item.get("url") if isinstance(item, dict) else item
        if isinstance(href, str):
            hrefs.append(href)
    return hrefs


def _marked_trail(container: Element) -> list[str]:
    if container.tag in ("html", "body", "main", "article", "a", "li"):
        return []
    crumbs = container.select("[itemprop~=itemListElement], [property~=itemListElement]")
    if crumbs:
        crumbs.sort(key=_marked_position)
        links = [crumb.select_one("[href], [itemid]") for crumb in crumbs]
        return [link.attr("href") or link.attr("itemid") or "" for link in links if link]
    hrefs = []
    for element in container.select("a[href], [aria-current]"):
        # What follows the current page, such as an edit link, is no ancestor.
        if element.attr("aria-current"):
            break
        hrefs.append(element.attr("href") or "")
    return hrefs if len(hrefs) <= _MAX_CRUMBS else []


def _marked_position(crumb: Element) -> float:
    position = crumb.select_one("[itemprop=position], [property=position]")
    return _position(position and (position.attr("content") or position.text))


def _position(value: object) -> float:
    return int(text) if (text := str(value).strip()).isdecimal() and len(text) < 9 else float("inf")
