"""Tables that hold the same items several times, once for each model, criterion or round."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from sheetgen.data.cells import quoted
from sheetgen.data.options import TableOptions
from sheetgen.data.readings import offer
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.ids import repeating_keys
from sheetgen.data.tables.table import Table
from sheetgen.data.tables.thresholds import FEW_ROWS, SHORT_TABLE
from sheetgen.errors import InputError, Reading

_MOST_LAYERS = 4  # that are offered


def layer_readings(
    table: Table, layer: DataColumn, options: TableOptions, **more: Any
) -> Iterator[Reading]:
    """A reading for each value of the column that tells the layers apart."""
    for value in list(layer.spellings)[:_MOST_LAYERS]:
        where = {**(options.where or {}), table.name_of(layer): [value]}
        yield offer("where", {"where": where, **more}, name=quoted(layer), value=quoted(value))


def stacked(
    table: Table, layer: DataColumn, item: list[DataColumn], options: TableOptions
) -> InputError:
    """`item` are the columns that name the items if all the layers count together."""
    pooled = offer("pooled", {"item": table.names_of(item) or ""})
    readings = [*layer_readings(table, layer, options), pooled]
    return table.doubt("stacked", readings, name=quoted(layer))


def check_one_model(
    table: Table, free: list[DataColumn], gold: DataColumn, options: TableOptions
) -> None:
    """Each item comes back with its gold: by its id, or else in the same place of each block."""
    keys = repeating_keys(free)
    items = [key for key in keys if key.n_texts >= FEW_ROWS and key.pairs_with(gold) == key.n_texts]
    for model in keys:
        size = len(table) // model.n_texts
        for item in items:
            if model.n_texts < item.n_texts == size and item.pairs_with(model) == len(table):
                raise stacked(table, model, [item, model], options)
        if model.is_in_blocks and size > SHORT_TABLE and size * model.n_texts == len(table):
            blocks = gold.codes.reshape(model.n_texts, size)
            # Folds that were stratified and sorted repeat their golds too, in a few long runs.
            if (blocks == blocks[0]).all() and np.count_nonzero(np.diff(blocks[0])) > gold.n_texts:
                raise stacked(table, model, [], options)
