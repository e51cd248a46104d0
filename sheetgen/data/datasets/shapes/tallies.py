"""Columns that count the votes for each label, rather than give one annotator's."""

from itertools import product

import numpy as np

from sheetgen.data.cells import NO_ANSWER, listed
from sheetgen.data.datasets.shapes.survey import Survey
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.families import are_named_annotators
from sheetgen.data.tables.statistics import Numbers
from sheetgen.data.tables.thresholds import FEW_ROWS, SHORT_TABLE

_MOST_BESIDE = 2  # columns at either end of the counts, such as their total or the winner's code


def check_not_tallies(survey: Survey, group: list[DataColumn]) -> None:
    """Votes add up to the same number in each row, or are high in one column at a time."""
    size = len(survey.table)
    if size < FEW_ROWS or len(group) < 2 or not all(column.are_whole for column in group):
        return
    values = {value for column in group for value in column.values}
    if are_named_annotators(group):
        return
    counts = np.nan_to_num(np.array([column.sample_numbers for column in group]))
    if values == {0, 1} and size > SHORT_TABLE and np.mean(counts.sum(axis=0) == 1) >= 0.9:
        raise survey.table.refusal("doubts.cause.one_hot", headers=listed(group))
    if len(values - NO_ANSWER) < 3:
        return
    is_fixed, has_zeros = _has_fixed_sum(counts), _has_zeros(counts)
    with np.errstate(all="ignore"):  # 1 if the columns exclude each other as far as they can
        rivalry = np.corrcoef(counts)[np.triu_indices(len(group), 1)].mean() * (1 - len(group))
    is_sure = is_fixed and has_zeros
    is_likely = size > SHORT_TABLE and (is_fixed or (has_zeros and rivalry > 0.5 + 3 / size))
    tallies = [group] if is_sure or is_likely else []
    if size > SHORT_TABLE and not is_sure:
        tallies[:0] = _among_others(survey, group, counts)[:1]
    if tallies:
        readings = [survey.pooling(columns, "counts") for columns in tallies]
        readings += [] if is_sure else [survey.reading(group)]
        raise survey.table.doubt("counts", readings, headers=listed(tallies[0]))


def _among_others(
    survey: Survey, group: list[DataColumn], counts: Numbers
) -> list[list[DataColumn]]:
    """Runs of columns, the longest first, whose sum is fixed or stands in another column."""
    runs = []
    for before, after in sorted(product(range(_MOST_BESIDE + 1), repeat=2), key=sum)[1:]:
        run = slice(before, max(len(group) - after, 0))
        own, sums = counts[run], counts[run].sum(axis=0)
        if len(own) < 2 or own.max() < 2 or not _has_zeros(own):
            continue
        # Ratings may have a total too, but do not exclude each other.
        has_total = sums.min() > 1 and any((c.sample_numbers == sums).all() for c in survey.free)
        if _has_fixed_sum(own) or (has_total and sums.var() < own.var(axis=1).sum() / 2):
            runs.append(group[run])
    return runs


def _has_fixed_sum(counts: Numbers) -> bool:
    """Other than 0, which is what the ratings of something rare add up to."""
    sums, rows = np.unique(counts.sum(axis=0), return_counts=True)
    return bool(rows.max() >= 0.9 * counts.shape[1] and sums[rows.argmax()])


def _has_zeros(counts: Numbers) -> bool:
    return bool((counts == 0).any(axis=1).all())
