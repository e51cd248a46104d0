"""How many positives and negatives lie at each threshold, from the lowest up.

Sorting by formula takes quadratic time, so the thresholds may be given values instead.
"""

import numpy as np
from msgspec import Struct

from sheetgen.live.formula.cells import numbers
from sheetgen.live.formula.columns import Below, Frequency, but_last, neighbours
from sheetgen.live.formula.evaluator import Evaluator
from sheetgen.live.formula.expression import (
    Axis,
    Block,
    Expr,
    Span,
    Words,
    given,
    let,
    numbered,
)
from sheetgen.live.formula.functions import (
    COUNT,
    COUNTIF,
    IF,
    IFERROR,
    ISNUMBER,
    LOOKUP,
    MAX,
    MIN,
    OR,
    SMALL,
    SUMPRODUCT,
)

_ABOVE_ALL = "+∞"  # any text is greater than any number
_LEAST_GAP = 1e-14  # of a score: what reading leaves between two
_NEXT_TO_ZERO = 1e-305
_MAGNIFIED = 1e200  # some engines' lookups take numbers less than 1e-12 apart for equal


class Thresholds(Struct, frozen=True):
    """The last row is above every score."""

    axis: Axis
    rank: Block
    values: Block
    positives: Block  # with just this score; where rows repeat a score, in the last of them
    negatives: Block
    strays: Expr | None = None  # 1 if a score equals none of the given thresholds
    stepwise: bool = True  # each step has a column; or else the sums work it out over ranges

    @property
    def are_given(self) -> bool:
        return self.strays is not None


def sorted_live(scores: Expr, positives: Expr, negatives: Expr) -> Thresholds:
    """A row for each item, so that any edit is followed."""
    (items,) = scores.dims
    axis = Axis("threshold", items.size + 1)
    rank, n = numbered("rank", axis), COUNT(scores)
    beyond = OR(Below(rank).eq(""), n.eq(0))
    values = let("threshold", IF(beyond, Words(_ABOVE_ALL), SMALL(scores, MIN(rank, n))))

    def count(side: Expr) -> Block:
        return let("at threshold", IF(values.eq(Below(values)), 0, COUNTIF(side, values)))

    return Thresholds(axis, rank, values, count(positives), count(negatives))


def sorted_once(scores: Expr, positives: Expr, negatives: Expr) -> Thresholds:
    """A row for each score that the items have now."""
    found = numbers(Evaluator().values(scores), empty=np.nan)
    distinct = sorted(set(found[~np.isnan(found)].tolist()))
    if len(distinct) < 2:  # `_strays` needs two
        distinct = sorted({*distinct, 0.0, 1.0})
    axis = Axis("threshold", len(distinct) + 1)
    rank = numbered("rank", axis)
    values = given("threshold", [*distinct, _ABOVE_ALL], axis)

    def count(side: Expr) -> Block:
        return let("at threshold", Frequency(side, but_last(values), axis))

    strays = _strays(scores, values)
    return Thresholds(axis, rank, values, count(positives), count(negatives), strays)


def _strays(scores: Expr, values: Block) -> Expr:
    """As many scores are at most a threshold as are under the next, unless one lies between."""
    (axis,) = values.axes
    rows = axis.size - 1  # the last is above every score
    low, high = neighbours(values, rows)
    under = high * (1 - ((high > 0) - 0.5) * _LEAST_GAP) - _NEXT_TO_ZERO
    counts = Span(Axis("count", rows))
    between = SUMPRODUCT((Frequency(scores, low, counts) - Frequency(scores, under, counts)) ** 2)
    first, last = values.at(axis, 0), values.at(axis, rows - 1)
    found = IF(OR(between > 0, MIN(scores, first) < first, MAX(scores, last) > last), 1, 0)
    return IF(COUNT(scores).eq(0), 0, found)


def looked_up(score: Expr, values: Block, rows: Block, otherwise: int) -> tuple[Block, Expr]:
    """A column to search the thresholds in, and the one of `rows` that a score then finds."""
    steps = let("magnified", IF(ISNUMBER(values), values * _MAGNIFIED, ""))
    return steps, IFERROR(LOOKUP(score * _MAGNIFIED, steps.whole(), rows.whole()), otherwise)
