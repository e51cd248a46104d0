"""The workbook of agreement on sets of labels."""

from collections.abc import Sequence

from sheetgen.analyses.agreement.summary_sheet import headline_table
from sheetgen.analyses.common import Common
from sheetgen.analyses.inputs import by_header, settings_section
from sheetgen.analyses.section import Section, sheet
from sheetgen.analyses.sets.splits import split_columns
from sheetgen.analyses.sets.study import SetStudy
from sheetgen.analyses.study import Contribution
from sheetgen.analyses.summary import assemble
from sheetgen.analyses.typed import Typed, data_sheet
from sheetgen.data.model import NO_LABEL, Annotations
from sheetgen.live.formula.expression import Block, Source
from sheetgen.live.workbook.spec import Book, Cell, Number, Part, Role
from sheetgen.live.workbook.tables import Column, caption, name, small_print, table
from sheetgen.locales import t


def sets_book(data: Annotations, spare_rows: int = 0, reading: Sequence[str] = ()) -> Book:
    study = SetStudy(data, Common.of(data, spare_rows))
    found, typed = study.gathered(), typed_columns(study)
    grid, below = study.items.table(typed.columns)
    page = data_sheet(grid, [typed], typing_help(study))
    settings = settings_section(study.categories, (), study.standards.parts())
    sections = found.in_order(Section(page, (), [below]), settings, *long_workings(study, found))
    summary, notes = summary_parts(study, found), [*data.notes, *found.notes]
    return assemble(
        "summary", summary, sections, inputs_of(study), notes, reading, study.evaluator, typed.roles
    )


def summary_parts(study: SetStudy, found: Contribution) -> list[Part | None]:
    parts: list[Part | None] = []
    if found.headlines:
        parts += [caption(t("summary.between")), headline_table(study, found.headlines)]
    return [*parts, *found.summary, *map(small_print, found.notes), *found.charts]


def typing_help(study: SetStudy) -> str:
    return t("sets.typing", mark=study.separator, none=NO_LABEL, n=study.split.place.size)


def typed_columns(study: SetStudy) -> Typed:
    def typed(cells: Block) -> Cell:
        labels = study.categories.names.whole()
        return Cell(cells, Role.INPUT, Number.TEXT, choices=labels, joined_by=study.separator)

    gold = [Column(study.gold[0], typed(study.gold[1]))] if study.gold else []
    columns = [Column(study.header, typed(study.cells), study.annotator), *gold]
    given = Typed(columns, roles={"multi_label": study.separator})
    return given.completed(study.data, study.common, study.data.labels, typed)


def long_workings(study: SetStudy, found: Contribution) -> list[Section]:
    """A row for each item, and one for each annotator's answer to it."""
    items, answers = study.items, study.answers
    split, check = split_columns(study.split, t("sets.set"))
    columns = [
        Column(items.header.ref, name(items.name_of(answers.along(items.names)))),
        Column(t("terms.annotator"), name(answers.along(study.header))),
        *split,
        *found.data,
    ]
    by_answer = table(answers.axis, columns, long=True)
    return [
        Section(sheet("sets.answers", [by_answer], Role.WORKING), (), [check]),
        Section(items.sheet("sets.counts", found.terms)),
    ]


def inputs_of(study: SetStudy) -> dict[str, Source]:
    inputs = by_header(study.cells, study.annotator) if study.is_panel else {}
    if study.gold and study.data.gold:
        inputs[study.data.gold.header] = study.gold[1].whole()
    return inputs
