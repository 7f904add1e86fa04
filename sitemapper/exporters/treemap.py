"""The map as nested boxes that fit a rectangle, whatever the site's size. `svg.py` and the report draw them.

Within a box, what is large enough gets an area in proportion to its pages. The rest becomes cards of equal
size above that, so that a single page has a name beside a section of thousands.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from enum import Enum, auto
from heapq import nlargest
from itertools import accumulate
from math import ceil, sqrt
from operator import attrgetter
from typing import NamedTuple, Self

from sitemapper.analysis.map.tree import Node
from sitemapper.exporters.labels import width_of
from sitemapper.model.verdicts import Verdict

# Lengths are in pixels. The smallest box holds two lines of text.
MIN_WIDTH, MIN_HEIGHT = 92, 36
GAP = 4
_ROUNDING = 1e-6
# The room for each character of a count, and for the shape or the margin beside it.
DIGIT_WIDTH, MARK_WIDTH = 6.5, 17
# The heights of an open section's label, with one, two and three lines.
ONE_LINE, _TWO_LINES, _THREE_LINES = 22, MIN_HEIGHT - GAP, 44
# The size of its title, and the room on one line for the word "pages" and the margins.
TITLE_SIZE, _SPARE_WIDTH = 12, 45
# Its label takes a third line only from a box of this height.
_TALL = _THREE_LINES + MIN_HEIGHT + GAP
# Below this many levels, sections are counted and not opened.
_MAX_LEVELS = 4
# Pages of one type are folded from the first of these numbers on, and from the later ones if room is short.
# Bad links are folded from the last on.
_RUN_LENGTHS = (25, 12, 5)
# A box in proportion has at least the area of this many of the smallest boxes.
_MIN_CARDS_IN_AREA = 2
# Cards may take this share of the height, even if they have fewer of the pages.
_CARD_SHARE = 0.3
# Text is wide, so the best box is this many times as wide as it is high.
_BOX_ASPECT, _CARD_ASPECT = 1.5, 3
# A box may be this many times its due size, so that its label fits.
_MAX_STRETCH = 2
# This many single pages at the top level keep their cards before any small section does.
_FIRST_PAGES = 6


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def inset(self, margin: float) -> "Rect":
        return Rect(self.x + margin, self.y + margin, self.width - 2 * margin, self.height - 2 * margin)

    def cut_top(self, height: float) -> tuple["Rect", "Rect"]:
        return self._replace(height=height), self._replace(y=self.y + height, height=self.height - height)

    def cut_left(self, width: float) -> tuple["Rect", "Rect"]:
        return self._replace(width=width), self._replace(x=self.x + width, width=self.width - width)


class Tally(NamedTuple):
    """The counts for a part of the map. Broken and unverified entries are not pages."""

    pages: int = 0
    with_broken_link: int = 0
    broken: int = 0
    unverified: int = 0

    @classmethod
    def total(cls, tallies: Iterable["Tally"]) -> Self:
        return cls(*map(sum, zip(*tallies, strict=True)))

    @property
    def width(self) -> float:
        """The room that its numbers take on a line."""
        return sum(MARK_WIDTH + DIGIT_WIDTH * len(f"{number:,}") for number in self if number)


class Shows(Enum):
    # A page without what is below it, or a bad link.
    ENTRY = auto()
    # A page with all that is below it.
    SECTION = auto()
    # Siblings of one type, none of which has children.
    RUN = auto()
    # The siblings for which there was no room.
    MORE = auto()


class Group(NamedTuple):
    """What one box stands for."""

    shows: Shows
    nodes: Sequence[Node]
    tally: Tally

    @property
    def weight(self) -> int:
        return max(self.tally.pages, 1)


class Box(NamedTuple):
    group: Group
    rect: Rect
    # The part of it that its children leave free.
    label: Rect
    # With a section's own page, their tallies add up to its tally. Empty if there is no room.
    children: Sequence["Box"] = ()


def lay_out(tree: Node, with_broken_link: Container[str], rect: Rect) -> list[Box]:
    """Return the boxes of the home page and the top level, given the URLs of pages with a broken link."""
    return Layout(tree, with_broken_link).inside(tree, rect)


class Layout:
    def __init__(
        self, tree: Node, with_broken_link: Container[str] = (), max_levels: int = _MAX_LEVELS
    ) -> None:
        self._max_levels = max_levels
        self._tree = tree
        self._with_broken_link = with_broken_link
        # By a node's identity, the tally of it and all below it.
        self._tallies: dict[int, Tally] = {}
        for node, _ in reversed([*tree.walk()]):
            self._tallies[id(node)] = Tally.total([self._own_tally(node), *self._tallies_of(node.children)])

    def inside(self, section: Node, rect: Rect) -> list[Box]:
        """Return the boxes of a section's own page and of its children."""
        own = Group(Shows.ENTRY, [section], self._own_tally(section))
        # A folder need not have a home page.
        return self._boxes([own] if any(own.tally) else [], section, rect, 0)

    def _own_tally(self, node: Node) -> Tally:
        if node.bad:
            return Tally(broken=1) if node.verdict is Verdict.BROKEN else Tally(unverified=1)
        is_missing_home = node is self._tree and node.verdict is Verdict.SKIPPED
        return Tally() if is_missing_home else Tally(1, int(node.url in self._with_broken_link))

    def _tallies_of(self, nodes: Iterable[Node]) -> Iterator[Tally]:
        return (self._tallies[id(node)] for node in nodes)

    def _min_width(self, parent: Node) -> float:
        """Return the width in which the counts of any box within *parent* fit."""
        return max(MIN_WIDTH, self._tallies[id(parent)].width + GAP)

    def _boxes(self, first: list[Group], parent: Node, rect: Rect, level: int) -> list[Box]:
        """Return the boxes of the groups *first* and of the children of *parent*."""
        min_width = self._min_width(parent)
        for run_length in _RUN_LENGTHS:
            groups = [*first, *self._groups(parent.children, run_length)]
            placed = _arrange(groups, rect, min_width, 0 if level else _FIRST_PAGES)
            if all(group.shows is not Shows.MORE for group, _ in placed):
                break
        return [self._box(group, place.inset(GAP / 2), level) for group, place in placed]

    def _groups(self, siblings: Sequence[Node], run_length: int) -> Iterator[Group]:
        """Yield a group for each sibling, or one in the place of the first for a run of that length."""
        runs: defaultdict[tuple[str | None, Verdict], list[Node]] = defaultdict(list)
        for node in siblings:
            if not node.children:
                runs[node.type, node.verdict].append(node)
        for node in siblings:
            if node.children:
                yield Group(Shows.SECTION, [node], self._tallies[id(node)])
            elif len(run := runs[node.type, node.verdict]) < (_RUN_LENGTHS[-1] if node.bad else run_length):
                yield Group(Shows.ENTRY, [node], self._tallies[id(node)])
            elif node is run[0]:
                yield Group(Shows.RUN, run, Tally.total(self._tallies_of(run)))

    def _box(self, group: Group, rect: Rect, level: int) -> Box:
        """Return the group's box, with a section's children in it if there is room to name any."""
        if group.shows is Shows.SECTION and level + 1 < self._max_levels:
            label, rest = rect.cut_top(_label_height(group, rect))
            inside = rest.inset(GAP / 2)
            if inside.width >= self._min_width(group.nodes[0]) and inside.height >= MIN_HEIGHT:
                children = self._boxes([], group.nodes[0], inside, level + 1)
                if any(child.group.shows is not Shows.MORE for child in children):
                    return Box(group, rect, label, children)
        return Box(group, rect, rect)


def _label_height(section: Group, rect: Rect) -> float:
    node = section.nodes[0]
    title_width = width_of(node.title or node.url, TITLE_SIZE)
    if title_width + section.tally.width + _SPARE_WIDTH <= rect.width:
        return ONE_LINE
    return _THREE_LINES if title_width > rect.width and rect.height >= _TALL else _TWO_LINES


def _arrange(groups: list[Group], rect: Rect, min_width: float, first_pages: int) -> list[tuple[Group, Rect]]:
    """Place the groups: cards at the top, and below them as many in proportion as can have a label."""
    total, columns = sum(group.weight for group in groups), int(rect.width // min_width)
    min_weight = max(2, total * _MIN_CARDS_IN_AREA * min_width * MIN_HEIGHT / (rect.width * rect.height))
    large = [group for group in groups if group.weight >= min_weight]
    while large:
        share = 1 - sum(group.weight for group in large) / total
        top, rest = rect.cut_top(_cards_height(len(groups) - len(large), columns, share, rect.height))
        by_size = sorted(large, key=attrgetter("weight"), reverse=True)
        if placed := _divide(large, rest, min_width) or _divide(by_size, rest, min_width):
            taken = set(map(id, large))
            cards = [group for group in groups if id(group) not in taken]
            return [*_place_cards(cards, top, columns, first_pages), *placed]
        large = [group for group in large if group is not by_size[-1]]
    return [*_place_cards(groups, rect, columns, first_pages)]


def _cards_height(count: int, columns: int, share: float, height: float) -> float:
    """Return the height for cards that have this share of the pages."""
    max_rows = max(1, round(max(share, _CARD_SHARE) * height / MIN_HEIGHT))
    return max(share * height, min(ceil(count / columns), max_rows) * MIN_HEIGHT)


def _place_cards(
    cards: list[Group], rect: Rect, max_columns: int, first_pages: int
) -> Iterator[tuple[Group, Rect]]:
    """Yield the cards in rows of equal height, in their order."""
    if not cards:
        return
    max_rows = int(rect.height // MIN_HEIGHT)
    cards = _at_most(cards, max_rows * max_columns, first_pages)
    best_rows = round(sqrt(len(cards) * _CARD_ASPECT * rect.height / rect.width))
    rows = max(ceil(len(cards) / max_columns), min(best_rows, max_rows, len(cards)))
    columns = ceil(len(cards) / rows)
    width, height = rect.width / columns, rect.height / ceil(len(cards) / columns)
    # One page across the whole width would look like a large section.
    width = min(width, max(2 * rect.width / max_columns, 2 * _CARD_ASPECT * height))
    for number, card in enumerate(cards):
        row, column = divmod(number, columns)
        yield card, Rect(rect.x + column * width, rect.y + row * height, width, height)


def _at_most(cards: list[Group], limit: int, first_pages: int) -> list[Group]:
    """Return the cards, or if they are too many, the first single pages, the largest and one for the rest."""
    if len(cards) <= limit:
        return cards
    pages = [at for at, card in enumerate(cards) if card.shows is Shows.ENTRY and card.tally.pages]
    first = set(pages[:first_pages])
    kept = set(nlargest(limit - 1, range(len(cards)), key=lambda at: (at in first, cards[at].tally.pages)))
    rest = [card for at, card in enumerate(cards) if at not in kept]
    nodes = [node for card in rest for node in card.nodes]
    more = Group(Shows.MORE, nodes, Tally.total(card.tally for card in rest))
    return [*(cards[at] for at in sorted(kept)), more]


def _divide(groups: list[Group], rect: Rect, min_width: float) -> list[tuple[Group, Rect]]:
    """Share the rectangle by weight, halving it again and again. Return nothing if a box is too small."""
    if rect.width < min_width or rect.height < MIN_HEIGHT:
        return []
    if len(groups) == 1:
        return [(groups[0], rect)]
    *before, total = accumulate(group.weight for group in groups)
    middle = min(range(len(before)), key=lambda at: abs(before[at] - total / 2))
    if not (parts := _cut(rect, before[middle] / total, min_width)):
        return []
    first = _divide(groups[: middle + 1], parts[0], min_width)
    second = first and _divide(groups[middle + 1 :], parts[1], min_width)
    return second and first + second


def _cut(rect: Rect, share: float, min_width: float) -> tuple[Rect, Rect] | None:
    """Cut a share off the rectangle's left or top, whichever gives better shapes that can hold labels."""
    ways = [(rect.cut_left, rect.width, min_width), (rect.cut_top, rect.height, MIN_HEIGHT)]
    for cut, length, least in ways if rect.width > _BOX_ASPECT * rect.height else reversed(ways):
        if length >= 2 * least and min(share, 1 - share) * length * _MAX_STRETCH >= least:
            # A little is kept in hand, as rounding must not make the second part too small.
            return cut(min(max(share * length, least), length - least - _ROUNDING))
    return None
