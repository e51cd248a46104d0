"""The classifier workbook: the summary first, the workings last."""

from collections.abc import Sequence

from sheetgen.analyses.classifier import input_sheets
from sheetgen.analyses.classifier.study import ClassifierStudy
from sheetgen.analyses.summary import assemble
from sheetgen.data.cells import quoted
from sheetgen.data.datasets.matrix import Matrix
from sheetgen.data.datasets.predictions import Predictions
from sheetgen.live.workbook.spec import Book
from sheetgen.locales import t


def classifier_book(
    data: Predictions | Matrix, spare_rows: int = 0, reading: Sequence[str] = ()
) -> Book:
    study = ClassifierStudy(data, spare_rows)
    found = study.gathered()
    sections = found.in_order(
        input_sheets.data_section(study, found),
        input_sheets.settings(study),
        input_sheets.codes(study),
    )
    is_coded = study.rows and study.categories.coded
    coded = [t("notes.coded", sheet=t("codes.name"))] if is_coded else []
    summary, inputs = [*found.summary, *found.charts[-1:]], input_sheets.inputs(study)
    notes = [*data.notes, *coded, *found.notes, *_reversed(study)]
    return assemble(
        "classifier.summary", summary, sections, inputs, notes, reading, study.evaluator
    )


def _reversed(study: ClassifierStudy) -> list[str]:
    """For the terminal. The Summary says the same in a live sentence."""
    if not (models := study.scores):
        return []
    areas = zip(models.data, study.evaluator.values(models.roc.areas.auc).tolist(), strict=True)
    under = (column for column, auc in areas if isinstance(auc, float) and round(auc, 9) < 0.5)
    return [t("delong.reversed", name=quoted(column.header)) for column in under]
