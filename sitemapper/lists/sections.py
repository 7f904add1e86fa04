"""All of a page's groups of records, with those that are laid out in several rows, columns or sections."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from sitemapper.lists.blocks import Block
from sitemapper.lists.groups import MIN_PARTS, Group, Span, best_group, is_card, is_like, judge, with_variants
from sitemapper.lists.table_grid import header_text

# Sections have this share of their text in their records.
_SECTION_SHARE = 0.7


def find_groups(blocks: list[Block]) -> list[Group]:
    """Return the best grouping of each block's children, and those that span cousins, the best first."""
    groups: dict[Block, Group] = {}
    for block in blocks:
        if len(block.children) > 1 and block.letters + block.links and (group := best_group(block)):
            groups[block] = group
    joined = [*_across_cousins(blocks, groups)]
    found = [outer for outer in groups.values() if not any(_only_divides(outer, inner) for inner in joined)]
    return sorted(found + joined, key=lambda group: -group.score)


def _across_cousins(blocks: list[Block], groups: dict[Block, Group]) -> Iterator[Group]:
    """Yield the groups of one design together. Another of their parents' cousins may hold a single record."""
    parents_by_design: defaultdict[Hashable, list[Block]] = defaultdict(list)
    for block, group in groups.items():
        if design := _design(block, group):
            parents_by_design[block.path, design].append(block)
    cousins: defaultdict[tuple[int, str], list[Block]] = defaultdict(list)
    for block in blocks:
        cousins[block.path, block.style].append(block)
    order = {block: number for number, block in enumerate(blocks)}
    for parents in parents_by_design.values():
        spans = {parent: groups[parent].spans for parent in parents}
        for other in {*cousins.pop((parents[0].path, parents[0].style), ())} - spans.keys():
            if len(alone := [each for each in other.children if is_like(each, groups[parents[0]])]) == 1:
                spans[other] = [Span.of(alone)]
        together = [span for parent in sorted(spans, key=order.__getitem__) for span in spans[parent]]
        if len(spans) > 1 and (joined := judge(together)):
            yield joined._replace(spans=with_variants(together, joined))


def _design(parent: Block, group: Group) -> Hashable:
    """Return what another group must have too if the two are one list, or None if it is too plain to tell."""
    first = group.spans[0].blocks[0]
    if headers := header_text(first.node):
        return headers
    has_cards = is_card(first.marks, group.usual)
    if not all(span.links for span in group.spans) or (first.tag == "a" and not has_cards):
        return None
    # A card for phones beside one for desktops is one record.
    if len(group.spans) == 2 and _hrefs(group.spans[0]) == _hrefs(group.spans[1]):
        return None
    return (parent.style, first.tag, first.style) if has_cards and first.style else group.usual


def _hrefs(span: Span) -> set[str | None]:
    return {link.attr("href") for link in span.anchors()}


def _only_divides(outer: Group, inner: Group) -> bool:
    """Whether a group's records are just the sections of a longer list, as departments are of jobs."""
    if outer.score < inner.score or len(inner.spans) < 2 * len(outer.spans):
        return False
    if inner.usual.bit_count() < MIN_PARTS and not header_text(inner.spans[0].blocks[0].node):
        return False
    letters = sum(span.letters for span in outer.spans)
    if not _SECTION_SHARE * letters <= sum(span.letters for span in inner.spans) <= letters / _SECTION_SHARE:
        return False
    firsts = {span.blocks[0] for span in inner.spans}
    counts = [sum(each in firsts for part in span.blocks for each in part.walk()) for span in outer.spans]
    # The two rows that each record has are no list.
    return sum(counts) >= _SECTION_SHARE * len(firsts) and max(counts) > 2
