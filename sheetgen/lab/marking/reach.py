"""What a paper's formulas read, and whether the embedded engine is to be believed on them."""

import re
from functools import cached_property, lru_cache
from typing import NamedTuple

from sheetgen.lab.returns.paper import Paper
from sheetgen.live.references import Address, Area, split_formula
from sheetgen.readback.recalc.cells import Formulas

# What may reach cells otherwise than by a plain reference: a name, a whole column, INDIRECT.
_REACHES = re.compile(
    r":|INDIRECT|OFFSET|ANCHORARRAY|(?<![\w.])(?!(?:TRUE|FALSE)\b)[^\W\d][\w.]*+(?!\()", re.I
)
_TEXT = re.compile(r'"[^"]*"')
_FUNCTION = re.compile(r"([\w.]+)\(")
# Google Sheets exports its own functions as a text, beside the last value that they gave.
_STUB = "__XLUDF.DUMMYFUNCTION"
_ORDINARY = re.compile(
    "ABS|AND|AVERAGE(IFS?)?|COUNT(A|BLANK|IFS?)?|FALSE|IF|IFERROR|INDEX|LARGE|MATCH|MAX|MIN|NOT"
    "|OR|POWER|ROUND|SMALL|SQRT|SUM(IFS?|PRODUCT|SQ|XMY2)?|TRUE"
)
_RIGHT_ON_ONE_CELL = {"EXACT", "ISBLANK", "ISNUMBER", "LEN"}  # and silently wrong on a range
_DEEPEST = 20


class _Parsed(NamedTuple):
    areas: tuple[Area, ...]
    reaches: bool  # further than `areas`
    is_ordinary: bool
    is_stub: bool


@lru_cache(10_000)  # a class writes much the same formulas
def _parsed(formula: str, sheet: str) -> _Parsed:
    shape, references = split_formula(formula)
    bare = _TEXT.sub("", " ".join(shape)).upper()
    areas = tuple(area._replace(sheet=area.sheet or sheet) for area in map(Area.parse, references))
    functions = set(_FUNCTION.findall(bare))
    if not functions & {"SUM", "SUMPRODUCT"}:
        functions -= _RIGHT_ON_ONE_CELL
    is_ordinary = all(map(_ORDINARY.fullmatch, functions))
    is_stub = _STUB in functions
    return _Parsed(areas, is_stub or bool(_REACHES.search(bare)), is_ordinary, is_stub)


class Reach:
    def __init__(self, paper: Paper) -> None:
        self._paper = paper
        self._ours = {cell for cells in paper.cells.values() for cell in cells if cell}
        self._arrays = {cell for area in paper.book.arrays for cell in area.cells()}
        self._formulas: dict[Area, list[Address]] = {}
        self._still: dict[Area, bool] = {}

    def _parse(self, cell: Address) -> _Parsed:
        return _parsed(self._paper.formula(cell) or "", cell[0])

    def _formulas_in(self, area: Area) -> list[Address]:
        if area not in self._formulas:
            on_sheet = self._paper.book.formulas.get(area.sheet, Formulas())
            self._formulas[area] = [(area.sheet, *at) for at in sorted(on_sheet.inside(area))]
        return self._formulas[area]

    def _closure(self, start: list[Address], *, through_ours: bool) -> list[Address]:
        found, seen = dict.fromkeys(start), set[Area]()
        for cell in (queue := list(start)):
            for area in self._parse(cell).areas:
                if area not in seen:
                    seen.add(area)
                    for read in self._formulas_in(area):
                        if read not in found and (through_ours or read not in self._ours):
                            found[read] = None
                            queue.append(read)
        return queue

    @cached_property
    def needed(self) -> list[Address] | None:
        """The formulas that the data and the answers depend on. None if that may be any."""
        cells = self._closure(sorted(filter(self._paper.formula, self._ours)), through_ours=True)
        unbounded = any(cell in self._arrays or self._parse(cell).reaches for cell in cells)
        return None if unbounded else cells

    def is_ordinary(self, cell: Address) -> bool:
        """Whether it, and the student's own workings behind it, keep to everyday functions."""
        cells = self._closure([cell], through_ours=False)
        return all(self._parse(c).is_ordinary and c not in self._arrays for c in cells)

    def is_stub(self, cell: Address) -> bool:
        return any(self._parse(c).is_stub for c in self._closure([cell], through_ours=False))

    @cached_property
    def is_all_ordinary(self) -> bool:
        return self.needed is not None and all(self._parse(c).is_ordinary for c in self.needed)

    def is_constant(self, cell: Address, depth: int = 0) -> bool:
        """Whether it reads neither the data nor an answer, directly or through other cells."""
        parsed = self._parse(cell)
        if depth > _DEEPEST or parsed.reaches:
            return False
        return all(self._is_still(area, depth) for area in parsed.areas)

    def _is_still(self, area: Area, depth: int) -> bool:
        if area not in self._still:
            self._still[area] = False  # until shown otherwise, which ends a circle
            sheet, rows, columns = area.sheet, area.rows, area.columns
            self._still[area] = (
                sheet in self._paper.book.formulas
                and (sheet, area.top, area.left) not in self._ours
                and not any(s == sheet and r in rows and c in columns for s, r, c in self._ours)
                and all(self.is_constant(cell, depth + 1) for cell in self._formulas_in(area))
            )
        return self._still[area]
