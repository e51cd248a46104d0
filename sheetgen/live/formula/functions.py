"""The spreadsheet functions that we use, each as its numpy form."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from sheetgen.live.formula.cells import (
    Numbers,
    Values,
    choose,
    each,
    folded,
    is_empty,
    is_error,
    is_number,
    logical,
    mapped,
    numbers,
    operands,
    texts,
)
from sheetgen.live.formula.counting import count_where
from sheetgen.live.formula.expression import Function
from sheetgen.live.formula.signatures import (
    ANY_TEXT,
    FRACTION,
    INEXACT,
    NUMBER,
    TRUTH,
    Sorts,
    Takes,
    computed,
    picked,
)


def declare(
    *takes: Takes | int, repeats: int = 0, gives: Sorts | Callable[..., Sorts] = computed
) -> Callable[[Callable[..., Values]], Function]:
    """Turn a numpy form into the spreadsheet function of the same name."""
    return lambda compute: Function(compute.__name__, compute, takes, gives, repeats)


@declare(Takes.CONDITION, Takes.ANYTHING, Takes.ANYTHING, gives=lambda _, then, other: then | other)
def IF(condition: Values, then: Values, otherwise: Values) -> Values:
    holds = numbers(condition)
    return choose(np.isnan(holds), holds, choose(holds != 0, then, otherwise))


@declare(Takes.ANYTHING, Takes.ANYTHING, gives=frozenset.union)
def IFERROR(value: Values, otherwise: Values) -> Values:
    return choose(is_error(value), otherwise, value)


@declare(Takes.COMPARISON, repeats=1, gives=TRUTH)
def AND(*conditions: Values) -> Values:
    return logical(reduce(np.logical_and, conditions, np.array(True)), *conditions)


@declare(Takes.COMPARISON, repeats=1, gives=TRUTH)
def OR(*conditions: Values) -> Values:
    return logical(reduce(np.logical_or, conditions, np.array(False)), *conditions)


@declare(Takes.VALUE, gives=TRUTH)
def ISNUMBER(value: Values) -> Values:
    return logical(is_number(value) & ~is_error(value))


@declare(Takes.VALUE, gives=TRUTH)
def ISTEXT(value: Values) -> Values:
    return logical(~is_number(value) & ~is_empty(value))


@declare(Takes.ANYTHING, gives=picked)
def N(value: Values) -> Values:
    return numbers(value, text=0)


@declare(Takes.NUMBER, gives=picked)
def ABS(value: Values) -> Values:
    return np.abs(operands(value))


@declare(Takes.NUMBER, gives=NUMBER)
def SIGN(value: Values) -> Values:
    return np.sign(operands(value))


@declare(Takes.NUMBER, gives=INEXACT)
def SQRT(value: Values) -> Values:
    return np.sqrt(operands(value))


@declare(Takes.NUMBER, Takes.WHOLE, gives=FRACTION)
def ROUND(value: Values, digits: Values) -> Values:
    number, scale = operands(value), 10 ** operands(digits)
    # Halves go away from zero, 0.285 too, though its float is a hair below the half.
    rounded: Numbers = np.floor(np.abs(number) * scale * (1 + 1e-15) + 0.5)
    return np.asarray(np.sign(number) * rounded / scale + 0.0)


@declare(Takes.NUMBER, gives=NUMBER)
def INT(value: Values) -> Values:
    return np.floor(operands(value))


@declare(Takes.TEXT, Takes.TEXT, gives=TRUTH)
def EXACT(left: Values, right: Values) -> Values:
    return logical(np.asarray(texts(left) == texts(right)), left, right)


@declare(Takes.NUMBER, Takes.WHOLE, 1, gives=ANY_TEXT)
def FIXED(value: Values, digits: Values, _no_thousands: Values) -> Values:
    def write(number: float, places: float) -> str | float:
        return number if np.isnan(number) else f"{number:.{max(int(places), 0)}f}"

    return each(write, ROUND.compute(value, digits), operands(digits))


@declare(Takes.TEXT, Takes.TEXT, Takes.TEXT, gives=ANY_TEXT)
def SUBSTITUTE(text: Values, old: Values, new: Values) -> Values:
    def substitute(source: Any, one: Any, other: Any) -> object:
        if not all(isinstance(part, str) for part in (source, one, other)):
            return np.nan
        return source.replace(one, other) if one else source

    return each(substitute, *map(texts, (text, old, new)))


def _total(term: Callable[[Values], Values], lists: tuple[Values, ...]) -> Values:
    return np.asarray(sum(term(cells).sum(axis=-1, dtype=float) for cells in lists))


@declare(Takes.LIST, repeats=1)
def SUM(*lists: Values) -> Values:
    return _total(N.compute, lists)


@declare(Takes.LIST, repeats=1)
def SUMSQ(*lists: Values) -> Values:
    return _total(lambda cells: N.compute(cells) ** 2, lists)


@declare(Takes.LIST, repeats=1, gives=NUMBER)
def COUNT(*lists: Values) -> Values:
    return _total(ISNUMBER.compute, lists)


@declare(Takes.LIST, repeats=1, gives=NUMBER)
def COUNTA(*lists: Values) -> Values:
    return _total(lambda cells: ~is_empty(cells), lists)


@declare(Takes.LIST, repeats=1, gives=INEXACT)
def AVERAGE(*lists: Values) -> Values:
    return np.asarray(SUM.compute(*lists) / COUNT.compute(*lists))


@declare(Takes.LIST, gives=INEXACT)
def DEVSQ(cells: Values) -> Values:
    deviations = N.compute(cells) - AVERAGE.compute(cells)[..., np.newaxis]
    squares = np.where(is_number(cells), deviations**2, 0).sum(axis=-1)
    return np.where(COUNT.compute(cells) > 0, squares, np.nan)


@declare(Takes.LIST, gives=INEXACT)
def STDEV(cells: Values) -> Values:
    return np.asarray(np.sqrt(DEVSQ.compute(cells) / (COUNT.compute(cells) - 1)))


@declare(Takes.RANGE, Takes.RANGE)
def SUMXMY2(first: Values, second: Values) -> Values:
    """Excel passes over gaps, and LibreOffice does not."""
    gaps = numbers(first, empty=np.nan) - numbers(second, empty=np.nan)
    return np.asarray((gaps**2).sum(axis=-1))


def _extreme(pick: np.ufunc, worst: float, lists: tuple[Values, ...]) -> Values:
    bests = (pick.reduce(numbers(cells, text=worst, empty=worst), axis=-1) for cells in lists)
    best = reduce(pick, bests)
    return np.where(best == worst, 0.0, best)


@declare(Takes.LIST, repeats=1, gives=picked)
def MAX(*lists: Values) -> Values:
    return _extreme(np.maximum, -np.inf, lists)


@declare(Takes.LIST, repeats=1, gives=picked)
def MIN(*lists: Values) -> Values:
    return _extreme(np.minimum, np.inf, lists)


@declare(
    Takes.ARRAY,
    repeats=1,
)
def SUMPRODUCT(*ranges: Values) -> Values:
    # einsum never builds the array of products, which may be items × labels × labels.
    subscripts = ",".join(["...i"] * len(ranges)) + "->..."
    return np.asarray(np.einsum(subscripts, *map(N.compute, ranges)))


@declare(Takes.COLUMN, gives=NUMBER)
def ROWS(column: Values) -> Values:
    return np.full(column.shape[:-1], float(column.shape[-1]))


@declare(Takes.RANGE, Takes.CRITERION, gives=NUMBER)
def COUNTIF(cells: Values, criterion: Values) -> Values:
    return count_where(cells, criterion)


@declare(Takes.RANGE, Takes.CRITERION, repeats=2, gives=NUMBER)
def COUNTIFS(*ranges_and_criteria: Values) -> Values:
    return count_where(*ranges_and_criteria)


@declare(Takes.RANGE, Takes.CRITERION, Takes.RANGE, gives=lambda *sorts: computed(sorts[2]))
def SUMIF(cells: Values, criterion: Values, addends: Values) -> Values:
    return count_where(cells, criterion, weights=addends)


@declare(Takes.RANGE, Takes.RANGE, Takes.CRITERION, repeats=2, gives=lambda x, *_: computed(x))
def SUMIFS(addends: Values, *ranges_and_criteria: Values) -> Values:
    return count_where(*ranges_and_criteria, weights=addends)


@declare(Takes.LINE, Takes.WHOLE, gives=lambda cells, _: cells)
def INDEX(cells: Values, position: Values) -> Values:
    wanted = operands(position)
    valid = (wanted >= 1) & (wanted < cells.shape[-1] + 1)
    found = np.take_along_axis(cells, np.where(valid, wanted - 1, 0).astype(np.intp), axis=-1)
    return np.where(valid, found, np.nan)[..., 0]


@declare(Takes.KEY, Takes.LINE, 0, gives=NUMBER)
def MATCH(value: Values, cells: Values, _exact: Values) -> Values:
    if value.dtype == cells.dtype == object:
        value = mapped(lambda v: "" if v is None else folded(v), value)
        cells = mapped(folded, cells)
    if cells.size == cells.shape[-1]:  # one list for all the values
        places = dict(zip(cells.ravel().tolist()[::-1], range(cells.size, 0, -1), strict=True))
        return mapped(lambda v: places.get(v, np.nan), value[..., 0], float)
    same = np.asarray(cells == value)
    return np.where(same.any(axis=-1), same.argmax(axis=-1) + 1.0, np.nan)


@declare(Takes.NUMBER, Takes.LINE, Takes.LINE, gives=lambda *sorts: sorts[2])
def LOOKUP(value: Values, ascending: Values, results: Values) -> Values:
    """In one range, whatever the position of the formula."""
    steps = numbers(ascending).reshape(ascending.shape[-1])
    wanted = numbers(value, empty=np.nan)
    reached = np.searchsorted(steps, wanted, side="right")
    return INDEX.compute(results, np.where(np.isnan(wanted), 0.0, reached))


@declare(Takes.RANGE, Takes.WHOLE, gives=picked)
def LARGE(cells: Values, rank: Values) -> Values:
    # NaN sorts last, so a rank past the last number is an error, as it should be.
    found = INDEX.compute(-np.sort(-numbers(cells, empty=np.nan), axis=-1), rank)
    return np.where(is_error(cells).any(axis=-1), np.nan, found)


@declare(Takes.RANGE, Takes.WHOLE, gives=picked)
def SMALL(cells: Values, rank: Values) -> Values:
    return LARGE.compute(cells, COUNT.compute(cells)[..., np.newaxis] + 1 - operands(rank))


@declare(Takes.RANGE, gives=INEXACT)
def MEDIAN(cells: Values) -> Values:
    middle = (COUNT.compute(cells)[..., np.newaxis] + 1) / 2
    above, below = (LARGE.compute(cells, rank(middle)) for rank in (np.floor, np.ceil))
    return np.asarray((above + below) / 2)
