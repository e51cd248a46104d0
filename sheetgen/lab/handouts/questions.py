"""The teacher's own questions, on the last sheet."""

from collections.abc import Mapping
from string import ascii_uppercase

from sheetgen.lab.handouts.screen import verdict_cell
from sheetgen.lab.setup.spec import Question, Spec
from sheetgen.lab.wording import paragraphs, points_text
from sheetgen.live.formula.expression import Axis, Block, Words, given
from sheetgen.live.formula.functions import IF
from sheetgen.live.workbook.spec import Cell, Grid, Number, Part, Role, Row, Sheet
from sheetgen.live.workbook.tables import caption, name
from sheetgen.locales import t
from sheetgen.statistics.readings import sentence

LETTERS = ascii_uppercase
_WIDTH = 760  # pixels
_LINES = 5


def question_cells(spec: Spec) -> dict[str, Block]:
    """As the key has them."""
    return {key: given(key, _answer(question)) for key, question in spec.asked.items()}


def _answer(question: Question) -> object:
    choice = question.right_choice
    return question.answer or None if choice is None else LETTERS[choice]


def questions_sheet(spec: Spec, cells: Mapping[str, Block]) -> Sheet:
    parts: list[Part] = []
    for key, question in spec.asked.items():
        worth = f" ({points_text(question.points)})" * bool(question.points)
        parts += [caption(spec.title_of(key) + worth), *paragraphs(question.text)]
        if question.choices:
            parts.append(_choices(question, cells[key], is_checked=spec.mode == "practice"))
        else:
            box = Cell(cells[key], Role.INPUT, Number.TEXT, width=_WIDTH, lines=_LINES)
            parts.append(Grid([Row([name(t("lab.question.answer")), box])]))
    texts = (t(f"lab.question.{word}") for word in ("sheet", "sheet", "purpose"))
    return Sheet(next(texts), next(texts), next(texts), parts, role=Role.INPUT)


def _choices(question: Question, chosen: Block, *, is_checked: bool) -> Grid:
    axis = Axis("choice", len(question.choices or ()))
    letters = given("letters", list(LETTERS[: axis.size]), axis)
    texts = Cell(given("choices", question.choices, axis), Role.NAME, width=_WIDTH)
    rows = [
        Row([Cell(letters, Role.NAME, align="center"), texts], axis),
        Row([name(t("lab.question.choice")), Cell(chosen, Role.INPUT, choices=letters.whole())]),
    ]
    if is_checked:
        right, wrong = sentence("lab.question.right"), sentence("lab.question.wrong")
        verdict = IF(chosen.eq(Words(str(_answer(question)))), right, wrong)
        rows.append(Row([None, verdict_cell(IF(chosen.eq(""), "", verdict))]))
    return Grid(rows)
