"""A lesson on agreement whose labels are the students' own."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from sheetgen.analyses.inputs import label_cell, uncompleted
from sheetgen.analyses.teaching.lesson import Choices, Page, Task
from sheetgen.analyses.teaching.ratings import (
    COPIES_SINCE,
    LessonRatings,
    RatingsLesson,
    excerpt_column,
    number_column,
)
from sheetgen.analyses.teaching.status import Status
from sheetgen.live.formula.evaluator import Evaluator
from sheetgen.live.formula.expression import (
    Axis,
    Block,
    Expr,
    Source,
    Words,
    add,
    given,
    index,
    let,
)
from sheetgen.live.formula.functions import ABS, COUNTA, IF, IFERROR, INDEX, MATCH, SUM, SUMPRODUCT
from sheetgen.live.workbook.plan import Inset
from sheetgen.live.workbook.spec import Cell, Highlight, Look, Role, Row
from sheetgen.live.workbook.tables import Column, label, table
from sheetgen.locales import t
from sheetgen.statistics.readings import sentence

_WATCHED_ROWS = 40  # under a table, where a paste that starts too low ends


class Seat(Struct, frozen=True):
    """The items that a student labels are a run of the group's."""

    first: int
    count: int


class LabellingLesson(RatingsLesson):
    """Each member's labels have a sheet of the same shape, so that a paste goes where it was
    copied from. The group's sheet fetches them."""

    def __init__(
        self, choices: Choices, data: LessonRatings, seats: Sequence[Seat], holder: int | None
    ) -> None:
        """The students are the first annotators. A merged workbook has no `holder`."""
        super().__init__(choices, data)
        self._seats, self._holder = seats, holder
        self._runs = [Axis("run", seat.count) for seat in seats]
        self._is_shared = any(a.first + a.count > b.first for a, b in pairwise(seats))

    def opening(self) -> Sequence[Page]:
        holder, members = self._holder, range(len(self._seats))
        others = [member for member in members if member != holder]
        pasted = others if holder is not None and self.choices.edition >= COPIES_SINCE else []
        pages = [self._member_page(member) for member in (holder, *pasted) if member is not None]
        for member in (member for member in others if member not in pasted):
            cells = self._labels_of(member)
            block = given("labels", Evaluator().values(cells), self._runs[member])
            self.insets.append(Inset(cells.whole(), block, label_cell(block, self.categories)))
            self.inputs[self.data.annotators[member]] = cells.whole()
        return [*pages, self._group_page()]

    def _rows(self, source: Source, member: int) -> Source:
        run, first = self._runs[member], self._seats[member].first
        return source.at(self.item, index(range(first, first + run.size), run))

    def _labels_of(self, member: int) -> Source:
        return self._rows(self.votes.cells.at(self.annotator, member), member)

    def _member_page(self, member: int) -> Page:
        run, seat, header = self._runs[member], self._seats[member], self.data.annotators[member]
        rows, is_own = range(seat.first, seat.first + seat.count), member == self._holder
        numbers = given("numbers", [row + 1 for row in rows], run)
        labels = given("labels", [None] * run.size, run)
        texts = given("excerpts", [(self.data.excerpts or ())[row] for row in rows], run)
        key = sheet_key(member, self._holder)
        self.labels[key], self.texts[f"{key} excerpts"] = labels, texts
        self.inputs[header], self.echoes[labels] = labels.whole(), self._labels_of(member)

        # An axis across anchors the columns, so that the formula may be copied into the gold.
        row = MATCH(self._rows(self.items.names, member), numbers.whole(), 0)
        found = INDEX(labels.whole(), row)
        copy = let("copy", IF(found.eq(""), "", found), run, Axis("column", 1))
        cell = replace(label(copy), may_show=self.categories.names.whole())
        self.insets.append(Inset(self._labels_of(member).whole(), copy, cell))

        title = uncompleted(header, self.categories.values)
        heading, below = given("header", title), Axis("row below", _WATCHED_ROWS)
        watched = given("nothing", np.full(below.size, None), below)
        columns = [
            number_column(numbers),
            excerpt_column(texts, 2),
            Column(heading, label_cell(labels, self.categories)),
        ]
        grid = table(run, columns, long=True)
        grid = replace(
            grid, rows=[*grid.rows, Row([None, None, Cell(watched, Role.UNSEEN)], below)]
        )
        status = Status(self.categories)
        astray = (
            COUNTA(watched.whole()) + heading.ne(Words(title)) + SUM(status.uses(texts.whole()))
        )
        astray += ABS(SUM(numbers.whole()) - sum(rows) - run.size)
        words = status.progress(labels.whole(), run.size, astray)
        page = Page("own", status.beside(grid), role=Role.INPUT, status=words)
        if is_own:
            return replace(page, tasks=self._labelling(), with_guidelines=True)
        paste = Task("", (), "paste", {"who": header}, labels.whole())
        return replace(page, key="partner", tasks=[paste], fields=paste.fields)

    def _labelling(self) -> list[Task]:
        text = "merged" if self._holder is None else "text"
        return [Task("annotation", text=text), *[Task("matches")] * self.has("matches")]

    def _group_page(self) -> Page:
        votes, gold, holder = self.labels["votes"], self.labels.get("gold"), self._holder
        row = votes.over(self.annotator)
        dissent = votes.ne("") * SUMPRODUCT(row.ne("") * row.ne(votes)) > 0
        differs = [Highlight(Look.DIFFERS, dissent)] * (self._is_shared and bool(gold))
        cell = Cell(votes, Role.TOTAL, align="center", highlights=differs)
        beside = self.annotator.size + bool(gold) * (1 + self._is_shared)
        columns = [*self.item_columns(beside), Column(self.votes.header, cell, self.annotator)]
        tasks = self._labelling() if holder is None else []
        status, words = Status(self.categories), sentence("teaching.pages.group.purpose")
        if gold and self.gold:
            self.inputs["gold"] = gold.whole()
            columns += [self._disputes(votes)] * self._is_shared
            columns.append(Column(self.gold.header, label_cell(gold, self.categories)))
            text = "merged" if holder is None else "text"
            tasks.append(Task("adjudication", text=text, cells=gold.whole()))
            words = status.progress(gold.whole(), self.item.size)
        misplaced = IFERROR(self._misplaced(votes, status), 0) > 0
        return Page(
            "adjudication" if gold else "group",
            status.beside(table(self.item, columns, long=True)),
            tasks,
            role=Role.INPUT,
            hidden=not tasks and self.annotator.size == 1,
            status=IF(misplaced, sentence("teaching.status.misplaced"), words),
            with_guidelines=True,
        )

    def _misplaced(self, votes: Block, status: Status) -> Expr:
        """By how much each member's column differs from where their labels belong."""
        faults = []
        for member in range(len(self._seats)):
            column = votes.at(self.annotator, member).whole()
            source = self.labels.get(sheet_key(member, self._holder)) or self._labels_of(member)
            faults.append(SUMPRODUCT((status.uses(column) - status.uses(source.whole())) ** 2))
        return add(faults)

    def _disputes(self, votes: Block) -> Column:
        """In words too, since colour is never the only signal."""
        row = votes.over(self.annotator)
        cells = (votes.at(self.annotator, k) for k in range(self.annotator.size))
        dissent = add(cell.ne("") * SUMPRODUCT(row.ne("") * row.ne(cell)) for cell in cells)
        text = let("disputed", IF(dissent > 0, sentence("teaching.disputed"), ""))
        return Column(t("teaching.to_discuss"), label(text, Highlight(Look.DIFFERS, text.ne(""))))


def sheet_key(member: int, holder: int | None) -> str:
    """Of the labels on a member's own sheet."""
    return "own" if member == holder else f"member {member + 1}"
