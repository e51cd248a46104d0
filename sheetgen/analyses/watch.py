"""The hidden sheet that turns the banner red when an edit has moved or broken cells."""

from collections.abc import Collection, Sequence

from msgspec import Struct
from msgspec.structs import replace

from sheetgen.analyses import size
from sheetgen.analyses.section import Check, Section, faults_by_key, sheet
from sheetgen.live.formula.expression import Axis, Block, Cases, add, given, let
from sheetgen.live.formula.functions import SUM
from sheetgen.live.formula.printer import Printer
from sheetgen.live.formula.tripwire import listed
from sheetgen.live.workbook.checksums import checksums
from sheetgen.live.workbook.layout import lay_out
from sheetgen.live.workbook.spec import Grid, Role, Row, Sheet
from sheetgen.live.workbook.tables import count, name
from sheetgen.live.workbook.tripwires import Tripwires
from sheetgen.live.workbook.twins import Twins
from sheetgen.live.workbook.wires import Wires
from sheetgen.locales import t

_TERMS = 100  # of one sum, which then fits a formula


class Watch(Struct, frozen=True):
    sheet: Sheet
    keys: Sequence[str]  # of the checks, its own and those of the other sheets
    faults: Block  # one for each key
    locked: Collection[str]  # the sheets that it cannot watch alone


def watch_over(summary: Sheet, sections: Sequence[Section]) -> Watch:
    """`summary` ends with its headlines, since the checks below them come from here."""
    headlines = lay_out(summary).patches
    patches = [patch for section in sections for patch in lay_out(section.sheet).patches]
    printer = Printer({patch.block: patch.place for patch in (*headlines, *patches)})
    budget = size.twins_budget(max(patch.place.shape[1] for patch in patches))
    twins = Twins([*headlines, *patches], printer, budget)
    tripwires = Tripwires(patches, printer, twins)
    page = replace(sheet("checks.watch", [Grid([Row([count(None)])])], Role.WORKING), hidden=True)
    wires = Wires([*headlines, *patches], printer, twins, lay_out(page).patches[-1].place.row)
    kinds = {
        "inputs_moved": [*tripwires.ranges_moved(), *listed(wires.terms)],
        "stray_columns": tripwires.stray_columns(),
        "below": tripwires.left_of_items(),
        "typed_over": listed(twins.terms, twins.terms),
        "workings_broken": tripwires.workings_broken(),
    }
    rows = [*wires.rows]
    rows += [Row([count(block)], *block.axes) for blocks in kinds.values() for block in blocks]

    kinds["inputs_moved"] += wires.mirrors()
    sums = [checksums(p) for p in tripwires.with_nothing_beside() if p.block not in wires.wired]
    kinds["inputs_moved"] += [block for found in sums for block in found.faults]
    grids = [_grid(block) for found in sums for blocks in found for block in blocks]
    grids += [_grid(block) for s in sections for check in s.checks for block in check.unseen]
    checks = []
    for key, blocks in kinds.items():
        for start in range(0, len(blocks), _TERMS):
            faults = let(key, add(SUM(block.whole()) for block in blocks[start : start + _TERMS]))
            rows.append(Row([count(faults)]))
            checks.append(Check(key, faults))
    by_key = faults_by_key([*checks, *(check for one in sections for check in one.checks)])
    faults = let("faults", Cases(Axis("check", len(by_key)), [*by_key.values()]))
    titles = given("checks", [t(f"checks.{key}.title") for key in by_key], *faults.axes)
    rows.append(Row([replace(count(faults), defined_name="faults"), name(titles)], *faults.axes))
    return Watch(replace(page, parts=[Grid(rows), *grids]), [*by_key], faults, twins.locked())


def _grid(block: Block) -> Grid:
    down, across, *_ = *block.axes, None, None
    return Grid([Row([count(block)], down)], [across])
