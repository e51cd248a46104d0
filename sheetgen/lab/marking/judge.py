"""A verdict on each answer of a paper, from the file and the embedded engine alone.

That engine lacks some functions and is wrong on others. So a formula that is not ordinary loses
its points only on the value that the student's own program stored. Otherwise it is `unsure`.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from sheetgen.errors import InputError
from sheetgen.lab.marking.anchors import missing_anchors
from sheetgen.lab.marking.mistakes import numbers_as_text, symptom, usual_mistakes
from sheetgen.lab.marking.scenarios import Scenarios
from sheetgen.lab.returns.paper import Paper
from sheetgen.lab.returns.values import Expected, Fit, PaperValues
from sheetgen.live.formula.expression import Block
from sheetgen.live.references import Address, split_formula
from sheetgen.readback.recalc.cells import CellValues, ErrorValue, Value, same_value

Outcome = Literal["right", "unsure", "wrong", "missing"]


class Verdict(Struct, frozen=True):
    block: Block
    position: int
    cell: Address | None
    outcome: Outcome
    formula: str | None
    shown: Value
    expected: Expected
    due: bool  # False: `expected` is a blank, or says that the figure is undefined
    constant: Literal["typed", "fixed", None] = None  # "fixed": a formula that ignores the labels
    mistake: str | None = None
    lucky: bool = False  # right on the student's labels, and on no others

    @property
    def why(self) -> str:
        """A key of the `teaching.mistakes` texts."""
        if self.lucky:
            return "lucky"
        if self.outcome == "wrong":
            return self.mistake or symptom(self.shown, self.expected, due=self.due)
        return self.constant or self.outcome


class Judge:
    def __init__(self, paper: Paper) -> None:
        self.paper, self.scenarios = paper, Scenarios(paper)
        self.reading = self.scenarios.returned
        blocks = paper.exercise.answers if self.reading.is_workable else []
        self.verdicts = [v for block in blocks for v in _Hearing(self, block).verdicts()]

    @property
    def wants_second_opinion(self) -> bool:
        unsure = (v.cell for v in self.verdicts if v.cell and v.outcome == "unsure")
        return not all(map(self.scenarios.reach.is_stub, unsure))

    def hear(self, values: CellValues) -> None:
        """Another program's values on `second_opinion`. They may lift a doubt, and cost nothing."""
        other = PaperValues(self.paper, values)
        for n, verdict in enumerate(self.verdicts):
            if verdict.outcome == "unsure" and other.fit(verdict.block)[verdict.position]:
                self.verdicts[n] = replace(verdict, outcome="right")


class _Hearing:
    """Of one block."""

    def __init__(self, judge: Judge, block: Block) -> None:
        self._paper = paper = judge.paper
        self._block, self._scenarios, self._reading = block, judge.scenarios, judge.reading
        self._cells = paper.cells[block]
        self._shapes = [_shape(paper.formula(cell) or "") for cell in self._cells]
        self._witness = self._scenarios.stored if paper.has_values else self._reading
        self._fits = self._reading.fit(block)
        if not all(self._fits):
            self._fits = [*map(max, self._fits, self._witness.fit(block))]
        # Formulas like one that is wrong in another cell.
        self._suspect = {
            shape
            for n, shape in enumerate(self._shapes)
            if not self._fits[n] and not self._reading.lapses(block, n)
        }

    @cached_property
    def _isolated(self) -> list[PaperValues]:
        return self._scenarios.isolated(self._block)

    @cached_property
    def _named(self) -> dict[int, str]:
        block, scenarios = self._block, self._scenarios
        named = dict(usual_mistakes(self._paper.exercise, self._witness, block))
        named.update(numbers_as_text(self._witness, block))
        fits = zip(
            *(values.fit(block) for values in (self._reading, *scenarios.trials)), strict=True
        )
        sound = [min(fit) is Fit.GOOD for fit in fits]
        with suppress(InputError):
            for n in missing_anchors(
                self._paper, self._reading, block, sound, scenarios.calculator
            ):
                named.setdefault(n, "anchor")
        return named

    def verdicts(self) -> Iterator[Verdict]:
        """Of the cells that count."""
        paper, block, reading = self._paper, self._block, self._reading
        for n, (cell, expected) in enumerate(zip(self._cells, reading.truth(block), strict=True)):
            fit, constant = self._fits[n], cell is None or cell in self._scenarios.constants
            due = paper.exercise.is_due(expected)
            stays_blank = expected == "" and (constant or not reading.missed_partners)
            if fit and (stays_blank or (constant and not due)):
                continue  # nothing was due here
            shown = (reading if reading.fit(block)[n] else self._witness).shown[block][n]
            verdict = Verdict(block, n, cell, "right", paper.formula(cell), shown, expected, due)
            if constant:
                yield self._of_constant(verdict)
            else:
                yield self._of_fitting(verdict) if fit else self._of_unfitting(verdict)

    def _of_constant(self, verdict: Verdict) -> Verdict:
        if verdict.shown is None and not verdict.formula:
            return replace(verdict, outcome="missing")
        n, reading = verdict.position, self._reading
        verdict = replace(verdict, constant="fixed" if verdict.formula else "typed")
        is_groundless = reading.follows_nonsense(self._block)
        follows = not is_groundless or reading.fits(verdict.shown, verdict.expected)
        if self._fits[n] is Fit.GOOD and follows:
            return verdict
        return replace(
            verdict, outcome="wrong", mistake=None if is_groundless else self._named.get(n)
        )

    def _of_unfitting(self, verdict: Verdict) -> Verdict:
        """It may still be right: undefined on this data, or misled by an earlier answer."""
        block, n, reading = self._block, verdict.position, self._reading
        trials = self._scenarios.trials
        if self._is_excused(n, reading, trials) and not self._failed(n, trials):
            return verdict
        if reading.departs_before(block) and verdict.cell not in self._scenarios.opaque:
            isolated = self._isolated
            if isolated and not self._failed(n, isolated):
                return verdict
        # Distances may tie on the student's data alone, and the engine parts them by a last digit.
        may_tie = "features" in self._paper.exercise.lesson.numbers and not self._paper.has_values
        if may_tie and trials and all(trial.fit(block)[n] is Fit.GOOD for trial in trials):
            return replace(verdict, outcome="unsure")
        if self._is_believed(n) or (self._paper.has_values and verdict.shown is not None):
            is_undefined = reading.lapses(block, n) and self._shapes[n] not in self._suspect
            if not is_undefined or self._is_believed(n):
                return replace(verdict, outcome="wrong", mistake=self._named.get(n))
        return replace(verdict, outcome="unsure")

    def _of_fitting(self, verdict: Verdict) -> Verdict:
        """A formula that is right on the student's labels must be right on others."""
        block, n, trials = self._block, verdict.position, self._scenarios.trials
        is_good, is_suspect = self._fits[n] is Fit.GOOD, self._shapes[n] in self._suspect
        if is_good and is_suspect and self._shapes[n] in {self._shapes[m] for m in self._named}:
            return verdict  # by luck, and its usual mistake has been paid for
        if not trials or verdict.cell in self._scenarios.opaque:
            return replace(verdict, outcome="unsure")
        failed = self._failed(n, trials)
        # A formula that only passes on an error says nothing, whatever the labels.
        says_nothing = not is_good and all(trial.fit(block)[n] is not Fit.GOOD for trial in trials)
        if says_nothing or (failed and any(trial.departs_before(block) for trial in failed)):
            trials = self._isolated[1:] or trials
            failed = self._failed(n, trials)
        if not failed:
            return verdict
        if not self._is_believed(n):
            return replace(verdict, outcome="unsure")
        if mistake := dict(usual_mistakes(self._paper.exercise, failed[0], block)).get(n):
            return replace(verdict, outcome="wrong", mistake=mistake)
        if is_suspect and is_good:
            return replace(verdict, outcome="wrong", lucky=True)
        moves = not all(same_value(trial.shown[block][n], verdict.shown) for trial in trials)
        outcome: Outcome = "right" if is_good else "wrong"
        return replace(verdict, outcome=outcome, constant="fixed", lucky=moves and is_good)

    def _is_believed(self, n: int) -> bool:
        """Whether the engine's word may cost this cell its points."""
        cell, scenarios = self._cells[n], self._scenarios
        if not (cell and scenarios.trials and scenarios.reach.is_ordinary(cell)):
            return False
        return not self._paper.has_values or scenarios.agrees(self._block, n)

    def _failed(self, n: int, trials: Sequence[PaperValues]) -> list[PaperValues]:
        unfit = (trial for trial in trials if not trial.fit(self._block)[n])
        return [trial for trial in unfit if not self._is_excused(n, trial, trials)]

    def _is_excused(self, n: int, values: PaperValues, trials: Sequence[PaperValues]) -> bool:
        """A formula that is right wherever it is defined is right. It must have shown that it
        follows the data: in this cell, or, where it gives no 0, in one that has its like."""
        block, shape = self._block, self._shapes[n]
        if values.lapses(block, n):
            alike = [m for m, other in enumerate(self._shapes) if other == shape]
            witnesses = [n] if shape in self._suspect else alike
        elif values.shown[block][n] == ErrorValue("#DIV/0!") and self._fits[n]:
            witnesses = [n]
        else:
            return False
        return any(
            trial.fit(block)[m] is Fit.GOOD
            and trial.truth(block)[m] != 0
            and self._cells[m] not in self._scenarios.opaque
            for trial in trials
            for m in witnesses
        )


@lru_cache(10_000)
def _shape(formula: str) -> tuple[str, ...]:
    return tuple(split_formula(formula)[0])
