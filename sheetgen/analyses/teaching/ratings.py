"""The data of a lesson on agreement: a column for each annotator, and perhaps a gold."""

from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from sheetgen.analyses.codes import labelled
from sheetgen.analyses.inputs import ItemRows, uncompleted
from sheetgen.analyses.teaching.lesson import Choices, LabelLesson, Page, roles
from sheetgen.data.model import GAP, Codes, TextColumn
from sheetgen.live.formula.expression import Axis, Block, Source, given, index, let, numbered
from sheetgen.live.formula.functions import COUNTIF, IF, INDEX, MATCH
from sheetgen.live.workbook.spec import Cell, Role
from sheetgen.live.workbook.tables import Column, label, table
from sheetgen.locales import t
from sheetgen.statistics.categories import Categories, Heading, Labelled
from sheetgen.statistics.coefficients import ItemTerms
from sheetgen.statistics.contingency import Contingency
from sheetgen.statistics.flags import agrees
from sheetgen.statistics.fleiss import Fleiss
from sheetgen.statistics.readings import landis_koch

# In pixels.
_TABLE_WIDTH = 750
_NUMBER_WIDTH = 40
_LABEL_WIDTH = 85
_NARROWEST_EXCERPT = 260

COPIES_SINCE = 3  # the edition


class LessonRatings(Struct, frozen=True):
    excerpts: Sequence[str] | None
    annotators: Sequence[str]
    votes: Codes  # items × annotators
    gold: Codes | None


class RatingsLesson(LabelLesson):
    """Tables cross each annotator with the gold, or else with the next annotator."""

    def __init__(self, choices: Choices, data: LessonRatings) -> None:
        super().__init__(choices)
        self.data, self.categories = data, Categories(choices.labels)
        numbers = TextColumn(t("teaching.number"), range(1, len(data.votes) + 1))
        self.items = ItemRows(numbers, (), 0)
        self.item, self.annotator = self.items.axis, Axis("annotator", len(data.annotators))
        self.votes = self._column("votes", data.annotators, data.votes, self.annotator)
        self.gold = None
        if data.gold is not None:
            self.gold = self._column("gold", [t("teaching.gold")], data.gold)
        self.columns = [self.votes, *filter(None, [self.gold])]
        if choices.edition >= COPIES_SINCE:
            self.texts["numbers"] = self.numbering = self.items.names
        if data.excerpts:
            self.texts["excerpts"] = given("excerpts", data.excerpts, self.item)

        self.pair = self.annotator if self.gold else Axis("pair", self.annotator.size - 1)
        self.roles = roles("gold" if self.gold else "pair")
        if self.pair.size:
            first, second = self.paired([column.keys for column in self.columns])
            ranges = first.over(self.item), second.over(self.item)
            self.tables = Contingency.of(*ranges, self.categories, self.pair)
            self.sides = self.paired([column.header for column in self.columns])
            self.names = self.sides[0].ref if self.gold else self.sides[0] & " – " & self.sides[1]
            cells = self.paired([column.cells for column in self.columns])
            self.evidence = let("compared", agrees(*cells, self.categories))

    def _column(self, key: str, headers: Sequence[str], codes: Codes, *across: Axis) -> Labelled:
        values = self.categories.values
        self.labels[key] = cells = self.items.coded(key, codes, values, *across)
        titles = given("headers", [uncompleted(header, values) for header in headers], *across)
        return labelled(self.categories, titles, cells)

    def _across(self, column: Labelled) -> Axis | None:
        return self.annotator if column is self.votes else None

    def paired(self, columns: Sequence[Source]) -> tuple[Source, Source]:
        """The two sides of each table, from the annotators' cells and then the gold's."""
        if self.gold:
            return columns[0], columns[1]
        first, second = (
            columns[0].at(self.annotator, index(range(k, k + self.pair.size), self.pair))
            for k in (0, 1)
        )
        return first, second

    def copied(self, columns: Sequence[Source]) -> tuple[list[Column], Sequence[Source]]:
        """Labels repeated beside the answers that read them, and the columns that show them.

        They are looked up by number, so that a cut and paste of labels takes no formula along.
        """
        position = numbered("positions", self.item)
        shown = [number_column(position)]
        if self.choices.edition < COPIES_SINCE:
            return shown, columns
        row = MATCH(position, self.items.names.whole(), 0)
        found = (INDEX(cells.over(self.item), row) for cells in columns)
        copies = [let("copy", IF(cell.eq(""), "", cell), self.item) for cell in found]
        for copy, column in zip(copies, self.columns, strict=False):
            cell = Cell(copy, Role.WORKING, align="center", may_show=self.categories.keys.whole())
            shown.append(Column(column.header.ref, cell, self._across(column)))
        return shown, copies

    @cached_property
    def counting(self) -> tuple[list[Column], Source]:
        """The labels that Fleiss' table counts."""
        shown, (keys,) = self.copied([self.votes.keys])
        return shown, keys

    @cached_property
    def heading(self) -> Heading:
        return self.categories.heading(self.categories.axis)

    @property
    def is_even(self) -> bool:
        """Whether every annotator is sure to have labelled every item."""
        return not self.inputs and bool((self.data.votes != GAP).all())

    @cached_property
    def fleiss(self) -> Fleiss:
        n_ij = let("n_ij", COUNTIF(self.counting[1].over(self.annotator), self.heading.keys))
        return Fleiss(n_ij, self.item, self.categories.axis, landis_koch(), even=self.is_even)

    @cached_property
    def terms(self) -> ItemTerms:
        return ItemTerms(self.fleiss)

    def item_columns(self, beside: int) -> list[Column]:
        excerpts = self.texts.get("excerpts")
        texts = [excerpt_column(excerpts, beside)] if excerpts else []
        return [replace(number_column(self.items.names), title=self.items.header), *texts]

    def opening(self) -> Sequence[Page]:
        columns = [
            Column(column.header, label(column.cells), self._across(column))
            for column in self.columns
        ]
        grid = table(self.item, [*self.item_columns(self.annotator.size + 1), *columns], long=True)
        return [Page("ratings", [grid], role=Role.INPUT, with_guidelines=True)]


def number_column(numbers: Block) -> Column:
    return Column(t("teaching.number"), Cell(numbers, Role.NAME, width=_NUMBER_WIDTH))


def excerpt_column(excerpts: Block, beside: int) -> Column:
    """It leaves room on the screen for the columns `beside` it."""
    width = max(_TABLE_WIDTH - _NUMBER_WIDTH - _LABEL_WIDTH * beside, _NARROWEST_EXCERPT)
    return Column(t("teaching.excerpt"), Cell(excerpts, Role.NAME, width=width))
