"""Records that are rows of a table: the column that each value stands in, and the header above it."""

from collections.abc import Sequence
from dataclasses import replace

from turbohtml import Element, Node

from sitemapper.extraction.text import text_of
from sitemapper.lists.cells import Cell, Step, read_cells

# The HTML standard's limit.
_MAX_COLSPAN = 1000
_TABLE = "table, [role=table], [role=grid]"


def place_in_tables(records: list[list[Node]], cells: list[list[Cell]]) -> dict[int, str]:
    """If the records are rows of tables, give each cell its place. Return the headers, by column."""
    grids: dict[Element, _TableGrid] = {}
    for rows, own in zip(records, cells, strict=True):
        first = rows[0]
        if isinstance(first, Element) and is_row(first) and (table := first.closest(_TABLE)) is not None:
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
        self._rows = [row for row in table.select("tr, [role=row]") if row.closest(_TABLE) == table]
        # By row, the cells of earlier rows that reach down into it.
        self._inherited: dict[Node, list[Element]] = {}
        # By column, such a cell and the number of the first row below it.
        reaching: dict[int, tuple[Element, int]] = {}
        for number, row in enumerate(self._rows):
            reaching = {column: each for column, each in reaching.items() if each[1] > number}
            self._inherited[row] = [*dict.fromkeys(cell for cell, _ in reaching.values())]
            column = 0
            for cell in _cells_of(row):
                while column in reaching:
                    column += 1
                self.columns[cell] = column
                if (rows := _span(cell, "rowspan")) > 1:
                    reaching.update(dict.fromkeys(self._columns_under(cell), (cell, number + rows)))
                column = self._columns_under(cell).stop

    def _columns_under(self, cell: Element) -> range:
        return range(self.columns[cell], self.columns[cell] + min(_span(cell, "colspan"), _MAX_COLSPAN))

    def read_headers(self, first_record: Node) -> None:
        """Read the rows of headers above the records. Several above one column make one name."""
        for row in self._rows:
            if row == first_record:
                return
            cells = _cells_of(row)
            is_first = row == self._rows[0] and not row.select_one("a")
            if (is_header_row(row) or is_first) and len(cells) > 1:
                for cell in cells:
                    # A menu for sorting may follow the words, or a screen reader alone may get them.
                    words = (each.text for each in read_cells(cell.children) if not each.attribute)
                    if text := next(words, "") or text_of(cell.children):
                        for column in self._columns_under(cell):
                            self.headers[column] = f"{self.headers.get(column, '')} {text}".strip()

    def place(self, rows: Sequence[Node], cells: list[Cell]) -> None:
        """Give each cell of a record of *rows* its place, and add those that reach down into it."""
        for above in self._inherited.get(rows[0], ()):
            cells += (replace(each, path=(Step("tr"), *each.path)) for each in read_cells([above]))
        numbers = {
            row: number for number, row in enumerate(each for each in rows if isinstance(each, Element))
        }
        for cell in cells:
            holders = () if cell.element is None else (cell.element, *cell.element.ancestors)
            holder = next((each for each in holders if each in self.columns), None)
            if isinstance(holder, Element) and isinstance(holder.parent, Element):
                cell.place = numbers.get(holder.parent, 0), self.columns[holder]
        cells.sort(key=lambda cell: cell.place or (0, 0))


def is_row(node: Node) -> bool:
    return isinstance(node, Element) and (node.tag == "tr" or node.attr("role") == "row")


def is_header_row(row: Node) -> bool:
    if not (isinstance(row, Element) and is_row(row)):
        return False
    headers = [cell.matches("th, [role=columnheader]") for cell in _cells_of(row) if cell.text.strip()]
    return row.matches("thead > tr") or (len(headers) > 1 and all(headers))


def header_text(row: Node) -> str:
    """Return the words of the row of headers that a row's table begins with, if it has one."""
    table = row.closest(_TABLE) if isinstance(row, Element) and is_row(row) else None
    first = None if table is None else table.select_one("tr, [role=row]")
    return text_of([first]) if first is not None and is_header_row(first) else ""


def _cells_of(row: Element) -> list[Element]:
    return [each for each in row.children if isinstance(each, Element)]


def _span(cell: Element, name: str) -> int:
    text = (cell.attr(name) or "").strip()
    return max(1, int(text[:6])) if text.isdecimal() else 1
