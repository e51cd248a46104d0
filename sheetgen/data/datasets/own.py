"""The Data sheet of one of our workbooks, read by what the workbook says of its columns."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import chain

import numpy as np
from msgspec.structs import replace

from sheetgen.data import words
from sheetgen.data.datasets.options import AnnotationOptions
from sheetgen.data.model import GAP, Annotations, Codes, Crowd, Panel
from sheetgen.data.options import ColumnName
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.table import Table
from sheetgen.errors import InputError

Reader = Callable[[Table, AnnotationOptions], Annotations]


def read_own(
    table: Table, options: AnnotationOptions, has_gold_file: bool, read: Reader
) -> Annotations:
    """It may have a column of decisions, and a crowd's columns, which are no one's."""
    roles, has_decisions = table.grid.roles, False
    named = {*table.named(options.named_columns())}
    for column in {*table.matches(roles.get("decision", ""))} - named:
        has_decisions = any(column.cells) and not (has_gold_file or options.gold)
        if has_decisions:  # read as a gold is, so that they get the same labels
            options = replace(options, gold=table.name_of(column))
        else:
            table = table.without(column)
    authors = [] if options.is_wide else table.named(roles.get("by", ()))
    if not options.is_wide:
        table = replace(table, columns=tuple(table.free(authors)))
        options = replace(
            options,
            annotators=roles.get("slots") or _unless_added_to(table, options, "panel"),
            counts=_unless_added_to(table, options, "tallied"),
        )
    data = _with_known_labels(table, options, read)
    if roles.get("slots") and isinstance(data.votes, Panel):
        data = replace(data, votes=_crowd(data.votes.codes, authors, roles.get("workers", ())))
    if not (has_decisions and data.gold):
        return data
    reading = {option: value for option, value in data.reading.items() if option != "gold"}
    return replace(data, gold=None, decisions=data.gold.codes, reading=reading)


def _crowd(labels: Codes, authors: Sequence[DataColumn], known: Sequence[str]) -> Crowd:
    """A workbook gives each author by name, or by their number among the `known`."""
    if len(authors) != labels.shape[1]:
        return Crowd(labels)
    by_number = {str(number): name for number, name in enumerate(known, 1)}
    names = [[by_number.get(cell, cell) for cell in column.cells] for column in authors]
    workers = tuple(dict.fromkeys(filter(None, chain(known, *names))))
    numbers = {name: number for number, name in enumerate(workers)}
    codes = [[numbers.get(name, GAP) for name in column] for column in names]
    return Crowd(labels, workers, np.array(codes, np.int32).T)


def _unless_added_to(
    table: Table, options: AnnotationOptions, role: str
) -> list[ColumnName] | None:
    """The columns that had the role. If one is renamed or added, the cells must tell."""
    roles = table.grid.roles
    if options.is_long or not all(map(table.matches, roles.get(role, ()))):
        return None
    own = table.named(roles.get(role, ()))
    taken = table.named([*options.named_columns(), roles.get("gold"), *roles.get("judges", ())])
    others = table.free([table.columns[0], *own, *taken, *table.headed(words.COMMENT)])
    if any(column.number not in roles.get("shown", ()) for column in others):
        return None
    return table.names_of(column for column in own if column not in taken) or None


def _with_known_labels(table: Table, options: AnnotationOptions, read: Reader) -> Annotations:
    """The workbook's labels keep their order and the unused ones, unless one has been renamed."""
    known = table.grid.roles.get("known_labels")
    if known and not (options.labels or options.recode):
        with suppress(InputError):
            return read(table, replace(options, labels=known))
    return read(table, options)
