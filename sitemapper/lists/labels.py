"""The words by which a page itself labels its values, as in "Weight: 2 kg" or "3 bedrooms"."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, takewhile

from turbohtml import Element, Node

from sitemapper.lists.cells import Cell, Step
from sitemapper.lists.value_kinds import ValueKind, kind_of

_MAX_LENGTH = 40
_LABELLED = re.compile(r"([^\W\d][^:：]{0,30}?)\s*(?::\s|：)\s*(\S.{0,200})")
# Labels are few. There may be this many times as many as the fullest record has.
_MAX_VOCABULARY = 2

Markup = tuple[Step, ...]


def attach_labels(records: list[list[Cell]]) -> list[list[Cell]]:
    """Return the records without the cells that are labels, and with each label on its value.

    What looks like a label is one only if the same words stand in that place in much of the records.
    """
    texts: defaultdict[Markup, Counter[str]] = defaultdict(Counter)
    for cells in records:
        for markup, label in {(cell.path[-2:], _possible_label(cell)) for cell in cells}:
            texts[markup][label] += 1
    if labelling := {markup for markup, counts in texts.items() if _recur(counts)}:
        records = [_with_labels(cells, labelling) for cells in records]
    return _with_paired_labels(records)


def _with_paired_labels(records: list[list[Cell]]) -> list[list[Cell]]:
    """Attach the labels that nothing marks: in a list of pairs, the side that has the same few words."""
    lists: defaultdict[Markup, defaultdict[int, list[tuple[Cell, Cell]]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for number, cells in enumerate(records):
        for markup, pair in _pairs(cells):
            lists[markup][number].append(pair)
    labels: set[int] = set()
    for by_record in lists.values():
        pairs, fullest = (
            [each for own in by_record.values() for each in own],
            max(map(len, by_record.values())),
        )
        sides = (side for side in (0, 1) if _are_labels([pair[side] for pair in pairs], fullest))
        if fullest > 1 and len(by_record) > 1 and (side := next(sides, None)) is not None:
            for pair in pairs:
                pair[1 - side].label = pair[side].text
                labels.add(id(pair[side]))
    return [[cell for cell in cells if id(cell) not in labels] for cells in records] if labels else records


def _pairs(cells: list[Cell]) -> Iterator[tuple[Markup, tuple[Cell, Cell]]]:
    """Yield the neighbours that have an element to themselves, each with the markup of that element."""
    for one, other in pairwise(cells) if len(cells) > 2 else ():
        if one.element is None or other.element is None or one.place or one.label or other.label:
            continue
        shared = one.path[: sum(1 for _ in takewhile(bool, map(Step.__eq__, one.path[:-1], other.path)))]
        holder = [one.element, *one.element.ancestors][len(one.path) - len(shared)] if shared else None
        if (
            holder
            and len(shared) > 1
            and _without_spaces(holder.text) == _without_spaces(one.text + other.text)
        ):
            yield shared[-2:], (one, other)


def _without_spaces(text: str) -> str:
    return "".join(text.split())


def _are_labels(cells: list[Cell], fullest: int) -> bool:
    words = {cell.text for cell in cells}
    is_plain = all(cell.kind is ValueKind.TEXT and not cell.link for cell in cells)
    is_few = fullest <= len(words) <= min(_MAX_VOCABULARY * fullest, len(cells) / 2)
    return is_plain and is_few and max(map(len, words)) <= _MAX_LENGTH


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


def _with_labels(cells: list[Cell], labelling: set[Markup]) -> list[Cell]:
    values: list[Cell] = []
    label, scope, takes_text, is_term = "", list[Node](), False, False
    for cell in cells:
        own = _possible_label(cell) if cell.path[-2:] in labelling else ""
        if own and _is_label_alone(cell) and cell.element is not None:
            label, scope, takes_text = own, _scope_of(cell.element), True
            is_term = not _is_within(cell, scope)
        elif label and _is_within(cell, scope) and (takes_text or cell.link):
            values.append(replace(cell, label=label))
            # On a line, a label may have several links for its value, but only one text.
            takes_text = bool(cell.attribute) or is_term
            label = label if takes_text or cell.link else ""
        elif own and (found := _LABELLED.fullmatch(cell.text)):
            values.append(replace(cell, label=own, text=found[2], kind=kind_of(found[2])))
        else:
            label = ""
            values.append(cell)
    return values


def _scope_of(label: Element) -> list[Node]:
    """Return the elements that must hold a label's value: a label with an empty value takes no other."""
    term = label.closest("dt, th, td")
    if term is not None and term.text.strip() == label.text.strip():
        values = [
            *takewhile(_is_definition, (each for each in term.next_siblings if isinstance(each, Element)))
        ]
        return [*values] if term.tag == "dt" else [*values[:1]]
    # Its own element may hold the value too.
    length = len(re.split("(?<=[:：])", label.text.strip())[0])
    holder = next((each for each in (label, *label.ancestors) if len(each.text.strip()) > length), None)
    return [] if holder is None else [holder]


def _is_definition(node: Node) -> bool:
    return isinstance(node, Element) and node.tag in ("dd", "td")


def _is_within(cell: Cell, scope: list[Node]) -> bool:
    return cell.element is not None and not {*scope}.isdisjoint((cell.element, *cell.element.ancestors))
