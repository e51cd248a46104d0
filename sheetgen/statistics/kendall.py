"""Kendall's W (Kendall and Babington Smith 1939), on the items that everyone rated.

Tied items share their mean rank. Dividing by the ranks' own spread is the correction for ties.
"""

from sheetgen.live.formula.expression import Block, Expr, Source, firm, let
from sheetgen.live.formula.functions import (
    AND,
    COUNTIF,
    COUNTIFS,
    DEVSQ,
    IF,
    ISNUMBER,
    SUM,
    SUMPRODUCT,
)
from sheetgen.statistics.categories import Categories, Labelled
from sheetgen.statistics.measurements import Ratings
from sheetgen.statistics.sums import summed
from sheetgen.statistics.undefined import Guard, measure, unless


class Concordance:
    def __init__(self, n_i: Block, compared: Source) -> None:
        """`compared` is how many of each annotator's items someone else rated too."""
        self.total = let("kendall_w_total", COUNTIF(n_i.whole(), ">0"))
        self.k = let("k", COUNTIF(compared.whole(), ">0"))
        self.n = let("kendall_w_n", IF(self.k < 2, 0, COUNTIF(n_i.whole(), self.k)))
        self._complete = AND(n_i.eq(self.k), self.k > 1)

    def _divide(self, rank_sum: Expr, spread: Expr) -> None:
        few = Guard(self.n < 2, "few_complete")
        self.sums = let("rank sum", IF(self._complete, rank_sum, ""))
        self.between = let("S", unless(DEVSQ(self.sums.whole()), few))
        self.spread = let("spread", unless(spread, few))
        tied = Guard(firm(self.spread.eq(0)), "all_tied")  # ranks are halves, which floats hold
        self.w = measure("kendall_w", self.between / (self.k * self.spread), few, tied)


class LabelConcordance(Concordance):
    """All the items with one label share a rank, so counting the labels ranks them."""

    def __init__(
        self, votes: Labelled, n_i: Block, compared: Source, categories: Categories, order: Block
    ) -> None:
        super().__init__(n_i, compared)
        (item,), (annotator,), label = n_i.axes, compared.ref.block.axes, categories.axis
        self.heading = categories.heading(label)
        keys = self.heading.keys
        self.counts = let("counts", COUNTIFS(votes.keys.over(item), keys, n_i.whole(), self.k))
        lower = summed(order.whole() < order, self.counts.over(label))
        self.ranks = let("ranks", lower + (self.counts + 1) / 2)
        ranks = self.ranks.whole()
        gave = categories.holds(votes.keys.over(annotator), keys.whole())
        spread = SUMPRODUCT(self.counts.whole(), (ranks - (self.n + 1) / 2) ** 2)
        self._divide(summed(gave, ranks), spread)


class NumberConcordance(Concordance):
    def __init__(self, ratings: Ratings, compared: Source) -> None:
        super().__init__(ratings.n_i, compared)
        own, column = ratings.cells, ratings.cells.over(ratings.item)
        lower = summed(ratings.n_i.whole().eq(self.k), (column < own) * 1 + (column <= own))
        self.ranks = let("rank", IF(AND(self._complete, ISNUMBER(own)), (lower + 1) / 2, ""))
        self._divide(SUM(self.ranks.over(ratings.annotator)), DEVSQ(self.ranks.whole()))
