"""A formula for one cell, turned into one over whole ranges, which then needs no column."""

from collections.abc import Callable
from functools import reduce
from operator import mul

from sheetgen.live.formula.expression import (
    Axis,
    Call,
    Dim,
    Expr,
    Operation,
    Source,
    add,
    free_axes,
    spans,
)
from sheetgen.live.formula.functions import SUMPRODUCT


def viewed(expr: Expr, axis: Dim, view: Callable[[Source], Source]) -> Expr:
    """`expr`, with `view` applied to each of its references that runs along `axis`."""
    match expr:
        case _ if axis not in expr.dims:
            return expr
        case Source():
            return view(expr)
        case Operation(operator, left, right):
            return Operation(operator, viewed(left, axis, view), viewed(right, axis, view))
        case Call(function, arguments) if not function.consumes:
            return Call(function, tuple(viewed(part, axis, view) for part in arguments))
        case Call(function, factors) if function is SUMPRODUCT:
            return viewed(add(_products(reduce(mul, factors))), axis, view)
    raise TypeError(f"cannot read {expr!r} along another axis")


def _products(product: Expr) -> list[Expr]:
    """One for each cell of its ranges. Unlike SUMPRODUCT, they make an error of a text."""
    terms = [product]
    for span in spans(product):
        terms = [at(term, span, k) for term in terms for k in range(span.size)]
    return terms


def over(expr: Expr, axis: Axis) -> Expr:
    """No function works cell by cell over a range everywhere, but for IF inside FREQUENCY."""
    return viewed(expr, axis, lambda cells: cells.over(axis))


def whole(expr: Expr) -> Expr:
    return reduce(over, free_axes(expr.dims), expr)


def at(expr: Expr, axis: Dim, position: int) -> Expr:
    return viewed(expr, axis, lambda cells: cells.at(axis, position))


def holds_number(cells: Expr) -> Expr:
    """Only a number is less than the empty text. Over a range, ISNUMBER is not portable."""
    return cells < ""
