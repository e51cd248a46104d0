"""Cohen's kappa under any weights (Cohen 1968), with the standard error of Fleiss, Cohen and
Everitt 1969. Plain kappa is the case where only the diagonal has weight.
"""

from sheetgen.live.formula.expression import let, numbered
from sheetgen.live.formula.functions import ABS, IF, MAX, SQRT, SUMPRODUCT
from sheetgen.statistics.categories import Categories
from sheetgen.statistics.confidence import Confidence
from sheetgen.statistics.kappa import Cohen, beyond_chance
from sheetgen.statistics.readings import Bands
from sheetgen.statistics.undefined import unless


class Weights:
    """1 on the diagonal, falling to 0 with the gap between two labels' ranks to the `power`."""

    def __init__(self, categories: Categories, power: int) -> None:
        self.name = ("cohen_kappa", "cohen_kappa_linear", "cohen_kappa_quadratic")[power]
        self.row_ranks, self.column_ranks = (
            numbered("ranks", axis) for axis in (categories.axis, categories.twin)
        )
        gap = ABS(self.row_ranks - self.column_ranks) / MAX(MAX(self.row_ranks.whole()) - 1, 1)
        weights = (IF(self.row_ranks.eq(self.column_ranks), 1, 0), 1 - gap, 1 - gap**2)
        self.weights = let("weights", weights[power])


class WeightedKappa:
    def __init__(
        self, cohen: Cohen, weights: Weights, confidence: Confidence, bands: Bands
    ) -> None:
        table = cohen.table
        row, column, w = table.row, table.column, weights.weights
        self.n = n = let("n", table.total)
        empty = cohen.empty

        # The weight that a label of each side meets, on average, by chance.
        by_row = SUMPRODUCT(w.over(column), table.column_totals.over(column)) / n
        by_column = SUMPRODUCT(w.over(row), table.row_totals.over(row)) / n
        self.by_row = let("mean weight", unless(by_row, empty))
        self.by_column = let("mean weight", unless(by_column, empty))

        counts, w_all = table.counts.over(row, column), w.whole()
        self.observed = let("observed", unless(SUMPRODUCT(counts, w_all) / n, empty))
        chance = SUMPRODUCT(self.by_row.over(row), table.row_totals.over(row)) / n
        self.chance = let("chance", unless(chance, empty))
        self.kappa = kappa = beyond_chance(weights.name, self.observed, self.chance, empty)
        self.reading = bands.read(kappa)

        met = self.by_row.over(row) + self.by_column.over(column) - self.chance
        squares = SUMPRODUCT(counts * (w_all - met * (1 - kappa) - kappa) ** 2)
        self.se = let("se", unless(SQRT(squares) / (n * (1 - self.chance)), *kappa.guards))
        self.interval = confidence.around(kappa, self.se, confidence.z)
