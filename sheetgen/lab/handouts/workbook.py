"""From an exercise to a student's workbook and the teacher's key, which differ by the answers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from sheetgen.built import BuiltBook
from sheetgen.lab.handouts.exercise import Exercise
from sheetgen.lab.handouts.instructions import instructions, names_block
from sheetgen.lab.handouts.panel import panel
from sheetgen.lab.handouts.practice import Practice
from sheetgen.lab.handouts.screen import Bar, screen
from sheetgen.lab.handouts.ticket import Ticket
from sheetgen.live.formula.expression import Block, Source
from sheetgen.live.references import Area
from sheetgen.live.workbook.plan import Inset, Plan
from sheetgen.live.workbook.recall import Memory
from sheetgen.live.workbook.spec import Beside, Book, Cell, Grid, Part, Role
from sheetgen.output import write_atomically

NAMES = "names"  # in the manifest


@dataclass(frozen=True)
class Handout:
    file: Path
    key: Path
    group: int
    students: tuple[str, ...]  # whose workbook it is
    labels: tuple[str | float, ...]
    inputs: dict[str, str]  # the ranges that students fill with labels
    answers: tuple[str, ...]  # the ranges that they fill with formulas
    questions: dict[str, str]  # the cell where they answer each

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "file": str(self.file), "key": str(self.key)}


def write_handout(
    exercise: Exercise,
    ticket: Ticket,
    file: Path,
    key: Path,
    names: Mapping[int, str] | None = None,
    *,
    memory: Memory,
    force: bool,
) -> Handout:
    book, insets = _worked_book(exercise, ticket, names_block(ticket, names or {}))
    worked = Plan(book, insets, memory)
    to_fill = worked.emptying([*exercise.answers, *exercise.questions.values()])
    for path, plan in ((key, worked), (file, to_fill)):
        write_atomically(path, BuiltBook(plan).content(), force=force)
    areas = worked.printer.areas
    holders = ticket.members if ticket.holder is None else [ticket.members[ticket.holder]]
    return Handout(
        file,
        key,
        ticket.group,
        tuple(member.name for member in holders),
        tuple(exercise.categories.values),
        {name: str(*areas(cells)) for name, cells in exercise.lesson.inputs.items()},
        tuple(_range(area) for block in exercise.answers for area in exercise.place(block).areas()),
        {key: _range(*areas(cell)) for key, cell in exercise.questions.items()},
    )


def _range(area: Area) -> str:
    """With both its corners, even if they are the same cell."""
    corner = Area.of(("", area.bottom, area.right))
    return f"{area._replace(bottom=area.top, right=area.left)}:{corner}"


def _worked_book(exercise: Exercise, ticket: Ticket, names: Block) -> tuple[Book, list[Inset]]:
    spec = exercise.spec
    practice = Practice(exercise) if spec.mode == "practice" and exercise.answers else None

    def marked(cell: Cell | None) -> Cell | None:
        if not (cell and isinstance(block := cell.content, Block) and block in exercise.answers):
            return cell
        signs = practice.signs(block) if practice else []
        return replace(cell, role=Role.ANSWER, highlights=[*signs, *cell.highlights])

    sheets = []
    for page in exercise.pages:
        bar = practice.bar(page) if practice and exercise.is_checked(page) else Bar()
        shown = screen(
            replace(page, parts=_each_cell(page.parts, marked)), bar, panel(exercise, page)
        )
        # Students mend a paste by cutting it, and the codes must not follow those cells.
        sheets.append(replace(shown, steady=page.key == "codes"))
    sheets += exercise.sheets[len(sheets) :]
    sheets = [instructions(exercise, ticket, names, practice), *sheets]
    insets = [*exercise.lesson.insets]
    if practice:
        sheets.append(practice.solutions())
        insets += practice.insets()
    places: dict[str, Source] = {NAMES: names.whole(), **exercise.questions}
    for block, keys in exercise.landmarks.items():
        places.update(zip(keys, exercise.rectangles(block), strict=True))
    return Book(spec.title, sheets, inputs=places, properties=ticket.properties()), insets


def _each_cell(parts: Sequence[Part], change: Callable[[Cell | None], Cell | None]) -> list[Part]:
    def changed(part: Part) -> Part:
        if isinstance(part, Beside):
            return Beside(_each_cell(part.left, change), _each_cell(part.right, change))
        if isinstance(part, Grid):
            return replace(
                part, rows=[replace(r, cells=[*map(change, r.cells)]) for r in part.rows]
            )
        return part

    return [*map(changed, parts)]
