"""Formulas that notice the edits which make other formulas read the wrong cells.

Typing, clearing, copying and sorting leave references alone. Cutting, dragging, shifting,
inserting and deleting move some and not others: one that points at a cell follows it, while a
range around that cell stays. A tripwire points at the same cells in the same way, so it is moved
alike, and it says where it now points. All of them follow from the layout, whatever the analysis.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, pairwise
from typing import TypeVar

import numpy as np

from sheetgen.live.formula.columns import Below, spelt_out
from sheetgen.live.formula.expression import Axis, Block, Expr, Ref
from sheetgen.live.formula.place import Place
from sheetgen.live.formula.printer import Printer
from sheetgen.live.formula.trees import cells_read, runs_along, walk
from sheetgen.live.formula.tripwire import REFERENCES, listed
from sheetgen.live.references import Area, sheet_prefix
from sheetgen.live.workbook.layout import Patch
from sheetgen.live.workbook.spec import Role
from sheetgen.live.workbook.strays import strays
from sheetgen.live.workbook.twins import Twins, is_working

T = TypeVar("T")


class Tripwires:
    """Each method gives blocks of one column, whose sum is 0 until that kind of edit is made."""

    def __init__(self, patches: Sequence[Patch], printer: Printer, twins: Twins) -> None:
        self._patches, self._printer, self._twins = patches, printer, twins
        # Input blocks side by side, with a row for each of the same things, make a table.
        self._tables: dict[tuple[str, int, Axis | None], list[Patch]] = defaultdict(list)
        for patch in self._patches:
            if patch.cell.role is Role.INPUT:
                self._tables[_rows_of(patch)].append(patch)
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
                is_elsewhere = (place.sheet, place.row) != _rows_of(patch)[:2]
                if is_elsewhere and not runs_along(cells, place.down):
                    self._elastic.pop((place.sheet, place.row, place.down), None)
                if _rows_of(patch) in self._of_items and self._is_unsortable(patch.place, cells):
                    raise ValueError(f"a sort would carry {patch.block.name}'s references along")

    def with_nothing_beside(self) -> list[Patch]:
        """The columns of inputs that have no formula in their rows, which a shift would move."""
        beside = {_rows_of(patch) for patch in self._patches if is_working(patch)}
        tables = (own for rows, own in self._tables.items() if rows not in beside)
        return [patch for table in tables for patch in table if patch.place.down]

    def ranges_moved(self) -> list[Block]:
        """A whole column or table of inputs has left its heading, or has another size."""
        tables = self._tables.values()
        borders = map(self._borders, tables)
        blanks = (_blank_row(own[0].place) for own in self._of_items.values())
        return listed(chain(*map(self._ranges, tables), *borders, blanks))

    def stray_columns(self) -> list[Block]:
        """Labels or numbers in a column that was inserted among the inputs, or beside them."""
        return listed(chain(*map(self._strays, self._of_items)))

    def left_of_items(self) -> list[Block]:
        """Anything in a column that was inserted before the table, and that a sort would leave."""
        areas = (next(own[0].place.areas()) for own in self._of_items.values())
        return listed(
            f"IF(COLUMN({_anchor(area._replace(left=1))})=1,0,"
            f"COUNTA(INDEX({sheet_prefix(area.sheet)}{area.top}:{area.bottom},0,1)))"
            for area in areas
        )

    def _strays(self, rows: tuple[str, int, Axis | None]) -> Iterator[str]:
        sheet, top, _ = rows
        headings = [p for p in self._patches if (p.place.sheet, p.place.row) == (sheet, top - 1)]
        return strays([p for p in self._patches if _rows_of(p) == rows], headings, self._printer)

    def workings_broken(self) -> list[Block]:
        """A table of formulas has lost cells, has another size, or is out of line."""
        patches = [patch for patch in self._patches if is_working(patch)]
        sizes = (self._sizes(patch, area) for patch in patches for area in patch.place.areas())
        needed = (patch for patch in patches if patch.block not in self._twins.clearable)
        counts = (
            f"COUNTA({','.join(map(str, some))})-{sum(len(a.rows) * len(a.columns) for a in some)}"
            for some in _batches([area for patch in needed for area in patch.place.areas()])
        )
        lines = chain(self._alignments(), self._ends(patches), *map(self._order, patches))
        return listed(chain(counts, *sizes, lines))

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

    def _order(self, patch: Patch) -> Iterator[str]:
        """Sorted, a table's row numbers would leave their order."""
        numbers = patch.block.content
        if isinstance(numbers, Expr) or _rows_of(patch) in self._lists:
            return
        if patch.place.down and numbers.ndim == 1 and (np.diff(numbers) > 0).all():
            for area in (area for area in patch.place.areas() if len(area.rows) > 1):
                upper, lower = (
                    area._replace(bottom=area.bottom - 1),
                    area._replace(top=area.top + 1),
                )
                yield f"SUMPRODUCT(({upper}>{lower})*1)"

    def _ends(self, patches: Sequence[Patch]) -> Iterator[str]:
        """The empty cell under a column, which a formula of its last row reads, stays empty."""
        formulas = (spelt_out(p.block) for p in patches if isinstance(p.block.content, Expr))
        read = {node.column for own in formulas for node in walk(own) if isinstance(node, Below)}
        taken = {(p.place.sheet, p.place.row, p.place.column) for p in self._patches}
        for area in (area for p in self._patches if p.block in read for area in p.place.areas()):
            if (area.sheet, area.bottom + 1, area.left) not in taken:
                yield f"COUNTA({area._replace(top=area.bottom + 1, bottom=area.bottom + 1)})"

    def _alignments(self) -> Iterator[str]:
        """What starts in one row of a sheet still does, below the rows before. So with columns."""
        by_sheet: dict[str, list[Area]] = defaultdict(list)
        for patch in self._patches:
            if is_working(patch) or (patch.cell.role is Role.NAME and not patch.place.down):
                by_sheet[patch.place.sheet] += patch.place.areas()
        for areas in by_sheet.values():
            yield from _in_lines(areas, lambda area: area.rows, _row)
            yield from _in_lines(areas, lambda area: area.columns, _column)


def _blank_row(items: Place) -> str:
    """A sort of the whole sheet fills the row over the headings, and takes items out of range."""
    cells = Area(items.sheet, items.row - 2, 1, items.row - 1, 1)  # which outlive that row
    return f'(INDEX({cells},1)<>"")*(ROWS({cells})>1)'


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


def _batches(things: Sequence[T]) -> Iterator[Sequence[T]]:
    size = REFERENCES // 3
    return (things[start : start + size] for start in range(0, len(things), size))


def _rows_of(patch: Patch) -> tuple[str, int, Axis | None]:
    return patch.place.sheet, patch.place.row, patch.place.down


def _anchor(area: Area) -> Area:
    """The heading of its first column."""
    return Area.of((area.sheet, area.top - 1, area.left))


def _row(area: Area) -> str:
    """Of a range, some programs give each row and others the first: MIN makes them agree."""
    return f"ROW({area})" if area[1:3] == area[3:] else f"MIN(ROW({area}))"


def _column(area: Area) -> str:
    return f"COLUMN({area})" if area[1:3] == area[3:] else f"MIN(COLUMN({area}))"
