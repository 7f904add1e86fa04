"""What a page itself calls its values: a label before one, or the header above it in a table."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from turbohtml import Element, Node

from sitemapper.extraction.text import text_of
from sitemapper.lists.cells import Cell, Step, read_cells
from sitemapper.lists.value_kinds import ValueKind, kind_of

_MAX_LENGTH = 40
_LABELLED = re.compile(r"([^\W\d][^:：]{0,30}?)\s*(?::\s|：)\s*(\S.{0,200})")
# The HTML standard's limit.
_MAX_COLSPAN = 1000


def attach_labels(records: list[list[Cell]]) -> list[list[Cell]]:
    """Return the records without the cells that are labels, and with each label on its value.

    What looks like a label is one only if the same words stand in that place in much of the records.
    """
    texts: defaultdict[tuple[Step, ...], Counter[str]] = defaultdict(Counter)
    for cells in records:
        for path, label in {(cell.path[-2:], _possible_label(cell)) for cell in cells}:
            texts[path][label] += 1
    labelling = {path for path, counts in texts.items() if _recur(counts)}
    return [_with_labels(cells, labelling) for cells in records]


def _recur(counts: Counter[str]) -> bool:
    most = max((count for label, count in counts.items() if label), default=0)
    return most >= max(2, counts[""] / 2, counts.total() / len(counts))


def _possible_label(cell: Cell) -> str:
    if cell.kind is ValueKind.IMAGE or cell.attribute or cell.link or cell.heading == "h1":
        return ""
    if _is_label_alone(cell):
        return cell.text.rstrip(":： ")
    return found[1] if not cell.heading and (found := _LABELLED.fullmatch(cell.text)) else ""


def _is_label_alone(cell: Cell) -> bool:
    if len(cell.text) > _MAX_LENGTH or cell.kind is not ValueKind.TEXT:
        return False
    if cell.text.endswith((":", "：")):
        return True
    tags = {step.tag for step in cell.path[-2:]}
    if cell.place or cell.element is None or tags.isdisjoint(("dt", "th", "td")):
        return False
    # A table of two columns may have no th.
    return "dt" in tags or cell.element.closest("tr > :first-child:nth-last-child(2)") is not None


def _with_labels(cells: list[Cell], labelling: set[tuple[Step, ...]]) -> list[Cell]:
    values: list[Cell] = []
    label, scope, is_after_link = "", None, False
    for cell in cells:
        own = _possible_label(cell) if cell.path[-2:] in labelling else ""
        if own and _is_label_alone(cell) and cell.element is not None:
            label, scope, is_after_link = own, _scope_of(cell.element), False
        elif label and _is_within(cell, scope) and (cell.link or not is_after_link):
            values.append(replace(cell, label=label))
            # A label may have several links for its value, but only one text.
            label, is_after_link = (label if cell.link or cell.attribute else ""), bool(cell.link)
        elif own and (found := _LABELLED.fullmatch(cell.text)):
            values.append(replace(cell, label=own, text=found[2], kind=kind_of(found[2])))
        else:
            label = ""
            values.append(cell)
    return values


def _scope_of(label: Element) -> Node | None:
    """Return the element that must hold a label's value: a label with an empty value takes no other."""
    term = label.closest("dt, th, td")
    if term is not None and term.text.strip() == label.text.strip():
        return next((each for each in term.next_siblings if isinstance(each, Element)), None)
    holders = (label, *label.ancestors)
    return next((each for each in holders if len(each.text.strip()) > len(_own_words(label))), None)


def _own_words(label: Element) -> str:
    """Return a label's text up to its colon, as its element may hold the value too."""
    return "".join(re.split("(?<=[:：])", label.text.strip())[:1])


def _is_within(cell: Cell, scope: Node | None) -> bool:
    return cell.element is not None and (
        cell.element == scope or any(each == scope for each in cell.element.ancestors)
    )


def place_in_tables(records: list[list[Node]], cells: list[list[Cell]]) -> dict[int, str]:
    """If the records are rows of tables, give each cell its place. Return the headers, by column."""
    grids: dict[Element, _TableGrid] = {}
    for rows, own in zip(records, cells, strict=True):
        first = rows[0]
        if isinstance(first, Element) and first.tag == "tr" and (table := first.closest("table")) is not None:
            if table not in grids:
                grids[table] = _TableGrid(table)
                grids[table].read_headers(first)
            grids[table].place(rows, own)
    return next((grid.headers for grid in grids.values()), {})


class _TableGrid:
    """The column of each of a table's cells, counting those that span several, and each column's header."""

    def __init__(self, table: Element) -> None:
        self.columns: dict[Element, int] = {}
        self.headers: dict[int, str] = {}
        self._rows = table.select(":scope > * > tr")
        # By column, the number of the first row in which it is free again.
        taken: dict[int, int] = {}
        for number, row in enumerate(self._rows):
            column = 0
            for cell in _cells_of(row):
                while taken.get(column, 0) > number:
                    column += 1
                self.columns[cell] = column
                after = column + min(_span(cell, "colspan"), _MAX_COLSPAN)
                if (rows := _span(cell, "rowspan")) > 1:
                    taken.update(dict.fromkeys(range(column, after), number + rows))
                column = after

    def read_headers(self, first_record: Node) -> None:
        """Read the rows of headers above the records. The lowest one that has words names a column."""
        for row in self._rows:
            if row == first_record:
                return
            cells = _cells_of(row)
            is_first = row == self._rows[0] and not row.select_one("a")
            if is_header_row(row) or (is_first and len(cells) > 1):
                for cell in cells:
                    # A menu for sorting may follow the words, or a screen reader alone may get them.
                    words = (each.text for each in read_cells(cell.children) if not each.attribute)
                    if text := next(words, "") or text_of(cell.children):
                        first = self.columns[cell]
                        spanned = range(first, first + min(_span(cell, "colspan"), _MAX_COLSPAN))
                        self.headers.update(dict.fromkeys(spanned, text))

    def place(self, rows: Sequence[Node], cells: list[Cell]) -> None:
        """Give each cell of a record, which consists of *rows*, its place."""
        numbers = {
            row: number for number, row in enumerate(each for each in rows if isinstance(each, Element))
        }
        for cell in cells:
            holders = () if cell.element is None else (cell.element, *cell.element.ancestors)
            holder = next((each for each in holders if each in self.columns), None)
            if isinstance(holder, Element) and isinstance(holder.parent, Element):
                cell.place = numbers.get(holder.parent, 0), self.columns[holder]


def is_header_row(row: Node) -> bool:
    if not isinstance(row, Element) or row.tag != "tr":
        return False
    filled = [cell for cell in _cells_of(row) if cell.text.strip()]
    return row.matches("thead > tr") or (len(filled) > 1 and all(cell.tag == "th" for cell in filled))


def _cells_of(row: Element) -> list[Element]:
    return [each for each in row.children if isinstance(each, Element) and each.tag in ("td", "th")]


def _span(cell: Element, name: str) -> int:
    text = (cell.attr(name) or "").strip()
    return max(1, int(text[:6])) if text.isdecimal() else 1
