"""Scores beside the gold. An item is predicted positive when its score reaches the threshold."""

from collections.abc import Callable
from functools import reduce
from operator import ge, lt, mul
from typing import NamedTuple

from sheetgen.live.formula.expression import Block, Expr, Source, let
from sheetgen.live.formula.functions import AND, COUNT, EXACT, IF, ISNUMBER, SUMPRODUCT
from sheetgen.live.formula.ranges import holds_number, over, viewed

Run = Callable[[Source], Source]  # picks the column of scores that each figure is about


class ScoredClass(NamedTuple):
    """The positives, or the negatives, among the items that have a score."""

    holds: Expr  # whether an item is one of them
    score: Expr  # its score, if so
    only: Expr  # the scores of these items, and empty text for the others
    size: Expr


class Scored:
    """Columns of scores. If `parted`, each is copied into its `positives` and its `negatives`.

    Those columns keep the other formulas short, but cost two formulas an item.
    """

    def __init__(
        self,
        scores: Block,
        gold: Expr,
        positive: Expr,
        *,
        parted: bool = True,
        spelt: tuple[Source, Source] | None = None,
    ) -> None:
        """Where `gold` and `positive` are codes, `spelt` is the labels that they stand for.

        Formulas beside the data read those: a sort would leave them on the codes' old rows.
        """
        self.item, self.curve = item, _ = scores.axes
        self.scores, self.parted = scores, parted
        tests = in_row = gold.ne(""), gold.eq(positive), gold.ne(positive)
        if spelt:
            in_row = spelt[0].ne(""), EXACT(*spelt), (EXACT(*spelt) * 1).eq(0)
        known, *truths = in_row
        self.positives, self.negatives = columns = [
            let("side", IF(AND(ISNUMBER(scores), known, truth), scores, "")) for truth in truths
        ]

        def masked(known: Expr, is_positive: Expr, is_negative: Expr) -> tuple[Expr, Expr]:
            return holds_number(scores) * is_positive, holds_number(scores) * known * is_negative

        if parted:
            self.sides = [ScoredClass(c.ne(""), c, c, COUNT(c.over(item))) for c in columns]
            self._in_row = self.sides
        else:
            self.sides = [
                ScoredClass(holds, scores, IF(holds, scores, ""), SUMPRODUCT(over(holds, item)))
                for holds in masked(*tests)
            ]
            pairs = zip(self.sides, masked(*in_row), strict=True)
            self._in_row = [side._replace(holds=holds) for side, holds in pairs]

    def counts(self, threshold: Expr, *where: Expr, run: Run) -> list[Expr]:
        """TP, FP, FN and TN among the items `where` all holds."""

        def count(side: ScoredClass, compare: Callable[[Expr, Expr], Expr]) -> Expr:
            holds, score = (over(part, self.item) for part in self._of(side, run))
            return SUMPRODUCT(reduce(mul, [holds, compare(score, threshold), *where]))

        return [count(side, compare) for compare in (ge, lt) for side in self.sides]

    def right(self, threshold: Source, run: Run) -> Expr:
        """1 where the threshold puts an item on its own side, 0 where it does not."""
        threshold = run(threshold)
        (positive, high), (negative, low) = (self._of(side, run) for side in self._in_row)
        otherwise = IF(negative, IF(low < threshold, 1, 0), "")
        return IF(positive, IF(high >= threshold, 1, 0), otherwise)

    def _of(self, side: ScoredClass, run: Run) -> list[Expr]:
        return [viewed(part, self.curve, run) for part in (side.holds, side.score)]
