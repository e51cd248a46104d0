"""Precision, recall and F1 of each label, and their means, as scikit-learn defines them."""

from collections.abc import Callable, Sequence

from sheetgen.live.formula.expression import Axis, Block, Expr, let
from sheetgen.live.formula.functions import COUNT, SUM, SUMPRODUCT
from sheetgen.statistics.contingency import Contingency
from sheetgen.statistics.undefined import Guard, Measure, explain, measure


def hit_rate(hits: Expr, errors: Expr) -> Expr:
    """Precision, with false positives for `errors`; recall, with misses."""
    return hits / (hits + errors)


def f1_score(hits: Expr, misses: Expr, false: Expr) -> Expr:
    return 2 * hits / (2 * hits + false + misses)


class TallyScores:
    """From each label's hits, misses and false positives, which may repeat along `each`."""

    def __init__(
        self, labels: Expr, tallies: Sequence[Block], label: Axis, each: Axis | None, nothing: Guard
    ) -> None:
        self.label, self.each = label, each
        self.labels = let("labels", labels, *filter(None, [each]))
        self.hits, self.misses, self.false_positives = hits, misses, false = tallies
        self.support = support = let("support", hits + misses)

        unused = Guard((hits + misses + false).eq(0), "label_unused")
        never_given = Guard((hits + false).eq(0), "label_never_given")
        never_true = Guard((hits + misses).eq(0), "label_never_true")
        self.why = why = let("why", explain(nothing, unused, never_given, never_true))
        self.precision = measure("precision", hit_rate(hits, false), never_given, why=why)
        self.recall = measure("recall", hit_rate(hits, misses), never_true, why=why)
        self.f1 = measure("f1", f1_score(hits, misses, false), unused, why=why)

        # F1 is defined for just the labels that occur, and sums take "undefined" for 0.
        self.total = let("total", SUM(support.over(label)))
        empty = Guard(self.total.eq(0), nothing.reason)
        self.why_means = why = let("why", explain(empty))
        self.per_label = (self.precision, self.recall, self.f1)
        occurring, sizes = COUNT(self.f1.over(label)), support.over(label)

        def means(kind: str, mean: Callable[[Expr], Expr]) -> list[Measure]:
            each = {score.name: mean(score.over(label)) for score in self.per_label}
            return [measure(f"{kind}_{key}", value, empty, why=why) for key, value in each.items()]

        self.macro = means("macro", lambda scores: SUM(scores) / occurring)
        self.weighted = means("weighted", lambda scores: SUMPRODUCT(scores, sizes) / self.total)

    def micro(self) -> list[Measure]:
        """The three scores of all the labels' counts added up."""
        blocks = (self.hits, self.misses, self.false_positives)
        hits, misses, false = (SUM(block.over(self.label)) for block in blocks)
        never_given = Guard((hits + false).eq(0), "no_label")
        never_true = Guard((hits + misses).eq(0), "no_label")
        unused = Guard((hits + misses + false).eq(0), "no_label")
        why = let("why", explain(never_given, never_true))
        return [
            measure("micro_precision", hit_rate(hits, false), never_given, why=why),
            measure("micro_recall", hit_rate(hits, misses), never_true, why=why),
            measure("micro_f1", f1_score(hits, misses, false), unused, why=why),
        ]


class Scores(TallyScores):
    def __init__(self, table: Contingency) -> None:
        self.table = table
        hits = let("hits", table.diagonal)
        misses = let("misses", table.column_totals.at(table.column, table.row) - hits)
        tallies = (hits, misses, let("false positives", table.row_totals - hits))
        super().__init__(table.rows.names, tallies, table.row, table.each, table.empty)
