"""Rows of text as a source gives them, and the part that --range and --transpose make of them."""

import datetime
import json
import re
from collections.abc import Callable, Mapping, Sequence
from itertools import zip_longest
from typing import Any, Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from sheetgen.data.cells import quoted
from sheetgen.data.limits import MAX_CELLS, guard_size
from sheetgen.data.options import ReadOptions
from sheetgen.errors import InputError
from sheetgen.live.references import column_letters, column_number
from sheetgen.locales import t

Kind = Literal["delimited", "sheet", "records"]  # records: the first row is surely the header
_CORNER = re.compile(r"(?=.)([A-Z]{0,3})([1-9]\d{0,6})?")
_END = 1 << 30


class Delimited(NamedTuple):
    """A text file, and how it was read."""

    content: bytes
    encoding: str
    delimiter: str


class TextGrid(Struct, frozen=True, eq=False):
    name: str  # for messages
    title: str
    rows: Sequence[Sequence[str]]  # from row 1, empty ones included
    kind: Kind
    notes: tuple[str, ...] = ()
    keys: int = 0  # how many of the last columns are a pandas index
    # The original, for a command that gives the table back: one of these two.
    delimited: Delimited | None = None
    values: Sequence[Sequence[object]] = ()  # `rows`, before they were made text
    # What a sheet shows beyond its values. Rows and columns count from 0.
    covered: Mapping[tuple[int, int], str] = {}  # the text that each merged cell takes
    hidden_rows: frozenset[int] = frozenset()
    hidden_columns: frozenset[int] = frozenset()
    is_transposed: bool = False
    place: Callable[[int], str] | None = None  # of a record, from 1, that comes from an export
    tool: str | None = None  # the annotation tool that exported it
    roles: Mapping[str, Any] = {}  # the options that a workbook of ours was built with

    @property
    def width(self) -> int:
        return max(map(len, self.rows), default=0)

    def address(self, row: int, column: int) -> str:
        """The cell as the user sees it, such as B3. Both count from 1."""
        row, column = (column, row) if self.is_transposed else (row, column)
        return f"{column_letters(column)}{row}"


def n_filled(row: Sequence[str]) -> int:
    return len(row) - row.count("")


def typed_grid(
    name: str, title: str, values: Sequence[Sequence[object]], kind: Kind, decimal: str | None
) -> TextGrid:
    rows = [[cell_text(value, decimal) for value in row] for row in values]
    return TextGrid(name, title, rows, kind, values=values)


def cell_text(value: object, decimal: str | None = None) -> str:
    """A typed value as the text that a CSV file would hold."""
    if isinstance(value, str):
        # Half of a surrogate pair, which JSON and Python allow, could never be written out.
        return str(value) if value.isascii() else value.encode(errors="replace").decode()
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        text = repr(float(value)).removesuffix(".0").replace(".", decimal or ".")
        return "" if text == "nan" else text
    if value is None or type(value).__name__ in ("NAType", "NaTType"):  # pandas' gaps
        return ""
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    if hasattr(value, "tolist"):  # a numpy scalar or array
        return cell_text(value.tolist(), decimal)
    if hasattr(value, "to_list"):  # polars gives a list as a series
        return cell_text(value.to_list(), decimal)
    if isinstance(value, list | tuple | set | frozenset):
        parts = sorted(value, key=str) if isinstance(value, set | frozenset) else value
        plain = json.dumps([*parts], ensure_ascii=False, skipkeys=True, default=str)
        return cell_text(plain, decimal)
    return str(value)


def windowed(grid: TextGrid, options: ReadOptions) -> TextGrid:
    if options.range is not None:
        grid = cropped(grid, *spans(options.range))
    return _transposed(grid) if options.transpose else grid


def spans(text: str) -> tuple[range, range]:
    """The rows and columns, from 0, of A1:D20, of B:D or of 3:40."""
    corners = [_CORNER.fullmatch(part) for part in re.sub(r"[$ ]", "", text).upper().split(":")]
    if len(corners) == 2 and (first := corners[0]) and (last := corners[1]):
        rows = range(int(first[2] or 1) - 1, int(last[2] or _END))
        columns = range((column_number(first[1]) or 1) - 1, column_number(last[1]) or _END)
        if rows and columns:
            return rows, columns
    raise InputError(t("input.range", given=quoted(text)))


def cropped(grid: TextGrid, rows: range, columns: range) -> TextGrid:
    """What lies above and to the left is emptied, so that each cell keeps its address."""
    margin = [""] * min(columns.start, grid.width)

    def crop(whole: Sequence[Sequence[Any]]) -> list[Sequence[Any]]:
        return [
            [*margin, *row[columns.start : columns.stop]] if number in rows else []
            for number, row in enumerate(whole[: rows.stop])
        ]

    return replace(
        grid,
        rows=crop(grid.rows),
        values=crop(grid.values),
        kind="sheet" if grid.kind == "records" and rows.start else grid.kind,
        keys=0,
        covered={
            at: text for at, text in grid.covered.items() if at[0] in rows and at[1] in columns
        },
    )


def with_columns(grid: TextGrid, columns: Sequence[int]) -> TextGrid:
    """These alone, side by side."""
    moved = {column: number for number, column in enumerate(columns)}

    def taken(whole: Sequence[Sequence[Any]]) -> list[Sequence[Any]]:
        return [[row[column] for column in columns if column < len(row)] for row in whole]

    return replace(
        grid,
        rows=taken(grid.rows),
        values=taken(grid.values),
        covered={
            (at[0], moved[at[1]]): text for at, text in grid.covered.items() if at[1] in moved
        },
        hidden_columns=frozenset(moved[column] for column in grid.hidden_columns & {*moved}),
    )


def _transposed(grid: TextGrid) -> TextGrid:
    """Hidden columns are left out, as is a title or a footnote, which would become a column."""
    guard_size(grid.name, "cells", len(grid.rows) * grid.width, MAX_CELLS)
    wide = [n for n, row in enumerate(grid.rows) if n_filled(row) > 1] or [0]

    def turn(whole: Sequence[Sequence[Any]]) -> list[Sequence[Any]]:
        rows = [row if n >= wide[0] else () for n, row in enumerate(whole[: wide[-1] + 1])]
        columns: list[Sequence[Any]] = [
            () if number in grid.hidden_columns else column
            for number, column in enumerate(zip_longest(*rows, fillvalue=""))
        ]
        start = len(columns) - grid.keys  # a frame's index becomes the header
        return columns[start:] + columns[:start]

    return replace(
        grid,
        rows=turn(grid.rows),
        values=turn(grid.values),
        kind="sheet",
        keys=0,
        covered={(column, row): text for (row, column), text in grid.covered.items()},
        notes=(*grid.notes, *([t("read.note.hidden_turned")] if grid.hidden_columns else [])),
        hidden_rows=frozenset(),
        hidden_columns=frozenset(),
        is_transposed=True,
    )
