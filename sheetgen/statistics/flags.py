"""1 where two columns agree and 0 where they do not, and the mean of those."""

from sheetgen.live.formula.cells import folded_case
from sheetgen.live.formula.expression import Axis, Expr, Source, add, let
from sheetgen.live.formula.functions import COUNTA, COUNTIF, EXACT, IF, OR, SUMPRODUCT
from sheetgen.statistics.categories import Categories, Labelled
from sheetgen.statistics.undefined import mean_of


def agrees(first: Source, second: Source, categories: Categories) -> Expr:
    # Two empty cells compare equal, and are no agreement.
    return IF(OR(first.eq(""), second.eq("")), "", IF(categories.same(first, second), 1, 0))


def agrees_with_others(votes: Labelled, annotator: Axis, categories: Categories) -> Expr:
    """The share of an item's other labels that match, where pairs would be too many columns."""
    cell, row = votes.cells, votes.cells.over(annotator)
    # Not their codes: a sort would leave these formulas reading the codes of their old rows.
    if not categories.coded:
        matching = COUNTIF(row, cell)
    elif len({folded_case(str(label)) for label in categories.values}) == categories.axis.size:
        matching = SUMPRODUCT((row & "").eq(cell & "") * 1)
    else:
        matching = add(EXACT(other, cell) * 1 for other in row.cells())
    others = COUNTA(row) - 1
    return IF(OR(cell.eq(""), others < 1), "", (matching - 1) / others)


class Flags:
    def __init__(self, name: str, flag: Expr, item: Axis) -> None:
        self.flags = let("flags", flag)
        self.mean = mean_of(name, self.flags.over(item), "no_shared_item")
        self.pooled = mean_of(name, self.flags.whole(), "no_shared_item")
