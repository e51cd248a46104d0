"""Tables with a row for each item: a column for each annotator, or for each label's count."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sheetgen.data.cells import identities_of, identity, listed, quoted
from sheetgen.data.datasets.items import GoldFile, Items
from sheetgen.data.datasets.options import AnnotationOptions
from sheetgen.data.datasets.ticks import check_not_ticks
from sheetgen.data.datasets.votes import by_annotator
from sheetgen.data.limits import MAX_GRID, guard_size
from sheetgen.data.model import GAP, Annotations, Crowd, LabelColumn, Panel, Tally
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.header import header_doubt
from sheetgen.data.tables.labels import Encoded, encode_labels, find_label
from sheetgen.data.tables.numbers import read_counts
from sheetgen.data.tables.sets import encode_cells
from sheetgen.data.tables.table import Table
from sheetgen.locales import t


class WideColumns(NamedTuple):
    item: DataColumn | None
    labelled: list[DataColumn]  # a column for each annotator, or for each label's count
    gold: DataColumn | None
    notes: Sequence[str] = ()


def read_wide(
    table: Table, chosen: WideColumns, gold_file: GoldFile | None, options: AnnotationOptions
) -> Annotations:
    item, columns, gold, _ = chosen
    table.check_distinct([item, *columns, gold])
    if not options.counts and len(columns) + bool(gold) < 2:
        key = "input.doubt.one_annotator" if options.annotators else "input.doubt.no_annotators"
        raise table.refusal(key, headers=listed(table.headers))
    if gold_file and not item:
        raise table.refusal("input.join.no_item")
    golds = [gold] if gold else []
    notes = [*table.notes, *chosen.notes]
    votes: Panel | Crowd | Tally
    if options.counts:
        votes, encoded = _tally(table, columns, golds, options, notes)
    else:
        votes, encoded = _votes(table, columns, golds, options, notes)
    notes += encoded.notes

    gold_labels = LabelColumn(gold.header, encoded.codes[-1]) if gold else None
    if gold_file and item:
        items = Items(notes)
        item_codes = items.add(item)
        joined = gold_file.join(items, encoded.codes[-1], encoded.labels)
        # The GAP put at the end is what a row with no item finds.
        gold_labels = LabelColumn(joined.header, np.append(joined.codes, np.int32(GAP))[item_codes])
    is_repeated = item and item.n_texts + max(item.spellings[""] - 1, 0) < len(table)
    if is_repeated and not options.count_column:
        notes.append(t("read.note.repeated_items", name=quoted(item)))
    return Annotations(
        items=table.item_names(item, notes),
        labels=encoded.labels,
        votes=votes,
        gold=gold_labels,
        sets=encoded.sets,
        carried=table.carried({item, gold, *columns}, notes),
        scale=options.scale or "nominal",
        categorical=encoded.categorical,
        notes=tuple(notes),
        reading={
            **table.reading(item=item, gold=None if gold_file else gold),
            "counts" if options.counts else "annotators": table.names_of(columns),
        },
    )


def _votes(
    table: Table,
    columns: list[DataColumn],
    golds: list[DataColumn],
    options: AnnotationOptions,
    notes: list[str],
) -> tuple[Panel | Crowd, Encoded]:
    scale, every = options.scale or "nominal", [*columns, *golds]
    check_not_ticks(table, every, options)
    encoded = encode_cells(every, options.labels, options.missing, scale, options.multi_label)
    codes = np.column_stack(encoded.codes[: len(columns)])
    rows, who = np.nonzero(codes != GAP)
    headers = [column.header for column in columns]
    notes.append(t("read.note.annotators", headers=listed(headers)))
    if rows.size and encoded.categorical:
        notes += _odd_columns(every, encoded, options.is_measured)
    # People who laid out a column for each annotator expect to find it again.
    given = rows, who, codes[rows, who]
    return by_annotator(table.name, len(table), headers, *given, keeps_columns=True), encoded


def _odd_columns(
    columns: Sequence[DataColumn], encoded: Encoded, is_measured: bool
) -> Iterator[str]:
    """Notes on a column that is empty, or has no label in common with the others."""
    bins = len(encoded.labels) + 1
    used = np.array([np.bincount(codes - GAP, minlength=bins)[1:] > 0 for codes in encoded.codes])
    columns_with = used.sum(axis=0)
    for column, own in zip(columns, used, strict=True):
        if not own.any():
            yield t("read.note.empty_column", name=quoted(column))
        elif not is_measured and columns_with[own].max() == 1 and columns_with[~own].any():
            yield t("read.note.disjoint", name=quoted(column))


def _tally(
    table: Table,
    columns: list[DataColumn],
    golds: list[DataColumn],
    options: AnnotationOptions,
    notes: list[str],
) -> tuple[Tally, Encoded]:
    """Each column counts the label that heads it. Words keep the order of the columns."""
    has_no_header = options.header is None and not table.header_row
    if has_no_header and all(column.cells[0] == column.header for column in columns):
        raise header_doubt(table.name, table.rows[0], [column.header for column in columns])
    gaps = identities_of(options.missing)
    named = {c: c.recode.get(identity(c.header), c.written or c.header) for c in columns}
    counted = {column: name for column, name in named.items() if identity(name) not in {"", *gaps}}
    if len(counted) < 2:
        raise table.refusal("input.doubt.one_count")
    headers = list(dict.fromkeys(counted.values()))
    if not any(isinstance(identity(header), str) for header in headers):
        headers.sort(key=identity)
    encoded = encode_labels(
        golds, options.labels or headers, options.missing, options.scale or "nominal"
    )
    guard_size(table.name, "grid", len(table) * len(encoded.labels), MAX_GRID)
    counts = np.zeros((len(table), len(encoded.labels)), np.int64)
    for column, header in counted.items():
        position = find_label(header, encoded.labels)
        if position is None:
            fields = {"name": quoted(header), "labels": listed(encoded.labels)}
            raise table.refusal("input.label.count_outside", **fields)
        counts[:, position] += read_counts(column)
    notes.append(t("read.note.counts", headers=listed(headers)))
    return Tally(counts), encoded
