"""A nearest-mean classifier built by hand, then tested in four ways."""

from collections.abc import Sequence

from msgspec.structs import force_setattr, replace

from sheetgen.analyses.inputs import label_columns
from sheetgen.analyses.resample.study import (
    Bootstrap,
    CrossValidation,
    Method,
    Repeated,
    ResampleStudy,
)
from sheetgen.analyses.section import code_column
from sheetgen.analyses.teaching.lesson import Choices, Lesson, Mistake, Page, Task
from sheetgen.analyses.teaching.results import DIGITS, narrow
from sheetgen.data.datasets.features import Examples
from sheetgen.live.formula.evaluator import Evaluator
from sheetgen.live.formula.expression import Axis, Block, given
from sheetgen.live.formula.trees import blocks_read
from sheetgen.live.workbook.layout import lay_out
from sheetgen.live.workbook.spec import Cell, Grid, Number, Part, Role, Row, Sheet
from sheetgen.live.workbook.tables import Column, count, label, name, result, table, working
from sheetgen.locales import t
from sheetgen.statistics.nearest_mean import Score

_TEXTS = "teaching.resampling"


class ResamplingLesson(Lesson):
    def __init__(self, choices: Choices, data: Examples) -> None:
        super().__init__(choices)
        self.study = study = ResampleStudy(data, with_margins=False)
        if choices.edition > 1:  # the first worked them out on a hidden sheet, for all to read
            _keep_as_values([study.cv, study.loo, study.bootstrap])
        sample, self.categories = study.sample, study.sample.classes
        self.labels["gold"] = sample.gold.column.cells.ref.block
        self.numbers["features"] = sample.features
        folds = sample.fold.column.cells.ref.block
        self.texts |= {"sets": sample.sets, "folds": folds, "draws": sample.draws}

    def opening(self) -> Sequence[Page]:
        sample = self.study.sample
        columns = [
            *sample.items.columns(),
            Column(sample.headers, working(sample.features, Number.GENERAL), sample.feature),
            Column(t("resample.class"), label(self.labels["gold"])),
            Column(t("resample.set"), label(sample.sets)),
            Column(t("resample.fold"), label(self.texts["folds"])),
            Column(_samples("drawn", sample.draw), count(sample.draws), sample.draw),
        ]
        grid = table(sample.item, columns, long=True)
        return [Page("examples", [grid], role=Role.INPUT, with_guidelines=True)]

    def closing(self, pages: Sequence[Page]) -> Sequence[Page]:
        """The blocks that the pages read and do not show. The first axis in `order` runs down."""
        sample, feature = self.study.sample, self.study.sample.feature
        order = [sample.item, self.study.cv.round, sample.label, sample.draw]
        laid_out = (lay_out(Sheet("", "", "", page.parts)) for page in pages)
        blocks = [patch.block for page in laid_out for patch in page.patches]
        placed, grids = {*blocks, self.categories.names, self.categories.codes}, list[Part]()
        for block in blocks:  # which grows as more are found
            for read in dict.fromkeys(read for read in blocks_read(block) if read not in placed):
                placed.add(read)
                blocks.append(read)
                others = [axis for axis in read.axes if axis is not feature]
                others.sort(key=lambda axis: order.index(axis) if axis in order else len(order))
                down, rest = next(iter(others), None), others[1:]
                across, each, *_ = [*[feature] * (feature in read.axes), *rest, None, None]
                grids.append(Grid([Row([working(read, Number.GENERAL)], down)], [across], each))
        return [Page("workings", grids, role=Role.WORKING, hidden=True)] if grids else []


def _keep_as_values(methods: Sequence[Method]) -> None:
    """Cut what is given from the means and distances behind it, whose formulas are answers."""
    blocks = [block for m in methods for block in (m.predictions.predicted, m.score.trained)]
    blocks += [method.rounds.trained for method in methods if isinstance(method, Repeated)]
    evaluator = Evaluator()
    for block in blocks:
        values = evaluator.values(block)
        cells = [None if value == "" else value for value in values.ravel().tolist()]
        force_setattr(block, "content", given(block.name, cells, *block.axes).content)


def _samples(key: str, draw: Axis) -> Block:
    """A heading for each bootstrap sample."""
    return given("titles", [t(f"{_TEXTS}.{key}", number=n + 1) for n in range(draw.size)], draw)


def _score_cells(score: Score) -> dict[str, Cell]:
    return {
        t("resample.tests"): count(score.tested),
        t("resample.right_answers"): count(score.right),
        t("terms.accuracy"): result(score.accuracy, Number.PERCENT),
    }


def _score_listing(score: Score) -> Grid:
    return table(None, [Column(*entry) for entry in _score_cells(score).items()])


def holdout_pages(lesson: ResamplingLesson) -> list[Page]:
    method = lesson.study.holdout
    sample, model, found, score = method.sample, method.model, method.predictions, method.score
    means = [
        Column(t("resample.class"), name(method.classes.names)),
        Column(t("terms.items"), count(model.counts)),
        Column(sample.headers.ref, working(model.means), sample.feature),
        code_column(method.classes.codes),
    ]
    predicted = replace(label(found.predicted), may_show=method.classes.keys.whole())
    numbers = sample.items.copy()
    items = [
        replace(numbers, body=narrow(numbers.body, DIGITS)),
        Column(t("resample.class"), narrow(label(method.truth))),
        Column(t("resample.set"), label(method.sets)),
        Column(t("resample.tested"), narrow(count(method.tested), DIGITS)),
        label_columns(method.heading, narrow(working(found.distances)), sample.label),
        Column(t("resample.shortest"), narrow(working(found.shortest))),
        Column(t("resample.predicted"), predicted),
        Column(t("resample.right"), narrow(count(found.right), 60)),
    ]
    tasks = [
        Task("distances", [found.distances]),
        Task("predictions", [found.shortest, found.predicted]),
        Task("holdout", [found.right, score.tested, score.right, score.accuracy]),
    ]
    squared = Mistake("no_root", found.distances, found.distances**2)
    return [
        Page("means", [table(sample.label, means)], [Task("means", [model.counts, model.means])]),
        Page("holdout", [_score_listing(score), table(sample.item, items)], tasks, [squared]),
    ]


def scoring_pages(key: str, lesson: ResamplingLesson) -> list[Page]:
    """The predictions of a method are given, and the student scores them."""
    method = next(method for method in lesson.study.methods if method.key == key)
    sample, found = method.sample, method.predictions
    scores, tables = [method.score], [_score_listing(method.score)]
    draw = sample.draw if isinstance(method, Bootstrap) else None
    title = t("resample.class")
    classes = given("titles", [title] * draw.size, draw) if draw else title
    items = [sample.items.copy(), Column(classes, label(method.truth), draw)]
    if isinstance(method, CrossValidation):
        items.append(Column(t("resample.fold"), count(method.tested_in)))
    for word, cell in {
        "tested": count(method.tested),
        "predicted": label(found.predicted),
        "right": count(found.right),
    }.items():
        heading = _samples(word, draw) if draw else t(f"resample.{word}")
        items.append(Column(heading, narrow(cell) if draw else cell, draw))
    if isinstance(method, Repeated):
        cells = {t("resample.round"): name(method.numbers), **_score_cells(method.rounds)}
        scores.insert(0, method.rounds)
        tables.insert(0, table(method.round, [Column(*entry) for entry in cells.items()]))
    blocks = [block for score in scores for block in (score.tested, score.right, score.accuracy)]
    task = Task(key, [found.right, *blocks])
    return [Page(key, [*tables, table(sample.item, items)], [task])]
