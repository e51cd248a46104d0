"""ROC and precision–recall curves, and the figures that sum them up."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

from sheetgen.live.formula.columns import Below, Running
from sheetgen.live.formula.expression import Axis, Block, Cases, Expr, Source, firm, let
from sheetgen.live.formula.functions import (
    IF,
    INDEX,
    LARGE,
    MATCH,
    MAX,
    MIN,
    OR,
    SQRT,
    SUMIF,
    SUMPRODUCT,
)
from sheetgen.live.formula.ranges import at, over
from sheetgen.live.formula.trees import parts, zero_after
from sheetgen.statistics.scored import Scored
from sheetgen.statistics.scores import f1_score, hit_rate
from sheetgen.statistics.sums import summed
from sheetgen.statistics.thresholds import Thresholds
from sheetgen.statistics.undefined import Guard, Measure, explain, measure, or_one, unless
from sheetgen.statistics.wilson import bounded

Sorter = Callable[[Expr, Expr, Expr], Thresholds]


def precision_at(tp: Expr, fp: Expr) -> Block:
    return let("precision", IF((tp + fp).eq(0), "", hit_rate(tp, fp)))


def midway(here: Expr, above: Expr) -> Expr:
    """Between a threshold's value and that of the next one up: ties count half."""
    return (here + above) / 2


class Climb(NamedTuple):
    """A count or a rate at a threshold, at the next one up, and what it gains between the two."""

    here: Expr
    above: Expr
    gain: Expr

    @classmethod
    def down(cls, column: Block) -> Self:
        return cls(column, Below(column), column - Below(column))


def strip(negatives: Climb, positives: Climb) -> Expr:
    """The area under the curve between two thresholds.

    Over rates, the strips add up to the AUC. Over counts, they add up to P × N times as much: the
    pairs of a positive and a negative that are in the right order.
    """
    return negatives.gain * midway(positives.here, positives.above)


class Sweep:
    """The counts as the threshold falls, begun anew where `restart` holds."""

    def __init__(self, thresholds: Thresholds, restart: Expr | None = None) -> None:
        self.thresholds, self.strays = thresholds, thresholds.strays
        self.tp = tp = let("TP", Running(thresholds.positives, restart))
        self.fp = fp = let("FP", Running(thresholds.negatives, restart))
        # The cells under the two columns, where the sums start.
        counts = (thresholds.positives, thresholds.negatives) if thresholds.are_given else ()
        self.starts = [let("start", zero_after(column)) for column in counts]
        self.precision = precision_at(tp, fp) if thresholds.stepwise else None
        self.positives, self.negatives = (
            Climb(sums.whole(), sums.whole() - new.whole(), new.whole())
            for sums, new in ((tp, thresholds.positives), (fp, thresholds.negatives))
        )

    def sizes(self, column: Expr, value: Expr) -> list[Expr]:
        """How many positives, and how many negatives, are in the rows with this value."""
        sums = [SUMIF(column, value, side.gain) for side in (self.positives, self.negatives)]
        if not self.starts:
            return sums
        # These read the array formulas too: see `zero_after`.
        return [total + start for total, start in zip(sums, self.starts, strict=True)]

    def ordered_pairs(self, *where: Expr) -> Expr:
        return summed(*where, *parts(strip(self.negatives, self.positives)))

    def precision_sum(self, *where: Expr) -> Expr:
        precision = self.precision or self.tp / or_one(self.tp + self.fp)
        return summed(*where, self.positives.gain, over(precision, self.thresholds.axis))


class Areas:
    """The AUC and the average precision, from what `Sweep` sums."""

    def __init__(
        self,
        p: Expr,
        n: Expr,
        pairs: Sequence[Expr],
        precisions: Sequence[Expr],
        strays: Sequence[Expr],
        curve: Axis,
    ):
        """The three sums have a formula for each `curve`. Live thresholds have no `strays`."""
        self.p, self.n = let("P", p), let("N", n)
        self.strays = let("strays", Cases(curve, strays)) if strays else None
        self.pairs = let("pairs", Cases(curve, pairs))
        self.precisions = let("precisions", Cases(curve, precisions))
        stale = [Guard(self.strays > 0, "off_thresholds")] if self.strays else []
        empty = Guard((self.p + self.n).eq(0), "no_shared_item")
        enough = [*stale, empty, Guard(self.p.eq(0), "no_positive")]
        no_negative = Guard(self.n.eq(0), "no_negative")
        self.auc = auc = measure("auc", self.pairs / (self.p * self.n), *enough, no_negative)
        mean = self.precisions / self.p
        self.average_precision = measure("average_precision", mean, *enough, why=auc.why)
        self.figures = [auc, self.average_precision]


class Curve(NamedTuple):
    sweep: Sweep
    youden: Expr  # of each threshold: a block, if the sweep is stepwise
    f1: Expr


class Roc:
    """A curve for each column of scores."""

    def __init__(self, scored: Scored, sort: Sorter, z: Expr) -> None:
        self.curve = curve = scored.curve
        columns = (scored.scores, *(side.only for side in scored.sides))
        sweeps = [
            Sweep(sort(*(over(at(cells, curve, k), scored.item) for cells in columns)))
            for k in range(curve.size)
        ]
        pairs = [sweep.ordered_pairs() for sweep in sweeps]
        precisions = [sweep.precision_sum() for sweep in sweeps]
        strays = [sweep.strays for sweep in sweeps if sweep.strays is not None]
        p, n = (side.size for side in scored.sides)
        self.areas = Areas(p, n, pairs, precisions, strays, curve)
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
        best = measure(f"best_{name}", Cases(self.curve, highest), undefined, why=why)
        thresholds = [
            INDEX(own.values.whole(), search(MATCH(best, merit, 0), merit))
            for merit, own in zip(ranges, rows, strict=True)
        ]
        return best, measure(f"{name}_threshold", Cases(self.curve, thresholds), undefined, why=why)

    def _delong(self, sweeps: Sequence[Sweep], z: Expr) -> None:
        """DeLong, DeLong and Clarke-Pearson (1988): the variance of each item's own AUC."""
        p, n, auc = self.areas.p, self.areas.n, self.areas.auc
        why = let("why", explain(*auc.guards, Guard(MIN(p, n) < 2, "one_of_a_class")))
        none = Guard(why.ne(""), "no_interval")
        of_positives, of_negatives = [], []
        for positives, negatives in ((sweep.positives, sweep.negatives) for sweep in sweeps):
            # The shares of the other class that an item of this row is well ordered with.
            under = 1 - midway(negatives.here, negatives.above) / n
            above = midway(positives.here, positives.above) / p
            of_positives.append(SUMPRODUCT(positives.gain, (under - auc) ** 2) / (p - 1))
            of_negatives.append(SUMPRODUCT(negatives.gain, (above - auc) ** 2) / (n - 1))
        self.s10 = let("S10", unless(Cases(self.curve, of_positives), none))
        self.s01 = let("S01", unless(Cases(self.curve, of_negatives), none))
        self.se = se = measure("auc_se", SQRT(self.s10 / p + self.s01 / n), none, why=why)
        self.auc = bounded(auc, MAX(auc - z * se, 0), MIN(auc + z * se, 1), none, why=why)
