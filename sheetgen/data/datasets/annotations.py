"""Annotations from sources of any shape."""

from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial

from msgspec.structs import replace

from sheetgen.data.cells import listed
from sheetgen.data.datasets.counted import with_counts
from sheetgen.data.datasets.items import GoldFile, is_titled_gold
from sheetgen.data.datasets.judges import check_judge_options, judge_columns, judges_apart
from sheetgen.data.datasets.long_columns import label_readings
from sheetgen.data.datasets.matrix import (
    Matrix,
    check_not_matrix,
    offering_insets,
    read_raters_matrix,
)
from sheetgen.data.datasets.options import AnnotationOptions
from sheetgen.data.datasets.own import read_own
from sheetgen.data.datasets.shapes import find_shape
from sheetgen.data.datasets.shapes.long import check_hidden_item
from sheetgen.data.datasets.variables import Variable, variables_of
from sheetgen.data.datasets.wide import WideColumns, read_wide
from sheetgen.data.formats.sources import OpenSource, check_each_once, opened
from sheetgen.data.limits import MAX_GRID, MAX_ITEMS, guard_size
from sheetgen.data.model import Annotations, Codebook, Panel
from sheetgen.data.options import ColumnName, DataSource, TableOptions, folded_headers
from sheetgen.data.readings import settled
from sheetgen.data.tables.families import families
from sheetgen.data.tables.read import (
    anonymous,
    inherited,
    items_of,
    only_table,
    read_tables,
    several_sheets,
    with_own_roles,
)
from sheetgen.data.tables.selection import check_recoded
from sheetgen.data.tables.sets import sets_reading, stand_ins
from sheetgen.data.tables.table import Table, role_notes, unique_names
from sheetgen.errors import DoubtfulInput, InputError, Reading
from sheetgen.locales import t


def read_annotations(
    given: Sequence[DataSource | OpenSource], options: AnnotationOptions
) -> Annotations | Codebook | Matrix:
    """Read wide data, long data, counts, a matrix, or a file or sheet for each annotator."""
    if bool(options.annotators) + bool(options.counts) + options.is_long > 1:
        raise InputError(t("input.shape.several"))
    if not given or ((options.is_wide or options.matrix) and len(given) > 1):
        raise InputError(t("input.shape.one_file" if given else "input.shape.no_file"))
    check_judge_options(options)
    if options.multi_label is not None and (options.counts or options.matrix):
        other = "--matrix" if options.matrix else "--counts"
        raise InputError(t("sets.input.option", option=other))
    if options.multi_label == "":
        raise InputError(t("sets.input.separator"))
    # Each is opened once, since it may be a stream.
    files = {key: getattr(options, key) for key in ("codebook", "gold_file")}
    options = replace(options, **{key: opened(x) for key, x in files.items() if x is not None})
    sources, options = _with_exports([*map(opened, given)], options)

    def read(tried: AnnotationOptions) -> Annotations | Codebook | Matrix:
        with offering_insets(sources[0], tried) if len(sources) == 1 else nullcontext():
            return _read(sources, tried)

    return settled(read, options)


def _with_exports(
    sources: list[OpenSource], options: AnnotationOptions
) -> tuple[list[OpenSource], AnnotationOptions]:
    """The sources, their exports made into one long table, and the options that read it."""
    says_where = options.range or options.transpose or options.header is not None
    if says_where or options.is_wide or options.matrix:
        return sources, options
    asked = folded_headers([options.label_column, *_columns_of(_variables(options))])
    named = asked | folded_headers(options.named_columns())
    if not any(source.may_be_export(options, named) for source in sources):
        return sources, options
    from sheetgen.data.datasets.exports.labels import as_long_table

    return as_long_table(sources, options, asked, named)


def _variables(options: AnnotationOptions) -> list[Variable]:
    codebook = None if options.codebook is None else opened(options.codebook)
    return variables_of(options.variable or (), codebook)


def _columns_of(variables: Sequence[Variable]) -> list[ColumnName]:
    return [name for variable in variables for name in variable.columns or [variable.name]]


def _read(sources: list[OpenSource], options: AnnotationOptions) -> Annotations | Codebook | Matrix:
    variables = _variables(options)
    for name in options.refused_with_variables if variables else ():
        raise InputError(t("codebook.input.option", option="--" + name.replace("_", "-")))
    if options.matrix:
        return read_raters_matrix(sources[0], options, options.scale or "nominal")
    if len(sources) == 1 and not (options.is_long or options.is_wide or variables):
        check_not_matrix(sources[0], options, options.matrix)
    tables, gold_table = _tables(sources, options, variables)
    check_recoded([*tables, *filter(None, [gold_table])], options)
    is_apart = max(len(sources), len(tables)) > 1 and options.annotator_column is None
    read = partial(_annotations, is_apart=is_apart)
    if not (variables or options.is_long or options.is_wide or is_apart):
        variables = variables_of(tables[0].grid.roles.get("variables", ()), None)
    if variables:
        from sheetgen.data.datasets.codebook import read_codebook

        found = read_codebook(tables, gold_table, variables, options, read)
        shared = replace(next(iter(found.variables.values())), gold=None, notes=found.notes)
        return replace(found, notes=_described(shared).notes)
    return _described(read(tables, gold_table, options))


def _annotations(
    tables: list[Table], gold_table: Table | None, options: AnnotationOptions, is_apart: bool
) -> Annotations:
    gold_file = GoldFile.find(gold_table, tables[0], options) if gold_table is not None else None
    if options.is_long or is_apart:
        if options.count_column:
            raise InputError(t("input.shape.counted_long"))
        data = _read_long(tables, gold_file, options, is_apart)
    else:
        data = read_own(tables[0], options, bool(gold_file), partial(_read_one, gold_file))
    if data.sets and options.judges:
        raise InputError(t("sets.input.option", option="--judges"))
    data = judges_apart(data, tables[0].name, options)
    if not data.labels:
        raise InputError(t("input.label.none", file=tables[0].name))
    if data.categorical:
        guard_size(tables[0].name, "grid", len(data.items.cells) * len(data.labels), MAX_GRID)
    return _with_unique_headers(data)


def _read_one(gold_file: GoldFile | None, table: Table, options: AnnotationOptions) -> Annotations:
    if len(table.all_columns) == 1:
        raise table.refusal("input.doubt.one_column", name=listed(table.headers))
    options = with_own_roles(options, table)
    check_hidden_item(table, options)
    if not options.counts:
        named = [options.gold, *(options.annotators or ())]
        table = with_counts(table, options.count_column, named, share_labels=True)
    judges = judge_columns(table, options)
    shape = _shape(replace(table, columns=tuple(table.free(judges))), gold_file, options)
    if not isinstance(shape, WideColumns):
        return _read_long([table], gold_file, replace(options, **shape.options), is_apart=False)
    guard_size(table.name, "items", len(table), MAX_ITEMS)
    judges = table.select(options.judges, "--judges")
    data = read_wide(table, shape._replace(labelled=[*shape.labelled, *judges]), gold_file, options)
    chosen = inherited(options, table, "scale")
    if judges:
        chosen["annotators"] = table.names_of(shape.labelled)
        chosen |= {"judges": [c.header for c in judges], **inherited(options, table, "epsilon")}
    return replace(data, reading={**data.reading, **chosen})


def _shape(
    table: Table, gold_file: GoldFile | None, options: AnnotationOptions
) -> WideColumns | Reading:
    """Sets hardly repeat, so one label stands in for each while the shape is tested."""
    columns = [*table.columns, *([gold_file.gold] if gold_file else [])]
    single = stand_ins(columns, options.multi_label)
    if gold_file:
        gold_file = replace(gold_file, gold=single.get(gold_file.gold, gold_file.gold))
    shown = tuple(single.get(column, column) for column in table.columns)
    try:
        shape = find_shape(replace(table, columns=shown), gold_file, options)
    except DoubtfulInput as error:
        raise DoubtfulInput(error.cause, [*_as_sets(table, options), *error.readings]) from None
    if not isinstance(shape, WideColumns):
        return shape
    if len(shape.labelled) + bool(shape.gold) < 2 and (readings := _as_sets(table, options)):
        raise table.doubt("all_sets", readings)
    whole = {stand_in: column for column, stand_in in single.items()}
    item, gold = (column and whole.get(column, column) for column in (shape.item, shape.gold))
    return WideColumns(item, [whole.get(c, c) for c in shape.labelled], gold, shape.notes)


def _as_sets(table: Table, options: AnnotationOptions) -> list[Reading]:
    marks = ";|#" if options.multi_label is None else ""
    return [sets_reading(mark) for mark in marks if len(stand_ins(table.columns, mark)) > 1][:1]


def _read_long(
    tables: list[Table], gold_file: GoldFile | None, options: AnnotationOptions, is_apart: bool
) -> Annotations:
    from sheetgen.data.datasets.long import read_long

    return read_long(tables, gold_file, options, is_apart)


def _are_studies(sheets: list[Table], options: AnnotationOptions) -> bool:
    """Rather than one annotator's each: some sheet has several columns of labels."""
    return options.is_wide or any(
        len(sheet.labelling([sheet.item(None) or sheet.columns[0]])) != 1 for sheet in sheets
    )


def _as_annotators(sheets: list[Table], options: AnnotationOptions) -> list[Reading]:
    """Sheets with the same variables, rather than the same raters, may each be one annotator's."""
    first, *others = sheets
    columns = [c for c in first.columns[1:] if c.values and not c.is_free_text(())]
    if options.is_wide or not columns or any(other.headers != first.headers for other in others):
        return []
    return [] if families(columns) else label_readings(first, columns, {})[:3]


def _tables(
    sources: list[OpenSource], options: AnnotationOptions, variables: Sequence[Variable]
) -> tuple[list[Table], Table | None]:
    """The tables of labels, and the gold's: --gold-file, or a file or sheet called gold."""
    named = [*options.named_columns(), *_columns_of(variables)]
    books = [read_tables(source, options, named) for source in sources]
    check_each_once(sources)
    tables = books[0] if len(books) == 1 else list(map(only_table, books))
    golds = list(filter(is_titled_gold, tables))
    if len(golds) == len(tables):
        golds = []
    tables = [table for table in tables if table not in golds]
    is_long = options.is_long or (variables and all(x.matches(variables[0].name) for x in tables))
    if len(tables) > len(sources) and not is_long and _are_studies(tables, options):
        raise several_sheets(tables, _as_annotators(tables, options))
    tables = [items_of(table, options) for table in tables]
    if options.gold_file is not None:
        # The sheet, the range, the header's row and the delimiter describe the data alone.
        header = 0 if options.header == 0 else None
        reading = TableOptions(encoding=options.encoding, decimal=options.decimal, header=header)
        headers = [*folded_headers(options.recode_in or ())]  # a position is one of the data
        if headers or not options.recode_in:
            reading = replace(reading, recode=options.recode, recode_in=headers)
        golds = read_tables(options.gold_file, reading, named)
        golds = list(filter(is_titled_gold, golds)) or golds
    if len(golds) > 1:
        raise InputError(t("input.join.gold_tables", tables=listed(g.name for g in golds)))
    every = anonymous([*tables, *golds])
    return every[: len(tables)], every[-1] if golds else None


def _with_unique_headers(data: Annotations) -> Annotations:
    """The gold may come from another table, and so be headed like an annotator."""
    if not (data.gold and isinstance(data.votes, Panel)):
        return data
    header = unique_names([*data.votes.annotators, data.gold.header])[-1]
    return replace(data, gold=replace(data.gold, header=header))


def _described(data: Annotations) -> Annotations:
    """The annotations, their notes opening with the choice of columns."""
    item = None if isinstance(data.items.cells, range) else data.items.header
    gold, carried = [data.gold.header] if data.gold else [], [c.header for c in data.carried]
    choice = role_notes(item, {"read.note.gold": gold, "read.note.carried": carried})
    return replace(data, notes=(" ".join(choice), *data.notes))
