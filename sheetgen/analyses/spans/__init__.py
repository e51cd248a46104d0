"""The workbook of spans: the summary first, the workings last."""

from collections.abc import Sequence

from msgspec.structs import replace

from sheetgen.analyses.agreement.summary_sheet import headline_table
from sheetgen.analyses.codes import codes_section
from sheetgen.analyses.inputs import by_header, label_cell, number_cell, settings_section
from sheetgen.analyses.section import Check, Section, sheet
from sheetgen.analyses.spans.overlap_sheet import overlaps_section
from sheetgen.analyses.spans.study import SpanStudy
from sheetgen.analyses.study import Contribution
from sheetgen.analyses.summary import assemble
from sheetgen.data.datasets.spans.model import Spans
from sheetgen.live.formula.expression import let
from sheetgen.live.formula.functions import COUNTA, COUNTIF, SUM
from sheetgen.live.workbook.spec import Book, Cell, Number, Part, Role
from sheetgen.live.workbook.tables import Column, caption, centred, count, name, small_print, table
from sheetgen.locales import t
from sheetgen.statistics.categories import Categories, Labelled


def spans_book(data: Spans, reading: Sequence[str] = ()) -> Book:
    study = SpanStudy(data)
    found, marks, choices = study.gathered(), study.marks, study.choices()
    columns = [Labelled(study.headers, marks.cells, marks.keys)]
    sections = found.in_order(
        _data_section(study, found, choices),
        _settings_section(study, found, choices),
        overlaps_section(study),
        codes_section(study.items, columns),
    )
    notes = [*found.notes, *[t("spans.overlaps.left_out")] * (not study.is_lenient)]
    summary = [*_summary(study, found), *map(small_print, notes)]
    inputs = by_header(marks.cells, study.rater)
    notes = [*data.notes, *notes]
    return assemble("spans.summary", summary, sections, inputs, notes, reading, study.evaluator)


def _summary(study: SpanStudy, found: Contribution) -> list[Part | None]:
    between: list[Part] = []
    if found.headlines:
        titles = ("spans.summary.pairs", "spans.summary.mean")
        between = [
            caption(t("summary.between")),
            headline_table(study, found.headlines, titles=titles),
        ]
    verdicts, others = found.summary[:2], found.summary[2:]
    return [*between, *others, *verdicts, next(filter(None, found.charts), None)]


def _data_section(study: SpanStudy, found: Contribution, choices: Categories) -> Section:
    """The inputs stand side by side: the types, then the numbers that formulas read."""
    data, items = study.data, study.items
    inputs = [column for column in found.data if column.body.role is Role.INPUT]
    checks = []
    if study.numbers:
        cell, check = number_cell(study.numbers, Number.COUNT, signed=False)
        inputs.append(Column(t("spans.data.number"), cell))
        checks.append(check)
    columns = [
        Column(t("spans.start"), centred(name(items.block("starts", data.starts)))),
        Column(t("spans.end"), centred(name(items.block("ends", data.ends)))),
        Column(t("spans.context"), name(study.contexts)),
        Column(study.headers, label_cell(study.marks.cells, choices), study.rater),
        *inputs,
        *(column for column in found.data if column.body.role is not Role.INPUT),
    ]
    grid, below = items.table(columns)
    return Section(sheet("spans.data", [grid], Role.INPUT), (), [*checks, below])


def _settings_section(study: SpanStudy, found: Contribution, choices: Categories) -> Section:
    marks, types = study.marks, study.types
    cells = marks.cells.whole()
    uses = let("uses", COUNTIF(marks.keys.whole(), types.keys))
    names = Column(t("spans.type"), name(types.names.ref))
    listed = Cell(choices.names, Role.WORKING, defined_name="choices")
    parts: list[Part] = [
        caption(t("spans.settings.uses")),
        table(types.axis, [names, Column(t("labels.uses"), count(uses))]),
        table(choices.axis, [Column(t("spans.settings.choices"), listed)]),
        *found.settings,
    ]
    section = settings_section(types, (), parts)
    unknown = COUNTA(cells) - COUNTIF(cells, marks.unread) - SUM(uses.whole())
    return replace(section, checks=[*section.checks, Check("labels", unknown)])
