"""The rows that --where keeps, and the labels that --recode names."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from sheetgen.data.cells import as_list, identity, listed, quoted
from sheetgen.data.model import Label
from sheetgen.data.options import TableOptions
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.table import Table
from sheetgen.errors import InputError
from sheetgen.locales import t


def selected(table: Table, options: TableOptions) -> Table:
    if not options.where:
        return table
    kept = np.ones(len(table), bool)
    for name, given in options.where.items():
        column = table.column(name, "--where")
        # In Python, one string is first a value, then a line of CSV.
        is_value = isinstance(given, str) and identity(given) in column.identities.values()
        wanted = {identity(str(x)): x for x in ([given] if is_value else as_list(given) or [""])}
        if absent := [wanted[key] for key in wanted.keys() - column.identities.values()]:
            fields = {"name": quoted(column), "value": quoted(absent[0])}
            raise table.refusal("input.where.absent", **fields, values=listed(column.spellings))
        kept &= column.coded({text: key in wanted for text, key in column.identities.items()}) > 0
    if not kept.any():
        raise table.refusal("input.where.none")
    note = t("read.note.where", file=table.name, n=np.count_nonzero(kept), total=len(table))
    return replace(table.take(np.flatnonzero(kept).tolist(), note), is_trimmed=False)


def recoding(table: Table, options: TableOptions) -> Table:
    """The table whose columns, or those of --recode-in, follow --recode."""
    if not (recode := options.new_labels()):
        return table
    chosen = table.named(options.recode_in or ())

    def following(columns: Sequence[DataColumn]) -> tuple[DataColumn, ...]:
        return tuple(
            replace(c, recode=recode) if c in chosen or not options.recode_in else c
            for c in columns
        )

    return replace(table, columns=following(table.columns), hidden=following(table.hidden))


def check_recoded(tables: Sequence[Table], options: TableOptions) -> None:
    """A mistyped --recode would otherwise merge nothing, without a word."""
    if options.recode_in and not options.recode:
        raise InputError(t("input.recode_in"))
    for name in options.recode_in or ():
        next((x for x in tables if x.matches(name)), tables[0]).column(name, "--recode-in")
    for table in tables if options.new_labels().get("") else ():
        # Such a file may have lost its empty rows before we read it, and we skip the others.
        if table.grid.kind != "records" and all("" in c.spellings for c in table.columns):
            raise table.refusal("input.recode_empty")
    columns = [c for table in tables for c in table.all_columns if c.recode]
    separator = getattr(options, "multi_label", None)
    for old in options.recode or ():
        label = identity(str(old))
        if not any(label in _labels(column, separator) for column in columns):
            raise InputError(t("input.recode", file=tables[0].name, value=quoted(old)))


def _labels(column: DataColumn, separator: str | None) -> Iterator[Label]:
    """Its header, its cells, and the labels of those that are sets."""
    from sheetgen.data.tables.sets import parts_of

    yield from (identity(column.written), *column.identities.values())
    plain = replace(column, recode={})
    for text in column.spellings:
        yield from map(identity, parts_of(text, plain, separator) or ())
