"""The numpy form of COUNTIFS and its kin: one `bincount`, however many criteria are asked."""

import math
import re

import numpy as np
from numpy.typing import NDArray

from sheetgen.live.formula.cells import Numbers, Values, folded, is_empty, is_error, mapped, numbers

# Whole numbers only: ">=0.5" counts nothing where the decimal sign is a comma.
COMPARISON = re.compile(r"([<>]=?|=|<>)(-?\d{1,15})")
FILLED = "<>"  # of typed cells only: programs disagree on a formula that gives an empty text
_COMPARE = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "=": np.equal,
    "<>": np.not_equal,  # true of text and of empty cells
}

_Codes = NDArray[np.intp]


def count_where(*ranges_and_criteria: Values, weights: Values | None = None) -> Numbers:
    """How many positions meet every criterion, or the sum of their `weights`."""
    found: _Codes = np.zeros((), dtype=np.intp)
    wanted: _Codes = np.zeros((), dtype=np.intp)
    bins = 1
    for cells, criteria in zip(ranges_and_criteria[::2], ranges_and_criteria[1::2], strict=True):
        cell_codes, criterion_codes, size = _encode(cells, criteria)
        found, wanted = found * size + cell_codes, wanted * size + criterion_codes
        bins *= size
    addends = None
    if weights is not None:
        found, addends = np.broadcast_arrays(found, numbers(weights, text=0))
        addends = addends.ravel()
    range_count = math.prod(found.shape[:-1])
    first_bin = bins * np.arange(range_count).reshape((*found.shape[:-1], 1))
    totals = np.bincount((first_bin + found).ravel(), addends, minlength=range_count * bins)
    counts = totals[first_bin + wanted].astype(float)
    for criteria in ranges_and_criteria[1::2]:
        counts = np.where(is_error(criteria), np.nan, counts)
    return np.asarray(counts[..., 0])


def _encode(cells: Values, criteria: Values) -> tuple[_Codes, _Codes, int]:
    """Number the distinct criteria from 1. A cell takes the number of the one it meets, or 0."""
    if criteria.size == 1 and (comparison := COMPARISON.fullmatch(str(criteria.item()))):
        meets = _COMPARE[comparison[1]](numbers(cells, empty=np.nan), int(comparison[2]))
        return meets.astype(np.intp), np.ones(criteria.shape, dtype=np.intp), 2

    if criteria.size == 1 and criteria.item() == FILLED:
        return (~is_empty(cells)).astype(np.intp), np.ones(criteria.shape, dtype=np.intp), 2

    # An empty cell asks for 0, and an empty text for empty cells too. formualizer differs on both.
    codes: dict[object, int] = {}

    def asked(value: object) -> int:
        return codes.setdefault(folded(0.0 if value is None else value), len(codes) + 1)

    wanted = mapped(asked, criteria, np.intp)
    found = mapped(lambda v: codes.get(folded("" if v is None else v), 0), cells, np.intp)
    return found, wanted, len(codes) + 1
