"""Give each part of a sheet its rows and columns."""

import math
import re
import textwrap
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

from msgspec import Struct, field
from msgspec.structs import replace

from sheetgen.live.formula.expression import Axis, Block, Expr, given, let
from sheetgen.live.formula.place import Place
from sheetgen.live.references import Area
from sheetgen.live.workbook.spec import Beside, Cell, Chart, Grid, Part, Role, Row, Sheet, Text

LINE_LENGTH = 112  # characters: nothing is merged, so long text is broken into rows
ROW_HEIGHT = 21  # pixels


class Patch(Struct, frozen=True):
    """A cell of a grid, laid out."""

    cell: Cell
    block: Block
    place: Place
    ends_row: bool = False  # a note, or the heading of notes: it runs on to the right edge
    heads_sortable: bool = False  # a heading, which no formula reads, of rows that users sort


class LaidOutSheet(Struct):
    """A sheet, laid out."""

    sheet: Sheet
    patches: list[Patch] = field(default_factory=list)
    charts: list[tuple[int, int, Chart]] = field(default_factory=list)
    frozen: Area | None = None  # the headings that stay in view
    filtered: Area | None = None
    items: Area | None = None  # the table of items, with its headings
    bar_end: int = 0  # the last row of the sheet's bar
    blocks_of_rows: list[range] = field(default_factory=list)  # each is best kept on one page


def lay_out(sheet: Sheet) -> LaidOutSheet:
    """A sheet is laid out once, for Watch and then for the file."""
    if (page := vars(sheet).get("laid out")) is None:
        page = vars(sheet)["laid out"] = _laid_out(sheet)
    return replace(page, patches=[*page.patches])


def _laid_out(sheet: Sheet) -> LaidOutSheet:
    page = LaidOutSheet(sheet)
    opening = [Text(sheet.title, Role.TITLE), Text(sheet.purpose)]
    row = _stack(page, [*opening, Text(sheet.definition, Role.SMALL_PRINT)], 1, 1)[0]
    if sheet.bar:
        row = page.bar_end = _grid(page, sheet.bar, row, 1)[0] - 1
    _stack(page, sheet.parts, row + 1, 1)
    return page


def _stack(page: LaidOutSheet, parts: Sequence[Part], row: int, column: int) -> tuple[int, int]:
    """Lay parts out one under another. Return the first free row and column."""
    free_column, start = column, row
    for part, following in zip(parts, [*parts[1:], None], strict=True):
        match part:
            case Text():
                row = _text(page, part, row, column)
            case Grid():
                row, right = _grid(page, part, row, column)
                free_column = max(free_column, right)
            case Chart():
                page.charts.append((row, column, part))
                row += math.ceil(part.height / ROW_HEIGHT)
            case Beside(left, others):
                left_end, middle = _stack(page, left, row, column)
                right_end, right = _stack(page, others, row, middle + 1)
                row, free_column = max(left_end, right_end), max(free_column, right)
        if following is None or not _belong_together(part, following):
            if not (isinstance(part, Grid) and part.each):
                page.blocks_of_rows.append(range(start, row))
            row += following is not None
            start = row
    return row, free_column


def _belong_together(part: Part, following: Part) -> bool:
    """Text introduces what follows it, but small print comments on what came before."""
    if _is_list(part) or _is_list(following):
        return False  # LibreOffice's sort buttons would take the text for rows
    role, next_role = _text_role(part), _text_role(following)
    if next_role:
        return next_role is Role.SMALL_PRINT or (bool(role) and next_role is not Role.CAPTION)
    return isinstance(part, Text) and role is not Role.SMALL_PRINT


def _is_list(part: Part) -> bool:
    """Of labels, folds or other choices, which users may sort."""
    rows = part.rows if isinstance(part, Grid) else ()
    cells = (cell for row in rows if row.along for cell in row.cells if cell)
    return any(cell.role in (Role.INPUT, Role.WORKING) and cell.defined_name for cell in cells)


def _text_role(part: Part) -> Role | None:
    """Of fixed text, or of a live sentence, which is a grid of one cell."""
    match part:
        case Text(_, role) | Grid([Row([Cell(role=Role.TEXT | Role.SMALL_PRINT as role)])]):
            return role
    return None


def _text(page: LaidOutSheet, part: Text, row: int, column: int) -> int:
    length = LINE_LENGTH if part.role is not Role.SMALL_PRINT else LINE_LENGTH + 12
    lines = _lines(part.text, length)
    if lines:
        axis = Axis("line", len(lines))
        place = Place(page.sheet.name, row, column, down=axis)
        page.patches.append(Patch(Cell(None, part.role), given("text", lines, axis), place))
    return row + len(lines)


@lru_cache(maxsize=256)  # the workbooks of a class have the same texts
def _lines(text: str, length: int) -> Sequence[str]:
    """Break between sentences where that will do, which keeps a formula on one line."""
    lines: list[str] = []
    for sentence in re.split(r"(?<=\.) (?=[^a-z])", text):
        if lines and len(lines[-1]) + len(sentence) < length:
            lines[-1] += f" {sentence}"
        else:
            lines += textwrap.wrap(sentence, length, break_on_hyphens=False)
    return lines


def _grid(page: LaidOutSheet, grid: Grid, row: int, column: int) -> tuple[int, int]:
    width = max(len(line.cells) for line in grid.rows)
    across = [*grid.across, *[None] * (width - len(grid.across))]
    tops = list(accumulate((_size(line.along) for line in grid.rows), initial=row))
    lefts = list(accumulate(map(_size, across), initial=column))
    stride = tops[-1] - row + 1
    pinned = grid.filtered and page.sheet.role is not Role.INPUT
    last_cells = [line.cells[-1] for line in grid.rows if len(line.cells) == width]
    has_notes = any(cell and cell.role is Role.NOTE for cell in last_cells)

    body = next((number for number, line in enumerate(grid.rows) if line.along), 0)
    # LibreOffice's sort buttons take all that touches the table, and keep its first row in place
    # only if that is plain text. So what stands over the headings moves up into the blank row.
    is_of_items = any(cell and cell.role is Role.UNSEEN for cell in grid.rows[-1].cells)
    is_sortable = (grid.filtered or is_of_items) and grid is page.sheet.parts[0]
    apart = body - 1 if is_sortable else 0

    for number, line in enumerate(grid.rows):
        top = tops[number] - (number < apart)
        for cell, left, axis in zip(line.cells, lefts, across, strict=False):
            if cell:
                slot = Place(
                    page.sheet.name, top, left, line.along, axis, grid.each, stride, pinned
                )
                runs_on = cell.role is Role.NOTE or (has_notes and left == lefts[-2])
                block, place = _fill(cell, slot)
                heads = is_sortable and number == apart and block is not cell.content
                page.patches.append(Patch(cell, block, place, runs_on, heads))

    table = Area(page.sheet.name, tops[body] - 1, column, tops[body + 1] - 1, lefts[-1] - 1)
    if grid.frozen:
        page.frozen = table._replace(bottom=table.top)
    if grid.filtered:
        page.filtered = table
    if is_of_items:
        page.items = table
    if grid.each:
        starts = range(row, row + stride * grid.each.size, stride)
        page.blocks_of_rows.extend(range(start, start + stride - 1) for start in starts)
    return row + stride * _size(grid.each) - 1, lefts[-1]


def _size(axis: Axis | None) -> int:
    return axis.size if axis else 1


def _fill(cell: Cell, slot: Place) -> tuple[Block, Place]:
    """The block that shows a cell's content, and the part of `slot` that it takes."""
    content = cell.content
    dims = slot.axes if content is None else content.dims if isinstance(content, Expr) else ()
    if stray := [dim for dim in dims if dim not in slot.axes]:
        raise ValueError(f"no row or column of {slot.sheet} runs along {stray}")
    place = replace(
        slot,
        down=slot.down if slot.down in dims else None,
        across=slot.across if slot.across in dims else None,
    )
    if not isinstance(content, Expr):
        return given("text", [content] * math.prod(place.shape), *place.axes), place
    if isinstance(content, Block) and len(dims) == len(place.axes):
        return content, place
    return let(f"{Area.of((slot.sheet, slot.row, slot.column))}", content, *place.axes), place
