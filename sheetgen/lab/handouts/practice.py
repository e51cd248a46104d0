"""Practice mode: a hidden copy of the worked blocks, a sign on each answer, and a sentence that
says what is wrong."""

from collections.abc import Sequence

from msgspec.structs import replace

from sheetgen.analyses.section import sheet
from sheetgen.analyses.teaching.lesson import Page
from sheetgen.lab.handouts.exercise import Exercise, Step
from sheetgen.lab.handouts.hints import hints
from sheetgen.lab.handouts.screen import Bar
from sheetgen.live.formula.expression import (
    Axis,
    Block,
    Expr,
    Operand,
    Ref,
    Words,
    add,
    firm,
    given,
    let,
)
from sheetgen.live.formula.functions import (
    ABS,
    AND,
    COUNTA,
    COUNTIF,
    IF,
    IFERROR,
    INDEX,
    ISNUMBER,
    ISTEXT,
    MAX,
    OR,
)
from sheetgen.live.formula.trees import blocks_read, redirected
from sheetgen.live.references import Area
from sheetgen.live.workbook.plan import Inset
from sheetgen.live.workbook.spec import Cell, Grid, Highlight, Look, Role, Row, Sheet
from sheetgen.live.workbook.tables import count, working
from sheetgen.locales import t
from sheetgen.statistics.readings import sentence
from sheetgen.statistics.undefined import Measure

# A check is 0 where nothing is due, one of these, or above them for each way of being wrong.
_TO_DO, _RIGHT = 1, 2
STATES: dict[str, Operand] = {"right": _RIGHT, "not_yet": Words(f">{_RIGHT}"), "to_do": _TO_DO}
_SYMPTOMS = ("other", "error", "text", "gap", "undefined")
_FIRST_COLUMN = 3  # of the tables
_NEAR = 0.0051  # an answer may be rounded to two decimals


def _is_near(answer: Expr, due: Expr) -> Expr:
    return IFERROR(firm(ABS(answer - due) < _NEAR), 0)


class Practice:
    def __init__(self, exercise: Exercise) -> None:
        self._exercise = exercise
        self._copies: dict[Block, Block] = {}
        usual = (mistake.key for mistake in exercise.mistakes)
        self._faults = [*dict.fromkeys([*_SYMPTOMS, "percent", *usual])]
        texts = [t(f"teaching.mistakes.{key}.text") for key in self._faults]
        texts[:2] = t("lab.practice.other"), t("lab.practice.error")
        self._reasons = given("reasons", texts, Axis("fault", len(texts)))
        self._checks = {b: let("check", self._check(b), *b.axes) for b in exercise.answers}
        self.counts = {
            block: {state: let(state, self._count(block, test)) for state, test in STATES.items()}
            for block in exercise.answers
        }
        self._grids = [Grid([Row([Cell(self._reasons, Role.TEXT)], self._reasons.axes[0])])]
        self._grids.append(Grid([Row([*map(count, c.values())]) for c in self.counts.values()]))

    def _solved(self, block: Block) -> Block:
        """The block, or a copy that reads no answer if it is one or reads one."""
        if block not in self._copies and isinstance(block.content, Expr):
            reads_one = any(self._solved(read) is not read for read in blocks_read(block))
            self._copies[block] = block
            if reads_one or block in self._exercise.answers:
                content = redirected(block.content, self._solved)
                self._copies[block] = Block(block.name, block.axes, content)
        return self._copies.get(block, block)

    def _code(self, fault: str) -> int:
        return _RIGHT + 1 + self._faults.index(fault)

    def _check(self, answer: Block) -> Expr:
        solution, code = self._solved(answer), self._code
        usual = [(m.key, m.gives) for m in self._exercise.mistakes if m.block is answer]
        usual += [("percent", 100 * answer)] * isinstance(answer, Measure)
        is_blank, is_undefined = solution.eq(""), solution.eq(sentence("undefined.word"))
        idle = IF(is_blank, code("gap"), code("undefined"))
        wrong = IF(ISTEXT(answer), code("text"), IF(ISNUMBER(solution), code("other"), idle))
        for key, gives in reversed(usual):
            matches = _is_near(answer, redirected(gives, self._solved))
            wrong = IF(matches, code(key), wrong)
        is_near = _is_near(answer, solution)
        of_number = IF(is_near, _RIGHT, IF(IFERROR(answer.eq("") * 0, 1), code("error"), wrong))
        is_fair = AND(is_undefined, firm(answer.eq(0)))  # as typed
        of_nothing = IF(ISNUMBER(answer), IF(is_fair, _RIGHT, wrong), IF(is_blank, 0, _RIGHT))
        of_label = IF(IFERROR(firm(answer.eq(solution)), 0), _RIGHT, code("other"))
        verdict = IF(
            ISNUMBER(solution), of_number, IF(OR(is_blank, is_undefined), of_nothing, of_label)
        )
        return IF(COUNTA(answer).eq(0), IF(is_blank, 0, _TO_DO), verdict)

    def _ranges(self, block: Block) -> list[Ref]:
        rectangles = self._exercise.rectangles(block)
        return [Ref(self._checks[block], rectangle.ref.indexes) for rectangle in rectangles]

    def _count(self, block: Block, test: Operand) -> Expr:
        return add(COUNTIF(cells, test) for cells in self._ranges(block))

    def signs(self, block: Block) -> list[Highlight]:
        check = self._checks[block]
        return [Highlight(Look.RIGHT, check.eq(_RIGHT)), Highlight(Look.WRONG, check > _RIGHT)]

    def insets(self) -> list[Inset]:
        """The checks, in hidden columns: a conditional format may only read its own sheet."""
        exercise, edges = self._exercise, dict[str, int]()
        for patch in exercise.plan.patches:
            right = patch.place.column + patch.place.shape[2] - _FIRST_COLUMN
            edges[patch.place.sheet] = max(edges.get(patch.place.sheet, 0), right)
        return [
            Inset(
                block, check, Cell(check, Role.WORKING, width=0), edges[exercise.place(block).sheet]
            )
            for block, check in self._checks.items()
        ]

    def bar(self, page: Page) -> Bar:
        """It speaks of the first answers that are wrong, or else of the first that remain."""
        steps = self._exercise.to_do_on(page)
        blocks = [(step, block) for step in steps for block in step.blocks]
        check = sentence("lab.practice.done")
        for step, block in reversed(blocks):
            left = self.counts[block]["to_do"]
            words = sentence("lab.practice.to_do", count=left, **self._where(step, block))
            check = IF(left > 0, words, check)
        reasons = {block: let("reason", self._reason(block)) for _, block in blocks}
        for step, block in reversed(blocks):
            words = sentence("lab.practice.wrong", why=reasons[block], **self._where(step, block))
            check = IF(self.counts[block]["not_yet"] > 0, words, check)
        cells, table = hints(self._exercise, steps)
        self._grids += [table, Grid([Row([Cell(why, Role.TEXT)]) for why in reasons.values()])]
        return Bar(True, check, cells)

    def _where(self, step: Step, block: Block) -> dict[str, Words]:
        areas: Sequence[Area] = [*self._exercise.place(block).areas()]
        cells = ", ".join(str(area._replace(sheet="")) for area in areas[:2]) + "…" * (
            len(areas) > 2
        )
        return {"number": Words(str(step.number)), "cells": Words(cells)}

    def _reason(self, block: Block) -> Expr:
        """One cell may match a mistake by chance, so all the wrong ones must."""
        fault, wrong = MAX(*self._ranges(block), _RIGHT + 1), self.counts[block]["not_yet"]
        is_shared = self._count(block, fault).eq(wrong)
        why = INDEX(self._reasons.whole(), IF(is_shared, fault - _RIGHT, 1))
        vague = why
        if block.axes:
            first = self._checks[block].ref
            for axis in block.axes:
                first = first.at(axis, 0)
            is_plain = OR(fault <= self._code("error"), self._count(block, fault) < wrong)
            vague = IF(AND(first.eq(_RIGHT), is_plain), sentence("lab.practice.anchor"), why)
        if earlier := self._answers_read(block):
            open_cells = add(
                self.counts[b][state] for b in earlier for state in ("not_yet", "to_do")
            )
            vague = IF(open_cells > 0, sentence("lab.practice.earlier"), vague)
        return IF(AND(is_shared, fault > self._code(_SYMPTOMS[-1])), why, vague)

    def _answers_read(self, block: Block) -> list[Block]:
        found: dict[Block, None] = {}
        for read in dict.fromkeys(blocks_read(block)):
            found |= dict.fromkeys([read] if read in self.counts else self._answers_read(read))
        return list(found)

    def solutions(self) -> Sheet:
        """To be asked for once the bars are made."""
        grids = []
        for block, copy in self._copies.items():
            if copy is not block:
                place = self._exercise.place(block)
                grids.append(Grid([Row([working(copy)], place.down)], [place.across], place.each))
        page = sheet("lab.solutions", [*grids, *self._grids], Role.WORKING)
        return replace(page, hidden=True)
