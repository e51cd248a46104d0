"""The hidden sheet that turns the banner red when an edit has moved or broken cells."""

from collections.abc import Sequence

from msgspec.structs import replace

from sheetgen.analyses import size
from sheetgen.analyses.section import Check, Section, sheet
from sheetgen.live.formula.expression import Block, add, let
from sheetgen.live.formula.functions import SUM
from sheetgen.live.formula.printer import Printer
from sheetgen.live.formula.tripwire import listed
from sheetgen.live.workbook.checksums import checksums
from sheetgen.live.workbook.layout import lay_out
from sheetgen.live.workbook.spec import Grid, Role, Row, Sheet
from sheetgen.live.workbook.tables import count, name
from sheetgen.live.workbook.tripwires import Tripwires
from sheetgen.live.workbook.twins import Twins
from sheetgen.locales import t

_TERMS = 100  # of one sum, which then fits a formula


def watch_section(summary: Sheet, sections: Sequence[Section]) -> Section:
    """`summary` ends with its headlines, since the checks below them come from here."""
    headlines = lay_out(summary).patches
    patches = [patch for section in sections for patch in lay_out(section.sheet).patches]
    printer = Printer({patch.block: patch.place for patch in (*headlines, *patches)})
    budget = size.twins_budget(max(patch.place.shape[1] for patch in patches))
    twins = Twins([*headlines, *patches], printer, budget)
    tripwires = Tripwires(patches, printer, twins)
    by_row = tripwires.rows_moved()
    kinds = {
        "inputs_moved": tripwires.ranges_moved(),
        "stray_columns": tripwires.stray_columns(),
        "typed_over": listed(twins.terms, twins.terms),
        "workings_broken": tripwires.workings_broken(),
    }
    page = replace(sheet("checks.watch", [Grid([Row([count(None)])])], Role.WORKING), hidden=True)
    first_free = lay_out(page).patches[-1].place.row
    rows = [Row([None])] * (by_row[0].top - first_free if by_row else 0)
    for along, by_column, _ in by_row:
        line = map(by_column.get, range(1, max(by_column) + 1))
        rows.append(Row([count(block) if block else None for block in line], along))
    rows += [Row([count(block)], *block.axes) for blocks in kinds.values() for block in blocks]

    kinds["inputs_moved"] += [block for wires in by_row for block in wires.by_column.values()]
    sums = [*map(checksums, tripwires.read_by_column())]
    kinds["inputs_moved"] += [block for found in sums for block in found.faults]
    grids = [_grid(block) for found in sums for blocks in found for block in blocks]
    grids += [_grid(block) for s in sections for check in s.checks for block in check.unseen]
    checks = []
    for key, blocks in kinds.items():
        for start in range(0, len(blocks), _TERMS):
            faults = let(key, add(SUM(block.whole()) for block in blocks[start : start + _TERMS]))
            rows.append(Row([count(faults), name(t(f"checks.{key}.title"))]))
            checks.append(Check(key, faults))
    return Section(replace(page, parts=[Grid(rows), *grids]), (), checks)


def _grid(block: Block) -> Grid:
    down, across, *_ = *block.axes, None, None
    return Grid([Row([count(block)], down)], [across])
