"""Validated spans: a row for each extent that anyone marked, and a column for each annotator."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from sheetgen.data.model import Codes, Label
from sheetgen.data.options import ColumnName, DataSource, TableOptions


class SpanOptions(TableOptions, frozen=True, kw_only=True):
    """`gold` names an annotator, and `labels`, `missing` and `recode` are of the types."""

    LISTS = (*TableOptions.LISTS, "layers", "bounds")
    COLUMNS = (*TableOptions.COLUMNS, "annotator_column", "label_column", "bounds")

    gold_file: DataSource | None = None
    layers: Sequence[Label] | None = None
    skip_empty: bool | None = None
    # The columns of a plain table.
    annotator_column: ColumnName | None = None
    label_column: ColumnName | None = None
    bounds: Sequence[ColumnName] | None = None


class Tokens(Struct, frozen=True):
    of_extents: list[int]
    of_overlaps: list[int]
    read_by_both: NDArray[np.int64]  # raters × raters


class Spans(Struct, frozen=True):
    documents: list[str]  # these four have an entry for each extent
    starts: list[int]
    ends: list[int]
    contexts: list[str]
    raters: tuple[str, ...]  # the annotators, then the gold
    has_gold: bool
    types: tuple[str, ...]
    codes: Codes  # extents × raters. GAP is not marked, and one past the types is not read
    overlaps: list[tuple[int, int]]  # two extents, each way round, in order
    tokens: Tokens | None
    notes: tuple[str, ...] = ()
