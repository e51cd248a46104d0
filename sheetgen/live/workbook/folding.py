"""One formula that works out a whole column of formulas again, from ranges, and compares.

It holds only operators, which every program applies over a range inside SUMPRODUCT. So a
condition becomes a factor, and a function of a row becomes a term for each of its cells.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sheetgen.live.formula import functions as fn
from sheetgen.live.formula.columns import Below, spelt_out
from sheetgen.live.formula.evaluator import Evaluator
from sheetgen.live.formula.expression import (
    Block,
    Call,
    Cases,
    Constant,
    Dim,
    Expr,
    Operation,
    Ref,
    Source,
    let,
    spans,
    union,
)
from sheetgen.live.formula.operators import DIVIDE, JOIN, MULTIPLY
from sheetgen.live.formula.printer import Printer
from sheetgen.live.formula.signatures import ANY_TEXT
from sheetgen.live.formula.trees import is_typed
from sheetgen.live.formula.tripwire import ROUNDING
from sheetgen.live.references import Area

_MOST_TERMS = 60  # of one function of a row
_At = Mapping[Dim, int]


class UnfoldableError(Exception):
    """The formula needs a function that does not work over a range."""


class Folder:
    """Of a block that runs down its sheet."""

    def __init__(self, block: Block, printer: Printer, tells_case: bool) -> None:
        """`tells_case` is whether two labels differ by letter case alone, which = ignores."""
        self._tells_case = tells_case
        place = printer.places[block]
        assert place.down
        self._block, self._printer, self._down = block, printer, place.down
        self._first_rows: dict[Ref, tuple[tuple[Dim, ...], tuple[NDArray[Any], ...]]] = {}
        self.is_whole = True  # if not, it only tells which cells must hold something

    def terms(self) -> Iterator[str]:
        """One for each column. Raises UnfoldableError."""
        if not isinstance(self._block.content, Expr):
            raise UnfoldableError
        for at in _positions([axis for axis in self._block.axes if axis is not self._down]):
            own = self._cells(self._block.ref, at)
            yield _total(self._differs(own, spelt_out(self._block), at))

    def _differs(self, own: str, expr: Expr, at: _At) -> str:
        if self._block.sorts & ANY_TEXT and (copied := _copied(expr)):
            return f'({own}&""<>{self._cells(copied.ref, at)}&"")*1'
        scale = _scale(own)
        if not self._block.sorts & ANY_TEXT:
            if _is_exact(expr):
                return f"({own}<>{self._number(expr, at)})*1"
            return f"((({own}-{self._number(expr, at)})/{scale})^2>{ROUNDING}^2)*1"
        # Arithmetic on an empty text is an error, so these cells can only be compared.
        misplaced = f'(({own}<"")-{self._is_number(expr, at)})^2'
        match expr:
            case Call(fn.IF, (_, Constant(""), other) | (_, other, Constant(""))):
                expr = other
        try:
            number, margin = self._number(expr, at), f"{ROUNDING}*{scale}"
        except UnfoldableError:
            self.is_whole = False
            return misplaced
        if _is_exact(expr):
            return f'{misplaced}+({own}<"")*({own}<>{number})'
        return f'{misplaced}+({own}<"")*(({own}<{number}-{margin})+({own}>{number}+{margin}))'

    def _is_number(self, expr: Expr, at: _At) -> str:
        match expr:
            case _ if not let("branch", expr).sorts & ANY_TEXT:
                return "1"
            case Constant(""):
                return "0"
            case Source():
                return f'({self._cells(expr.ref, at)}<"")'
            case Call(fn.IF, (condition, *branches)):
                return self._either(condition, at, *(self._is_number(x, at) for x in branches))
        raise UnfoldableError

    def _either(self, condition: Expr, at: _At, *branches: str) -> str:
        truth = self._truth(condition, at)
        pairs = zip((truth, f"(1-{truth})"), branches, strict=True)
        return _sum(f"{factor}*{x}".removesuffix("*1") for factor, x in pairs if x != "0")

    def _number(self, expr: Expr, at: _At) -> str:
        """With 0 in place of a text, and no error in the rows that a condition leaves aside."""
        match expr:
            case Constant("" | int() | float() as value):
                return f"{value or 0:.15g}".upper()
            case Source() if _holds_text(expr.ref.block):
                if self._down not in expr.dims:
                    return f"N({self._cells(expr.ref, at)})"
                self._cells(expr.ref, at)
                content = expr.ref.block.content
                if not isinstance(content, Expr) or expr.dims != expr.ref.block.axes:
                    raise UnfoldableError
                return self._number(content, at)
            case Source() | Below():
                return self._cells(expr.ref, at)
            case Operation(operator, left, right) if operator.compares:
                return f"({self._operand(left, at)}{operator.symbol}{self._operand(right, at)})"
            case Operation(operator, Operation() as truth, Constant(1)) if operator is MULTIPLY:
                return self._number(truth, at)
            case Operation(operator, left, right) if operator is not JOIN:
                one, other = self._number(left, at), self._number(right, at)
                other = f"({other}+({other}=0))" if operator is DIVIDE else other
                return f"({one}{operator.symbol}{other})"
            case Call(fn.IF, (condition, *branches)):
                return self._either(condition, at, *(self._number(x, at) for x in branches))
            case Call(fn.AND, conditions):
                return f"({'*'.join(self._truth(part, at) for part in conditions)})"
            case Call(fn.OR, conditions):
                return f"({_sum(self._truth(part, at) for part in conditions)}>0)"
            case Call(fn.EXACT, (one, other)) if not self._tells_case:
                return f'({self._operand(one, at)}&""={self._operand(other, at)}&"")'
            case Call(fn.ISNUMBER, (cell,)):
                return f'({self._operand(cell, at)}<"")'
            case Call(fn.SUMPRODUCT, factors):
                rows = _positions(union(map(spans, factors)), at)
                return _sum("*".join(self._number(part, row) for part in factors) for row in rows)
            case Call(function) if function.consumes:
                return self._of_row(expr, at)
        raise UnfoldableError

    def _of_row(self, call: Call, at: _At) -> str:
        def term(cells: Expr, row: _At) -> str:
            match call:
                case Call(fn.SUM):
                    return self._number(cells, row)
                case Call(fn.SUMSQ):
                    return f"{self._number(cells, row)}^2"
                case Call(fn.COUNT):
                    return f'({self._operand(cells, row)}<"")'
                case Call(fn.COUNTA) if is_typed(cells):
                    return f'({self._operand(cells, row)}<>"")'
                case Call(fn.COUNTIF, (_, Constant(str(word)) as label)) if word[:1].isalpha():
                    return f"({self._operand(cells, row)}={self._operand(label, row)})"
                case Call(fn.COUNTIF, (_, Source() as label)) if self._down not in label.dims:
                    cell = self._operand(cells, row)
                    filled = f'*({cell}<>"")' * (0 in Evaluator().values(label))  # or it is 0 too
                    return f"({cell}={self._operand(label, row)}){filled}"
            raise UnfoldableError

        ranges = call.arguments[:1] if call.function is fn.COUNTIF else call.arguments
        return _sum(term(cells, row) for cells in ranges for row in _positions(spans(cells), at))

    def _truth(self, condition: Expr, at: _At) -> str:
        match condition:
            case Call(fn.AND | fn.OR | fn.ISNUMBER | fn.EXACT):
                return self._number(condition, at)
            case Operation(operator) if operator.compares:
                return self._number(condition, at)
        return f"({self._number(condition, at)}<>0)"

    def _operand(self, expr: Expr, at: _At) -> str:
        """Of a comparison, where a text stays one."""
        match expr:
            case Constant(str(text)) if '"' not in text:
                return f'"{text}"'
            case Source():
                return self._cells(expr.ref, at)
            case Operation(operator, Source() as cells, Constant("")) if operator is JOIN:
                return f'({self._cells(cells.ref, at)}&"")'
            case Call(fn.IF):
                raise UnfoldableError
        return f"({self._number(expr, at)}+0)"

    def _cells(self, ref: Ref, at: _At) -> str:
        """A cell, or the column of those that the rows read."""
        place, down = self._printer.places[ref.block], self._down
        if ref not in self._first_rows:
            for axis, part in zip(ref.block.axes, ref.indexes, strict=True):
                is_column = axis is place.down and part.dims == (down,)
                if down in part.dims and not (is_column and (np.diff(part.positions) == 1).all()):
                    raise UnfoldableError
            first = ref.at(down, 0) if down in ref.dims else ref
            axes = [axis for axis in self._block.axes if axis is not down]
            dims = union([axes, spans(first)])
            self._first_rows[ref] = dims, self._printer.positions(first, axes)
        dims, sides = self._first_rows[ref]
        row, column = (
            side.item(
                *(at[dim] if size > 1 else 0 for dim, size in zip(dims, side.shape, strict=True))
            )
            for side in sides
        )
        return str(
            Area(place.sheet, row, column, row + (down in ref.dims) * (down.size - 1), column)
        )


def _positions(dims: Sequence[Dim], at: _At | None = None) -> Iterator[_At]:
    if at is not None and np.prod([dim.size for dim in dims]) > _MOST_TERMS:
        raise UnfoldableError
    for positions in product(*(range(dim.size) for dim in dims)):
        yield {**(at or {}), **dict(zip(dims, positions, strict=True))}


def _total(rows: str) -> str:
    """LibreOffice 25.2 cuts a sheet's empty last rows off the ranges that follow the last function
    of a SUMPRODUCT, which then differ in size. So a function comes last."""
    return f"SUMPRODUCT(({rows.removesuffix('*1')})*SIGN(1))"


def _scale(cells: str) -> str:
    return f"MAX({cells},1,-MIN({cells}))"


def _sum(terms: Iterable[str]) -> str:
    # Alone, a comparison would stay a truth value.
    found = [*terms]
    return f"({'+'.join(found)}{'+0' * (len(found) == 1)})" if found else "0"


def _holds_text(block: Block) -> bool:
    if isinstance(block.content, Expr):
        return bool(block.sorts & ANY_TEXT)
    return any(isinstance(value, str) for value in block.content.flat)


def _copied(expr: Expr) -> Source | None:
    """The typed cell of which it is a copy that stays empty with it."""
    match expr:
        case Operation(operator, Source() as cell, Constant("")) if operator is JOIN:
            return cell if is_typed(cell) else None
        case Call(fn.IF, (Operation(_, tested, Constant("")), Constant(""), Source() as cell)):
            return cell if is_typed(cell) and tested is cell else None
    return None


def _is_exact(expr: Expr) -> bool:
    """Whether it gives typed values or counts, of which a saved file loses no digit."""
    match expr:
        case Call(fn.IF, (_, *branches)) | Cases(_, branches):
            return all(map(_is_exact, branches))
        case Source() if isinstance(content := expr.ref.block.content, Expr):
            return _is_exact(content)
        case Call(function):
            return function in (fn.COUNT, fn.COUNTA, fn.COUNTIF)
    return not isinstance(expr, Operation)
