"""What every chance-corrected coefficient shares, and the two kappas of a contingency table."""

from collections.abc import Sequence

from sheetgen.live.formula.expression import Expr, add, free_axes, let
from sheetgen.live.formula.functions import ROUND, SUMPRODUCT, SUMSQ
from sheetgen.statistics.contingency import Contingency
from sheetgen.statistics.readings import Bands
from sheetgen.statistics.undefined import Guard, Measure, measure, unless


def beyond_chance(name: str, observed: Expr, chance: Expr, *guards: Guard) -> Measure:
    certain = Guard(ROUND(chance, 12).eq(1), "one_category")
    return measure(name, (observed - chance) / (1 - chance), *guards, certain)


def products(first: Sequence[Expr], second: Sequence[Expr]) -> Expr:
    """Σ first × second over the labels, which each side has as one range or as a cell for each."""
    pairs = zip(first, second, strict=True)
    return add(a * b if free_axes(a.dims) == a.dims else SUMPRODUCT(a, b) for a, b in pairs)


class _TableKappa:
    def __init__(self, table: Contingency) -> None:
        self.table, self.label = table, table.row
        self.n = let("n", table.total)
        self.empty = Guard(self.n.eq(0), table.empty.reason)
        self.observed = let("observed", unless(table.accuracy, self.empty))
        self.by_first = table.row_totals
        self.by_second = table.column_totals.at(table.column, self.label)


class Cohen(_TableKappa):
    """Cohen 1960: by chance, each rater would keep to their own shares of the labels."""

    def __init__(self, table: Contingency, bands: Bands) -> None:
        super().__init__(table)
        self.first = let("first shares", unless(self.by_first / self.n, self.empty))
        self.second = let("second shares", unless(self.by_second / self.n, self.empty))
        both = products([self.first.over(self.label)], [self.second.over(self.label)])
        self.chance = let("chance", unless(both, self.empty))
        self.kappa = beyond_chance("cohen_kappa", self.observed, self.chance, self.empty)
        self.reading = bands.read(self.kappa)


class TwoRaterFleiss(_TableKappa):
    """Fleiss 1971 for two raters, which is Scott's pi: by chance, both use their pooled shares."""

    def __init__(self, table: Contingency, bands: Bands) -> None:
        super().__init__(table)
        pooled = (self.by_first + self.by_second) / (2 * self.n)
        self.shares = let("pooled shares", unless(pooled, self.empty))
        self.chance = let("chance", unless(SUMSQ(self.shares.over(self.label)), self.empty))
        self.kappa = beyond_chance("fleiss_kappa", self.observed, self.chance, self.empty)
        self.reading = bands.read(self.kappa)
