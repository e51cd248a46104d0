"""A SUMPRODUCT down long columns, as one over their distinct rows, each weighed by its count."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import chain
from types import NoneType
from typing import Any

from sheetgen.live.references import Address, Area, split_formula
from sheetgen.readback.recalc.book import SavedBook
from sheetgen.readback.recalc.embedded import Calculator

SCRATCH = "sheetgen sums"
_OPENING = "SUMPRODUCT("
_BRACKET = re.compile(r""""[^"]*"|'[^']*'|(?<![\w.])SUMPRODUCT\(|[()]""")
_OPERATORS_ONLY = re.compile(r'(?:"[^"]*"|[-+*/^=<>(), .\dE])*+')
_TYPABLE = {float, int, str, NoneType}


class ShortSums:
    """Types those rows, from the stored values, on the calculator's empty sheet `SCRATCH`."""

    def __init__(self, book: SavedBook, calculator: Calculator, long: int) -> None:
        self._book, self._calculator, self._long, self._top = book, calculator, long, 1
        self._table, self._stored = cache(self._typed_table), cache(self._stored_values)

    def rewrite(self, cell: Address) -> None:
        formula = written = self._book.formula(cell) or ""
        for start, end in reversed([*_sums(formula)]):
            formula = formula[:start] + self._shortened(formula[start:end], cell[0]) + formula[end:]
        if formula != written:
            self._calculator.write(cell, formula)

    def _shortened(self, arguments: str, home: str) -> str:
        shape, references = split_formula(arguments)
        areas = {text: Area.parse(text) for text in references if ":" in text}
        ranges = {text: area._replace(sheet=area.sheet or home) for text, area in areas.items()}
        sizes = {(len(area.rows), len(area.columns)) for area in ranges.values()}
        if len(sizes) != 1 or not _OPERATORS_ONLY.fullmatch("".join(shape)):
            return arguments
        (height, width), columns = sizes.pop(), tuple(sorted(set(ranges.values())))
        if height < self._long or width > 1 or not (table := self._table(columns)):
            return arguments
        *short, weights = (str(table._replace(left=n, right=n)) for n in table.columns)
        cells = (short[columns.index(ranges[r])] if r in ranges else r for r in references)
        return "".join(chain(*zip(shape, [*cells, f",{weights}"], strict=True)))

    def _typed_table(self, columns: tuple[Area, ...]) -> Area | None:
        """None where it would spare little."""
        values = [*map(self._stored, columns)]
        counts = Counter(zip(*values, strict=True)) if all(values) else {}
        if not 0 < 4 * len(counts) <= len(values[0]):
            return None
        top, self._top = self._top, self._top + len(counts)
        table = Area(SCRATCH, top, 1, self._top - 1, len(columns) + 1)
        self._calculator.fill(str(table), [x for row, n in counts.items() for x in (*row, n)])
        return table

    def _stored_values(self, column: Area) -> list[float | str | None]:
        """Empty unless they are all there, and can be typed."""
        rows = self._book.stored.sheets.get(column.sheet, ())[column.top - 1 : column.bottom]
        values: list[Any] = [row[column.left - 1] for row in rows if len(row) >= column.left]
        is_whole = len(values) == len(column.rows)
        return values if is_whole and _TYPABLE.issuperset(map(type, values)) else []


def _sums(formula: str) -> Iterator[tuple[int, int]]:
    """Where the arguments of each SUMPRODUCT lie, unless it is inside another."""
    depth = start = 0
    for piece in _BRACKET.finditer(formula):
        if piece[0] == _OPENING and not depth:
            depth, start = 1, piece.end()
        elif depth and piece[0] in (_OPENING, "(", ")"):
            depth += -1 if piece[0] == ")" else 1
            if not depth:
                yield start, piece.start()
