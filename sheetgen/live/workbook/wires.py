"""Tripwires on single input cells, each of which is 0 while its cell lies where it did.

A formula that points at one cell follows it in a cut, so such a cell needs a wire unless a folded
twin stands guard. And in undoing a paste, LibreOffice forgets to restore the formulas of other
sheets that lie at the address of the pasted cells. So a formula with no twin has wires at its own
address, which are forgotten with it, and stay at 1.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import repeat, starmap

import numpy as np
from numpy.typing import NDArray

from sheetgen.live.formula.columns import Frequency
from sheetgen.live.formula.expression import Axis, Block, Cases, Expr, Ref, free_axes, let
from sheetgen.live.formula.place import Place
from sheetgen.live.formula.printer import Printer
from sheetgen.live.formula.trees import cells_read, references, runs_along
from sheetgen.live.formula.tripwire import Tripwire, stacked
from sheetgen.live.references import Area, column_letters, sheet_prefix
from sheetgen.live.workbook.layout import Patch
from sheetgen.live.workbook.spec import Role, Row
from sheetgen.live.workbook.tables import count
from sheetgen.live.workbook.twins import Twins

_FEW_ROWS = 50  # a wire for each is then cheaper than a checksum
_A_ROW = 1_000  # a cell's place is one number: so many times its row, plus its column
_WIRES_A_FORMULA = 120
_MARGIN = 20  # rows and columns past twice the table's extent, beyond which no one pastes

_Wire = tuple[int, ...]  # its own row and column, and those of its cell


class Wires:
    def __init__(self, patches: Sequence[Patch], printer: Printer, twins: Twins, top: int) -> None:
        """`top` is the first free row of their sheet."""
        # Those that no lock keeps from being cut.
        movable = {p.block: p for p in patches if _is_input(p) or p.place.sheet in twins.sortable}
        followed: dict[Block, set[tuple[int, ...]]] = defaultdict(set)
        mirrors: dict[Block, set[_Wire]] = defaultdict(set)
        for patch in (p for p in patches if any(c.block in movable for c in cells_read(p.block))):
            # A list that users sort feeds nothing, and follows a cut with what is folded.
            is_guarded = patch.block in twins.folded or (patch.place.pinned and twins.folded)
            for cells, place in _reads(patch):
                if cells.block not in movable:
                    continue
                read = movable[cells.block]
                if _is_input(read) and not (is_guarded or runs_along(cells, read.place.down)):
                    followed[cells.block].update(_ends(cells, printer))
                if patch.block in twins.left_out:
                    mirrors[cells.block].update(_mirrors(cells, place, printer))

        self.wired: set[Block] = set()  # the inputs that have one in each row
        self.terms: list[str] = []  # those that may lie anywhere
        by_column: dict[int, dict[int, list[str]]] = defaultdict(dict)
        headings = []
        for patch in (p for block, p in movable.items() if followed[block] or mirrors[block]):
            place, found = patch.place, followed[patch.block]
            # Cells may move with their heading, as when a row is inserted above it.
            heading = _moved(place.sheet, "", place.row - bool(place.down), place.column)
            headings.append(count(let("heading", Tripwire([heading]))))
            moved = cache(partial(_moved, place.sheet, f"-{Area.of(('', top, len(headings)))}"))
            if len(rows := place.rows().tolist()) <= _FEW_ROWS:
                found = {(row, column) for column in {cell[1] for cell in found} for row in rows}
            if len({row for row, _ in found}) == len(rows):
                self.wired.add(patch.block)
            for row, column, *cell in sorted(mirrors[patch.block]):
                terms = by_column[column].setdefault(max(row, top + 1), [])
                if len(terms) < _WIRES_A_FORMULA:
                    terms.append(moved(*cell))
                    found.discard((*cell,))
            self.terms += starmap(moved, sorted(found))
        self.rows = [Row(headings or [None]), *_bands(by_column, top + 1)]  # from `top` down

    def mirrors(self) -> list[Block]:
        cells = (cell for row in self.rows[1:] for cell in row.cells if cell)
        return [cell.content for cell in cells if isinstance(cell.content, Block)]


def _bands(by_column: Mapping[int, Mapping[int, Sequence[str]]], start: int) -> Iterator[Row]:
    """Each goes down to the end of another column."""
    ends = {column: max(terms) + 1 for column, terms in by_column.items()}
    for end in sorted({*ends.values()}):
        along, cells = Axis("row", end - start), {}
        for column in (column for column in ends if ends[column] >= end):
            terms = (by_column[column].get(row, ["0"]) for row in range(start, end))
            cells[column] = count(stacked(terms, along))
        yield Row([*map(cells.get, range(1, max(cells) + 1))], along)
        start = end


def _is_input(patch: Patch) -> bool:
    """Headers too, which users may retype."""
    is_header = patch.cell.role is Role.HEADING and not isinstance(patch.block.content, Expr)
    return is_header or patch.cell.role is Role.INPUT


def _moved(sheet: str, less: str, row: int, column: int) -> str:
    cell = f"{sheet_prefix(sheet)}{column_letters(column)}{row}"
    return f"ROW({cell})*{_A_ROW}+COLUMN({cell})-{row * _A_ROW + column}{less}"


def _ends(cells: Ref, printer: Printer) -> Iterator[tuple[int, ...]]:
    """The first and the last cell of each range that it means."""
    top, left, bottom, right = printer.corners(cells, free_axes(cells.dims))
    yield from _zipped(top, left)
    yield from _zipped(bottom, right)


def _reads(patch: Patch) -> Iterator[tuple[Ref, Place]]:
    """Each reference of its formulas, and where those that have it lie."""
    content, place = patch.block.content, patch.place
    match content:
        case Cases(axis, options):
            for number, option in enumerate(options):
                for cells in references(option):
                    at = cells.at(axis, number).ref if axis in cells.dims else cells
                    yield at, place.at(axis, number)
        case Frequency():  # only its first cell holds the formula
            yield from zip(references(content), repeat(Place(place.sheet, place.row, place.column)))
        case Expr():
            yield from zip(references(content), repeat(place))


def _mirrors(cells: Ref, reader: Place, printer: Printer) -> Iterator[tuple[int, ...]]:
    """A cut takes a range along only if it takes its first cell too."""
    shape = [axis.size for axis in reader.axes]
    corner = (np.broadcast_to(side, shape) for side in printer.corners(cells, reader.axes)[:2])
    columns = reader.column + np.arange(reader.shape[2])
    own = np.broadcast_arrays(reader.rows()[:, None], columns)
    sides = [side.ravel() for side in (*own, *corner)]
    *_, table = printer.places[cells.block].areas()
    is_near = (sides[0] <= 2 * table.bottom + _MARGIN) & (sides[1] <= 2 * table.right + _MARGIN)
    return _zipped(*(side[is_near] for side in sides))


def _zipped(*sides: NDArray[np.intp]) -> Iterator[tuple[int, ...]]:
    return zip(*(side.ravel().tolist() for side in np.broadcast_arrays(*sides)), strict=True)
