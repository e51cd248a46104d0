"""Whether a column of scores favours the positive class, as the predictions beside it show."""

from collections.abc import Sequence

import numpy as np

from sheetgen.data.cells import identity, quoted
from sheetgen.data.datasets.model_columns import ModelColumns, likely_predictions
from sheetgen.data.datasets.options import ClassifierOptions
from sheetgen.data.model import Label
from sheetgen.data.readings import doubt, offer
from sheetgen.data.tables.numbers import read_numbers
from sheetgen.data.tables.table import Table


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
    name, named = quoted(column.header), [table.name_of(column)]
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
    raise doubt("scores", [first, alone], file=table.name, name=name, model=quoted(model.header))
