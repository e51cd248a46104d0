"""The sheets of an xlsx, xls or ods workbook, as grids of their stored values."""

import io
import re
import zipfile
from itertools import zip_longest

from msgspec.structs import replace
from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from sheetgen.data import words
from sheetgen.data.cells import fold, listed, quoted, skeleton
from sheetgen.data.formats.grid import TextGrid, n_filled, typed_grid
from sheetgen.data.formats.looks import with_looks
from sheetgen.data.formats.opener import damage_refused, guard_workbook, open_workbook
from sheetgen.data.formats.own import own_data
from sheetgen.data.limits import MAX_CELLS, guard_size
from sheetgen.data.options import ReadOptions
from sheetgen.errors import InputError
from sheetgen.live.manifest import SHEET
from sheetgen.locales import t

_DATA = frozenset({"data", "donnees"})
# An empty result of the type "str" is a stored value; any other is none.
_NO_VALUE = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^<]*(</f>)?(<v ?/>|<v></v>)?</c>')


def read_sheets(
    content: bytes, name: str, stem: str, options: ReadOptions, named: set[str]
) -> list[TextGrid]:
    """The sheet that `options` names, else the visible ones that are most like data.

    `named` are the headers that options name, folded.
    """
    guard_workbook(content, name)
    with open_workbook(content, name) as book:
        grids, unread = _load(book, name, options)
        if SHEET in book.sheet_names:
            manifest = book.get_sheet_by_name(SHEET, load_merged_cells=False).to_python()
            grids = [own_data(g, manifest) if skeleton(g.title) in _DATA else g for g in grids]
    if not grids:
        raise InputError(t("input.file.empty", file=name))
    best = max(_likeness(grid, named) for grid in grids)
    kept = [g for g in grids if _likeness(g, named) == best or skeleton(g.title) in words.GOLD]
    skipped = [*(grid.title for grid in grids if grid not in kept), *unread]
    _check_calculated(content, name, [grid for grid in kept if not grid.roles])
    kept = with_looks(kept, content, name)
    if skipped:
        note = t("read.note.sheets", read=listed(g.title for g in kept), skipped=listed(skipped))
        kept[0] = replace(kept[0], notes=(note,))
    return kept if len(kept) > 1 else [replace(kept[0], title=stem)]


def _load(
    book: CalamineWorkbook, name: str, options: ReadOptions
) -> tuple[list[TextGrid], list[str]]:
    """The sheets that may hold data and are not empty, and the names of those passed over."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    titles = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if options.sheet is not None:
        titles = [sheet.name for sheet in sheets if fold(sheet.name) == fold(options.sheet)][:1]
        if not titles:
            fields = {"name": quoted(options.sheet), "sheets": listed(s.name for s in sheets)}
            raise InputError(t("input.sheet.unknown", file=name, **fields))
    # In a workbook that sheetgen wrote, the other sheets are formulas, and may be huge.
    others = [title for title in titles if skeleton(title) not in _DATA | words.GOLD]
    unread = others if _DATA & set(map(skeleton, titles)) else []
    grids, cells = [], 0
    for title in (title for title in titles if title not in unread):
        sheet = book.get_sheet_by_name(title, load_merged_cells=False)
        last_row, last_column = sheet.end or (0, 0)
        cells += (last_row + 1) * (last_column + 1)
        guard_size(name, "cells", cells, MAX_CELLS)
        values = [
            [value.value if isinstance(value, CellError) else value for value in row]
            for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)
        ]
        where = t("input.place.sheet", file=name, sheet=quoted(title)) if sheets[1:] else name
        grids.append(typed_grid(where, title, values, "sheet", options.decimal))
    return [grid for grid in grids if any(map(any, grid.rows))], unread


def _check_calculated(content: bytes, name: str, grids: list[TextGrid]) -> None:
    """A script may save a formula without its value, which would then pass for a gap."""
    if not zipfile.is_zipfile(file := io.BytesIO(content)):
        return
    with zipfile.ZipFile(file) as archive:
        parts = (part for part in archive.namelist() if part.startswith("xl/worksheets/"))
        if not any(_NO_VALUE.search(archive.read(part)) for part in parts):
            return
    import openpyxl

    with damage_refused(name):
        book = openpyxl.load_workbook(file, read_only=True)
        for grid in grids:
            for cells, texts in zip_longest(book[grid.title].iter_rows(), grid.rows, fillvalue=()):
                for cell, text in zip_longest(cells, texts):
                    if cell and cell.data_type == "f" and not text:
                        place = {"file": grid.name, "cell": cell.coordinate}
                        raise InputError(t("input.sheet.no_value", **place))


def _likeness(grid: TextGrid, named: set[str]) -> tuple[int, bool, int]:
    """More for a table of data than for a cover page or a key to the labels."""
    rows = [row for row in grid.rows[:100] if n_filled(row) > 1]
    cells = {fold(cell) for row in rows[:10] for cell in row}
    return len(cells & named), not words.KNOWN.isdisjoint(map(skeleton, cells)), min(len(rows), 2)
