"""The data of a lesson on a classifier: the true classes, and its predictions or its scores."""

from collections.abc import Sequence

from msgspec import Struct

from sheetgen.analyses.codes import labelled
from sheetgen.analyses.inputs import ItemRows
from sheetgen.analyses.teaching.lesson import Choices, LabelLesson, Page, roles
from sheetgen.data.model import TextColumn
from sheetgen.live.formula.expression import Axis, given, let
from sheetgen.live.workbook.spec import Beside, Grid, Number, Role, Row
from sheetgen.live.workbook.tables import Column, heading, label, table, working
from sheetgen.locales import t
from sheetgen.statistics.categories import Categories, Labelled
from sheetgen.statistics.contingency import Contingency
from sheetgen.statistics.scored import Scored


class LessonPredictions(Struct, frozen=True):
    """Classes are positions among the labels."""

    numbers: Sequence[int]
    gold: Sequence[int]
    predicted: Sequence[int] | None
    scores: Sequence[float] | None
    positive: int | None


class PredictionsLesson(LabelLesson):
    def __init__(self, choices: Choices, data: LessonPredictions) -> None:
        super().__init__(choices)
        self.data, self.categories, self.roles = data, Categories(choices.labels), roles("model")
        self.items = ItemRows(TextColumn(t("teaching.number"), data.numbers), (), 0)
        categories, gold = self.categories, self._column("gold", data.gold)
        self.columns = [gold]
        if data.predicted:
            self.columns.append(predicted := self._column("predictions", data.predicted))
            self.sides = predicted.header, gold.header
            ranges = predicted.keys.whole(), gold.keys.whole()
            self.tables = Contingency.of(*ranges, categories, None)
        self.positive = let("positive", categories.keys.at(categories.axis, data.positive or 0))
        if data.scores:
            self.numbers["scores"] = given("scores", data.scores, self.items.axis, Axis("curve", 1))
            self.scored = Scored(self.numbers["scores"], gold.keys, self.positive)

    def _column(self, key: str, codes: Sequence[int]) -> Labelled:
        cells = self.items.block(key, [self.categories.values[code] for code in codes])
        self.labels[key] = cells
        return labelled(self.categories, given("header", t(f"teaching.classifier.{key}")), cells)

    def opening(self) -> Sequence[Page]:
        categories, code = self.categories, self.data.positive
        columns = [*self.items.columns(), *(Column(c.header, label(c.cells)) for c in self.columns)]
        if scores := self.numbers.get("scores"):
            shown = {"score": scores}
            if self.has("roc"):
                shown |= {
                    "if_positive": self.scored.positives,
                    "if_negative": self.scored.negatives,
                }
            for key, block in shown.items():
                cell = working(block, Number.GENERAL)
                columns.append(Column(t(f"teaching.classifier.{key}"), cell, self.scored.curve))
        grid = table(self.items.axis, columns, long=True)
        if code is None:
            return [Page("test_set", [grid], role=Role.INPUT, with_guidelines=True)]
        rows = [heading(t("teaching.classifier.positive"), "center"), label(self.positive)]
        if categories.coded:  # a code alone would not say which class it is
            rows.append(label(categories.names.at(categories.axis, code)))
        parts = [Beside([grid], [Grid([Row([cell]) for cell in rows])])]
        return [Page("test_set", parts, role=Role.INPUT, with_guidelines=True)]
