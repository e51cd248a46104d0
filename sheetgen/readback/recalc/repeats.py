"""A long table repeats itself, so an engine can recalculate it from a few of its rows.

Two cells of a column are alike if they apply the same formula to equal values. The engine computes
one cell of each kind and every other formula, while the cells that repeat one hold its value, and
sums run over the distinct rows. All that rests on what the long columns are taken to hold: their
stored values at first, then what the engine found, until it finds just that. Then, step by step
from the inputs, a whole recalculation would find the same, as long as no formulas form a circle.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import compress

import numpy as np
from msgspec.structs import replace

from sheetgen.live.references import Address, Area, split_formula
from sheetgen.readback.recalc.book import SavedBook
from sheetgen.readback.recalc.cells import CellValues, Formulas
from sheetgen.readback.recalc.columns import CodedColumns, ColumnKey, Integers, kinds
from sheetgen.readback.recalc.embedded import Calculator
from sheetgen.readback.recalc.package import with_formulas
from sheetgen.readback.recalc.sums import SCRATCH, ShortSums

_ROUNDS = 16
_CALL = re.compile(r'"[^"]*"|([\w.]+)\(')
_ROW_NUMBER = re.compile(r"(?<=[A-Z$])\d+(?=:|$)")
# These see only the values that they are given, where ROW, say, sees their place.
_OF_VALUES = re.compile(
    "|IF|IFERROR|AND|OR|NOT|EXACT|ISNUMBER|ISTEXT|INDEX|MATCH|ABS|ROUND|SQRT|LN|LOG|MAX|MIN"
    "|SUM|SUMSQ|SUMPRODUCT|DEVSQ|AVERAGE|COUNT|COUNTA|COUNTIF|COUNTIFS"
)


def from_distinct_rows(book: SavedBook, tables: Sequence[Area], long: int) -> CellValues | None:
    """Every cell recalculated, or None if the values do not settle. `long` is a number of rows."""
    columns, arrays = CodedColumns(book.stored), {area.sheet for area in book.arrays}
    repeated, formulas = list[_Repeated](), dict[Address, str]()
    for table in (table for table in tables if table.sheet not in arrays):
        if len(table.rows) < long:
            formulas |= {cell: book.formula(cell) or "" for cell in table.cells()}
        else:
            repeated += repeated_columns(book, table, columns)
    calculator = Calculator(thinned(book, repeated))
    sums = ShortSums(columns, calculator, long)
    for _ in range(_ROUNDS):
        if not sum(one.spread(calculator) for one in repeated):
            sums.rewrite(formulas)
            if columns.confirmed_by(values := calculator.values()):
                return values
    return None


class _Repeated:
    """The formulas of one column of a table. Those that the engine computes are `live`."""

    def __init__(self, book: SavedBook, area: Area, columns: CodedColumns) -> None:
        self.column, self._columns = (area.sheet, area.left), columns
        formulas = book.formulas[area.sheet].down(area.left, area.rows)
        self.rows = np.fromiter(compress(area.rows, formulas), np.int64)
        self._formulas = [*filter(None, formulas)]
        self._inputs = _inputs(area.sheet, self._formulas)
        self.live = np.zeros(len(self.rows), bool)
        self.live[self._kinds()[0]] = True

    def _kinds(self) -> tuple[Integers, Integers]:
        read = (self._columns.read(column, rows) for column, rows in self._inputs)
        return kinds([np.zeros_like(self.rows), *read])

    def spread(self, calculator: Calculator) -> bool:
        """Give each kind a live cell, and its value to the others. Whether any of those changed."""
        models, kind = self._kinds()
        models[kind[self.live]] = np.flatnonzero(self.live)
        (sheet, column), codes = self.column, self._columns.read(self.column, self.rows)
        due, woken = codes[models[kind]], np.zeros_like(self.live)
        woken[models] = True
        wrong = ~self.live & (due != codes)
        self._columns.codes(self.column)[self.rows[wrong]] = due[wrong]
        for n in np.flatnonzero(wrong | (woken & ~self.live)).tolist():
            cell, value = (sheet, int(self.rows[n]), column), self._columns.values[due[n]]
            if woken[n] or type(value) is tuple:
                calculator.write(cell, self._formulas[n])
                self.live[n] = True
            else:
                calculator.fill(str(Area.of(cell)), [value])
        return bool(wrong.any())


def repeated_columns(book: SavedBook, table: Area, columns: CodedColumns) -> Iterator[_Repeated]:
    """Those of which half the cells can be spared."""
    for left in table.columns:
        with suppress(LookupError, ValueError):  # the formulas are unlike, or read beyond the sheet
            results = columns.codes((table.sheet, left))[table.top : table.bottom + 1]
            if 2 * len(set(results.tolist())) <= len(results):
                one = _Repeated(book, table._replace(left=left), columns)
                yield from [one] if one.live.mean() <= 1 / 2 else []


def thinned(book: SavedBook, repeated: Sequence[_Repeated]) -> SavedBook:
    """With their live formulas alone, and an empty sheet for the sums."""
    spared: dict[str, dict[int, set[int]]] = {}  # rows, by sheet and column
    for one in repeated:
        sheet, column = one.column
        spared.setdefault(sheet, {}).setdefault(column, set()).update(one.rows[~one.live].tolist())
    left = {sheet: book.formulas[sheet].without(rows) for sheet, rows in spared.items()}
    return replace(
        book,
        xlsx=with_formulas(book.xlsx, left) if left else book.xlsx,
        formulas={**book.formulas, SCRATCH: Formulas()},
        stored=CellValues({**book.stored.sheets, SCRATCH: []}),
    )


def _inputs(home: str, formulas: list[str]) -> list[tuple[ColumnKey, Integers]]:
    """For each cell that the first formula alone reads: its column, and each formula's row there.

    Raises ValueError unless they differ only by the row of references that lie within one row.
    """
    shape, references = split_formula(formulas[0])
    if not all(map(_OF_VALUES.fullmatch, _CALL.findall("".join(shape)))):
        raise ValueError
    pattern = re.escape(shape[0])
    moving: dict[tuple[int, int], list[Area]] = {}  # by their rows in the first and last formulas
    for first, last, text in zip(
        references, split_formula(formulas[-1])[1], shape[1:], strict=True
    ):
        area = Area.parse(first)
        if first != last and area.top != area.bottom:
            raise ValueError
        opening, *others = [first] if first == last else _ROW_NUMBER.split(first)
        pattern += re.escape(opening)
        for other in others:
            rows = area.top, Area.parse(last).top
            group = f"row{rows[0]}_{rows[1]}"
            pattern += f"(?P={group})" if rows in moving else f"(?P<{group}>[0-9]++)"
            pattern += re.escape(other)
            moving.setdefault(rows, []).append(area)
        pattern += re.escape(text)
    pieces = re.split(pattern + "\0", "\0".join(formulas) + "\0")
    step = len(moving) + 1
    if any(pieces[::step]):
        raise ValueError
    inputs = []
    for start, areas in enumerate(moving.values(), 1):
        numbers = np.array(pieces[start::step], np.int64)
        read = {(area.sheet or home, column) for area in areas for column in area.columns}
        inputs += [(column, numbers) for column in read]
    return inputs
