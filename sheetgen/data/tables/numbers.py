"""Columns read as numbers: scores, features, counts."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from sheetgen.data.cells import EXACT_DIGITS, parse_number, quoted, tidy
from sheetgen.data.tables.column import DataColumn
from sheetgen.errors import InputError
from sheetgen.locales import t

_PLAIN = re.compile(r"[0-9.e-]*")
_EITHER_WAY = re.compile(r"\s*[+−-]?[1-9]\d{0,2}([.,])\d{3}\s*")


def read_numbers(column: DataColumn) -> NDArray[np.float64]:
    """The column's numbers, with NaN for an empty cell, NA and the like, or a --missing value.

    Decimal commas and percentages are read. Text is refused with its cell.
    """
    if not (column.gaps or column.decimal) and _PLAIN.fullmatch("".join(column.cells)):
        with suppress(ValueError):  # of an empty cell, say
            if np.abs(plain := np.array(column.cells, np.float64)).max() <= 1e300:
                return plain + 0.0  # which makes 0 of -0
    check_decimal_mark([column])
    gaps = column.number_gaps
    numbers: dict[str, float] = {}
    for text, value in column.identities.items():
        if value in gaps:
            numbers[text] = np.nan
        elif not isinstance(value, str) and len(text) <= EXACT_DIGITS:  # so it was not rounded
            numbers[text] = value
        elif (number := parse_number(tidy(text).removesuffix("%"), column.decimal)) is not None:
            numbers[text] = number / 100 if "%" in text else number
        else:
            raise InputError(
                t("input.number.text", place=column.place_of(text), value=quoted(text))
            )
    return np.fromiter(map(numbers.__getitem__, column.cells), np.float64, len(column.cells))


def read_counts(column: DataColumn) -> NDArray[np.int64]:
    """The column's whole numbers from 0 up; a gap counts 0."""
    numbers = np.nan_to_num(read_numbers(column))
    wrong = np.flatnonzero((numbers < 0) | (numbers > 1e9) | (numbers % 1 != 0))
    if wrong.size:
        value = quoted(column.cells[wrong[0]])
        raise InputError(t("input.number.count", place=column.place(wrong[0]), value=value))
    return numbers.astype(np.int64)


def check_decimal_mark(columns: Sequence[DataColumn]) -> None:
    """Refuse 1,234 where nothing shows its comma to be decimal, and 1.234 beside decimal commas."""
    if any(column.decimal for column in columns):
        return
    decimal_marks: set[str] = set()
    doubtful: dict[str, tuple[DataColumn, str]] = {}
    for column in columns:
        for text, value in column.identities.items():
            if isinstance(value, str):
                continue
            if match := _EITHER_WAY.fullmatch(text):
                doubtful.setdefault(match[1], (column, text))
            elif (last := max(text.rfind("."), text.rfind(","))) >= 0:
                # A mark that comes twice groups thousands, so the other one is decimal.
                mark = text[last]
                decimal_marks.add(mark if text.count(mark) == 1 else ".,".replace(mark, ""))
    for mark, (column, text) in doubtful.items():
        if (decimal_marks or {"."}) != {mark}:
            place = column.place_of(text)
            raise InputError(t("input.number.thousands", place=place, value=quoted(text)))
