"""A formula about where cells are, not about what they hold."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from sheetgen.live.formula.expression import Axis, Block, Dim, Expr, let
from sheetgen.live.formula.pattern import Piece

# So many in one formula stay under 8,192 characters, whatever the sheets are renamed to.
REFERENCES = 99
ROUNDING = "1E-7"  # of a figure: two programs differ by less


class Tripwire(Expr, frozen=True):
    """0 in the workbook as written, and 1 once an edit has moved the cells that it points at.

    Only a whole block. It is made from laid-out sheets, so it is already
    text: an array among its pieces has a text or a row number for each position of `along`.
    """

    pieces: Sequence[Piece]
    along: Axis | None = None

    @property
    def dims(self) -> tuple[Dim, ...]:
        return (self.along,) if self.along else ()


def listed(terms: Iterable[str], reads: Mapping[str, int] | None = None) -> list[Block]:
    """One block, whose formulas are 0 while all the terms are.

    An edit recalculates a whole formula, so terms that read many cells are kept apart.
    """
    groups: list[list[str]] = []
    room = 0
    for term in terms:
        size = max(term.count("!"), len(term) // 50, (reads or {}).get(term, 0) // 1_500, 1)
        if (room := room - size) < 0:
            groups.append([])
            room = REFERENCES - size
        groups[-1].append(term.removesuffix("-0"))
    return [stacked(groups, Axis("tripwire", len(groups)))] if groups else []


def stacked(groups: Iterable[Iterable[str]], along: Axis) -> Block:
    """A formula for each group of terms."""
    texts = np.array([*map(",".join, groups)], object)
    return let("tripwires", Tripwire(["SIGN(SUMSQ(", texts, "))"], along))
