"""Grouping a page's blocks into records, and scoring each grouping."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise, takewhile
from statistics import median_low
from typing import NamedTuple

from turbohtml import Element

from sitemapper.lists.blocks import HEADING, IMAGE, OWN_LINK, PRICE, QUESTION, Block
from sitemapper.lists.table_grid import is_header_row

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
# With fewer kinds of part, a record is a bare link.
MIN_PARTS = 5
# Each of these is a whole record, as a rule.
_ITEM_TAGS = ("li", "article", "div", "section", "tr")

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

# What a group's score gains if each record has a link of its own, and these beside it. So products and posts
# beat the questions and the prose around them.
_GAINS = {OWN_LINK: 1, PRICE: 2, IMAGE: 0.3, HEADING: 0.3}
_TEASING = PRICE | IMAGE | HEADING
# A longer span is a part of the page's layout, which has all of those somewhere.
_MAX_TEASER_LETTERS = 1_000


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

    def anchors(self) -> Iterator[Element]:
        """Yield its `a` elements, in the page's order."""
        nodes = (each.node for block in self.blocks for each in block.walk() if each.tag == "a")
        return (node for node in nodes if isinstance(node, Element))


class Group(NamedTuple):
    score: float
    spans: list[Span]
    usual: int


def best_group(parent: Block) -> Group | None:
    children = [each for each in parent.children if not is_header_row(each.node)]
    groups = filter(None, (judge(spans) for spans in _readings(children)))
    best = max(groups, key=lambda group: group.score, default=None)
    if not best or any(len(span.blocks) > 1 for span in best.spans):
        return best
    return best._replace(spans=with_variants([Span.of([each]) for each in children], best))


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
            # If most runs are of one block, the others only hold an odd sibling.
            is_usual = (
                sum(sum(bool(each.letters) for each in run.blocks) > 1 for run in runs) >= len(runs) / 2
            )
            if (is_usual or children[starts[0]].tag not in _ITEM_TAGS) and not any(
                map(_holds_two_records, runs)
            ):
                yield runs


def _holds_two_records(span: Span) -> bool:
    """Whether it has two blocks that are each like a whole card, and like each other."""
    cards = [each for each in span.blocks if is_card(each.marks, each.features) or _is_named_item(each)]
    return any(
        one.tag == other.tag and _share_parts(one.features, other.features) for one, other in pairwise(cards)
    )


def _is_named_item(block: Block) -> bool:
    return bool(block.style and block.marks & OWN_LINK) and block.features.bit_count() >= MIN_PARTS


def is_card(marks: int, features: int) -> bool:
    return bool(marks & OWN_LINK) and features.bit_count() >= _CARD_FEATURES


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
    weights = [*map(_weight, kept)]
    most = min(_MAX_WEIGHT, _MAX_WEIGHT_RATIO * median_low(weights))
    score = sum(
        min(weight, most) ** _WEIGHT_POWER * likeness[span.features] ** _LIKENESS_POWER
        for span, weight in zip(kept, weights, strict=True)
    )
    teasers = [span for span in kept if span.marks & (OWN_LINK | QUESTION) == OWN_LINK]
    link_factor = 1 if len(teasers) > len(kept) / 2 else _NO_LINKS_FACTOR
    aside_factor = _ASIDE_FACTOR if kept[0].blocks[0].is_aside else 1
    score *= (1 - 1 / len(kept)) * link_factor * aside_factor
    teasers = [span for span in teasers if span.letters <= _MAX_TEASER_LETTERS]
    for mark, gain in _GAINS.items():
        score *= 1 + gain * sum(bool(span.marks & mark) for span in teasers) / len(kept)
    return Group(score, kept, usual)


def with_variants(spans: list[Span], group: Group) -> list[Span]:
    """Take back the cards that only have far more or fewer parts, such as a product that is sold out."""
    firsts, usual = {span.blocks[0] for span in group.spans}, group.usual
    elements = {(block.tag, block.style) for block in firsts}
    tags, has_headings = {tag for tag, _ in elements}, all(span.marks & HEADING for span in group.spans)

    def is_variant(span: Span) -> bool:
        first = span.blocks[0]
        if has_headings and span.marks & HEADING and first.style and (first.tag, first.style) in elements:
            return is_card(OWN_LINK, usual) and _likeness(usual, span.features) >= _MIN_LIKENESS
        is_rich = span.letters > 0 and is_card(span.marks, span.features & usual)
        return is_rich and first.tag in tags and _share_parts(span.features, usual)

    return [span for span in spans if span.blocks[0] in firsts or is_variant(span)]


def is_like(block: Block, group: Group) -> bool:
    """Whether it has the element and the parts of a group's records."""
    first, *others = group.spans[0].blocks
    if others or (block.tag, block.style) != (first.tag, first.style) or not block.marks & OWN_LINK:
        return False
    return group.usual.bit_count() >= MIN_PARTS and _likeness(block.features, group.usual) >= _OTHER_MARKUP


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
    is_rich = span.marks & _TEASING and is_card(span.marks, span.features)
    discount = _LINK_DISCOUNT / 2 if is_rich else _LINK_DISCOUNT
    uncounted = discount * span.linked_letters + _UNCOUNTED_LETTERS * max(1, span.links)
    is_teaser = span.marks & OWN_LINK and (span.marks & _TEASING).bit_count() > 1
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
