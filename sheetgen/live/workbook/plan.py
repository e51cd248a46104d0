"""A book with everything placed: the one source of its formulas, values and addresses."""

import math
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property, partial
from typing import TypeVar

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from sheetgen.live.formula.arrays import check_array_readers
from sheetgen.live.formula.cells import Values, is_error
from sheetgen.live.formula.evaluator import Evaluator
from sheetgen.live.formula.expression import Block, Expr, Source, free_axes
from sheetgen.live.formula.place import Place
from sheetgen.live.formula.printer import Printer
from sheetgen.live.formula.trees import cells_read
from sheetgen.live.manifest import ListedFigure
from sheetgen.live.workbook.layout import Patch, lay_out
from sheetgen.live.workbook.recall import Memory, Recall, RecallingEvaluator
from sheetgen.live.workbook.spec import Book, Cell, Published, Role

_Printed = TypeVar("_Printed")


class Inset(Struct, frozen=True):
    """A block written over a range of another, or over a whole block: `shift` columns aside."""

    over: Source
    block: Block
    cell: Cell
    shift: int = 0


class Plan:
    def __init__(
        self, book: Book, insets: Sequence[Inset] = (), memory: Memory | None = None
    ) -> None:
        self.book = book
        self.emptied: Collection[Block] = ()  # laid out and referred to, but left empty
        self.pages = [lay_out(sheet) for sheet in book.sheets]
        places: dict[Block, Place] = {}
        for patch in (patch for page in self.pages for patch in page.patches):
            if places.setdefault(patch.block, patch.place) is not patch.place:
                raise ValueError(f"{patch.block.name} is laid out twice: show its .ref instead")
        self.printer = Printer(places, steady={sheet.name for sheet in book.sheets if sheet.steady})
        for inset in insets:
            place = places[inset.over.ref.block]
            if not isinstance(inset.over, Block):
                _, top, left, _, _ = self.printer.areas(inset.over)[0]
                down, across, *_ = *inset.block.axes, None
                place = Place(place.sheet, top, left, down, across)
            places[inset.block] = replace(place, column=place.column + inset.shift)
            page = next(page for page in self.pages if page.sheet.name == place.sheet)
            page.patches.append(Patch(inset.cell, inset.block, places[inset.block]))
        check_array_readers(places)
        self.patches = [patch for page in self.pages for patch in page.patches]
        self._recall = None if memory is None else Recall(memory, self.printer)
        self.evaluator = book.evaluator or self._evaluator({})

    def emptying(self, blocks: Collection[Block]) -> "Plan":
        """The same layout, with values worked out afresh from those blocks being empty."""
        plan = copy(self)
        plan.emptied = blocks
        plan.evaluator = self._evaluator(
            {b: np.full([a.size for a in b.axes], None) for b in blocks}
        )
        return plan

    def _evaluator(self, typed: Mapping[Block, Values]) -> Evaluator:
        return RecallingEvaluator(self._recall, typed) if self._recall else Evaluator(typed)

    def printed(
        self, work: Callable[[Expr, Place], _Printed], expr: Expr, here: Place, *more: Hashable
    ) -> _Printed:
        """What `work` gives, which depends only on `more` and on the formula's text there."""
        if self._recall is None:
            return work(expr, here)
        return self._recall.once(partial(work, expr, here), expr, here, *more)

    def values(self, block: Block) -> Values:
        """By rectangle, row and column."""
        place = self.printer.places[block]
        cells = self.evaluator.values(block, place.axes)
        if is_error(cells).any():
            raise ArithmeticError(f"{block.name} would show an error value at {place}")
        return cells.reshape(place.shape)

    def has_formulas(self, patch: Patch) -> bool:
        """The headings of sortable rows are plain text, unless they must follow an input."""
        if patch.heads_sortable:
            typed = {other.block for other in self.patches if other.cell.role is Role.INPUT}
            return any(cells.block in typed for cells in cells_read(patch.block))
        return isinstance(patch.block.content, Expr) and patch.block not in self.emptied

    def cell_count(self) -> int:
        return sum(math.prod(patch.place.shape) for patch in self.patches)

    @cached_property
    def inputs(self) -> dict[str, str]:
        return {key: str(*self.printer.areas(cells)) for key, cells in self.book.inputs.items()}

    def figures(self) -> list[ListedFigure]:
        return [listed for published in self.book.figures for listed in self._figures(published)]

    def _figures(self, published: Published) -> Iterator[ListedFigure]:
        axes, why = free_axes(published.block.dims), published.why
        values = self.evaluator.values(published.block)
        cells = self.printer.areas(published.block)
        reasons = self.evaluator.values(why, axes) if why else None
        shows_why = why and why.ref.block in self.printer.places
        reason_cells = self.printer.areas(why, axes) if why and shows_why else None
        for number, position in enumerate(np.ndindex(values.shape)):
            tags = [axis.tags[k] for axis, k in zip(axes, position, strict=True)]
            identity = {key: value for tag in tags for key, value in tag.items()}
            identity["of"] = (*(of for tag in tags for of in tag.get("of", ())), *published.of)
            identity["variable"] = published.variable
            yield ListedFigure(
                {"name": published.name, **identity},
                str(cells[number]),
                values.item(position),
                str(reason_cells[number]) if reason_cells else None,
                (reasons.item(position) if reasons is not None else None) or "",
            )
