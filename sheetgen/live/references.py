"""A1 references, as a file spells them: on their own and inside formulas."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

Position = tuple[int, int]
"""A row and a column, from 1."""

Address = tuple[str, int, int]
"""A sheet, a row and a column."""

BROKEN = "#REF!"

_SHEET = r"(?:'(?:[^']++|'')++'|[\w.]++)!"
_CELL = r"\$?[A-Z]{1,3}+\$?\d++"
_TEXT_OR_REFERENCE = re.compile(
    r"""(?=["'$\w.])"""  # only to skip operators sooner
    rf'(?:"[^"]*"|(?<![\w.])((?:{_SHEET})?{_CELL}(?::(?:{_SHEET})?{_CELL})?)(?![\w.(]))'
)
_CORNER = r"\$?([A-Z]{1,3})\$?(\d+)"
_ANCHORED = re.compile(r"(\$?)([A-Z]{1,3})(\$?)(\d+)")
_PREFIX = re.compile(_SHEET)
_AREA = re.compile(rf"({_SHEET})?{_CORNER}(?::(?:{_SHEET})?{_CORNER})?")


class Area(NamedTuple):
    """A rectangle of cells. `sheet` is empty where the reference names none."""

    sheet: str
    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def parse(cls, reference: str) -> "Area":
        """Raises ValueError on anything but a cell or a range."""
        match = _AREA.fullmatch(reference)
        if match is None:
            raise ValueError(f"not a reference: {reference}")
        prefix, left, top, right, bottom = match.groups("")
        sheet = _unquoted(prefix)
        return cls(
            sheet, int(top), column_number(left), int(bottom or top), column_number(right or left)
        )

    @classmethod
    def of(cls, cell: Address) -> "Area":
        sheet, row, column = cell
        return cls(sheet, row, column, row, column)

    @property
    def rows(self) -> range:
        return range(self.top, self.bottom + 1)

    @property
    def columns(self) -> range:
        return range(self.left, self.right + 1)

    def positions(self) -> Iterator[Position]:
        """Row by row."""
        return product(self.rows, self.columns)

    def cells(self) -> Iterator[Address]:
        return ((self.sheet, *position) for position in self.positions())

    def corners(self) -> tuple[int, int, int, int]:
        """As XlsxWriter counts, from 0."""
        return self.top - 1, self.left - 1, self.bottom - 1, self.right - 1

    def anchored(self) -> str:
        """As in `Data!$B$5:$B$9`."""
        return sheet_prefix(self.sheet) + _ANCHORED.sub(r"$\2$\4", str(self._replace(sheet="")))

    def __str__(self) -> str:
        sheet, top, left, bottom, right = self
        first = f"{sheet_prefix(sheet)}{column_letters(left)}{top}"
        return (
            first if top == bottom and left == right else f"{first}:{column_letters(right)}{bottom}"
        )


def split_formula(formula: str) -> tuple[list[str], list[str]]:
    """A formula's shape, which is the texts around its references, and those references."""
    shape, references, start = [], [], 0
    for match in _TEXT_OR_REFERENCE.finditer(formula):
        if match[1]:
            shape.append(formula[start : match.start()])
            references.append(match[1])
            start = match.end()
    shape.append(formula[start:])
    return shape, references


def sheet_of(reference: str) -> str:
    match = _PREFIX.match(reference)
    return _unquoted(match[0]) if match else ""


def with_sheet(reference: str, sheet: str) -> str:
    """The same cells, with the same anchors, on `sheet`."""
    return sheet_prefix(sheet) + _PREFIX.sub("", reference)


def shifted(reference: str, down: int, across: int) -> str:
    """What a reference becomes when its formula is copied to another cell."""

    def shift(corner: re.Match[str]) -> str:
        column_anchor, column, row_anchor, row = corner.groups()
        column = column if column_anchor else column_letters(column_number(column) + across)
        return f"{column_anchor}{column}{row_anchor}{row if row_anchor else int(row) + down}"

    sheet, mark, cells = reference.rpartition("!")
    return sheet + mark + _ANCHORED.sub(shift, cells)


def _unquoted(prefix: str) -> str:
    return prefix[1:-2].replace("''", "'") if prefix.startswith("'") else prefix[:-1]


@cache
def sheet_prefix(sheet: str) -> str:
    if not sheet:
        return ""
    plain = re.fullmatch(r"[^\W\d]\w*", sheet)
    like_a_cell = re.fullmatch(r"[A-Z]{1,3}\d+|(R\d*)?(C\d*)?", sheet.upper())
    return f"{sheet}!" if plain and not like_a_cell else "'" + sheet.replace("'", "''") + "'!"


@cache
def column_number(letters: str) -> int:
    return 26 * column_number(letters[:-1]) + ord(letters[-1]) - ord("A") + 1 if letters else 0


@cache
def column_letters(number: int) -> str:
    return (
        column_letters((number - 1) // 26) + chr(ord("A") + (number - 1) % 26) if number > 0 else ""
    )
