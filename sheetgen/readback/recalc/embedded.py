"""formualizer: an engine inside the process, quick, and right on the formulas that we write."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import formualizer

from sheetgen.data.limits import MAX_UNZIPPED_BYTES
from sheetgen.errors import InputError
from sheetgen.live.references import Address, Area
from sheetgen.locales import t
from sheetgen.readback.recalc.book import SavedBook
from sheetgen.readback.recalc.cells import CellValues, ErrorValue, Value
from sheetgen.readback.recalc.lookups import bisect_lookups

_SECONDS = 300
_LOAD_LIMITS = {"max_input_bytes": MAX_UNZIPPED_BYTES}  # a thinned workbook is not zipped again
_ERROR_CODES = {"Div": "#DIV/0!", "Na": "#N/A", "Name": "#NAME?"}
_COUNT_OF_EACH = re.compile(
    r"""SUMPRODUCT\((COUNTIF\((?:'[^']*'|[^,'])+,"="&)((?:'[^']*'|[^&)'])+)((?:&"[^"]*")?\))\)"""
)


class Calculator:
    """A workbook in memory, whose inputs can be changed. `seconds` limits a recalculation.

    `only` lists the formulas to compute, which is quicker. They must need no defined name and be
    no arrays. The others keep their stored values.
    """

    def __init__(
        self,
        book: SavedBook,
        seconds: float = _SECONDS,
        only: Collection[Address] | None = None,
    ) -> None:
        self._path, self._stored = book.path, book.stored.sheets
        self._sizes = {sheet: _size(book, sheet) for sheet in book.formulas}
        self._idle = set() if only is None else set(book.formulas)  # sheets not loaded
        limits = formualizer.EvaluationConfig()
        limits.max_eval_time_ms = round(seconds * 1000)
        with self._refusals():
            if only is None:
                config = formualizer.WorkbookConfig(eval_config=limits, enable_changelog=False)
                self._workbook: Any = formualizer.Workbook.from_bytes(
                    book.xlsx, config=config, load_limits=_LOAD_LIMITS
                )
                for sheet in book.formulas:  # one may have been added since the file was read
                    self._workbook.add_sheet(sheet)
                self._spell_out_counts(book)
                bisect_lookups(book, self._workbook, self._sizes)
            else:
                limits.enable_parallel = False  # starting the threads would take longer
                mode = formualizer.WorkbookMode.Ephemeral  # it keeps no history of changes
                config = formualizer.WorkbookConfig(mode=mode, eval_config=limits)
                self._workbook = formualizer.Workbook(config=config)
                self._load_part(book, only)
            self._arrays = _Arrays(book, self._workbook, self._sizes)
        self._workbook.set_temporal_egress("serial")

    def _spell_out_counts(self, book: SavedBook) -> None:
        """formualizer gives 0 for COUNTIF of a list, with which a tripwire finds stray labels."""
        for sheet, formulas in book.formulas.items():
            for position in formulas.containing(',"="&'):
                if book.stored.at(sheet, *position) != 0:
                    with suppress(ValueError):  # the list is no range
                        spelt_out, count = _COUNT_OF_EACH.subn(_sum, formulas[position])
                        if count:
                            self._workbook.set_formula(sheet, *position, spelt_out)

    def _load_part(self, book: SavedBook, cells: Collection[Address]) -> None:
        formulas = {cell: book.formulas[cell[0]][cell[1:]] for cell in cells}
        text, homes = " ".join(formulas.values()), {sheet for sheet, *_ in formulas}
        for sheet in book.formulas:
            if sheet in homes or sheet.replace("'", "''") in text:
                self._load(sheet)
        for cell, formula in formulas.items():
            self._workbook.set_formula(*cell, formula)

    def _load(self, sheet: str) -> None:
        self._workbook.add_sheet(sheet)
        self._idle.remove(sheet)
        stored = self._stored[sheet]
        rows = [[v.code if type(v) is ErrorValue else v for v in row] for row in stored]
        self._workbook.set_values_batch(sheet, 1, 1, rows)

    def fill(self, reference: str, values: Sequence[float | str | None]) -> None:
        """Type `values` into a range, row by row. A text stays a text; None empties a cell."""
        area = self._reached(Area.parse(reference))
        width = len(area.columns)
        rows = [list(values[n * width : (n + 1) * width]) for n in range(len(area.rows))]
        self._workbook.set_values_batch(area.sheet, area.top, area.left, rows)

    def write(self, cell: Address, formula: str) -> None:
        self._reached(Area.of(cell))
        with self._refusals():
            self._workbook.set_formula(*cell, formula)

    def _reached(self, area: Area) -> Area:
        if area.sheet in self._idle:
            self._load(area.sheet)
        rows, columns = self._sizes[area.sheet]
        self._sizes[area.sheet] = max(rows, area.bottom), max(columns, area.right)
        return area

    def values(self) -> CellValues:
        """Every cell, recalculated."""
        with self._refusals():
            self._arrays.evaluate()
            return CellValues({sheet: self._rows(sheet) for sheet in self._sizes})

    def _rows(self, sheet: str) -> Sequence[Sequence[Value]]:
        if sheet in self._idle:
            return self._stored[sheet]
        whole = formualizer.RangeAddress(sheet, 1, 1, *self._sizes[sheet])
        return [
            [_error(c) if isinstance(c, dict) else c for c in row]
            if dict in map(type, row)
            else row
            for row in self._workbook.sheet(sheet).get_values(whole)
        ]

    @contextmanager
    def _refusals(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # formualizer's exceptions have no common base
            raise InputError(t("recalc.refused", file=self._path, cause=error)) from error


class _Arrays:
    """Array formulas of several rows, whose stored values formualizer takes for cells in the way.

    Each is computed in a free cell, which hands over its result, to be typed in the array's cells.
    """

    def __init__(self, book: SavedBook, workbook: Any, sizes: dict[str, tuple[int, int]]) -> None:
        self._workbook = workbook
        self._areas = [area for area in book.arrays if len(area.rows) > 1]
        results: dict[int, Any] = {}  # the callback must not keep `self`, and its workbook, alive
        self._results = results
        workbook.register_function(
            "KEEP_ARRAY", lambda number, rows: results.__setitem__(int(number), rows), min_args=2
        )
        for number, area in enumerate(self._areas):
            formula = f"=KEEP_ARRAY({number},{book.formulas[area.sheet][area.top, area.left][1:]})"
            workbook.set_formula(area.sheet, number + 1, sizes[area.sheet][1] + 1, formula)

    def evaluate(self) -> None:
        """Again while results change, since one array may read another."""
        typed: dict[int, Any] = {}
        for _ in range(len(self._areas) + 1):
            self._workbook.evaluate_all()
            changed = {k: rows for k, rows in self._results.items() if rows != typed.get(k)}
            if not changed:
                return
            for number, rows in changed.items():
                area = self._areas[number]
                height, width = len(area.rows), len(area.columns)
                grid = rows if isinstance(rows, list) else [[rows] * width] * height
                cells = [row[:width] for row in grid[:height]]
                self._workbook.set_values_batch(area.sheet, area.top, area.left, cells)
            typed |= changed


def _sum(count: re.Match[str]) -> str:
    opening, listed, closing = count.groups()
    return f"SUM({','.join(f'{opening}{Area.of(c)}{closing}' for c in Area.parse(listed).cells())})"


def _size(book: SavedBook, sheet: str) -> tuple[int, int]:
    stored, (height, width) = book.stored.sheets[sheet], book.formulas[sheet].extent
    return max(height, len(stored)), max(width, len(stored[0]) if stored else 1)


def _error(cell: dict[str, Any]) -> ErrorValue:
    kind = cell.get("kind", "Value")
    return ErrorValue(_ERROR_CODES.get(kind, f"#{kind.upper()}!"))
