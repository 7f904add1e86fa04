"""Telling a price that no longer holds from the one beside it, where no `del` or style strikes it out."""

import re

from sitemapper.lists.cells import Cell, words_in
from sitemapper.lists.value_kinds import ValueKind, amount_of, is_bare_price

# In words that spaces part. A weaker word counts only beside "price".
_OLD_PRICE = re.compile(
    r"\b(?:old|was|strike\w*|compare|rrp|msrp|crossed|non sale)\b"
    r"|(?:old|was|original|regular|normal|list|retail|previous) ?price|price (?:original|regular|before)"
)
_REDUCED_PRICE = re.compile(r"\b(?:sale|reduced|special|discounted|now|new|current|final)\b")
_OTHER_PRICE = re.compile(r"unit|\bper\b|tax|vat|month|member|ship|deliver|sav|discount\b|\bmin")
# A price that is less than this share of another is more likely one for a unit or an instalment.
_MIN_REDUCED = 0.2
# A price and its old one are at most this many cells apart.
_MAX_DISTANCE = 4


def mark_old_prices(records: list[list[Cell]]) -> None:
    prices = [
        {at: cell for at, cell in enumerate(cells) if cell.kind is ValueKind.PRICE and not cell.attribute}
        for cells in records
    ]
    has_single = any(len(each) == 1 for each in prices)
    for cells, own in zip(records, prices, strict=True):
        for at, cell in own.items() if len(own) > 1 else ():
            beside = filter(None, map(own.get, range(at - _MAX_DISTANCE, at + _MAX_DISTANCE + 1)))
            cell.is_old |= any(_is_called_old(cell, each) for each in beside)
        for at in () if any(cell.is_old for cell in own.values()) else [at for at in own if at + 1 in own]:
            own[at].is_old = _is_reduced_to(own[at], own[at + 1], cells[at + 2 : at + 3], has_single)


def _is_called_old(cell: Cell, other: Cell) -> bool:
    """Whether it is the higher, and a class or a label calls it old."""
    said = (" ".join(words_in(each)) for each in (*_own_classes(cell, other), cell.label, cell.text))
    return amount_of(other.text) < amount_of(cell.text) and any(map(_OLD_PRICE.search, said))


def _is_reduced_to(cell: Cell, new: Cell, following: list[Cell], has_single: bool) -> bool:
    """Whether the price after it takes its place: a class says so, or other records have just one price."""
    if not all(is_bare_price(each.text) and not (each.label or each.place) for each in (cell, new)):
        return False
    said = " ".join(word for name in _own_classes(new, cell) for word in words_in(name))
    # Words that share its wrapper, such as "a month", make it another kind of price.
    wrapper = new.path[:-1]
    has_words = wrapper != cell.path[:-1] and any(each.path[: len(wrapper)] == wrapper for each in following)
    is_new = _REDUCED_PRICE.search(said) or (has_single and not (has_words or _OTHER_PRICE.search(said)))
    return bool(is_new) and _MIN_REDUCED * amount_of(cell.text) <= amount_of(new.text) < amount_of(cell.text)


def _own_classes(cell: Cell, other: Cell) -> list[str]:
    return [name for step in cell.path if step not in other.path for name in step.classes]
