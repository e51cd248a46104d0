"""IronCalc in a browser, with the interface of `readback.recalc.embedded`.

It is only believed on a file whose stored values it finds again. It refuses any other, which is
then judged on what it stores.
"""

import json
import re
from collections.abc import Callable, Collection, Sequence
from typing import ClassVar, Protocol

from sheetgen.errors import InputError
from sheetgen.live.references import Address, Area
from sheetgen.locales import t
from sheetgen.readback.recalc.book import SavedBook
from sheetgen.readback.recalc.cells import CellValues, ErrorValue, Value, same_value

_SHEET, _CELL = r"(?:(?:'[^']+'|[\w.]+)!)?", r"\$?[A-Z]{1,3}\$?\d+"
_RANGE = rf"{_SHEET}{_CELL}(?::{_CELL})?"
# It fails on COUNTIF of one cell, SUMXMY2 across sheets, and LOOKUP among ties.
_RESPELT = {
    r"_xl(?:fn|ws|pm)\.": "",
    rf"COUNTIF\(({_SHEET})({_CELL}),": r"COUNTIF(\1\2:\2,",
    rf"SUMXMY2\(({_RANGE}), ?({_RANGE})\)": r"SUMPRODUCT((\1-\2)^2)",
    rf"\bLOOKUP\(([^(),]+),({_RANGE}),({_RANGE})\)": r"XLOOKUP(\1,\2,\3,,-1,-1)",
}


class IronModel(Protocol):
    """site/engine.js. Both ways, cells are in JSON."""

    def enter(self, cells: str, /) -> None: ...
    def results(self) -> str: ...
    def free(self) -> None: ...


class IronCalculator:
    new_model: ClassVar[Callable[[str], IronModel]]

    def __init__(
        self, book: SavedBook, seconds: float = 0, only: Collection[Address] | None = None
    ) -> None:
        self._path = book.path
        self._sheets = {name: list(map(list, rows)) for name, rows in book.stored.sheets.items()}
        names = {name: area.anchored() for name, area in book.names.items()}
        self._model = IronCalculator.new_model(json.dumps([list(self._sheets), names]))
        cells = list(book.formula_cells() if only is None else only)
        formulas = {cell: book.formulas[cell[0]][cell[1:]] for cell in cells}
        text, homes = " ".join(formulas.values()), {sheet for sheet, *_ in formulas}
        self._waiting: dict[Address, object] = {}
        self._idle = set(self._sheets)
        for sheet in self._sheets:
            if only is None or sheet in homes or sheet.replace("'", "''") in text:
                self._load(sheet)
        for cell, formula in formulas.items():
            self.write(cell, formula)
        if any(book.stored.at(*cell) is not None for cell in cells):
            self._vouch(book, cells)

    def __del__(self) -> None:
        self._model.free()

    def _load(self, sheet: str) -> None:
        self._idle.discard(sheet)
        for row, values in enumerate(self._sheets[sheet], 1):
            for column, value in enumerate(values, 1):
                if value is not None:
                    typed = [value.code] if isinstance(value, ErrorValue) else value
                    self._waiting[sheet, row, column] = typed

    def _vouch(self, book: SavedBook, cells: Sequence[Address]) -> None:
        found = self.values()
        for cell in cells:
            ours, theirs = found.at(*cell), book.stored.at(*cell)
            if not (same_value(ours, theirs) or type(ours) is type(theirs) is ErrorValue):
                raise InputError(t("app.error.engine", file=self._path, cell=Area.of(cell)))

    def fill(self, reference: str, values: Sequence[float | str | None]) -> None:
        for cell, value in zip(Area.parse(reference).cells(), values, strict=True):
            self._set(cell, value)
            self._waiting[cell] = value

    def write(self, cell: Address, formula: str) -> None:
        self._set(cell, None)
        for pattern, spelling in _RESPELT.items():
            formula = re.sub(pattern, spelling, formula)
        self._waiting[cell] = [formula]

    def _set(self, cell: Address, value: Value) -> None:
        sheet, row, column = cell
        if sheet in self._idle:
            self._load(sheet)
        rows = self._sheets[sheet]
        rows += [[] for _ in range(row - len(rows))]
        rows[row - 1] += [None] * (column - len(rows[row - 1]))
        rows[row - 1][column - 1] = value

    def values(self) -> CellValues:
        try:
            self._model.enter(json.dumps([[*cell, x] for cell, x in self._waiting.items()]))
            results = json.loads(self._model.results(), parse_int=float)
        except Exception as error:  # whatever JavaScript throws
            raise InputError(t("recalc.refused", file=self._path, cause=error)) from error
        self._waiting.clear()
        for sheet, row, column, value in results:
            found = ErrorValue(value[0]) if isinstance(value, list) else value
            self._set((sheet, int(row), int(column)), found)
        return CellValues({name: list(map(list, rows)) for name, rows in self._sheets.items()})
