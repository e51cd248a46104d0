"""Helpers for tests that read a written workbook."""

from pathlib import Path

import openpyxl
from portability import breaches

from sheetgen.live.references import Area
from sheetgen.readback.recalc.cells import ErrorValue, same_value
from sheetgen.readback.recalc.embedded import Calculator
from sheetgen.readback.recalc.engines import open_book, or_raise


def stored(path):
    """The values in the file, by reference: `stored(path)["Summary!B4"]`."""
    return open_book(Path(path)).stored


def recalculated(books, engine=None):
    """The default engine is formualizer."""
    if engine:
        return [*map(or_raise, engine.recalculate(books))]
    return [Calculator(book).values() for book in books]


def recomputed(path, engine=None):
    """The values that an engine finds, by reference."""
    return recalculated([open_book(Path(path))], engine)[0]


def formula(path, reference):
    """A cell's formula, or None."""
    cell = Area.parse(reference)
    return open_book(Path(path)).formulas[cell.sheet].get((cell.top, cell.left))


def recomputed_with(report, changes):
    """formualizer's values once inputs are changed.

    `changes` maps a header of `report.inputs` to its new column, as a list or as {row: label},
    rows counting from 0. None empties a cell.
    """
    calculator = Calculator(open_book(report.output))
    for cell, value in _changed_cells(report, changes):
        calculator.fill(str(cell), [value])
    return calculator.values()


def edited(report, changes, target):
    """Save a copy with the same `changes`, for `recomputed`. It has no stored values."""
    workbook = openpyxl.load_workbook(report.output)
    for area, value in _changed_cells(report, changes):
        cell = workbook[area.sheet].cell(area.top, area.left)
        cell.value = value
        if isinstance(value, str):
            cell.data_type = "s"
    workbook.save(target)
    return target


def _changed_cells(report, changes):
    for header, values in changes.items():
        column = Area.parse(report.inputs[header])
        for index, value in values.items() if isinstance(values, dict) else enumerate(values):
            row = column.rows[index]
            yield column._replace(top=row, bottom=row), value


def assert_live(paths, engine=None):
    """Every formula's stored value is the recalculated one, and none is an error."""
    books = [open_book(Path(path)) for path in ([paths] if isinstance(paths, Path) else paths)]
    assert books, "no workbook"
    wrong = []
    for book, values in zip(books, recalculated(books, engine), strict=True):
        assert any(book.formulas.values()), f"{book.path.name} has no formula"
        for sheet, row, column in book.formula_cells():
            old, new = book.stored.at(sheet, row, column), values.at(sheet, row, column)
            if isinstance(new, ErrorValue) or not same_value(old, new):
                cell, source = Area(sheet, row, column, row, column), book.formulas[sheet]
                wrong.append(
                    f"{book.path.name} {cell} {source[row, column]}: stored {old!r}, got {new!r}"
                )
    if wrong:
        raise AssertionError("\n".join([f"{len(wrong)} wrong cells", *wrong[:15]]))


def assert_portable(path):
    """Every formula means the same in Excel 2010, LibreOffice in any language, and formualizer."""
    if found := list(breaches(path)):
        raise AssertionError("\n".join([f"{len(found)} breaches in {path}", *found[:15]]))


def locked_sheets(path):
    sheets = openpyxl.load_workbook(path)
    return {sheet.title for sheet in sheets if sheet.protection.sheet}
