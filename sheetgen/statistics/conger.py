"""Each annotator's shares of the labels, and Conger's kappa (Conger 1980), which rests on them."""

from sheetgen.live.formula.expression import Axis, let
from sheetgen.live.formula.functions import (
    COUNTA,
    COUNTIF,
    COUNTIFS,
    IF,
    OR,
    SUM,
    SUMPRODUCT,
    SUMSQ,
)
from sheetgen.live.formula.ranges import whole
from sheetgen.statistics.categories import Categories, Labelled
from sheetgen.statistics.coefficients import ItemTerms
from sheetgen.statistics.fleiss import Fleiss
from sheetgen.statistics.readings import Bands
from sheetgen.statistics.sums import summed
from sheetgen.statistics.undefined import Guard, measure


class Shares:
    """Over the items that someone else labelled too."""

    def __init__(self, votes: Labelled, categories: Categories, fleiss: Fleiss) -> None:
        self.heading = categories.heading(categories.axis)
        cells, keys = (column.over(fleiss.item) for column in (votes.cells, votes.keys))
        n_i = fleiss.n_i.whole()
        self.given = let("labels given", COUNTA(cells))
        self.compared = let("labels compared", summed(cells.ne(""), n_i > 1))
        share = COUNTIFS(keys, self.heading.keys, n_i, ">1") / self.compared
        self.shares = measure("label_share", share, Guard(self.compared.eq(0), "no_shared_item"))


class Conger:
    """By chance, two annotators would agree as in Cohen's kappa; Conger takes the mean pair."""

    def __init__(
        self,
        terms: ItemTerms,
        shares: Shares,
        votes: Labelled,
        annotator: Axis,
        categories: Categories,
        bands: Bands,
        *,
        inline: bool = False,
    ) -> None:
        """If `inline`, each item's shift of chance gets no column."""
        label, p_gj = categories.axis, shares.shares
        active = COUNTIF(shares.compared.whole(), ">0")
        self.pairs = let("ordered pairs", active * (active - 1))
        self.heading = categories.heading(label)
        self.sums = let("sum of shares", SUM(p_gj.over(annotator)))
        chance = (SUMSQ(self.sums.whole()) - SUMSQ(p_gj.whole())) / self.pairs

        # How much one label from one annotator moves the chance agreement.
        self.sums_across = let("sum of shares", self.sums)
        own = p_gj.over(label)
        usual = SUMPRODUCT(own, self.sums_across.whole()) - SUMSQ(own)
        scale = terms.fleiss.compared / shares.compared / self.pairs
        idle = OR(shares.compared.eq(0), self.pairs.eq(0))
        self.influence = let("influence", IF(idle, 0, (self.sums - p_gj - usual) * scale))
        gave = categories.holds(votes.keys.over(annotator), self.heading.keys.whole())
        shift = summed(gave, self.influence.whole())
        self.shift = shift if inline else let("shift", shift)

        shift = whole(self.shift)
        self.coefficient = terms.coefficient("conger_kappa", chance, lambda _: shift, bands=bands)
