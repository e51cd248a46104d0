"""The confusion matrices, and the figures of each as a whole."""

from msgspec.structs import replace

from sheetgen.analyses.classifier.cells import (
    bounds,
    compared,
    figure_headings,
    figure_row,
    measures,
    published,
    title_row,
)
from sheetgen.analyses.classifier.study import ClassifierStudy, Predicted
from sheetgen.analyses.contingency import contingency_grid, counts_checks, totals_check
from sheetgen.analyses.section import Section, publish, sheet
from sheetgen.analyses.study import Contribution, Study
from sheetgen.live.formula.expression import Operand
from sheetgen.live.workbook.spec import Grid, Number, Part, Published, Role
from sheetgen.live.workbook.tables import Column, caption, count, name, note, table
from sheetgen.locales import t
from sheetgen.statistics.readings import sentence
from sheetgen.statistics.sums import summed
from sheetgen.statistics.undefined import explain


def contribute(study: ClassifierStudy) -> Contribution:
    assert study.predicted
    title = caption(t("classifier.summary.predictions"))
    summary: list[Part] = [title, *_headlines(study, study.predicted)]
    return Contribution(sections=[_section(study, study.predicted)], summary=summary)


def _section(study: ClassifierStudy, predicted: Predicted) -> Section:
    tables, rows = predicted.evaluation.table, study.rows
    parts = matrix_parts(
        study, predicted, rows.gold.header if rows else sentence("classifier.gold")
    )
    if rows and study.labels:
        columns = (study.labels.columns.cells, rows.gold.cells)
        both = summed(*(cells.over(rows.item).ne("") for cells in columns))
        control, check = totals_check(tables, predicted.names, both)
        page, checks = sheet("classifier.confusion", [*parts, *control]), [check]
    else:
        page = sheet("classifier.confusion", parts, Role.INPUT)
        checks = counts_checks(tables, study.categories)
        page = replace(page, purpose=t("classifier.confusion.typed"))
    return Section(page, matrix_figures(study, predicted), checks)


def matrix_parts(study: Study, predicted: Predicted, gold: Operand) -> list[Part]:
    """Each matrix, then the figures of each as a whole."""
    found = predicted.evaluation
    rows = [
        title_row(predicted.names),
        figure_headings(),
        figure_row(study, found.accuracy, here=False),
        figure_row(study, found.error_rate, here=False),
        *(figure_row(study, block) for block in found.overall),
    ]
    return [contingency_grid(found.table, predicted.names, gold), Grid(rows, each=predicted.axis)]


def matrix_figures(study: ClassifierStudy, predicted: Predicted) -> list[Published]:
    found = predicted.evaluation
    return [*publish(*found.accuracy, *found.error_rate), *published(study, found.overall)]


def _headlines(study: Study, predicted: Predicted) -> list[Grid]:
    """Accuracy against the baseline, then the others, so that both fit a small screen."""
    found, accuracy = predicted.evaluation, predicted.evaluation.accuracy
    offered = {figure.name: figure for figure in [*measures(found.overall), *found.scores.macro]}
    baseline = offered.pop("baseline_accuracy")
    words = explain(*accuracy.value.guards, otherwise=compared(accuracy, baseline, "baseline"))
    model = Column(t("classifier.model"), name(predicted.names))
    first = [
        Column(t("terms.items"), count(found.table.total.ref)),
        study.column(accuracy.value.ref, named="accuracy"),
        *bounds(accuracy.low.ref, accuracy.high.ref, Number.PERCENT),
        study.column(baseline.ref),
        Column(t("terms.reading"), note(words)),
    ]
    others = [study.column(one.ref) for key, one in offered.items() if study.metrics[key].headline]
    return [table(predicted.axis, [model, *columns]) for columns in (first, others)]
