"""Rows that belong together, as a patient's do, and partitions that never part them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sheetgen.data.cells import NA_WORDS, listed, quoted, tidy
from sheetgen.data.datasets.partitions import DEFAULT_FOLDS, Integers, Partitions, whole_number
from sheetgen.data.formats.exports import ITEM_HEADERS
from sheetgen.data.model import GAP, Codes, Label
from sheetgen.data.options import ColumnName
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.table import Table
from sheetgen.errors import InputError
from sheetgen.locales import t


class Groups(NamedTuple):
    header: str
    names: tuple[Label, ...]  # in order of first appearance
    codes: Codes

    @property
    def note(self) -> str:
        return t("partitions.grouped", name=quoted(self.header), n=len(self.names))


def group_column(table: Table, name: ColumnName | None) -> DataColumn | None:
    """That of --group, or else the items of an export that has several judgements of them."""
    if name is not None:
        return table.given(name or None, "--group")
    items = table.matches(ITEM_HEADERS.get(table.grid.tool or "", ""))
    return next((column for column in items if 1 < column.n_texts < len(table)), None)


def read_groups(column: DataColumn) -> Groups:
    """A row with no group is refused: it might belong to any."""
    gaps, spelt = {"", *NA_WORDS, *column.gaps}, dict[Label, Label]()
    for text in dict.fromkeys(column.cells):
        if (value := column.identities[text]) in gaps:
            raise InputError(t("partitions.no_group", place=column.place_of(text)))
        spelt.setdefault(value, tidy(text) if isinstance(value, str) else value)
    if len(spelt) < 2:
        raise InputError(t("partitions.one_group", file=column.file, name=quoted(column)))
    numbers = {value: number for number, value in enumerate(spelt)}
    codes = column.coded({text: numbers[value] for text, value in column.identities.items()})
    return Groups(column.header, tuple(spelt.values()), codes)


def group_notes(groups: Groups | None, item: DataColumn | None) -> list[str]:
    """Rows of one item on both sides of a partition would flatter any classifier."""
    if groups:
        return [groups.note]
    if not item or len(set(item.cells)) == len(item.cells):  # quicker than counting them
        return []
    repeated = [text for text, n in item.spellings.items() if text and n > 1]
    return [t("split.note.repeats", items=listed(repeated, 5))] if repeated else []


def check_whole(groups: Groups, folds: Codes, fold: DataColumn) -> None:
    """That the user's own folds part no group."""
    rows = np.flatnonzero(folds != GAP)
    _, first, members = np.unique(groups.codes[rows], return_index=True, return_inverse=True)
    for row in rows[folds[rows] != folds[rows[first[members]]]][:1]:
        name = quoted(groups.names[groups.codes[row]])
        raise InputError(t("partitions.parted", place=fold.place(row), name=name))


class GroupPartitions(Partitions):
    """Partitions of the groups, each of which takes its rows along."""

    def __init__(self, classes: Codes, groups: Groups, seed: int, *, stratify: bool) -> None:
        self._members = members = groups.codes
        strata = classes if stratify else np.zeros_like(classes)
        self._rows = np.split(
            np.argsort(members, kind="stable"), np.bincount(members).cumsum()[:-1]
        )
        self._classes = np.unique(strata, return_inverse=True)[1]
        own = strata[[rows[0] for rows in self._rows]]
        # The bootstrap can only be stratified if each group has one class.
        super().__init__(own, seed, stratify=bool((own[members] == strata).all()))

    def folds(self, count: int | None) -> Integers:
        count = min(DEFAULT_FOLDS, self._size) if count is None else count
        if isinstance(count, int) and count > self._size:
            raise InputError(t("partitions.few_groups", given=count, n=self._size))
        return self._dealt("folds", whole_number("--folds", count, 2, self._size)) + 1

    def one_by_one(self) -> Integers:
        return super().one_by_one()[self._members]

    def held_out(self) -> NDArray[np.bool_]:
        return np.asarray(self._dealt("holdout", 3) == 1)

    def draws(self, count: int) -> Integers:
        return super().draws(count)[self._members]

    def _dealt(self, purpose: str, count: int) -> Integers:
        """The largest group first, each to the part that has the least of its classes so far."""
        totals = np.bincount(self._classes)
        weights = 2**30 // totals  # a rare class counts as much as a common one
        held = np.zeros((count, len(totals)), np.int64)
        sizes, parts = np.zeros(count, np.int64), np.zeros(self._size, np.int64)
        for group in np.lexsort((self._chance(purpose), -np.bincount(self._members))):
            own = np.bincount(self._classes[self._rows[group]], minlength=len(totals))
            parts[group] = part = np.lexsort((sizes, held @ (own * weights)))[0]
            held[part] += own
            sizes[part] += own.sum()
        return parts[self._members]


def partitions_of(
    classes: Codes, groups: Groups | None, seed: int, *, stratify: bool
) -> Partitions:
    if groups:
        return GroupPartitions(classes, groups, seed, stratify=stratify)
    return Partitions(classes, seed, stratify=stratify)
