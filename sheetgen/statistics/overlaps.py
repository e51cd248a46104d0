"""What spans that overlap add: a lenient match, and agreement token by token."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sheetgen.live.formula.columns import Below, Running
from sheetgen.live.formula.expression import Axis, Block, Expr, Index, Source, given, let
from sheetgen.live.formula.functions import (
    AND,
    COUNTIFS,
    IF,
    IFERROR,
    INDEX,
    MATCH,
    SUM,
    SUMIF,
    SUMIFS,
    SUMPRODUCT,
)
from sheetgen.statistics.kappa import beyond_chance
from sheetgen.statistics.spans import Marks, Matches, SpanPairs
from sheetgen.statistics.sums import summed
from sheetgen.statistics.undefined import Guard, measure, unless


class Side(NamedTuple):
    """One of two extents that overlap."""

    number: Block
    first_row: Block  # where it stood among the extents when the workbook was written
    row: Block
    types: Block


class Overlaps:
    """A row for each extent and each other one that it overlaps, so that no formula has to search.

    An extent is known by the number of its first row here, and so is found again after a sort.
    Sums run upwards over an extent's rows, and the first one has their total.
    """

    def __init__(self, marks: Marks, pairs: Sequence[tuple[int, int]], numbers: Block) -> None:
        self.marks, self.axis = marks, Axis("overlap", len(pairs))
        self.numbers = numbers.over(marks.extent)
        own, other = np.array(pairs).T
        self.own, self.other = (self._side(x, own.searchsorted(x)) for x in (own, other))
        self.is_first = given("first", (np.diff(own, prepend=-1) > 0) * 1, self.axis)
        self.is_lost = let("lost", IF(INDEX(self.numbers, self.own.row).eq(self.own.number), 0, 1))
        self._is_last = Below(self.own.number).ne(self.own.number)
        # An extent that everyone marked stands in for no other.
        unmarked = SUMPRODUCT(self.other.types.over(marks.rater).eq("") * 1)
        self.is_disputed = let("disputed", IF(unmarked > 0, 1, 0))
        stands_in = self.own.types.eq("") * marks.is_marked(self.other.types) * self.is_disputed
        self.instead = self.total(stands_in)
        self.instead_of_any = let("instead", SUM(self.instead.over(marks.rater)))

    def _side(self, extents: NDArray[np.intp], firsts: NDArray[np.intp]) -> Side:
        marks, numbers = self.marks, self.numbers
        number, usual = given("number", firsts + 1, self.axis), given("row", extents + 1, self.axis)
        sought = IFERROR(MATCH(number, numbers, 0), usual)
        row = let("row", IF(INDEX(numbers, usual).eq(number), usual, sought))
        cell, key = (INDEX(block.over(marks.extent), row) for block in (marks.cells, marks.keys))
        types = IF(key.eq(""), cell & "", key) if marks.types.coded else cell & ""
        return Side(number, usual, row, let("types", types))

    def types_of(self, side: Side, who: Index) -> Source:
        return side.types.at(self.marks.rater, who)

    def total(self, term: Expr) -> Block:
        return let("total", Running(term, self._is_last))

    def near(self, who: Index, other: Index) -> Block:
        """The other rater's spans of the same type over a span that has no exact match."""
        own, theirs = self.types_of(self.own, who), self.types_of(self.own, other)
        overlapping = self.types_of(self.other, other)
        is_near = AND(own.ne(""), theirs.ne(own), theirs.ne(self.marks.unread), overlapping.eq(own))
        return self.total(IF(is_near, 1, 0))


class Lenient:
    """A span is matched if the other rater has one of its type that overlaps it."""

    def __init__(self, pairs: SpanPairs, overlaps: Overlaps | None) -> None:
        self.near = [overlaps.near(*side) for side in pairs.sides] if overlaps else []
        matched: list[Expr] = [pairs.by_type.both] * 2
        for k, near in enumerate(self.near):
            assert overlaps
            blocks = (overlaps.is_first, near, overlaps.types_of(overlaps.own, pairs.sides[k][0]))
            firsts, sums, types = (block.over(overlaps.axis) for block in blocks)
            matched[k] += COUNTIFS(firsts, 1, sums, ">0", types, pairs.types.keys)
        found = [let("matched", count) for count in matched]
        totals = [let("matched", SUM(block.over(pairs.marks.types.axis))) for block in found]
        self.by_type = LenientScores(pairs.by_type, *found)
        self.pooled = LenientScores(pairs.pooled, *totals)


class LenientScores:
    def __init__(self, exact: Matches, first: Block, second: Block) -> None:
        self.first, self.second = first, second
        precision, recall, why = first / exact.first, second / exact.second, exact.why
        self.precision = measure("lenient_precision", precision, *exact.precision.guards, why=why)
        self.recall = measure("lenient_recall", recall, *exact.recall.guards, why=why)
        harmonic = IF((first * second).eq(0), 0, 2 / (exact.first / first + exact.second / second))
        self.f1 = measure("lenient_f1", harmonic, exact.empty, why=exact.f1.why)


class TokenKappa:
    """Cohen's kappa over tokens, each with the type of the span that covers it, or none."""

    def __init__(
        self,
        pairs: SpanPairs,
        lengths: Block,
        shared: tuple[Overlaps, Block] | None,
        tokens: Block,
        *guards: Guard,
    ) -> None:
        marks, types = pairs.marks, pairs.marks.types
        length, key = lengths.over(marks.extent), types.keys
        self.tokens = tokens
        self.by_type = [
            let("tokens", SUMIF(own, key, length) - SUMIFS(length, own, key, other, marks.unread))
            for own, other in zip(pairs.keys, pairs.others, strict=True)
        ]
        first, second = (block.over(types.axis) for block in self.by_type)

        def marked(*columns: Expr) -> list[Expr]:
            return [test for cells in columns for test in (cells.ne(""), cells.ne(marks.unread))]

        one, other = pairs.keys
        both = summed(length, *marked(one, other))
        same = summed(length, *marked(one), one.eq(other))
        self.nested = None
        if shared:
            overlaps, common = shared[0], shared[1].over(shared[0].axis)
            (a, b), (next_to_a, next_to_b) = (
                [overlaps.types_of(side, who).over(overlaps.axis) for who in pairs.sides[0]]
                for side in (overlaps.own, overlaps.other)
            )
            both += summed(common, *marked(a, next_to_b))
            same += summed(common, *marked(a), a.eq(next_to_b))
            nested = summed(*marked(a, next_to_a), b.ne(marks.unread))
            self.nested = let("nested", nested + summed(*marked(b, next_to_b), a.ne(marks.unread)))
            guards = (*guards, Guard(self.nested > 0, "nested_spans"))
        guards = (Guard(tokens.eq(0), "no_shared_document"), *guards)
        self.both, self.same = let("both", both), let("same", same)
        self.neither = let("neither", tokens - SUM(first) - SUM(second) + self.both)
        self.observed = let("observed", unless((self.same + self.neither) / tokens, *guards))
        outside = (tokens - SUM(first)) * (tokens - SUM(second))
        chance = (SUMPRODUCT(first, second) + outside) / tokens**2
        self.chance = let("chance", unless(chance, *guards))
        self.kappa = beyond_chance("token_kappa", self.observed, self.chance, *guards)
