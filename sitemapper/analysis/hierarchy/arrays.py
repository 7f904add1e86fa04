"""Grouping and looking up in columns, as a large site has millions of links."""

from collections.abc import Hashable, Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Column: TypeAlias = NDArray[Any]
# By name, a value for each candidate.
Features: TypeAlias = dict[str, Column]


def pair(first: Column | int, second: Column | int) -> Column:
    """Pack two numbers that are not negative into one sortable key."""
    return np.asarray(first, np.int64) << 32 | second


def unpair(keys: Column) -> tuple[Column, Column]:
    return (keys >> 32).astype(np.int32), keys.astype(np.int32)


def numbered(keys: Column) -> Column:
    """Replace each key with the number of its group, counting from 0 in the order of the keys."""
    order = np.argsort(keys)
    numbers = np.empty(len(keys), np.int32)
    numbers[order] = np.cumsum(_starts(keys[order]), dtype=np.int32) - 1
    return numbers


def numbers_of(names: Iterable[Hashable]) -> Column:
    """Replace each name with a number, counting from 0 in the order in which they first come."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int32)


def distinct(keys: Column) -> Column:
    keys = np.sort(keys)
    kept: Column = keys[_starts(keys)]
    return kept


def totals(groups: Column, values: Column | None = None, size: int = 0) -> Column:
    """Return, by group, the sum of its values, or without *values* its size."""
    return np.bincount(groups, values, max(size, 1)).astype(np.float32)


def means(groups: Column, values: Column, size: int = 0) -> Column:
    return share(totals(groups, values, size), totals(groups, None, size))


def count_distinct(groups: Column, members: Column, size: int = 0) -> Column:
    return totals(unpair(distinct(pair(groups, members)))[0], None, size)


def share(part: Column, whole: Column | int) -> Column:
    ratio: Column = (part / np.maximum(whole, 1)).astype(np.float32)
    return ratio


def ranks(groups: Column, scores: Column) -> Column:
    """Return each row's rank in its group, from 0 for the highest score. The earlier row wins a tie."""
    # Floats that are not negative sort as their bits do.
    order = np.argsort(pair(groups, 0x7FFFFFFF - scores.astype(np.float32).view(np.int32)), kind="stable")
    places = np.arange(len(order), dtype=np.int32)
    found = np.empty(len(order), np.int32)
    found[order] = places - np.maximum.accumulate(places * _starts(groups[order]))
    return found


class Table:
    """Values by key, and *default* for any other key. A key that comes twice has the sum of its values."""

    def __init__(self, keys: Column, values: Column | None = None, default: float = 0) -> None:
        order = np.argsort(keys)
        keys = keys[order]
        starts = np.flatnonzero(_starts(keys))
        values = np.ones(len(keys), np.float32) if values is None else values[order]
        self.keys = keys[starts]
        self.values = np.add.reduceat(values, starts, dtype=values.dtype) if len(keys) else values
        self._default = np.asarray(default, values.dtype)

    def __getitem__(self, keys: Column) -> Column:
        if not len(self.keys):
            return np.full(len(keys), self._default)
        places = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.where(self.keys[places] == keys, self.values[places], self._default)


def _starts(ordered: Column) -> Column:
    starts = np.ones(len(ordered), bool)
    starts[1:] = ordered[1:] != ordered[:-1]
    return starts
