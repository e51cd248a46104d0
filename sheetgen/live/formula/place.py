"""Where a block lies on a sheet."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from sheetgen.live.formula.expression import Axis
from sheetgen.live.references import Area, Position


class Place(Struct, frozen=True):
    """Rows and columns count from 1."""

    sheet: str
    row: int
    column: int
    down: Axis | None = None
    across: Axis | None = None
    each: Axis | None = None  # the whole rectangle repeats, `stride` rows lower each time
    stride: int = 0
    pinned: bool = False  # its rows may be sorted, and must go on pointing at the same rows

    @property
    def axes(self) -> tuple[Axis, ...]:
        """In reading order: rectangle, row, column."""
        return tuple(filter(None, (self.each, self.down, self.across)))

    @property
    def shape(self) -> tuple[int, int, int]:
        each, down, across = self.each, self.down, self.across
        return each.size if each else 1, down.size if down else 1, across.size if across else 1

    def step(self, axis: Axis) -> tuple[int, int]:
        """The rows and columns between neighbours along `axis`."""
        return {self.each: (self.stride, 0), self.down: (1, 0), self.across: (0, 1)}[axis]

    def at(self, axis: Axis, position: int) -> "Place":
        """The cells at one position of `axis`."""
        down, across = self.step(axis)
        gone = {side: None for side in ("each", "down", "across") if getattr(self, side) is axis}
        return replace(
            self, row=self.row + position * down, column=self.column + position * across, **gone
        )

    def rows(self) -> NDArray[np.intp]:
        """Of all the rectangles."""
        count, height, _ = self.shape
        rows = np.arange(self.row, self.row + height)
        return rows if count == 1 else np.add.outer(np.arange(count) * self.stride, rows).ravel()

    def areas(self) -> Iterator[Area]:
        count, height, width = self.shape
        for number in range(count):
            top = self.row + number * self.stride
            yield Area(self.sheet, top, self.column, top + height - 1, self.column + width - 1)

    def positions(self) -> Iterator[Position]:
        """In reading order."""
        return chain.from_iterable(area.positions() for area in self.areas())
