"""Short ways to write the usual cells and grids."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from sheetgen.live.formula.expression import Axis, Expr
from sheetgen.live.workbook.spec import Align, Cell, Grid, Highlight, Number, Role, Row, Text

Content = Expr | str | None


def caption(text: str) -> Text:
    return Text(text, Role.CAPTION)


def small_print(text: str) -> Text:
    return Text(text, Role.SMALL_PRINT)


def heading(content: Content, align: Align = "right") -> Cell:
    return Cell(content, Role.HEADING, align=align)


def name(content: Content) -> Cell:
    return Cell(content, Role.NAME)


def note(content: Content, *highlights: Highlight) -> Cell:
    return Cell(content, Role.NOTE, highlights=highlights)


def count(content: Content, *highlights: Highlight) -> Cell:
    return working(content, Number.COUNT, *highlights)


def working(content: Content, number: Number = Number.DECIMAL, *highlights: Highlight) -> Cell:
    return Cell(content, Role.WORKING, number, "right", highlights)


def label(content: Content, *highlights: Highlight) -> Cell:
    return Cell(content, Role.WORKING, align="center", highlights=highlights)


def total(content: Content, number: Number = Number.COUNT) -> Cell:
    return Cell(content, Role.TOTAL, number, "right")


def result(content: Content, number: Number = Number.DECIMAL, named: str | None = None) -> Cell:
    return Cell(content, Role.RESULT, number, "right", defined_name=named)


class Column(Struct, frozen=True):
    """A column of a table, or one for each position of `across`."""

    title: Content
    body: Cell
    across: Axis | None = None
    above: Sequence[Cell | None] = ()  # rows over the headings, the last one nearest to them
    below: Sequence[Cell | None] = ()


def table(
    along: Axis | None,
    columns: Sequence[Column | None],
    *,
    each: Axis | None = None,
    long: bool = False,
    filtered: bool = False,
) -> Grid:
    """Headings, then a row for each position. A `long` table keeps its headings in view."""
    shown = [column for column in columns if column]
    above = range(-max(len(column.above) for column in shown), 0)
    below = range(max(len(column.below) for column in shown))
    rows = [
        *(Row([c.above[n] if -n <= len(c.above) else None for c in shown]) for n in above),
        Row([_heading_of(column.title, column.body) for column in shown]),
        Row([column.body for column in shown], along),
        *(Row([c.below[n] if n < len(c.below) else None for c in shown]) for n in below),
    ]
    return Grid(rows, [column.across for column in shown], each, long, filtered)


def listing(titles: Sequence[Content], rows: Sequence[Sequence[Cell | None] | None]) -> Grid:
    """Headings, then rows that each have their own formulas."""
    shown = [Row(cells) for cells in rows if cells]
    return Grid([Row([*map(_heading_of, titles, shown[0].cells)]), *shown])


def line(content: Expr | str, role: Role = Role.TEXT, *highlights: Highlight) -> Grid:
    """A live sentence."""
    return Grid([Row([Cell(content, role, highlights=highlights)])])


def centred(cell: Cell) -> Cell:
    return replace(cell, align="center")


def _heading_of(title: Content, body: Cell | None) -> Cell:
    cell = heading(title, body.align if body else "right")
    return replace(cell, width=0) if body and body.width == 0 else cell
