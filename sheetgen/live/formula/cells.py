"""Arrays of cell values, and the coercions that spreadsheets apply to them.

An array is of floats, or of objects where it also holds text (str) or empty cells (None).
True and false are 1 and 0. An error value is NaN.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from itertools import count
from types import NoneType
from typing import Any

import numpy as np
from numpy.typing import NDArray

Values = NDArray[Any]
Numbers = NDArray[np.float64]

_WHOLE = re.compile(" *[-+]?[0-9]{1,15} *")
_FEW = 200  # numbers, which are then quicker to hash than to sort


def folded_case(word: str) -> str:
    """Texts that fold alike are equal in some program."""
    return unicodedata.normalize("NFKC", word).upper().casefold()


def each(function: Callable[..., object], *arrays: Values) -> Values:
    """Apply a Python function cell by cell."""
    return np.asarray(np.frompyfunc(function, len(arrays), 1)(*arrays), dtype=object)


def coded(values: Values) -> tuple[list[Any], NDArray[np.intp]]:
    """The distinct values, and the number of each cell's value among them."""
    if values.dtype != object and values.size > _FEW:
        distinct, found = np.unique(values.ravel(), return_inverse=True)
        return distinct.tolist(), found.reshape(values.shape)
    codes: dict[object, int] = defaultdict(count().__next__)
    found = np.fromiter(map(codes.__getitem__, values.ravel().tolist()), np.intp, values.size)
    return [*codes], found.reshape(values.shape)


def mapped(function: Callable[[Any], object], values: Values, dtype: type = object) -> Values:
    """`each`, with one call for each distinct value. Texts are met in reading order."""
    distinct, codes = coded(values)
    results: Values = np.fromiter(map(function, distinct), dtype, len(distinct))
    return results[codes.ravel()].reshape(values.shape)


def folded(value: Any) -> Any:
    """Spreadsheets ignore letter case, but in EXACT."""
    return value.casefold() if isinstance(value, str) else value


def as_cells(values: object) -> Values:
    if isinstance(values, np.ndarray) and values.dtype.kind in "fiub":
        return values.astype(float)
    cells = np.array(values, dtype=object)
    kinds = set(map(type, cells.ravel().tolist()))
    if kinds == {float}:
        return cells.astype(float)
    return cells if kinds <= {str, float, NoneType} else each(_as_cell, cells)


def _as_cell(value: Any) -> object:
    if value is None:
        return None
    return str(value) if isinstance(value, str) else float(value)


def is_number(cells: Values) -> NDArray[np.bool_]:
    """True of errors too, so that they reach the result."""
    if cells.dtype != object:
        return np.ones(cells.shape, dtype=bool)
    return np.asarray(np.equal(each(type, cells), np.array(float, dtype=object)))


def is_empty(cells: Values) -> NDArray[np.bool_]:
    return np.asarray(np.equal(cells, np.array(None)))


def is_error(cells: Values) -> NDArray[np.bool_]:
    return np.asarray(cells != cells)


def numbers(cells: Values, *, text: float = np.nan, empty: float = 0.0) -> Numbers:
    """By default, text is an error, and an empty cell is 0."""
    if cells.dtype != object:
        return cells
    return np.where(is_number(cells), cells, np.where(is_empty(cells), empty, text)).astype(float)


def operands(cells: Values) -> Numbers:
    """As arithmetic sees them: the text of a whole number is that number, in every locale."""
    result = numbers(cells)
    if cells.dtype == object and (unread := np.isnan(result)).any():
        result[unread] = mapped(_whole_number, cells[unread], float)
    return result


def _whole_number(text: object) -> float:
    return float(text) if isinstance(text, str) and _WHOLE.fullmatch(text) else np.nan


def texts(cells: Values) -> Values:
    return each(_as_text, cells)


def _as_text(value: Any) -> object:
    if value is None or isinstance(value, str):
        return value or ""
    if np.isnan(value):
        return np.nan
    if value % 1:
        raise ValueError(f"{value} as text depends on the program's locale: use FIXED")
    return str(int(value))


def logical(holds: NDArray[np.bool_], *operands: Values) -> Numbers:
    """1 or 0, unless an operand is an error."""
    result = np.asarray(holds, dtype=float)
    for operand in (operand for operand in operands if operand.dtype.kind != "i"):
        result = np.where(is_error(operand), np.nan, result)
    return result


def choose(condition: NDArray[np.bool_], then: Values, otherwise: Values) -> Values:
    """`np.where` that stays with floats, which are faster, when no text is picked."""
    if not condition.any():
        then = np.zeros(then.shape)
    elif condition.all():
        otherwise = np.zeros(otherwise.shape)
    return np.where(condition, then, otherwise)
