"""A table of counts with the same labels on both sides: a confusion matrix, or two raters'."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from sheetgen.data import words
from sheetgen.data.cells import identities_of, identity, listed, quoted
from sheetgen.data.datasets.positive import choose_positive
from sheetgen.data.formats.grid import TextGrid, n_filled
from sheetgen.data.formats.sources import OpenSource
from sheetgen.data.model import Label, Scale
from sheetgen.data.options import TableOptions
from sheetgen.data.readings import doubt, offer
from sheetgen.data.tables.labels import encode_labels, find_label
from sheetgen.data.tables.square import Square, inset_squares, read_square
from sheetgen.errors import DoubtfulInput, InputError
from sheetgen.locales import t

MatrixSide = Literal["rows", "columns"]

_MOST_TITLES, _LONG_SHEET = 8, 100  # rows
_SIDES = frozenset(
    ["row", "rows", "col", "cols", "column", "columns", "ligne", "lignes", "colonne", "colonnes"]
)
_TRUTH = words.TRUTH | {"ref", "verite", "expected", "ground"}


class Matrix(Struct, frozen=True):
    labels: tuple[Label, ...]
    positive: int | None
    counts: NDArray[np.int64]  # predicted × gold, or first rater × second
    notes: tuple[str, ...]


def read_raters_matrix(source: OpenSource, options: TableOptions, scale: Scale) -> Matrix:
    square = read_square(source, options)
    labels, counts = _aligned(square, options, scale)
    return Matrix(labels, None, counts, (*square.notes, t("read.note.matrix")))


def read_confusion_matrix(
    source: OpenSource, options: TableOptions, gold_in: MatrixSide | None, positive: Label | None
) -> Matrix:
    square = read_square(source, options)
    labels, counts = _aligned(square, options, "nominal")
    if gold_in not in (None, "rows", "columns"):
        raise InputError(t("input.matrix.side", given=quoted(gold_in)))
    if not (gold_in := gold_in or _gold_side(square, bool(options.transpose))):
        readings = [offer(f"gold_in_{side}", {"gold_in": side}) for side in ("rows", "columns")]
        raise doubt("gold_in", readings, file=square.file)
    notes = [*square.notes, t(f"read.note.gold_in_{gold_in}")]
    labels, position = choose_positive(labels, positive, square.file, notes, needed=False)
    counts = np.pad(counts.T if gold_in == "rows" else counts, (0, len(labels) - len(counts)))
    return Matrix(labels, position, counts, tuple(notes))


def _gold_side(square: Square, is_transposed: bool) -> MatrixSide | None:
    """A lone word in the corner may title either side, so it says nothing."""
    beside, above = list(square.row_titles), list(square.column_titles)
    halves = re.split(r"\s*(?:\\+|/|\bvs\b\.?|\|)\s*", square.corner)
    if words.has_word(square.corner, _SIDES):  # which need not be in that order
        return None
    if len(halves) == 2:
        first, second = halves[:: -1 if is_transposed else 1]
        beside, above = [*beside, first], [*above, second]

    def say(titles: list[str], vocabulary: frozenset[str]) -> bool:
        return any(words.has_word(title, vocabulary) for title in titles)

    in_rows = say(beside, _TRUTH) or say(above, words.PREDICTION)
    in_columns = say(above, _TRUTH) or say(beside, words.PREDICTION)
    return None if in_rows == in_columns else "rows" if in_rows else "columns"


def check_not_matrix(source: OpenSource, options: TableOptions, is_matrix: bool | None) -> None:
    """Stop if the source is a square of counts, and the user has not said what it is."""
    grids = source.grids(options, set())
    rows = grids[0].rows
    if is_matrix is not None or len(rows) > 300 or options.where or options.item is not None:
        return
    _check_no_inset(grids, options)
    if sum(map(any, rows)) > grids[0].width + _MOST_TITLES:
        return
    try:
        square = read_square(source, options)
        labels, counts = _aligned(square, TableOptions(), "nominal")
    except InputError:
        return
    is_worded = not square.is_bare and all(isinstance(label, str) for label in labels)
    has_diagonal = counts.max() > 5 and counts.trace() * len(labels) > 1.3 * counts.sum()
    if square.is_bare and isinstance(labels[0], str):  # or ids and ratings under their headers
        has_diagonal = has_diagonal and 2 * counts.trace() > counts.sum()
    if 3 * min(square.counts.shape) >= 2 * len(labels) and (is_worded or has_diagonal):
        readings = [offer("matrix", {"matrix": True}), offer("no_matrix", {"matrix": False})]
        is_plain = is_worded or bool(square.row_titles or square.column_titles or counts.max() > 10)
        raise doubt("matrix", readings[: 2 - is_plain], file=square.file)


def _check_no_inset(grids: Sequence[TextGrid], options: TableOptions) -> None:
    """A sheet with little on it but a matrix and its workings. `offering_insets` offers it."""
    grid = grids[0]
    if len(grids) > 1 or options.range or grid.kind == "records":
        return
    filled = sum(map(n_filled, grid.rows))
    is_sparse = filled < 0.5 * sum(map(any, grid.rows)) * grid.width
    if is_sparse and filled < _LONG_SHEET and any(inset_squares(grid)):
        raise doubt("inset", [], file=grid.name)


@contextmanager
def offering_insets(source: OpenSource, options: TableOptions) -> Iterator[None]:
    """Where a sheet as a whole cannot be read, a matrix on it may be what is meant."""
    try:
        yield
    except InputError as error:
        is_open = options.range is None and not any(options.named_columns())
        grids = source.loaded(options) if is_open else []
        areas = list(islice(inset_squares(grids[0]), 2)) if len(grids) == 1 else []
        offered = {option for one in getattr(error, "readings", ()) for option in one.options}
        if not areas or offered & {"matrix", "gold_in"}:
            raise
        insets = [offer("inset", {"range": area, "matrix": True}, cells=area) for area in areas]
        if isinstance(error, DoubtfulInput):
            # Beside a long table of items, a matrix is more likely to be worked out from it.
            is_long = len(grids[0].rows) > _LONG_SHEET
            both = [*error.readings, *insets] if is_long else [*insets, *error.readings]
            raise DoubtfulInput(error.cause, both) from None
        raise DoubtfulInput(str(error), insets) from None


def _aligned(
    square: Square, options: TableOptions, scale: Scale
) -> tuple[tuple[Label, ...], NDArray[np.int64]]:
    """The labels, in the file's order, and the counts with each label on both sides."""
    shorter, longer = sorted([square.rows, square.columns], key=len)
    if not options.labels and any(find_label(label, longer) is None for label in shorter):
        sides = {"rows": listed(square.rows), "columns": listed(square.columns)}
        raise InputError(t("input.matrix.sides", file=square.file, **sides))
    recode = options.new_labels()
    for old in recode.keys() - identities_of([*shorter, *longer]):
        raise InputError(t("input.recode", file=square.file, value=quoted(old)))
    gaps = {"", *identities_of(options.missing)}
    new = {text: recode.get(identity(text), text) for text in (*longer, *shorter)}
    new = {text: name for text, name in new.items() if identity(name) not in gaps}
    found = {identity(new[text]): new[text] for text in longer if text in new}
    if scale != "nominal" and not options.labels:
        for word in (label for label in found if isinstance(label, str) and scale == "ordinal"):
            fields = {"value": quoted(found[word]), "labels": listed(found.values())}
            raise InputError(t("input.label.order", place=square.file, **fields))
        found = {
            label: found[label] for label in sorted(found, key=lambda x: (isinstance(x, str), x))
        }
    labels = encode_labels([], options.labels or [*found.values()], scale=scale).labels
    rows, columns = (
        _membership(side, new, labels, square.file) for side in (square.rows, square.columns)
    )
    return labels, rows.T @ square.counts @ columns


def _membership(
    side: Sequence[str], new: dict[str, str], labels: tuple[Label, ...], file: str
) -> NDArray[np.int64]:
    """A 1 where a line of the file counts a label."""
    found = np.zeros((len(side), len(labels)), np.int64)
    for line, text in enumerate(side):
        position = find_label(new[text], labels) if text in new else None
        if side.count(text) > 1 or (text in new and position is None):
            fields = {"label": quoted(text), "labels": listed(labels)}
            raise InputError(t("input.matrix.label", file=file, **fields))
        if position is not None:
            found[line, position] = 1
    return found
