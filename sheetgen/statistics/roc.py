"""ROC and precision–recall curves, and the figures that sum them up."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from sheetgen.live.formula.columns import Below, Running
from sheetgen.live.formula.expression import Block, Cases, Expr, Ref, Source, firm, let
from sheetgen.live.formula.functions import (
    COUNT,
    IF,
    INDEX,
    LARGE,
    MATCH,
    MAX,
    MIN,
    OR,
    SQRT,
    SUM,
    SUMIF,
    SUMPRODUCT,
)
from sheetgen.live.formula.ranges import at, over
from sheetgen.live.formula.trees import cells_read
from sheetgen.statistics.scored import Scored
from sheetgen.statistics.scores import f1_score, hit_rate
from sheetgen.statistics.thresholds import Thresholds
from sheetgen.statistics.undefined import Guard, Measure, explain, measure, or_one, unless
from sheetgen.statistics.wilson import Interval

Sorter = Callable[[Ref, Expr, Expr], Thresholds]


def precision_at(tp: Expr, fp: Expr) -> Block:
    return let("precision", IF((tp + fp).eq(0), "", hit_rate(tp, fp)))


def midway(here: Expr, above: Expr) -> Expr:
    """Between a threshold's value and that of the next one up: ties count half.

    Times the negatives at the threshold, it is the area of a strip under the curve.
    """
    return (here + above) / 2


def _zero_after(counts: Block) -> Expr:
    """0, from all that an array formula reads.

    Until LibreOffice has computed an array formula once, an edit does not reach the formulas that
    read it. It reaches them through this one.
    """
    once_each = {cells.block: cells for cells in cells_read(counts)}
    return 0 * COUNT(*once_each.values())


class Sweep:
    """The counts as the threshold falls, begun anew where `restart` holds."""

    def __init__(self, thresholds: Thresholds, restart: Expr | None = None) -> None:
        self.thresholds, self.strays = thresholds, thresholds.strays
        self.tp = tp = let("TP", Running(thresholds.positives, restart))
        self.fp = fp = let("FP", Running(thresholds.negatives, restart))
        # The cells under the two columns, where the sums start.
        counts = (thresholds.positives, thresholds.negatives) if thresholds.are_given else ()
        self.starts = [let("start", _zero_after(column)) for column in counts]
        self.precision = precision_at(tp, fp) if thresholds.stepwise else None
        self.new_tp, self.new_fp = thresholds.positives.whole(), thresholds.negatives.whole()
        # How many positives outscore an item of this row, and how many negatives.
        self.positives_above = midway(tp.whole(), tp.whole() - self.new_tp)
        self.negatives_above = midway(fp.whole(), fp.whole() - self.new_fp)

    def sizes(self, column: Expr, value: Expr) -> list[Expr]:
        """How many positives, and how many negatives, are in the rows with this value."""
        sums = [SUMIF(column, value, counts) for counts in (self.new_tp, self.new_fp)]
        if not self.starts:
            return sums
        # These read the array formulas too: see `_zero_after`.
        return [total + start for total, start in zip(sums, self.starts, strict=True)]

    def ordered_pairs(self, *where: Expr) -> Expr:
        return SUMPRODUCT(*where, self.new_fp, self.positives_above)

    def precision_sum(self, *where: Expr) -> Expr:
        precision = self.precision or self.tp / or_one(self.tp + self.fp)
        return SUMPRODUCT(*where, self.new_tp, over(precision, self.thresholds.axis))


class Areas:
    """The AUC and the average precision, from what `Sweep` sums."""

    def __init__(self, p: Expr, n: Expr, pairs: Expr, precisions: Expr, strays: Expr | None):
        self.p, self.n = let("P", p), let("N", n)
        self.strays = None if strays is None else let("strays", strays)
        self.pairs, self.precisions = let("pairs", pairs), let("precisions", precisions)
        stale = [Guard(self.strays > 0, "off_thresholds")] if self.strays else []
        empty = Guard((self.p + self.n).eq(0), "no_shared_item")
        enough = [*stale, empty, Guard(self.p.eq(0), "no_positive")]
        self.guards = [*enough, Guard(self.n.eq(0), "no_negative")]
        self.auc = measure("auc", self.pairs / (self.p * self.n), *self.guards)
        self.average_precision = measure(
            "average_precision", self.precisions / self.p, *enough, why=self.auc.why
        )


class Strips:
    """The same area with a cell for each strip, as a student builds it from the two rates."""

    def __init__(self, tp: Expr, fp: Expr, p: Expr, n: Expr) -> None:
        self.tpr = tpr = let("TPR", unless(tp / p, Guard(p.eq(0), "no_positive")))
        self.fpr = fpr = let("FPR", unless(fp / n, Guard(n.eq(0), "no_negative")))
        lacking = Guard((p * n).eq(0), "no_positive")
        self.strips = let("strips", unless((fpr - Below(fpr)) * midway(tpr, Below(tpr)), lacking))
        self.auc = measure("auc", SUM(self.strips.whole()), lacking)


class Curve(NamedTuple):
    sweep: Sweep
    youden: Expr  # of each threshold: a block, if the sweep is stepwise
    f1: Expr


class Roc:
    """A curve for each column of scores."""

    def __init__(self, scored: Scored, sort: Sorter, z: Expr) -> None:
        item, self.curve = scored.item, scored.curve
        sweeps = [
            Sweep(
                sort(
                    scored.scores.at(self.curve, k).over(item),
                    *(over(at(side.only, self.curve, k), item) for side in scored.sides),
                )
            )
            for k in range(self.curve.size)
        ]
        strays = [sweep.strays for sweep in sweeps if sweep.strays is not None]
        self.areas = Areas(
            scored.sides[0].size,
            scored.sides[1].size,
            Cases(self.curve, [sweep.ordered_pairs() for sweep in sweeps]),
            Cases(self.curve, [sweep.precision_sum() for sweep in sweeps]),
            Cases(self.curve, strays) if strays else None,
        )
        self.curves = [self._curve(sweep, k) for k, sweep in enumerate(sweeps)]
        self.youden, self.youden_threshold = self._best("youden", [c.youden for c in self.curves])
        self.f1, self.f1_threshold = self._best("f1", [curve.f1 for curve in self.curves])
        self._delong(sweeps, z)

    def _curve(self, sweep: Sweep, k: int) -> Curve:
        areas, tp, fp = self.areas, sweep.tp, sweep.fp
        p, n, why = (block.at(self.curve, k) for block in (areas.p, areas.n, areas.auc.why))
        rows = sweep.thresholds
        no_item = (rows.positives + rows.negatives).eq(0)

        def merit(name: str, value: Expr) -> Expr:
            """A threshold that no item has is left empty, or put under every other."""
            if rows.stepwise:
                return let(name, IF(OR(why.ne(""), no_item), "", value))
            return firm(value - 3 * no_item)  # which leaves the others as they are

        youden = (tp * n - fp * p) / (p * n)  # one division, so that equal values tie
        return Curve(sweep, merit("J", youden), merit("F1", f1_score(tp, p - tp, fp)))

    def _each(self, name: str, options: Sequence[Expr], *guards: Guard, why: Block) -> Measure:
        cases = Cases(self.curve, [unless(option, *guards) for option in options])
        return measure(name, cases, why=why)

    def _best(self, name: str, merits: Sequence[Expr]) -> tuple[Measure, Measure]:
        """The highest merit of each curve, and the lowest threshold that gives it."""
        why, rows = self.areas.auc.why, [curve.sweep.thresholds for curve in self.curves]
        undefined = Guard(why.ne(""), "no_interval")
        ranges = [over(merit, own.axis) for merit, own in zip(merits, rows, strict=True)]

        def search(call: Expr, merit: Expr) -> Expr:
            """SUMPRODUCT has the merits worked out, where they have no column."""
            return call if isinstance(merit, Source) else SUMPRODUCT(call)

        # Not MAX, which Gnumeric would give one row of such merits.
        highest = [search(LARGE(merit, 1), merit) for merit in ranges]
        best = self._each(f"best_{name}", highest, undefined, why=why)
        thresholds = [
            INDEX(own.values.whole(), search(MATCH(best, merit, 0), merit))
            for merit, own in zip(ranges, rows, strict=True)
        ]
        return best, self._each(f"{name}_threshold", thresholds, undefined, why=why)

    def _delong(self, sweeps: Sequence[Sweep], z: Expr) -> None:
        """DeLong, DeLong and Clarke-Pearson (1988): the variance of each item's own AUC."""
        p, n, auc = self.areas.p, self.areas.n, self.areas.auc
        why = let("why", explain(*auc.guards, Guard(MIN(p, n) < 2, "one_of_a_class")))
        none = Guard(why.ne(""), "no_interval")
        of_positives = [
            SUMPRODUCT(s.new_tp, (1 - s.negatives_above / n - auc) ** 2) / (p - 1) for s in sweeps
        ]
        of_negatives = [
            SUMPRODUCT(s.new_fp, (s.positives_above / p - auc) ** 2) / (n - 1) for s in sweeps
        ]
        self.s10 = self._each("S10", of_positives, none, why=why)
        self.s01 = self._each("S01", of_negatives, none, why=why)
        self.se = se = measure("auc_se", SQRT(self.s10 / p + self.s01 / n), none, why=why)
        self.auc = Interval(
            auc,
            measure("auc_low", MAX(auc - z * se, 0), none, why=why),
            measure("auc_high", MIN(auc + z * se, 1), none, why=why),
        )
