"""Looking into expressions, and rewriting them."""

from collections.abc import Callable, Iterator, Sequence

from sheetgen.live.formula.columns import Below, Frequency, Running
from sheetgen.live.formula.expression import (
    Axis,
    Block,
    Call,
    Cases,
    Expr,
    Operation,
    Ref,
    Source,
    Span,
)
from sheetgen.live.formula.functions import COUNT


def parts(expr: Expr) -> Sequence[Expr]:
    match expr:
        case Call(_, inner) | Cases(_, inner):
            return inner
        case Operation(_, left, right):
            return left, right
        case Below(column):
            return [column]
        case Frequency(data, bins):
            return data, bins
        case Running(term, restart):
            return [term] if restart is None else [term, restart]
    return ()


def walk(expr: Expr) -> Iterator[Expr]:
    """Down to the cells that it reads, but not into their formulas."""
    waiting = [expr]
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, Source):
            waiting += reversed(parts(node))


def references(expr: Expr) -> list[Ref]:
    return [node.ref for node in walk(expr) if isinstance(node, Source)]


def cells_read(block: Block) -> list[Ref]:
    """Kept with the block, since each kind of tripwire asks."""
    if (found := vars(block).get("cells read")) is None:
        found = references(block.content) if isinstance(block.content, Expr) else []
        vars(block)["cells read"] = found
    return found


def zero_after(*arrays: Block) -> Expr:
    """0, from all that array formulas read, so that edits reach the formulas that read them."""
    once_each = {cells.block: cells for array in arrays for cells in cells_read(array)}
    return 0 * COUNT(*once_each.values())


def is_typed(cells: Expr) -> bool:
    return isinstance(cells, Source) and not isinstance(cells.ref.block.content, Expr)


def runs_along(ref: Ref, axis: Axis | None) -> bool:
    """Whether the reference is a range along that axis of its block."""
    along = (part for own, part in zip(ref.block.axes, ref.indexes, strict=True) if own is axis)
    return any(isinstance(dim, Span) for part in along for dim in part.dims)


def blocks_read(block: Block) -> list[Block]:
    return [cells.block for cells in cells_read(block)]


def redirected(expr: Expr, other: Callable[[Block], Block]) -> Expr:
    """The same expression, reading `other` blocks."""
    inner = tuple(redirected(part, other) for part in parts(expr))
    match expr:
        case Source():
            return Ref(other(expr.ref.block), expr.ref.indexes)
        case Below(column):
            return Below(other(column))
        case Operation(operator):
            return Operation(operator, *inner)
        case Call(function):
            return Call(function, inner)
        case Cases(axis):
            return Cases(axis, inner)
    return expr
