"""The workbook of a codebook: what all the variables share, then two sheets for each."""

from collections.abc import Sequence
from typing import Any

from sheetgen.analyses import size
from sheetgen.analyses.codebook.chapter import Chapter
from sheetgen.analyses.codebook.disagreements import disagreements
from sheetgen.analyses.codebook.overview import Overview
from sheetgen.analyses.common import Common
from sheetgen.analyses.inputs import settings_section
from sheetgen.analyses.scope import Scope
from sheetgen.analyses.section import Section, sheet
from sheetgen.analyses.summary import assemble
from sheetgen.analyses.typed import data_sheet
from sheetgen.data.limits import MAX_GRID, MAX_ROWS, guard_size
from sheetgen.data.model import Annotations, Codebook, Panel
from sheetgen.live.workbook.spec import Book, Part, Role
from sheetgen.live.workbook.tables import caption, small_print
from sheetgen.locales import t


def codebook_book(codebook: Codebook, spare_rows: int = 0, reading: Sequence[str] = ()) -> Book:
    every = [*codebook.variables.values()]
    common = Common.of(every[0], spare_rows)
    items, labels = common.items, sum(len(d.labels) for d in every if d.categorical)
    guard_size("--variable", "grid", items.axis.size * labels, MAX_GRID)
    guard_size("--variable", "items", items.axis.size * len(every), MAX_ROWS)
    chapters, is_brief = [], not size.details_variables(len(every))
    for number, (name, data) in enumerate(codebook.variables.items(), 1):
        own = common._replace(variable=name, headers=() if codebook.is_long else _headers(data))
        chapters.append(Chapter(Scope(name, number), data, own, is_brief))
    overview = Overview(chapters, common.standards)

    grid, below = items.table([column for one in chapters for column in one.typed.columns])
    page = data_sheet(grid, [one.typed for one in chapters])
    lists: list[Part] = [small_print(t("labels.help"))]
    for one in (chapter for chapter in chapters if chapter.labels):
        lists += [caption(one.scope.variable), *one.labels]
    listed = disagreements(chapters, common)
    sections = [
        Section(page, (), [below]),
        *listed[:1],
        settings_section(None, (), [*common.standards.parts(), *lists]),
        *(Section(one.results, one.figures, one.checks, listed=False) for one in chapters),
        *(Section(one.workings, listed=False) for one in chapters),
        *listed[1:],
        Section(sheet("codebook.bars", overview.workings, Role.WORKING)),
    ]
    inputs = {header: cells for one in chapters for header, cells in one.inputs.items()}
    own_notes = [t("codebook.brief", n=len(every))] * is_brief
    summary = [*overview.summary(), *map(small_print, own_notes)]
    notes = [*codebook.notes, *own_notes]
    roles = _roles(chapters)
    return assemble(
        "codebook.summary", summary, sections, inputs, notes, reading, common.evaluator, roles
    )


def _headers(data: Annotations) -> list[str]:
    """Those of wide data, but for a gold from another table, which has the variable's name."""
    gold = [data.gold.header] if data.gold and "gold" in data.reading else []
    return [*(data.votes.annotators if isinstance(data.votes, Panel) else ()), *gold]


def _roles(chapters: Sequence[Chapter]) -> dict[str, Any]:
    """The codebook that reads the Data sheet back."""
    variables = [
        {
            "variable": one.scope.variable,
            "scale": one.data.scale,
            "columns": [*one.typed.roles.get("slots", ()), *one.inputs],
        }
        for one in chapters
    ]
    roles = {chapter.scope.variable: chapter.typed.roles for chapter in chapters}
    return {"variables": variables, "of_variables": roles}
