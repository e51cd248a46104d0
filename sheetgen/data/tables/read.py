"""The one path from a source to a table, which every command reads through."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import TypeVar

from msgspec.structs import replace

from sheetgen.data.cells import identities_of, listed, quoted, shortened, tidy
from sheetgen.data.formats.grid import TextGrid
from sheetgen.data.formats.sources import OpenSource, opened
from sheetgen.data.limits import MAX_COLUMNS, guard_size
from sheetgen.data.options import ColumnName, DataSource, ReadOptions, TableOptions, folded_headers
from sheetgen.data.readings import offer
from sheetgen.data.tables.blocks import check_one_table, without_side_notes
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.rows import Body
from sheetgen.data.tables.selection import check_recoded, recoding, selected
from sheetgen.data.tables.summaries import without_summaries
from sheetgen.data.tables.table import Table, unique_names
from sheetgen.errors import InputError, Reading
from sheetgen.locales import t

_LONGEST_HEADER = 255
_Options = TypeVar("_Options", bound=TableOptions)


def read_table(
    source: DataSource | OpenSource, options: ReadOptions, named: Iterable[ColumnName | None] = ()
) -> Table:
    """The table that a source holds, without its titles, empty rows and empty columns.

    `named` are the columns that the user's options name: they help to find the header and the
    sheet. Pass the table's `notes` on to the user.
    """
    return only_table(read_tables(source, options, named))


def read_items(source: OpenSource, options: TableOptions, *, whole_rows: bool = False) -> Table:
    table = read_table(source, options, options.named_columns())
    check_recoded([table], options)
    items = items_of(table, options, whole_rows=whole_rows)
    return items if whole_rows else anonymous([items])[0]


def items_of(table: Table, options: TableOptions, *, whole_rows: bool = False) -> Table:
    """The rows that are items, and that --where keeps; with `whole_rows`, all their columns."""
    if not whole_rows:
        table = without_side_notes(table, options.named_columns())
    # A range that ends on a row says which rows are items, so it leaves no doubt.
    is_sure = (options.range or "")[-1:].isdigit() or bool(table.grid.roles)
    if not is_sure:
        check_one_table(table, identities_of(options.labels))
    return selected(without_summaries(table, is_sure), options)


def anonymous(tables: list[Table]) -> list[Table]:
    """An export that is read as a plain table still gives no address away."""
    if not any(table.grid.tool for table in tables):
        return tables
    from sheetgen.data.tables.addresses import without_addresses

    return without_addresses(tables)


def with_own_roles(options: _Options, table: Table) -> _Options:
    """A workbook of ours says what its columns are, unless the user does."""
    own = table.grid.roles.items()
    return replace(options, **{name: x for name, x in own if getattr(options, name, "") is None})


def inherited(options: TableOptions, table: Table, *names: str) -> dict[str, object]:
    """Those of these options that a workbook of ours records, so that the next one does too."""
    return {name: getattr(options, name) for name in names if name in table.grid.roles}


def only_table(tables: Sequence[Table]) -> Table:
    if len(tables) > 1:
        raise several_sheets(tables)
    return tables[0]


def several_sheets(tables: Sequence[Table], likelier: Iterable[Reading] = ()) -> InputError:
    readings = (offer("sheet", {"sheet": one.title}, name=quoted(one.title)) for one in tables)
    titles = listed(table.title for table in tables)
    return tables[0].doubt("sheets", [*likelier, *readings], sheets=titles)


def read_tables(
    source: DataSource | OpenSource, options: ReadOptions, named: Iterable[ColumnName | None] = ()
) -> list[Table]:
    """As `read_table`, but a workbook gives a table for each sheet that seems to hold data."""
    if options.decimal not in (None, ".", ","):
        raise InputError(t("input.number.mark", name=quoted(options.decimal)))
    headers = folded_headers(named)
    return [_table(grid, options, headers) for grid in opened(source).grids(options, headers)]


def _table(grid: TextGrid, options: ReadOptions, named: set[str]) -> Table:
    body = Body(grid, options.header, named)
    cells = zip_longest(*body.rows, fillvalue="")
    found = [
        (index, shortened(tidy(written or ""), _LONGEST_HEADER), column or ("",) * len(body.rows))
        for index, (written, column) in enumerate(zip_longest(body.header, cells))
    ]
    found = [entry for entry in found if entry[1] or any(map(str.strip, entry[2]))]
    if all(index in grid.hidden_columns for index, *_ in found):
        raise InputError(t("input.file.empty", file=grid.name))
    guard_size(grid.name, "columns", len(found), MAX_COLUMNS)
    margin = found[0][0]
    names = unique_names(written or str(index - margin + 1) for index, written, _ in found)
    given = options if isinstance(options, TableOptions) else TableOptions()
    gaps = frozenset(identities_of(given.missing))
    columns = [
        DataColumn(
            header=name,
            written=written,
            position=index - margin + 1,
            cells=column,
            grid=grid,
            rows=body.numbers,
            number=index + 1,
            decimal=options.decimal,
            gaps=gaps,
        )
        for name, (index, written, column) in zip(names, found, strict=True)
    ]
    hidden = tuple(column for column in columns if column.number - 1 in grid.hidden_columns)
    notes = [*grid.notes, *body.notes]
    if hidden:
        notes.append(t("read.note.hidden", file=grid.name, headers=listed(hidden)))
    shown = tuple(column for column in columns if column not in hidden)
    table = Table(
        grid.name,
        grid.title,
        shown,
        (*notes,),
        grid,
        body.header_row,
        hidden,
        body.seams,
        given.keep,
    )
    return recoding(table, given)
