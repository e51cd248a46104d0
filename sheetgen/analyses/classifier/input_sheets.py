"""The sheets that users edit, and the codes that awkward labels need."""

from msgspec.structs import replace

from sheetgen.analyses.classifier.study import ClassifierStudy, Folds
from sheetgen.analyses.codes import codes_section
from sheetgen.analyses.inputs import (
    by_header,
    confidence_parts,
    label_cell,
    number_cell,
    settings_section,
)
from sheetgen.analyses.section import Check, Section, sheet
from sheetgen.analyses.study import Contribution
from sheetgen.data.datasets.predictions import Predictions
from sheetgen.live.formula.expression import Source, let
from sheetgen.live.formula.functions import COUNTA, COUNTIF, SUM
from sheetgen.live.workbook.spec import Cell, Number, Part, Role
from sheetgen.live.workbook.tables import Column, caption, count, table
from sheetgen.locales import t
from sheetgen.statistics.categories import Labelled


def data_section(study: ClassifierStudy, found: Contribution) -> Section | None:
    if not (rows := study.rows):
        return None
    labels, scores, checks = study.labels, study.scores, []
    columns = [Column(rows.gold.header, label_cell(rows.gold.cells, study.categories))]
    if labels:
        cells = label_cell(labels.columns.cells, study.categories)
        columns.append(Column(labels.columns.header, cells, labels.axis))
    if scores:
        cells, check = number_cell(scores.scored.scores, Number.GENERAL)
        columns.append(Column(scores.headers, cells, scores.axis))
        checks.append(check)
    if rows.folds:
        fold = rows.folds.column
        columns.append(Column(fold.header, label_cell(fold.cells, rows.folds.names)))
    columns += found.data

    # On each save, LibreOffice lists every item and score for the filter's buttons.
    grid, below = rows.items.table(columns, filtered=not scores or scores.live)
    definition = " ".join([*found.data_help, *found.notes])
    page = replace(sheet("classifier.data", [grid], Role.INPUT), definition=definition)
    return Section(page, (), [*checks, below])


def _label_columns(study: ClassifierStudy) -> list[Labelled]:
    columns = (study.rows and study.rows.gold, study.labels and study.labels.columns)
    return [column for column in columns if column]


def settings(study: ClassifierStudy) -> Section:
    folds = study.rows and study.rows.folds
    parts, checks = _fold_list(folds) if folds else ([], [])
    positives, known = study.positives.settings()
    more = [*positives, *parts, *confidence_parts(study.confidence)]
    section = settings_section(study.categories, _label_columns(study), more)
    page = replace(section.sheet, purpose=t("classifier.settings.purpose"))
    return Section(page, section.figures, [*section.checks, *known, *checks])


def _fold_list(folds: Folds) -> tuple[list[Part], list[Check]]:
    names, column = folds.names, folds.column
    sizes = let("fold sizes", COUNTIF(column.keys.whole(), names.keys))
    columns = [
        Column(t("classifier.folds.fold"), Cell(names.names, Role.INPUT, defined_name="folds")),
        Column(t("labels.code"), count(folds.numbers)),
        Column(t("terms.items"), count(sizes)),
    ]
    unknown = Check("classifier_folds", COUNTA(column.cells.whole()) - SUM(sizes.whole()))
    return [caption(t("classifier.folds.name")), table(folds.axis, columns)], [unknown]


def codes(study: ClassifierStudy) -> Section | None:
    if not (rows := study.rows):
        return None
    return codes_section(
        rows.items, [*_label_columns(study), *([rows.folds.column] if rows.folds else [])]
    )


def inputs(study: ClassifierStudy) -> dict[str, Source]:
    """By header. Those of a typed matrix are its columns, by their label."""
    data, rows, labels, scores = study.data, study.rows, study.labels, study.scores
    if not (rows and isinstance(data, Predictions)):
        assert study.predicted
        return study.predicted.evaluation.table.columns_by_label()
    found: dict[str, Source] = {data.gold.header: rows.gold.cells.whole()}
    if data.fold and rows.folds:
        found[data.fold.header] = rows.folds.column.cells.whole()
    found |= by_header(labels.columns.cells, labels.axis) if labels else {}
    return found | (by_header(scores.scored.scores, scores.axis) if scores else {})
