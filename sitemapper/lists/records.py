"""A page's lists of records, the main one first."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from turbohtml import Document, Element, Node

from sitemapper.extraction.text import text_of
from sitemapper.items import Record, RecordLink
from sitemapper.lists.cells import read_cells
from sitemapper.lists.columns import align
from sitemapper.lists.groups import Block, Group, Span, best_group, judge, read_blocks, tidy
from sitemapper.lists.labels import attach_labels, place_in_tables
from sitemapper.lists.naming import find_title, name_columns
from sitemapper.lists.own_links import LinkElement, own_urls
from sitemapper.lists.value_kinds import ValueKind
from sitemapper.model.text import one_line


@dataclass(frozen=True, slots=True)
class RecordList:
    records: list[Record]
    # The names in its records' fields, in reading order.
    columns: list[str] = field(default_factory=list, compare=False)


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
            yield _as_list(group.spans, address_of)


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


def _nodes(span: Span) -> list[Node]:
    """Return its siblings, with the spaces between them."""
    nodes, last = [span.blocks[0].node], span.blocks[-1].node
    while nodes[-1] != last and (following := nodes[-1].next_sibling) is not None:
        nodes.append(following)
    return nodes


def _links(span: Span, address_of: Callable[[str], str]) -> list[LinkElement]:
    elements = (block.node for part in span.blocks for block in _within(part) if block.tag == "a")
    hrefs = ((each, each.attr("href")) for each in elements if isinstance(each, Element))
    return [LinkElement(each, href, address_of(href)) for each, href in hrefs if href is not None]


def _as_list(spans: list[Span], address_of: Callable[[str], str]) -> RecordList:
    nodes, links = [*map(_nodes, spans)], [_links(span, address_of) for span in spans]
    cells = [*map(read_cells, nodes)]
    headers = place_in_tables(nodes, cells)
    columns = align(attach_labels(cells))
    title = find_title(columns, len(spans))
    name_columns(columns, title, headers)
    records = []
    for number, url in enumerate(own_urls(links, title)):
        filled = ((each.name, each.cells[number]) for each in columns if number in each.cells)
        fields = {
            name: address_of(cell.text) if cell.kind is ValueKind.IMAGE else cell.text
            for name, cell in filled
        }
        own = [RecordLink(link.href, link.url, one_line(link.element.text)) for link in links[number]]
        records.append(Record(text_of(nodes[number]), own, url, fields))
    return RecordList(records, [column.name for column in columns])
