"""A short array for each page of a site, without an object for each."""

from array import array
from collections.abc import Iterable
from typing import Generic, TypeVar

Number = TypeVar("Number", int, float)


class Rows(Generic[Number]):
    """All rows lie in one array. They start empty, and a row that is read is a copy."""

    def __init__(self, values: "array[Number]", count: int) -> None:
        self._values: array[Number] = values
        self._starts = array("I", [0]) * count
        self._ends = array("I", [0]) * count

    def __getitem__(self, row: int) -> "array[Number]":
        return self._values[self._starts[row] : self._ends[row]]

    def __setitem__(self, row: int, values: Iterable[Number]) -> None:
        self._starts[row] = len(self._values)
        self._values.fromlist(list(values))
        self._ends[row] = len(self._values)
