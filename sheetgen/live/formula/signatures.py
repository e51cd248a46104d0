"""What a function takes and what an expression may give, as far as a formula's text tells."""

import re
from collections.abc import Iterable
from enum import Enum, auto


class Takes(Enum):
    """One argument of a function."""

    ANYTHING = auto()  # which the function hands on: a branch of IF
    VALUE = auto()
    NUMBER = auto()
    WHOLE = auto()
    TEXT = auto()
    CONDITION = auto()
    COMPARISON = auto()  # a condition that is not a cell: AND passes over text and empty cells
    CRITERION = auto()
    KEY = auto()  # to look for
    LIST = auto()  # a range, a cell or a number
    RANGE = auto()  # the ranges of one call line up
    LINE = auto()  # a range of one row or one column
    COLUMN = auto()
    ARRAY = auto()  # a range, or arithmetic on ranges


RANGES = frozenset({Takes.RANGE, Takes.LINE, Takes.COLUMN, Takes.ARRAY})


class Gives(Enum):
    """One sort of value."""

    NUMBER = auto()
    FRACTION = auto()  # made by the formulas themselves, whatever the data
    INEXACT = auto()  # rounded more than once, so that its last digit depends on the program
    TEXT = auto()
    PATTERN = auto()  # a text that COUNTIF and MATCH would not take literally
    TRUTH = auto()


Sorts = frozenset[Gives]
NUMBER = frozenset({Gives.NUMBER})
FRACTION = NUMBER | {Gives.FRACTION}
INEXACT = FRACTION | {Gives.INEXACT}
TEXT = frozenset({Gives.TEXT})
ANY_TEXT = TEXT | {Gives.PATTERN}
TRUTH = frozenset({Gives.TRUTH})

_PATTERN = re.compile(r"[<>=].*|.*[*?~].*|\s*[-+]?[.,]?\d[\d.,]*\s*|true|false", re.I | re.S)


def of_texts(texts: Iterable[str]) -> Sorts:
    return ANY_TEXT if any(map(_PATTERN.fullmatch, texts)) else TEXT


def computed(*operands: Sorts) -> Sorts:
    """What sums and products give."""
    return INEXACT if any(Gives.FRACTION in sorts for sorts in operands) else NUMBER


def picked(*operands: Sorts) -> Sorts:
    """What gives one of its numbers back, as MAX does."""
    return NUMBER.union(*operands) & INEXACT
