"""Reading a page's outline: where its links stand, and what its template is made of."""

import re
from functools import lru_cache
from itertools import chain, dropwhile, islice, starmap
from zlib import crc32

from turbohtml import Document, Element, Text

from sitemapper.model.outline import SELF, Mark, Outline
from sitemapper.parsing.collector import NOWHERE, LinkCollector
from sitemapper.parsing.html.breadcrumbs import read_trail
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
# A template shows in how the content begins. What comes later is mostly its author's.
_ELEMENTS_READ = 150
_LINKS_AWAY, _ROUTE_LINKS = (
    'a[href]:not([href^="#"]), a[href="#"]',
    'a[href^="#/"], a[href^="#!"]:not([href="#!"])',
)
_DIGITS = re.compile(r"\d+")


class OutlineReader:
    def __init__(
        self, document: Document, links: LinkCollector, indexes: dict[Element, int], url: str
    ) -> None:
        self._indexes = indexes
        self._document = document
        self._links = links
        self._url = url
        self._own_index = links.index_of(url)

    def read(self, source: str, title: str) -> Outline:
        hrefs, is_hidden, is_renamed = read_trail(self._document, source, title)
        trail = [self._url if href is None else self._links.target(href) for href in hrefs]
        outline = Outline(trail=trail, is_trail_hidden=is_hidden, is_trail_renamed=is_renamed)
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
        for link in self._document.select(f"{self._links_away}, h1, h2"):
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
            if (has_fragment := self._has_anchor(href)) and target in anchored:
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

    @property
    def _links_away(self) -> str:
        return f"{_LINKS_AWAY}, {_ROUTE_LINKS}" if self._links.has_routes else _LINKS_AWAY

    def _has_anchor(self, href: str) -> bool:
        if self._links.has_routes and ("#/" in href or "#!" in href):
            return href.count("#") > 1
        return "#" in href[1:]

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


def read_parts(document: Document, main: Element | None, url: str) -> list[int]:
    """Return the parts of a page whose frame has been removed.

    They are read from its main element on, or else from its heading, as much before those is unmarked frame.
    """
    first = main or document.find("h1") or document.find("body")
    if not first:
        return []
    following = main.iter_elements() if main else dropwhile(first.__ne__, document.iter_elements())
    around = (each for each in (first, *first.ancestors) if isinstance(each, Element) and each.tag != "body")
    kinds = {(each.tag, each.attr("class")) for each in chain(around, islice(following, _ELEMENTS_READ))}
    parts = {*chain.from_iterable(starmap(_parts_of, kinds))}
    if body := document.find("body"):
        # A class such as section-about says where the page is, and not what it is.
        echoes = tuple(f"-{each}" for each in url.lower().split("/")[3:] if each)
        names = (each for each in (body.attr("class") or "").lower().split() if not each.endswith(echoes))
        parts.update(_parts_of("body", " ".join(names)))
    return sorted(parts)


@lru_cache(20_000)
def _parts_of(tag: str, classes: str | None) -> list[int]:
    names = _DIGITS.sub("", classes or "").split() or [""]
    return [crc32(f"{tag}.{name}".encode(errors="replace")) for name in names]
