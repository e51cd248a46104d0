"""Which columns of a classifier's output are the gold, the predictions and the scores."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from sheetgen.data import words
from sheetgen.data.cells import identity, listed, quoted
from sheetgen.data.datasets.options import ClassifierOptions
from sheetgen.data.datasets.stacked import check_one_model
from sheetgen.data.limits import guard_size
from sheetgen.data.model import Label
from sheetgen.data.readings import offer
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.derived import computed_columns
from sheetgen.data.tables.ids import default_item
from sheetgen.data.tables.likeness import across
from sheetgen.data.tables.numbers import read_numbers
from sheetgen.data.tables.table import Table
from sheetgen.data.tables.thresholds import FAIRLY_ALIKE, SHORT_TABLE, UNLIKELY

MAX_MODELS = 30

_SCORE = frozenset({"score", "scores", "prob", "proba", "probability", "probabilite"})
_TARGET = words.LABEL | {"labels", "target", "y", "outcome"}
_NO_MODEL = words.FLAG | {"correct", "accurate", "error", "wrong", "hit", "confidence", "time"}
_FEW_COLUMNS = 8


class ModelColumns(Struct, frozen=True):
    item: DataColumn | None
    gold: DataColumn
    predictions: list[DataColumn]
    scores: list[DataColumn]
    class_scores: list[DataColumn]
    confidence: DataColumn | None
    fold: DataColumn | None

    @property
    def used(self) -> list[DataColumn | None]:
        models = [*self.predictions, *self.scores, *self.class_scores, self.confidence]
        return [self.item, self.gold, *models, self.fold]


def model_columns(table: Table, options: ClassifierOptions) -> ModelColumns:
    predictions = table.select(options.predictions, "--predictions")
    scores = table.select(options.scores, "--scores")
    class_scores = table.select((options.class_scores or {}).values(), "--class-scores")
    fold = table.given(options.fold, "--fold")
    confidence = table.given(options.confidence or None, "--confidence")
    scores = [column for column in scores if column is not confidence]
    named_item = None if options.item is None else table.item(options.item)
    taken = [*predictions, *scores, *class_scores, fold, confidence, named_item]
    gold = table.gold(options.gold, taken) or _gold(table, table.free(taken), options)
    if not options.names_models:
        predictions, scores = _by_header(table, table.free([gold, *taken]), gold)
    guard_size(table.name, "models", max(len(predictions), len(scores)), MAX_MODELS)
    taken = [gold, *predictions, *scores, *class_scores, fold, confidence]
    item = default_item(table, options.item, taken, [gold, *predictions])
    table.check_distinct([item, *taken])
    if not options.labels:
        _check_same_labels(table, predictions, gold, options)
    if options.item is None and not options.count_column:
        check_one_model(table, table.free(taken), gold, options)
    return ModelColumns(item, gold, predictions, scores, class_scores, confidence, fold)


def _gold(table: Table, free: list[DataColumn], options: ClassifierOptions) -> DataColumn:
    """A column headed like y_true. One headed like `label` needs predictions beside it."""
    classes = [c for c in free if c.values and not _are_scores(c)]
    predicted = [c for c in classes if c.has_word(words.PREDICTION)]
    other_roles = words.PREDICTION | _SCORE | _NO_MODEL
    unclaimed = [c for c in classes if not c.has_word(other_roles)]
    true = [c for c in unclaimed if c.has_word(words.TRUTH)]
    unclaimed = [c for c in unclaimed if not (c.is_unique and len(table) > SHORT_TABLE)]
    likely = true or [c for c in unclaimed if c.has_word(_TARGET)]
    if len(likely) == 1 and options.gold is None and (true or predicted):
        return likely[0]
    # Whatever the headers, the gold is a column that another one follows.
    models = [*predicted, *likely] or classes[:MAX_MODELS]
    followed = [
        column
        for column in unclaimed[:MAX_MODELS]
        if any(c is not column and _follows(c, column) for c in models)
    ]
    offered = true or sorted({*likely, *followed}, key=lambda c: (c not in followed, c.position))
    may_be_matrix = len(table.columns) >= max(len(table), _FEW_COLUMNS + 1)
    readings = [] if may_be_matrix else [table.offer("gold", c) for c in offered or unclaimed[:3]]
    raise table.doubt("no_gold", readings, headers=listed(table.headers, 30))


def _are_scores(column: DataColumn) -> bool:
    return sum(isinstance(value, float) for value in column.values) > 2


def _follows(column: DataColumn, gold: DataColumn) -> bool:
    return column.share_of(gold.values) >= 0.5 and across([gold, column]) > FAIRLY_ALIKE


def _classes(free: Sequence[DataColumn], gold: DataColumn) -> list[DataColumn]:
    """The columns of the gold's labels, less those that flag whether another is right."""
    alike = [c for c in free if c.values and c.share_of(gold.values) >= 0.5]
    alike = [column for column in alike if not column.has_word(_NO_MODEL)]
    derived = computed_columns([gold, *alike[:MAX_MODELS]], [gold])
    flags = [one.column for one in derived if one.chance < UNLIKELY]
    return [column for column in alike if column not in flags]


def likely_predictions(free: Sequence[DataColumn], gold: DataColumn) -> list[DataColumn]:
    """The columns of classes that are headed like predictions, or else that follow the gold."""
    classes = _classes([column for column in free if not column.has_word(_SCORE)], gold)
    headed = [c for c in classes if c.has_word(words.PREDICTION)]
    return headed or [c for c in classes if _follows(c, gold)]


def _by_header(
    table: Table, free: Sequence[DataColumn], gold: DataColumn
) -> tuple[list[DataColumn], list[DataColumn]]:
    """The predictions and the scores. Which class a `score_cat` favours is not for us to guess."""
    likely = likely_predictions(free, gold)
    free = [column for column in free if not column.has_word(_NO_MODEL)]
    headed = [c for c in free if c.has_word(words.PREDICTION)]
    numbers = [c for c in headed if _are_scores(c) and c not in likely]
    scores = [column for column in free if column.has_word(_SCORE) or column in numbers]
    # One in other codes than the gold's is kept, so that it is refused rather than ignored.
    predictions = [
        c
        for c in headed
        if c not in scores and (c in likely or not c.values or c.share_of(gold.values) < 0.5)
    ]
    is_plain = len(scores) == 1 and len(gold.values) <= 2 and _is_plain_score(scores[0])
    if predictions or is_plain:
        return predictions, scores if is_plain else []
    scored = [c for c in scores or filter(_are_probabilities, free) if c.is_numeric]
    scored = [c for c in scored if len(gold.values) == 2 and _favours_none(c, gold)]
    found = {"predictions": likely or _classes(free, gold)[: 3 * (not scores)], "scores": scored}
    readings = [table.offer_several(option, some) for option, some in found.items() if some]
    raise table.doubt("no_model", readings, headers=listed(table.headers, 30))


def _are_probabilities(column: DataColumn) -> bool:
    return _are_scores(column) and all(0 <= x <= 1 for x in column.distinct_numbers)


def _is_plain_score(column: DataColumn) -> bool:
    is_plain = {*column.header_words} <= _SCORE | words.PREDICTION | {"y"}
    return is_plain and not words.has_digit(column.written)


def _favours_none(score: DataColumn, gold: DataColumn) -> bool:
    """Its header names no class, or else the positive one of 0 and 1."""
    named = {identity(part) for part in score.header.replace("_", " ").split()} & gold.values.keys()
    return named <= {1}


def _check_same_labels(
    table: Table, predictions: Sequence[DataColumn], gold: DataColumn, options: ClassifierOptions
) -> None:
    """Scores given as predictions, or other codes than the gold's, would all count as errors."""
    true = set(gold.values)
    for column in predictions if true else ():
        given = set(column.values)
        decimals, allowed = (sum(isinstance(x, float) for x in own) for own in (given - true, true))
        are_foreign = bool(given) and len(true) > 1 and given.isdisjoint(true)
        recode = _gold_codes(column, gold)
        if not (decimals > allowed or are_foreign or recode):
            continue
        given_text, true_text = (listed(filter(None, one.spellings), 5) for one in (column, gold))
        fields = {"name": quoted(column), "given": given_text, "labels": true_text}
        if decimals > allowed:
            raise table.refusal("classifier.input.are_scores", **fields)
        alike = [other for other in predictions if _gold_codes(other, gold) == recode]
        aligned = offer(
            "gold_codes",
            {"recode": recode, "recode_in": [*map(table.name_of, alike)]},
            headers=listed(alike),
            old=listed(recode),
            new=listed(recode.values()),
        )
        raise table.doubt(
            "other_labels", [aligned] if recode and not options.recode else [], **fields
        )


def _gold_codes(column: DataColumn, gold: DataColumn) -> dict[int, int]:
    """The gold's code for each of a model that gives signs, or that counts from another start."""
    given, true = sorted(x for x in column.values if isinstance(x, int)), set(gold.values)
    if column.values.keys() == {-1, 1} and true == {0, 1}:
        return {-1: 0}
    for step in (-1, 1) if len(gold.cells) > SHORT_TABLE and len(column.values) > 1 else ():
        if {x + step for x in given} == true:
            return {x: x + step for x in given}
    return {}


def check_scores(
    table: Table,
    roles: ModelColumns,
    labels: Sequence[Label],
    positive: int,
    options: ClassifierOptions,
) -> None:
    """A model that predicts the positive class for high scores has them all above the others."""
    if len(labels) != 2 or len(roles.scores) != 1 or options.confidence is not None:
        return
    models = roles.predictions or likely_predictions(table.free(roles.used), roles.gold)
    if len(models) != 1:
        return
    column, model = roles.scores[0], models[0].recoded
    scores = read_numbers(column)
    side = {identity(str(label)): int(at == positive) for at, label in enumerate(labels)}
    sides = model.coded({text: side.get(label, -1) for text, label in model.identities.items()})
    below, above = (scores[(sides == one) & ~np.isnan(scores)] for one in (0, 1))
    if not (below.size and above.size) or below.max() <= above.min():
        return
    name, named = quoted(column), [table.name_of(column)]
    predicted = {} if options.predictions else {"predictions": [table.name_of(models[0])]}
    scored = {} if options.scores else {**predicted, "scores": named}
    low, high = np.nanmin(scores), np.nanmax(scores)
    if 0.5 <= low <= high <= 1 or 50 <= low <= high <= 100:
        first = offer("confidence", {**predicted, "confidence": named[0]}, name=name)
    elif above.max() <= below.min():
        other = labels[1 - positive]
        first = offer("other_class", {**scored, "positive": other}, name=name, label=quoted(other))
    elif options.scores:
        return  # another model's
    else:
        first = offer("plain_scores", {**scored, "confidence": ""}, name=name)
    alone = None if options.scores else offer("no_scores", predicted, name=name)
    raise table.doubt("scores", [first, alone], name=name, model=quoted(model))
