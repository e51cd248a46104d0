"""A workbook as its file stores it: the formulas, and the values last computed for them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from types import NoneType
from typing import Any

from msgspec import Struct
from python_calamine import CellError

from sheetgen.data.formats.opener import damage_refused, open_workbook
from sheetgen.data.limits import MAX_SPAN
from sheetgen.errors import InputError
from sheetgen.live.references import Address, Area
from sheetgen.locales import t
from sheetgen.readback.recalc.cells import CellValues, ErrorValue, Formulas, Value
from sheetgen.readback.recalc.package import read_formulas, read_names, transitional

_PLAIN = {float, int, bool, str, NoneType}


class SavedBook(Struct, frozen=True):
    path: Path
    xlsx: bytes  # engines read this copy, so the file itself is never touched
    formulas: dict[str, Formulas]  # by sheet
    stored: CellValues
    arrays: list[Area]  # the cells of each array formula
    names: dict[str, Area]

    @classmethod
    def parse(cls, path: Path, original: bytes, xlsx: bytes) -> "SavedBook":
        """Values come from the original, because converting it to xlsx computes some afresh."""
        arrays: list[Area] = []
        with damage_refused(str(path)):
            xlsx = transitional(xlsx)
            formulas, names = dict(_formulas(path, xlsx, arrays)), dict(read_names(xlsx))
        stored = stored_values(path, original).sheets
        if not formulas.keys() <= stored.keys():  # converting also shortens the names of sheets
            stored = dict(zip(formulas, stored.values(), strict=False))
        return cls(path, xlsx, formulas, CellValues(stored), arrays, names)

    def formula(self, cell: Address) -> str | None:
        sheet, row, column = cell
        return self.formulas[sheet].at(row, column) if sheet in self.formulas else None

    def within(self, area: Area) -> Iterator[str]:
        """Its formulas, row by row."""
        on_sheet = self.formulas.get(area.sheet, Formulas())
        columns = [on_sheet.down(column, area.rows) for column in area.columns]
        return chain.from_iterable(zip(*columns, strict=True))

    def formula_cells(self) -> Iterator[Address]:
        for sheet, formulas in self.formulas.items():
            yield from ((sheet, row, column) for row, column in formulas)

    @property
    def has_values(self) -> bool:
        """A script's save keeps the result of no formula."""
        return any(self.stored.at(*cell) is not None for cell in self.formula_cells())

    def as_typed(self, sheet: str) -> list[list[Value]]:
        """A sheet's rows, with each formula in place of its value."""
        rows = [list(values) for values in self.stored.sheets.get(sheet, ())]
        for (row, column), formula in self.formulas.get(sheet, Formulas()).items():
            with suppress(IndexError):
                rows[row - 1][column - 1] = formula
        return rows


def stored_values(path: Path, content: bytes) -> CellValues:
    sheets: dict[str, list[Sequence[Value]]] = {}
    with open_workbook(content, str(path)) as workbook:
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
            blank = [None] * len(rows[0]) if rows else []  # shared by the rows down to a far cell
            sheets[name] = [blank if row == blank else _values(row) for row in rows]
    return CellValues(sheets)


def _values(row: list[Any]) -> list[Value]:
    return row if _PLAIN.issuperset(map(type, row)) else [*map(_value, row)]


def _value(cell: object) -> Value:
    if cell is None or isinstance(cell, float | str | int):
        return cell
    if isinstance(cell, CellError):
        return ErrorValue(cell.value)
    from openpyxl.utils.datetime import to_excel

    return float(to_excel(cell))  # type: ignore[no-untyped-call]


def _formulas(path: Path, xlsx: bytes, arrays: list[Area]) -> Iterator[tuple[str, Formulas]]:
    for name, sheet in read_formulas(xlsx):
        # guard_zip sees neither the extent of an array formula nor the cells of an ods.
        height = max(chain(sheet.rows, (area.bottom for area in sheet.arrays)), default=1)
        width = max(chain(sheet.columns, (area.right for area in sheet.arrays)), default=1)
        if height * width > MAX_SPAN:
            raise InputError(t("input.limit.far_cell", file=path))
        for area, formula in sheet.arrays.items():
            arrays.append(area._replace(sheet=name))
            for cell in islice(area.positions(), 1, None):
                sheet.add(cell, formula)
        yield name, Formulas(sheet.rows, sheet.columns, sheet.texts)
