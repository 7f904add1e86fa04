"""A page's lists of records, the main one first."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from turbohtml import Document, Element, Text

from sitemapper.items import Record, RecordLink
from sitemapper.lists.groups import Block, Group, Span, best_group, judge, read_blocks, tidy
from sitemapper.model.text import one_line

_INLINE = frozenset(
    {
        *("a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i"),
        *("ins", "kbd", "mark", "nobr", "q", "s", "samp", "small", "span", "strike", "strong", "sub", "sup"),
        *("time", "tt", "u", "var", "wbr"),
    }
)


@dataclass(frozen=True, slots=True)
class RecordList:
    records: list[Record]


def find_records(document: Document, address_of: Callable[[str], str]) -> Iterator[RecordList]:
    """Yield the page's lists, the best first.

    This removes unseen elements from the document. No list lies within a record of a better one, or around
    one.
    """
    blocks = read_blocks(tidy(document))
    used: set[Block] = set()
    for group in sorted(_groups(blocks), key=lambda group: -group.score):
        parts = [block for span in group.spans for block in span.blocks]
        if used.isdisjoint(parts) and used.isdisjoint(
            inside := [each for part in parts for each in _within(part)]
        ):
            used.update(inside)
            yield RecordList([_record(span, address_of) for span in group.spans])


def _groups(blocks: list[Block]) -> Iterator[Group]:
    cousins: defaultdict[tuple[int, int], list[Group]] = defaultdict(list)
    for block in blocks:
        if len(block.children) > 1 and block.letters + block.links and (group := best_group(block)):
            yield group
            if all(span.links for span in group.spans) and group.spans[0].blocks[0].tag != "a":
                cousins[block.path, group.usual].append(group)
    # One list may be laid out in several rows, columns or sections.
    for groups in cousins.values():
        if len(groups) > 1 and (joined := judge([span for group in groups for span in group.spans])):
            yield joined


def _within(block: Block) -> Iterator[Block]:
    stack = [block]
    while stack:
        yield (block := stack.pop())
        stack += reversed(block.children)


def _record(span: Span, address_of: Callable[[str], str]) -> Record:
    links = []
    for node in (block.node for part in span.blocks for block in _within(part) if block.tag == "a"):
        if isinstance(node, Element) and (href := node.attr("href")) is not None:
            links.append(RecordLink(href, address_of(href), one_line(node.text)))
    return Record(_text(span), links)


def _text(span: Span) -> str:
    """Return the text as it is seen: elements that break the line also separate words."""
    first, last = span.blocks[0].node, span.blocks[-1].node
    nodes = [first]
    while nodes[-1] != last and (following := nodes[-1].next_sibling) is not None:
        nodes.append(following)
    pieces, stack = [], list[object](reversed(nodes))
    while stack:
        node = stack.pop()
        if isinstance(node, Element):
            gap = "" if node.tag in _INLINE else " "
            stack += [gap, *reversed(node.children), gap]
        elif isinstance(node, Text | str):
            pieces.append(node if isinstance(node, str) else node.data)
    return one_line("".join(pieces))
