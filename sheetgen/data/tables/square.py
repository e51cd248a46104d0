"""A square of counts as people type it, apart from its titles, totals and surroundings."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from os.path import commonprefix

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from sheetgen.data import words
from sheetgen.data.cells import fold, identity, parse_number, skeleton, tidy
from sheetgen.data.formats.grid import TextGrid
from sheetgen.data.formats.sources import OpenSource
from sheetgen.data.options import TableOptions
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.labels import find_label
from sheetgen.data.tables.numbers import read_counts
from sheetgen.data.tables.read import read_table
from sheetgen.data.tables.table import Table

_TOTAL = frozenset({"total", "totals", "totaux", "grandtotal", "totalgeneral"})
_TOTAL_OR_CLASS = words.TOTAL | {"all", "support", "effectif", "n"}
_MOST_ROWS, _MOST_COLUMNS = 300, 60  # that are searched for one


class Square(Struct, frozen=True):
    file: str
    rows: list[str]
    columns: list[str]
    counts: NDArray[np.int64]
    is_bare: bool = False  # the rows have no labels
    notes: Sequence[str] = ()
    corner: str = ""
    row_titles: Sequence[str] = ()
    column_titles: Sequence[str] = ()


def read_square(source: OpenSource, options: TableOptions) -> Square:
    # A header of numeric labels looks like data, so it is not left to be found.
    table = read_table(source, replace(options, header=options.header or 0))
    square = _unlabelled(table, options) or _labelled(table)
    if "" in [*square.rows, *square.columns]:
        raise table.refusal("input.matrix.none")
    return replace(square, notes=table.grid.notes)


def _counts(columns: Sequence[DataColumn]) -> NDArray[np.int64]:
    return np.column_stack([*map(read_counts, columns)])


def _unlabelled(table: Table, options: TableOptions) -> Square | None:
    """Counts alone, whose classes are 1, 2…, or under one row that names both sides."""
    columns, size = table.columns, len(table.columns)
    labels = [column.written or tidy(column.cells[0]) for column in columns]
    has_labels = not table.header_row and len(table) == size + 1
    rows = range(has_labels, len(table))
    cells = (identity(column.cells[row]) for column in columns for row in rows)
    if len(rows) != size or size < 2 or table.keys or any(isinstance(cell, str) for cell in cells):
        return None
    counts = _counts([column.take(rows) for column in columns])
    if _adds_up(counts, -1) and _adds_up(counts.T, -1):
        counts, labels, size = counts[:-1, :-1], labels[:-1], size - 1  # its totals
    if not (has_labels or table.header_row):
        labels = [str(label) for label in options.labels or ()]
        labels = labels if len(labels) == size else [str(n) for n in range(1, size + 1)]
    return Square(table.name, labels, labels, counts, is_bare=True)


def _labelled(table: Table) -> Square:
    names, *counted = _without_titles(table)
    counts = _counts(counted)
    rows, columns = [*map(tidy, names.cells)], [column.header for column in counted]
    others = [] if table.keys else table.columns
    beside = [cell for c in others if c.position < names.position for cell in c.cells]
    above = [x for c in others if c.position > names.position for x in c.cells if x not in columns]
    # A line of text, such as a source or the title of the rows, has no count and heads no column.
    written = ["".join(cells).strip() for cells in zip(*(c.cells for c in counted), strict=True)]
    kept = [n for n, text in enumerate(rows) if written[n] or text in columns]
    if kept[:1] == [1]:  # as pandas prints it, with the title of the columns in the corner
        beside, above = [*beside, rows[0]], [*above, names.header]
    elif table.keys:  # a frame's index can only name the rows
        beside.append(names.header)
    rows, counts = [rows[n] for n in kept], counts[kept]
    if rows[:2] == ["PP", "PN"] and columns[:2] == ["P", "N"]:
        rows[:2], beside = columns[:2], [*beside, "predicted"]
    if set(rows).isdisjoint(columns[:2]):
        (rows, row_title), (columns, column_title) = _bare(rows), _bare(columns)
        beside, above = [*beside, row_title], [*above, column_title]
    kept, kept_columns = _classes(rows, columns, counts), _classes(columns, rows, counts.T)
    return Square(
        table.name,
        [rows[n] for n in kept],
        [columns[n] for n in kept_columns],
        counts[np.ix_(kept, kept_columns)],
        corner=names.header,
        row_titles=[text for text in beside if isinstance(identity(text), str) and text],
        column_titles=[text for text in above if isinstance(identity(text), str) and text],
    )


def _bare(side: list[str]) -> tuple[list[str], str]:
    """The classes of `Predicted yes` and `Predicted no`, or `yes (gold)`, and their title."""
    first = side[:2] if len(side) > 1 else ["", ""]
    forward, backward = map(commonprefix, (first, [text[::-1] for text in first]))
    start, end = re.match(r"(.*[\s_:=.-])?", forward), re.match(r"(.*[\s_(])?", backward)
    prefix, suffix = (match[0] if match else "" for match in (start, end))
    if all(re.fullmatch(r"[A-Z]\d+", text) for text in first):  # A1 and A2, beside B1 and B2
        prefix = first[0][0]
    # The first two may have more in common than the others, as `gold very low` has.
    while prefix and sum(text.startswith(prefix) for text in side) < len(side) - 1:
        prefix = re.sub(r"[^\s_:=.-]*.$", "", prefix)
    suffix = "" if prefix else suffix[::-1]
    return [text.removeprefix(prefix).removesuffix(suffix) for text in side], prefix + suffix


def _adds_up(lines: NDArray[np.int64], n: int) -> bool:
    return len(lines) > 2 and bool(lines.any() and (2 * lines[n] == lines.sum(axis=0)).all())


def _classes(side: list[str], other: list[str], counts: NDArray[np.int64]) -> list[int]:
    """The positions of `side`, less a first or last line of totals, however it is headed."""

    def is_total(n: int) -> bool:
        if _TOTAL.intersection(words.words_of(side[n])):
            return True  # even when its sums are wrong
        if (facing := find_label(side[n], other)) is not None:
            # The grand total may be left out.
            both = ((np.delete(counts, facing, 1), n), (np.delete(counts.T, n, 1), facing))
            is_greatest = all((lines[at] == lines.max(axis=0)).all() for lines, at in both)
            is_named = skeleton(side[n]) in _TOTAL_OR_CLASS
            return all(_adds_up(*one) for one in both) or (is_named and is_greatest)
        return _adds_up(counts, n) or (side[n] != "N" and skeleton(side[n]) in _TOTAL_OR_CLASS)

    ends = {0, len(side) - 1} if len(side) > 1 else ()
    return [n for n in range(len(side)) if not (n in ends and is_total(n))]


def _without_titles(table: Table) -> list[DataColumn]:
    """The rows' labels, then the counts, less any words such as “gold” above or beside them."""
    columns = [*table.keys, *(column for column in table.columns if column not in table.keys)]
    columns = [replace(column, header=column.written) for column in columns]
    filled = np.array([[bool(tidy(cell)) for cell in column.cells] for column in columns])
    rows = list(range(len(table)))
    if not any(column.written for column in columns):
        # R's write.table leaves out the corner, so its header ends one cell short.
        short = filled[:-1].all(axis=0) & ~filled[-1] & (len(columns) > 2)
        for top in np.flatnonzero(short | (filled[1:].sum(axis=0) > 1))[:1].tolist():
            headers = [""] * int(short[top]) + [tidy(column.cells[top]) for column in columns]
            columns = [replace(c, header=h) for c, h in zip(columns, headers, strict=False)]
            rows = rows[top + 1 :]
    while len(columns) > 3 and not columns[1].header and filled[-len(columns), rows].sum() <= 1:
        del columns[0]
    # With a number in the corner, the first row is counts too.
    if len(columns) < 3 or not rows or columns[0].header.isdigit():
        raise table.refusal("input.matrix.none")
    return [column.take(rows) for column in columns]


def inset_squares(grid: TextGrid) -> Iterator[str]:
    """The range of each, from a corner that has the same labels to its right and under it."""
    rows = [list(map(fold, row[:_MOST_COLUMNS])) for row in grid.rows[:_MOST_ROWS]]
    for top, row in enumerate(rows):
        for left in (at for at, corner in enumerate(row[:-2]) if parse_number(corner) is None):
            below = (other[left] if left < len(other) else "" for other in rows[top + 1 :])
            pairs = zip(row[left + 1 :], below, strict=False)
            size = sum(1 for _ in takewhile(lambda pair: _are_one_label(*pair), pairs))
            body = [other[left + 1 : left + 1 + size] for other in rows[top + 1 : top + 1 + size]]
            if size > 1 and len({*row[left + 1 : left + 1 + size]}) == size and _are_counts(body):
                yield ":".join(grid.address(top + n, left + n) for n in (1, 1 + size))


def _are_one_label(column: str, row: str) -> bool:
    """Or the same but for the rater's letter, as A1 and B1 are."""
    is_lettered = column[:1].isalpha() and row[:1].isalpha() and column[1:].isdigit()
    return bool(column) and (column == row or (is_lettered and column[1:] == row[1:]))


def _are_counts(rows: Sequence[Sequence[str]]) -> bool:
    """With much on the diagonal, unlike ratings under their numbers, or a table of weights."""
    if not all(len(row) == len(rows) and all(c.isdecimal() or not c for c in row) for row in rows):
        return False
    counts = [[int(cell[:12] or 0) for cell in row] for row in rows]
    diagonal = [row[n] for n, row in enumerate(counts)]
    return max(diagonal) > 5 and sum(diagonal) * len(rows) > sum(map(sum, counts))
