"""Figures fold by fold."""

from collections.abc import Sequence
from typing import NamedTuple

from sheetgen.live.formula.columns import Below
from sheetgen.live.formula.expression import Axis, Block, Cases, Source, let
from sheetgen.live.formula.functions import AND, COUNT, IF, INT, ISNUMBER, STDEV, N
from sheetgen.live.formula.ranges import at, over
from sheetgen.statistics.axes import Crossed
from sheetgen.statistics.roc import Areas, Roc, Sorter, Sweep
from sheetgen.statistics.scored import Scored
from sheetgen.statistics.thresholds import Thresholds, looked_up
from sheetgen.statistics.undefined import Guard, Measure, mean_of, measure

_KEYS_A_FOLD = 1_000_000  # more than there can be thresholds


def runs_of(model: Axis, fold: Axis) -> Crossed:
    """Each model on each fold."""
    tags = [{**one, "fold": other["label"]} for one in model.tags for other in fold.tags]
    return Crossed(model, fold, tags)


def mean_and_spread(name: str, figures: Source, fold: Axis) -> tuple[Measure, Measure]:
    """Over the folds where the figure is defined. The spread is the sample standard deviation."""
    every = figures.over(fold)
    spread = measure(f"{name}_sd", STDEV(every), Guard(COUNT(every) < 2, "one_fold"))
    return mean_of(f"{name}_mean", every, "no_fold"), spread


class FoldCurve(NamedTuple):
    steps: Block  # the thresholds of all folds, to look each score's rank up in
    keys: Sequence[Block]  # of each item; then of the positives and the negatives, if parted
    fold: Block  # of each row of the sweep
    sweep: Sweep


class FoldRoc:
    """One sweep serves all folds, since its keys order the items by fold and then by score."""

    def __init__(self, scored: Scored, roc: Roc, folds: Source, numbers: Source, sort: Sorter):
        """`folds` has each item's fold as a number from 1, and `numbers` each fold's own."""
        self._scored, self._folds, self._sort = scored, folds, sort
        self.curves = [self._curve(k, c.sweep.thresholds) for k, c in enumerate(roc.curves)]
        rows = [(curve.fold.whole(), curve.sweep) for curve in self.curves]

        pooled = roc.areas.strays
        own = (curve.sweep.strays for curve in self.curves)
        strays = [pooled + more for more in own if pooled and more is not None]
        p, n = zip(*(sweep.sizes(fold, numbers) for fold, sweep in rows), strict=True)
        pairs = [sweep.ordered_pairs(fold.eq(numbers)) for fold, sweep in rows]
        precisions = [sweep.precision_sum(fold.eq(numbers)) for fold, sweep in rows]
        self.areas = Areas(
            Cases(roc.curve, p), Cases(roc.curve, n), pairs, precisions, strays, roc.curve
        )

    def _curve(self, k: int, pooled: Thresholds) -> FoldCurve:
        scored = self._scored
        score = scored.scores.at(scored.curve, k)
        steps, rank = looked_up(score, pooled.values, pooled.rank, 0)
        usable = AND(ISNUMBER(score), ISNUMBER(self._folds))
        key = let("key", IF(usable, self._folds * _KEYS_A_FOLD + rank, ""))
        sides = [IF(at(side.holds, scored.curve, k), key, "") for side in scored.sides]
        parted = [let("key", side) for side in sides if scored.parted]
        thresholds = self._sort(key.whole(), *(over(s, scored.item) for s in parted or sides))
        fold = let("fold", INT(N(thresholds.values) / _KEYS_A_FOLD))
        return FoldCurve(steps, [key, *parted], fold, Sweep(thresholds, fold.ne(Below(fold))))
