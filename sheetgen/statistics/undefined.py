"""Figures that may be undefined: a word in their cell, and a cell that says why."""

from msgspec import Struct

from sheetgen.live.formula.expression import (
    Block,
    Cases,
    Expr,
    Operand,
    Words,
    as_expr,
    firm,
    free_axes,
    let,
)
from sheetgen.live.formula.functions import AVERAGE, COUNT, IF
from sheetgen.locales import t


class Undefined(Words, frozen=True):
    """The word that a guard gives, which code knows by this type in any language."""


class Guard(Struct, frozen=True, eq=False):
    when: Expr
    reason: str  # a key of the `undefined` texts


class Measure(Block, frozen=True):
    """A block whose name is that of a figure in the report."""

    guards: tuple[Guard, ...]
    why: Block  # empty text where the figure is defined

    @property
    def formula(self) -> Expr:
        assert isinstance(self.content, Expr)
        return self.content


def unless(value: Operand, *guards: Guard) -> Expr:
    """`value`, or the word "undefined". A guard may count on those before it not holding."""
    if isinstance(value, Cases):
        return Cases(value.axis, [unless(option, *guards) for option in value.options])
    for guard in reversed(guards):
        value = IF(guard.when, Undefined(t("undefined.word")), value)
    return as_expr(value)


def or_one(count: Expr) -> Expr:
    """A divisor for a whole range: 1 in place of 0, where what it divides is 0 as well."""
    return count + firm(count.eq(0))  # any other divisor is as good


def explain(*guards: Guard, otherwise: Operand = "") -> Expr:
    """The reason of the first guard that holds."""
    for guard in reversed(guards):
        otherwise = IF(guard.when, Words(t(f"undefined.{guard.reason}")), otherwise)
    return as_expr(otherwise)


def measure(name: str, value: Expr, *guards: Guard, why: Block | None = None) -> Measure:
    """Figures that share a row can share one `why`."""
    formula = unless(value, *guards)
    axes = free_axes(formula.dims)
    found = Measure(name, axes, formula, guards, why or let(f"why {name}", explain(*guards), *axes))
    _ = found.sorts  # a formula that breaks a rule is refused now
    return found


def mean_of(name: str, cells: Expr, reason: str) -> Measure:
    """Of those cells of a range that hold a number. `reason` says why none would."""
    return measure(name, AVERAGE(cells), Guard(COUNT(cells).eq(0), reason))
