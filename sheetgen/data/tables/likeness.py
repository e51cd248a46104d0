"""How alike cells are along a row, down a column, or among the rows of one key.

Annotators agree on items, so the direction in which cells are alike tells what is what.
"""

from collections.abc import Sequence
from itertools import combinations, count

import numpy as np
from numpy.typing import NDArray

from sheetgen.data.model import Label
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.statistics import Numbers
from sheetgen.data.tables.thresholds import MOST_PAIRED


def label_codes(columns: Sequence[DataColumn]) -> Numbers:
    """Columns × sampled rows: a number for each label, or NaN."""
    labels = dict.fromkeys(label for column in columns for label in column.sample)
    codes: dict[Label | None, float] = dict(zip(labels, count(), strict=False)) | {None: np.nan}
    return np.array([list(map(codes.__getitem__, column.sample)) for column in columns], float)


def across(columns: Sequence[DataColumn]) -> float:
    return _likeness(columns, np.arange(len(columns[0].sampled))[None, :])


def down(columns: Sequence[DataColumn]) -> float:
    return _likeness(columns, np.arange(len(columns))[:, None])


def within(column: DataColumn, key: DataColumn) -> float:
    return _likeness([column], key.codes[column.sampled][None, :])


def some_agree(columns: Sequence[DataColumn], beyond: float) -> bool:
    return any(across(pair) > beyond for pair in combinations(columns[:MOST_PAIRED], 2))


def _likeness(columns: Sequence[DataColumn], groups: NDArray[np.integer]) -> float:
    """Krippendorff's alpha among the cells of each group: as labels or, if higher, as numbers."""
    codes = label_codes(columns)
    groups = np.broadcast_to(groups, codes.shape)
    found = _alpha(codes, groups, as_numbers=False)
    if all(column.is_numeric for column in columns):
        numbers = np.array([column.sample_numbers for column in columns])
        return max(found, _alpha(numbers, groups, as_numbers=True))
    return found


def _alpha(values: Numbers, groups: NDArray[np.integer], as_numbers: bool) -> float:
    given = ~np.isnan(values)
    values, groups = values[given], groups[given]
    paired = np.bincount(groups)[groups] > 1
    values, groups = values[paired], groups[paired]

    def disagreement(group: NDArray[np.integer]) -> float:
        sizes = np.bincount(group)[group]
        if as_numbers:
            apart = sizes * (values - np.bincount(group, values)[group] / sizes) ** 2
        else:
            cells = group * (values.max() + 1) + values
            _, same, counts = np.unique(cells, return_inverse=True, return_counts=True)
            apart = sizes - counts[same]
        return float((apart / (sizes - 1)).sum())

    with np.errstate(all="ignore"):
        expected = disagreement(np.zeros_like(groups)) if values.size else 0
        return float(np.nan_to_num(1 - disagreement(groups) / expected)) if expected else 0


def kinship(one: DataColumn, other: DataColumn) -> float:
    """Their likeness or, if higher, their correlation."""
    correlation, _, rows = correlations(one, [other])
    return max(across([one, other]), correlation if rows > 2 else -np.inf)


def correlations(column: DataColumn, others: Sequence[DataColumn]) -> tuple[float, float, int]:
    """Pearson's correlation and Lin's concordance with the others' mean, and the rows compared."""
    own = column.sample_numbers
    theirs = np.array([other.sample_numbers for other in others]).reshape(len(others), len(own))
    rows = ~np.isnan(own) & ~np.isnan(theirs).all(axis=0)
    if not rows.any():
        return 0, 0, 0
    with np.errstate(all="ignore"):  # a constant column gives NaN, which counts as 0
        x, y = own[rows], np.nanmean(theirs[:, rows], axis=0)
        covariance = np.mean((x - x.mean()) * (y - y.mean()))
        spreads = x.std() * y.std(), (x.var() + y.var() + (x.mean() - y.mean()) ** 2) / 2
        correlation, concordance = np.nan_to_num(covariance / np.array(spreads)).tolist()
    return correlation, concordance, len(x)


def label_pairs(one: DataColumn, other: DataColumn) -> list[tuple[Label | None, Label | None]]:
    """Of the sampled rows in which both give a label."""
    return [pair for pair in zip(one.sample, other.sample, strict=True) if None not in pair]
