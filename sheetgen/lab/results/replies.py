"""The class's answers to the teacher's questions, side by side, with a cell for her points."""

from collections.abc import Iterator
from itertools import groupby
from textwrap import shorten

from sheetgen.analyses.section import sheet
from sheetgen.lab.results.gradebook import Gradebook, StudentMark
from sheetgen.lab.setup.spec import Spec
from sheetgen.lab.wording import number_text, paragraphs
from sheetgen.live.formula.expression import Axis, Block, Source, given, index, let
from sheetgen.live.formula.functions import IF, INDEX, MATCH
from sheetgen.live.workbook.plan import Inset
from sheetgen.live.workbook.spec import Cell, Highlight, Look, Part, Role, Sheet
from sheetgen.live.workbook.tables import Column, caption, centred, name, table
from sheetgen.locales import t
from sheetgen.statistics.readings import sentence

_WIDTH = 420  # pixels


class Replies:
    """A row for each file, so that a group's answer is marked once."""

    def __init__(self, spec: Spec, gradebook: Gradebook) -> None:
        self._spec, self._entries = spec, list(gradebook.students.values())
        files: dict[object, list[StudentMark]] = {}
        for entry in self._entries:
            if entry.shown:
                files.setdefault(entry.shown.file, []).append(entry)
        self._rows, self._numbers = [*files.values()], {f: n for n, f in enumerate(files, 1)}
        self._axis = axis = Axis("file", len(files))
        self._first = given("numbers", [*self._numbers.values()], axis)
        pending = {key for row in self._rows if row[0].shown for key in row[0].shown.pending}
        self.keys = [k for k, q in spec.asked.items() if files and (k in pending or not q.choices)]
        self._points = {
            key: given("points", [row[0].shown_points.get(key) for row in self._rows], axis)
            for key in self.keys
            if spec.asked[key].points
        }

    def number_of(self, entry: StudentMark) -> int | None:
        return self._numbers[entry.shown.file] if entry.shown else None

    def sheet(self) -> Sheet:
        axis, spec = self._axis, self._spec
        names = ["\n".join(entry.label for entry in row) for row in self._rows]
        columns = [
            Column(t("lab.column.paper"), centred(name(self._first))),
            Column(t("lab.column.name"), name(given("names", names, axis))),
        ]
        models: list[Part] = []
        for key in self.keys:
            question, title = spec.asked[key], spec.title_of(key)
            texts = [(row[0].shown and row[0].shown.reply(key)) or None for row in self._rows]
            heading = f"{title}. {shorten(question.text, 150, placeholder='…')}"
            columns.append(Column(heading, Cell(given(key, texts, axis), Role.NAME, width=_WIDTH)))
            if points := self._points.get(key):
                empty, bounds = [Highlight(Look.DIFFERS, points.eq(""))], (0, question.points)
                cell = Cell(points, Role.INPUT, align="center", highlights=empty, between=bounds)
                out_of = t("lab.replies.points", out_of=number_text(question.points))
                columns.append(Column(out_of, cell))
            if isinstance(question.answer, str):
                models += [
                    caption(t("lab.replies.model", title=title)),
                    *paragraphs(question.answer),
                ]
        return sheet("lab.replies", [table(axis, columns, long=True), *models], Role.INPUT)

    def insets(self, key: str, cells: Source, numbers: Block, look: Cell) -> Iterator[Inset]:
        """Formulas for a question's `cells` on the Marks sheet, but where she typed over one."""
        if not (points := self._points.get(key)):
            return
        (student,), start = numbers.axes, 0

        def follows(entry: StudentMark) -> bool:
            number = self.number_of(entry)
            first = self._rows[number - 1][0] if number else None
            return bool(first and first.shown_points.get(key) == entry.shown_points.get(key))

        for is_followed, entries in groupby(self._entries, follows):
            run = Axis("run", len([*entries]))
            rows, start = index(range(start, start + run.size), run), start + run.size
            row = MATCH(numbers.at(student, rows), self._first.whole(), 0)
            found = INDEX(points.whole(), row)
            block = let("points", IF(found.eq(""), sentence("lab.marks.to_mark"), found))
            if is_followed:
                yield Inset(cells.at(student, rows).whole(), block, look)
