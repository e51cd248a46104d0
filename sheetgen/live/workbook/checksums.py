"""Formulas that notice when LibreOffice has left the readers of a column as they were.

After "delete cells, shift left", it recalculates what reads the cells that moved, but not a range
that ends at the deleted ones. So each column is counted twice: once as its readers do, and once by
a formula that also points far to the right, where such a shift always moves cells.
"""

from typing import NamedTuple

from sheetgen.live import limits
from sheetgen.live.formula.expression import Axis, Block, Expr, firm, index, let
from sheetgen.live.formula.functions import ABS, COUNTA, COUNTIF, SQRT, SUM, SUMSQ
from sheetgen.live.formula.signatures import Gives
from sheetgen.live.formula.tripwire import Tripwire
from sheetgen.live.workbook.layout import Patch

_FAR = 500  # columns
_LABELS = 30  # the first of a list
_ROUNDING = 1e-11  # of a sum, against the root of the sum of squares


class Checksums(NamedTuple):
    workings: list[Block]
    faults: list[Block]


def checksums(inputs: Patch) -> Checksums:
    down, labels, area = inputs.place.down, inputs.cell.choices, next(inputs.place.areas())
    assert down
    far = min(area.right + _FAR, limits.COLUMNS)
    shift = let("shift", Tripwire([f"0*ROWS({area._replace(left=far, right=far)})"]))
    column = inputs.block.over(down)
    sums: list[tuple[Expr, Expr | float]] = [(COUNTA(column), 0)]
    if inputs.cell.between:
        sums.append((SUM(column), _ROUNDING * SQRT(SUMSQ(column))))
    elif labels and Gives.PATTERN not in labels.ref.block.sorts:
        (axis,) = (listed := labels.ref.block).axes
        some = Axis("label", min(axis.size, _LABELS))
        sums.append((COUNTIF(column, listed.at(axis, index(range(some.size), some))), 0))
    found = Checksums([shift], [])
    for total, tolerance in sums:
        found.workings.append(left := let("as it was left", total))
        found.faults.append(let("stale", firm(ABS(total + shift - left) > tolerance) * 1))
    return found
