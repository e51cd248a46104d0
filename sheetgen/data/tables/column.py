"""A column of text that knows where each cell came from."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from sheetgen.data.cells import (
    NUMBER_GAPS,
    identity,
    listed,
    quoted,
    shown,
    tidy,
)
from sheetgen.data.formats.grid import TextGrid
from sheetgen.data.limits import MAX_CELL_TEXT
from sheetgen.data.model import Codes, Label, TextColumn
from sheetgen.locales import t

_TOP_CELLS = 30
_WHOLE_WITH_DECIMALS = re.compile(r"\A(\d+)[.,]0+\Z")


class DataColumn(Struct, frozen=True, eq=False, dict=True):
    """Every cell is text, "" when empty, whatever the format of the source."""

    header: str  # never empty, and unique in its table
    written: str  # the header as in the file, which may be neither
    position: int  # in the table, from 1
    cells: Sequence[str]
    grid: TextGrid
    rows: Sequence[int]  # each cell's row in the grid, from 1
    number: int  # the column in the grid, from 1
    decimal: str | None = None
    gaps: frozenset[Label] = frozenset()  # what --missing lists
    recode: Mapping[Label, str] = {}
    parts: tuple["DataColumn", ...] = ()  # the columns that were joined into this one

    @property
    def file(self) -> str:
        return self.grid.name

    @cached_property
    def spellings(self) -> Counter[str]:
        """How many cells hold each distinct text."""
        return Counter(self.cells)

    @cached_property
    def identities(self) -> dict[str, str | int | float]:
        """The label that each distinct text stands for."""
        return {text: identity(text, self.decimal) for text in self.spellings}

    @cached_property
    def is_numeric(self) -> bool:
        """By its first cells, which is quick."""
        top = (identity(text) for text in islice(filter(None, self.cells), _TOP_CELLS))
        kinds = [isinstance(x, str) for x in top if x not in NUMBER_GAPS and x not in self.gaps]
        return 2 * sum(kinds) < len(kinds)

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        """Each cell's number, or NaN."""
        if not self.decimal:
            with suppress(ValueError):
                return np.array(self.cells, np.float64)
        of_text = {k: np.nan if isinstance(v, str) else v for k, v in self.identities.items()}
        return np.fromiter(map(of_text.__getitem__, self.cells), np.float64, len(self.cells))

    @cached_property
    def keys(self) -> dict[str, str]:
        """The item that each distinct text names. Unlike labels, 1.1 and 1.10 are two items."""
        return {text: _WHOLE_WITH_DECIMALS.sub(r"\1", tidy(text)) for text in self.spellings}

    @cached_property
    def recoded(self) -> "DataColumn":
        """The column as labels, after --recode."""
        if not self.recode:
            return self
        new = {text: self.recode.get(value, text) for text, value in self.identities.items()}
        return replace(self, cells=list(map(new.__getitem__, self.cells)), recode={})

    def coded(self, codes: Mapping[str, int]) -> Codes:
        """Each cell's code, from the code of each distinct text."""
        return np.fromiter(map(codes.__getitem__, self.cells), np.int32, len(self.cells))

    def place(self, index: int) -> str:
        """The file, column and row of a cell, to start a message with."""
        row, grid = self.rows[index], self.grid
        if grid.place:
            return f"{grid.place(row)}, {quoted(self.header)}"
        key = "row" if grid.kind == "records" else "turned" if grid.is_transposed else "cell"
        fields = {"column": quoted(self.header), "row": row, "cell": grid.address(row, self.number)}
        return t(f"input.place.{key}", file=self.file, **fields)

    def place_of(self, text: str) -> str:
        """The place of the first cell that holds `text`."""
        return self.place(self.cells.index(text))

    def as_text(self, notes: list[str], indices: Iterable[int | None] | None = None) -> TextColumn:
        """The column, or its cells at `indices`, to be shown. Text that is cut goes in `notes`."""
        if indices is None:
            return text_column(self.header, self.cells, notes)
        return text_column(
            self.header, ["" if i is None else self.cells[i] for i in indices], notes
        )


def text_column(header: str, cells: Sequence[str], notes: list[str]) -> TextColumn:
    """Cells to be shown. Text too long for a spreadsheet is cut, and `notes` says so."""
    # Excel counts an emoji as two characters.
    if max(map(len, cells), default=0) * 2 > MAX_CELL_TEXT:
        whole, cells = cells, list(map(_fitted, cells))
        if cut := [text for text, fitted in zip(whole, cells, strict=True) if text != fitted]:
            fields = {"name": quoted(header), "texts": listed(cut, 3), "limit": MAX_CELL_TEXT}
            notes.append(t("input.note.cut", **fields))
    are_words = min(cells, default="") >= "A"  # so none is empty or a number
    return TextColumn(header, list(cells if are_words else map(shown, cells)))


def _fitted(text: str) -> str:
    units = text.encode("utf-16-le")
    if len(units) <= 2 * MAX_CELL_TEXT:
        return text
    return units[: 2 * (MAX_CELL_TEXT - 1)].decode("utf-16-le", errors="ignore") + "…"


def joined(parts: Sequence[DataColumn]) -> DataColumn:
    """One column that names the items which these name together."""
    keys = zip(*(map(part.keys.__getitem__, part.cells) for part in parts), strict=True)
    header = " · ".join(part.header for part in parts)
    cells = [" · ".join(key) if any(key) else "" for key in keys]
    return replace(parts[0], header=header, written=header, cells=cells, parts=tuple(parts))
