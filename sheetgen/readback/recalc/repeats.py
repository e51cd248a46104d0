"""A long table repeats itself, so an engine can confirm its stored values from a few of its rows.

Two cells of a column are alike if they store the same value, and apply the same formula to equal
stored values. Let an engine compute one cell of each kind and every other formula, while the cells
that repeat them hold their stored values, and sums run over the distinct stored rows. If it finds
nothing stale then, step by step from the inputs, a whole recalculation would find nothing either,
as long as no formulas form a circle.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from operator import itemgetter

from msgspec.structs import replace

from sheetgen.live.references import Area, split_formula
from sheetgen.readback.recalc.book import SavedBook
from sheetgen.readback.recalc.cells import CellValues, Formulas, Value
from sheetgen.readback.recalc.embedded import Calculator
from sheetgen.readback.recalc.package import with_formulas
from sheetgen.readback.recalc.sums import SCRATCH, ShortSums

_LONG_TABLE = 500  # rows
_CALL = re.compile(r'"[^"]*"|([\w.]+)\(')
_ROW_NUMBER = re.compile(r"(?<=[A-Z$])\d+(?=:|$)")
# These see only the values that they are given, where ROW, say, sees their place.
_OF_VALUES = re.compile(
    "|IF|IFERROR|AND|OR|NOT|EXACT|ISNUMBER|ISTEXT|INDEX|MATCH|ABS|ROUND|SQRT|LN|LOG|MAX|MIN"
    "|SUM|SUMSQ|SUMPRODUCT|DEVSQ|AVERAGE|COUNT|COUNTA|COUNTIF|COUNTIFS"
)

_Columns = Callable[[str, int], Sequence[Value]]


def from_distinct_rows(book: SavedBook, tables: Sequence[Area]) -> CellValues | None:
    """Values that are right if they are all as stored. None for a book with no long table."""
    if SCRATCH in book.formulas or all(len(table.rows) < _LONG_TABLE for table in tables):
        return None
    thinned = replace(
        without_repeats(book, tables),
        formulas={**book.formulas, SCRATCH: Formulas()},
        stored=CellValues({**book.stored.sheets, SCRATCH: []}),
    )
    calculator = Calculator(thinned)
    sums, arrays = ShortSums(book, calculator, _LONG_TABLE), {area.sheet for area in book.arrays}
    for table in tables:
        if len(table.rows) < _LONG_TABLE and table.sheet not in arrays:
            for cell in table.cells():
                sums.rewrite(cell)
    return calculator.values()


def without_repeats(book: SavedBook, tables: Iterable[Area]) -> SavedBook:
    """The book with one formula left of each kind of cell in `tables`."""

    @cache
    def stored(sheet: str, column: int) -> Sequence[Value]:
        """By row number."""
        values = [None, *map(itemgetter(column - 1), book.stored.sheets[sheet])]
        if bool in set(map(type, values)):
            return [(v,) if type(v) is bool else v for v in values]  # type: ignore[misc]
        return values

    arrays = {area.sheet for area in book.arrays}
    spared: dict[str, dict[int, set[int]]] = defaultdict(dict)  # rows, by sheet and column
    for table in tables:
        if len(table.rows) >= _LONG_TABLE and table.sheet not in arrays:
            for column in table.columns:
                formulas = book.formulas[table.sheet].down(column, table.rows)
                if kept := _one_of_each(table._replace(left=column), formulas, stored):
                    spared[table.sheet].setdefault(column, set()).update(set(table.rows) - kept)
    thinned = {sheet: book.formulas[sheet].without(rows) for sheet, rows in spared.items()}
    return replace(book, xlsx=with_formulas(book.xlsx, thinned)) if thinned else book


def _one_of_each(column: Area, formulas: list[str], stored: _Columns) -> set[int] | None:
    """A row for each kind of cell in the first column, if that spares half its cells."""
    try:
        results = stored(column.sheet, column.left)[column.top : column.bottom + 1]
        if None in results or 2 * len(set(results)) > len(formulas):
            return None
        inputs = _inputs(column.sheet, formulas, stored)
        kinds = dict(zip(zip(results, *inputs, strict=True), column.rows, strict=True))
    except (LookupError, ValueError):  # the formulas are unlike, or read beyond what is stored
        return None
    return set(kinds.values()) if 2 * len(kinds) <= len(formulas) else None


def _inputs(home: str, formulas: list[str], stored: _Columns) -> list[Sequence[Value]]:
    """For each cell that the first formula reads and the others do not, what each formula reads.

    Raises ValueError unless they differ only by the row of references that lie within one row.
    """
    shape, references = split_formula(formulas[0])
    if not all(map(_OF_VALUES.fullmatch, _CALL.findall("".join(shape)))):
        raise ValueError
    pattern = re.escape(shape[0])
    moving: dict[tuple[int, int], list[Area]] = {}  # by their rows in the first and last formulas
    for first, last, text in zip(
        references, split_formula(formulas[-1])[1], shape[1:], strict=True
    ):
        area = Area.parse(first)
        if first != last and area.top != area.bottom:
            raise ValueError
        opening, *others = [first] if first == last else _ROW_NUMBER.split(first)
        pattern += re.escape(opening)
        for other in others:
            rows = area.top, Area.parse(last).top
            group = f"row{rows[0]}_{rows[1]}"
            pattern += f"(?P={group})" if rows in moving else f"(?P<{group}>[0-9]++)"
            pattern += re.escape(other)
            moving.setdefault(rows, []).append(area)
        pattern += re.escape(text)
    pieces = re.split(pattern + "\0", "\0".join(formulas) + "\0")
    step = len(moving) + 1
    if any(pieces[::step]):
        raise ValueError
    inputs = []
    for start, areas in enumerate(moving.values(), 1):
        pick = itemgetter(*map(int, pieces[start::step]))
        read = {(area.sheet or home, column) for area in areas for column in area.columns}
        inputs += [pick(stored(*column)) for column in read]
    return inputs
