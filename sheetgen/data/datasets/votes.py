"""Single labels, each with its item and perhaps its annotator, arranged as a row for each item."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sheetgen.data.limits import MAX_COLUMNS, MAX_GRID, guard_size
from sheetgen.data.model import GAP, MANY_ANNOTATORS, Codes, Crowd, Panel

_MOST_SPARSE_COLUMNS = 100

Indices = NDArray[np.signedinteger[Any]]


def by_annotator(
    name: str,
    n_items: int,
    annotators: Sequence[str],
    items: Indices,
    who: Indices,
    codes: Codes,
    keeps_columns: bool = False,
) -> Panel | Crowd:
    """A column for each annotator, unless they are many and most cells would be empty."""
    many = (
        min(_MOST_SPARSE_COLUMNS, MAX_GRID // max(n_items, 1)) if keeps_columns else MANY_ANNOTATORS
    )
    if len(annotators) > many and 0 < 2 * len(codes) < n_items * len(annotators):
        places = _places(items)
        packed, workers = (_spread(name, n_items, items, places, values) for values in (codes, who))
        return Crowd(packed, tuple(annotators), workers)
    return Panel(tuple(annotators), _spread(name, n_items, items, who, codes, len(annotators)))


def anonymous(name: str, n_items: int, items: Indices, codes: Codes) -> Crowd:
    return Crowd(_spread(name, n_items, items, _places(items), codes))


def _places(items: Indices) -> Indices:
    """How many earlier labels each label's item has."""
    order = np.argsort(items, kind="stable")
    places = np.empty(len(items), np.int64)
    places[order] = np.arange(len(items)) - np.searchsorted(items[order], items[order])
    return places


def _spread(
    name: str, n_items: int, items: Indices, columns: Indices, values: Indices, width: int = 0
) -> Codes:
    width = width or int(columns.max(initial=0)) + 1
    guard_size(name, "item_labels", width, MAX_COLUMNS)
    guard_size(name, "votes", n_items * width, MAX_GRID)
    spread = np.full((n_items, width), GAP, np.int32)
    spread[items, columns] = values
    return spread
