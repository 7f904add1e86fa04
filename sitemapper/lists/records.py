"""A page's lists of records, the main one first."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from turbohtml import Document, Node

from sitemapper.extraction.text import text_of
from sitemapper.items import Record, RecordLink
from sitemapper.lists.blocks import Block, read_blocks, tidy
from sitemapper.lists.cells import read_cells
from sitemapper.lists.columns import align
from sitemapper.lists.groups import Span
from sitemapper.lists.labels import attach_labels
from sitemapper.lists.naming import find_title, name_columns
from sitemapper.lists.own_links import LinkElement, own_urls
from sitemapper.lists.sections import find_groups
from sitemapper.lists.table_grid import place_in_tables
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
    used: set[Block] = set()
    for group in find_groups(read_blocks(tidy(document))):
        parts = [block for span in group.spans for block in span.blocks]
        if used.isdisjoint(parts) and used.isdisjoint(
            inside := [each for part in parts for each in part.walk()]
        ):
            used.update(inside)
            yield _as_list(group.spans, address_of)


def _nodes(span: Span) -> list[Node]:
    """Return its siblings, with the spaces between them."""
    nodes, last = [span.blocks[0].node], span.blocks[-1].node
    while nodes[-1] != last and (following := nodes[-1].next_sibling) is not None:
        nodes.append(following)
    return nodes


def _links(span: Span, address_of: Callable[[str], str]) -> list[LinkElement]:
    hrefs = ((each, each.attr("href")) for each in span.anchors())
    return [LinkElement(each, href, address_of(href)) for each, href in hrefs if href is not None]


def _as_list(spans: list[Span], address_of: Callable[[str], str]) -> RecordList:
    nodes, links = [*map(_nodes, spans)], [_links(span, address_of) for span in spans]
    cells = [*map(read_cells, nodes)]
    headers = place_in_tables(nodes, cells)
    columns = align(attach_labels(cells))
    title = find_title(columns, len(spans), headers)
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
