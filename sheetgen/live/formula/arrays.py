"""The rule for array formulas, which only a whole workbook can be held to.

Until LibreOffice has computed an array formula once, an edit does not get past it. So whatever
reads one must also read, by another way, all that the array formula does.
"""

from collections.abc import Mapping
from functools import cache

from sheetgen.live.formula.columns import Frequency, Running
from sheetgen.live.formula.expression import Block, FormulaError
from sheetgen.live.formula.place import Place
from sheetgen.live.formula.trees import blocks_read


def check_array_readers(places: Mapping[Block, Place]) -> None:
    """Raises FormulaError."""
    arrays = {block for block in places if isinstance(block.content, Frequency)}
    if not arrays:
        return
    by_corner = {(at.sheet, at.row, at.column): block for block, at in places.items()}

    @cache
    def read(block: Block) -> set[Block]:
        """A running sum starts from the cell under it."""
        if not isinstance(block.content, Running):
            return {*blocks_read(block)}
        at = places[block]
        under = by_corner.get((at.sheet, at.row + at.shape[1], at.column))
        return {*blocks_read(block), *filter(None, [under])}

    @cache
    def followed(block: Block) -> set[Block]:
        """The blocks whose edits reach it."""
        return read(block).union(*map(followed, read(block) - arrays))

    for block in places:
        for array in read(block) & arrays:
            if missed := sorted(other.name for other in read(array) - followed(block)):
                raise FormulaError(f"{block.name}: it reads a FREQUENCY, but not its {missed[0]}")
