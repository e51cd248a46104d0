"""Formulas that rely on the order of a column. Its first axis runs down the sheet."""

from functools import cached_property

import numpy as np

from sheetgen.live.formula.cells import Numbers, Values, numbers
from sheetgen.live.formula.expression import Axis, Block, Dim, Expr, Index, Ref, index, union
from sheetgen.live.formula.functions import IF


def neighbours(column: Block, rows: int) -> tuple[Ref, Ref]:
    """Of its first `rows`: the range without the last, and the range without the first."""
    (down,), pair = column.axes, Axis("pair of rows", rows - 1)
    upper, lower = (column.at(down, index(np.arange(pair.size) + k, pair)) for k in (0, 1))
    return upper.over(pair), lower.over(pair)


def but_last(column: Block) -> Ref:
    """Its range without the last row, as the bins of a FREQUENCY that has a count for each row."""
    (axis,) = column.axes
    rest = Axis("bin", max(axis.size - 1, 1))
    return column.at(axis, index(range(rest.size), rest)).over(rest)


class Below(Expr, frozen=True):
    """The cell one row down. Under the last row, it is empty."""

    column: Block

    @property
    def dims(self) -> tuple[Dim, ...]:
        return self.column.dims

    @cached_property
    def ref(self) -> Ref:
        down, *across = self.column.ref.indexes
        return Ref(self.column, (Index(down.dims, down.positions + 1), *across))

    @staticmethod
    def compute(column: Values) -> Values:
        return np.append(column[1:], np.array([None]))


class Running(Expr, frozen=True):
    """A sum from the bottom up, anew from each row where `restart` holds.

    Only a whole block. The cell under it is empty, or 0. With `restart`, which runs down alone,
    there may be several columns.
    """

    term: Expr
    restart: Expr | None = None

    @property
    def dims(self) -> tuple[Dim, ...]:
        return union([self.restart.dims if self.restart is not None else (), self.term.dims])

    def step(self, column: Block) -> Expr:
        """The formula of each cell of `column`, which holds these sums."""
        below = Below(column)
        return (below if self.restart is None else IF(self.restart, 0, below)) + self.term

    @staticmethod
    def compute(terms: Values, restarts: Values) -> Numbers:
        starts = np.flatnonzero(restarts.reshape(len(restarts), -1)[::-1, 0])
        parts = np.split(numbers(terms)[::-1], starts)
        return np.concatenate([part.cumsum(axis=0) for part in parts])[::-1]


class Frequency(Expr, frozen=True):
    """How many of a range's numbers are at most each bin, and over the bin before.

    The bins are distinct and rising, and the counts are one more: the last is over every bin.
    Along an axis it is a whole block, and one array formula; along a span, part of a formula.
    """

    data: Expr
    bins: Expr
    along: Dim

    @property
    def dims(self) -> tuple[Dim, ...]:
        return (self.along,)

    @staticmethod
    def compute(data: Values, bins: Values) -> Numbers:
        values = numbers(data, empty=np.nan)
        values = np.sort(values[~np.isnan(values)])
        reached = np.searchsorted(values, numbers(bins), side="right")
        return np.diff(reached, prepend=0.0, append=len(values))


def spelt_out(block: Block) -> Expr:
    """The formula of each of its cells."""
    assert isinstance(block.content, Expr)
    return block.content.step(block) if isinstance(block.content, Running) else block.content
