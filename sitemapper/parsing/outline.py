"""What one page shows of the site's structure."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise, repeat

from turbohtml import Document, Element, Node

from sitemapper.parsing.breadcrumbs import breadcrumbs
from sitemapper.parsing.collector import NOWHERE, LinkCollector
from sitemapper.parsing.roles import relations

# In Outline.entries: the entry is nested under no page, or under the page that holds the list.
TOP = -1
SELF = -2

_ASIDE = "aside, footer, [role=complementary], [role=contentinfo]"
_MENU = "nav, [role=navigation], [role=banner], body > header"
_TURNS_PAGE = re.compile(
    r"\W*(?:next|prev|previous|older|newer|back|forward)?(?: (?:page|post|entries|posts))?\W*", re.I
)
_POINTS_ELSEWHERE = re.compile(
    r"\W*(?:see also|related|similar|recent|latest|popular|featured"
    r"|you (?:may|might)|further reading|recommended)\b",
    re.I,
)
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})


@dataclass(slots=True)
class Outline:
    """Numbers are indexes into the page's Targets.pages."""

    up: int | None = None
    next: int | None = None
    previous: int | None = None
    # The URLs of its breadcrumbs.
    trail: list[str] = field(default_factory=list)
    # Each page that heads an item of a list, the page that it is nested under, and how far to trust that.
    entries: list[tuple[int, int, float]] = field(default_factory=list)
    # Links within sentences, and those in menus, side boxes and "related" boxes.
    prose: list[int] = field(default_factory=list)
    aside: list[int] = field(default_factory=list)


class OutlineReader:
    def __init__(
        self, document: Document, links: LinkCollector, indexes: dict[Element, int], url: str
    ) -> None:
        self._indexes = indexes
        self._document = document
        self._links = links
        self._own_index = links.index_of(url)
        self._owners: dict[Node | None, tuple[int, float]] = {}

    def read(self, source: str) -> Outline:
        outline = Outline(trail=[self._links.target(href) for href in breadcrumbs(self._document, source)])
        no_entries = set[Element]()
        for element in reversed(self._document.select("[rel], a[accesskey]")):
            if (index := self._index(element)) >= 0:
                rel = relations(element)
                if rel & {"next", "prev", "tag"} or element.attr("accesskey"):
                    no_entries.add(element)
                outline.up = index if "up" in rel else outline.up
                outline.next = index if "next" in rel else outline.next
                outline.previous = index if rel & {"prev", "previous"} else outline.previous
        outline.entries = self._entries(no_entries)
        outline.prose = self._targets(self._document.select("p a[href]"))
        boxes = self._document.select(f"{_ASIDE}, {_MENU}")
        outline.aside = self._targets(chain.from_iterable(box.iter_elements("a") for box in boxes))
        return outline

    def _index(self, link: Element) -> int:
        return self._indexes.get(link, NOWHERE)

    def _targets(self, links: Iterable[Element]) -> list[int]:
        return [
            index for index in dict.fromkeys(map(self._indexes.get, links, repeat(NOWHERE))) if index >= 0
        ]

    def _entries(self, no_entries: set[Element]) -> list[tuple[int, int, float]]:
        found: dict[tuple[int, int], float] = {}
        # A table of contents finishes with one page before it turns to the next; an A-Z index comes back.
        turns, last = 0, TOP
        for item, link in _headed_items(self._document):
            index = self._indexes.get(link, NOWHERE)
            if index < 0 or index == self._own_index:
                continue
            parent, trust = self._owners.get(item.parent) or self._owner(item)
            if parent == index:
                continue
            if "#" in (link.attr("href") or ""):
                turns += index != last
                trust *= 0.4
            last, best = index, found.get((index, parent), 0)
            # Reading an entry's text is the slow part, and can only lower the trust.
            if (
                trust > best
                and link not in no_entries
                and (trust := trust * _trust_in_words(item, link)) > best
            ):
                found[index, parent] = trust
        orderliness = min(1.0, 1.2 * len({index for index, _ in found}) / max(turns, 1)) ** 3
        return [(index, parent, round(trust * orderliness, 2)) for (index, parent), trust in found.items()]

    def _owner(self, item: Element) -> tuple[int, float]:
        """The page that the item's list is nested under, and how far lists in that place are trusted."""
        parent = item.parent
        assert isinstance(parent, Element)
        if parent not in self._owners:
            self._owners[parent] = self._find_owner(parent)
        return self._owners[parent]

    def _find_owner(self, listing: Element) -> tuple[int, float]:
        outer = _outer_item(listing)
        if outer is None:
            return TOP, _trust_in_place(listing)
        link = _head_of(outer)
        href = (link.attr("href") or "") if link else None
        if (
            link is None
            or href is None
            or (href and self._index(link) < 0)
            or (href == "#" and not _is_current(link))
        ):
            # A label that is no page, such as that of a drop-down menu, passes its items up.
            return (SELF, 1.0) if _is_current(outer) else self._owner(outer)
        index = self._index(link) if href else self._own_index
        trust = 0.5 if "#" in href[1:] else 1.0
        return (SELF if index == self._own_index else index), trust


def _headed_items(document: Document) -> Iterator[tuple[Element, Element]]:
    """Each list item that has a head, with that head: one pass costs less than asking every item."""
    for item, link in pairwise(document.select("li, dt, a[href]")):
        if link.tag == "a" and item.tag != "a" and (link.parent == item or link.closest("li, dt") == item):
            yield item, link


def _head_of(item: Element) -> Element | None:
    """The item's first link, unless that belongs to a list inside it."""
    for element in item.iter_elements(("a", "li", "dt")):
        if element.tag != "a":
            return None
        if element.attr("href") is not None:
            return element
    return None


def _outer_item(listing: Element) -> Element | None:
    # <ul><li>Parent</li><ul>…</ul></ul> is invalid, and common.
    if isinstance(listing.parent, Element) and listing.parent.tag in ("ul", "ol"):
        return _previous(listing, "li")
    outer = listing.closest("li, dd")
    return _previous(outer, "dt") if outer and outer.tag == "dd" else outer


def _previous(element: Element, tag: str) -> Element | None:
    return next(
        (each for each in element.previous_siblings if isinstance(each, Element) and each.tag == tag), None
    )


def _is_current(element: Element) -> bool:
    return element.attr("aria-current") == "page" or "current" in (element.attr("class") or "")


def _trust_in_words(item: Element, link: Element) -> float:
    text = link.text.strip()
    if text and _TURNS_PAGE.fullmatch(text):
        return 0.0
    opening = next(item.stripped_strings, "")
    # A date or a number may stand before an entry; a few words make it a sentence.
    is_mention = opening not in text and sum(map(str.isalpha, opening.split(maxsplit=8))) >= 3
    return 0.1 if is_mention else 1.0


def _trust_in_place(listing: Element) -> float:
    """An outermost list says that its entries are the page's children, unless it stands aside."""
    if listing.closest(_ASIDE):
        return 0.1
    for element in (listing, listing.parent):
        label = (
            next((each for each in element.previous_siblings if isinstance(each, Element)), None)
            if element
            else None
        )
        if label and _POINTS_ELSEWHERE.match(next(label.stripped_strings, "")):
            return 0.1
    return 0.5 if listing.closest(_MENU) else 1.0
