"""What to write in the cells of a patch, and of the manifest."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice

import numpy as np

from sheetgen.live import limits
from sheetgen.live.formula.columns import Frequency
from sheetgen.live.formula.expression import Cases, Expr, FormulaError
from sheetgen.live.formula.pattern import Pattern
from sheetgen.live.formula.place import Place
from sheetgen.live.formula.printer import Printer
from sheetgen.live.limits import LimitError
from sheetgen.live.manifest import LiveCell, Region
from sheetgen.live.workbook.layout import Patch
from sheetgen.live.workbook.plan import Plan
from sheetgen.live.workbook.sheet_data import Fill


def patch_fills(plan: Plan, patch: Patch, look: Hashable, regions: list[Region]) -> Iterator[Fill]:
    """Adds to `regions` what the manifest says of its formulas."""
    content, place, values = patch.block.content, patch.place, plan.values(patch.block)
    given = Fill(place.rows(), place.column, look, values.reshape(-1, place.shape[2]))
    if not isinstance(content, Expr) or not plan.has_formulas(patch):
        yield given
        return
    try:
        patterns, own = plan.printed(partial(_printed, plan.printer), content, place)
    except FormulaError as error:
        raise FormulaError(f"{patch.block.name}: {error}") from None
    regions += own
    for number, (part, pattern) in enumerate(patterns):
        if isinstance(content, Frequency):  # its first cell holds the formula, the others values
            (area,) = place.areas()
            yield given
            yield Fill(
                given.rows[:1],
                place.column,
                look,
                given.values[:1],
                pattern,
                area._replace(sheet=""),
            )
            return
        shown = values
        if isinstance(content, Cases):
            shown = values.take(number, (place.each, place.down, place.across).index(content.axis))
        yield Fill(part.rows(), part.column, look, shown.reshape(-1, pattern.width), pattern)


def _printed(
    printer: Printer, content: Expr, place: Place
) -> tuple[list[tuple[Place, Pattern]], list[Region]]:
    patterns, regions = list(printer.patterns(content, place)), []
    for part, pattern in patterns:
        if pattern.is_longer_than(limits.FORMULA_LENGTH - len("=")):
            raise LimitError("long_formula", place.sheet)
        formulas = iter(Pattern(["=", *pattern.pieces], pattern.height, pattern.width))
        for area in part.areas():
            size = len(area.rows) * len(area.columns)
            regions.append(Region(area, islice(formulas, size), place.pinned))
    return patterns, regions


def manifest_fills(entries: Iterable[Sequence[object]]) -> list[Fill]:
    """An empty text is left out."""
    given: dict[int, dict[int, object]] = defaultdict(dict)
    live: dict[int, dict[int, LiveCell]] = defaultdict(dict)
    for row, cells in enumerate(entries, 1):
        for column, cell in enumerate(cells, 1):
            if isinstance(cell, LiveCell):
                live[column][row] = cell
            elif cell != "":
                given[column][row] = cell
    fills = [
        Fill(np.array([*cells]), column, None, np.array([[*cells.values()]], object).T)
        for column, cells in given.items()
    ]
    for column, found in live.items():
        table = np.array([(cell.formula[1:], cell.value) for cell in found.values()], object)
        formulas = Pattern([table[:, :1]], len(table), 1)
        fills.append(Fill(np.array([*found]), column, None, table[:, 1:], formulas))
    return fills
