"""Agreement on sets of labels: on whole sets, on each label, and by how much sets overlap."""

from collections.abc import Callable

from sheetgen.data.model import NO_LABEL
from sheetgen.live.formula.expression import (
    Axis,
    Block,
    Expr,
    Source,
    Words,
    add,
    as_expr,
    given,
    let,
    numbered,
)
from sheetgen.live.formula.functions import (
    ABS,
    AND,
    COUNT,
    COUNTIF,
    COUNTIFS,
    IF,
    INDEX,
    MATCH,
    MAX,
    OR,
    SMALL,
    SUBSTITUTE,
    SUM,
    SUMIF,
    SUMPRODUCT,
    N,
)
from sheetgen.live.formula.words import CONCATENATE, LEN, MID, REPT, TRIM
from sheetgen.statistics.alpha import Alpha, Disagreement
from sheetgen.statistics.axes import Crossed
from sheetgen.statistics.categories import Categories
from sheetgen.statistics.coefficients import ItemTerms
from sheetgen.statistics.fleiss import Fleiss
from sheetgen.statistics.readings import Bands
from sheetgen.statistics.sums import summed
from sheetgen.statistics.undefined import or_one


class SplitSets:
    """Cells taken apart: how many labels each has, and the code of its first, second, … label."""

    def __init__(self, cells: Source, separator: Words, places: Block, labels: Categories) -> None:
        (self.place,) = places.axes
        self.places = places
        self.text = text = let("set", TRIM(cells))
        parts = LEN(text) - LEN(SUBSTITUTE(text, separator, "")) + 1
        self.size = let("size", IF(text.eq(""), "", IF(text.eq(Words(NO_LABEL)), 0, parts)))
        # With each separator widened to the text's length, part k lies in the k-th such stretch.
        widened = SUBSTITUTE(text, separator, REPT(" ", LEN(text)))
        part = TRIM(MID(widened, (places - 1) * LEN(text) + 1, LEN(text)))
        code = SUMPRODUCT(labels.names.whole().eq(part) * labels.keys.whole())
        self.codes = let("codes", IF(places > N(self.size), "", code))
        self.row = self.codes.over(self.place)
        # Unknown labels, then those that come twice or find no place.
        faults = COUNTIF(self.row, 0) + ABS(self.shared_with(self.row) - N(self.size))
        self.faults = let("faults", faults)

    def shared_with(self, codes: Source) -> Expr:
        """How many of a cell's labels are in that range."""
        own = (self.codes.at(self.place, k) for k in range(self.place.size))
        return add(COUNTIF(codes, N(code)) for code in own)

    def key(self) -> Expr:
        """The codes in rising order, which equal sets share."""
        rising = (IF(self.size < k, "", SMALL(self.row, k)) for k in range(1, self.place.size + 1))
        return CONCATENATE(Words("s"), *(part for code in rising for part in (Words("_"), code)))


class WholeSets:
    """Fleiss' table counts the annotators who gave each label, and P_i is of whole sets."""

    def __init__(self, split: SplitSets, answers: Crossed, keys: Source, bands: Bands) -> None:
        """`answers` has a row for each item and annotator, and `keys` are the labels' codes."""
        n_i = let("n_i", COUNT(answers.runs(split.size)))
        self.keys = let("key", IF(split.text.eq(""), "", split.key()))
        others = answers.along(answers.runs(self.keys))
        self.same = let("same", IF(self.keys.eq(""), "", summed(others.eq(self.keys))))
        agreeing = SUM(answers.runs(self.same))
        n_ij = let("n_ij", COUNTIF(answers.runs(split.row), keys))
        (label,) = (axis for axis in n_ij.axes if axis is not answers.outer)
        self.fleiss = Fleiss(n_ij, answers.outer, label, bands, sets=(n_i, agreeing))
        self.terms = ItemTerms(self.fleiss)


class _Totals(Disagreement, frozen=True):
    """Whose terms are already summed over the items."""

    def total(self, term: Expr) -> Expr:
        return term


class PresenceAlpha:
    """Alpha of each label, as present or absent."""

    def __init__(self, terms: ItemTerms, bands: Bands) -> None:
        fleiss = terms.fleiss
        n_ij, n_i = fleiss.n_ij.over(fleiss.item), fleiss.n_i.whole()
        self.pairable = n = let("pairable", SUMIF(n_i, ">1", n_i))
        self.uses = let("uses", summed(n_i > 1, n_ij))
        within = let("within", 2 * summed(n_ij, n_i - n_ij, terms.weight.whole()))
        between = let("between", 2 * self.uses * (n - self.uses) / MAX(n, 1))
        self.alpha = Alpha(_Totals(n_i, n, within, between, as_expr(1)), within, bands)


def jaccard(shared: Expr, first: Expr, second: Expr) -> Expr:
    """The similarity of sets of these sizes. Two empty sets are equal."""
    union = first + second - shared
    return 1 - (union - shared) / or_one(union)


def masi(shared: Expr, first: Expr, second: Expr) -> Expr:
    """Passonneau 2006: times 1 for equal sets, 2/3 for one within the other, and else 1/3."""
    return jaccard(shared, first, second) * (1 + shared.eq(first) + shared.eq(second)) / 3


class DistinctSets:
    """The different sets of the compared items, and how many labels any two of them share."""

    def __init__(
        self, split: SplitSets, whole: WholeSets, answers: Crossed, labels: Categories, room: int
    ) -> None:
        self.split, self.answers, self.n_i = split, answers, whole.fleiss.n_i
        self.numbers = numbered("numbers", answers.axis)
        found = MATCH(whole.keys, whole.keys.whole(), 0)
        self.first = let("first alike", IF(whole.keys.eq(""), "", found))
        self.new = let("new", IF(self.first.eq(self.numbers), self.numbers, ""))
        unpaired = OR(whole.keys.eq(""), answers.along(self.n_i) < 2)
        self.paired = let("paired", IF(unpaired, 0, 1))

        self.axis = axis = Axis("set", room)
        self.twin = axis.twin("other set")
        self.ranks = given("ranks", range(1, room + 1), axis)
        self.found = let("distinct sets", COUNT(self.new.whole()))
        self.row = let("row", IF(self.ranks > self.found, 0, SMALL(self.new.whole(), self.ranks)))

        def pick(cells: Source) -> Expr:
            return IF(self.row.eq(0), "", INDEX(cells.over(answers.axis), self.row))

        self.text = let("set", pick(split.text))
        self.codes = let("codes", pick(split.codes))
        self.size = let("size", COUNT(self.codes.over(split.place)))
        self.uses = let("uses", COUNTIFS(self.first.whole(), self.row, self.paired.whole(), 1))
        self.pairable = let("pairable", SUM(self.uses.whole()))
        self.heading = labels.heading(labels.axis)
        self.has = let("has", COUNTIF(self.codes.over(split.place), self.heading.keys))
        has = self.has.over(labels.axis)
        self.shared = let("shared", SUMPRODUCT(has, has.at(axis, self.twin)))
        # Beside each answer, those of all the annotators of its item.
        own_item = (answers.outer, answers.parts[answers.outer])
        theirs, self.sizes = (answers.apart(x).at(*own_item) for x in (split.row, split.size))
        self.apart = OR(self.paired.eq(0), self.sizes.eq(""))
        self.shared_in_item = let("shared", IF(self.apart, "", split.shared_with(theirs)))


class SetAlpha:
    """Alpha with 1 − `similarity` as the distance."""

    def __init__(
        self, sets: DistinctSets, similarity: Callable[[Expr, Expr, Expr], Expr], bands: Bands
    ) -> None:
        answers, n_i, axis = sets.answers, sets.n_i, sets.axis
        shared = sets.shared.over(axis).at(sets.twin, axis)
        alike = SUMPRODUCT(sets.uses.whole(), similarity(shared, sets.size, sets.size.whole()))
        self.mean_distance = let("mean distance", 1 - alike / MAX(sets.pairable, 1))
        own = SUMIF(sets.row.whole(), N(sets.first), self.mean_distance.whole())
        self.to_all = let("to all", IF(sets.paired.eq(0), 0, own))
        distance = 1 - similarity(sets.shared_in_item, sets.split.size, sets.sizes)
        self.distances = let("distances", IF(sets.shared_in_item.eq(""), "", distance))
        self.to_item = let("to the item", SUM(self.distances.over(answers.inner)))
        within = let("within", SUM(answers.runs(self.to_item)) / MAX(n_i - 1, 1))
        between = let("between", SUM(answers.runs(self.to_all)))
        parts = Disagreement(n_i.whole(), sets.pairable, within, between, as_expr(1))
        self.alpha = Alpha(parts, parts.total(within), bands)


class AgainstGold:
    """Each label of an answer, and each of its gold, as found in the other or not."""

    def __init__(self, split: SplitSets, gold: SplitSets, answers: Crossed) -> None:
        truth, size = answers.along(gold.codes), answers.along(gold.size)
        apart = OR(split.size.eq(""), size.eq(""))
        in_gold = COUNTIF(truth.over(gold.place), N(split.codes)) > 0
        # A code counts for its label as a hit, and with a minus sign as a false positive.
        signed = IF(in_gold, split.codes, 0 - split.codes)
        self.given = let("given", IF(OR(apart, split.codes.eq("")), "", signed))
        is_found = COUNTIF(split.row, N(truth)) > 0
        self.missed = let("missed", IF(OR(apart, truth.eq(""), is_found), "", truth))
        hits = COUNTIF(self.given.over(split.place), ">0")
        self.exact = let("exact", IF(apart, "", IF(AND(hits.eq(size), hits.eq(split.size)), 1, 0)))
        self._place = split.place

    def tallies(self, keys: Source, *who: Expr) -> list[Block]:
        """Hits, misses and false positives. `who` is a range and a criterion, or nothing."""

        def count(codes: Block, key: Expr) -> Block:
            if not who:
                return let("tally", COUNTIF(codes.whole(), key))
            columns = (codes.at(self._place, k).whole() for k in range(self._place.size))
            return let("tally", add(COUNTIFS(column, key, *who) for column in columns))

        return [count(self.given, keys), count(self.missed, keys), count(self.given, 0 - keys)]
