"""What the engine refuses: a formula that programs read differently, or that it cannot compute.

The rules go by a formula's text, so that users' edits cannot break them. Only a criterion is also
judged by the cells given to it.
"""

import math
from collections.abc import Sequence
from itertools import chain, cycle
from typing import Literal, get_args

from sheetgen.live import limits
from sheetgen.live.formula import signatures
from sheetgen.live.formula.columns import Below, Frequency, Running
from sheetgen.live.formula.counting import COMPARISON, FILLED
from sheetgen.live.formula.distributions import BETAINV
from sheetgen.live.formula.expression import (
    Call,
    Cases,
    Constant,
    Criterion,
    Expr,
    FormulaError,
    Function,
    Joint,
    Operation,
    Source,
    Words,
    spans,
)
from sheetgen.live.formula.functions import (
    COUNT,
    COUNTA,
    COUNTIF,
    COUNTIFS,
    FIXED,
    IF,
    IFERROR,
    INDEX,
    INT,
    ISNUMBER,
    ISTEXT,
    LARGE,
    LOOKUP,
    MATCH,
    ROUND,
    SIGN,
    SUBSTITUTE,
    SUMIF,
    SUMIFS,
    SUMPRODUCT,
    SUMXMY2,
)
from sheetgen.live.formula.operators import DIVIDE, JOIN, POWER
from sheetgen.live.formula.signatures import (
    ANY_TEXT,
    FRACTION,
    NUMBER,
    RANGES,
    TEXT,
    TRUTH,
    Gives,
    Sorts,
    Takes,
)
from sheetgen.live.formula.trees import is_typed, walk
from sheetgen.live.formula.tripwire import Tripwire

_BARE_TEXTS = {*get_args(Joint), *get_args(Criterion)}
_LAST_DIGIT = "programs disagree on a last digit: ROUND before comparing or searching"
_HIDE_ERRORS = (IFERROR, ISNUMBER, ISTEXT, COUNT, COUNTA)
# The arguments that a function compares, with each other or with whole numbers.
_COMPARED = {
    **dict.fromkeys([COUNTIF, COUNTIFS, INT, MATCH, SIGN], slice(None)),
    **dict.fromkeys([LOOKUP, SUMIF], slice(2)),
    SUMIFS: slice(1, None),
}

# What may work cell by cell over a range: nothing, operators, or in an array formula, IF too.
_Over = Literal["nothing", "operators", "IF"]


def check_block(name: str, content: Expr) -> Sorts:
    """What its cells may hold. Raises FormulaError."""
    try:
        sorts = _whole_block(content)
        _refuse(Gives.TRUTH in sorts, "only LibreOffice sums truth values: give 1 or 0")
    except FormulaError as error:
        raise FormulaError(f"{name}: {error}") from None
    return sorts


def _refuse(broken: object, rule: str) -> None:
    if broken:
        raise FormulaError(rule)


def _whole_block(content: Expr) -> Sorts:
    _refuse(spans(content), "it holds a range that no function consumes")
    match content:
        case Cases(_, options):
            return frozenset(chain(*(_sorts(option, "nothing", 0) for option in options)))
        case Running(term, restart):
            down = content.dims if restart is None or not restart.dims else restart.dims
            _refuse(len(down) != 1, "a running sum has one axis")
            return _sorts(term + 0 if restart is None else IF(restart, 0, term + 0), "nothing", 0)
        case Frequency():
            return _frequency(content, "IF", 0)
        case Tripwire():
            return NUMBER
    return _sorts(content, "nothing", 0)


def _sorts(expr: Expr, over: _Over, level: int, within: Function | None = None) -> Sorts:
    if isinstance(expr, Source):
        _refuse(over != "nothing" and not expr.ref.is_range, "its cells make no range")
        return expr.ref.block.sorts
    if isinstance(expr, Constant):
        return _constant(expr)
    if isinstance(expr, Operation):
        _refuse(over == "nothing" and spans(expr), "arithmetic on ranges needs SUMPRODUCT")
        return _operation(expr, over, level)
    if isinstance(expr, Call):
        _refuse(level >= limits.LEVELS, f"Excel allows {limits.LEVELS} levels of functions")
        _refuse(expr.function is FIXED and within is not SUBSTITUTE, "FIXED follows the locale")
        is_allowed = not spans(expr) or (expr.function is IF and over == "IF")
        _refuse(not is_allowed, f"{expr.function.name} over a range is not portable")
        return _call(expr, over, level + 1, within)
    if isinstance(expr, Below):
        _refuse(len(expr.dims) != 1, "only a block of one axis has a cell below")
        return expr.column.sorts
    if isinstance(expr, Frequency) and over != "nothing" and spans(expr):
        return _frequency(expr, "operators", level)
    raise FormulaError(f"only a whole block can be {type(expr).__name__}")


def _constant(constant: Constant) -> Sorts:
    if isinstance(value := constant.value, str):
        is_ours = isinstance(constant, Words) or value in _BARE_TEXTS
        _refuse(not is_ours, "users' text belongs in a cell, and ours in Words")
        return signatures.of_texts([value])
    _refuse(isinstance(value, bool), "== and != are Python's: use eq and ne")
    _refuse(not math.isfinite(value), f"no cell holds {value}")
    return FRACTION if value % 1 else NUMBER


def _operation(expr: Operation, over: _Over, level: int) -> Sorts:
    operator = expr.operator
    left, right = _sorts(expr.left, over, level), _sorts(expr.right, over, level)
    if operator is JOIN:
        _argument(Takes.TEXT, expr.left, left)
        _argument(Takes.TEXT, expr.right, right)
        return ANY_TEXT
    if operator.compares:
        if not left == right == TRUTH:
            _argument(Takes.VALUE, expr, left | right)
        for side in (expr.left, expr.right) if operator.symbol not in ("=", "<>") else ():
            is_words = isinstance(side, Constant) and isinstance(side.value, str) and side.value
            _refuse(is_words, "the order of texts follows the locale")
        is_close = Gives.INEXACT in left | right and Gives.NUMBER in left & right
        _refuse(is_close and not operator.is_firm, _LAST_DIGIT)
        return TRUTH
    _argument(Takes.NUMBER, expr.left, left)
    _argument(Takes.NUMBER, expr.right, right)
    if operator is POWER:
        exponent = expr.right.value if isinstance(expr.right, Constant) else None
        _refuse(exponent not in range(1, 100), "programs disagree on 0^0 and on odd roots")
    sorts = signatures.computed(left, right)
    if operator is DIVIDE:  # of whole numbers, it is the same everywhere
        sorts |= FRACTION
    return sorts - {Gives.INEXACT} if operator.is_firm else sorts


def _call(call: Call, over: _Over, level: int, within: Function | None) -> Sorts:
    function, arguments = call.function, call.arguments
    own, extra = function.takes, len(arguments) - len(function.takes)
    is_counted = extra == 0 or (extra > 0 and function.repeats and extra % function.repeats == 0)
    _refuse(not is_counted, f"{function.name} cannot take {len(arguments)} arguments")
    if function in _HIDE_ERRORS:
        tested = chain(*map(walk, arguments[:1] if function is IFERROR else arguments))
        _refuse(any(map(_is_disputed, tested)), "it hides an error that is not one everywhere")
    found, ranges = [], []
    parameters = chain(own, cycle(own[-function.repeats :]))
    for takes, argument in zip(parameters, arguments, strict=False):
        if within is SUMPRODUCT and function in (LARGE, MATCH) and takes in RANGES:
            takes = Takes.ARRAY  # SUMPRODUCT has it worked out for them
        inner: _Over = "nothing" if function.consumes else over
        sorts = _sorts(argument, "operators" if takes is Takes.ARRAY else inner, level, function)
        found.append(sorts)
        if isinstance(takes, int):
            is_fixed = isinstance(argument, Constant) and argument.value == takes
            _refuse(not is_fixed, f"{function.name} is only known with {takes} there")
        elif takes in RANGES:
            ranges.append(argument)
            _range(takes, argument, sorts)
        else:
            is_stray = function.consumes and takes is not Takes.LIST and spans(argument)
            _refuse(is_stray, f"{function.name} takes one value where it has a range")
            if takes is Takes.CRITERION and getattr(argument, "value", None) == FILLED:
                _refuse(not is_typed(ranges[-1]), "only typed cells are filled in every program")
            else:
                _argument(takes, argument, sorts)
    _refuse(not _line_up(ranges), f"the ranges of {function.name} do not line up")
    compared = found[_COMPARED.get(function, slice(0))]
    _refuse(any(Gives.INEXACT in sorts for sorts in compared), _LAST_DIGIT)
    return _result(call, found)


def _result(call: Call, found: list[Sorts]) -> Sorts:
    function = call.function
    match call.arguments:
        case (_, Constant(digits)) if function is ROUND:
            return FRACTION if digits else NUMBER
        case (Call(inner),) if function is SUMPRODUCT and inner.consumes:  # a sum of one term
            return signatures.picked(*found)
        case (Call(test, (tested,)), then, otherwise) if function is IF:
            if test is ISTEXT and then is tested:
                found[1] &= ANY_TEXT
            elif test is ISNUMBER and otherwise is tested:
                found[2] -= {Gives.FRACTION, Gives.INEXACT}
    return function.gives if isinstance(function.gives, frozenset) else function.gives(*found)


def _is_disputed(expr: Expr) -> bool:
    """Left in the open, such an error stops the build if a cell would show it."""
    match expr:
        case Call(function, (_, position)) if function is INDEX:  # at 0, it gives the whole range
            return not (isinstance(position, Call) and position.function is MATCH)
        case Call(function, (Call(), _, _)) if function is LOOKUP:  # of what may be an empty cell
            return True
        case Call(function):  # at 0 and 1; on gaps
            return function in (BETAINV, SUMXMY2)
    return False


def _line_up(ranges: Sequence[Expr]) -> bool:
    return len({frozenset(spans(cells)) for cells in ranges}) < 2


def _range(takes: Takes, cells: Expr, sorts: Sorts) -> None:
    is_range = cells.ref.is_range if isinstance(cells, Source) else takes is Takes.ARRAY
    _refuse(not is_range, "a range of neighbouring cells is needed")
    _refuse(Gives.TRUTH in sorts, "Excel takes a range of truth values for zeros: multiply by 1")
    _refuse(sorts <= ANY_TEXT and takes is Takes.ARRAY, "texts have no product")
    most = 1 if takes in (Takes.LINE, Takes.COLUMN) else 2
    _refuse(sum(span.size > 1 for span in spans(cells)) > most, "its range has too many axes")


def _frequency(expr: Frequency, over: _Over, level: int) -> Sorts:
    for cells in (expr.data, expr.bins):
        _sorts(cells, over, level + 1)
        most = 2 if cells is expr.data else 1
        is_range = 0 < len(cells.dims) == len(spans(cells)) <= most
        _refuse(not is_range, "FREQUENCY takes two single ranges")
    _refuse(expr.along.size != expr.bins.dims[0].size + 1, "FREQUENCY has one more count than bins")
    return NUMBER


def _argument(takes: Takes, argument: Expr, sorts: Sorts) -> None:
    if takes is Takes.ANYTHING:
        return
    is_cells = isinstance(argument, Source | Below)
    if takes in (Takes.NUMBER, Takes.WHOLE, Takes.CONDITION):
        _refuse(sorts <= ANY_TEXT, "programs disagree on a text in place of a number")
    elif takes is Takes.COMPARISON:
        _refuse(is_cells or sorts & TEXT, "AND and OR pass over text and empty cells: compare them")
    else:
        _refuse(Gives.TRUTH in sorts, "a truth value is 1 in some programs only: multiply by 1")

    if takes in (Takes.WHOLE, Takes.TEXT):
        _refuse(Gives.FRACTION in sorts, "a fraction is no position, and as text needs FIXED")
    if takes in (Takes.WHOLE, Takes.LIST):
        _refuse(not is_cells and sorts & TEXT, "programs disagree on a text that is in no cell")
    elif takes in (Takes.CRITERION, Takes.KEY) and Gives.PATTERN in sorts:
        text = str(argument.value) if isinstance(argument, Constant) else ""
        is_known = takes is Takes.CRITERION and COMPARISON.fullmatch(text)
        _refuse(not is_known, "a criterion is a number, a plain word, or like >=1, with no decimal")
