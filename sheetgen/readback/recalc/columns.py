"""The values that long columns are taken to hold, as codes, by which equal rows are soon found."""

from collections.abc import Iterable
from functools import cache
from operator import itemgetter
from types import NoneType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sheetgen.readback.recalc.cells import CellValues, same_value

ColumnKey = tuple[str, int]  # its sheet and its number
Integers = NDArray[np.int64]
_TYPABLE = {float, int, str, NoneType}


class CodedColumns:
    def __init__(self, values: CellValues) -> None:
        self._source, self._codes = values, dict[object, int]()
        self.values: list[Any] = []  # by code; what cannot be typed, such as TRUE, is in a tuple
        self.codes = cache(self._encoded)  # by row number
        self._read: dict[ColumnKey, NDArray[np.bool_]] = {}

    def _encoded(self, column: ColumnKey) -> Integers:
        cells = [None, *map(itemgetter(column[1] - 1), self._source.sheets[column[0]])]
        if not _TYPABLE.issuperset(map(type, cells)):  # or TRUE would equal 1
            cells = [cell if type(cell) in _TYPABLE else (cell,) for cell in cells]
        for value in set(cells).difference(self._codes):
            self._codes[value] = len(self.values)
            self.values.append(value)
        return np.fromiter(map(self._codes.__getitem__, cells), np.int64)

    def read(self, column: ColumnKey, rows: Integers) -> Integers:
        """Those cells will have to be confirmed. Raises LookupError beyond what is stored."""
        codes = self.codes(column)[rows]
        self._read.setdefault(column, np.zeros_like(self.codes(column), bool))[rows] = True
        return codes

    def confirmed_by(self, computed: CellValues) -> bool:
        """Whether all that was read is right, but for rounding. What is wrong is put right."""
        self._source, is_right = computed, True
        for column, is_read in self._read.items():
            old, new = self.codes(column), self._encoded(column)
            rows = np.flatnonzero(is_read & (old != new[: len(old)]))
            pairs = ((self.values[old[row]], self.values[new[row]]) for row in rows)
            if any(None in pair or not same_value(*pair) for pair in pairs):
                old[rows], is_right = new[rows], False
        return is_right


def kinds(columns: Iterable[Integers]) -> tuple[Integers, Integers]:
    """The first of each set of equal rows, and the number of each row's set."""
    key: Any = 0
    for codes in columns:
        if np.max(key) >> 31:
            key = np.unique(key, return_inverse=True)[1]
        key = key * (codes.max() + 1) + codes
    return np.unique(key, return_index=True, return_inverse=True)[1:]
