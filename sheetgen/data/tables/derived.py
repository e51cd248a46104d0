"""Columns that are computed from others: a mean, a difference, a majority, a flag of agreement.

A good annotator may equal the others' median by chance. So each find comes with that chance:
row by row, the share of the columns that would fit as well if they took the candidate's place.
"""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from itertools import combinations, compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.likeness import label_codes
from sheetgen.data.tables.statistics import Numbers, rounding, statistics
from sheetgen.data.tables.thresholds import UNLIKELY

_FEW_COLUMNS = 8  # among so few, every pair and every run is tried
_MOST_COLUMNS = 60  # among more, only the first and last can be derived
_FIRST_ROWS = 200
_LIKELY = 0.2
# The share of the misses of any column that a sum done by hand, and a final decision, may have.
_MISTYPED, _OVERRULED = 0.1, 0.3
_PICKS = ("mean", "median", "lowest", "highest")  # these look like one more rating

RowMask = NDArray[np.bool_]
Test = Callable[[Numbers, Numbers], RowMask]  # in which rows a column follows from the others


class Derivation(NamedTuple):
    column: DataColumn
    sources: tuple[DataColumn, ...]
    chance: float
    has_rival: bool = False  # one of the sources could be the derived column instead


def computed_columns(
    columns: Sequence[DataColumn],
    given: Collection[DataColumn] = (),
    odd: Collection[DataColumn] = (),
) -> list[Derivation]:
    """Arithmetic and flags. No column is both derived and a source.

    A total is the sum of two ratings, each of which is then a difference. Of such rivals, those
    `given` are never the derived one, and those with an `odd` header are first.
    """
    if len(columns) < 3:
        return []
    cells = _Cells(columns)
    found = [one for sources in _source_sets(len(columns)) for one in cells.computed_from(sources)]
    found = [one for one in found if one.column not in given]
    found.sort(key=lambda one: (one.column in odd, *cells.oddity(one)), reverse=True)
    kept: dict[DataColumn, Derivation] = {}
    for one in found:
        is_source = any(one.column in other.sources for other in kept.values())
        if not is_source and kept.keys().isdisjoint([one.column, *one.sources]):
            rivals = (x for x in found if x.column in one.sources and one.column in x.sources)
            kept[one.column] = one._replace(has_rival=any(x.chance < UNLIKELY for x in rivals))
    return list(kept.values())


def verdict_chances(columns: Sequence[DataColumn]) -> dict[DataColumn, float]:
    """For each column, the chance of seeming as much to settle the others' disagreements."""
    if not 3 <= len(columns) <= _MOST_COLUMNS:  # among more, one would change little
        return {}
    cells, size = _Cells(columns), len(columns)
    tried = range(size) if size <= _FEW_COLUMNS else (0, 1, size - 2, size - 1)
    return {columns[n]: cells.verdict_chance(n) for n in tried}


def _source_sets(size: int) -> list[tuple[int, ...]]:
    """Raters stand side by side, with what is computed from them at either end or in between."""
    edge = size if size <= _FEW_COLUMNS else 4 if size <= _MOST_COLUMNS else 2
    sets = {
        tuple(range(a, b)) for a in range(edge) for b in range(size - edge - 1, size + 1) if b > 0
    }
    if size <= _FEW_COLUMNS:
        sets |= {*combinations(range(size), 2), *combinations(range(size), size - 1)}
    elif size <= _MOST_COLUMNS:
        sets |= {tuple(range(a, a + n)) for n in (2, 3) for a in range(size - n + 1)}
    return sorted((one for one in sets if 1 < len(one) < size), key=lambda one: (-len(one), one))


class _Cells:
    def __init__(self, columns: Sequence[DataColumn]) -> None:
        self._columns = columns
        codes = label_codes(columns)
        # Rows in which all agree show nothing, so the others come first.
        varied = np.fmax.reduce(codes, axis=0) > np.fmin.reduce(codes, axis=0)
        rows = np.r_[np.flatnonzero(varied)[:_FIRST_ROWS], np.flatnonzero(~varied)[:_FIRST_ROWS]]
        self._codes = codes[:, rows]
        self._numbers = np.array([column.sample_numbers[rows] for column in columns])
        self._slack = [
            min(rounding(c.cells[row]) for row in c.sampled[:_FIRST_ROWS]) if c.is_numeric else 0
            for c in columns
        ]

    def oddity(self, found: Derivation) -> tuple[float, ...]:
        """Raters resemble each other, and what is computed from them tends to come last."""
        own, *theirs = (self._columns.index(c) for c in (found.column, *found.sources))
        gaps = np.abs(self._numbers[theirs] - self._numbers[own])
        if not found.column.is_numeric or np.isnan(gaps).all():
            gaps = self._codes[theirs] != self._codes[own]
        distance = float(np.nanmean(gaps)) * (1.5 if own > max(theirs) else 1)
        is_off_scale = not found.column.values.keys() <= {
            x for c in found.sources for x in c.values
        }
        return found.chance < UNLIKELY, is_off_scale, len(theirs), distance, own

    def computed_from(self, sources: tuple[int, ...]) -> Iterator[Derivation]:
        theirs = tuple(self._columns[n] for n in sources)
        codes, numbers = self._codes[[*sources]], self._numbers[[*sources]]
        given = np.count_nonzero(~np.isnan(codes), axis=0)
        unanimous = (given == given.max()) & (np.fmax.reduce(codes) == np.fmin.reduce(codes))
        computed = _arithmetic(numbers) if all(c.is_numeric for c in theirs) else {}
        values = np.array([*computed.values()])
        for n, column in enumerate(self._columns):
            rows = (given > 1) & ~np.isnan(self._codes[n])
            if n in sources or rows.sum() < 3:
                continue
            chances = [1.0]
            if len(set(self._codes[n, rows & unanimous].tolist())) < 2:
                chances.append(_flag_chance(self._codes[n, rows], codes[:, rows]))
            if computed and column.is_numeric:
                own, slack = self._numbers[n, rows], self._slack[n]
                near = _close(own, values[:, rows], slack).mean(axis=1) > 0.9
                for name in compress(computed, near):
                    test = partial(_is_computed, name, slack)
                    chances.append(
                        _chance(test, own, numbers[:, rows], _MISTYPED, alone=name == "mean")
                    )
            # An annotator writes no more decimals than the others do.
            is_finer = 0 < self._slack[n] < min(self._slack[source] for source in sources)
            if (chance := min(chances)) < (1 if is_finer else _LIKELY):
                yield Derivation(column, theirs, chance * (UNLIKELY if is_finer else 1))

    def verdict_chance(self, n: int) -> float:
        own, others = self._codes[n], np.delete(self._codes, n, axis=0)
        judged = np.count_nonzero(~np.isnan(others), axis=0) > 1
        rows = judged & ~np.isnan(own)
        if not rows.any():
            return 1
        chances = [_chance(_has_most_votes, own[rows], others[:, rows], _OVERRULED)]
        disputed = judged & (np.fmax.reduce(others) > np.fmin.reduce(others))
        if disputed[~np.isnan(own)].all():  # a third opinion, asked for only when needed
            size = int(rows.sum())
            chances.append(
                math.comb(int(disputed.sum()), size) / math.comb(int(judged.sum()), size)
            )
        if all(column.is_numeric for column in self._columns):
            numbers = self._numbers[:, rows]
            for name in _PICKS:
                test = partial(_is_computed, name, self._slack[n])
                chances.append(_chance(test, numbers[n], np.delete(numbers, n, axis=0), _OVERRULED))
        return min(chances)


def _is_computed(name: str, slack: float, column: Numbers, others: Numbers) -> RowMask:
    # Of whole numbers, only a mean is ever rounded.
    slack = slack if name in ("mean", "percentage") or slack < 0.5 else 0
    return _close(column, (statistics(others) | _arithmetic(others))[name], slack)


def _has_most_votes(column: Numbers, others: Numbers) -> RowMask:
    most = _votes(others).max(axis=0)
    return np.asarray(((others == column).sum(axis=0) == most) | (most == 1))  # or settles a tie


def _flag_chance(own: Numbers, sources: Numbers) -> float:
    """Of being a function of how many agree, whatever they agree on."""
    votes = _votes(sources)
    states = list(zip(votes.sum(axis=0), votes.max(axis=0), (votes > 0).sum(axis=0), strict=True))
    if len(set(zip(states, own, strict=True))) > len(set(states)) or len(set(own)) < 2:
        return 1
    # An annotator would seldom go on giving a label that no one else gives.
    lonely = list(compress(states, ~(sources == own).any(axis=0)))
    return 0.25 ** (len(lonely) - len(set(lonely)))


def _arithmetic(numbers: Numbers) -> dict[str, Numbers]:
    found = {name: values for name, values in statistics(numbers).items() if name not in _PICKS[1:]}
    found["percentage"] = 100 * found["mean"]
    if len(numbers) == 2:
        difference = numbers[0] - numbers[1]
        found |= {"difference": difference, "reversed": -difference, "squared": difference**2}
    return found


def _close(given: Numbers, computed: Numbers, slack: float) -> RowMask:
    with np.errstate(all="ignore"):
        noise = 1e-12 * float(np.fmax.reduce(np.abs(given), initial=0))
        return np.abs(given - computed) <= slack + noise


def _votes(codes: Numbers) -> Numbers:
    """For each cell, how many columns give its label in its row."""
    rows = np.broadcast_to(np.arange(codes.shape[1]), codes.shape)
    cells = np.nan_to_num(codes, nan=-1) * codes.shape[1] + rows
    _, same, counts = np.unique(cells, return_inverse=True, return_counts=True)
    return np.where(np.isnan(codes), 0.0, counts[same].reshape(codes.shape))


def _chance(
    test: Test, own: Numbers, sources: Numbers, allowed: float, alone: bool = False
) -> float:
    """Of failing the test so seldom. With `alone`, a fit tells only if no other column fits."""
    passes = test(own, sources)
    misses = int((~passes).sum())
    if misses > allowed * len(own):
        return 1
    every = np.vstack([own, sources])
    fits = (test(every[n], np.delete(every, n, axis=0)) for n in range(1, len(every)))
    rivals = np.sum([*fits] & ~np.isnan(sources), axis=0)
    with np.errstate(all="ignore"):  # a row of words has no number
        failing = 1 - (passes + rivals) / np.count_nonzero(~np.isnan(every), axis=0)
    failing = failing[(failing > 0) & ~(passes & alone & (rivals > 0))]
    if misses > allowed * failing.sum():
        return 1
    counts = np.ones(1)  # the chance of each number of misses, up to its own
    for share in failing:
        counts = np.convolve(counts, [1 - share, share])[: misses + 1]
    return float(counts.sum())
