"""Rows that each stand for several items, as in a table of frequencies."""

import math
from collections.abc import Iterable
from itertools import combinations

import numpy as np

from sheetgen.data import words
from sheetgen.data.cells import quoted
from sheetgen.data.limits import MAX_ITEMS, guard_size
from sheetgen.data.options import ColumnName
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.families import families
from sheetgen.data.tables.numbers import read_counts
from sheetgen.data.tables.table import Table
from sheetgen.data.tables.thresholds import FEW_ROWS
from sheetgen.locales import t

_MOST_ROWS, _MOST_COLUMNS = 5_000, 12  # of a table of frequencies


def with_counts(
    table: Table, name: ColumnName | None, named: Iterable[ColumnName | None], share_labels: bool
) -> Table:
    """A row for each item. `named` columns have other roles.

    With `share_labels`, two columns must have the same labels for the rows to be counted.
    """
    if name is not None:
        return table if name == "" else _spread(table, table.column(name, "--count-column"))
    if not 1 < len(table) <= _MOST_ROWS or table.grid.roles:
        return table
    free = table.free(table.named(named))
    for column in reversed(free if len(free) <= _MOST_COLUMNS else []):
        if column.starts_with_numbers and _holds_counts(table, column, share_labels):
            raise table.doubt("counted", [table.offer("count_column", column)], name=quoted(column))
    return table


def _spread(table: Table, column: DataColumn) -> Table:
    """The column of counts leaves the view, as it no longer says anything."""
    counts = read_counts(column)
    guard_size(table.name, "counted", int(counts.sum()), MAX_ITEMS)
    note = t("read.note.counted", name=quoted(column), n=counts.sum())
    return table.without(column).take(np.repeat(np.arange(len(table)), counts).tolist(), note)


def _holds_counts(table: Table, column: DataColumn, share_labels: bool) -> bool:
    """Whole numbers beside columns in which each combination of labels comes once."""
    others = table.free([column])
    labelled = [other for other in others if other.n_texts < len(table) or len(table) < FEW_ROWS]
    if len(labelled) < 2 or len({*zip(*(c.cells for c in labelled), strict=True)}) < len(table):
        return False
    if not column.are_whole or column.is_numbering or column.is_headed_as_id:
        return False
    largest = max(column.distinct_numbers)
    if largest < 2 or any(other.names_annotators for other in labelled):
        return False
    is_shared = any(
        2 * len(a.values.keys() & b.values) > max(len(a.values), len(b.values))
        for a, b in combinations(labelled, 2)
    )
    if column.has_word(words.COUNT):
        return is_shared or not share_labels
    is_full = math.prod(len(other.values) for other in labelled) <= 2.5 * len(table)
    is_beyond = largest > 2 * max((n for c in labelled for n in c.distinct_numbers), default=0)
    is_alike = any(column in family for family in families([column, *labelled]))
    is_item = column is table.columns[0] and column.is_headed_as_item
    is_plain = labelled == others and len(table) >= FEW_ROWS and not (is_alike or is_item)
    return is_plain and is_full and is_beyond and is_shared
