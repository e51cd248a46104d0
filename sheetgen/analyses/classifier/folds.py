"""Each fold's figures, their mean and spread, and the figures of all folds pooled."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from sheetgen.analyses.classifier.cells import measures
from sheetgen.analyses.classifier.classes import class_figures, class_parts
from sheetgen.analyses.classifier.confusion import matrix_figures, matrix_parts
from sheetgen.analyses.classifier.curve_sheets import fold_curve_sections
from sheetgen.analyses.classifier.roc import threshold_figures
from sheetgen.analyses.classifier.study import ClassifierStudy, Folds, Predicted, ScoreModels
from sheetgen.analyses.classifier.two_classes import rate_figures, two_classes_grid
from sheetgen.analyses.section import Section, publish, sheet, titled
from sheetgen.analyses.study import Contribution, Study
from sheetgen.live.formula.expression import Axis, Block, Expr, Source, let
from sheetgen.live.workbook.spec import Cell, Grid, Part, Published, Role
from sheetgen.live.workbook.tables import (
    Column,
    caption,
    count,
    name,
    note,
    result,
    table,
    total,
    working,
)
from sheetgen.locales import t
from sheetgen.statistics.binary import Binary
from sheetgen.statistics.folds import mean_and_spread
from sheetgen.statistics.roc import Areas
from sheetgen.statistics.undefined import Measure


class Spread:
    """One figure, by model and by fold."""

    def __init__(self, pooled: Measure, by_fold: Source, fold: Axis) -> None:
        self.pooled, self.by_fold = pooled, let(pooled.name, by_fold)
        self.mean, self.sd = mean_and_spread(pooled.name, self.by_fold, fold)


class FoldResults(Struct, frozen=True):
    model: Axis
    names: Expr
    items: Source  # by model and by fold
    all_items: Block
    spreads: Sequence[Spread]  # the headline first


def contribute(study: ClassifierStudy) -> Contribution:
    assert study.rows and study.rows.folds
    folds = study.rows.folds
    results = [*_results(study, folds.axis)]
    figures = []
    for spread in (spread for found in results for spread in found.spreads):
        figures += publish(spread.mean, spread.sd, of=study.also_of(spread.pooled.name))
    page = sheet("classifier.folds", [_table(study, found, folds) for found in results])
    return Contribution(
        sections=[Section(page, figures), _tables_section(study), *fold_curve_sections(study)],
        summary=[caption(t("classifier.folds.title")), *(_headline(study, own) for own in results)],
    )


def _results(study: ClassifierStudy, fold: Axis) -> Iterator[FoldResults]:
    def spreads(pooled: list[Measure], each: Iterable[Source]) -> list[Spread]:
        pairs = zip(pooled, each, strict=True)
        return [Spread(one, own, fold) for one, own in pairs if study.metrics[one.name].by_fold]

    labels, scores = study.labels, study.scores
    if labels and labels.by_fold:
        (runs, folded), pooled = labels.by_fold, labels.pooled
        found = spreads(_of_labels(pooled), map(runs.apart, _of_labels(folded)))
        items = runs.apart(folded.evaluation.table.total)
        yield FoldResults(labels.axis, pooled.names, items, pooled.evaluation.table.total, found)
    if scores and scores.by_fold:
        (runs, tables, curves), whole = scores.by_fold, scores.at_threshold.binary
        found = spreads(scores.roc.areas.figures, curves.areas.figures)
        found += spreads(_at_threshold(whole), map(runs.apart, _at_threshold(tables.binary)))
        items = runs.apart(tables.binary.total)
        yield FoldResults(scores.axis, scores.headers.ref, items, whole.total, found)


def _of_labels(predicted: Predicted) -> list[Measure]:
    found, two = predicted.evaluation, predicted.two_classes
    rates = two.binary.shares if two else []
    return [found.table.accuracy, *found.scores.macro, *measures(found.overall), *rates]


def _at_threshold(binary: Binary) -> list[Measure]:
    return [binary.accuracy.value, *measures(binary.overall), *binary.shares]


def _headline(study: Study, found: FoldResults) -> Grid:
    spread = found.spreads[0]
    figure, number = spread.pooled.name, study.number(spread.pooled.name)
    mean, sd, pooled = (result(x.ref, number) for x in (spread.mean, spread.sd, spread.pooled))
    columns = titled("classifier.folds", mean=mean, sd=sd, pooled=pooled)
    return table(found.model, [Column(t(f"terms.{figure}"), name(found.names)), *columns])


def _table(study: Study, found: FoldResults, folds: Folds) -> Grid:
    def column(spread: Spread) -> Column:
        pooled, number = spread.pooled, study.number(spread.pooled.name)
        below = [result(cell, number) for cell in (spread.mean, spread.sd, pooled.ref)]
        return Column(t(f"terms.{pooled.name}"), working(spread.by_fold, number), below=below)

    footer = [name(t(f"classifier.folds.{key}")) for key in ("mean", "sd", "pooled")]
    title = [Cell(found.names, Role.CAPTION)]
    sizes = [name(None), name(None), total(found.all_items.ref)]
    columns = [
        Column(t("classifier.folds.fold"), name(folds.names.names.ref), above=title, below=footer),
        Column(t("terms.items"), count(found.items), below=sizes),
        *map(column, found.spreads),
    ]
    return table(folds.axis, columns, each=found.model)


def _tables_section(study: ClassifierStudy) -> Section:
    """The same tables as for all items, once for each model and fold."""
    rows, labels, scores = study.rows, study.labels, study.scores
    assert rows and rows.folds
    parts: list[Part] = []
    figures: list[Published] = []
    if labels and labels.by_fold:
        folded = labels.by_fold[1]
        parts += [*matrix_parts(study, folded, rows.gold.header), *class_parts(folded)]
        figures += [*matrix_figures(study, folded), *class_figures(folded)]
        if folded.two_classes:
            parts.append(two_classes_grid(study, folded.two_classes))
            figures += rate_figures(folded.two_classes)
    if scores and scores.by_fold:
        runs, tables, curves = scores.by_fold
        areas = curves.areas
        parts += [_areas_table(study, areas, scores, rows.folds), two_classes_grid(study, tables)]
        figures += threshold_figures(study, tables, scores)
        figures += [
            Published(area.name, runs.along(area), runs.along(area.why)) for area in areas.figures
        ]
    return Section(sheet("classifier.fold_tables", parts, Role.WORKING), figures)


def _areas_table(study: Study, areas: Areas, scores: ScoreModels, folds: Folds) -> Grid:
    title, strays = [Cell(scores.headers.ref, Role.CAPTION)], areas.strays
    columns = [
        Column(t("classifier.folds.fold"), name(folds.names.names.ref), above=title),
        Column(t("classifier.roc.positives"), count(areas.p)),
        Column(t("classifier.roc.negatives"), count(areas.n)),
        Column(t("classifier.curve.strays"), count(strays)) if strays else None,
        Column(t("classifier.curve.pairs"), working(areas.pairs)),
        Column(t("classifier.curve.precisions"), working(areas.precisions)),
        *map(study.column, areas.figures),
        Column(t("terms.remark"), note(areas.auc.why)),
    ]
    return table(folds.axis, columns, each=scores.axis)
