"""Formulas that notice the edits which make other formulas read the wrong cells.

Typing, clearing, copying and sorting leave references alone. Cutting, dragging, shifting,
inserting and deleting move some and not others: one that points at a cell follows it, while a
range around that cell stays. A tripwire points at the same cells in the same way, so it is moved
alike, and it says where it now points. All of them follow from the layout, whatever the analysis.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, groupby, pairwise
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from sheetgen.live.formula.expression import (
    Axis,
    Block,
    Constant,
    Operation,
    Ref,
    Source,
    Span,
    let,
)
from sheetgen.live.formula.operators import JOIN
from sheetgen.live.formula.pattern import Piece
from sheetgen.live.formula.place import Place
from sheetgen.live.formula.printer import Printer
from sheetgen.live.formula.trees import cells_read
from sheetgen.live.formula.tripwire import REFERENCES, Tripwire, listed
from sheetgen.live.references import Area, column_letters, sheet_prefix
from sheetgen.live.workbook.layout import Patch
from sheetgen.live.workbook.spec import Role
from sheetgen.live.workbook.strays import strays
from sheetgen.live.workbook.twins import Twins, is_working

T = TypeVar("T")

_FEW_ROWS = 50  # a tripwire for each is then cheaper than a checksum


class RowWires(NamedTuple):
    """Formulas for each row of a table of inputs, and where on their sheet they are best placed."""

    along: Axis
    by_column: dict[int, Block]
    top: int


class _Strip(NamedTuple):
    """Columns of inputs, each row of which has a tripwire."""

    cells: Area
    heading: Area
    is_read_abroad: bool = False  # cell by cell, from another sheet


class Tripwires:
    """Each method gives blocks of one column, whose sum is 0 until that kind of edit is made."""

    def __init__(self, patches: Sequence[Patch], printer: Printer, twins: Twins) -> None:
        self._patches, self._printer, self._twins = patches, printer, twins
        # Input blocks side by side, with a row for each of the same things, make a table.
        self._tables: dict[tuple[str, int, Axis | None], list[Patch]] = defaultdict(list)
        self._by_row: dict[Block, list[tuple[Place, Ref]]] = {}  # what reads its rows, and how
        for patch in self._patches:
            if patch.cell.role is Role.INPUT:
                self._tables[_rows_of(patch)].append(patch)
                self._by_row[patch.block] = []
        # These may be sorted, as may what a drop-down offers.
        offered = {patch.cell.choices.ref.block for patch in patches if patch.cell.choices}
        self._lists = {*self._tables, *(_rows_of(p) for p in patches if p.block in offered)}
        # A table of items is the kind that has watched cells below it.
        watched = {patch.place.sheet for patch in self._patches if patch.cell.role is Role.UNSEEN}
        self._of_items = {rows: own for rows, own in self._tables.items() if rows[0] in watched}
        # Its rows may come and go, unless another table has a row for each of them.
        self._elastic = {rows: next(own[0].place.areas()) for rows, own in self._of_items.items()}
        for patch in self._patches:
            for cells in cells_read(patch.block):
                place = printer.places[cells.block]
                if (place.sheet, place.row) != _rows_of(patch)[:2] and not _spans(
                    cells, place.down
                ):
                    self._elastic.pop((place.sheet, place.row, place.down), None)
                if _rows_of(patch) in self._of_items and self._is_unsortable(patch.place, cells):
                    raise ValueError(f"a sort would carry {patch.block.name}'s references along")
                down = cells.block in self._by_row and place.down
                # A list that users sort feeds nothing, and follows a cut with what is folded.
                is_watched = patch.block in twins.folded or (patch.place.pinned and twins.folded)
                if down and not _spans(cells, down) and not is_watched:
                    self._by_row[cells.block].append((patch.place, cells))

    def rows_moved(self) -> list[RowWires]:
        """An input that a formula follows is no longer in its row and under its heading."""
        return [*chain(*map(self._rows, self._tables.values()))]

    def read_by_column(self) -> list[Patch]:
        """The inputs with no tripwire in each row, and no formula that a shift would move."""
        beside = {_rows_of(patch) for patch in self._patches if is_working(patch)}
        tables = (own for rows, own in self._tables.items() if rows not in beside)
        inputs = (patch for table in tables for patch in table if patch.place.down)
        return [patch for patch in inputs if len(self._rows_read([patch])) < patch.place.shape[1]]

    def ranges_moved(self) -> list[Block]:
        """A whole column or table of inputs has left its heading, or has another size."""
        tables = self._tables.values()
        return listed(chain(*map(self._ranges, tables), *map(self._borders, tables)))

    def stray_columns(self) -> list[Block]:
        """Labels or numbers in a column that was inserted among the inputs, or beside them."""
        tables = ([p for p in self._patches if _rows_of(p) == rows] for rows in self._of_items)
        return listed(chain(*(strays(columns, self._printer) for columns in tables)))

    def workings_broken(self) -> list[Block]:
        """A table of formulas has lost cells, has another size, or is out of line."""
        patches = [patch for patch in self._patches if is_working(patch)]
        sizes = (self._sizes(patch, area) for patch in patches for area in patch.place.areas())
        needed = (patch for patch in patches if patch.block not in self._twins.clearable)
        counts = (
            f"COUNTA({','.join(map(str, some))})-{sum(len(a.rows) * len(a.columns) for a in some)}"
            for some in _batches([area for patch in needed for area in patch.place.areas()])
        )
        return listed(chain(counts, *sizes, self._alignments(), *map(self._order, patches)))

    def _sizes(self, patch: Patch, area: Area) -> Iterator[str]:
        if len(area.rows) > 1:
            first = self._elastic.get(_rows_of(patch))
            yield f"ROWS({area})-{f'ROWS({first})' if first else len(area.rows)}"
        if len(area.columns) > 1:
            yield f"COLUMNS({area})-{len(area.columns)}"

    def _is_unsortable(self, beside_inputs: Place, cells: Ref) -> bool:
        """In a sort, LibreOffice leaves a formula pointing at its old row of another sheet."""
        is_abroad = self._printer.places[cells.block].sheet != beside_inputs.sheet
        return is_abroad and beside_inputs.down in cells.dims

    def _ranges(self, table: Sequence[Patch]) -> Iterator[str]:
        for patch in table:
            for area, first in zip(patch.place.areas(), table[0].place.areas(), strict=True):
                rows, columns = _anchor(first), _anchor(area)
                if not patch.place.down:  # a setting, beside its name
                    rows = columns = Area.of((area.sheet, area.top, max(area.left - 1, 1)))
                strips = (area._replace(left=column, right=column) for column in area.columns)
                for cells in dict.fromkeys([area, *strips]):
                    yield f"{_row(cells)}-{_row(rows)}-{cells.top - rows.top}"
                    yield f"{_column(cells)}-{_column(columns)}-{cells.left - columns.left}"
                    yield from self._sizes(patch, cells)

    def _borders(self, table: Sequence[Patch]) -> Iterator[str]:
        """A line inserted just past a table would lie before its totals, or its watched cells."""
        own = next(table[0].place.areas())
        is_matrix = table[0].place.across and _rows_of(table[0]) not in self._of_items
        for patch in self._patches:
            if patch.place.sheet == own.sheet and (is_matrix or patch.cell.role is Role.UNSEEN):
                area = next(patch.place.areas())
                if area.top == own.bottom + 1:
                    yield f"{_row(area)}-{_row(own)}-ROWS({own})"
                elif (area.top, area.left) == (own.top, own.right + 1):
                    yield f"{_column(area)}-{_column(own)}-{len(own.columns)}"

    def _rows(self, table: Sequence[Patch]) -> Iterator[RowWires]:
        """A formula for each row.

        Undoing a paste, LibreOffice forgets the formulas of other sheets that lie at the address
        of the pasted cells. So these formulas lie where they are forgotten too, and stay at 1.
        """
        first = table[0].place
        readers = [reader for patch in table for reader, _ in self._by_row[patch.block]]
        rows = (reader.row for reader in readers if _is_abroad(reader, first))
        top, read = next(rows, first.row), self._rows_read(table)
        along = Axis("row", len(read))
        for number, area in enumerate(first.areas()):
            strips = [strip for patch in table for strip in self._strips(patch, number)]
            alone = [[strip] for strip in strips if strip.is_read_abroad]
            by_column = {
                some[0].cells.left: let("moved", Tripwire(_row_pieces(some, area, read), along))
                for some in (*alone, *_batches([s for s in strips if not s.is_read_abroad]))
            }
            if by_column:
                yield RowWires(along, by_column, top)

    def _rows_read(self, table: Sequence[Patch]) -> NDArray[np.intp]:
        """Those that a formula points at one by one, counted from the table's first."""
        down = table[0].place.down or Axis("row", 1)
        is_read = np.zeros(down.size, dtype=bool)
        for patch in table:
            for _, cells in self._by_row[patch.block]:
                is_read[cells.indexes[patch.block.axes.index(down)].positions] = True
        return np.flatnonzero(is_read | (is_read.any() and down.size <= _FEW_ROWS))

    def _strips(self, patch: Patch, number: int) -> Iterator[_Strip]:
        place, area = patch.place, list(patch.place.areas())[number]
        reads = self._by_row[patch.block]
        if singly := [reader for reader, ref in reads if not _spans(ref, place.across)]:
            abroad = any(_is_abroad(reader, place) for reader in singly)
            for column in area.columns:
                yield _Strip(area._replace(left=column, right=column), _anchor(area), abroad)
        elif reads:
            yield _Strip(area, _anchor(area))

    def _order(self, patch: Patch) -> Iterator[str]:
        """Sorted, a table's labels, items or row numbers would leave their order."""
        match patch.block.content:
            case np.ndarray() as numbers if _rows_of(patch) not in self._lists:
                if patch.place.down and numbers.ndim == 1 and (np.diff(numbers) > 0).all():
                    for area in (area for area in patch.place.areas() if len(area.rows) > 1):
                        upper, lower = (
                            area._replace(bottom=area.bottom - 1),
                            area._replace(top=area.top + 1),
                        )
                        yield f"SUMPRODUCT(({upper}>{lower})*1)"
                return
            case Operation(operator, Source() as source, Constant("")) if operator is JOIN:
                as_text = '&""'
            case Source() as source:
                as_text = ""
            case _:
                return
        if patch.cell.role is Role.NAME and (down := patch.place.down) and source.dims == (down,):
            (own,) = self._printer.areas(source.over(down))
            moving = (part.positions for part in source.ref.indexes if part.dims)
            is_in_order = all(np.array_equal(order, np.arange(down.size)) for order in moving)
            if is_in_order and own.left == own.right and len(own.rows) == down.size:
                for area in patch.place.areas():
                    yield f"SUMPRODUCT(({area}<>{own}{as_text})*1)"

    def _alignments(self) -> Iterator[str]:
        """What starts in one row of a sheet still does, below the rows before. So with columns."""
        by_sheet: dict[str, list[Area]] = defaultdict(list)
        for patch in self._patches:
            if is_working(patch) or (patch.cell.role is Role.NAME and not patch.place.down):
                by_sheet[patch.place.sheet] += patch.place.areas()
        for areas in by_sheet.values():
            yield from _in_lines(areas, lambda area: area.rows, _row)
            yield from _in_lines(areas, lambda area: area.columns, _column)


def _in_lines(
    areas: Sequence[Area], span: Callable[[Area], range], start: Callable[[Area], str]
) -> Iterator[str]:
    lines: dict[int, list[Area]] = defaultdict(list)
    for area in sorted(areas, key=lambda area: span(area).start):
        lines[span(area).start].append(area)
    for first, *others in lines.values():
        yield from (f"DEVSQ({','.join(map(start, [first, *some]))})" for some in _batches(others))
    for (before, *_), (after, *_) in pairwise(lines.values()):
        least = min(len(span(before)), span(after).start - span(before).start)
        yield f"MIN({start(after)}-{start(before)}-{least},0)"


def _row_pieces(strips: Sequence[_Strip], table: Area, read: NDArray[np.intp]) -> list[Piece]:
    """DEVSQ is 0 where its arguments are equal: all rows, then the columns under each heading."""
    heading, rows = _anchor(table), table.top + read

    def reference(cells: Area) -> list[Piece]:
        start: list[Piece] = [sheet_prefix(cells.sheet) + column_letters(cells.left), rows]
        return start + [f":{column_letters(cells.right)}", rows] * (cells.left < cells.right)

    def where(function: str, cells: Area) -> list[Piece]:
        if cells.left == cells.right:
            return [f",{function}(", *reference(cells), ")"]
        return [f",MIN({function}(", *reference(cells), "))"]

    by_row = (piece for strip in strips for piece in where("ROW", strip.cells))
    pieces: list[Piece] = [f"DEVSQ(ROW({heading.anchored()})+ROW(A", read + 1, ")", *by_row, ")"]
    for own, under in groupby(strips, lambda strip: strip.heading):
        pieces.append(f"+DEVSQ(COLUMN({own.anchored()})")
        for cells, *_ in under:
            pieces += [*where("COLUMN", cells), f"-{cells.left - own.left}".removesuffix("-0")]
            if cells.left < cells.right:
                pieces += ["+COLUMNS(", *reference(cells), f")-{len(cells.columns)}"]
        pieces.append(")")
    return ["SIGN(", *pieces, ")"]


def _batches(things: Sequence[T]) -> Iterator[Sequence[T]]:
    size = REFERENCES // 3
    return (things[start : start + size] for start in range(0, len(things), size))


def _rows_of(patch: Patch) -> tuple[str, int, Axis | None]:
    return patch.place.sheet, patch.place.row, patch.place.down


def _is_abroad(reader: Place, inputs: Place) -> bool:
    return reader.sheet != inputs.sheet and reader.shape[1] == inputs.shape[1] and not reader.pinned


def _spans(ref: Ref, axis: Axis | None) -> bool:
    """Whether the reference is a range along that axis of its block."""
    along = (part for own, part in zip(ref.block.axes, ref.indexes, strict=True) if own is axis)
    return any(isinstance(dim, Span) for part in along for dim in part.dims)


def _anchor(area: Area) -> Area:
    """The heading of its first column."""
    return Area.of((area.sheet, area.top - 1, area.left))


def _row(area: Area) -> str:
    """Of a range, some programs give each row and others the first: MIN makes them agree."""
    return f"ROW({area})" if area[1:3] == area[3:] else f"MIN(ROW({area}))"


def _column(area: Area) -> str:
    return f"COLUMN({area})" if area[1:3] == area[3:] else f"MIN(COLUMN({area}))"
