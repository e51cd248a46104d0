"""DeLong, DeLong and Clarke-Pearson's (1988) test of two AUCs, on the items that both score.

An item's placement is the share of the other class that it is well ordered with. Running sums give
it, as in Sun and Xu (2014), so that no pair of items is formed.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from sheetgen.live.formula.columns import Frequency, but_last
from sheetgen.live.formula.distributions import NORMSDIST
from sheetgen.live.formula.expression import Axis, Block, Cases, Expr, as_expr, let, numbered
from sheetgen.live.formula.functions import (
    ABS,
    COUNTIF,
    COUNTIFS,
    IF,
    INDEX,
    ISNUMBER,
    MAX,
    MIN,
    ROUND,
    SQRT,
)
from sheetgen.live.formula.ranges import at
from sheetgen.statistics.roc import Roc, Sweep, midway
from sheetgen.statistics.scored import Scored
from sheetgen.statistics.sums import summed
from sheetgen.statistics.thresholds import Thresholds, looked_up
from sheetgen.statistics.undefined import Guard, explain, measure, or_one, unless
from sheetgen.statistics.wilson import bounded

Counting = Literal["COUNTIFS", "FREQUENCY"]


class Placed(NamedTuple):
    """One curve on some of the items."""

    sides: Block  # 1 for a positive, 0 for a negative, and empty text for an item left out
    sweep: Sweep
    placements: Block


class Ranking:
    """Each item's row among the thresholds of one curve."""

    def __init__(self, scored: Scored, roc: Roc, k: int) -> None:
        self._scored, self._k, self.sweep = scored, k, roc.curves[k].sweep
        values, self.axis = self.sweep.thresholds.values, self.sweep.thresholds.axis
        self.score = scored.scores.at(scored.curve, k)
        self.rows = numbered("row", self.axis)
        self.steps, row = looked_up(self.score, values, self.rows, 1)
        self.row = let("row", IF(ISNUMBER(self.score), row, 1))

    def sides(self, other: "Ranking | None" = None) -> Block:
        """Of the items that `other` scores too."""
        scored = self._scored
        positive, negative = (at(side.holds, scored.curve, self._k) for side in scored.sides)
        side = IF(positive, 1, IF(negative, 0, ""))
        return let("side", IF(ISNUMBER(other.score), side, "") if other else side)

    def on_own_items(self) -> Placed:
        return self._placed(self.sides(), self.sweep)

    def on(self, sides: Block, counting: Counting) -> Placed:
        def count(side: int) -> Block:
            if counting == "COUNTIFS":
                return let("here", COUNTIFS(self.row.whole(), self.rows, sides.whole(), side))
            rows = IF(sides.whole().eq(side), self.row.whole(), "")
            return let("here", Frequency(rows, but_last(self.rows), self.axis))

        strays = as_expr(0) if counting == "FREQUENCY" else None  # every row is a threshold
        counts = Thresholds(self.axis, self.rows, self.rows, count(1), count(0), strays, False)
        return self._placed(sides, Sweep(counts))

    def _placed(self, sides: Block, sweep: Sweep) -> Placed:
        def share_above(sums: Block) -> Expr:
            here, higher = (INDEX(sums.whole(), row) for row in (self.row, self.row + 1))
            return midway(here, higher) / or_one(sums.at(self.axis, 0))

        placement = IF(sides.eq(1), 1 - share_above(sweep.fp), share_above(sweep.tp))
        return Placed(sides, sweep, let("placement", IF(sides.eq(""), 0, placement)))


class DeLong:
    def __init__(
        self, pair: Axis, placed: Sequence[tuple[Placed, Placed]], z: Expr, *stale: Guard
    ) -> None:
        """`placed` has the two curves of each pair, and a `stale` guard says not to trust them."""

        def each(name: str, options: Sequence[Expr], *guards: Guard) -> Block:
            return let(name, unless(Cases(pair, options), *guards))

        sides = [first.sides.whole() for first, _ in placed]
        others = [second.sides.whole() for _, second in placed]
        self.unshared = None
        if any(first.sides is not second.sides for first, second in placed):
            unshared = [summed(one.ne(other)) for one, other in zip(sides, others, strict=True)]
            self.unshared = each("unshared", unshared)
            stale = (*stale, Guard(self.unshared > 0, "other_items"))
        self.p = p = each("P", [COUNTIF(side, 1) for side in sides])
        self.n = n = each("N", [COUNTIF(side, 0) for side in sides])
        guards = [*stale, Guard((p + n).eq(0), "no_shared_item")]
        guards += [Guard(p.eq(0), "no_positive"), Guard(n.eq(0), "no_negative")]
        self.why = let("why", explain(*guards), pair)
        none = Guard(self.why.ne(""), "no_interval")

        def area(curves: Sequence[Placed]) -> Block:
            sums = (summed(c.sides.whole().eq(1), c.placements.whole()) for c in curves)
            return each("AUC", [total / p for total in sums], none)

        self.first, self.second = map(area, zip(*placed, strict=True))
        difference = measure("auc_difference", self.first - self.second, none, why=self.why)
        guards.append(Guard(MIN(p, n) < 2, "one_of_a_class"))

        def variance(name: str, side: int, size: Block) -> Block:
            gaps = (a.placements.whole() - b.placements.whole() - difference for a, b in placed)
            sums = (summed(s.eq(side), gap**2) for s, gap in zip(sides, gaps, strict=True))
            return each(name, [total / (size - 1) for total in sums], none, guards[-1])

        self.s10, self.s01 = variance("S10", 1, p), variance("S01", 0, n)
        self.se = se = measure("auc_difference_se", SQRT(self.s10 / p + self.s01 / n), *guards)
        low, high = MAX(difference - z * se, -1), MIN(difference + z * se, 1)
        self.difference = bounded(difference, low, high, *guards, why=se.why)
        # Two scores that order the items alike differ by nothing, and surely so.
        is_same, is_flat = (ROUND(figure, 12).eq(0) for figure in (difference, se))
        flat = Guard(is_flat * (1 - is_same), "same_ranking")
        test = IF(is_same, 1, 2 * NORMSDIST(0 - ABS(difference) / se))
        self.test = measure("delong_p", test, *guards, flat)
