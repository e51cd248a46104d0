"""A paper's values as one program computed them, beside what they should be."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from sheetgen.lab.handouts.exercise import Exercise
from sheetgen.lab.returns.paper import Paper, read
from sheetgen.live.formula import cells as arrays
from sheetgen.live.formula.evaluator import Evaluator
from sheetgen.live.formula.expression import Block, Expr, align
from sheetgen.readback.recalc.cells import CellValues, ErrorValue, Value, as_text, same_value
from sheetgen.statistics.undefined import Measure

Expected = float | str | None

_SLACK = 1e-7


class Fit(IntEnum):
    NONE = 0
    IDLE = 1  # as expected, but so would much else be: no number, or a 0 that an error led to
    GOOD = 2


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and value == value


def _is_near(value: float, expected: float) -> bool:
    """Equal, or rounded to two decimals or more."""
    if abs(value - expected) <= _SLACK * max(1, abs(expected)):
        return True
    digits = (n for n in range(2, 8) if abs(round(value, n) - value) < 1e-12)
    return abs(value - expected) <= 0.5 * 10.0 ** -next(digits, 8) + 1e-12


def _array(exercise: Exercise, block: Block, values: Sequence[Value]) -> arrays.Values:
    axes = exercise.place(block).axes
    cells = arrays.as_cells([np.nan if isinstance(v, ErrorValue) else v for v in values])
    return align(cells.reshape([axis.size for axis in axes]), axes, block.axes)


class _WorkedKey(NamedTuple):
    data: dict[Block, arrays.Values]
    evaluator: Evaluator
    truths: dict[Block, list[Expected]]  # as they are asked for


@lru_cache(32)  # papers that have the same gaps are given the same trials
def _worked(exercise: Exercise, given: tuple[tuple[Value, ...], ...]) -> _WorkedKey:
    blocks = [*exercise.lesson.labels.values(), *exercise.lesson.numbers.values()]
    data = {b: _array(exercise, b, values) for b, values in zip(blocks, given, strict=True)}
    return _WorkedKey(data, Evaluator(data), {})


class PaperValues:
    def __init__(self, paper: Paper, values: CellValues) -> None:
        self._exercise = exercise = paper.exercise
        self._members = len(paper.ticket.members)
        self.shown = {block: read(values, cells) for block, cells in paper.cells.items()}
        for block, positions in paper.blank_zeros.items():
            for n in positions:
                self.shown[block][n] = self.shown[block][n] or 0.0
        given = [
            *map(self.labels, exercise.lesson.labels.values()),
            *(self.shown[b] for b in exercise.lesson.numbers.values()),
        ]
        self._key = _worked(exercise, tuple(map(tuple, given)))
        self.data = self._key.data
        self._trusting = cache(self._evaluator)
        self._fits: dict[Block, list[Fit]] = {}

    def labels(self, block: Block) -> list[Value]:
        """As formulas see them: only EXACT tells letter cases apart."""
        categories = self._exercise.categories
        spell = str if categories.coded else str.casefold
        known = {spell(str(label)): label for label in categories.values}

        def label(value: Value) -> Value:
            text = spell(as_text(value))
            return None if value in (None, "") else known.get(text, text)

        found = {value: label(value) for value in set(self.shown[block])}
        return [found[value] for value in self.shown[block]]

    def _evaluator(self, trusted: int) -> Evaluator:
        """Takes the student's first answers as they are, and works out the rest."""
        answers = {
            b: _array(self._exercise, b, self.shown[b]) for b in self._exercise.answers[:trusted]
        }
        return Evaluator(self.data | answers) if trusted else self._key.evaluator

    def worked_out(self, expr: Expr, block: Block, trusted: int = 0) -> list[Expected]:
        """`expr` in each cell of `block`."""
        axes = self._exercise.place(block).axes
        values: list[Expected] = self._trusting(trusted).values(expr, axes).ravel().tolist()
        return values

    def truth(self, block: Block) -> list[Expected]:
        if block not in self._key.truths:
            self._key.truths[block] = self.worked_out(block, block)
        return self._key.truths[block]

    def versions(self, expr: Expr, block: Block) -> Iterator[list[Expected]]:
        """From the data alone, then following each earlier answer that departs from it."""
        yield self.truth(block) if expr is block else self.worked_out(expr, block)
        position = self._exercise.answers.index(block)
        departures = [n + 1 for n in range(position) if not self._exact[n]]
        for trusted in dict.fromkeys([position, *reversed(departures)] if departures else ()):
            yield self.worked_out(expr, block, trusted)

    @cached_property
    def _exact(self) -> list[bool]:
        return [
            all(map(same_value, self.shown[block], self.truth(block)))
            for block in self._exercise.answers
        ]

    def fits(self, value: Value, expected: Expected) -> bool:
        if expected == "":
            return isinstance(value, str | None)
        if not self._exercise.is_due(expected):  # then #DIV/0!, a word and 0 are all fair
            return not is_number(value) or value == 0
        if isinstance(expected, float):
            return isinstance(value, int | float) and _is_near(value, expected)
        return str(value).casefold() == str(expected).casefold()

    def fit(self, block: Block) -> list[Fit]:
        """One early mistake costs once: an answer may follow from the student's own values."""
        if block not in self._fits:
            shown, is_due = self.shown[block], self._exercise.is_due
            found = self._fits[block] = [Fit.NONE] * len(shown)
            for follows, version in enumerate(self.versions(block, block)):
                for n, (value, due) in enumerate(zip(shown, version, strict=True)):
                    if value == due or self.fits(value, due):
                        telling = due != "" and is_due(due) and not (follows and due == 0)
                        found[n] = Fit.GOOD if telling else max(found[n], Fit.IDLE)
                if all(found):
                    break
        return self._fits[block]

    def lapses(self, block: Block, n: int) -> bool:
        """Whether a cell has no number where a share is 0, as 2PR/(P+R) when there is no hit."""
        is_zero = isinstance(block, Measure) and self.truth(block)[n] == 0
        return is_zero and not is_number(self.shown[block][n])

    def departs_before(self, block: Block) -> bool:
        """Whether an earlier answer is not what the data gives."""
        return not all(self._exact[: self._exercise.answers.index(block)])

    def follows_nonsense(self, block: Block) -> bool:
        """Whether an earlier count or flag is a fraction, from which nothing can be worked out."""
        return any(self._are_nonsense[: self._exercise.answers.index(block)])

    @cached_property
    def _are_nonsense(self) -> list[bool]:
        def has_fraction(values: Sequence[object]) -> bool:
            return any(isinstance(value, float) and value % 1 for value in values)

        return [
            has_fraction(self.shown[block]) and not has_fraction(self.truth(block))
            for block in self._exercise.answers
        ]

    @property
    def is_workable(self) -> bool:
        """Whether the labels give anything to compute, or the student is not to blame."""
        if self._has_evidence:
            return True
        lesson = self._exercise.lesson
        if not lesson.inputs:
            return self.has_dealt_data
        return "gold" not in lesson.labels and bool(self.missed_partners)

    @cached_property
    def missed_partners(self) -> list[int]:
        """The members who gave no label, where that leaves the others nothing to compare with."""
        lesson = self._exercise.lesson
        if not lesson.inputs:
            return []
        empty = np.ravel(arrays.is_empty(self.data[lesson.labels["votes"]]).all(axis=0))
        if "gold" in lesson.labels:
            is_stuck = "several" in self._exercise.spec.wanted and (~empty).sum() == 1
        else:
            is_stuck = not self._has_evidence
        absent = empty[: self._members]
        return np.flatnonzero(absent).tolist() if is_stuck and not absent.all() else []

    @cached_property
    def _has_evidence(self) -> bool:
        evidence = self._exercise.lesson.evidence
        return not evidence or any(map(is_number, self._key.evaluator.values(evidence).flat))

    @property
    def has_dealt_data(self) -> bool:
        """Whether the data is still what was handed out, in any order of its rows."""

        def cells(evaluator: Evaluator) -> list[Value]:
            columns = [evaluator.values(b).reshape(b.axes[0].size, -1) for b in self.data]
            rows = np.hstack(columns).tolist()
            rows.sort(key=lambda row: [("", x) if is_number(x) else (str(x), 0) for x in row])
            return [cell for row in rows for cell in row]

        # Programs save 15 or 16 digits of a number.
        return all(map(same_value, cells(Evaluator()), cells(self._trusting(0))))
