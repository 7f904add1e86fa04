"""Reading a page as blocks, grouping an element's children into records, and scoring each grouping."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from statistics import median_low
from typing import NamedTuple

from turbohtml import Document, Element, Node, Text

from sitemapper.lists.cells import HEADINGS
from sitemapper.lists.labels import is_header_row
from sitemapper.lists.own_links import leads_to_page
from sitemapper.lists.value_kinds import has_price

_UNSEEN = "script, style, noscript, select, textarea, svg, head, [hidden]"
# Search engines and authors sprinkle these over text, so they say nothing of a record's form.
_EMPHASIS = frozenset({"b", "strong", "i", "em", "mark", "u", "wbr", "sup", "sub"})
_FORMATTING = ("font", "b", "i", "u", "big", "small", "strong", "em")
_STRUCTURE = frozenset({"p", "div", "dl", "dt", "dd", "ul", "ol", "li", "table", "blockquote"})
_ASIDE_TAGS = frozenset({"nav", "aside", "footer"})
_ASIDE_ROLES = frozenset({"navigation", "complementary", "contentinfo", "banner", "menu", "menubar"})
_DIGITS = re.compile(r"\d+")
_FEATURE_BITS = 1024

_MAX_KINDS_OF_START = 24
# A record must be this much like the usual one.
_MIN_LIKENESS = 0.45
# Records with this many letters outside their links have words around them.
_SENTENCE_LETTERS = 30
# A bare link that is less like the usual record than this is a heading.
_OTHER_MARKUP = 0.7
# What an extra part takes from a record's likeness, where a usual part counts as 1.
_EXTRA_PART_COST = 0.4
# A card has this many kinds of part at least. Of two with one design, the plainer shares this much.
_CARD_FEATURES, _SHARED_PARTS = 8, 0.7

# A span at either end is odd if its likeness, relative to the inner spans', is under the first of these,
# or is under the second and its text is short.
_ODD_MARKUP, _SLIGHTLY_ODD_MARKUP = 0.7, 0.95
_SHORT_TEXT_SHARE = 0.5
_MIN_SPANS_TO_TRIM = 4

# A span's weight is its letters, less a share of those in links and a few more for each link.
_LINK_DISCOUNT, _UNCOUNTED_LETTERS, _MIN_WEIGHT = 0.6, 3, 0.1
# One with a link of its own, and two of a price, a picture and a heading, needs few words.
_MIN_TEASER_WEIGHT = 40
# No span counts for more than this many times the median weight.
_MAX_WEIGHT_RATIO = 2
# Nor for more than a teaser would: an essay's sections are no better a list for being long.
_MAX_WEIGHT = 200
_WEIGHT_POWER, _LIKENESS_POWER = 0.85, 1.5
# These lower the score of a group that mostly lacks links of its own, and of one outside the content.
_NO_LINKS_FACTOR, _ASIDE_FACTOR = 0.3, 0.1

# Bits for what a block holds. An own link leads to another page, and is no part of a sentence.
_OWN_LINK, _PRICE, _IMAGE, _HEADING = 1, 2, 4, 8
# What a group's score gains if each record has a link of its own, and these beside it. So products and posts
# beat the questions and the prose around them.
_GAINS = {_OWN_LINK: 1, _PRICE: 2, _IMAGE: 0.3, _HEADING: 0.3}
# A longer span is a part of the page's layout, which has all of those somewhere.
_MAX_TEASER_LETTERS = 1_000


@dataclass(slots=True, eq=False)
class Block:
    """An element, or a run of text. Its features are a set of bits: one for each kind of part that it has."""

    node: Node
    tag: str
    style: str = ""
    # An id for the tags from the root down to it, shared by cousins of one kind.
    path: int = 0
    is_aside: bool = False
    features: int = 0
    letters: int = 0
    linked_letters: int = 0
    links: int = 0
    marks: int = 0
    children: list["Block"] = field(default_factory=list)


def tidy(document: Document) -> Document:
    """Remove what is not seen, and unwrap what only formats or indents a record and hides its siblings."""
    document.remove(_UNSEEN)
    for indented in document.select("blockquote:has(> p:only-child)"):
        indented.unwrap()
    # Left unclosed, each of these nests a record in the one before.
    for element in reversed([*document.iter_elements(_FORMATTING)]):
        if any(isinstance(child, Element) and child.tag in _STRUCTURE for child in element.children):
            element.unwrap()
    return document


def read_blocks(document: Document) -> list[Block]:
    """Return every element's block, parents before their children."""
    bits: dict[tuple[str, ...], int] = {}
    paths: dict[tuple[int, str], int] = {}

    def bit(*feature: str) -> int:
        return bits.get(feature) or bits.setdefault(feature, 1 << len(bits) % _FEATURE_BITS)

    blocks = [Block(document, "")]
    for block in blocks:
        for node in block.node.children:
            if isinstance(node, Element):
                tag, names = node.tag, node.attr("class")
                child = Block(node, tag, _DIGITS.sub("", names.split()[0]) if names and names.strip() else "")
                child.path = paths.setdefault((block.path, tag), len(paths) + 1)
                child.is_aside = block.is_aside or _is_aside(node)
                child.marks = _mark_of(node, block)
                child.links = tag == "a" and node.attr("href") is not None
                if tag not in _EMPHASIS:
                    child.features = bit(block.tag, tag) | (bit(tag, ".", child.style) if child.style else 0)
                blocks.append(child)
                block.children.append(child)
            elif isinstance(node, Text) and (letters := len("".join(node.data.split()))):
                features = 0 if block.tag in _EMPHASIS else bit(block.tag, "#text")
                marks = _PRICE if has_price(node.data) else 0
                block.children.append(Block(node, "#text", features=features, letters=letters, marks=marks))
    for block in reversed(blocks):
        is_link = block.links
        for child in block.children:
            block.features |= child.features
            block.marks |= child.marks
            block.letters += child.letters
            block.linked_letters += child.linked_letters
            block.links += child.links
        if is_link:
            block.linked_letters = block.letters
    return blocks


def _is_aside(element: Element) -> bool:
    return element.tag in _ASIDE_TAGS or element.attr("role") in _ASIDE_ROLES


def _mark_of(element: Element, parent: Block) -> int:
    """Call it before the element joins its parent's children."""
    if element.tag == "a" and leads_to_page(element.attr("href")):
        before = parent.children[-1] if parent.children else None
        is_in_sentence = before and before.tag == "#text" and before.letters >= _SENTENCE_LETTERS / 2
        return 0 if is_in_sentence else _OWN_LINK
    return _IMAGE if element.tag == "img" else _HEADING if element.tag in HEADINGS else 0


class Span(NamedTuple):
    """Siblings that may make one record."""

    blocks: list[Block]
    features: int
    letters: int
    linked_letters: int
    links: int
    marks: int

    @classmethod
    def of(cls, blocks: list[Block]) -> "Span":
        features = letters = linked_letters = links = marks = 0
        for block in blocks:
            features |= block.features
            letters += block.letters
            linked_letters += block.linked_letters
            links += block.links
            marks |= block.marks
        return cls(blocks, features, letters, linked_letters, links, marks)


class Group(NamedTuple):
    score: float
    spans: list[Span]
    usual: int


def best_group(parent: Block) -> Group | None:
    children = [each for each in parent.children if each.tag != "tr" or not is_header_row(each.node)]
    groups = filter(None, (judge(spans) for spans in _readings(children)))
    best = max(groups, key=lambda group: group.score, default=None)
    if not best or any(len(span.blocks) > 1 for span in best.spans):
        return best
    return best._replace(spans=_with_variants([Span.of([each]) for each in children], best.spans, best.usual))


def _readings(children: list[Block]) -> Iterator[list[Span]]:
    """Yield each way to split the children into records.

    Each kind of child that recurs may be a record on its own, or where a longer record starts.
    """
    places: defaultdict[object, list[int]] = defaultdict(list)
    for place, child in enumerate(children):
        tag = child.tag
        if tag != "#text":
            first = child.children[0] if child.children else child
            before = children[place - 1].tag if place else ""
            for kind in (
                tag,
                (tag, child.style),
                (tag, child.links > 0),
                (tag, "<", before),
                (tag, child.features),
                (tag, ">", first.tag, first.features),
            ):
                places[kind].append(place)
    recurring = dict.fromkeys(tuple(found) for found in places.values() if len(found) > 1)
    for starts in sorted(recurring, key=len, reverse=True)[:_MAX_KINDS_OF_START]:
        yield [Span.of([children[place]]) for place in starts]
        # A definition belongs to the term before it.
        if starts[-1] - starts[0] >= len(starts) and children[starts[0]].tag != "dd":
            runs = _runs(children, starts)
            if not any(map(_holds_two_records, runs)):
                yield runs


def _holds_two_records(span: Span) -> bool:
    """Whether it has two blocks that are each like a whole card, and like each other."""
    cards = [each for each in span.blocks if _is_card(each.marks, each.features)]
    return any(
        one.tag == other.tag and _share_parts(one.features, other.features) for one, other in pairwise(cards)
    )


def _is_card(marks: int, features: int) -> bool:
    return bool(marks & _OWN_LINK) and features.bit_count() >= _CARD_FEATURES


def _share_parts(one: int, other: int) -> bool:
    """Whether the plainer of two forms is mostly a part of the other."""
    return (one & other).bit_count() >= _SHARED_PARTS * min(one.bit_count(), other.bit_count())


def _runs(children: list[Block], starts: tuple[int, ...]) -> list[Span]:
    runs = [children[start:stop] for start, stop in pairwise(starts)]
    tags, longest = {block.tag for run in runs for block in run}, max(map(len, runs))

    def unbounded(blocks: list[Block]) -> list[Block]:
        """Return the blocks of a record with no marked end: of tags that others have, and no longer."""
        return [*takewhile(lambda block: block.tag in tags, blocks[:longest])]

    # An <hr> stands between records, so there is one more before the first.
    first = unbounded(children[: starts[0]][::-1])[::-1] if children[starts[0]].tag == "hr" else []
    return [Span.of(run) for run in (first, *runs, unbounded(children[starts[-1] :]))]


def judge(spans: list[Span]) -> Group | None:
    """Keep the spans that are like the usual one, and score them by their number, likeness and text."""
    spans = [each for each in spans if each.letters or each.links]
    if len(spans) < 2:
        return None
    forms = Counter(span.features for span in spans)
    usual = _usual(forms, len(spans))
    likeness = {form: _likeness(form, usual) for form in forms}
    have_links = sum(span.links > 0 for span in spans) > len(spans) / 2
    kept = [
        span for span in spans if likeness[span.features] >= _MIN_LIKENESS and (span.links or not have_links)
    ]
    kept = _without_odd_ends(_without_headings(kept, likeness), likeness)
    if len(kept) < 2:
        return None
    # One long part of a page's layout must not pass for many records.
    most = min(_MAX_WEIGHT, _MAX_WEIGHT_RATIO * median_low(_weight(span) for span in kept))
    score = sum(
        min(_weight(span), most) ** _WEIGHT_POWER * likeness[span.features] ** _LIKENESS_POWER
        for span in kept
    )
    link_factor = 1 if sum(span.marks & _OWN_LINK for span in kept) > len(kept) / 2 else _NO_LINKS_FACTOR
    aside_factor = _ASIDE_FACTOR if kept[0].blocks[0].is_aside else 1
    score *= (1 - 1 / len(kept)) * link_factor * aside_factor
    teasers = [span for span in kept if span.marks & _OWN_LINK and span.letters <= _MAX_TEASER_LETTERS]
    for mark, gain in _GAINS.items():
        score *= 1 + gain * sum(bool(span.marks & mark) for span in teasers) / len(kept)
    return Group(score, kept, usual)


def _with_variants(spans: list[Span], kept: list[Span], usual: int) -> list[Span]:
    """Take back the cards that only have far more or fewer parts, such as a product that is sold out."""
    tags, firsts = {span.blocks[0].tag for span in kept}, {span.blocks[0] for span in kept}

    def is_variant(span: Span) -> bool:
        is_card = span.letters > 0 and _is_card(span.marks, span.features & usual)
        return is_card and span.blocks[0].tag in tags and _share_parts(span.features, usual)

    return [span for span in spans if span.blocks[0] in firsts or is_variant(span)]


def _without_headings(spans: list[Span], likeness: dict[int, float]) -> list[Span]:
    """Drop section headings: bare links in other markup, among records with words around their links."""
    if not spans or median_low(span.letters - span.linked_letters for span in spans) < _SENTENCE_LETTERS:
        return spans
    return [
        span
        for span in spans
        if span.letters > span.linked_letters or likeness[span.features] >= _OTHER_MARKUP
    ]


def _without_odd_ends(spans: list[Span], likeness: dict[int, float]) -> list[Span]:
    """Drop odd spans from both ends, where headings and pagers often have the same markup but less in it."""
    if len(spans) < _MIN_SPANS_TO_TRIM:
        return spans
    inner = spans[1:-1]
    forms = {span.features for span in inner}
    alike = median_low(likeness[span.features] for span in inner)
    lowest_fifth = sorted(span.letters for span in inner)[len(inner) // 5]

    def is_odd(span: Span) -> bool:
        relative = likeness[span.features] / alike
        return (relative < _ODD_MARKUP and span.features not in forms) or (
            relative < _SLIGHTLY_ODD_MARKUP and span.letters < _SHORT_TEXT_SHARE * lowest_fifth
        )

    start, stop = 0, len(spans)
    while start < stop and is_odd(spans[start]):
        start += 1
    while start < stop and is_odd(spans[stop - 1]):
        stop -= 1
    return spans[start:stop]


def _weight(span: Span) -> float:
    """Return the weight of a span's text. Linked text counts for less, as menus are all link."""
    # One link may wrap a whole card.
    is_card = span.marks & ~_OWN_LINK and _is_card(span.marks, span.features)
    discount = _LINK_DISCOUNT / 2 if is_card else _LINK_DISCOUNT
    uncounted = discount * span.linked_letters + _UNCOUNTED_LETTERS * max(1, span.links)
    is_teaser = span.marks & _OWN_LINK and (span.marks & ~_OWN_LINK).bit_count() > 1
    return max(_MIN_TEASER_WEIGHT if is_teaser else _MIN_WEIGHT, span.letters - uncounted)


def _usual(forms: Counter[int], total: int) -> int:
    """Return the features that more than half of the spans have."""
    times: Counter[int] = Counter()
    for form, number in forms.items():
        while form:
            times[form & -form] += number
            form &= form - 1
    return sum(feature for feature, number in times.items() if number > total / 2)


def _likeness(form: int, usual: int) -> float:
    """Return how like the usual features these are, from 0 to 1.

    An extra part counts for less than a missing one, as records have optional fields.
    """
    shared = (form & usual).bit_count()
    extra = form.bit_count() - shared
    return shared / (usual.bit_count() + _EXTRA_PART_COST * extra or 1) if form != usual else 1.0
