"""Figures put into words, which follow the figures as they change."""

import operator
from collections.abc import Sequence
from functools import reduce
from string import Formatter

from sheetgen.live.formula.expression import (
    Axis,
    Block,
    Expr,
    Operand,
    Words,
    as_expr,
    firm,
    given,
    let,
)
from sheetgen.live.formula.functions import FIXED, IF, LOOKUP, MAX, ROUND, SUBSTITUTE
from sheetgen.locales import t, template
from sheetgen.statistics.undefined import Measure, explain


def rounded(value: Expr, digits: int) -> Expr:
    """In two steps: 0.805 may come out a hair under, and programs would round that apart."""
    return ROUND(ROUND(value, 9), digits)


class Bands:
    """A published scale: from each threshold up, a word. Users may edit the thresholds."""

    def __init__(self, key: str, starts: Sequence[float], digits: int) -> None:
        self.key, self._digits = key, digits
        self.axis = Axis("band", len(starts))
        self.starts = given("thresholds", starts, self.axis)
        words = [t(f"bands.{key}.{number}") for number in range(len(starts))]
        self.words = given("words", words, self.axis)

    def level(self, value: Expr) -> Expr:
        """Rounded as the scale was published, then a hair more, to reach a threshold it equals."""
        return firm(rounded(value, self._digits) + 1e-12)

    def word(self, value: Expr) -> Expr:
        within = MAX(self.level(value), self.starts.at(self.axis, 0))
        return LOOKUP(within, self.starts.over(self.axis), self.words.over(self.axis))

    def read(self, figure: Measure) -> Block:
        """The figure in words, or why it is undefined."""
        return let("reading", explain(*figure.guards, otherwise=self.word(figure)))


def landis_koch() -> Bands:
    return Bands("landis_koch", [-1, 0, 0.21, 0.41, 0.61, 0.81], digits=2)


def krippendorff() -> Bands:
    return Bands("krippendorff", [-1, 0.667, 0.8], digits=3)


def decimal(value: Expr, digits: int = 2) -> Expr:
    """A number as text, with the decimal sign of the workbook's language in any program."""
    own = t("book.decimal_sign")
    return SUBSTITUTE(FIXED(rounded(value, digits), digits, 1), Words(",."[own == ","]), Words(own))


def p_in_words(p: Expr) -> Expr:
    return IF(
        rounded(p, 3).eq(0), sentence("methods.tiny_p"), sentence("methods.p", p=decimal(p, 3))
    )


def sentence(key: str, /, **fields: Operand) -> Expr:
    """The text of `key`, with each of its {fields} live."""
    parts: list[Operand] = []
    for words, field, _, _ in Formatter().parse(template(key)):
        parts += [Words(words)] * bool(words) + ([fields[field]] if field else [])
    return reduce(operator.and_, map(as_expr, parts))
