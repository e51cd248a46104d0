"""The tree of an expression. It names blocks and axes, never a cell."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, reduce
from itertools import chain
from typing import Any, Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import ArrayLike, NDArray

from sheetgen.live.formula import operators, signatures
from sheetgen.live.formula.cells import Values, as_cells
from sheetgen.live.formula.signatures import NUMBER, RANGES, Sorts, Takes


class FormulaError(ValueError):
    """A mistake of ours in a formula, or in where its cells lie."""


class Axis(Struct, frozen=True, eq=False):
    """What a block repeats over: items, labels, annotators. Two axes are never equal."""

    name: str
    size: int
    # What identifies each position in a report, such as {"label": "M"}.
    tags: Sequence[Mapping[str, Any]] = ()

    def __repr__(self) -> str:
        return f"Axis({self.name!r}, {self.size})"

    def twin(self, name: str) -> Axis:
        """A second axis over the same things, as the columns of a square table need."""
        return replace(self, name=name)


class Span(Struct, frozen=True):
    """An axis taken whole, as a range, until a function such as SUM consumes it."""

    axis: Axis

    @property
    def size(self) -> int:
        return self.axis.size


Dim = Axis | Span


def union(groups: Iterable[Iterable[Dim]]) -> tuple[Dim, ...]:
    return tuple(dict.fromkeys(chain(*groups)))


def free_axes(dims: Iterable[Dim]) -> tuple[Axis, ...]:
    return tuple(dim for dim in dims if isinstance(dim, Axis))


def spans(expr: Expr) -> list[Span]:
    return [dim for dim in expr.dims if isinstance(dim, Span)]


class Index(Struct, frozen=True, eq=False):
    """A position on one axis for each position of some others: the first annotator of a pair."""

    dims: tuple[Dim, ...]
    positions: NDArray[np.intp]


def index(positions: ArrayLike, *axes: Axis) -> Index:
    return Index(axes, np.asarray(positions, dtype=np.intp).reshape([a.size for a in axes]))


def _whole(axis: Axis) -> Index:
    return index(np.arange(axis.size), axis)


def _operator(operator: operators.Operator, *, reflected: bool = False) -> _Method:
    def method(self: Expr, other: Operand) -> Expr:
        left, right = (other, self) if reflected else (self, other)
        return Operation(operator, as_expr(left), as_expr(right))

    return method


class Expr(Struct, frozen=True, eq=False, dict=True):
    """Python's operators build the tree, but for = and <>, which are `eq` and `ne`."""

    @property
    def dims(self) -> tuple[Dim, ...]:
        raise NotImplementedError

    __add__ = _operator(operators.ADD)
    __radd__ = _operator(operators.ADD, reflected=True)
    __sub__ = _operator(operators.SUBTRACT)
    __rsub__ = _operator(operators.SUBTRACT, reflected=True)
    __mul__ = _operator(operators.MULTIPLY)
    __rmul__ = _operator(operators.MULTIPLY, reflected=True)
    __truediv__ = _operator(operators.DIVIDE)
    __rtruediv__ = _operator(operators.DIVIDE, reflected=True)
    __pow__ = _operator(operators.POWER)
    __and__ = _operator(operators.JOIN)
    __rand__ = _operator(operators.JOIN, reflected=True)
    __lt__ = _operator(operators.LESS)
    __le__ = _operator(operators.AT_MOST)
    __gt__ = _operator(operators.GREATER)
    __ge__ = _operator(operators.AT_LEAST)
    eq = _operator(operators.EQUAL)
    ne = _operator(operators.UNEQUAL)


# The texts that may stand bare in a formula. Any other is in a cell, or is `Words`.
Joint = Literal["", " ", ", ", " – ", " − ", " = "]
Criterion = Literal["<>", "<0", "<=0", "<1", ">=0", ">0", ">1"]
Operand = Expr | float | Joint | Criterion
_Method = Callable[[Expr, Operand], Expr]


def as_expr(operand: Operand) -> Expr:
    return operand if isinstance(operand, Expr) else Constant(operand)


def add(terms: Iterable[Expr]) -> Expr:
    """a+b+c, of at least one term."""
    return reduce(Expr.__add__, terms)


class Constant(Expr, frozen=True):
    value: float | str

    @property
    def dims(self) -> tuple[Dim, ...]:
        return ()


class Words(Constant, frozen=True):
    """A text of our own. Users' text could be read as code or as a pattern, and so is `given`."""

    value: str


class Operation(Expr, frozen=True):
    operator: operators.Operator
    left: Expr
    right: Expr

    @cached_property
    def dims(self) -> tuple[Dim, ...]:
        return union([self.left.dims, self.right.dims])

    def __bool__(self) -> bool:
        raise TypeError("a comparison has no truth value in Python: use IF")


def firm(operation: Expr) -> Expr:
    """The same operation, of which its author knows that no last digit can change the outcome.

    It is a comparison that has a margin, say. A comment gives the reason.
    """
    assert isinstance(operation, Operation)
    return replace(operation, operator=replace(operation.operator, is_firm=True))


class Function(Struct, frozen=True, eq=False, dict=True):
    """A spreadsheet function and its numpy form.

    `compute` gets arrays that broadcast together. If the function `consumes` ranges, they have a
    last dimension that runs over the argument's range.
    """

    name: str
    compute: Callable[..., Values]
    takes: tuple[Takes | int, ...]  # a number is the only value that its argument may have
    gives: Sorts | Callable[..., Sorts]  # or how that follows from its arguments' sorts
    repeats: int = 0  # how many of the last arguments may come again

    @cached_property
    def consumes(self) -> bool:
        return Takes.LIST in self.takes or not RANGES.isdisjoint(self.takes)

    def __call__(self, *arguments: Operand) -> Expr:
        return Call(self, tuple(map(as_expr, arguments)))


class Call(Expr, frozen=True):
    function: Function
    arguments: tuple[Expr, ...]

    @cached_property
    def dims(self) -> tuple[Dim, ...]:
        dims = union(argument.dims for argument in self.arguments)
        return free_axes(dims) if self.function.consumes else dims


class Cases(Expr, frozen=True):
    """Another expression at each position of an axis. Only a whole block can be this."""

    axis: Axis
    options: Sequence[Expr]

    @cached_property
    def dims(self) -> tuple[Dim, ...]:
        return union([[self.axis], *(option.dims for option in self.options)])


class Source(Expr, frozen=True):
    """Cells that a formula can point at: a block, or a view of one."""

    @property
    def ref(self) -> Ref:
        raise NotImplementedError

    def over(self, *axes: Axis) -> Ref:
        """The range that runs along `axes`."""
        return self._rebound({axis: Index((Span(axis),), np.arange(axis.size)) for axis in axes})

    def whole(self) -> Ref:
        return self.over(*free_axes(self.dims))

    def at(self, axis: Dim, where: Axis | Index | int) -> Ref:
        """Read `axis` along another axis, through an index, or at one position."""
        if isinstance(where, int):
            where = index(where)
        return self._rebound({axis: _whole(where) if isinstance(where, Axis) else where})

    def cells(self) -> Iterator[Ref]:
        """The cells of a range, one by one."""
        for positions in np.ndindex(*(span.size for span in spans(self))):
            yield self._rebound(dict(zip(spans(self), map(index, positions), strict=True)))

    def _rebound(self, changes: Mapping[Dim, Index]) -> Ref:
        if absent := [dim for dim in changes if dim not in self.dims]:
            raise ValueError(f"{self.ref.block.name} does not run along {absent}")
        return Ref(self.ref.block, tuple(_compose(old, changes) for old in self.ref.indexes))


def _compose(old: Index, changes: Mapping[Dim, Index]) -> Index:
    inner = [
        changes[dim] if dim in changes else Index((dim,), np.arange(dim.size)) for dim in old.dims
    ]
    dims = union(part.dims for part in inner)
    picked = old.positions[tuple(align(part.positions, part.dims, dims) for part in inner)]
    return Index(dims, np.asarray(picked))


def align(array: NDArray[Any], dims: Sequence[Dim], target: Sequence[Dim]) -> NDArray[Any]:
    """A view of `array` whose dimensions follow `target`, of size 1 where it has none."""
    if dims == target:
        return array
    order = [dims.index(dim) for dim in target if dim in dims]
    view = (*(slice(None) if dim in dims else np.newaxis for dim in target), ...)
    return array.transpose(order)[view]


def spread(array: NDArray[Any], dims: Sequence[Dim], target: Sequence[Dim]) -> NDArray[Any]:
    """`align`, repeated to the full size of `target`."""
    array, shape = align(array, dims, target), tuple([dim.size for dim in target])
    return array if array.shape == shape else np.broadcast_to(array, shape)


class Ref(Source, frozen=True):
    block: Block
    indexes: tuple[Index, ...]  # one for each of the block's axes

    @property
    def ref(self) -> Ref:
        return self

    @cached_property
    def dims(self) -> tuple[Dim, ...]:
        return union(part.dims for part in self.indexes)

    @cached_property
    def is_range(self) -> bool:
        """Whether each span takes neighbours in their order, along an axis of its own."""
        seen: list[Dim] = []
        for part in self.indexes:
            own = [dim for dim in part.dims if isinstance(dim, Span) and dim.size > 1]
            seen += own
            if own and (np.diff(part.positions, axis=part.dims.index(own[0])) != 1).any():
                return False
            if len(own) > 1:
                return False
        return len(seen) == len(set(seen))


class Block(Source, frozen=True):
    """Cells that share one formula, or that hold given values."""

    name: str
    axes: tuple[Axis, ...]
    content: Expr | Values

    def __repr__(self) -> str:
        return f"Block({self.name!r}, {self.axes})"

    @property
    def dims(self) -> tuple[Dim, ...]:
        return self.axes

    @cached_property
    def sorts(self) -> Sorts:
        """What its cells may hold. Raises FormulaError if its formula breaks a rule."""
        from sheetgen.live.formula.rules import check_block  # which knows every kind of Expr

        if isinstance(self.content, Expr):
            return check_block(self.name, self.content)
        values = set(self.content.ravel().tolist()) if self.content.dtype == object else ()
        return NUMBER | signatures.of_texts(value for value in values if isinstance(value, str))

    @cached_property
    def ref(self) -> Ref:
        return Ref(self, tuple(map(_whole, self.axes)))


def let(name: str, expr: Operand, *along: Axis) -> Block:
    """Give an expression cells of its own, repeated `along` any further axes."""
    expr = as_expr(expr)
    block = Block(name, free_axes(union([along, expr.dims])), expr)
    _ = block.sorts  # a formula that breaks a rule is refused now
    return block


def given(name: str, values: object, *axes: Axis) -> Block:
    """Cells that hold numbers, text or None, nested in the order of `axes`."""
    return Block(name, axes, as_cells(values).reshape([axis.size for axis in axes]))


def numbered(name: str, axis: Axis) -> Block:
    """Cells that hold 1, 2, 3, … along `axis`."""
    return given(name, np.arange(axis.size) + 1, axis)
