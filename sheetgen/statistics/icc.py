"""The six intraclass correlations (Shrout and Fleiss 1979), and the error of one rating."""

from sheetgen.live.formula.expression import Axis, Block, Expr, firm, given, let
from sheetgen.live.formula.functions import (
    AND,
    AVERAGE,
    COUNT,
    COUNTIF,
    DEVSQ,
    IF,
    INDEX,
    ISTEXT,
    MATCH,
    MAX,
    ROUND,
    SQRT,
    SUM,
    SUMIF,
)
from sheetgen.statistics.confidence import Confidence
from sheetgen.statistics.measurements import ROUNDING, Ratings
from sheetgen.statistics.undefined import Guard, Measure, measure, or_one, unless
from sheetgen.statistics.wilson import Interval


class Anova:
    """Mean squares of the table of n items with k ratings each."""

    def __init__(self, n: Block, k: Block, complete: Block, total: Block) -> None:
        """The two-way models need the n items to be `complete`: rated by the same k annotators."""
        self.n, self.k, self.complete, self.total = n, k, complete, total
        self.too_few = Guard(n < 2, "few_alike")
        self.uncrossed = Guard(complete < 2, "few_complete")

    def _divide(self, within: Expr, items: Expr, annotators: Expr, mean: Expr) -> None:
        """From the squared deviations: within items, of the items' means, of the annotators'."""
        n, k, few = self.n, self.k, self.too_few
        self.within = let("WMS", unless(within / (n * (k - 1)), few))
        self.noise = let("noise", unless(1e-12 * self.within + ROUNDING * mean**2, few))

        def mean_square(name: str, value: Expr, guard: Guard = self.uncrossed) -> Block:
            return let(name, unless(IF(firm(value > self.noise), value, 0), guard))

        self.items = mean_square("BMS", k * items / (n - 1), few)
        self.annotators = mean_square("JMS", n * annotators / (k - 1))
        self.residual = mean_square("EMS", (n * self.within - self.annotators) / (n - 1))
        self.sem = measure("sem", SQRT(self.within), few)


class ItemAnova(Anova):
    """On the items that everyone rated; failing those, on the commonest number of ratings."""

    def __init__(self, ratings: Ratings, *, panel: bool) -> None:
        """Without a `panel`, a column is no one's in particular, and no item is complete."""
        row, column = (ratings.gaps.over(axis) for axis in (ratings.annotator, ratings.item))
        n_i = ratings.n_i.whole()
        self.rated = let("items rated", COUNT(column))
        self.active = active = let("annotators", COUNTIF(self.rated.whole(), ">0"))
        complete = let("complete", IF(active < 2, 0, COUNTIF(n_i, active)))
        if not panel:
            complete = given("complete", 0)
        most = max(ratings.annotator.size, 2)
        self.sizes = given("ratings", range(most, 1, -1), Axis("size", most - 1))
        self.times = let("items", COUNTIF(n_i, self.sizes))
        times = self.times.whole()
        commonest = INDEX(self.sizes.whole(), MATCH(MAX(times), times, 0))
        k = let("k", IF(complete < 2, commonest, active) if panel else commonest)
        self.means = let("mean", IF(ratings.n_i.eq(k), AVERAGE(row), ""))
        self.squares = let("squares", IF(ratings.n_i.eq(k), DEVSQ(row), ""))
        means = self.means.whole()
        super().__init__(let("n", COUNT(means)), k, complete, let("items", COUNTIF(n_i, ">0")))

        mean, idle = SUMIF(n_i, k, column) / self.n, Guard(self.rated.eq(0), "no_label")
        self.annotator_means = own = let("mean", unless(mean, self.uncrossed, idle))
        self._divide(SUM(self.squares.whole()), DEVSQ(means), DEVSQ(own.whole()), AVERAGE(means))


class Model:
    """One of the three designs. Its bounds are its formula again, with BMS scaled by F."""

    def __init__(self, number: int, anova: Anova, confidence: Confidence) -> None:
        self._anova, self._number = anova, number
        n, k = anova.n, anova.k
        self._error = anova.within if number == 1 else anova.residual
        freedom = n * (k - 1) if number == 1 else (n - 1) * (k - 1)
        self.n, self._too_few = (
            (n, anova.too_few) if number == 1 else (anova.complete, anova.uncrossed)
        )
        guards = [self._too_few]
        self._values = {single: self._value(single=single) for single in (True, False)}
        if number == 2:
            guards = list(self._values[True].guards)
            freedom = self._satterthwaite(self._values[True], freedom)
        self.freedom = let("freedom", unless(freedom, *guards))
        guards.append(Guard(ROUND(self.freedom, 9) < 0.5, "no_interval"))
        self.f_low = let("F", unless(confidence.f(n - 1, self.freedom), *guards))
        self.f_high = let("F", unless(confidence.f(self.freedom, n - 1), *guards))
        self.single, self.average = self._correlation(single=True), self._correlation(single=False)

    def _denominator(self, items: Expr, *, single: bool) -> Expr:
        anova, error = self._anova, self._error
        total = items + (anova.k - 1) * error if single else items
        if self._number != 2:
            return total
        bias = (anova.annotators - error) / anova.n
        return total + (anova.k * bias if single else bias)

    def _formula(self, items: Expr, *, single: bool) -> Expr:
        return (items - self._error) / self._denominator(items, single=single)

    def _flat(self, items: Expr, *, single: bool) -> Guard:
        is_noise = self._denominator(items, single=single) <= self._anova.noise
        return Guard(firm(is_noise), "no_variance")

    def _satterthwaite(self, icc: Block, residual_freedom: Expr) -> Expr:
        anova = self._anova
        n, k = anova.n, anova.k
        # Over WMS, or the squares of large mean squares would overflow.
        jms, ems = (square / or_one(anova.within) for square in (anova.annotators, anova.residual))
        a, b = k * icc * jms, (n * (1 + (k - 1) * icc) - k * icc) * ems
        approximation = (a + b) ** 2 / (a**2 / (k - 1) + b**2 / residual_freedom)
        # The mean squares are 0 wherever they would be noise.
        return IF(AND(firm(a.eq(0)), firm(b.eq(0))), residual_freedom, approximation)

    def _value(self, *, single: bool) -> Measure:
        name, items = f"icc{self._number}" + "k" * (not single), self._anova.items
        guards = (self._too_few, self._flat(items, single=single))
        return measure(name, self._formula(items, single=single), *guards)

    def _correlation(self, *, single: bool) -> Interval:
        value, items = self._values[single], self._anova.items
        guards = [*value.guards, Guard(ISTEXT(self.f_low), "no_interval")]
        lowest, highest = items / self.f_low, items * self.f_high
        unbounded = Guard(self._flat(lowest, single=single).when, "no_interval")
        low = measure(f"{value.name}_low", self._formula(lowest, single=single), *guards, unbounded)
        high = measure(f"{value.name}_high", self._formula(highest, single=single), *guards)
        return Interval(value, low, high)
