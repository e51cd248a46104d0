"""The two-by-two table of one class against the rest, and its rates."""

from collections.abc import Iterable

from sheetgen.live.formula.expression import Block, Expr, let
from sheetgen.statistics.contingency import accuracy_and_error
from sheetgen.statistics.evaluation import Margins, overall_figures
from sheetgen.statistics.scores import f1_score, hit_rate
from sheetgen.statistics.undefined import Guard, measure
from sheetgen.statistics.wilson import Interval, wilson

CELLS = ("TP", "FP", "FN", "TN")


class Binary:
    """One table for each position of the axis that TP, FP, FN and TN run along."""

    def __init__(self, counts: Iterable[Expr], z: Expr) -> None:
        self.tp, self.fp, self.fn, self.tn = tp, fp, fn, tn = [*map(let, CELLS, counts)]
        self.positives, self.negatives = p, n = let("P", tp + fn), let("N", fp + tn)
        self.predicted_positives = pp = let("PP", tp + fp)
        self.predicted_negatives = pn = let("PN", fn + tn)
        self.total = total = let("total", p + n)
        empty = Guard(total.eq(0), "no_shared_item")

        def rate(name: str, share: Expr, among: Block, reason: str) -> Interval:
            return wilson(measure(name, share, Guard(among.eq(0), reason)), among, z)

        accuracy, error_rate = accuracy_and_error(tp + tn, total, empty)
        self.accuracy, self.error_rate = wilson(accuracy, total, z), wilson(error_rate, total, z)
        self.sensitivity = rate("sensitivity", hit_rate(tp, fn), p, "no_positive")
        self.specificity = rate("specificity", hit_rate(tn, fp), n, "no_negative")
        self.ppv = rate("ppv", hit_rate(tp, fp), pp, "none_predicted_positive")
        self.npv = rate("npv", hit_rate(tn, fn), pn, "none_predicted_negative")
        self.rates = (self.sensitivity, self.specificity, self.ppv, self.npv)

        self.shares = [rate.value for rate in self.rates]
        self.f1 = measure("f1", f1_score(tp, fn, fp), Guard((p + pp).eq(0), "no_positive"))
        recalls = (self.sensitivity.value, self.specificity.value)
        self.overall = overall_figures(
            Margins((pp, pn), (p, n), recalls, tp + tn, total, empty), accuracy
        )
