"""Laying out the top levels of the map, from left to right."""

from typing import NamedTuple

from sitemapper.analysis.site import Site
from sitemapper.analysis.tree import Node

# How many children are drawn on each level; the rest are counted.
_SHOWN = (12, 4)
# More than a box can hold. The browser, which knows the font, cuts the rest.
_LABEL_LENGTH = 60


class Box(NamedTuple):
    label: str
    # Pages at or below it.
    pages: int
    style: str
    column: int
    row: float
    children: list["Box"]


class Diagram(NamedTuple):
    root: Box
    rows: int


def diagram(site: Site) -> Diagram:
    # The root has the first row to itself.
    rows = 1

    def leaf(label: str, pages: int, style: str, column: int) -> Box:
        nonlocal rows
        rows += 1
        return Box(label, pages, style, column, rows - 1, [])

    def place(node: Node, column: int) -> Box:
        label = node.title or site.relative(node.url)
        label = label if len(label) <= _LABEL_LENGTH else f"{label[: _LABEL_LENGTH - 1].rstrip()}…"
        if column == len(_SHOWN) or not node.children:
            return (
                leaf(label, _size(node), "bad" * node.bad, column) if column else Box(label, 1, "", 0, 0, [])
            )
        # The largest sections are drawn, in the map's order.
        by_size = sorted(range(len(node.children)), key=lambda at: -_size(node.children[at]))
        shown = len(by_size) if len(by_size) <= _SHOWN[column] + 1 else _SHOWN[column]
        children = [place(node.children[at], column + 1) for at in sorted(by_size[:shown])]
        if rest := by_size[shown:]:
            children.append(
                leaf(f"{len(rest):,} more", sum(_size(node.children[at]) for at in rest), "more", column + 1)
            )
        row = 0 if column == 0 else (children[0].row + children[-1].row) / 2
        return Box(label, _size(node), "", column, row, children)

    return Diagram(place(site.tree, 0), rows)


def _size(node: Node) -> int:
    return sum(not below.bad for below, _ in node.walk())
