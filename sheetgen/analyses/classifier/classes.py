"""Each class's precision, recall and F1."""

from sheetgen.analyses.classifier.cells import bounds
from sheetgen.analyses.classifier.study import ClassifierStudy, Predicted
from sheetgen.analyses.contingency import scores_chart, scores_figures, scores_grid
from sheetgen.analyses.section import Section, publish, sheet
from sheetgen.analyses.study import Contribution
from sheetgen.live.workbook.spec import Cell, Part, Published, Role
from sheetgen.live.workbook.tables import Column, count, name, result, table
from sheetgen.locales import t
from sheetgen.statistics.binary import CELLS
from sheetgen.statistics.readings import sentence


def contribute(study: ClassifierStudy) -> Contribution:
    predicted, names = study.predicted, study.labels.columns.header if study.labels else None
    assert predicted
    chart = scores_chart(predicted.evaluation.scores, names)
    page = sheet("classifier.classes", [*class_parts(predicted), chart])
    sections = [Section(page, class_figures(predicted))]
    return Contribution(sections=sections, charts=() if study.scores else [chart])


def class_parts(predicted: Predicted) -> list[Part]:
    found, scores = predicted.evaluation, predicted.evaluation.scores
    tallies = dict(zip(CELLS, found.cells, strict=True))
    title = Cell(predicted.names & sentence("classifier.classes.intervals"), Role.CAPTION)
    columns = [Column(t("labels.label"), name(scores.labels.ref), above=[title])]
    among = {"predicted": found.predicted, "true": scores.support.ref}
    for (key, size), share in zip(among.items(), (found.precision, found.recall), strict=True):
        columns += [
            Column(t(f"classifier.classes.{key}"), count(size)),
            Column(t(f"terms.{share.value.name}"), result(share.value.ref)),
            *bounds(share.low, share.high),
        ]
    intervals = table(found.table.row, columns, each=predicted.axis)
    return [scores_grid(scores, predicted.names, tallies), intervals]


def class_figures(predicted: Predicted) -> list[Published]:
    found = predicted.evaluation
    return [*scores_figures(found.scores), *publish(*found.precision[1:], *found.recall[1:])]
