"""The blocks of a classifier workbook: its inputs, and the statistics that they allow."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from sheetgen.analyses import size
from sheetgen.analyses.catalogue import CLASSIFIER, Fact
from sheetgen.analyses.classifier.positives import Positives
from sheetgen.analyses.codes import labelled, numbers_of
from sheetgen.analyses.inputs import ItemRows, headed
from sheetgen.analyses.study import Study
from sheetgen.data.datasets.matrix import Matrix
from sheetgen.data.datasets.predictions import Predictions
from sheetgen.data.model import Codes, Label
from sheetgen.live.formula.expression import Axis, Block, Expr, Source, given, index, let
from sheetgen.live.formula.functions import AVERAGE, COUNT, COUNTA, IF, IFERROR, MATCH, SUMIF
from sheetgen.statistics.axes import Crossed
from sheetgen.statistics.binary import Binary
from sheetgen.statistics.categories import Categories, Labelled
from sheetgen.statistics.confidence import Confidence
from sheetgen.statistics.contingency import Contingency
from sheetgen.statistics.evaluation import Evaluation
from sheetgen.statistics.folds import FoldRoc, runs_of
from sheetgen.statistics.readings import sentence
from sheetgen.statistics.roc import Roc
from sheetgen.statistics.scored import Scored
from sheetgen.statistics.thresholds import Thresholds, sorted_live, sorted_once
from sheetgen.statistics.undefined import Guard, Measure, measure


def _sorted_once(scores: Expr, positives: Expr, negatives: Expr) -> Thresholds:
    """Nobody reads more rows than a chart can draw, so those get no more than the two sums."""
    rows = sorted_once(scores, positives, negatives)
    return replace(rows, stepwise=size.charted_points(rows.axis.size) == rows.axis.size)


def _nameable(labels: Sequence[Label]) -> Categories:
    """Titles name the labels, and would spell a decimal number as the program's locale does."""
    return Categories([str(label) if isinstance(label, float) else label for label in labels])


class TwoClasses(Struct, frozen=True):
    """Two-by-two tables, and what to call each."""

    axis: Axis
    names: Expr
    positive: Source
    binary: Binary


class Predicted:
    """A confusion matrix for each position of `axis`, and what follows from it."""

    def __init__(
        self, study: "ClassifierStudy", tables: Contingency, axis: Axis, names: Expr
    ) -> None:
        self.axis, self.names, z = axis, names, study.confidence.z
        self.evaluation = evaluation = Evaluation(tables, z)
        self.two_classes = None
        if (positive := study.data.positive) is not None:
            chosen, labels = study.positives, study.categories.keys.whole()
            name, key = (chosen.pick(cells, [positive]) for cells in (chosen.names, chosen.keys))
            counts = (SUMIF(labels, key, count.over(tables.row)) for count in evaluation.cells)
            self.two_classes = TwoClasses(axis, names, name, Binary(counts, z))


class Rows:
    """The columns of the Data sheet that every model shares."""

    def __init__(self, data: Predictions, categories: Categories, spare_rows: int) -> None:
        self.items = ItemRows(data.items, data.carried, spare_rows)
        self.item = self.items.axis
        self.gold = self.labelled(categories, data.gold.header, data.gold.codes)
        self.folds = None
        if data.fold:
            names = _nameable(data.fold_names)
            self.folds = Folds(names, self.labelled(names, data.fold.header, data.fold.codes))

    def labelled(self, labels: Categories, header: object, codes: Codes, *across: Axis) -> Labelled:
        cells = self.items.coded("labels", codes, labels.values, *across)
        return labelled(labels, given("headers", header, *across), cells)


class Folds:
    def __init__(self, names: Categories, column: Labelled) -> None:
        self.names, self.column, self.axis = names, column, names.axis
        self.numbers = numbers_of(names)
        found = IFERROR(MATCH(column.keys, names.keys.whole(), 0), "")
        if names.coded:
            found = IF(column.keys > 0, column.keys, "")
        self.number_of_item = let("fold number", IF(column.keys.eq(""), "", found))

    def titles(self, runs: Crossed, headers: Source) -> Expr:
        fold = runs.along(self.names.names)
        return runs.along(headers) & " – " & self.column.header & " " & fold


class LabelModels:
    """The columns of predicted labels."""

    def __init__(self, study: "ClassifierStudy", data: Predictions, rows: Rows) -> None:
        categories, item, folds = study.categories, rows.item, rows.folds
        headers = [column.header for column in data.predicted]
        self.axis = model = headed("model", headers)
        codes = np.column_stack([column.codes for column in data.predicted])
        self.columns = columns = rows.labelled(categories, headers, codes, model)
        predicted, gold = columns.keys.over(item), rows.gold.keys.over(item)

        tables = Contingency.of(predicted, gold, categories, model)
        self.pooled = Predicted(study, tables, model, columns.header.ref)
        self.by_fold = None
        if folds:
            runs = runs_of(model, folds.axis)
            where = (folds.column.keys.over(item), runs.along(folds.names.keys))
            tables = Contingency.of(runs.along(predicted), gold, categories, runs.axis, *where)
            titles = folds.titles(runs, columns.header)
            self.by_fold = runs, Predicted(study, tables, runs.axis, titles)


class ScoreModels:
    """The columns of scores. Each has a curve, and a threshold cell that makes it a classifier."""

    def __init__(self, study: "ClassifierStudy", data: Predictions, rows: Rows) -> None:
        categories, z, item, folds = study.categories, study.confidence.z, rows.item, rows.folds
        self.data = columns = data.scores
        self.labels = [categories.axis.tags[column.positive] for column in columns]
        tags = [
            {"of": [column.header], **(label if column.one_of_many else {})}
            for column, label in zip(columns, self.labels, strict=True)
        ]
        self.axis = curve = Axis("curve", len(columns), tags)
        self.headers = given("headers", [column.header for column in columns], curve)
        values = np.column_stack([column.values for column in columns])
        cells = rows.items.measured("scores", values, curve)
        chosen, favoured = study.positives, [column.positive for column in columns]
        self.positive = chosen.pick(chosen.names, favoured, curve)
        gold: Expr = rows.gold.keys
        positive: Expr = chosen.pick(chosen.keys, favoured, curve)
        if all(isinstance(label, int) for label in categories.values):
            # A 1 pasted as text is the label 1 to COUNTIF, and so must be to `=`.
            gold, positive = gold & "", positive & ""

        self.live_rows = size.live_rows(spare=item.size > len(values))
        self.live = item.size <= self.live_rows
        spelt = (rows.gold.cells, self.positive) if categories.coded else None
        self.scored = Scored(cells, gold, positive, parted=self.live, spelt=spelt)
        sort = sorted_live if self.live else _sorted_once
        self.roc = Roc(self.scored, sort, z)
        self.threshold = given("threshold", [column.threshold for column in columns], curve)
        binary = Binary(self.scored.counts(self.threshold, run=lambda side: side), z)
        self.at_threshold = TwoClasses(curve, self.headers.ref, self.positive, binary)
        classes = [k for k, column in enumerate(columns) if column.one_of_many]
        areas = self.roc.areas.figures if classes[1:] else ()
        self.macro = [self._macro(area, classes) for area in areas]
        whole = len(columns) - len(classes)  # the columns that are a model each, which come first
        self.model = Axis("model", whole, tags[:whole])

        self.by_fold = None
        if folds:
            runs = runs_of(curve, folds.axis)
            inside = folds.names.holds(folds.column.keys.over(item), runs.along(folds.names.keys))
            threshold, positive = runs.along(self.threshold), runs.along(self.positive)
            counts = self.scored.counts(threshold, inside, run=runs.along)
            titles = folds.titles(runs, self.headers)
            tables = TwoClasses(runs.axis, titles, positive, Binary(counts, z))
            curves = FoldRoc(self.scored, self.roc, folds.number_of_item, folds.numbers, sort)
            self.by_fold = runs, tables, curves

    def _macro(self, area: Measure, classes: list[int]) -> Measure:
        """The mean over the columns of one model's classes, if each has its figure."""
        axis = Axis("class", len(classes))
        every = area.at(self.axis, index(classes, axis)).over(axis)
        lacking = Guard(COUNT(every) < COUNTA(every), "a_class_undefined")
        return measure(f"macro_{area.name}", AVERAGE(every), lacking)

    def of_model(self, cells: Source) -> Source:
        return cells.at(self.axis, index(range(self.model.size), self.model))


class ClassifierStudy(Study):
    def __init__(self, data: Predictions | Matrix, spare_rows: int = 0) -> None:
        self.data = data
        self.categories = categories = _nameable(data.labels)
        scored = () if isinstance(data, Matrix) else data.scores
        chosen = [column.positive for column in scored] + [data.positive]
        self.positives = Positives(categories, [k for k in chosen if k is not None])
        self.confidence = Confidence()
        self.rows: Rows | None = None
        self.labels: LabelModels | None = None
        self.scores: ScoreModels | None = None
        self.predicted: Predicted | None = None
        if isinstance(data, Matrix):
            model = Axis("model", 1, [{}])
            counts: Block = given("counts", data.counts, model, categories.axis, categories.twin)
            tables = Contingency(categories, lambda *_: counts, model)
            self.predicted = Predicted(self, tables, model, sentence("classifier.prediction"))
        else:
            self._read(data, spare_rows)
        labels, scores = self.labels, self.scores
        facts: dict[Fact, object] = {
            "matrices": self.predicted,
            "positive": data.positive is not None,
            "scores": scores,
            "models": (labels and labels.axis.size > 1) or (scores and scores.model.size > 1),
            "curves": scores and scores.model.size > 1,
            "folds": self.rows and self.rows.folds,
        }
        super().__init__(CLASSIFIER, facts)

    def _read(self, data: Predictions, spare_rows: int) -> None:
        self.rows = Rows(data, self.categories, spare_rows)
        scores = len(data.scores) * self.rows.item.size
        size.guard_classifier(len(data.predicted), len(data.labels), scores, len(data.fold_names))
        if data.predicted:
            self.labels = LabelModels(self, data, self.rows)
            self.predicted = self.labels.pooled
        if data.scores:
            self.scores = ScoreModels(self, data, self.rows)

    def also_of(self, name: str) -> tuple[str, ...]:
        """The gold's header, for a figure whose `of` includes it."""
        of_gold = self.metrics[name].of_gold
        return (self.data.gold.header,) if of_gold and isinstance(self.data, Predictions) else ()
