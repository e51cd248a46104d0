"""Whether the values are sound: up to date, free of errors, and passing the workbook's checks."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from sheetgen.live.manifest import SHEET, FigureEntry, Manifest
from sheetgen.live.references import Address, Area
from sheetgen.locales import t, with_decimal_sign
from sheetgen.readback.audit.faults import Fault, rectangles
from sheetgen.readback.audit.identities import Identities
from sheetgen.readback.recalc.book import SavedBook
from sheetgen.readback.recalc.cells import CellValues, ErrorValue, Value, same_value
from sheetgen.result import Figure

_TEXT = re.compile(r'(?:"[^"]*")+')
_CHOICE_OF_TEXTS = re.compile(r'=(?:IF\((?:[^,()]|\([^()]*\))+,"",)+""\)+')


def read_figure(entry: FigureEntry, values: CellValues, identities: Identities) -> Figure:
    area = entry.place.now
    shown = values.at(*area[:3]) if area else t("check.cell_deleted")
    cell = str(area or entry.place.written)
    if isinstance(shown, int | float) and not isinstance(shown, bool):
        return Figure(entry.name, shown, cell, *identities.of(entry), variable=entry.variable)
    why = values.at(*entry.reason[:3]) if entry.reason and isinstance(shown, str) else None
    reason = str(why or shown or t("check.cell_empty"))
    return Figure(entry.name, None, cell, *identities.of(entry), reason, entry.variable)


def added_formulas(book: SavedBook, manifest: Manifest) -> set[Address]:
    """The formulas that users wrote outside the tables."""
    tables = [region.place.now for region in manifest.regions if region.place.now]
    return {
        (sheet, *position)
        for sheet, formulas in book.formulas.items()
        if sheet != SHEET
        for position in formulas.outside(area for area in tables if area.sheet == sheet)
    }


def value_faults(book: SavedBook, values: CellValues, added: set[Address]) -> Iterator[Fault]:
    """For `added` formulas the stored value counts: they may be volatile, or beyond the engine."""
    errors: dict[ErrorValue, list[Address]] = defaultdict(list)
    stale = []
    for cell in _suspects(book, values):
        stored = book.stored.at(*cell)
        # Engines differ on which errors spread, and a stored one is what the user sees.
        value = stored if cell in added or isinstance(stored, ErrorValue) else values.at(*cell)
        if isinstance(value, ErrorValue):
            errors[value].append(cell)
        elif not same_value(_as_meant(stored, book.formula(cell)), _trimmed(value)):
            stale.append(cell)
    for error, cells in errors.items():
        yield Fault.at("error", rectangles(cells), error=error)
    ours = (cell for cell in book.formula_cells() if cell[0] != SHEET)
    if stale and all(book.stored.at(*cell) is None for cell in ours):
        yield Fault.at("no_stored_values", ())
    elif stale:
        areas = rectangles(stale)
        first = areas[0][:3]
        old, new = _shown(book.stored.at(*first)), _shown(values.at(*first))
        yield Fault.at("stale", areas, stored=old, value=new)


def _suspects(book: SavedBook, values: CellValues) -> Iterator[Address]:
    """The formulas that hold an error, or are not exactly as stored."""
    for sheet, formulas in book.formulas.items():
        if sheet == SHEET:
            continue
        rows = zip_longest(book.stored.sheets[sheet], values.sheets.get(sheet, ()), fillvalue=())
        for row, (stored, computed) in enumerate(rows, 1):
            if stored != computed or ErrorValue in map(type, stored):
                for column, (old, new) in enumerate(zip_longest(stored, computed), 1):
                    if (old != new or type(old) is ErrorValue) and (row, column) in formulas:
                        yield sheet, row, column


def _as_meant(stored: Value, formula: str | None) -> Value:
    """LibreOffice may read an empty text from an ods as 0, which a choice of texts never gave."""
    is_lost = stored == 0 and _CHOICE_OF_TEXTS.fullmatch(_TEXT.sub('""', formula or ""))
    return "" if is_lost else _trimmed(stored)


def _trimmed(value: Value) -> Value:
    """LibreOffice drops the spaces around a stored text, and calamine leaves two codes in it."""
    if not isinstance(value, str):
        return value
    return re.sub("(?i)_x(fff[ef])_", lambda code: chr(int(code[1], 16)), value.strip())


def failed_checks(figures: Sequence[Figure]) -> Iterator[Fault]:
    for figure in figures:
        if figure.name == "failed_checks" and figure.value:
            yield Fault.at("failed_checks", [Area.parse(figure.cell)], count=_shown(figure.value))


def _shown(value: Value) -> str:
    if isinstance(value, int | float):
        return with_decimal_sign(f"{value:.10g}")
    return t("check.text", text=str(value)[:60]) if value else t("check.nothing")
