"""Columns that count the votes for each label, rather than give one annotator's."""

import numpy as np

from sheetgen.data.cells import NO_ANSWER, listed
from sheetgen.data.datasets.shapes.survey import Survey
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.families import are_named_annotators
from sheetgen.data.tables.thresholds import FEW_ROWS, SHORT_TABLE


def check_not_tallies(survey: Survey, group: list[DataColumn]) -> None:
    """Votes add up to the same number in each row, or are high in one column at a time."""
    size = len(survey.table)
    if size < FEW_ROWS or len(group) < 2 or not all(column.are_whole for column in group):
        return
    values = {value for column in group for value in column.values}
    if are_named_annotators(group) or len(values - NO_ANSWER) < 3:
        return
    counts = np.nan_to_num(np.array([column.sample_numbers for column in group]))
    _, rows_with_sum = np.unique(counts.sum(axis=0), return_counts=True)
    is_fixed = rows_with_sum.max() >= 0.9 * counts.shape[1]
    has_zeros = (counts == 0).any(axis=1).all()
    with np.errstate(all="ignore"):  # 1 if the columns exclude each other as far as they can
        rivalry = np.corrcoef(counts)[np.triu_indices(len(group), 1)].mean() * (1 - len(group))
    is_sure = is_fixed and has_zeros
    if is_sure or (size > SHORT_TABLE and (is_fixed or (has_zeros and rivalry > 0.5 + 3 / size))):
        readings = [survey.pooling(group, "counts"), None if is_sure else survey.reading(group)]
        raise survey.table.doubt("counts", readings, headers=listed(group))
