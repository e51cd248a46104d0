"""What classifiers said of each item, as labels or as scores, beside the gold."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from msgspec import Struct

from sheetgen.data.cells import quoted
from sheetgen.data.datasets.counted import with_counts
from sheetgen.data.datasets.matrix import (
    Matrix,
    check_not_matrix,
    offering_insets,
    read_confusion_matrix,
)
from sheetgen.data.datasets.model_columns import ModelColumns, check_scores, model_columns
from sheetgen.data.datasets.options import ClassifierOptions
from sheetgen.data.datasets.positive import choose_positive, class_position
from sheetgen.data.datasets.scores import ScoreColumn, from_confidence, read_scores
from sheetgen.data.formats.sources import OpenSource, opened
from sheetgen.data.limits import MAX_ITEMS, guard_size
from sheetgen.data.model import GAP, Label, LabelColumn, TextColumn
from sheetgen.data.options import DataSource
from sheetgen.data.readings import settled
from sheetgen.data.tables.labels import encode_labels
from sheetgen.data.tables.read import inherited, read_items, with_own_roles
from sheetgen.data.tables.table import Table, role_notes
from sheetgen.errors import InputError
from sheetgen.locales import t


class Predictions(Struct, frozen=True):
    items: TextColumn
    carried: tuple[TextColumn, ...]
    labels: tuple[Label, ...]
    positive: int | None  # a position in `labels`
    gold: LabelColumn
    predicted: tuple[LabelColumn, ...]
    scores: tuple[ScoreColumn, ...]  # those of --scores first
    fold: LabelColumn | None
    fold_names: tuple[Label, ...]
    notes: tuple[str, ...]
    reading: Mapping[str, Any] = {}  # the options that say what reading chose


def read_predictions(source: DataSource, options: ClassifierOptions) -> Predictions | Matrix:
    opened_source = opened(source)

    def read(given: ClassifierOptions) -> Predictions | Matrix:
        with offering_insets(opened_source, given):
            return _read(opened_source, given)

    return settled(read, options)


def _read(source: OpenSource, options: ClassifierOptions) -> Predictions | Matrix:
    if options.matrix or options.gold_in:
        return read_confusion_matrix(source, options, options.gold_in, options.positive)
    if not options.names_models and options.gold is None:
        check_not_matrix(source, options, options.matrix)
    table = read_items(source, options)
    if not options.names_models:
        options = with_own_roles(options, table)
    named = [name for name in options.named_columns() if name != options.count_column]
    table = with_counts(table, options.count_column, named, share_labels=False)
    guard_size(table.name, "items", len(table), MAX_ITEMS)
    return _predictions(table, model_columns(table, options), options)


def _predictions(table: Table, roles: ModelColumns, options: ClassifierOptions) -> Predictions:
    classes = options.class_scores or {}
    chosen = {
        "read.note.gold": [roles.gold],
        "classifier.note.predictions": roles.predictions,
        "classifier.note.scores": [*roles.scores, *roles.class_scores],
        "read.note.carried": table.kept(roles.used),
    }
    notes = [*table.notes, *role_notes(roles.item, chosen)]
    encoded = encode_labels([roles.gold, *roles.predictions], options.labels, options.missing)
    if not encoded.labels:
        name = quoted(roles.gold)
        raise table.refusal("classifier.input.no_label", name=name)
    notes += encoded.notes
    needed = bool(roles.scores or roles.confidence)
    labels, positive = choose_positive(encoded.labels, options.positive, table.name, notes, needed)
    gold, *predicted = (
        LabelColumn(column.header, codes)
        for column, codes in zip([roles.gold, *roles.predictions], encoded.codes, strict=True)
    )
    targets = [class_position(label, labels, table.name, "--class-scores") for label in classes]
    if len(set(targets)) < len(targets):
        raise InputError(t("classifier.input.class_twice"))
    of_models = {} if positive is None else dict.fromkeys(roles.scores, positive)
    if positive is not None:
        check_scores(table, roles, labels, positive, options)
    if roles.confidence and positive is not None:
        if len(predicted) != 1 or len(labels) != 2:
            raise InputError(t("classifier.input.confidence"))
        of_models[from_confidence(roles.confidence, predicted[0].codes, positive, notes)] = positive
    of_classes = dict(zip(roles.class_scores, targets, strict=True))
    scores = read_scores(of_models, of_classes, options.threshold, notes)
    answered = {column.header: column.codes != GAP for column in predicted}
    answered |= {column.header: ~np.isnan(column.values) for column in scores}
    for header, given in answered.items():
        if left_out := np.count_nonzero(~given | (gold.codes == GAP)):
            notes.append(t("classifier.note.gaps", name=quoted(header), n=left_out))

    fold = None
    fold_names: tuple[Label, ...] = ()
    if roles.fold:
        from sheetgen.data.datasets.folds import read_folds

        fold_names, codes = read_folds(roles.fold, options.missing, notes)
        fold = LabelColumn(roles.fold.header, codes)
    reading = table.reading(item=roles.item, gold=roles.gold) | {
        "predictions": table.names_of(roles.predictions) or None,
        "scores": table.names_of(roles.scores) or None,
        **inherited(options, table, "threshold"),
    }
    return Predictions(
        items=table.item_names(roles.item, notes),
        carried=table.carried(roles.used, notes),
        labels=labels,
        positive=positive,
        gold=gold,
        predicted=tuple(predicted),
        scores=scores,
        fold=fold,
        fold_names=fold_names,
        notes=tuple(notes),
        reading=reading,
    )
