"""The text of a block's formulas. `$` follows from the axes, so that they fill across and down."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from sheetgen.live import limits
from sheetgen.live.formula.cells import each
from sheetgen.live.formula.columns import Below, Frequency, Running
from sheetgen.live.formula.expression import (
    Axis,
    Block,
    Call,
    Cases,
    Constant,
    Dim,
    Expr,
    FormulaError,
    Operation,
    Ref,
    Source,
    Span,
    align,
    free_axes,
    let,
    spans,
    union,
)
from sheetgen.live.formula.operators import JOIN
from sheetgen.live.formula.pattern import Pattern, Piece
from sheetgen.live.formula.place import Place
from sheetgen.live.formula.signatures import Takes
from sheetgen.live.formula.trees import parts
from sheetgen.live.formula.tripwire import Tripwire
from sheetgen.live.limits import LimitError
from sheetgen.live.references import Area, column_letters, sheet_prefix

_LONGEST_LITERAL = 250  # Excel allows 255 characters between quotes


class _Corners(NamedTuple):
    """Of the cell or range that a reference means, as arrays over its free axes."""

    top: NDArray[np.intp]
    left: NDArray[np.intp]
    bottom: NDArray[np.intp]
    right: NDArray[np.intp]


class Printer(Struct, frozen=True):
    places: Mapping[Block, Place]
    # For conditional formats, which reach another sheet only through the name of a whole range.
    names: Mapping[Block, str] | None = None
    steady: Collection[str] = ()  # sheets whose formulas do not follow a cell that is cut

    def formulas(self, expr: Expr, here: Place) -> NDArray[Any]:
        """The formula of each cell of `here`, in an array that follows `here.axes`."""
        arrays = [
            np.array([f"={text}" for text in pattern], object).reshape([a.size for a in part.axes])
            for part, pattern in self.patterns(expr, here)
        ]
        return (
            np.stack(arrays, here.axes.index(expr.axis)) if isinstance(expr, Cases) else arrays[0]
        )

    def patterns(self, expr: Expr, here: Place) -> Iterator[tuple[Place, Pattern]]:
        """The parts of `here` whose formulas differ only by their references, without the =."""
        if isinstance(expr, Cases):
            for number, option in enumerate(expr.options):
                yield _pattern(self._pieces(option, here), here, {expr.axis: number})
        elif isinstance(expr, Running):
            itself = let("running sum", expr)
            printer = replace(self, places={**self.places, itself: here})
            yield from printer.patterns(expr.step(itself), here)
        else:
            yield _pattern(self._pieces(expr, here), here, {})

    def corner_formulas(self, expr: Expr, here: Place) -> list[str]:
        """The formula of the first cell of each rectangle, which is all that a rule needs."""
        corner = {axis: 0 for axis in (here.down, here.across) if axis}
        return [f"={text}" for text in _pattern(self._pieces(expr, here), here, corner)[1]]

    def place_of(self, block: Block) -> Place:
        if block not in self.places:
            raise LookupError(f"a formula needs {block.name}, which is on no sheet")
        return self.places[block]

    def areas(self, source: Source, axes: Sequence[Axis] | None = None) -> list[Area]:
        """The cell or range that `source` means at each position of `axes`, by default its own."""
        ref, axes = source.ref, free_axes(source.dims) if axes is None else axes
        shape, sheet = [axis.size for axis in axes], self.place_of(ref.block).sheet
        corners = self.corners(ref, axes)
        if not axes:
            return [Area(sheet, *map(int, corners))]
        zeros = np.zeros(shape, np.intp)
        sides = ((side + zeros).ravel().tolist() for side in corners)
        return [Area(sheet, *found) for found in zip(*sides, strict=True)]

    def corners(self, ref: Ref, axes: Sequence[Axis]) -> _Corners:
        """Kept with the reference, which many formulas share."""
        known: dict[object, _Corners] = vars(ref).setdefault("corners", {})
        if found := known.get(key := (self.place_of(ref.block), *axes)):
            return found
        rows, columns = self.positions(ref, axes)
        spanned = rows.ndim - len(axes)
        first: Any = (..., *[0] * spanned)
        last: Any = (..., *[-1] * spanned)
        sides = (rows[first], columns[first], rows[last], columns[last])
        return known.setdefault(key, _Corners(*map(np.array, sides)))

    def positions(self, ref: Ref, axes: Sequence[Axis]) -> tuple[NDArray[np.intp], ...]:
        """The rows and the columns of its cells, over `axes` and then its spans."""
        place, dims = self.place_of(ref.block), union([axes, spans(ref)])
        rows, columns = (np.array(start, ndmin=len(dims)) for start in (place.row, place.column))
        for axis, part in zip(ref.block.axes, ref.indexes, strict=True):
            positions = align(part.positions, part.dims, dims)
            if axis is place.across:
                columns = columns + positions
            else:
                rows = rows + positions * place.step(axis)[0]
        return np.asarray(rows), np.asarray(columns)

    def _pieces(self, expr: Expr, here: Place, precedence: int = 0) -> Sequence[Piece]:
        match expr:
            case Source() | Below():
                return [*self._reference(expr.ref, here)]
            case Operation(operator, left, right):
                pieces = [*self._pieces(left, here, operator.precedence), operator.symbol]
                pieces += self._pieces(right, here, operator.precedence + 1)
                return ["(", *pieces, ")"] if operator.precedence < precedence else pieces
            case Constant(value):
                return [self._constant(value, precedence)]
            case Call(function):
                return self._call(function.name, [*self._arguments(expr)], here)
            case Frequency(data, bins, along):
                counts = self._call("FREQUENCY", [data, bins], here)
                if isinstance(along, Axis):  # with no number to count, LibreOffice gives an error
                    return self._call("IFERROR", [Tripwire(counts), Constant(0)], here)
                return counts
            case Tripwire(own):
                return own
        raise TypeError(f"cannot print {expr!r} inside a formula")

    def _call(self, name: str, arguments: Sequence[Expr], here: Place) -> list[Piece]:
        if len(arguments) > limits.ARGUMENTS:
            raise LimitError("long_formula", here.sheet)
        pieces: list[Piece] = []
        for argument in arguments:
            pieces += ["," if pieces else f"{name}(", *self._pieces(argument, here)]
        return [*pieces, ")"]

    def _constant(self, value: float | str, precedence: int) -> str:
        if not isinstance(value, str):
            return f"{value:.15g}".upper()
        starts = range(0, len(value) or 1, _LONGEST_LITERAL)
        texts = [value[start : start + _LONGEST_LITERAL].replace('"', '""') for start in starts]
        text = "&".join(f'"{part}"' for part in texts)
        return f"({text})" if len(texts) > 1 and precedence > JOIN.precedence else text

    def _arguments(self, call: Call) -> Iterator[Expr]:
        is_list = Takes.LIST in call.function.takes
        if call.function.consumes and not is_list:
            self._check_directions(call)
        for argument in call.arguments:
            if is_list and isinstance(argument, Ref) and not self._is_rectangle(argument):
                yield from argument.cells()  # a diagonal, say
            else:
                yield argument

    def _check_directions(self, call: Call) -> None:
        """numpy pairs cells by their axes, and a spreadsheet by their rows and columns."""
        directions: dict[Dim, bool] = {}
        spanned: dict[bool, Dim] = {}
        for ref in _ranges(call.arguments):
            for span in (span for span in spans(ref) if span.size > 1):
                across = self._moves(ref, span, across=True)
                if across and Takes.COLUMN in call.function.takes:
                    raise FormulaError(f"{ref.block.name} is no column")
                lie = directions.setdefault(span, across), spanned.setdefault(across, span)
                if lie != (across, span):
                    raise FormulaError(f"{ref.block.name} lies across the other ranges of its call")

    def _is_rectangle(self, ref: Ref) -> bool:
        repeated = self.place_of(ref.block).each
        return ref.is_range and not any(
            axis is repeated and any(isinstance(dim, Span) and dim.size > 1 for dim in part.dims)
            for axis, part in zip(ref.block.axes, ref.indexes, strict=True)
        )

    def _moves(self, ref: Ref, dim: Dim, *, across: bool) -> bool:
        """Whether the column (or else the row) of `ref` changes along `dim`."""
        place = self.place_of(ref.block)
        return any(
            dim in part.dims and (axis is place.across) == across
            for axis, part in zip(ref.block.axes, ref.indexes, strict=True)
        )

    def _is_steadied(self, ref: Ref, here: Place) -> bool:
        """Whether `ref` is a given cell of another sheet, in the formula's own row of a table."""
        if here.sheet not in self.steady or spans(ref) or isinstance(ref.block.content, Expr):
            return False
        place = self.place_of(ref.block)
        is_own_row = here.down is not None and here.down is place.down and here.down in ref.dims
        return is_own_row and place.sheet != here.sheet and place.column > 1 and not place.each

    def _reference(self, ref: Ref, here: Place) -> Iterator[Piece]:
        ranged = bool(spans(ref))
        if ranged and self.names and ref.block in self.names and len(spans(ref)) == len(ref.dims):
            yield self.names[ref.block]
            return
        if ranged and not self._is_rectangle(ref):
            raise FormulaError(f"the cells of {ref.block.name} make no range")
        if self._is_steadied(ref, here):
            # The row is told by the table's first column, which nobody cuts.
            place = self.place_of(ref.block)
            assert here.down
            first = f"ROW({sheet_prefix(place.sheet)}$A"
            yield "INDEX("
            yield from self._reference(ref.over(here.down), here)
            yield from (f",{first}", self.corners(ref, here.axes).top, ")-")
            yield f"{first}${place.row - 1}))"
            return
        fixed_row = here.down is not None and not self._moves(ref, here.down, across=False)
        fixed_column = here.across and not self._moves(ref, here.across, across=True)
        if (sheet := self.place_of(ref.block).sheet) != here.sheet:
            if self.names is not None:
                raise FormulaError(f"a highlight on {here.sheet} reads {ref.block.name} of {sheet}")
            fixed_row = fixed_row or here.pinned
            yield sheet_prefix(sheet)
        top, left, bottom, right = self.corners(ref, here.axes)
        for number, (rows, columns) in enumerate([(top, left), (bottom, right)][: 1 + ranged]):
            opening, anchor = ":" * number + "$" * bool(fixed_column), "$" * bool(fixed_row)
            if columns.size == 1:
                yield f"{opening}{column_letters(columns.item())}{anchor}"
            else:
                yield from (opening, each(column_letters, columns), anchor)
            yield str(rows.item()) if rows.size == 1 else rows


def _pattern(
    pieces: Iterable[Piece], here: Place, fixed: Mapping[Axis, int]
) -> tuple[Place, Pattern]:
    """From pieces over the axes of `here`, for the part of it at the `fixed` positions."""
    part = here
    for axis, position in fixed.items():
        part = part.at(axis, position)
    count, height, width = part.shape

    def by_row_and_column(piece: NDArray[Any]) -> NDArray[Any]:
        sizes = dict(zip(here.axes, piece.shape, strict=True))
        piece = piece[
            *(min(fixed[a], sizes[a] - 1) if a in fixed else slice(None) for a in sizes), ...
        ]
        piece = piece.reshape([sizes[a] if a else 1 for a in (part.each, part.down, part.across)])
        if count > 1 and piece.shape[:2] != (1, 1):
            piece = piece.repeat(count // len(piece), 0).repeat(height // piece.shape[1], 1)
        return piece.reshape(-1, piece.shape[2])

    flat = [piece if isinstance(piece, str) else by_row_and_column(piece) for piece in pieces]
    return part, Pattern(flat, count * height, width)


def _ranges(exprs: Sequence[Expr]) -> Iterator[Ref]:
    for expr in filter(spans, exprs):
        if isinstance(expr, Ref):
            yield expr
        elif not isinstance(expr, Frequency):  # whose data and bins need not line up
            yield from _ranges(parts(expr))
