"""Coefficients side by side, with Gwet's linearised standard errors (Gwet 2014, chapter 5)."""

from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct

from sheetgen.live.formula.expression import Axis, Block, Cases, Expr, Operand, Source, as_expr, let
from sheetgen.live.formula.functions import COUNTA, IF, SQRT, SUMPRODUCT
from sheetgen.live.formula.ranges import whole
from sheetgen.statistics.confidence import Confidence
from sheetgen.statistics.fleiss import Fleiss
from sheetgen.statistics.kappa import beyond_chance
from sheetgen.statistics.readings import Bands, sentence
from sheetgen.statistics.sums import summed
from sheetgen.statistics.undefined import Guard, Measure, explain, or_one, unless


class Coefficient(Struct, frozen=True):
    name: str
    n: Expr
    observed: Expr
    chance: Expr
    guards: Sequence[Guard]
    # From the cells of the coefficient and of its chance agreement, the sum of the squares of each
    # item's distance from the coefficient. The variance is that of the mean of these distances.
    squares: Callable[[Source, Source], Expr]
    bands: Bands | None = None
    known: Measure | None = None  # where another sheet already works it out


class Terms:
    """What each item adds to the sums of this file."""

    n: Expr
    times: Expr  # a range: how many compared items each term stands for
    agreement: Block
    own_chance: Expr
    observed: Expr
    chance: Expr  # Fleiss'
    no_pair: Guard
    known: Mapping[str, Measure]

    def coefficient(
        self,
        name: str,
        chance: Operand,
        shift: Callable[[Source], Expr] | None = None,
        *guards: Guard,
        bands: Bands | None = None,
    ) -> Coefficient:
        """`shift` gives each item's own chance agreement, less the overall one."""

        def squares(value: Source, chance: Source) -> Expr:
            beyond = self.agreement.whole() - chance
            if shift:
                beyond = beyond - 2 * (1 - value) * shift(chance)
            return summed(self.times, (beyond / (1 - chance) - value) ** 2)

        guards, known = (self.no_pair, *guards), self.known.get(name)
        return Coefficient(
            name, self.n, self.observed, as_expr(chance), guards, squares, bands, known
        )


class ItemTerms(Terms):
    """A term for each item. One that takes no part adds 0."""

    def __init__(self, fleiss: Fleiss, *, inline: bool = False) -> None:
        """If `inline`, the terms that one edit would change in every row get no column."""
        self._inline = inline
        self.fleiss, n_i = fleiss, fleiss.n_i
        self.n, self.times, self.no_pair = fleiss.compared, n_i.whole() > 1, fleiss.no_pair
        self.observed, self.chance = fleiss.observed, fleiss.chance
        self.known = {figure.name: figure for figure in (fleiss.observed, fleiss.kappa)}
        self.agreement = self.step("agreement", fleiss.p_i)
        self.own_chance = self.weighed("chance", fleiss.p_j, n_i)
        self.weight = self.step("weight", 1 / (n_i - 1))

    def step(self, name: str, term: Expr) -> Block:
        return let(name, IF(self.fleiss.n_i < 2, 0, term))

    def weighed(self, name: str, weights: Block, per: Expr | None = None) -> Expr:
        """The sum of an item's counts, each times the weight of its label."""
        total = SUMPRODUCT(self.fleiss.n_ij.over(self.fleiss.label), weights.whole())
        if self._inline:
            return (self.fleiss.n_i > 1) * (total / or_one(per) if per else total)
        return self.step(name, total / per if per else total)


def percent_agreement(terms: Terms) -> Coefficient:
    return terms.coefficient("percent_agreement", 0)


def fleiss_kappa(terms: Terms, bands: Bands) -> Coefficient:
    own = whole(terms.own_chance)
    return terms.coefficient("fleiss_kappa", terms.chance, lambda chance: own - chance, bands=bands)


def brennan_prediger(terms: Terms, labels: Block, bands: Bands) -> Coefficient:
    """By chance, every label would be as likely as another."""
    return terms.coefficient("brennan_prediger", 1 / COUNTA(labels.whole()), bands=bands)


def gwet_ac1(terms: Terms, labels: Block, bands: Bands) -> Coefficient:
    """Chance agreement is Σ p_j (1 − p_j) / (q − 1), which shrinks as one label dominates."""
    others = COUNTA(labels.whole()) - 1
    return terms.coefficient(
        "gwet_ac1",
        (1 - terms.chance) / others,
        lambda chance: (1 - whole(terms.own_chance)) / others - chance,
        Guard(others.eq(0), "one_category"),
        bands=bands,
    )


class Coefficients:
    """A row for each coefficient."""

    def __init__(self, rows: Sequence[Coefficient], confidence: Confidence) -> None:
        self.rows = rows
        self.axis = axis = Axis("coefficient", len(rows))

        def column(name: str, cell: Callable[[int, Coefficient], Expr]) -> Block:
            return let(name, Cases(axis, [cell(k, row) for k, row in enumerate(rows)]))

        self.n = column("n", lambda _, row: row.n)
        self.observed = column("observed", lambda _, row: unless(row.observed, *row.guards))
        self.chance = column("chance", lambda _, row: unless(row.chance, *row.guards))
        measures = [
            row.known
            or beyond_chance(
                row.name, self.observed.at(axis, k), self.chance.at(axis, k), *row.guards
            )
            for k, row in enumerate(rows)
        ]
        self.value = column("value", lambda k, row: row.known or measures[k].formula)

        def guards(k: int) -> list[Guard]:
            return [*measures[k].guards, Guard(self.n.at(axis, k) < 2, "one_item")]

        def error(k: int, row: Coefficient) -> Expr:
            n, value = self.n.at(axis, k), self.value.at(axis, k)
            squares = row.squares(value, self.chance.at(axis, k))
            return unless(SQRT(squares / (n * (n - 1))), *guards(k))

        def reading(k: int, row: Coefficient) -> Expr:
            word = (
                row.bands.word(self.value.at(axis, k))
                if row.bands
                else sentence("terms.uncorrected")
            )
            return explain(*guards(k), otherwise=word)

        self.se = column("se", error)
        self.interval = confidence.around(self.value, self.se, confidence.t(self.n - 1))
        self.reading = column("reading", reading)
