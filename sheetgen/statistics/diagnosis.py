"""Where the disagreement lies: in which label, pair of labels, annotator or item."""

from itertools import combinations

from sheetgen.live.formula.expression import Axis, Block, Expr, Operand, firm, index, let, numbered
from sheetgen.live.formula.functions import (
    AND,
    COUNTIF,
    IF,
    INDEX,
    LARGE,
    MATCH,
    MAX,
    ROUND,
    SUM,
    SUMSQ,
)
from sheetgen.statistics.categories import Categories, Labelled
from sheetgen.statistics.coefficients import ItemTerms
from sheetgen.statistics.fleiss import Fleiss
from sheetgen.statistics.kappa import beyond_chance
from sheetgen.statistics.readings import Bands, rounded, sentence
from sheetgen.statistics.sums import summed
from sheetgen.statistics.undefined import Guard, or_one, unless


class LabelKappas:
    """Fleiss' kappa of each label against all the others together."""

    def __init__(self, share: Expr, split: Expr, no_pair: Guard, bands: Bands) -> None:
        """`split` is the share of an item's pairs in which just one has the label, on average."""
        self.share = p = let("share", share)
        self.observed = let("observed", unless(1 - split, no_pair))
        self.chance = let("chance", unless(p**2 + (1 - p) ** 2, no_pair))
        unused = Guard(firm(p.eq(0)), "label_never_used")  # a sum of zeros
        self.kappa = beyond_chance("fleiss_kappa", self.observed, self.chance, no_pair, unused)
        self.reading = bands.read(self.kappa)


def label_kappas(terms: ItemTerms, bands: Bands) -> LabelKappas:
    fleiss = terms.fleiss
    n_ij, n_i = fleiss.n_ij.over(fleiss.item), fleiss.n_i.whole()
    split = 2 * summed(n_ij, n_i - n_ij, 1 / or_one(n_i), terms.weight.whole())
    return LabelKappas(fleiss.p_j, split / fleiss.compared, fleiss.no_pair, bands)


class WithoutEach:
    """Fleiss' kappa again, with one annotator's labels taken out of the counts.

    Only the items that they labelled change, and those that then have one label left drop out.
    """

    def __init__(self, terms: ItemTerms, votes: Labelled, categories: Categories) -> None:
        fleiss, n_i = terms.fleiss, terms.fleiss.n_i
        # Of an item with one label less: what a pair weighs, and how much more a label does.
        self.pair_weight = let("pair weight", IF(n_i < 3, 0, terms.weight / (n_i - 2)))
        self.gain = terms.step("gain", IF(n_i < 3, 0, terms.weight) - 1 / n_i)
        pair, gain, p_i, n = (
            b.whole() for b in (self.pair_weight, self.gain, terms.agreement, n_i)
        )

        self.heading = categories.heading(fleiss.label)
        keys, n_ij = votes.keys.over(fleiss.item), fleiss.n_ij.over(fleiss.item)
        theirs, gave = keys.ne(""), categories.tests(keys, self.heading.keys)
        self.compared = let("compared items", fleiss.compared - summed(theirs, n.eq(2)))
        no_pair = Guard(self.compared.eq(0), "no_two_labels")

        self.lost = let("agreement lost", 2 * summed(*gave, n_ij - 1, pair))
        agreeing = summed(keys.eq(""), p_i) + summed(theirs, p_i, n, n - 1, pair)
        observed = (agreeing - SUM(self.lost.over(fleiss.label))) / self.compared
        moved = summed(theirs, n_ij, gain) - summed(*gave, n - 2, pair)
        shares = (fleiss.p_j * fleiss.compared + moved) / self.compared
        self.p_j = let("p_j", unless(shares, no_pair))

        self.observed = let("observed", unless(observed, no_pair))
        # Differences may leave the share of the only label a hair off 1.
        squares = SUMSQ(self.p_j.over(fleiss.label))
        self.chance = let("chance", unless(IF(ROUND(squares, 9).eq(1), 1, squares), no_pair))
        self.kappa = beyond_chance("fleiss_kappa_without", self.observed, self.chance, no_pair)
        # Fleiss' kappa of all is defined wherever this one is.
        self.change = let("change", unless(self.kappa - fleiss.kappa, *self.kappa.guards))


class Confusions:
    """The pairs of labels that are most often given to one item, most confused first."""

    def __init__(self, coincidences: Block, categories: Categories, listed: int) -> None:
        row, column = categories.axis, categories.twin
        pairs = list(combinations(range(row.size), 2))
        self.pair = pair = Axis("pair of labels", len(pairs))
        firsts, seconds = (index(side, pair) for side in zip(*pairs, strict=True))
        self.first = let("label", categories.names.at(row, firsts))
        self.second = let("label", categories.names.at(row, seconds))
        self.times = let("times", coincidences.at(row, firsts).at(column, seconds))
        # Whole numbers that no two pairs share, so that every program finds the same order.
        self.numbers = numbered("number", pair)
        hundredths = rounded(100 * self.times, 0)
        self.order = let("order", hundredths * MAX(self.numbers.whole()) - self.numbers)

        self.top = Axis("rank", listed)
        self.ranks = numbered("rank", self.top)
        found = MATCH(LARGE(self.order.whole(), self.ranks), self.order.whole(), 0)
        confused = self.ranks <= summed(firm(self.times.whole() > 0))  # or a sum of zeros

        def pick(block: Block, scale: Expr | None = None) -> Expr:
            value = INDEX(block.whole(), found)
            return IF(confused, value if scale is None else value / scale, "")

        self.top_first, self.top_second = pick(self.first), pick(self.second)
        self.top_share = pick(self.times, SUM(self.times.whole()))


def majority(counts: Expr, most: Expr, answers: Expr, entries: Operand = 1) -> Expr:
    """The answer that an item got `most` times, unless several did.

    The two ranges line up, and a lone winner has so many `entries` in them.
    """
    winner = INDEX(answers, MATCH(most, counts, 0))
    return IF(most.eq(0), "", IF(COUNTIF(counts, most) > entries, sentence("terms.tie"), winner))


def dominance_lowers(fleiss: Fleiss, bands: Bands) -> Expr:
    """Whether kappa is low only because three labels in four, or more, are the same.

    With two labels in equal use, the same observed agreement would give 2 × observed − 1.
    """
    moderate, substantial = (bands.starts.at(bands.axis, k) for k in (3, 4))
    even = 2 * fleiss.observed - 1
    return AND(
        ROUND(MAX(fleiss.p_j.whole()), 9) >= 0.75,
        bands.level(fleiss.kappa) < substantial,
        bands.level(even) >= moderate,
        bands.word(even).ne(bands.word(fleiss.kappa)),
    )
