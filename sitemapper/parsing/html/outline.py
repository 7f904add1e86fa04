"""Reading a page's outline and its breadcrumbs. No rule here reads a word of the page's text."""

from collections.abc import Iterator
from typing import Any
from zlib import crc32

import orjson
from turbohtml import Document, Element, Text

from sitemapper.model.outline import SELF, Mark, Outline
from sitemapper.parsing.collector import NOWHERE, LinkCollector
from sitemapper.parsing.html.link_context import LinkContextReader
from sitemapper.parsing.html.references import relations

_RELATION_MARKS = {"category": Mark.CATEGORY, "tag": Mark.TAG, "author": Mark.AUTHOR}
# Finding a link's place is the slow part, and a target that comes up again and again says no more.
_MAX_USES = 3
# A date or a label may stand before a link; this many letters make it part of a sentence.
_SENTENCE_LETTERS = 12
# The characters before a link in which those letters are counted.
_LOOK_BACK = 40
_FRAGMENT, _FIRST_IN_ITEM, _AFTER_WORDS = map(int, (Mark.FRAGMENT, Mark.FIRST_IN_ITEM, Mark.AFTER_WORDS))

# Microdata, RDFa and ARIA, and the word itself wherever authors use it as a name.
_TRAILS = ", ".join(f"[{name}*=breadcrumb i]" for name in ("itemtype", "typeof", "aria-label", "class", "id"))
# A container with more links than this is the page around the trail.
_MAX_CRUMBS = 12
_MAX_POSITION_DIGITS = 8


class OutlineReader:
    def __init__(
        self, document: Document, links: LinkCollector, indexes: dict[Element, int], url: str
    ) -> None:
        self._indexes = indexes
        self._document = document
        self._links = links
        self._own_index = links.index_of(url)

    def read(self, source: str) -> Outline:
        outline = Outline(trail=[self._links.target(href) for href in breadcrumbs(self._document, source)])
        typed: dict[Element, int] = {}
        for element in reversed(self._document.select("[rel]")):
            if (index := self._indexes.get(element, NOWHERE)) >= 0:
                rel = relations(element)
                outline.up = index if "up" in rel else outline.up
                outline.next = index if "next" in rel else outline.next
                outline.previous = index if rel & {"prev", "previous"} else outline.previous
                typed[element] = sum(mark for name, mark in _RELATION_MARKS.items() if name in rel)
        self._read_runs(outline, typed)
        return outline

    def _read_runs(self, outline: Outline, typed: dict[Element, int]) -> None:
        runs: dict[tuple[int, int, int, object], tuple[Element, list[int], list[int]]] = {}
        finder, uses, anchored = (
            LinkContextReader(),
            bytearray(max(self._indexes.values(), default=0) + 1),
            set(),
        )
        heading, position, at_heading = self._main_heading(), 0, 0
        for link in self._document.select('a[href]:not([href^="#"]), a[href="#"], h1, h2'):
            target = self._indexes.get(link, NOWHERE)
            if target < 0:
                at_heading = position if link == heading else at_heading
                continue
            if uses[target] >= _MAX_USES:
                continue
            href = link.attr("href") or ""
            # "#" opens a drop-down menu, unless it stands for the page itself.
            if href == "#" and "current" not in (link.attr("class") or ""):
                continue
            if (has_fragment := "#" in href[1:]) and target in anchored:
                continue
            if has_fragment:
                anchored.add(target)
            uses[target] += 1
            branch = finder.add(link, target, has_fragment)
            owner, owner_marks = branch.owner
            if owner == target:
                continue
            marks = branch.marks | owner_marks | typed.get(link, 0)
            if has_fragment:
                marks |= _FRAGMENT
            if branch.item_start == finder.number:
                marks |= _FIRST_IN_ITEM
            key = branch.place, marks, owner, branch.container
            _, targets, positions = runs.get(key) or runs.setdefault(key, (link, [], []))
            if target not in targets[-1:]:
                targets.append(target)
                positions.append(position)
                position += 1
        for (place, marks, owner, _), (first, targets, positions) in runs.items():
            # Links of different types are different places, however alike they look.
            place = crc32(b"%d" % typed[first], place) if typed.get(first) else place
            if _follows_words(first):
                marks |= _AFTER_WORDS
            owner = SELF if owner == self._own_index >= 0 else owner
            outline.add_run(place, marks, owner, targets, [each - at_heading for each in positions])

    def _main_heading(self) -> Element | None:
        """Return the page's main heading. One that links to another page is the site's name, and skipped."""
        for tag in ("h1", "h2"):
            for heading in self._document.iter_elements(tag):
                link = heading.closest("a") or heading.find("a")
                if not link or self._indexes.get(link, NOWHERE) in (NOWHERE, self._own_index):
                    return heading
        return None


def _follows_words(link: Element) -> bool:
    before = link.previous_sibling
    text = before.text[-_LOOK_BACK:] if isinstance(before, Text) else ""
    return sum(map(str.isalpha, text)) >= _SENTENCE_LETTERS


def breadcrumbs(document: Document, source: str) -> list[str]:
    """Return the hrefs of the page's first trail, from the top down. It may end with the page itself."""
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
    text = str(value).strip()
    return int(text) if text.isdecimal() and len(text) <= _MAX_POSITION_DIGITS else float("inf")
