"""Rows of text as a source gives them, before the header is found."""

import datetime
import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from sheetgen.live.references import column_letters

Kind = Literal["delimited", "sheet", "records"]  # records: the first row is surely the header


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

    def address(self, row: int, column: int) -> str:
        """The cell as the user sees it, such as B3. Both count from 1."""
        row, column = (column, row) if self.is_transposed else (row, column)
        return f"{column_letters(column)}{row}"


def typed_grid(
    name: str, title: str, values: Sequence[Sequence[object]], kind: Kind, decimal: str | None
) -> TextGrid:
    rows = [[cell_text(value, decimal) for value in row] for row in values]
    return TextGrid(name, title, rows, kind, values=values)


def cell_text(value: object, decimal: str | None) -> str:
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
