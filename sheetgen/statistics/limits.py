"""The bias of two instruments, and their limits of agreement (Bland and Altman 1986)."""

from collections.abc import Sequence

from sheetgen.live.formula.distributions import TDIST
from sheetgen.live.formula.expression import Axis, Expr, Source, firm, let
from sheetgen.live.formula.functions import (
    ABS,
    AND,
    AVERAGE,
    COUNT,
    IF,
    INDEX,
    ISNUMBER,
    LARGE,
    MAX,
    MIN,
    SQRT,
    STDEV,
    SUMPRODUCT,
)
from sheetgen.live.formula.ranges import holds_number
from sheetgen.statistics.confidence import Confidence
from sheetgen.statistics.sums import summed
from sheetgen.statistics.undefined import Guard, measure, unless
from sheetgen.statistics.wilson import Interval, bounded

_DEVIATIONS = 1.96  # either side of the bias, whatever the level of the intervals


class AgreementLimits:
    """Of each pair of columns, first minus second."""

    def __init__(self, first: Source, second: Source, item: Axis, confidence: Confidence) -> None:
        self.first, self.second = first, second
        both = AND(ISNUMBER(first), ISNUMBER(second))
        self.differences = let("difference", IF(both, first - second, ""))
        column = self.differences.over(item)
        self.n = n = let("bias_n", COUNT(column))
        self.total = let(
            "bias_total", summed(first.over(item).ne("") * 1 + second.over(item).ne("") > 0)
        )
        few = Guard(n < 2, "few_shared")
        bias = measure("bias", AVERAGE(column), few)
        self.sd = sd = let("s", unless(STDEV(column), few))
        self.t = let("t", unless(confidence.t(n - 1), few))

        def interval(name: str, value: Expr, variances: int) -> Interval:
            centre = bias if value is bias else measure(name, value, few, why=bias.why)
            margin = self.t * sd * SQRT(variances / n)
            return bounded(centre, centre - margin, centre + margin, few, why=bias.why)

        self.bias = interval("bias", bias, 1)
        self.lower = interval("lower_limit", bias - _DEVIATIONS * sd, 3)
        self.upper = interval("upper_limit", bias + _DEVIATIONS * sd, 3)
        constant = Guard(firm(sd <= 1e-9 * ABS(bias)), "same_difference")  # but for rounding
        self.p = measure("bias_p", TDIST(ABS(bias) * SQRT(n) / sd, n - 1, 2), few, constant)
        has_bias = firm(bias.ne(0))  # where all the differences are the same
        self.is_clear = IF(ISNUMBER(self.p), confidence.rejects(self.p), has_bias)


class Plot:
    """Each item's difference against its mean, and the ends of the three lines.

    One text among its numbers would make Excel number the points 1, 2, 3. So an item that lacks a
    rating is drawn over another: the last that has both.
    """

    def __init__(self, rows: Source, columns: Sequence[Source], dots: Sequence[Source]) -> None:
        """`columns` are one pair's two ratings and their difference, and `dots` those to draw."""
        first, second, differences = (column.whole() for column in columns)
        self.row = row = let("row", SUMPRODUCT(LARGE(holds_number(differences) * rows.whole(), 1)))
        mean = (INDEX(first, row) + INDEX(second, row)) / 2
        self.last_x = let("its mean", IF(row.eq(0), 0, mean))
        self.last_y = let("its difference", IF(row.eq(0), 0, INDEX(differences, row)))
        one, other, difference = dots
        self.x = let("mean", IF(difference.eq(""), self.last_x, (one + other) / 2))
        self.y = let("difference", IF(difference.eq(""), self.last_y, difference))
        self.ends = [extreme(self.x.whole()) for extreme in (MIN, MAX)]
