"""Aligning records: sorting their cells into columns, of which a record may lack any.

Cells with the same markup are a column. Two columns are then merged if they are alike and no record has both,
as happens when a sale or a picture changes the markup around a value.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from math import log
from operator import itemgetter
from statistics import fmean

from turbohtml import Element

from sitemapper.lists.cells import Cell, Step
from sitemapper.lists.old_prices import mark_old_prices
from sitemapper.lists.value_kinds import ValueKind
from sitemapper.model.text import VALUE_SEPARATOR

# The fullest are kept.
MAX_COLUMNS = 200
_MIN_LIKENESS = 0.5
# More cells with one markup than this, in a number that varies, are the values of one field.
_MAX_FIELDS_ALIKE = 4
# Among this many, a class that only one record has is its name.
_MANY_RECORDS = 200
_NEAR = 2
_SAME_LINK = 0.25


@dataclass(eq=False)
class Column:
    # By the number of its record.
    cells: dict[int, Cell] = field(default_factory=dict)
    # Where its cells stand in their records, from 0 to 1.
    position: float = 0
    # Its cells each join several values.
    is_joined: bool = False
    name: str = ""

    @cached_property
    def first(self) -> Cell:
        return next(iter(self.cells.values()))

    @property
    def texts(self) -> list[str]:
        return [cell.text for cell in self.cells.values()]

    @property
    def kind(self) -> ValueKind:
        return Counter(cell.kind for cell in self.cells.values()).most_common(1)[0][0]


def align(records: list[list[Cell]]) -> list[Column]:
    """Return the columns in which records differ, in reading order."""
    mark_old_prices(records)
    positions = {id(cell): at / len(cells) for cells in records for at, cell in enumerate(cells)}
    columns = [each for group in _by_markup(records) for each in _columns_of(group, positions)]
    varying = _without_repeats(_merged(columns), len(records))
    return sorted(varying, key=lambda column: column.position)


def _by_markup(records: list[list[Cell]]) -> Iterator[dict[int, list[Cell]]]:
    """Yield the cells of each markup, by record."""
    having = Counter(
        name
        for cells in records
        for name in {name for cell in cells for step in cell.path for name in step[1]}
    )
    plain: dict[tuple[Step, ...], tuple[Step, ...]] = {}
    groups: defaultdict[Hashable, defaultdict[int, list[Cell]]] = defaultdict(lambda: defaultdict(list))
    for number, cells in enumerate(records):
        is_after_heading = False
        for cell in cells:
            if cell.path not in plain:
                plain[cell.path] = _without_states(cell.path, having, len(records))
            # A brand above the title and a colour below it may look the same.
            markup = cell.label or (plain[cell.path], is_after_heading and not cell.heading)
            groups[markup, *_identity(cell), cell.itemprop][number].append(cell)
            is_after_heading |= bool(cell.heading)
    return iter(groups.values())


def _without_states(path: tuple[Step, ...], having: Counter[str], count: int) -> tuple[Step, ...]:
    """Drop the classes that say how a record is, such as a wrapper's `on-sale`, and not what a cell is."""
    steps = []
    for at, step in enumerate(path):
        usual = tuple(name for name in step.classes if having[name] > count / 2)
        is_wrapper = at < len(path) - _NEAR or at == 0 < len(path) - 1
        shared = tuple(name for name in step.classes if having[name] > 1 or count < _MANY_RECORDS)
        steps.append(Step(step.tag, usual if is_wrapper and usual else shared))
    return tuple(steps)


def _identity(cell: Cell) -> tuple[Hashable, ...]:
    """Return what all cells of a column have in common, whatever their markup."""
    source = ValueKind.IMAGE if cell.kind is ValueKind.IMAGE else cell.attribute
    return cell.place, cell.is_old, source


def _columns_of(group: dict[int, list[Cell]], positions: dict[int, float]) -> list[Column]:
    """Make columns of cells that have one markup: one for each in a record, or one for them all."""
    counts = {len(cells) for cells in group.values()}
    width = max(counts)
    if width > 1 and not _are_one_field(group, counts):
        columns = _side_by_side(group, width)
    else:
        columns = [Column({number: cells[0] for number, cells in group.items()})]
    for column in columns:
        column.position = fmean(positions[id(cell)] for cell in column.cells.values())
    # Of several pictures, the first stands for all.
    if len(columns) < width and columns[0].first.kind is not ValueKind.IMAGE:
        joined = {number: replace(cells[0], text=_joined(cells)) for number, cells in group.items()}
        return [Column(joined, columns[0].position, is_joined=True)]
    return columns


def _joined(cells: list[Cell]) -> str:
    return VALUE_SEPARATOR.join(dict.fromkeys(cell.text for cell in cells))


def _are_one_field(group: dict[int, list[Cell]], counts: set[int]) -> bool:
    """Whether they are like tags, sizes or a gallery's pictures, and not like an author beside a date."""
    cells = [cell for each in group.values() for cell in each]
    first, kinds = cells[0], {cell.kind for cell in cells}
    if first.label or first.kind is ValueKind.IMAGE:
        return True
    is_nested_list = any(step.tag in ("li", "article", "tr") for step in first.path[1:])
    if len(counts) == 1 or (max(counts) <= _MAX_FIELDS_ALIKE and len(kinds) > 1):
        return is_nested_list and len(kinds) == 1 and max(counts) > _NEAR
    return max(counts) > _MAX_FIELDS_ALIKE or is_nested_list or bool(first.link and not _share_link(group))


def _share_link(group: dict[int, list[Cell]]) -> bool:
    """Whether one link wraps the cells of each record, as it may a whole card."""
    return all(cell.link == cells[0].link for cells in group.values() for cell in cells)


def _side_by_side(group: dict[int, list[Cell]], width: int) -> list[Column]:
    """Give a record that lacks some of the cells those columns whose values its own are most like."""
    columns, seen = [Column() for _ in range(width)], [Counter[Hashable]() for _ in range(width)]

    def fit(cells: list[Cell], places: tuple[int, ...]) -> float:
        return sum(
            log((seen[at][trait] + 0.1) / (len(columns[at].cells) + 1))
            for cell, at in zip(cells, places, strict=True)
            for trait in _traits(cell)
        )

    for number, cells in sorted(group.items(), key=lambda each: -len(each[1])):
        choices = _kept_places(cells, width) or [*combinations(range(width), len(cells))]
        places = max(choices, key=lambda each: fit(cells, each)) if len(choices) > 1 else choices[0]
        for cell, at in zip(cells, places, strict=True):
            columns[at].cells[number] = cell
            seen[at].update(_traits(cell))
    return columns


def _kept_places(cells: list[Cell], width: int) -> list[tuple[int, ...]]:
    """Return the cells' places as the one choice, if the record has an empty element for each it lacks."""
    elements = [cell.element for cell in cells]
    first = elements[0]
    if len(cells) == width or first is None or first.parent is None:
        return []
    alike = [
        each
        for each in first.parent.children
        if isinstance(each, Element) and each.tag == first.tag and each.attr("class") == first.attr("class")
    ]
    filled = [at for at, each in enumerate(alike) if each in elements]
    return [tuple(filled)] if len(alike) == width and len(filled) == len(cells) else []


def _traits(cell: Cell) -> tuple[Hashable, ...]:
    length = len(cell.text).bit_length()
    has_digits = any(map(str.isdecimal, cell.text))
    words = ("first", cell.text.partition(" ")[0]), ("text", cell.text)
    return cell.kind, (cell.kind, has_digits), length, ("about", length // 2), *words


def _merged(columns: list[Column]) -> list[Column]:
    """Merge the columns that are alike and that no record has both of, the likeliest pair first."""
    columns = sorted(columns, key=lambda each: -len(each.cells))[: 2 * MAX_COLUMNS]
    by_identity: defaultdict[Hashable, list[Column]] = defaultdict(list)
    for column in columns:
        by_identity[_identity(column.first)].append(column)
    pairs = [
        (likeness, one, other)
        for group in by_identity.values()
        for one, other in combinations(group, 2)
        if one.cells.keys().isdisjoint(other.cells) and (likeness := _likeness(one, other)) >= _MIN_LIKENESS
    ]
    merged_into: dict[Column, Column] = {}
    for _, one, other in sorted(pairs, key=itemgetter(0), reverse=True):
        while one in merged_into or other in merged_into:
            one, other = merged_into.get(one, one), merged_into.get(other, other)
        if one.cells.keys().isdisjoint(other.cells):
            fuller, rest = (one, other) if len(one.cells) >= len(other.cells) else (other, one)
            fuller.cells.update(rest.cells)
            fuller.is_joined |= rest.is_joined
            merged_into[rest] = fuller
    return [column for column in columns if column not in merged_into]


def _likeness(one: Column, other: Column) -> float:
    """Return how surely two columns are one field. From 1 on, something besides their markup says so."""
    first, second = one.first, other.first
    if first.itemprop and second.itemprop:
        return 2.0 if first.itemprop == second.itemprop else 0.0
    if first.label or second.label:
        return 2.0 if _are_one_label(first, second) else 0.0
    markup = _overlap(_near_classes(first), _near_classes(second))
    tags = _overlap(*({(step.tag,) for step in cell.path[1:]} for cell in (first, second)))
    wrappers = _overlap(*({*cell.path[:-1]} for cell in (first, second)))
    likeness = 0.6 * markup + 0.2 * tags + 0.2 * wrappers - 0.2 * abs(one.position - other.position)
    if first.link and second.link and [] != _path_to_link(first) == _path_to_link(second):
        likeness += _SAME_LINK
    is_telling = first.kind in (ValueKind.PRICE, ValueKind.DATE, ValueKind.IMAGE) or first.heading
    is_same_kind = first.kind is second.kind and bool(first.heading) == bool(second.heading)
    if first.place or (is_telling and is_same_kind):
        return 1 + likeness
    return likeness if is_same_kind else likeness - 0.3


def _are_one_label(first: Cell, second: Cell) -> bool:
    """Whether they are "Category" and "Categories", say, or a price and the same price after "Now"."""
    if first.kind is second.kind is ValueKind.PRICE and not (first.label and second.label):
        return first.path[-1:] == second.path[-1:] or first.is_old
    shorter, longer = sorted((first.label.casefold(), second.label.casefold()), key=len)
    return shorter == longer or (bool(shorter) and longer in (f"{shorter}s", f"{shorter[:-1]}ies"))


def _path_to_link(cell: Cell) -> list[Step]:
    tags = [step.tag for step in cell.path]
    return [*cell.path[1 : tags.index("a") + 1]]


def _near_classes(cell: Cell) -> set[Hashable]:
    """Return the classes of the innermost element that has any, or else the cell's own tag."""
    classes = next((step.classes for step in reversed(cell.path[1:][-_NEAR:]) if step.classes), ())
    # The first is the one that names it, as a rule; the others say how it is.
    return {*classes, *((name, "first") for name in classes[:1])} or {step.tag for step in cell.path[-1:]}


def _overlap(one: Set[Hashable], other: Set[Hashable]) -> float:
    return 2 * len(one & other) / (len(one) + len(other)) if one or other else 1.0


def _without_repeats(columns: list[Column], count: int) -> list[Column]:
    """Drop the columns that are the same in every record, and those that only repeat another."""
    kept: list[Column] = []
    for column in sorted(columns, key=lambda each: (-len(each.cells), not each.first.heading, each.position)):
        is_constant = len({*column.texts}) == 1 and (len(column.cells) == count or _is_filler(column))
        if not is_constant and len(kept) < MAX_COLUMNS and not any(_repeats(column, each) for each in kept):
            kept.append(column)
    return kept


def _is_filler(column: Column) -> bool:
    """Whether it is a word between two values, such as "by", and no badge with an element of its own."""
    cell = column.first
    is_between = cell.element is not None and cell.element.select_one("a, span, time") is not None
    return is_between and cell.text.islower() and " " not in cell.text and not (cell.attribute or cell.label)


def _repeats(column: Column, other: Column) -> bool:
    """Whether it says what the other does, as a copy for small screens would. What has a name is no copy."""
    if column.first.place != other.first.place or column.first.label not in ("", other.first.label):
        return False
    return all(at in other.cells and other.cells[at].text == cell.text for at, cell in column.cells.items())
