"""Validated annotations: what reading yields, and all that the rest of the package sees."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

Label = str | int | float
"""A label that reads as a number is one: an int when it is whole. Text is stripped and NFC."""

Codes = NDArray[np.int32]
"""Positions in a list of labels or workers, with GAP where there is none."""

Scale = Literal["nominal", "ordinal", "interval", "ratio"]
MEASURED: tuple[Scale, ...] = ("interval", "ratio")

GAP = -1
MANY_ANNOTATORS = 30
NO_LABEL = "[]"  # a set of labels in which none applies


class TextColumn(Struct, frozen=True):
    """A column that is shown and never counted. Its text stays text, 0012 included."""

    header: str
    cells: Sequence[str | int | float | None]


class LabelColumn(Struct, frozen=True):
    header: str
    codes: Codes


class Panel(Struct, frozen=True):
    """A column for each annotator."""

    annotators: tuple[str, ...]
    codes: Codes  # items × annotators


class Crowd(Struct, frozen=True):
    """Each item's labels packed to the left, so that a column is no one's in particular."""

    codes: Codes  # items × the most labels that an item has
    workers: tuple[str, ...] = ()  # empty when the data does not say who labelled
    worker_codes: Codes | None = None  # who gave each of `codes`


class Tally(Struct, frozen=True):
    """How many annotators gave each label to each item."""

    counts: NDArray[np.int64]  # items × labels


class Judges(Struct, frozen=True):
    """Models, which are held against the annotators and never counted among them."""

    names: tuple[str, ...]
    codes: Codes  # items × judges
    answers: tuple[Label, ...]  # the annotators' labels, then those that only a judge gives
    epsilon: float


class LabelSets(Struct, frozen=True):
    """What each code stands for, where a cell holds any number of labels."""

    labels: tuple[str, ...]
    members: tuple[tuple[int, ...], ...]  # for each code, positions in `labels`
    separator: str  # in the texts of the sets; no label holds it


class Annotations(Struct, frozen=True):
    items: TextColumn
    labels: tuple[Label, ...]
    votes: Panel | Crowd | Tally
    gold: LabelColumn | None = None
    judges: Judges | None = None
    sets: LabelSets | None = None  # then `labels` are the texts of the distinct sets
    decisions: Codes | None = None  # the gold that a team typed in a workbook of ours
    carried: tuple[TextColumn, ...] = ()
    scale: Scale = "nominal"
    categorical: bool = True  # False: `labels` only lists the distinct values of a measurement
    notes: tuple[str, ...] = ()  # what reading chose, merged or found odd
    reading: Mapping[str, Any] = {}  # the options that say what reading chose


class Codebook(Struct, frozen=True):
    """Several variables, which have the same items and carried columns."""

    variables: Mapping[str, Annotations]
    is_long: bool  # then the annotators' names do not say which variable a column is of
    notes: tuple[str, ...]
    reading: Mapping[str, Any]
