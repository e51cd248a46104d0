"""McNemar's (1947) test of two models on the same items: exact and two-sided."""

from sheetgen.live.formula.distributions import BINOMDIST
from sheetgen.live.formula.expression import Axis, Block, Source, let
from sheetgen.live.formula.functions import COUNTA, COUNTIFS, IF, MIN
from sheetgen.statistics.axes import Pairs
from sheetgen.statistics.undefined import Guard, measure


class McNemar:
    def __init__(self, right: Block, names: Source, gold: Source, model: Axis) -> None:
        """`right` is 1 where a model is right on an item, 0 where it is wrong, else empty."""
        (item,), pairs = gold.ref.block.axes, Pairs(model)
        self.right, self.names, self.model, self.pair = right, names, model, pairs.axis
        self.first, self.second = (let("model", side) for side in pairs.both(names))
        first, second = pairs.both(right.over(item))
        self.both = let("both right", COUNTIFS(first, 1, second, 1))
        self.only_first = b = let("only the first", COUNTIFS(first, 1, second, 0))
        self.only_second = c = let("only the second", COUNTIFS(first, 0, second, 1))
        self.neither = let("both wrong", COUNTIFS(first, 0, second, 0))

        p = IF(b.eq(c), 1, MIN(2 * BINOMDIST(MIN(b, c), b + c, 0.5, 1), 1))
        self.n = let("mcnemar_p_n", self.both + b + c + self.neither)
        self.total = let("mcnemar_p_total", COUNTA(gold.whole()), self.pair)
        empty = Guard(self.n.eq(0), "no_shared_item")
        self.p = measure("mcnemar_p", p, empty)
