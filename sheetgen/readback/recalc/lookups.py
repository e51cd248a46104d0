"""A score's place among its thresholds, by bisection.

formualizer's LOOKUP reads the whole column for each score, and takes tiny numbers for equal.
"""

import re
from bisect import bisect_right
from typing import Any

from sheetgen.live.references import Area, Position
from sheetgen.readback.recalc.book import SavedBook

_CELLS = r"(?:'[^']*'|[^(),'*])+"
# Ours magnify the score. A student's may search anything, and is left to the engine.
_LOOKUP = re.compile(rf"\bLOOKUP\(({_CELLS}\*1E\+200),({_CELLS}),({_CELLS})\)")


def bisect_lookups(book: SavedBook, workbook: Any, sizes: dict[str, Position]) -> None:
    """A free cell hands each column over once, and gives the number under which it is kept."""
    kept: list[list[tuple[float, int]]] = []

    def keep(cells: list[list[object]]) -> int:
        kept.append([(x, row) for row, (x,) in enumerate(cells, 1) if isinstance(x, int | float)])
        return len(kept) - 1

    def row_of(value: float, number: float) -> int:
        steps = kept[int(number)]
        reached = bisect_right(steps, value, key=lambda step: step[0])
        return steps[reached - 1][1] if reached else -1  # which INDEX refuses

    workbook.register_function("KEEP_COLUMN", keep, min_args=1)
    workbook.register_function("ROW_AMONG", row_of, min_args=2)
    for sheet, formulas in book.formulas.items():
        keepers: dict[str, int] = {}  # their rows
        free = sizes[sheet][1] + 2  # the next column is the arrays'
        for position in formulas.containing("LOOKUP("):
            pieces = _LOOKUP.split(formulas[position])
            for start in range(1, len(pieces), 4):
                value, steps, results = pieces[start : start + 3]
                keeper = Area.of(("", keepers.setdefault(steps, len(keepers) + 1), free))
                pieces[start : start + 3] = (
                    f"INDEX({results},",
                    f"ROW_AMONG({value},",
                    f"{keeper}))",
                )
            if len(pieces) > 1:
                workbook.set_formula(sheet, *position, "".join(pieces))
        for steps, row in keepers.items():
            workbook.set_formula(sheet, row, free, f"=KEEP_COLUMN({steps})")
