"""Formulas that work a block out again, and so notice a value pasted over it once that is wrong.

A long column is folded into one formula over ranges, which also notices a row that has followed
a cut. Any other cell has its own formula repeated. What would cost too much to repeat gets no twin,
and its sheet is locked instead.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
from msgspec.structs import replace

from sheetgen.live import limits
from sheetgen.live.formula.cells import folded_case
from sheetgen.live.formula.columns import Frequency, spelt_out
from sheetgen.live.formula.evaluator import Evaluator
from sheetgen.live.formula.expression import Block, Expr, Source, spans
from sheetgen.live.formula.printer import Printer
from sheetgen.live.formula.signatures import ANY_TEXT
from sheetgen.live.formula.trees import cells_read
from sheetgen.live.formula.tripwire import REFERENCES, ROUNDING
from sheetgen.live.references import Area
from sheetgen.live.workbook.folding import Folder, UnfoldableError
from sheetgen.live.workbook.layout import Patch
from sheetgen.live.workbook.spec import Role

_FIGURES = (Role.WORKING, Role.TOTAL, Role.RESULT)
_LONG = 50  # rows
_A_FORMULA = 250  # to write and open one costs as much as to read so many cells
_LONGEST = limits.FORMULA_LENGTH * 3 // 4  # it grows if sheets are renamed


def is_working(patch: Patch) -> bool:
    """Formulas, or numbers of ours. A list that users may sort and prune feeds nothing."""
    content = patch.block.content
    counts = isinstance(content, Expr) or content.dtype != object
    return counts and patch.cell.role is not Role.INPUT and not patch.place.pinned


class Twins:
    def __init__(self, patches: Sequence[Patch], printer: Printer, budget: tuple[int, int]) -> None:
        """`budget` is how many twins may spare a sheet its lock, and how many cells they read."""
        self._printer = printer
        self.terms: dict[str, int] = {}  # each is 0 while its cells are right, and reads so many
        self.folded: set[Block] = set()
        self.clearable: set[Block] = set()  # beside the inputs, and of no use in an empty row
        self.left_out: set[Block] = set()

        inputs = {p.block: p.place for p in patches if p.cell.role is Role.INPUT}
        of_items = {p.place.sheet for p in patches if p.cell.role is Role.UNSEEN}
        items = {place.down for place in inputs.values() if place.sheet in of_items}
        lists = {p.cell.choices.ref.block for p in patches if p.cell.choices}
        # A lock would stop users from sorting these.
        self.sortable = of_items | {printer.places[own].sheet for own in lists}
        self.sortable |= {patch.place.sheet for patch in patches if patch.place.pinned}
        labels = {str(label) for own in lists for label in Evaluator().values(own).flat}
        self._tells_case = len({*map(folded_case, labels)}) < len(labels)

        wanted = [patch for patch in patches if is_working(patch) and not patch.heads_sortable]
        reads = {patch.block: cells_read(patch.block) for patch in wanted}
        costs = {p.block: _size(p) * sum(map(_count, reads[p.block])) for p in wanted}
        formulas, cells = budget
        for patch in sorted(wanted, key=lambda p: costs[p.block] + _size(p) * _A_FORMULA):
            block, sheet, cost = patch.block, patch.place.sheet, costs[patch.block]
            is_needed, is_affordable = sheet in self.sortable, cost <= cells
            if patch.place.down in items or patch.place.shape[1] > _LONG:
                # Unless what reads the inputs is folded, they need a tripwire in each row.
                is_free = is_needed or any(read.block in inputs for read in reads[block])
                if (is_free or is_affordable) and self._fold(patch, sheet in of_items):
                    cells -= 0 if is_free else cost
                    continue
            if is_needed:
                self._repeat(patch, cost)
            elif is_affordable and _size(patch) <= formulas and self._repeat(patch, cost):
                formulas, cells = formulas - _size(patch), cells - cost
            else:
                self.left_out.add(block)
        for patch in (patch for patch in patches if patch.place.pinned):
            self.terms |= dict.fromkeys(self._listed_alike(patch), 4 * patch.place.shape[1])

    def locked(self) -> set[str]:
        """The sheets of what has no twin, and of what that would follow in a cut."""
        read = (cells.block for block in self.left_out for cells in cells_read(block))
        sheets = {self._printer.places[block].sheet for block in (*self.left_out, *read)}
        return sheets - self.sortable

    def _repeat(self, patch: Patch, cost: int) -> bool:
        """Whether it can be. FREQUENCY is too slow to."""
        if isinstance(patch.block.content, Frequency):
            return False
        terms = [*self._repeated(patch)]
        if is_short := max(map(len, terms)) < _LONGEST:
            self.terms |= dict.fromkeys(terms, cost // len(terms))
        return is_short

    def _fold(self, patch: Patch, is_beside_inputs: bool) -> bool:
        """Whether its twins then tell all that a twin for each cell would."""
        block, height = patch.block, patch.place.shape[1]
        if not patch.place.down or not height <= _size(patch) <= height * REFERENCES:
            return False
        folder = Folder(block, self._printer, self._tells_case)
        try:
            terms = [*folder.terms()]
        except UnfoldableError:
            return False
        if not (folder.is_whole or is_beside_inputs) or max(map(len, terms)) >= _LONGEST:
            return False
        self.terms |= {term: height * term.count(":") for term in terms}
        if folder.is_whole:
            self.folded.add(block)
        if is_beside_inputs and block.sorts & ANY_TEXT:
            self.clearable.add(block)
        return folder.is_whole

    def _repeated(self, patch: Patch) -> Iterator[str]:
        block, place = patch.block, patch.place
        if not isinstance(block.content, Expr):
            total = f"SUM({','.join(map(str, place.areas()))})"
            yield _differs(total, f"({np.sum(block.content):.15G})")
            return
        patterns = self._printer.patterns(spelt_out(block), replace(place, sheet=""))
        formulas = (zip(part.positions(), texts, strict=True) for part, texts in patterns)
        is_words = block.sorts <= ANY_TEXT or patch.cell.role not in _FIGURES
        # In reopening its own file, LibreOffice drops the spaces around a formula's stored text.
        trim = "TRIM" if is_words and block.sorts & ANY_TEXT else ""
        for position, formula in chain(*formulas):
            cell = str(Area.of((place.sheet, *position)))
            words = f"({trim}({cell})<>{trim}({formula}))*1"
            number = _differs(cell, f"({formula})")
            if is_words:
                yield words
            elif block.sorts & ANY_TEXT:
                yield f"IF(ISNUMBER({cell}),IFERROR({number},1),{words})"
            else:
                yield number

    def _listed_alike(self, patch: Patch) -> Iterator[str]:
        """A copy of a column, in any order: while it is whole, it adds up as the column does."""
        source, rows = patch.block.content, _size(patch)
        if not (isinstance(source, Source) and patch.cell.role in _FIGURES):
            return
        (own,), place = patch.place.areas(), self._printer.places[source.ref.block]
        if math.prod(place.shape) == rows and place.shape[0] == 1:
            (theirs,), last = place.areas(), f"INDEX({own},ROWS({own}))"
            sums = _differs(f"SUM({own})", f"SUM({theirs})")
            counts = f"ABS(COUNTIF({own},{last})-COUNTIF({theirs},{last}))"
            yield f"IF(COUNTA({own})={rows},{sums}+{counts},0)"


def _differs(shown: str, right: str) -> str:
    return f"(ABS({shown}-{right})>{ROUNDING}*(1+ABS({shown})))*1"


def _size(patch: Patch) -> int:
    """How many twins it takes."""
    return math.prod(patch.place.shape) if isinstance(patch.block.content, Expr) else 1


def _count(cells: Source) -> int:
    return math.prod(span.size for span in spans(cells))
