"""Seeded partitions and draws, for `resample` and `split` alike.

Chance comes from SHAKE-256 (FIPS 202) and whole-number arithmetic, so one seed gives the same
partition on every platform and with every version of Python and numpy.
"""

import hashlib

import numpy as np
from numpy.typing import NDArray

from sheetgen.data.model import Codes
from sheetgen.errors import InputError
from sheetgen.locales import t

Integers = NDArray[np.int64]

DEFAULT_FOLDS = 5
DEFAULT_DRAWS = 10
MAX_DRAWS = 200


def whole_number(option: str, value: object, low: int, high: int) -> int:
    if not isinstance(value, int | np.integer) or not low <= value <= high:
        raise InputError(t("partitions.bounds", option=option, given=value, low=low, high=high))
    return int(value)


class Partitions:
    """Of items that each stand alone."""

    def __init__(self, classes: Codes, seed: int, *, stratify: bool) -> None:
        """Items with no class are a stratum of their own. How classes are coded plays no part."""
        self._seed = whole_number("--seed", seed, 0, 2**32 - 1)
        self._size = len(classes)
        strata = classes if stratify else np.zeros_like(classes)
        _, first_rows, members = np.unique(strata, return_index=True, return_inverse=True)
        self._strata = first_rows[members]

    def folds(self, count: int | None) -> Integers:
        """Each item's fold, from 1. Sizes differ by one at most, overall and within a stratum."""
        count = min(DEFAULT_FOLDS, self._size) if count is None else count
        return np.asarray(self._ranks("folds") % whole_number("--folds", count, 2, self._size) + 1)

    def one_by_one(self) -> Integers:
        """A fold for each item."""
        return np.arange(1, self._size + 1)

    def held_out(self) -> NDArray[np.bool_]:
        """Whether each item is in the third that is kept for testing."""
        return np.asarray(self._ranks("holdout") % 3 == 1)

    def draws(self, count: int) -> Integers:
        """How often each item (row) is drawn into each sample (column)."""
        samples = range(1, whole_number("--draws", count, 1, MAX_DRAWS) + 1)
        rows = np.argsort(self._strata, kind="stable")
        _, starts, sizes = np.unique(self._strata[rows], return_index=True, return_counts=True)
        start, size = np.repeat(starts, sizes), np.repeat(sizes, sizes)
        drawn = (rows[start + self._chance(f"bootstrap {number}") % size] for number in samples)
        return np.column_stack([np.bincount(items, minlength=self._size) for items in drawn])

    def _ranks(self, purpose: str) -> Integers:
        """Each item's place in a pack of shuffled strata, from which parts are dealt in turn."""
        shuffled = np.argsort(self._chance(purpose))  # two equal numbers are all but impossible
        return np.argsort(shuffled[np.argsort(self._strata[shuffled], kind="stable")])

    def _chance(self, purpose: str) -> Integers:
        """A number below 2**63 for each item."""
        stream = hashlib.shake_256(f"{self._seed} {purpose}".encode()).digest(8 * self._size)
        return np.asarray(np.frombuffer(stream, ">u8") >> np.uint64(1), dtype=np.int64)
