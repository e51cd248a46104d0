"""Columns of a classifier's scores, as a spreadsheet can compare them."""

import math
from collections.abc import Mapping
from decimal import Context, Decimal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from sheetgen.data.cells import quoted
from sheetgen.data.model import GAP, Codes
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.numbers import read_numbers
from sheetgen.errors import InputError
from sheetgen.locales import t, with_decimal_sign

_LARGEST = 1e99
_SMALLEST = 1e-290
_DIGITS = 14  # spreadsheets take numbers that differ only further on for equal


class ScoreColumn(Struct, frozen=True):
    header: str
    values: NDArray[np.float64]  # NaN for a gap
    positive: int  # the position of the label that a higher score favours
    one_of_many: bool  # one of a model's columns, a class each
    threshold: float


def read_scores(
    of_models: Mapping[DataColumn, int],
    of_classes: Mapping[DataColumn, int],
    threshold: float | None,
    notes: list[str],
) -> tuple[ScoreColumn, ...]:
    """Each mapping gives the label that each column favours."""
    if threshold is not None and not (abs(threshold) <= _LARGEST and (of_models or of_classes)):
        raise InputError(t("classifier.input.threshold", given=threshold))
    columns = []
    for column, positive in {**of_models, **of_classes}.items():
        values = read_numbers(column)
        for row in np.flatnonzero(np.abs(values) > _LARGEST)[:1]:
            raise InputError(t("classifier.input.huge", place=column.place(row), limit=_LARGEST))
        start = _usual_threshold(values[~np.isnan(values)]) if threshold is None else threshold
        if _has_near_ties(together := np.append(values, start)):
            together = _set_apart(together)
            values, start = together[:-1], float(together[-1])
            notes.append(t("classifier.note.rounded", name=quoted(column), digits=_DIGITS))
        if column in of_models:
            shown = with_decimal_sign(f"{start:.{_DIGITS}g}")
            notes.append(t("classifier.note.threshold", name=quoted(column), value=shown))
        columns.append(ScoreColumn(column.header, values, positive, column in of_classes, start))
    return tuple(columns)


def from_confidence(
    column: DataColumn, predicted: Codes, positive: int, notes: list[str]
) -> DataColumn:
    """The probability of the positive class, from that of the predicted one of two."""
    values = read_numbers(column)
    whole = 100 if np.nanmax(values, initial=0) > 1 else 1
    for row in np.flatnonzero((values < 0) | (values > whole))[:1]:
        raise InputError(t("classifier.input.no_probability", place=column.place(row)))
    scores = np.where(predicted == positive, values, whole - values) / whole
    scores[predicted == GAP] = np.nan
    notes.append(t("classifier.note.confidence", name=quoted(column)))
    return replace(
        column,
        cells=[f"{x:.{_DIGITS}g}" for x in scores.round(_DIGITS)],
        decimal=None,
        gaps=frozenset(),
    )


def _usual_threshold(scores: NDArray[np.float64]) -> float:
    """0.5 for probabilities, 0 for scores of both signs, else the median score."""
    low, high = scores.min(initial=1), scores.max(initial=-1)
    if low >= 0 and high <= 1:
        return 0.5
    return 0.0 if low < 0 < high else float(np.sort(scores)[len(scores) // 2])


def _has_near_ties(values: NDArray[np.float64]) -> bool:
    rising = np.sort(values[~np.isnan(values)])
    gaps = np.diff(rising)
    near = (gaps > 0) & (gaps < np.abs(rising[1:]) * 10.0**-_DIGITS)
    return bool(near.any() or ((rising != 0) & (np.abs(rising) < _SMALLEST)).any())


def _set_apart(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Rounded, then lowered where two would meet: the AUC rests on their order alone."""
    digits, ceiling, moved = Context(prec=_DIGITS), Decimal("inf"), {}
    for value in np.unique(values[~np.isnan(values)])[::-1].tolist():
        sized = value and math.copysign(max(abs(value), _SMALLEST), value)
        ceiling = min(digits.create_decimal(sized), digits.next_minus(ceiling))
        moved[value] = float(ceiling)
    return np.array([moved.get(value, np.nan) for value in values.tolist()])
