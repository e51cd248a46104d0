"""The blocks of a resampling workbook: one classifier, trained and tested in five ways."""

from sheetgen.analyses.catalogue import RESAMPLE
from sheetgen.analyses.resample.sample import LEFT_OUT, Numbered, Sample, rounds_axis
from sheetgen.analyses.study import Study
from sheetgen.data.datasets.features import Examples
from sheetgen.live.formula.expression import Axis, Block, Expr, Source, add, let, numbered
from sheetgen.live.formula.functions import (
    AND,
    COUNTIF,
    COUNTIFS,
    IF,
    INDEX,
    MIN,
    SQRT,
    SUM,
    SUMIF,
    SUMIFS,
    SUMPRODUCT,
    SUMXMY2,
    N,
)
from sheetgen.statistics.nearest_mean import Decisions, Means, Score, absent
from sheetgen.statistics.undefined import Guard, unless


class Method:
    """What every method has. All of its blocks lie on its own sheet."""

    key: str  # starts the names of its figures
    truth: Block  # each item's class, or LEFT_OUT
    tested: Block  # 1 or 0
    predictions: Decisions
    score: Score

    def __init__(self, sample: Sample, *rounds: Axis) -> None:
        """`rounds` is given where each round has a table of all the items."""
        self.sample = sample
        self.heading = sample.classes.heading(sample.label, *rounds)  # over the distances

    def _test(self, when: Expr, distance: Expr) -> None:
        self.tested = let("tested", IF(when, 1, 0))
        keys, label, margins = self.heading.keys, self.sample.label, self.sample.margins
        self.predictions = Decisions(self.tested, self.truth, distance, keys, label, margins)

    def _distance(self, means: Source, count: Expr) -> Expr:
        feature = self.sample.feature
        squares = SUMXMY2(self.sample.features.over(feature), means.over(feature))
        return unless(SQRT(squares), absent(count))

    def _score(self, tested: Expr, right: Expr, trained: Expr, *guards: Guard) -> Score:
        sample = self.sample
        return Score(self.key, tested, right, trained, sample.present, *sample.guards, *guards)

    def _score_items(self, trained: Expr, *guards: Guard) -> Score:
        item, right = self.sample.item, self.predictions.right
        return self._score(SUM(self.tested.over(item)), SUM(right.over(item)), trained, *guards)

    def _classes_in(self, model: Means) -> Expr:
        return COUNTIF(model.counts.over(self.sample.label), ">0")


class Training(Method):
    """Tested on the very items that it was trained on."""

    key = "training"

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample)
        self.truth = let("classes", sample.truth)
        self.classes = sample.classes.heading(sample.label)
        where = (self.truth.whole(), self.classes.keys)
        self.model = model = Means(COUNTIF(*where), SUMIF(*where, sample.columns))
        self._test(self.truth.ne(LEFT_OUT), self._distance(model.means, model.counts))
        self.score = self._score_items(self._classes_in(model))


class Holdout(Method):
    key = "holdout"

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample)
        self.truth = let("classes", sample.truth)
        self.sets = let("sets", IF(sample.sets.eq(""), LEFT_OUT, sample.sets))
        self.classes = sample.classes.heading(sample.label)
        where = (self.truth.whole(), self.classes.keys, self.sets.whole(), sample.train)
        self.model = model = Means(COUNTIFS(*where), SUMIFS(sample.columns, *where))
        is_tested = AND(self.truth.ne(LEFT_OUT), self.sets.eq(sample.test))
        self._test(is_tested, self._distance(model.means, model.counts))
        unknown = Guard(sample.unknown_sets > 0, "unknown_set")
        self.score = self._score_items(self._classes_in(model), unknown)


class LeaveOneOut(Method):
    """Leaving an item out moves one mean only, that of its class, so nothing else is retrained."""

    key = "loo"

    def __init__(self, sample: Sample, training: Training) -> None:
        super().__init__(sample)
        self.truth = let("classes", sample.truth)
        model, label, own = training.model, sample.label, sample.gold.positions
        used = self.truth.ne(LEFT_OUT)
        self.counts = n = let("class sizes", IF(used, INDEX(model.counts.over(label), own), ""))
        without = (n * INDEX(model.means.over(label), own) - sample.features) / (n - 1)
        self.means = let("means without", IF(used, unless(without, absent(n - 1)), ""))

        moved, unmoved = self._distance(self.means, n - 1), training.predictions.distances
        self._test(used, IF(self.truth.eq(self.heading.keys), moved, unmoved))
        lone = COUNTIF(model.counts.over(label), 1) > 0
        self.score = self._score_items(sample.present - IF(lone, 1, 0))


class Repeated(Method):
    """A method of several rounds, each with its own means and score."""

    round: Axis
    numbers: Block  # of the rounds, from 1
    model: Means
    rounds: Score

    def _pool(self, tested: Expr, right: Expr, guard: Guard) -> None:
        self.rounds = each = self._score(tested, right, self._classes_in(self.model), guard)
        totals = SUM(each.tested.whole()), SUM(each.right.whole())
        self.score = self._score(*totals, MIN(each.trained.whole()), guard)


class CrossValidation(Repeated):
    key, unknown = "cv", "unknown_fold"

    def __init__(self, sample: Sample, fold: Numbered) -> None:
        super().__init__(sample)
        folds = fold.categories
        self.round = rounds_axis(folds.values)
        self.numbers = numbered("rounds", self.round)
        self.names = let("folds", folds.names.at(folds.axis, self.round))
        self.tested_in = turn = let("round of each item", fold.positions)
        self.truth = let("classes", IF(turn > 0, sample.truth, LEFT_OUT))

        trains = self.truth.whole().eq(sample.classes.keys) * turn.whole().ne(self.numbers)
        self.model = model = Means(SUMPRODUCT(trains), SUMPRODUCT(trains, sample.columns))
        feature, means = sample.feature, model.means.over(self.round)
        squares = (
            (sample.features.at(feature, k) - INDEX(means.at(feature, k), turn)) ** 2
            for k in range(feature.size)
        )
        distance = unless(SQRT(add(squares)), absent(INDEX(model.counts.over(self.round), turn)))
        self._test(self.truth.ne(LEFT_OUT), distance)
        tested, right = (
            SUMIF(turn.whole(), self.numbers, flags.whole())
            for flags in (self.tested, self.predictions.right)
        )
        self._pool(tested, right, Guard(fold.unknown > 0, self.unknown))


class LeaveOneGroupOut(CrossValidation):
    """An item left out alone would still be trained on through the rest of its group."""

    key, unknown = "loo", "unknown_group"


class Bootstrap(Repeated):
    """An item weighs on a mean as often as it was drawn, and is tested if it never was."""

    key = "bootstrap"

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample, sample.draw)
        item, self.round = sample.item, sample.draw
        self.numbers = numbered("rounds", self.round)
        self.truth = let("classes", sample.truth, self.round)
        self.times = let("times drawn", N(sample.draws))

        truth, times, keys = self.truth.over(item), self.times.over(item), sample.classes.keys
        sums = SUMPRODUCT(truth.eq(keys) * times, sample.columns)
        self.model = model = Means(SUMIF(truth, keys, times), sums)
        out_of_bag = AND(self.truth.ne(LEFT_OUT), self.times.eq(0))
        self._test(out_of_bag, self._distance(model.means, model.counts))
        tested, right = SUM(self.tested.over(item)), SUM(self.predictions.right.over(item))
        self._pool(tested, right, Guard(sample.bad_draws > 0, "bad_draw"))


class ResampleStudy(Study):
    def __init__(self, data: Examples, *, with_margins: bool = True) -> None:
        """An exercise does without the margins for ties, which no student would write."""
        super().__init__(RESAMPLE, {})
        self.sample = sample = Sample(data, with_margins=with_margins)
        self.training = Training(sample)
        self.holdout = Holdout(sample)
        self.cv = CrossValidation(sample, sample.fold)
        group = sample.group
        self.loo = LeaveOneGroupOut(sample, group) if group else LeaveOneOut(sample, self.training)
        self.bootstrap = Bootstrap(sample)
        self.methods = [self.training, self.holdout, self.cv, self.loo, self.bootstrap]
