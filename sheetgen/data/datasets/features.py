"""Items with numeric features and a class, and the partitions that they are tested on."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from sheetgen.data import words
from sheetgen.data.cells import identity, listed, quoted, skeleton
from sheetgen.data.datasets.folds import MAX_FOLDS, read_folds
from sheetgen.data.datasets.groups import (
    Groups,
    check_whole,
    group_column,
    group_notes,
    partitions_of,
    read_groups,
)
from sheetgen.data.datasets.partitions import DEFAULT_DRAWS, MAX_DRAWS, Integers, whole_number
from sheetgen.data.formats.sources import OpenSource, opened
from sheetgen.data.limits import guard_size
from sheetgen.data.model import GAP, Codes, Label, LabelColumn, TextColumn
from sheetgen.data.options import ColumnName, DataSource, TableOptions
from sheetgen.data.readings import settled
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.labels import encode_labels
from sheetgen.data.tables.numbers import read_numbers
from sheetgen.data.tables.read import read_items, with_own_roles
from sheetgen.data.tables.table import Table, role_notes
from sheetgen.errors import InputError
from sheetgen.locales import t

# A prediction nests one IF a class, of 64 allowed; a distance has one term a feature.
MAX_CLASSES = 50
MAX_FEATURES = 100
MAX_FORMULAS = 1_000_000
MAX_TERMS = 50_000_000
LARGEST_FEATURE = 1e100  # its square must still be a number

_FOLD = frozenset({"fold", "pli"})
_PARTITION = _FOLD | {"holdout", "bootstrap"}


class FeatureOptions(TableOptions, frozen=True, kw_only=True):
    """Each field is the command's option of the same name."""

    LISTS = (*TableOptions.LISTS, "features")
    COLUMNS = (*TableOptions.COLUMNS, "features", "fold", "group")

    features: Sequence[ColumnName] | None = None
    fold: ColumnName | None = None
    folds: int | None = None
    group: ColumnName | None = None
    draws: int = DEFAULT_DRAWS
    seed: int = 0
    stratify: bool = True


class Examples(Struct, frozen=True):
    items: TextColumn
    carried: tuple[TextColumn, ...]
    features: tuple[str, ...]
    values: NDArray[np.float64]  # items × features, NaN for a gap
    classes: tuple[Label, ...]  # a tie goes to the first
    gold: LabelColumn
    fold_names: tuple[Label, ...]
    fold_header: str | None  # None where the folds were drawn
    folds: Codes
    held_out: NDArray[np.bool_]
    draws: Integers  # items × samples
    seed: int
    stratified: bool
    notes: tuple[str, ...]
    groups: Groups | None = None
    reading: Mapping[str, Any] = {}  # the options that say what reading chose


def read_examples(source: DataSource, options: FeatureOptions) -> Examples:
    if options.fold is not None and options.folds is not None:
        raise InputError(t("resample.input.fold_twice"))
    return settled(partial(_read, opened(source)), options)


def _read(source: OpenSource, options: FeatureOptions) -> Examples:
    table = read_items(source, options)
    options = with_own_roles(options, table)
    if options.folds is not None:  # in place of those that a workbook of ours was given
        options = replace(options, fold=None)
    group = group_column(table, options.group)
    item, gold, fold, features = _roles(table, group, options)
    groups = read_groups(group) if group else None
    used = [item, gold, fold, group, *features]
    rest = table.kept(used)
    chosen = {"resample.note.classes": [gold], "resample.note.features": features}
    notes = [*table.notes, *role_notes(item, chosen | {"read.note.carried": rest})]
    unused = (column for column in rest if not fold and column.is_headed(_FOLD))
    notes += (t("resample.note.unused_fold", name=quoted(column)) for column in unused)
    notes += group_notes(groups, item)

    values = np.column_stack([*map(_feature, features)])
    classes, codes = _classes(gold, options, notes)
    complete = (codes != GAP) & ~np.isnan(values).any(axis=1)
    if len(np.unique(codes[complete])) < 2:
        raise table.refusal("resample.input.one_class", name=quoted(gold))
    if rows := [gold.rows[index] for index in np.flatnonzero(~complete).tolist()]:
        notes.append(t("resample.note.incomplete", n=len(rows), rows=listed(rows, quote=False)))

    partitions = partitions_of(codes, groups, options.seed, stratify=options.stratify)
    if fold:
        fold_names, folds = read_folds(fold, options.missing, notes)
        if groups:
            check_whole(groups, folds, fold)
    else:
        if options.folds is not None:
            whole_number("--folds", options.folds, 2, min(len(table), MAX_FOLDS))
        folds = (partitions.folds(options.folds) - 1).astype(np.int32)
        fold_names = tuple(range(1, folds.max() + 2))
    draws = whole_number("--draws", options.draws, 1, MAX_DRAWS)
    rounds = len(fold_names) + (len(groups.names) if groups else 0)
    most_items = _most_items(len(classes), len(features), rounds, draws)
    guard_size(table.name, "resampled", len(table), most_items)
    sizes = np.bincount(codes[codes != GAP])
    lone = [classes[code] for code in np.flatnonzero(sizes == 1)]
    if lone and options.stratify and not groups:
        notes.append(t("resample.note.lone", classes=listed(lone)))

    return Examples(
        items=table.item_names(item, notes),
        carried=table.carried(used, notes),
        features=tuple(column.header for column in features),
        values=values,
        classes=classes,
        gold=LabelColumn(gold.header, codes),
        fold_names=fold_names,
        fold_header=fold.header if fold else None,
        folds=folds,
        held_out=partitions.held_out(),
        draws=partitions.draws(draws),
        seed=options.seed,
        stratified=options.stratify,
        notes=tuple(notes),
        groups=groups,
        reading=table.reading(item=item, gold=gold) | {"features": table.names_of(features)},
    )


def _most_items(classes: int, features: int, folds: int, draws: int) -> int:
    # An item has its distances and a few steps on four sheets, and in each bootstrap round.
    formulas = (classes + 8) * (4 + draws) + features
    # Each mean, of each round, runs over all the items.
    terms = classes * features * (2 + folds + draws)
    return min(MAX_FORMULAS // formulas, MAX_TERMS // terms)


def _roles(
    table: Table, group: DataColumn | None, options: FeatureOptions
) -> tuple[DataColumn | None, DataColumn, DataColumn | None, list[DataColumn]]:
    """The item, the class, the fold and the features."""
    features = table.select(options.features, "--features")
    fold = table.given(options.fold, "--fold")
    gold = table.gold(options.gold, [*features, fold])
    if gold is None:
        headers = listed(table.headers, 30)
        raise table.refusal("resample.input.no_gold", headers=headers)
    item = table.item(options.item, [*features, fold, gold])
    item = None if item is group else item  # the rows of one group are so many items
    table.check_distinct([item, gold, fold, group, *features])
    features = features or _numeric_columns(table, gold, [item, gold, fold, group])
    guard_size(table.name, "features", len(features), MAX_FEATURES)
    is_open = item is None and options.item is None
    if is_open and table.columns[0] not in [gold, fold, group, *features]:
        item = table.columns[0]
    return item, gold, fold, features


def _numeric_columns(
    table: Table, gold: DataColumn, taken: list[DataColumn | None]
) -> list[DataColumn]:
    """A column with a few words among its numbers is kept, so that they are refused."""

    def is_numeric(column: DataColumn) -> bool:
        gaps = column.number_gaps
        filled = [text for text in column.cells if column.identities[text] not in gaps]
        kinds = {text: identity(text.replace("%", ""), column.decimal) for text in set(filled)}
        return 2 * sum(not isinstance(kinds[text], str) for text in filled) > len(filled)

    free = (c for c in table.free(taken) if not c.is_headed(_PARTITION))
    found = list(filter(is_numeric, free))
    if not found:
        headers = listed(table.headers, 30)
        raise table.refusal("resample.input.no_feature", headers=headers)
    doubted = []
    for column in found:
        # In a file sorted by class, a row number would be an excellent and worthless feature.
        start = column.identities[column.cells[0]]
        counts_rows = isinstance(start, int) and all(
            column.identities[text] == number for number, text in enumerate(column.cells, start)
        )
        is_named = skeleton(column.written) in words.ITEM_LIKE or column.header_words[-1:] == ["id"]
        is_index = column.position == 1 and not column.written and table.header_row > 0
        pairs = {*zip(column.cells, gold.cells, strict=True)}
        is_class = len(pairs) == column.n_texts == gold.n_texts < len(table) / 2
        may_be_folds = column.has_word(_FOLD | {"kfold"})  # cv_fold, but also fold_change
        if counts_rows or is_class or is_named or is_index or may_be_folds:
            doubted.append(column)
    if doubted:
        sure = [column for column in found if column not in doubted]
        readings = [table.offer_several("features", some) for some in (sure, found) if some]
        raise table.doubt("feature", readings, name=quoted(doubted[0]))
    return found


def _feature(column: DataColumn) -> NDArray[np.float64]:
    values = read_numbers(column)
    if np.isnan(values).all():
        name = quoted(column)
        raise InputError(t("resample.input.empty_feature", file=column.file, name=name))
    for row in np.flatnonzero(np.abs(values) > LARGEST_FEATURE)[:1]:
        raise InputError(t("resample.input.huge", place=column.place(row), limit=LARGEST_FEATURE))
    return values


def _classes(
    gold: DataColumn, options: FeatureOptions, notes: list[str]
) -> tuple[tuple[Label, ...], Codes]:
    encoded = encode_labels([gold], options.labels, options.missing)
    guard_size(gold.file, "classes", len(encoded.labels), MAX_CLASSES)
    notes += encoded.notes
    found = order = list(encoded.labels)
    if not options.labels and any(isinstance(label, str) for label in found):
        order = sorted(found, key=str)  # as scikit-learn does, so that ties fall the same way
    return tuple(order), np.array([*map(order.index, found), GAP], np.int32)[encoded.codes[0]]
