"""The XML of a sheet's cells, made many cells at a time.

A block knows its formula's pattern and all its values, so a cell costs one join of ready-made
pieces, and each distinct value is spelt once.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from sheetgen.live import limits
from sheetgen.live.formula.cells import mapped
from sheetgen.live.formula.pattern import CELLS_AT_A_TIME, Pattern, Piece
from sheetgen.live.limits import LimitError
from sheetgen.live.references import Area, column_letters

_NOT_XML = "\x00-\x08\x0b-\x1f\ufffe\uffff"
# They are written _x000D_, and so is the underscore of a text that would then read as one.
# LibreOffice reads shorter codes too, as in img_x1_0.
_CODED = re.compile(f"[{_NOT_XML}]|_(?=x[0-9A-Fa-f]{{1,4}}[_{_NOT_XML}])")
_POINTS_A_PIXEL = 0.75


class Fill(Struct, frozen=True):
    """Cells of one look, in neighbouring columns. Later fills overwrite earlier ones."""

    rows: NDArray[np.intp]  # rising, from 1
    left: int
    look: Hashable
    values: NDArray[Any]  # by row and column: numbers, texts and None, or else only truth values
    formulas: Pattern | None = None  # without their =
    array: Area | None = None  # the cells over which its one formula spreads

    @property
    def right(self) -> int:
        return self.left + int(self.values.shape[1]) - 1


class SheetData(Struct, frozen=True):
    name: str
    fills: Sequence[Fill]
    heights: Mapping[int, int] = {}  # in pixels, by row
    usual_height: int | None = None

    def extent(self) -> Area:
        bottom = max((int(fill.rows[-1]) for fill in self.fills), default=1)
        right = max((fill.right for fill in self.fills), default=1)
        if bottom > limits.ROWS or right > limits.COLUMNS:
            raise LimitError("large_sheet", self.name)
        return Area("", 1, 1, bottom, right)


class CellWriter:
    """Of one workbook, whose sheets share their texts and their styles."""

    def __init__(self, styles: Mapping[Hashable, int]) -> None:
        self._styles = styles
        self._strings: dict[str, int] = {}

    def rows(self, sheet: SheetData, advance: Callable[[int], None]) -> Iterator[str]:
        """What goes inside <sheetData>, in parts."""
        extent = sheet.extent()
        step = CELLS_AT_A_TIME // extent.right + 1
        parts: dict[int, list[Fill]] = defaultdict(list)
        for fill in sheet.fills:
            for part in range(int(fill.rows[0] - 1) // step, int(fill.rows[-1] - 1) // step + 1):
                parts[part].append(fill)
        height = cache(_height)
        for part, fills in sorted(parts.items()):
            rows = range(part * step + 1, min((part + 1) * step, extent.bottom) + 1)
            table = np.full((len(rows), extent.right + 2), "", dtype=object)
            table[:, 0] = [
                f'<row r="{row}{height(sheet.heights.get(row, sheet.usual_height))}' for row in rows
            ]
            table[:, -1] = "</row>"
            advance(self._fill_in(table, rows, fills, sheet.name))
            yield "".join(table.ravel().tolist())

    def shared_strings(self) -> Iterator[str]:
        """What goes inside <sst>, once all the sheets are written."""
        for text in map(_text, self._strings):
            yield f"<si><t{_space(text)}>{text}</t></si>"

    def _fill_in(self, table: NDArray[Any], rows: range, fills: list[Fill], sheet: str) -> int:
        given, written = partial(self._given, sheet), 0
        letters = np.array([[*map(column_letters, range(table.shape[1]))]], dtype=object)
        for fill in fills:
            style = '"' if fill.look is None else f'" s="{self._styles[fill.look]}"'
            spell: Callable[[Any], str] = _truth if fill.values.dtype == bool else given
            if fill.values.size == 1 and not fill.formulas:  # most fills of a small book
                row = fill.rows.item()
                cell = f'<c r="{column_letters(fill.left)}{row}{style}{spell(fill.values.item())}'
                table[row - rows.start, fill.left] = cell
                written += 1
                continue
            start, stop = fill.rows.searchsorted((rows.start, rows.stop)).tolist()
            if start == stop:
                continue
            numbers, values = fill.rows[start:stop], fill.values[start:stop]
            pieces: list[Piece] = [
                '<c r="',
                letters[:, fill.left : fill.right + 1],
                numbers[:, None],
                style,
            ]
            if fill.formulas:
                pieces.append(_spelt(_kind, values) if values.dtype == object else "")
                pieces.append(f'><f t="array" ref="{fill.array}">' if fill.array else "><f>")
                pieces += fill.formulas.rows(start, stop).respelt(_markup)
                pieces.append(_spelt(_result, values))
            else:
                pieces.append(_spelt(spell, values))
            cells = np.fromiter(Pattern(pieces, *values.shape).texts(), object, values.size)
            table[numbers - rows.start, fill.left : fill.right + 1] = cells.reshape(values.shape)
            written += values.size
        return written

    def _given(self, sheet: str, value: float | str | None) -> str:
        if value is None:
            return "/>"
        if not isinstance(value, str):
            return f"><v>{_number(value)}</v></c>"
        if limits.is_too_long(value):
            raise LimitError("long_text", sheet)
        return f' t="s"><v>{self._strings.setdefault(value, len(self._strings))}</v></c>'


def _spelt(spell: Callable[[Any], str], values: NDArray[Any]) -> Piece:
    return spell(values.item()) if values.size == 1 else mapped(spell, values)


def _height(pixels: int | None) -> str:
    return '">' if pixels is None else f'" ht="{pixels * _POINTS_A_PIXEL:g}" customHeight="1">'


def _truth(value: bool) -> str:
    return f' t="b"><v>{value:d}</v></c>'


def _kind(value: float | str) -> str:
    return ' t="str"' if isinstance(value, str) else ""


def _result(value: float | str) -> str:
    if isinstance(value, str):
        return f"</f><v{_space(value)}>{_text(value)}</v></c>"
    return f"</f><v>{_number(value)}</v></c>"


def _space(text: str) -> str:
    """Without it, programs drop the spaces around a text."""
    return ' xml:space="preserve"' if text != text.strip() else ""


def _number(value: float) -> str:
    """The fewest digits that read back as the same float."""
    return repr(value + 0.0).removesuffix(".0")


def _text(text: str) -> str:
    if "_x" in text or not text.isprintable():
        text = _CODED.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
    return _markup(text)


def _markup(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
