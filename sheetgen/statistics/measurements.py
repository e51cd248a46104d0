"""Numeric ratings taken as numbers, so that any value may be typed and none is a category."""

from sheetgen.live.formula.expression import Axis, Block, let
from sheetgen.live.formula.functions import (
    AND,
    AVERAGE,
    COUNT,
    DEVSQ,
    IF,
    ISNUMBER,
    MAX,
    MEDIAN,
    MIN,
    OR,
    SUM,
    SUMIF,
    SUMPRODUCT,
)
from sheetgen.statistics.alpha import Disagreement, ratio_distance

# Sums of squares this far below the squared ratings are what rounding leaves of a 0.
ROUNDING = 1e-24


class Ratings:
    """Variances read the `gaps` from the median, so that a far origin costs them no digit."""

    def __init__(self, cells: Block, item: Axis, annotator: Axis) -> None:
        self.cells, self.item, self.annotator = cells, item, annotator
        self.n_i = let("ratings", COUNT(cells.over(annotator)))
        self.median = let("median", IF(COUNT(cells.whole()).eq(0), 0, MEDIAN(cells.whole())))
        paired = AND(ISNUMBER(cells), self.n_i > 1)
        self.gaps = let("gaps", IF(paired, cells - self.median, ""))


class IntervalDistances:
    """Sums of squared differences come from variances, with no pair formed."""

    def __init__(self, ratings: Ratings) -> None:
        n_i, row, every = ratings.n_i, ratings.gaps.over(ratings.annotator), ratings.gaps.whole()
        pairable = let("pairable", SUMIF(n_i.whole(), ">1", n_i.whole()))
        self.sums = let("sum", IF(n_i < 2, 0, SUM(row)))
        self.mean = let("mean", SUM(self.sums.whole()) / MAX(pairable, 1))
        squares = DEVSQ(row) + n_i * (AVERAGE(row) - self.mean) ** 2
        self.squares = let("squares", IF(n_i < 2, 0, squares))
        self.variance = let("variance", SUM(self.squares.whole()) / MAX(pairable, 1))
        within = let("within", IF(n_i < 2, 0, 2 * n_i * DEVSQ(row) / (n_i - 1)))
        between = let("between", IF(n_i < 2, 0, self.squares + n_i * self.variance))
        largest, noise = (MAX(every) - MIN(every)) ** 2, ROUNDING * self.mean**2
        self.parts = Disagreement(n_i.whole(), pairable, within, between, largest, noise)


class RatioDistances:
    """No such shortcut exists: each rating is compared with every other."""

    def __init__(self, ratings: Ratings) -> None:
        n_i, own = ratings.n_i, ratings.cells
        row, every = own.over(ratings.annotator), own.whole()
        pairable = let("pairable", SUMIF(n_i.whole(), ">1", n_i.whole()))
        unpaired = OR(own.eq(""), n_i < 2)
        to_item = SUMPRODUCT(row.ne("") * ratio_distance(own, row))
        to_all = SUMPRODUCT(every.ne("") * (n_i.whole() > 1) * ratio_distance(own, every))
        self.to_item = let("distance to the item", IF(unpaired, 0, to_item))
        self.to_all = let("distance to all", IF(unpaired, 0, to_all))
        within = let("within", SUM(self.to_item.over(ratings.annotator)) / MAX(n_i - 1, 1))
        between = let("between", SUM(self.to_all.over(ratings.annotator)) / MAX(pairable, 1))
        highest, lowest = (end(ratings.gaps.whole()) + ratings.median for end in (MAX, MIN))
        largest = ratio_distance(highest, lowest)
        self.parts = Disagreement(n_i.whole(), pairable, within, between, largest)
