"""The value of an expression, a whole block at a time. It runs our own trees, and no others."""

from collections.abc import Mapping, Sequence

import numpy as np

from sheetgen.live.formula.cells import Values, as_cells, choose, is_empty
from sheetgen.live.formula.columns import Below, Frequency, Running
from sheetgen.live.formula.expression import (
    Block,
    Call,
    Cases,
    Constant,
    Dim,
    Expr,
    Operation,
    Ref,
    Span,
    align,
    spread,
    union,
)
from sheetgen.live.formula.tripwire import Tripwire


class Evaluator:
    def __init__(self, typed: Mapping[Block, Values] | None = None) -> None:
        """`typed` gives blocks other values than their own, as if they had been typed over."""
        self._blocks = dict(typed or {})

    def values(self, expr: Expr, dims: Sequence[Dim] | None = None) -> Values:
        """An array that follows `dims`, by default the expression's own."""
        dims = expr.dims if dims is None else dims
        if isinstance(expr, Block):
            return spread(self._block(expr), expr.axes, dims)
        # Errors are NaN, and are expected in the branch that an IF leaves aside.
        with np.errstate(all="ignore"):
            return spread(self._evaluate(expr), expr.dims, dims)

    def _aligned(self, expr: Expr, dims: Sequence[Dim]) -> Values:
        return align(self._evaluate(expr), expr.dims, dims)

    def _evaluate(self, expr: Expr) -> Values:
        match expr:
            case Constant(value):  # as it is printed
                return as_cells(
                    value if isinstance(value, str) else np.array(float(f"{value:.15g}"))
                )
            case Block():
                return self._block(expr)
            case Ref(block, indexes):
                cells = self._block(block)
                where = tuple(align(part.positions, part.dims, expr.dims) for part in indexes)
                return np.asarray(cells[where], dtype=cells.dtype)
            case Operation(operator, left, right):
                operands = (self._aligned(side, expr.dims) for side in (left, right))
                return np.asarray(operator.compute(*operands))
            case Call(function):
                result = function.compute(*self._arguments(expr))
                # Left alone, numpy would give a lone str a string type of its own.
                return np.asarray(result, dtype=object if isinstance(result, str) else None)
            case Cases(_, options):
                every = (self.values(option, expr.dims) for option in options)
                return np.stack([cells[k, ...] for k, cells in enumerate(every)])
            case Below(column):
                return expr.compute(self.values(column))
            case Running(term, restart):
                restarts = self.values(Constant(0) if restart is None else restart, expr.dims)
                return expr.compute(self.values(term, expr.dims), restarts)
            case Frequency(data, bins):
                return expr.compute(self.values(data), self.values(bins))
            case Tripwire():
                return np.zeros([dim.size for dim in expr.dims])
        raise TypeError(f"cannot evaluate {expr!r}")

    def _block(self, block: Block) -> Values:
        if block not in self._blocks:
            self._blocks[block] = self._fill(block)
        return self._blocks[block]

    def _fill(self, block: Block) -> Values:
        if not isinstance(block.content, Expr):
            return block.content
        try:
            cells = self.values(block.content, block.axes)
        except ValueError as error:
            error.add_note(f"in the block {block.name}")
            raise
        if cells.dtype != object:
            return cells
        # A formula that points at an empty cell gives 0.
        return choose(is_empty(cells), np.zeros(()), cells)

    def _arguments(self, call: Call) -> list[Values]:
        if not call.function.consumes:
            return [self._aligned(argument, call.dims) for argument in call.arguments]
        spans = [d for d in union(a.dims for a in call.arguments) if isinstance(d, Span)]
        ranges = (self._aligned(argument, [*call.dims, *spans]) for argument in call.arguments)
        return [cells.reshape((*cells.shape[: len(call.dims)], -1)) for cells in ranges]
