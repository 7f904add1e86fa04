"""Reading the trail that a page marks as its breadcrumbs."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import orjson
from turbohtml import Document, Element

from sitemapper.model.text import one_line

# Microdata, RDFa and ARIA, and the word itself wherever authors use it as a name.
_TRAILS = ", ".join(f"[{name}*=crumb i]" for name in ("itemtype", "typeof", "aria-label", "class", "id"))
# A container with more links than this is the page around the trail.
_MAX_CRUMBS = 12
_MAX_POSITION_DIGITS = 8
_SEPARATORS = " /\\|:>›»→·•-–—"


class Crumb(NamedTuple):
    # None if it is no link.
    href: str | None
    text: str


class Trail(NamedTuple):
    """See Outline. None stands for a last crumb that names the page without linking to it."""

    hrefs: list[str | None]
    is_hidden: bool = False
    is_renamed: bool = False


def read_trail(document: Document, source: str, title: str) -> Trail:
    """Return the page's first trail, from the top down."""
    # Most pages have none, and this is far quicker than the searches below.
    if "rumb" not in source:
        return Trail([])
    scripts = document.select('script[type="application/ld+json" i]')
    trails = (_json_trail(each) for script in scripts for each in _lists_in(_load(script.text)))
    # A list of one crumb only names the page.
    in_data = _first_trail(trail for trail in trails if len(trail) > 1)
    shown = _first_trail(map(_marked_trail, document.select(_TRAILS)))
    if not (crumbs := in_data or shown):
        return Trail([])
    links = [crumb for crumb in crumbs if crumb.href is not None]
    hrefs = [crumb.href for crumb in links]
    name, last_link, title = (each.casefold() for each in (crumbs[-1].text, links[-1].text, title))
    if name and name != last_link and name in title:
        return Trail([*hrefs, None], not shown)
    return Trail(hrefs, not shown, last_link not in title)


def _first_trail(trails: Iterator[list[Crumb]]) -> list[Crumb]:
    return next((trail for trail in trails if any(crumb.href is not None for crumb in trail)), [])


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


def _json_trail(trail: dict[str, Any]) -> list[Crumb]:
    elements = trail.get("itemListElement")
    items = [
        each for each in (elements if isinstance(elements, list) else [elements]) if isinstance(each, dict)
    ]
    crumbs = []
    for crumb in sorted(items, key=lambda crumb: _position(crumb.get("position"))):
        item = crumb.get("item") or crumb
        fields = item if isinstance(item, dict) else {"url": item}
        href, name = fields.get("@id") or fields.get("url"), crumb.get("name") or fields.get("name")
        crumbs.append(Crumb(href if isinstance(href, str) else None, one_line(str(name or ""))))
    return crumbs


def _marked_trail(container: Element) -> list[Crumb]:
    if container.tag in ("html", "body", "main", "article", "a", "li"):
        return []
    if items := container.select("[itemprop~=itemListElement], [property~=itemListElement]"):
        items.sort(key=_marked_position)
        return [_crumb(item, item.select_one("[href], [itemid]")) for item in items]
    crumbs = []
    for element in container.select("a[href], [aria-current]"):
        # What follows the current page, such as an edit link, is no ancestor.
        if element.attr("aria-current"):
            crumbs.append(_crumb(element, None))
            break
        crumbs.append(_crumb(element, element))
    else:
        if crumbs and crumbs[-1].text:
            crumbs.append(Crumb(None, _text_of(container).rpartition(crumbs[-1].text)[2].strip(_SEPARATORS)))
    return crumbs if sum(crumb.href is not None for crumb in crumbs) <= _MAX_CRUMBS else []


def _crumb(element: Element, link: Element | None) -> Crumb:
    href = None if link is None else link.attr("href") or link.attr("itemid") or ""
    return Crumb(href, _text_of(element))


def _text_of(element: Element) -> str:
    return one_line(" ".join(element.stripped_strings))


def _marked_position(crumb: Element) -> float:
    position = crumb.select_one("[itemprop=position], [property=position]")
    return _position(position and (position.attr("content") or position.text))


def _position(value: object) -> float:
    text = str(value).strip()
    return int(text) if text.isdecimal() and len(text) <= _MAX_POSITION_DIGITS else float("inf")
