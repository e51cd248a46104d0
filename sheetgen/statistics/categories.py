"""The labels, and the one seam between label cells and the formulas that count them.

COUNTIF ignores letter case, and reads `?`, `<5` or `01` as a pattern, a comparison or a number.
Where a label is of that kind, each cell is first turned into a code by EXACT, and the same
formulas count the codes.
"""

import re
from collections.abc import Sequence
from functools import reduce
from operator import mul

from msgspec import Struct

from sheetgen.data.model import Label
from sheetgen.live.formula.cells import folded_case
from sheetgen.live.formula.expression import Axis, Block, Expr, Source, given, let
from sheetgen.live.formula.functions import EXACT

_WORDS = re.compile(r"[^\W\d_][\w'’/-]*( [\w'’/-]+)*")
# What some program, in some language, takes for a truth value, a number or a date.
_VALUE = re.compile(
    r"true|false|vrai|faux|wahr|falsch|verdadero|verdadeiro|falso|vero|waar|onwaar|nan|inf(inity)?"
    r"|e[-+]?\d+|(jan|f[eé][bv]|ma[iry]|a[pv]r|ju[iln]|a[ou][uûg]|sep|o[ck]t|nov|d[eé][cz])\D*\d.*"
)
_LONGEST_CRITERION = 255


def are_plain(labels: Sequence[Label]) -> bool:
    """Whether COUNTIF and `=` tell these labels apart in every program."""
    words = [label for label in labels if isinstance(label, str)]
    folded = set(map(folded_case, words))
    return (
        len(folded) == len(words)
        and all(len(word) <= _LONGEST_CRITERION and _WORDS.fullmatch(word) for word in words)
        and not any(map(_VALUE.fullmatch, folded))
    )


class Heading(Struct, frozen=True):
    """The labels along one side of a table. The table's formulas point at `keys`."""

    names: Block
    codes: Block | None

    @property
    def keys(self) -> Block:
        return self.codes or self.names


class Labelled(Struct, frozen=True):
    """One or more columns of label cells."""

    header: Source
    cells: Source
    keys: Source  # what to count: the cells themselves, or their codes


class Categories:
    def __init__(self, labels: Sequence[Label], *, coded: bool = False) -> None:
        self.coded = coded or not are_plain(labels)
        # EXACT would spell a decimal number as the program's locale does.
        self.values = [str(label) for label in labels] if self.coded else list(labels)
        self.axis = Axis("label", len(labels), [{"label": str(label)} for label in labels])
        self.twin = self.axis.twin("other label")
        self.names = given("labels", self.values, self.axis)
        self.codes = given("codes", range(1, len(labels) + 1), self.axis) if self.coded else None
        self.keys = self.codes or self.names

    def same(self, first: Source, second: Source) -> Expr:
        """Whether two label cells hold the same label."""
        return EXACT(first, second) if self.coded else first.eq(second)

    def tests(self, keys: Expr, key: Expr) -> list[Expr]:
        """What holds of the cells with a label. An empty one equals the number 0, but is not it."""
        numeric = not all(isinstance(label, str) for label in self.values)
        return [keys.eq(key), keys.ne("")] if numeric else [keys.eq(key)]

    def holds(self, keys: Expr, key: Expr) -> Expr:
        """1 or 0, over ranges too."""
        return reduce(mul, self.tests(keys, key))

    def heading(self, axis: Axis, *along: Axis) -> Heading:
        """A copy of the labels, on `axis` or `twin`, for a table that repeats `along` axes."""
        codes = self.codes and let("codes", self.codes.at(self.axis, axis), *along)
        return Heading(let("labels", self.names.at(self.axis, axis), *along), codes)
