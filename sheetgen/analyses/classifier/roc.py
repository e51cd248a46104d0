"""The ROC sheet: the areas, the threshold cells, the two charts, and the tables at threshold."""

from msgspec.structs import replace

from sheetgen.analyses.classifier import delong
from sheetgen.analyses.classifier.cells import bounds, compared, published, rates_table
from sheetgen.analyses.classifier.curve_sheets import curve_sections, strays_check
from sheetgen.analyses.classifier.plots import Plots
from sheetgen.analyses.classifier.study import ClassifierStudy, ScoreModels, TwoClasses
from sheetgen.analyses.classifier.two_classes import rate_figures, two_classes_grid
from sheetgen.analyses.inputs import erased, number_cell
from sheetgen.analyses.section import Check, Section, publish, sheet
from sheetgen.analyses.study import Contribution, Study
from sheetgen.live.formula.expression import Axis
from sheetgen.live.formula.functions import COUNT, IF, ISTEXT, MAX, ROUND
from sheetgen.live.workbook.spec import Grid, Number, Part, Published
from sheetgen.live.workbook.tables import (
    Column,
    caption,
    centred,
    count,
    listing,
    name,
    note,
    result,
    small_print,
    table,
    working,
)
from sheetgen.locales import t
from sheetgen.statistics.readings import sentence
from sheetgen.statistics.undefined import Measure


def contribute(study: ClassifierStudy) -> Contribution:
    assert study.scores
    models, plots = study.scores, Plots(study.scores)
    means = [[name(t(f"terms.{mean.name}")), result(mean.ref)] for mean in models.macro]
    threshold = Column(t("terms.threshold"), working(models.threshold.ref, Number.GENERAL))
    summary: list[Part | None] = [
        caption(t("classifier.summary.scores")),
        _headlines(study, models),
        listing([t("terms.figure"), t("terms.value")], means) if means else None,
        *(delong.summary(study) if study.has("delong") else ()),
        plots.charts(),
        rates_table(study, models.at_threshold, t("classifier.summary.threshold"), threshold),
    ]
    scored, columns = models.scored, []
    for key, side in {"positive": scored.positives, "negative": scored.negatives}.items():
        title = sentence(f"classifier.data.{key}", score=models.headers)
        columns.append(Column(title, centred(working(side, Number.GENERAL)), models.axis))
    notes = [] if models.live else [t("classifier.note.sorted_once", limit=models.live_rows)]
    return Contribution(
        sections=[_section(study, plots), *curve_sections(plots)],
        summary=summary,
        data=columns if scored.parted else (),
        data_help=[t("classifier.data.definition")] if scored.parted else (),
        notes=notes,
    )


def _headlines(study: Study, scores: ScoreModels) -> Grid:
    auc, areas = scores.roc.auc, scores.roc.areas
    words = IF(ISTEXT(auc.low), auc.low.why, compared(auc, 0.5, "chance"))
    is_under = IF(ISTEXT(auc.value), 0, ROUND(auc.value, 9) < 0.5)
    words &= IF(is_under, sentence("classifier.summary.reversed"), "")
    columns = [
        Column(t("classifier.model"), name(scores.headers.ref)),
        Column(t("terms.items"), count(areas.p + areas.n)),
        study.column(auc.value.ref, named="area_under_roc"),
        *bounds(auc.low.ref, auc.high.ref),
        study.column(areas.average_precision.ref),
        Column(t("classifier.summary.class"), replace(name(scores.positive), align="right")),
        Column(t("terms.reading"), note(words)),
    ]
    return table(scores.axis, columns)


def _section(study: ClassifierStudy, plots: Plots) -> Section:
    models, roc = plots.models, plots.models.roc
    thresholds, numbers = _thresholds(study, models)
    parts: list[Part | None] = [
        caption(t("classifier.roc.areas")),
        _areas(study, models),
        _macro_listing(models.macro) if models.macro else None,
        caption(t("classifier.roc.thresholds")),
        thresholds,
        small_print(t("classifier.roc.thresholds_how")),
        plots.charts(),
        two_classes_grid(study, models.at_threshold),
    ]
    classes = tuple(column.header for column in models.data if column.one_of_many)
    figures = [
        *publish(*roc.auc, roc.se, roc.areas.average_precision),
        *publish(*models.macro, of=classes),
        *publish(roc.youden, roc.youden_threshold, roc.f1, roc.f1_threshold),
        *threshold_figures(study, models.at_threshold, models),
    ]
    checks = [numbers, Check("threshold", erased(models.threshold)), *strays_check(roc.areas)]
    if models.live:  # there is a threshold for each row that Data had, and rows may be inserted
        scores, item = models.scored.scores, models.scored.item
        counts = (COUNT(scores.at(models.axis, k).whole()) for k in range(models.axis.size))
        checks.append(Check("classifier_thresholds", (MAX(*counts) > item.size) * 1))
    return Section(sheet("classifier.roc", parts), figures, checks)


def threshold_figures(
    study: ClassifierStudy, tables: TwoClasses, models: ScoreModels
) -> list[Published]:
    """Precision, recall and F1 are those of the positive label."""
    b, axis = tables.binary, tables.axis
    each = axis.size // len(models.labels)
    tags = [{**tag, **models.labels[k // each]} for k, tag in enumerate(axis.tags)]
    labelled = Axis("labelled", axis.size, tags)
    of_label = {"precision": b.ppv.value, "recall": b.sensitivity.value, "f1": b.f1}
    return [
        *publish(*b.accuracy, *b.error_rate),
        *published(study, b.overall),
        *rate_figures(tables),
        *(
            Published(key, figure.at(axis, labelled), figure.why.at(axis, labelled))
            for key, figure in of_label.items()
        ),
    ]


def _areas(study: Study, models: ScoreModels) -> Grid:
    roc, areas = models.roc, models.roc.areas
    columns = [
        Column(t("classifier.model"), name(models.headers.ref)),
        Column(t("classifier.roc.positives"), count(areas.p)),
        Column(t("classifier.roc.negatives"), count(areas.n)),
        study.column(areas.auc),
        *bounds(roc.auc.low, roc.auc.high),
        study.column(areas.average_precision),
        Column(t("terms.remark"), note(roc.se.why)),
    ]
    return table(models.axis, columns)


def _macro_listing(means: list[Measure]) -> Grid:
    rows = [[name(t(f"terms.{mean.name}")), result(mean), note(mean.why)] for mean in means]
    return listing([t(f"terms.{key}") for key in ("figure", "value", "remark")], rows)


def _thresholds(study: Study, models: ScoreModels) -> tuple[Grid, Check]:
    roc = models.roc
    cell, numbers = number_cell(models.threshold, Number.GENERAL)
    model = Column(t("classifier.model"), name(models.headers.ref))
    best = map(study.column, (roc.youden_threshold, roc.youden, roc.f1_threshold, roc.f1))
    return table(models.axis, [model, Column(t("terms.threshold"), cell), *best]), numbers
