"""Formulas that work a block out again, and so notice a value pasted over it once that is wrong.

A long column is folded into one formula over ranges, which also notices a row that has followed
a cut. Any other cell has its own formula repeated, the cheapest first.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from sheetgen.live import limits
from sheetgen.live.formula.columns import Below, Frequency, Running
from sheetgen.live.formula.evaluator import Evaluator
from sheetgen.live.formula.expression import Block, Call, Expr, Source, spans
from sheetgen.live.formula.functions import IF, SUMPRODUCT
from sheetgen.live.formula.place import Place
from sheetgen.live.formula.printer import Printer
from sheetgen.live.formula.ranges import holds_number
from sheetgen.live.formula.signatures import ANY_TEXT
from sheetgen.live.formula.trees import cells_read, parts
from sheetgen.live.formula.tripwire import REFERENCES, ROUNDING, Tripwire
from sheetgen.live.references import Area
from sheetgen.live.workbook.folding import Folder, UnfoldableError
from sheetgen.live.workbook.layout import Patch
from sheetgen.live.workbook.spec import Role

_FIGURES = (Role.WORKING, Role.TOTAL, Role.RESULT)
_LONG = 50  # rows
_A_FORMULA = 250  # to write and open one costs as much as to read so many cells
_LONGEST = limits.FORMULA_LENGTH // 2


def is_working(patch: Patch) -> bool:
    """Formulas, or numbers of ours. A list that users may sort and prune feeds nothing."""
    content = patch.block.content
    counts = isinstance(content, Expr) or content.dtype != object
    return counts and patch.cell.role is not Role.INPUT and not patch.place.pinned


class Twins:
    def __init__(self, patches: Sequence[Patch], printer: Printer, budget: int) -> None:
        """`budget` is about how many cells the twins of long columns may read."""
        self._printer = printer
        self.terms: dict[str, int] = {}  # each is 0 while its cells are right, and reads so many
        self.folded: set[Block] = set()
        self.clearable: set[Block] = set()  # beside the inputs, and of no use in an empty row

        inputs = {p.block: p.place for p in patches if p.cell.role is Role.INPUT}
        watched = {p.place.sheet for p in patches if p.cell.role is Role.UNSEEN}
        items = {place.down for place in inputs.values() if place.sheet in watched}
        lists = {p.cell.choices.ref.block for p in patches if p.cell.choices}
        labels = {str(label) for own in lists for label in Evaluator().values(own).flat}
        self._tells_case = len({*map(str.casefold, labels)}) < len(labels)
        reads = {patch.block: cells_read(patch.block) for patch in patches}
        figures = [p.block for p in patches if p.cell.role in _FIGURES and not _is_words(p.block)]
        matter = {*figures, *(cells.block for block in figures for cells in reads[block])}
        wanted = [patch for patch in patches if is_working(patch) and patch.block in matter]

        # What reads the inputs comes first, or they would need a tripwire in each row.
        first = {p.block for p in wanted if any(c.block in inputs for c in reads[p.block])}
        long = [p for p in wanted if p.place.down in items or p.place.shape[1] > _LONG]
        left = budget
        for patch in sorted(long, key=lambda patch: patch.block not in first):
            left -= self._fold(patch, patch.block in first, patch.place.sheet in watched, left)

        # A table of figures is repeated however much it reads: it pays only for its formulas.
        costs = {p.block: _cost(reads[p.block]) for p in wanted if p.block not in self.folded}
        by_item = {patch.block for patch in long}

        def price(patch: Patch) -> int:
            return _size(patch) * (costs[patch.block] if patch.block in by_item else _A_FORMULA)

        left = max(left, budget // 2)
        for patch in sorted((p for p in wanted if p.block in costs), key=price):
            if (left := left - price(patch)) >= 0:
                terms = (term for term in self._repeated(patch) if len(term) < _LONGEST)
                self.terms |= dict.fromkeys(terms, costs[patch.block])

    def _fold(self, patch: Patch, reads_inputs: bool, is_beside_inputs: bool, budget: int) -> int:
        """How many cells its twins read."""
        block, height = patch.block, patch.place.shape[1]
        if not patch.place.down or not height <= _size(patch) <= height * REFERENCES:
            return 0
        folder = Folder(block, self._printer, self._tells_case)
        try:
            terms = [*folder.terms(by_row=reads_inputs or is_beside_inputs)]
        except UnfoldableError:
            return 0
        costs = {term: height * term.count(":") for term in terms}
        is_useful = folder.is_whole or is_beside_inputs
        if not is_useful or max(map(len, terms)) >= _LONGEST or sum(costs.values()) > budget:
            return 0
        self.terms |= costs
        if folder.is_whole:
            self.folded.add(block)
        if is_beside_inputs and block.sorts & ANY_TEXT:
            self.clearable.add(block)
        return sum(costs.values())

    def _repeated(self, patch: Patch) -> Iterator[str]:
        block, place = patch.block, patch.place
        match block.content:
            case Running(Source() as term, None):
                (column,) = self._printer.areas(term.whole())
                yield _differs(Area.of((place.sheet, place.row, place.column)), f"SUM({column})")
            case Frequency(data, Source() as bins):
                yield from self._counted(next(place.areas()), data, *self._printer.areas(bins))
            case Expr() as content:
                if isinstance(content, Running):
                    restart, below = content.restart, Below(block)
                    content = (below if restart is None else IF(restart, 0, below)) + content.term
                formulas = self._printer.formulas(content, replace(place, sheet=""))
                is_words = _is_words(block) or patch.cell.role not in _FIGURES
                for position, formula in zip(place.positions(), formulas.ravel(), strict=True):
                    cell = Area.of((place.sheet, *position))
                    if is_words:
                        yield f"({cell}<>({formula[1:]}))*1"
                    elif block.sorts & ANY_TEXT:
                        yield _differs(f"N({cell})", f"N({formula[1:]})")
                    else:
                        yield _differs(cell, f"({formula[1:]})")
            case numbers:
                total = f"SUM({','.join(map(str, place.areas()))})"
                yield _differs(total, f"({np.sum(numbers):.15G})")

    def _counted(self, counts: Area, data: Expr, bins: Area) -> Iterator[str]:
        """FREQUENCY is too slow to repeat: only how many are counted, in all and up to halfway."""
        is_if = isinstance(data, Call) and data.function is IF
        holds, cells = parts(data)[:2] if is_if else (holds_number(data), data)
        half = len(bins.rows) // 2
        middle = Tripwire([str(Area.of((bins.sheet, bins.top + half, bins.left)))])
        lower = counts._replace(bottom=counts.top + half)
        for some, factor in ((counts, holds_number(cells)), (lower, cells <= middle)):
            right = self._printer.formulas(SUMPRODUCT(holds * factor), Place("", 1, 1)).item()
            yield f"SUM({some})-{right[1:]}"


def _differs(shown: Area | str, right: str) -> str:
    return f"(ABS({shown}-{right})>{ROUNDING}*(1+ABS({shown})))*1"


def _is_words(block: Block) -> bool:
    return block.sorts <= ANY_TEXT


def _size(patch: Patch) -> int:
    """How many twins it takes."""
    match patch.block.content:
        case np.ndarray() | Frequency() | Running(Source(), None):
            return 1
    return math.prod(patch.place.shape)


def _cost(reads: Sequence[Source]) -> int:
    return _A_FORMULA + sum(math.prod(span.size for span in spans(cells)) for cells in reads)
