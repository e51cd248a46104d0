"""The nearest class mean (Euclidean), as scikit-learn's NearestCentroid: train, test, score."""

from sheetgen.live.formula.expression import Axis, Expr, Source, firm, let
from sheetgen.live.formula.functions import COUNT, IF, ISNUMBER, MEDIAN, MIN, OR, SQRT, SUMSQ, N
from sheetgen.statistics.readings import sentence
from sheetgen.statistics.undefined import Guard, Measure, explain, unless

# Far above the rounding error of a mean, and far below any difference that was measured.
_TIE = 1e-12


class Ties:
    """How close two distances must be to count as equal.

    Each program adds in its own way, so distances that are equal on paper differ in their last
    digits. That error grows with the size of the item, or of the others if it is near the origin.
    """

    def __init__(self, features: Source, item: Axis, feature: Axis) -> None:
        squares = SUMSQ(features.over(feature))
        self.sizes = let("sizes", IF(squares.eq(0), "", SQRT(squares)))
        sizes = self.sizes.over(item)
        self.usual = let("usual size", IF(COUNT(sizes).eq(0), 0, MEDIAN(sizes)))
        self.margins = let("tie margins", (N(self.sizes) + self.usual) * _TIE)


class Means:
    """The trained classifier. `counts` and `sums` are those of each class's training items."""

    def __init__(self, counts: Expr, sums: Expr) -> None:
        self.counts = let("training counts", counts)
        self.means = let("means", unless(sums / self.counts, absent(self.counts)))


def absent(count: Expr) -> Guard:
    """A class with no training item has no mean, and is never predicted."""
    return Guard(count <= 0, "class_absent")


class Decisions:
    """From each tested item's distances to its predicted class, and whether that is right."""

    def __init__(
        self,
        tested: Source,
        truth: Source,
        distance: Expr,
        keys: Source,
        label: Axis,
        margins: Source | None,
    ) -> None:
        """`keys` names the classes along `label`. A tie goes to the first."""
        self.distances = let("distances", IF(tested.eq(1), distance, ""))
        row = self.distances.over(label)
        self.shortest = let(
            "shortest", IF(COUNT(row) < 2, "", MIN(row) + margins if margins else MIN(row))
        )

        choice: Expr = keys.at(label, label.size - 1)
        for k in reversed(range(label.size - 1)):
            is_nearest = firm(self.distances.at(label, k) <= self.shortest)  # see `Ties`
            choice = IF(is_nearest, keys.at(label, k), choice)
        no_choice = self.shortest.eq("")
        self.predicted = let("predictions", IF(no_choice, "", choice))
        self.right = let("right", IF(self.predicted.eq(""), "", IF(self.predicted.eq(truth), 1, 0)))


class Score:
    """Right answers over tested items, of one round, of each round or of all rounds pooled."""

    def __init__(
        self, method: str, tested: Expr, right: Expr, trained: Expr, classes: Expr, *guards: Guard
    ) -> None:
        """Of the data's number of `classes`, `trained` had a mean."""
        self.tested = let("tested items", tested)
        self.right = let("right answers", right)
        self.trained = let("classes trained", trained)
        guards = (
            *guards,
            Guard(self.tested.eq(0), "nothing_tested"),
            Guard(self.trained < 2, "one_class_trained"),
        )
        lacking = IF(self.trained < classes, sentence("undefined.class_absent"), "")
        self.remark = let("remark", explain(*guards, otherwise=lacking))
        # One IF for all the guards, so that a student can still find the division.
        any_guard = Guard(OR(*(guard.when for guard in guards)), "word")
        accuracy = unless(self.right / self.tested, any_guard)
        axes = self.tested.axes
        self.accuracy = Measure(f"{method}_accuracy", axes, accuracy, guards, self.remark)
        error = IF(ISNUMBER(self.accuracy), 1 - self.accuracy, self.accuracy)
        self.error_rate = let(f"{method}_error_rate", error)
