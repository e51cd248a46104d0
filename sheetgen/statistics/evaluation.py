"""All that a confusion matrix says of a classifier, for any number of classes."""

from collections.abc import Sequence

from msgspec import Struct

from sheetgen.live.formula.expression import Block, Expr, let
from sheetgen.live.formula.functions import AVERAGE, MAX, SQRT, SUMSQ
from sheetgen.statistics.contingency import Contingency
from sheetgen.statistics.kappa import beyond_chance, products
from sheetgen.statistics.scores import Scores
from sheetgen.statistics.undefined import Guard, Measure, measure, unless
from sheetgen.statistics.wilson import wilson


class Margins(Struct, frozen=True):
    """What is known of each class: one range, or a cell for each, however the matrix is drawn."""

    predicted: Sequence[Expr]
    true: Sequence[Expr]
    recalls: Sequence[Expr]  # text for a class that the gold lacks
    right: Expr
    total: Expr
    empty: Guard


def matthews(covariance: Expr, spread: Expr, *guards: Guard) -> Measure:
    """The correlation of the predictions with the gold. `spread` is their variances' product."""
    return measure("mcc", covariance / SQRT(spread), *guards, Guard(spread.eq(0), "constant"))


def overall_figures(margins: Margins, accuracy: Measure) -> list[Block]:
    """The figures of a matrix as a whole, each after the steps that it takes."""
    n, empty, predicted, true = margins.total, margins.empty, margins.predicted, margins.true
    baseline = measure("baseline_accuracy", MAX(*true) / n, empty)
    balanced = measure("balanced_accuracy", AVERAGE(*margins.recalls), empty)

    chance = let("chance", unless(products(predicted, true) / n**2, empty))
    kappa = beyond_chance("cohen_kappa", accuracy, chance, empty)

    # Gorodkin's (2004) form of Matthews' coefficient, which is Matthews' own for two classes.
    c = let("covariance", margins.right * n - products(predicted, true))
    v = let("predicted_variance", n**2 - SUMSQ(*predicted))
    w = let("true_variance", n**2 - SUMSQ(*true))
    return [baseline, balanced, chance, kappa, c, v, w, matthews(c, v * w, empty)]


class Evaluation:
    def __init__(self, table: Contingency, z: Expr) -> None:
        label, n = table.row, table.total
        self.table = table
        self.scores = scores = Scores(table)
        true_negatives = let("true negatives", n - scores.support - scores.false_positives)
        self.cells = scores.hits, scores.false_positives, scores.misses, true_negatives
        self.predicted = let("predicted", scores.hits + scores.false_positives)

        self.accuracy = wilson(table.accuracy, n, z)
        self.error_rate = wilson(table.error_rate, n, z)
        self.precision = wilson(scores.precision, self.predicted, z)
        self.recall = wilson(scores.recall, scores.support, z)
        predicted, true = ([cells.over(label)] for cells in (self.predicted, scores.support))
        margins = Margins(
            predicted, true, [scores.recall.over(label)], table.agreements, n, table.empty
        )
        self.overall = overall_figures(margins, table.accuracy)
