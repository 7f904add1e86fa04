"""Reading a page's outline. No rule here reads a word of the page's text."""

from zlib import crc32

from turbohtml import Document, Element, Text

from sitemapper.model.outline import SELF, Mark, Outline
from sitemapper.parsing.breadcrumbs import breadcrumbs
from sitemapper.parsing.collector import NOWHERE, LinkCollector
from sitemapper.parsing.places import PlaceFinder
from sitemapper.parsing.roles import relations

_RELATION_MARKS = {"category": Mark.CATEGORY, "tag": Mark.TAG, "author": Mark.AUTHOR}
# Finding a link's place is the slow part, and a target that comes up again and again says no more.
_MAX_USES = 3
# A date or a label may stand before a link; this many letters make it part of a sentence.
_SENTENCE_LETTERS = 12
_FRAGMENT, _FIRST_IN_ITEM, _AFTER_WORDS = map(int, (Mark.FRAGMENT, Mark.FIRST_IN_ITEM, Mark.AFTER_WORDS))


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
        finder, uses, anchored = PlaceFinder(), bytearray(max(self._indexes.values(), default=0) + 1), set()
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
            marks = branch.marks | owner_marks | has_fragment * _FRAGMENT | typed.get(link, 0)
            marks |= (branch.item_start == finder.number) * _FIRST_IN_ITEM
            key = branch.place, marks, owner, branch.container
            _, targets, positions = runs.get(key) or runs.setdefault(key, (link, [], []))
            if target not in targets[-1:]:
                targets.append(target)
                positions.append(position)
                position += 1
        for (place, marks, owner, _), (first, targets, positions) in runs.items():
            # Links of different types are different places, however alike they look.
            place = crc32(b"%d" % typed[first], place) if typed.get(first) else place
            marks |= _follows_words(first) * _AFTER_WORDS
            owner = SELF if owner == self._own_index >= 0 else owner
            outline.add_run(place, marks, owner, targets, [each - at_heading for each in positions])

    def _main_heading(self) -> Element | None:
        """A first heading that leads elsewhere is the site's name."""
        for tag in ("h1", "h2"):
            for heading in self._document.iter_elements(tag):
                link = heading.closest("a") or heading.find("a")
                if not link or self._indexes.get(link, NOWHERE) in (NOWHERE, self._own_index):
                    return heading
        return None


def _follows_words(link: Element) -> bool:
    before = link.previous_sibling
    return isinstance(before, Text) and sum(map(str.isalpha, before.text[-40:])) >= _SENTENCE_LETTERS
