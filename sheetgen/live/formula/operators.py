"""The spreadsheet's operators, with their numpy forms."""

from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec import Struct

from sheetgen.live.formula.cells import Values, coded, each, folded, logical, operands, texts

_SAME = 2.0**-48  # LibreOffice takes closer numbers for equal, and Excel compares 15 digits


class Operator(Struct, frozen=True):
    symbol: str
    precedence: int
    compute: Callable[[Values, Values], Values]
    compares: bool = False
    is_firm: bool = False  # see `firm`


def _arithmetic(symbol: str, precedence: int, ufunc: np.ufunc) -> Operator:
    def compute(left: Values, right: Values) -> Values:
        result = ufunc(operands(left), operands(right))
        return np.where(np.isfinite(result), result, np.nan)

    return Operator(symbol, precedence, compute)


def _comparison(symbol: str, ufunc: np.ufunc) -> Operator:
    def compute(left: Values, right: Values) -> Values:
        order = _order(left, right)
        return logical(ufunc(order, 0), order)

    return Operator(symbol, 1, compute, compares=True)


def _order(left: Values, right: Values) -> Values:
    """Negative where `left` comes first, 0 where they are equal, and NaN for an error.

    Any text comes after any number. An empty cell is 0 beside a number, and "" beside a text.
    """
    if left.dtype != object and right.dtype != object:
        return _gap(left, right)
    sides = [coded(side) if side.dtype == object else ([], side) for side in (left, right)]
    words = {folded(value) for values, _ in sides for value in values if isinstance(value, str)}
    ranks = {word: rank for rank, word in enumerate(sorted({"", *words}), 1)}

    def ranked(values: list[Any], codes: Values) -> tuple[Values, Values]:
        """A rank is 0 for a number, and -1 for an empty cell."""
        if not values:  # all numbers, which stand for themselves
            return np.zeros(codes.shape, int), codes
        own = [0 if type(v) is float else -1 if v is None else ranks[folded(v)] for v in values]
        amounts = [value if type(value) is float else 0.0 for value in values]
        return np.array(own)[codes], np.array(amounts)[codes]

    (one, first), (other, second) = (ranked(*side) for side in sides)
    if one.all() and other.all() and words:  # no number
        return np.asarray(abs(one).astype(np.int32) - abs(other).astype(np.int32))
    gap = _gap(first, second)
    by_text = np.where((one != 0) & (other != 0), abs(one) - abs(other), one - other)
    return np.where((np.maximum(one, other) > 0) & ~np.isnan(gap), by_text, gap)


def _gap(left: Values, right: Values) -> Values:
    gap = left - right
    return np.where(abs(gap) < _SAME * np.minimum(abs(left), abs(right)), 0.0, gap)


def _join(left: str | float, right: str | float) -> str | float:
    return left + right if isinstance(left, str) and isinstance(right, str) else np.nan


EQUAL = _comparison("=", np.equal)
UNEQUAL = _comparison("<>", np.not_equal)
LESS = _comparison("<", np.less)
AT_MOST = _comparison("<=", np.less_equal)
GREATER = _comparison(">", np.greater)
AT_LEAST = _comparison(">=", np.greater_equal)
JOIN = Operator("&", 2, lambda left, right: each(_join, texts(left), texts(right)))
ADD = _arithmetic("+", 3, np.add)
SUBTRACT = _arithmetic("-", 3, np.subtract)
MULTIPLY = _arithmetic("*", 4, np.multiply)
DIVIDE = _arithmetic("/", 4, np.divide)
POWER = _arithmetic("^", 5, np.power)
