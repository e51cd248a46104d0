"""Agreement on spans. A row is an extent, and a rater's cell has the type that they gave it.

An empty cell was read and not marked. One that says "not read" is in a document that its rater did
not annotate, so the row takes no part in that rater's figures.
"""

from msgspec import Struct

from sheetgen.live.formula.expression import Axis, Block, Expr, Index, Source, Words, let
from sheetgen.live.formula.functions import AND, COUNTIF, COUNTIFS, SUM
from sheetgen.statistics.categories import Categories
from sheetgen.statistics.undefined import Guard, Measure, explain, mean_of, measure


class Marks(Struct, frozen=True):
    """The cells of all raters, and what to count in their place: themselves, or their codes."""

    extent: Axis
    rater: Axis
    cells: Block
    keys: Block
    types: Categories
    unread: Words

    def column(self, block: Block, who: Index) -> Source:
        return block.at(self.rater, who).over(self.extent)

    def is_marked(self, cell: Expr) -> Expr:
        return AND(cell.ne(""), cell.ne(self.unread))


class Matches:
    """Two raters' spans, those that match, and the scores. The second rater may be the gold."""

    def __init__(self, first: Block, second: Block, both: Block, nothing: str) -> None:
        self.first, self.second, self.both = first, second, both
        self.empty = Guard((first + second).eq(0), nothing)
        none_given = Guard(first.eq(0), "no_span_given")
        none_true = Guard(second.eq(0), "no_span_true")
        self.f1 = measure("span_f1", 2 * both / (first + second), self.empty)
        self.why = why = let("why", explain(self.empty, none_given, none_true))
        self.precision = measure("span_precision", both / first, none_given, why=why)
        self.recall = measure("span_recall", both / second, none_true, why=why)


class SpanPairs:
    """A pair of raters at each position of `axis`."""

    def __init__(self, marks: Marks, axis: Axis, first: Index, second: Index) -> None:
        self.marks, self.axis = marks, axis
        self.sides = (first, second), (second, first)
        label = marks.types.axis
        self.types = types = marks.types.heading(label, axis)
        self.keys = [marks.column(marks.keys, who) for who in (first, second)]
        self.others = [marks.column(marks.cells, who) for who in (second, first)]
        firsts, seconds = (
            let("spans", COUNTIF(own, types.keys) - COUNTIFS(own, types.keys, other, marks.unread))
            for own, other in zip(self.keys, self.others, strict=True)
        )
        both = let("both", COUNTIFS(self.keys[0], types.keys, self.keys[1], types.keys))
        self.by_type = Matches(firsts, seconds, both, "no_span_of_type")
        totals = [let("spans", SUM(block.over(label))) for block in (firsts, seconds, both)]
        self.pooled = Matches(totals[0], totals[1], totals[2], "no_span")


def mean_of_pairs(figures: Block, pair: Axis) -> Measure:
    return mean_of(figures.name, figures.over(pair), "no_pair_defined")
