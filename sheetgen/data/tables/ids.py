"""Which columns name the items, when no option says."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations

import numpy as np

from sheetgen.data import words
from sheetgen.data.cells import quoted
from sheetgen.data.model import Label
from sheetgen.data.options import ColumnName
from sheetgen.data.readings import offer
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.families import siblings
from sheetgen.data.tables.likeness import correlations
from sheetgen.data.tables.table import Table
from sheetgen.data.tables.thresholds import CLOSELY_ALIKE, FEW_ROWS, SHORT_TABLE
from sheetgen.errors import InputError

_MOST_KEYS = 25  # that are tried in pairs


def default_item(
    table: Table,
    name: ColumnName | Sequence[ColumnName] | None,
    taken: Collection[DataColumn | None],
    labelled: Iterable[DataColumn | None] = (),
) -> DataColumn | None:
    """The column named by --item or headed item, id or extrait, else the first column.

    The first column does not serve if it is `taken`, or draws on the labels of the `labelled`
    columns. None means that the row number does.
    """
    if (item := table.item(name, taken)) or name is not None:
        return item
    first = table.columns[0]
    if first in taken:
        return None
    labels = {value for column in labelled if column for value in column.values}
    if labels and not first.is_numbering and first.draws_on(labels):
        return None
    return first


def names_items(
    table: Table,
    columns: list[DataColumn],
    golds: list[DataColumn],
    anchors: set[Label],
    is_measured: bool,
) -> bool:
    """Whether the first of these columns names the items rather than labelling them."""
    first, *rest = columns
    if first in siblings(columns):
        return False
    is_unheaded = not first.written and any(other.written for other in rest)
    is_headed = first.is_headed_as_item or is_unheaded
    evidence = None
    if is_measured and first.is_numeric and not first.is_headed_as_id:
        evidence = Evidence(first, [*(c for c in rest if not c.is_headed_as_id), *golds])
    # A patient may rate, as a doctor does.
    may_rate = evidence and evidence.follows and not evidence.is_sorted
    if first.is_headed_as_id or (is_headed and first.is_unique and not may_rate):
        return True
    if not first.values:
        return False
    labels = anchors.union(*(other.values for other in rest))
    # A first column of 1, 2, 3… is a rater's only in a short table, or under A beside B.
    is_needed = len(rest) + bool(table.headed(words.GOLD)) == 1
    is_lettered = [column.written.lower() for column in columns[:2]] == ["a", "b"]
    may_be_ids = first.is_numbering and not (is_needed or is_lettered)
    are_numbered = bool(siblings(rest)) or all(c.written.isdigit() for c in rest)
    if evidence and evidence.follows and may_be_ids and not are_numbered:
        raise _numbering(table, first)
    if first.is_numbering and first.share_of(labels) < 0.5:
        return True
    if may_be_ids and (are_numbered or len(first.values) > FEW_ROWS or first.share_of(labels) < 1):
        return True
    if evidence:
        are_ids = evidence.are_ids(are_numbered) and not is_lettered
        may_be_ids |= evidence.may_be_ids and not is_lettered
        strays = first.is_unique and first.strays_from(labels)
        is_doubtful = not are_ids and (is_headed or may_be_ids or strays)
    else:
        are_ids = not first.draws_on(labels)
        is_doubtful = not are_ids and (is_headed or may_be_ids)
    if is_doubtful:
        raise _numbering(table, first)
    return are_ids


def _numbering(table: Table, first: DataColumn) -> InputError:
    readings = [table.offer("item", first), offer("no_item", {"item": ""}, name=quoted(first))]
    return table.doubt("numbering", readings, name=quoted(first))


class Evidence:
    """Numeric ids or measurements? Their range may be the same, but only a rater follows others."""

    def __init__(self, column: DataColumn, others: Sequence[DataColumn]) -> None:
        self._column = column
        self._others = [other for other in others if other.is_numeric]
        own = column.sample_numbers
        steps = np.diff(own[~np.isnan(own)])
        self.is_sorted = bool((steps >= 0).all() or (steps <= 0).all())
        self._correlation, concordance, size = correlations(column, self._others)
        # Three standard errors above chance, which a short table cannot reach.
        bar = max(CLOSELY_ALIKE, 3 / math.sqrt(max(size - 1, 1)))
        # Sorted ids are correlated with any trend, so they must also be close to the ratings.
        is_correlated = self._correlation >= min(bar, 0.9) and not self.is_sorted
        self.follows = is_correlated or concordance >= min(bar, 0.8)

    @property
    def may_be_ids(self) -> bool:
        """Whole numbers that do not follow the others, and hardly repeat or are sorted."""
        column, others = self._column, self._others
        size = column.values.total()
        if len(column.values) < 3 or self.follows:
            return False
        if not all(isinstance(number, int) and number >= 0 for number in column.distinct_numbers):
            return False
        if any(other.values == column.values for other in others):  # ranks
            return False
        is_foreign = column.share_of({v for other in others for v in other.values}) < 0.5
        if len(column.values) < 0.9 * size:  # an id for each of several rows
            return self.is_sorted and is_foreign and self._correlation < CLOSELY_ALIKE
        return (
            self.is_sorted or is_foreign or size >= SHORT_TABLE or self._correlation < CLOSELY_ALIKE
        )

    @property
    def may_be_sorted_ids(self) -> bool:
        return self._column.is_unique and self.is_sorted and self.may_be_ids

    def are_ids(self, others_are_numbered: bool) -> bool:
        """Sorted, unique and unrelated to the others, which also have ties or headers like r1."""
        size = len(self._column.values)
        have_ties = all(len(c.values) < 0.8 * c.values.total() for c in self._others)
        is_apart = (others_are_numbered and size > FEW_ROWS) or (have_ties and size >= SHORT_TABLE)
        is_unrelated = len(self._others) > 1 and abs(self._correlation) < CLOSELY_ALIKE
        return self.may_be_sorted_ids and is_apart and is_unrelated


def repeating_keys(columns: Sequence[DataColumn]) -> list[DataColumn]:
    return [column for column in columns if column.repeats][:_MOST_KEYS]


def crossed(keys: Sequence[DataColumn]) -> Iterator[tuple[DataColumn, DataColumn]]:
    """Pairs that name each row together, in a pattern that labels would not fall into by chance."""
    for one, other in combinations(keys, 2):
        rows, possible = len(one.cells), one.n_texts * other.n_texts
        # A few rows of a long table may have been entered twice.
        needed = 0.9 * rows if rows > 10 * FEW_ROWS else rows
        if rows >= FEW_ROWS and possible >= needed and one.pairs_with(other) >= needed:
            is_full = possible <= 1.25 * rows and rows > SHORT_TABLE
            if is_full or one.is_in_blocks or other.is_in_blocks:
                yield one, other
