"""A page as it fills a laptop's screen: a bar that stays in view, then the instructions on the
left of the cells that they are about."""

from collections.abc import Sequence
from itertools import groupby

from msgspec import Struct

from sheetgen.analyses.teaching.lesson import Page
from sheetgen.live.formula.expression import Axis, Expr, Words, given, let
from sheetgen.live.formula.functions import SUBSTITUTE
from sheetgen.live.workbook.spec import Beside, Cell, Grid, Highlight, Look, Role, Row, Sheet

PANEL_WIDTH = 340  # pixels
Line = tuple[Role, str | Expr]


class Bar(Struct, frozen=True):
    has_hints: bool = False
    check: Expr | None = None
    hints: Sequence[Cell | None] = ()


def screen(page: Page, bar: Bar, panel: Sequence[Line] = ()) -> Sheet:
    status = page.status if bar.check is None else bar.check
    first = Cell(page.text("purpose"), Role.TEXT) if status is None else verdict_cell(status)
    rows = [Row([first]), *[Row(bar.hints)] * bar.has_hints]
    lines = [Row([Cell(None, Role.TEXT, width=PANEL_WIDTH)])] if not panel else []
    for (role, is_fixed), run in groupby(panel, lambda line: (line[0], isinstance(line[1], str))):
        contents = [content for _, content in run]
        if is_fixed:
            axis = Axis("line", len(contents))
            texts = given("text", [text or None for text in contents], axis)
            lines.append(Row([Cell(texts, role, width=PANEL_WIDTH)], axis))
        else:
            lines += [Row([Cell(content, role)]) for content in contents]
    parts = [Beside([Grid(lines)], page.parts)]
    name, title = page.text("name"), page.text("title")
    return Sheet(name, title, "", parts, role=page.role, hidden=page.hidden, bar=Grid(rows))


def verdict_cell(sentence: Expr) -> Cell:
    """Coloured by the sign that it starts with."""
    block = let("verdict", sentence)
    looks = {Look.FAULT: "✗", Look.PASSES: "✓"}
    signed = [
        Highlight(look, SUBSTITUTE(block, Words(sign), "").ne(block))
        for look, sign in looks.items()
    ]
    return Cell(block, Role.TEXT, highlights=signed)
