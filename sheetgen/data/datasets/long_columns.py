"""Which columns of long data are the item, the annotator and the label."""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations
from typing import Any

import numpy as np
from msgspec import Struct

from sheetgen.data import words
from sheetgen.data.cells import listed, quoted
from sheetgen.data.datasets.options import AnnotationOptions
from sheetgen.data.datasets.variables import Variable, variables_reading
from sheetgen.data.limits import MAX_LABELS
from sheetgen.data.readings import offer
from sheetgen.data.tables.column import DataColumn, in_order, joined
from sheetgen.data.tables.ids import default_item, repeating_keys
from sheetgen.data.tables.likeness import within
from sheetgen.data.tables.table import Table
from sheetgen.errors import Reading

_MOST_LABEL_COLUMNS = 4  # that are offered
_SOME_AGREEMENT = 0.02
_MOST_JOINED = 8  # columns that are tried as one half of an item's name


class LongColumns(Struct, frozen=True):
    table: Table
    item: DataColumn
    label: DataColumn
    annotator: DataColumn | None
    gold: DataColumn | None


def long_columns(
    table: Table, has_gold_file: bool, options: AnnotationOptions, is_apart: bool
) -> LongColumns:
    label = table.given(options.label_column, "--label-column")
    annotator = table.given(options.annotator_column, "--annotator-column")
    taken = [label, annotator, table.item(options.item)]
    gold = None if has_gold_file else table.gold(options.gold, taken)
    item = default_item(table, options.item, [label, annotator, gold])
    if options.item is None and not is_apart:
        _check_item(table, item, annotator, [label, gold])
    if item is None:
        raise table.refusal("input.join.no_item")
    found = [label] if label else table.labelling([item, annotator, gold])
    if len(found) != 1:
        labels = label_candidates(found, item, options)
        each = all_variables(table, found, None if is_apart else item, options, {})
        readings = [each, *label_readings(table, labels, {})]
        raise table.doubt("label_column", readings, headers=listed(table.headers))
    table.check_distinct([item, found[0], annotator, gold])
    return LongColumns(table, item, found[0], annotator, gold)


def _check_item(
    table: Table, item: DataColumn | None, who: DataColumn | None, taken: list[DataColumn | None]
) -> None:
    """The default column may number the rows, name the annotators, or name groups of items."""
    keys = repeating_keys(table.free([item, who, *taken]))
    if item and item.names_annotators and not who:
        role = table.naming(annotator_column=item)
        readings = [table.offer("item", key, **role) for key in item_keys(keys, item) or keys]
        raise table.doubt("annotator_first", readings, name=quoted(item))
    recurring = [item] if item and item.n_texts < len(table) else []
    if recurring and (who or recurring[0].is_headed_as_id):
        return
    if who:
        better = item_keys(keys, who)
    else:
        groups = item.n_texts if item and item.repeats else 0
        better = [key for key in keys if _may_name_items(key) and key.n_texts > groups]
    if better and not (item and taken[1] and not who):
        raise table.doubt("item", (table.offer("item", column) for column in better + recurring))


def _may_name_items(key: DataColumn) -> bool:
    return key.is_headed_as_id or key.is_headed_as_item or key.is_in_blocks


def item_keys(keys: Sequence[DataColumn], who: DataColumn) -> list[DataColumn]:
    """The columns, or else pairs of columns, under which each annotator has about one row."""

    def fitting(candidates: Sequence[DataColumn]) -> list[DataColumn]:
        rows = len(who.cells)
        best: dict[tuple[int, int], DataColumn] = {}
        for key in sorted(candidates, key=lambda key: not _may_name_items(key)):
            pairs = key.pairs_with(who)
            if pairs >= 0.8 * rows and key.n_texts < pairs:  # an id and its text are one choice
                best.setdefault((-pairs, key.n_texts), key)
        return [column for (pairs, _), column in best.items() if pairs == min(best)[0]]

    pairs = combinations(keys[:_MOST_JOINED], 2)
    return fitting(keys) or fitting([joined(pair) for pair in pairs])


def other_items(part: LongColumns) -> Iterator[Reading]:
    """Where an annotator labels an item twice: the columns that would tell the rows apart."""
    table, who = part.table, part.annotator
    given = who.cells if who else [""] * len(table)
    for column in table.free([part.item, part.label, who, part.gold])[:_MOST_JOINED]:
        item = joined([*(part.item.parts or [part.item]), column])
        is_shared = not who or item.repeats
        if len({*zip(item.cells, given, strict=True)}) == len(table) and is_shared:
            if column.n_texts < len(table):
                yield table.offer("item", item)
            elif not who:
                yield table.offer("item", column)


def label_candidates(
    columns: Sequence[DataColumn], item: DataColumn, options: AnnotationOptions
) -> list[DataColumn]:
    """The columns that may hold labels, first those headed so, then by how well they agree."""
    columns = [c for c in columns if len(c.values) > 1 and not c.is_long_run]
    columns = [c for c in columns if not c.has_word(words.NOT_A_LABEL)] or columns
    columns = [c for c in columns if not (c.is_headed_as_id or c.is_free_text(()))]
    most_words = 0 if options.is_measured else MAX_LABELS
    columns = [c for c in columns if c.is_numeric or len(c.values) <= most_words]
    agreement = {column: within(column, item) for column in columns}
    is_headed = {c: c.has_word(words.LABEL) for c in columns}
    # What never varies within an item describes it.
    varying = [c for c in columns if is_headed[c] or agreement[c] < 1 - 1e-9] or columns
    return sorted(varying, key=lambda c: (not is_headed[c], -np.round(agreement[c], 1)))


def label_readings(
    table: Table, labels: Sequence[DataColumn], given: dict[str, Any]
) -> list[Reading]:
    return [table.offer("label_column", c, **given) for c in labels[:_MOST_LABEL_COLUMNS]]


def all_variables(
    table: Table,
    columns: Sequence[DataColumn],
    item: DataColumn | None,
    options: AnnotationOptions,
    given: dict[str, Any],
) -> Reading | None:
    """The reading with a variable for each column of labels on which an `item`'s rows agree."""
    key = item or table.columns[0]
    labels = label_candidates(columns, key, options)
    labels = [c for c in labels if not item or within(c, item) > _SOME_AGREEMENT]
    headed = [c for c in labels if c.has_word(words.LABEL)]
    if len(labels) < 2 or len(headed) == 1 or options.refused_with_variables:
        return None
    names = (str(table.name_of(column)) for column in in_order(labels))
    return variables_reading([*map(Variable, names)], **given)


def check_label_columns(parts: Sequence[LongColumns]) -> None:
    """A column that is the same in every annotator's file came with the items."""

    def is_same_everywhere(own: DataColumn) -> bool:
        cells = [{*zip(p.item.cells, _counterpart(own, p.table).cells, strict=True)} for p in parts]
        return len(set().union(*cells)) == len({item for one in cells for item, _ in one})

    first = parts[0]
    others = first.table.free([first.item, first.label, first.gold])
    if not (others and parts[1:] and is_same_everywhere(first.label)):
        return
    varying = [column for column in others if not is_same_everywhere(column)]
    if varying := [c for c in varying if c.values and not c.is_free_text(()) and not c.is_long_run]:
        readings = []
        for column in [*varying[:_MOST_LABEL_COLUMNS], first.label]:
            is_shared = all(part.table.matches(column.header) for part in parts)
            name = first.table.name_of(column) if is_shared else column.position
            readings.append(offer("label_column", {"label_column": name}, name=quoted(column)))
        raise first.table.doubt("same_labels", readings, name=quoted(first.label))


def _counterpart(column: DataColumn, table: Table) -> DataColumn:
    """The column of another table under the same header or, failing that, in the same place."""
    same_place = (other for other in table.columns if other.position == column.position)
    return next(chain(table.matches(column.header), same_place), table.columns[0])
