"""Krippendorff's alpha (Krippendorff 2011): 1 − observed disagreement / expected disagreement.

Only the labels of items that have two or more can be paired, and only those count.
"""

from msgspec import Struct

from sheetgen.data.model import Scale
from sheetgen.live.formula.expression import Block, Expr, Source, add, firm, let, numbered
from sheetgen.live.formula.functions import COUNTIF, IF, MAX, MIN, SUM, SUMPRODUCT
from sheetgen.live.formula.ranges import whole
from sheetgen.statistics.categories import Categories
from sheetgen.statistics.coefficients import Coefficient, ItemTerms
from sheetgen.statistics.readings import Bands
from sheetgen.statistics.sums import summed
from sheetgen.statistics.undefined import Guard, measure, or_one, unless


class Disagreement(Struct, frozen=True):
    """Squared distances, summed for each item."""

    n_i: Expr  # a range
    pairable: Block  # how many labels can be paired
    within: Block  # between the item's own labels, over n_i − 1
    between: Expr  # from the item's labels to all pairable ones, over how many those are
    largest: Expr  # the greatest possible distance
    noise: Expr | float = 0  # an expected disagreement up to this is only rounding error
    times: Expr | None = None  # a range of how many items each term stands for, if not one

    def total(self, term: Expr) -> Expr:
        if self.times is not None:
            return SUMPRODUCT(self.times, whole(term))
        return (SUM if isinstance(term, Block) else SUMPRODUCT)(whole(term))


class Alpha:
    def __init__(self, parts: Disagreement, total: Expr, bands: Bands) -> None:
        """`total` is the sum of `parts.within`, however the sheet best shows it."""
        self.parts, n, times = parts, parts.pairable, parts.times
        items = COUNTIF(parts.n_i, ">1") if times is None else SUM(times)
        self.items = let("paired items", items)
        no_pair = Guard(firm(n.eq(0)), "no_two_labels")  # at worst, a sum of zeros
        self.observed = let("D_o", unless(total / n, no_pair))
        self.expected = let("D_e", unless(parts.total(parts.between) / (n - 1), no_pair))
        guards = (no_pair, Guard(firm(self.expected <= parts.noise), "one_category"))
        self.alpha = alpha = measure(
            "krippendorff_alpha", 1 - self.observed / self.expected, *guards
        )
        self.reading = bands.read(alpha)
        observed, chance = (1 - d / parts.largest for d in (self.observed, self.expected))
        self.coefficient = Coefficient(
            alpha.name, self.items, observed, chance, guards, self._squares, bands, alpha
        )

    def _squares(self, _alpha: Source, _chance: Source) -> Expr:
        """Gwet's linearisation as irrCAC has it, rewritten from agreements to distances."""
        parts, n, observed = self.parts, self.parts.pairable, self.observed
        n_i, mean_n_i, expected = parts.n_i, n / self.items, self.expected * (1 - 1 / n)
        pull = 2 * observed / expected * whole(parts.between) - parts.within.whole()
        deviation = (pull - observed * (n_i * (1 + 1 / n) - mean_n_i / n)) / (mean_n_i * expected)
        return summed(n_i > 1 if parts.times is None else parts.times, deviation**2)


def ratio_distance(first: Expr, second: Expr) -> Expr:
    return ((first - second) / or_one(first + second)) ** 2


class LabelDistances:
    """Between any two labels. `uses` counts each label among those that can be paired."""

    def __init__(self, uses: Expr, categories: Categories, scale: Scale) -> None:
        row, column = categories.axis, categories.twin
        self.uses = let("n_c", uses)
        self.pairable = let("pairable", SUM(self.uses.whole()))
        self.ranks = numbered("ranks", row)
        self.same = self.ranks.eq(self.ranks.at(row, column))
        self.points = _points(categories.names, self.ranks, self.uses, scale)

        if self.points:
            first, second = self.points, self.points.at(row, column)
            distance = ratio_distance(first, second) if scale == "ratio" else (first - second) ** 2
        else:
            distance = IF(self.same, 0, 1)
        # The matrix lies with `row` across, as the counts do, so that their rows line up.
        self.distances = let("distances", distance)
        self.to_each = self.distances.over(row).at(column, row)
        mean = SUMPRODUCT(self.uses.whole(), self.to_each) / MAX(self.pairable, 1)
        self.mean_distance = let("mean distance", mean)
        self.largest = MAX(self.distances.whole())


class LabelAlpha:
    """From the table of items and labels."""

    def __init__(self, terms: ItemTerms, categories: Categories, scale: Scale) -> None:
        row, fleiss = categories.axis, terms.fleiss
        n_ij, n_i, counts = fleiss.n_ij, fleiss.n_i, fleiss.n_ij.over(row)
        first = n_ij.over(fleiss.item)
        self.labels = labels = LabelDistances(summed(n_i.whole() > 1, first), categories, scale)
        if not labels.points:
            within = terms.step("within", n_i * (1 - terms.agreement))
        elif scale == "ratio":
            pairs = (
                n_ij.at(row, c) * SUMPRODUCT(counts, labels.to_each.at(row, c))
                for c in range(row.size)
            )
            within = let("within", terms.weight * add(pairs))
        else:
            points = labels.points.whole()
            spread = n_i * SUMPRODUCT(counts, points, points) - SUMPRODUCT(counts, points) ** 2
            within = let("within", 2 * terms.weight * spread)
        between = terms.weighed("between", labels.mean_distance)
        self.parts = Disagreement(n_i.whole(), labels.pairable, within, between, labels.largest)

        # How often two annotators of an item give two labels, each item weighing 1 / (n_i − 1).
        second, weight = first.at(row, categories.twin), terms.weight.whole()
        itself = IF(labels.same, SUMPRODUCT(first, weight), 0)  # no label is paired with itself
        self.coincidences = let("coincidences", SUMPRODUCT(first, second, weight) - itself)


def _points(names: Block, ranks: Block, uses: Block, scale: Scale) -> Block | None:
    """Where each label lies on the scale. Krippendorff's ordinal distance is between mid-ranks."""
    match scale:
        case "nominal":
            return None
        case "ordinal":
            return let("mid-ranks", SUMPRODUCT((ranks.whole() < ranks) * uses.whole()) + uses / 2)
        case "interval":
            return let("values", names - MIN(names.whole()))
        case "ratio":
            return let("values", names)
