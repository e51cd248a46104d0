"""A workbook of one sheet of values, with no formula and no theme."""

import datetime
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

import numpy as np

from sheetgen.data.formats.grid import cell_text
from sheetgen.errors import InputError
from sheetgen.live import limits
from sheetgen.live.limits import LimitError
from sheetgen.live.workbook.package import Package
from sheetgen.live.workbook.sheet_data import Fill, SheetData
from sheetgen.live.workbook.sizing import text_width
from sheetgen.locales import t

_LONGEST_WHOLE = 10**15  # a spreadsheet would round the digits of a longer identifier
_WIDTHS = (64, 300)  # of a column, in pixels
_DAY = datetime.timedelta(days=1)
_EPOCH = datetime.datetime(1899, 12, 31)
_DATES = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}


def plain_workbook(rows: Sequence[Sequence[object]], source: str) -> bytes:
    """None is an empty cell. What a spreadsheet has no type for is written as text."""
    package = Package()
    sheet, fills = package.book.add_worksheet(t("data.name")), []
    for column, values in enumerate(zip_longest(*rows), 1):
        shown: list[str] = []
        for kind, cells in _by_kind(values):
            look = package.look({"num_format": _DATES[kind]}) if kind in _DATES else None
            stored = np.array([*cells.values()], bool if kind is bool else object)
            fills.append(Fill(np.array([*cells]), column, look, stored[:, np.newaxis]))
            shown += cells.values() if kind is str else [_DATES.get(kind, "-0.00000000")]
        sheet.set_column_pixels(column - 1, column - 1, int(np.clip(text_width(shown), *_WIDTHS)))
    try:
        return package.close([SheetData(sheet.name, fills)])
    except LimitError as error:
        long = (n for n, row in enumerate(rows, 1) if any(map(_is_too_much, enumerate(row, 1))))
        raise InputError(t("split.too_big", file=source, row=next(long, len(rows)))) from error


def _is_too_much(cell: tuple[int, object]) -> bool:
    column, value = cell
    return column > limits.COLUMNS or limits.is_too_long(cell_text(value))


def _by_kind(values: Sequence[Any]) -> Iterator[tuple[type, dict[int, Any]]]:
    """A column's cells by row, as a sheet stores them."""
    kinds: dict[type, dict[int, Any]] = defaultdict(dict)
    for row, value in enumerate(values, 1):
        if type(value) is str or type(value) is bool:
            kinds[type(value)][row] = value
        elif _is_number(value):
            kinds[float][row] = float(value)
        elif _is_date(value):
            kinds[next(kind for kind in _DATES if isinstance(value, kind))][row] = _days(value)
        elif value is not None:
            kinds[str][row] = cell_text(value)
    return iter(kinds.items())


def _is_number(value: object) -> bool:
    if isinstance(value, float):
        return math.isfinite(value)
    return isinstance(value, int) and abs(value) < _LONGEST_WHOLE


def _is_date(value: object) -> bool:
    """A spreadsheet knows no time zone, and no date before 1900."""
    is_plain = getattr(value, "tzinfo", None) is None and getattr(value, "year", 1900) >= 1900
    return isinstance(value, tuple(_DATES)) and is_plain


def _days(value: datetime.date | datetime.time | datetime.timedelta) -> float:
    if isinstance(value, datetime.timedelta):
        return value / _DAY
    if isinstance(value, datetime.time):
        value = datetime.datetime.combine(_EPOCH, value)
    elif not isinstance(value, datetime.datetime):
        value = datetime.datetime.combine(value, datetime.time())
    days = (value - _EPOCH) / _DAY
    return days + (days >= 60)  # spreadsheets count a 29 February 1900
