"""A sum or count down long columns, as one over their distinct rows, each weighed by its count."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import chain

import numpy as np

from sheetgen.live.references import Address, Area, split_formula
from sheetgen.readback.recalc.cells import joined
from sheetgen.readback.recalc.columns import CodedColumns, kinds
from sheetgen.readback.recalc.embedded import Calculator

SCRATCH = "sheetgen sums?"  # a name that no spreadsheet program allows
_WEIGHTED = {"SUMPRODUCT": "SUMPRODUCT", "COUNTIFS": "SUMIFS"}
_BRACKET = re.compile(r""""[^"]*"|'[^']*'|(?<![\w.])(SUMPRODUCT|COUNTIFS)\(|[()]""")
_OPERATORS_ONLY = re.compile(r'(?:"[^"]*"|SIGN\(1\)|[-+*/^=<>(), .\dE])*+')


class ShortSums:
    """Types those rows on the calculator's empty sheet `SCRATCH`."""

    def __init__(self, columns: CodedColumns, calculator: Calculator, long: int) -> None:
        self._columns, self._calculator, self._long, self._top = columns, calculator, long, 1
        self._table, self._written = cache(self._typed_table), dict[Address, str]()

    def rewrite(self, formulas: Mapping[Address, str]) -> None:
        """For the values that the columns hold now."""
        self._table.cache_clear()
        for cell, whole in formulas.items():
            formula = whole
            for start, end in reversed([*_sums(whole)]):
                call = self._shortened(whole[start:end], cell[0])
                formula = formula[:start] + call + formula[end:]
            if formula != self._written.get(cell, whole):
                self._calculator.write(cell, formula)
                self._written[cell] = formula

    def _shortened(self, call: str, home: str) -> str:
        function, _, arguments = call.partition("(")
        shape, references = split_formula(arguments)
        areas = {text: Area.parse(text) for text in references if ":" in text}
        ranges = {text: area._replace(sheet=area.sheet or home) for text, area in areas.items()}
        sizes = {(len(area.rows), len(area.columns)) for area in ranges.values()}
        if len(sizes) != 1 or not _OPERATORS_ONLY.fullmatch("".join(shape)):
            return call
        (height, width), columns = sizes.pop(), tuple(sorted(set(ranges.values())))
        if height < self._long or width > 1 or not (table := self._table(columns)):
            return call
        *short, weights = table
        cells = (short[columns.index(ranges[r])] if r in ranges else r for r in references)
        return f"{_WEIGHTED[function]}({weights},{joined(shape, cells)}"

    def _typed_table(self, columns: tuple[Area, ...]) -> list[str] | None:
        """Its columns, then its counts. None where it would spare little, or cannot be typed."""
        rows = (np.arange(c.top, c.bottom + 1) for c in columns)
        try:
            codes = [*map(self._columns.read, ((c.sheet, c.left) for c in columns), rows)]
        except LookupError:
            return None
        (firsts, kind), values = kinds(codes), self._columns.values
        if 4 * len(firsts) > len(kind):
            return None
        distinct = ([values[code] for code in column[firsts].tolist()] for column in codes)
        cells = [*chain(*zip(*distinct, np.bincount(kind).tolist(), strict=True))]
        if tuple in map(type, cells):
            return None
        top, self._top = self._top, self._top + len(firsts)
        table = Area(SCRATCH, top, 1, self._top - 1, len(columns) + 1)
        self._calculator.fill(str(table), cells)
        return [str(table._replace(left=n, right=n)) for n in table.columns]


def _sums(formula: str) -> Iterator[tuple[int, int]]:
    """Where each sum or count lies, less its last bracket, unless it is inside another."""
    depth = start = 0
    for piece in _BRACKET.finditer(formula):
        if piece[1] and not depth:
            depth, start = 1, piece.start()
        elif depth and piece[0][-1] in "()":
            depth += -1 if piece[0] == ")" else 1
            if not depth:
                yield start, piece.start()
