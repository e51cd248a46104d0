"""The formulas of a workbook's cells, and their values, whoever computed them."""

import math
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import chain, compress

from msgspec import Struct

from sheetgen.live.references import Area, Position


class Formulas(Mapping[Position, str]):
    """Those of a sheet, each with its leading =. Lists by column are far quicker than a dict."""

    def __init__(
        self, rows: Sequence[int] = (), columns: Sequence[int] = (), texts: Sequence[str] = ()
    ) -> None:
        self._rows, self._columns, self._texts = rows, columns, texts
        height = max(rows, default=1)
        self._grid = grid = {column: [""] * (height + 1) for column in set(columns)}
        for row, column, text in zip(rows, columns, texts, strict=True):
            grid[column][row] = text
        self.extent = height, max(grid, default=1)  # the last row and the last column

    def at(self, row: int, column: int) -> str | None:
        texts = self._grid.get(column)
        return texts[row] or None if texts and 0 < row < len(texts) else None

    def __getitem__(self, cell: Position) -> str:
        if formula := self.at(*cell):
            return formula
        raise KeyError(cell)

    def __iter__(self) -> Iterator[Position]:
        """In the order of the file."""
        return zip(self._rows, self._columns, strict=True)

    def __len__(self) -> int:
        return len(self._rows)

    def down(self, column: int, rows: range) -> list[str]:
        """An empty text stands for a cell with no formula."""
        found = self._grid.get(column, [])[rows.start : rows.stop]
        return found + [""] * (len(rows) - len(found))

    def inside(self, area: Area) -> Iterator[Position]:
        for column in filter(area.columns.__contains__, self._grid):
            texts = self._grid[column][area.top : area.bottom + 1]
            yield from ((row, column) for row in compress(area.rows, texts))

    def outside(self, areas: Iterable[Area]) -> Iterator[Position]:
        left = {column: texts.copy() for column, texts in self._grid.items()}
        for area in areas:
            for column in left.keys() & area.columns:
                left[column][area.top : area.bottom + 1] = [""] * len(area.rows)
        for column, texts in left.items():
            yield from ((row, column) for row in compress(range(len(texts)), texts))

    def without(self, rows: Mapping[int, Container[int]]) -> list[str]:
        """All the formulas in order, with an empty text in those rows of each column."""
        cells = zip(self._rows, self._columns, self._texts, strict=True)
        return ["" if row in rows.get(column, ()) else text for row, column, text in cells]

    def containing(self, text: str) -> Iterator[Position]:
        return compress(self, [text in formula for formula in self._texts])


class ErrorValue(Struct, frozen=True):
    """An error such as #DIV/0!, as opposed to a text that spells one."""

    code: str

    def __str__(self) -> str:
        return self.code


Value = float | str | bool | ErrorValue | None


class CellValues(Struct, frozen=True):
    sheets: Mapping[str, Sequence[Sequence[Value]]]  # each sheet's rows, from A1

    def at(self, sheet: str, row: int, column: int) -> Value:
        try:
            return self.sheets[sheet][row - 1][column - 1]
        except LookupError:
            return None

    def within(self, area: Area) -> list[Value]:
        """Row by row."""
        return [self.at(*cell) for cell in area.cells()]

    def __getitem__(self, reference: str) -> Value:
        """The value of one cell, such as `Summary!B4`."""
        (value,) = self.within(Area.parse(reference))
        return value


def as_text(value: Value) -> str:
    """A number as a cell shows it."""
    return "" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)


def same_value(one: Value, other: Value) -> bool:
    """Equal but for rounding. A file does not tell an empty text from no value."""
    if isinstance(one, int | float) and isinstance(other, int | float):
        return math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-12)
    return one == other or {one, other} == {None, ""}


def joined(shape: Iterable[str], references: Iterable[str]) -> str:
    """The formula that `split_formula` took apart."""
    return "".join(chain.from_iterable(zip(shape, [*references, ""], strict=True)))
