"""The resampling workbook: the summary, the data, a sheet for each method, the workings."""

from collections.abc import Sequence

from sheetgen.analyses.resample import input_sheets
from sheetgen.analyses.resample.study import ResampleStudy
from sheetgen.analyses.summary import assemble
from sheetgen.data.datasets.features import Examples
from sheetgen.live.workbook.spec import Book
from sheetgen.locales import t


def resample_book(data: Examples, reading: Sequence[str] = ()) -> Book:
    study = ResampleStudy(data)
    sample, found = study.sample, study.gathered()
    sections = found.in_order(
        input_sheets.data_section(sample),
        input_sheets.settings_section(sample),
        input_sheets.preparation_section(sample),
    )
    coded = [t("notes.coded", sheet=t("resample.preparation.name"))] if sample.classes.coded else []
    notes = [*data.notes, *coded, *found.notes]
    roles = {"features": data.features, "gold": data.gold.header, "fold": data.fold_header}
    roles["group"] = data.groups.header if data.groups else None
    summary, inputs = found.summary, sample.inputs()
    return assemble(
        "resample.summary", summary, sections, inputs, notes, reading, study.evaluator, roles
    )
