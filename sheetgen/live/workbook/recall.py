"""What a series of like books, such as the handouts of a class, need not work out twice.

Their blocks are other objects, so results are kept under a description of all that they depend on.
"""

from collections.abc import Callable, Hashable, Mapping
from functools import cache, partial
from typing import Any, TypeVar, cast

from sheetgen.live.formula.cells import Values
from sheetgen.live.formula.evaluator import Evaluator
from sheetgen.live.formula.expression import (
    Axis,
    Block,
    Call,
    Cases,
    Constant,
    Dim,
    Expr,
    Index,
    Operation,
    Source,
)
from sheetgen.live.formula.place import Place
from sheetgen.live.formula.printer import Printer
from sheetgen.live.formula.trees import parts
from sheetgen.live.formula.tripwire import Tripwire

_MOST_KEPT = 5_000  # descriptions: several books' worth
_Result = TypeVar("_Result")


class _Kept:
    """The result for one description. Within another, it stands for that description."""

    _result: Any = None

    def result(self, work: Callable[[], _Result]) -> _Result:
        if self._result is None:
            self._result = work()
        return cast(_Result, self._result)


Memory = dict[Hashable, _Kept]
"""To hand to each book of the series, empty at first."""


class Recall:
    """The descriptions of one book's formulas."""

    def __init__(self, memory: Memory, printer: Printer) -> None:
        if len(memory) > _MOST_KEPT:
            memory.clear()
        self._memory, self._printer = memory, printer
        self._axes: dict[Axis, Hashable] = {}
        self._block, self._index = cache(self._block_described), cache(self._index_described)
        self.formula = cache(self._formula)

    def kept(self, *description: Hashable) -> _Kept:
        return self._memory.setdefault(description, _Kept())

    def once(
        self, work: Callable[[], _Result], expr: Expr, here: Place, *more: Hashable
    ) -> _Result:
        """What `work` makes of the formula's text at that place, and of `more`."""
        return self.kept(self.formula(expr)[0], self._place(here), *more).result(work)

    def dims(self, dims: tuple[Dim | None, ...]) -> Hashable:
        """Two axes of a book are never described alike."""
        return tuple(
            dim and (self._axis(dim) if isinstance(dim, Axis) else (self._axis(dim.axis),))
            for dim in dims
        )

    def _axis(self, axis: Axis) -> Hashable:
        return self._axes.setdefault(axis, f"{len(self._axes)}:{axis.size}")

    def _formula(self, expr: Expr) -> tuple[_Kept, list[Block]]:
        """With the blocks that it reads."""
        words: list[Hashable] = []
        seen: dict[Expr, int] = {}
        read: dict[Block, int] = {}
        waiting = [expr]
        while waiting:
            node = waiting.pop()
            if node in seen:
                words.append(seen[node])
                continue
            seen[node] = len(seen)
            if isinstance(node, Source):
                block, indexes = node.ref.block, map(self._index, node.ref.indexes)
                words.append((read.setdefault(block, len(read)), self._block(block), *indexes))
            else:
                waiting += (inner := parts(node))
                words.append((type(node), len(inner), self._own(node)))
        return self.kept(*words), [*read]

    def _own(self, node: Expr) -> Hashable:
        """What it has besides its parts."""
        match node:
            case Constant(own) | Operation(own) | Call(own):
                return own
            case Cases(axis):
                return self._axis(axis)
            case Tripwire():
                return node
        return self.dims(node.dims)

    def _block_described(self, block: Block) -> Hashable:
        place, is_given = self._printer.places.get(block), not isinstance(block.content, Expr)
        return self.kept(self.dims(block.axes), place and self._place(place), is_given)

    def _index_described(self, index: Index) -> Hashable:
        return self.dims(index.dims), index.positions.tobytes()

    def _place(self, place: Place) -> Hashable:
        axes = self.dims((place.down, place.across, place.each))
        is_steady = place.sheet in self._printer.steady
        return place.sheet, place.row, place.column, axes, place.stride, place.pinned, is_steady


class RecallingEvaluator(Evaluator):
    """A block takes the values of an earlier one that applied its formula to the same values."""

    def __init__(self, recall: Recall, typed: Mapping[Block, Values]) -> None:
        super().__init__(typed)
        self._recall, self._typed = recall, typed
        self._kept = cache(self._described)

    def _described(self, block: Block) -> _Kept:
        content = self._typed.get(block, block.content)
        if isinstance(content, Expr):
            formula, read = self._recall.formula(content)
            return self._recall.kept(formula, self._recall.dims(block.axes), *map(self._kept, read))
        return self._recall.kept(content.dtype, content.shape, *content.ravel().tolist())

    def _fill(self, block: Block) -> Values:
        if not isinstance(block.content, Expr):
            return block.content
        return self._kept(block).result(partial(super()._fill, block))
