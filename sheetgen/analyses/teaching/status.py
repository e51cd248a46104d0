"""Live sentences on labels that are being entered: how far that has got, and what went wrong."""

from sheetgen.live.formula.expression import Block, Expr, Source, Words, let
from sheetgen.live.formula.functions import IF, IFERROR, SUM, SUMPRODUCT
from sheetgen.live.workbook.spec import Beside, Cell, Grid, Part, Role, Row
from sheetgen.locales import t
from sheetgen.statistics.categories import Categories
from sheetgen.statistics.readings import sentence


class Status:
    """Of one page. What it counts goes in hidden cells beside the page's table."""

    def __init__(self, categories: Categories) -> None:
        self._categories, self._counts = categories, list[Block]()

    def _counted(self, expr: Expr) -> Block:
        self._counts.append(let("count", expr))
        return self._counts[-1]

    def uses(self, cells: Source) -> Expr:
        """A range, with how many of `cells` hold each label. `=` takes none for a pattern."""
        holds = self._categories.holds(cells, self._categories.names)
        return self._counted(SUMPRODUCT(holds * 1)).whole()

    def progress(self, cells: Source, size: int, astray: Expr | None = None) -> Expr:
        """`astray` is above 0 where a paste has missed `cells`."""
        # COUNTA would count the formulas that show nothing.
        known, filled = SUM(self.uses(cells)), self._counted(SUMPRODUCT(cells.ne("") * 1))
        unknown = sentence("teaching.status.unknown")
        so_far = sentence("teaching.status.so_far", count=filled, size=Words(str(size)))
        going = IF(filled > known, unknown, so_far)
        if astray is not None:
            going = IF(astray > 0, sentence("teaching.status.astray"), going)
        return IFERROR(
            IF(known.eq(size), Words(t("teaching.status.done", size=size)), going), unknown
        )

    def beside(self, table: Grid) -> list[Part]:
        cells = [Cell(block, Role.WORKING, width=0) for block in self._counts]
        across = [next(iter(block.axes), None) for block in self._counts]
        return [Beside([table], [Grid([Row(cells)], across)])]
