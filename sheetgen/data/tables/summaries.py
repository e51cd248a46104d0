"""Rows that are computed from the others, such as sums and means, and are no items."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
from msgspec.structs import replace

from sheetgen.data import words
from sheetgen.data.cells import NO_ANSWER, NUMBER_GAPS, fold, identity, listed, parse_number, tidy
from sheetgen.data.readings import offer_range
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.statistics import Numbers, rounding, statistics
from sheetgen.data.tables.table import Table
from sheetgen.data.tables.thresholds import FEW_ROWS, SHORT_TABLE, SUSPECT_IF_APART, UNLIKELY
from sheetgen.locales import t

_RECENT = 200  # rows, against which the next is held
_EDGE_ROWS = 30  # summaries are among the last of these, or the first row
_TITLES = words.TOTAL | words.STATISTIC

RowKind = Literal["item", "doubtful", "likely", "summary"]


def without_summaries(table: Table, is_sure: bool) -> Table:
    """With `is_sure`, a row that only may be a summary is an item. Otherwise it stops the run."""
    size = len(table)
    if size < 2 or len(table.columns) < 2:
        return table
    rows = _RowJudge(table)
    dropped = rows.subtotals()
    for index in [*range(max(size - _EDGE_ROWS, 1), size), 0]:
        if dropped[index]:
            continue
        others = np.arange(index) if index else np.arange(1, size)
        verdict = rows.verdict(index, others[~dropped[others]], index > 0 and dropped[index - 1])
        if verdict in ("doubtful", "likely") and not is_sure and index:
            raise _doubt(table, index, may_be_item=verdict == "doubtful")
        dropped[index] |= verdict == "summary"
    if not dropped.any():
        return table
    numbers = listed((table.rows[index] for index in np.flatnonzero(dropped).tolist()), quote=False)
    note = t("input.note.totals", file=table.name, rows=numbers)
    return replace(table.take(np.flatnonzero(~dropped).tolist(), note), is_trimmed=True)


def _doubt(table: Table, index: int, may_be_item: bool) -> Exception:
    readings = [offer_range(table.area(last=index - 1)), table.offer_all_rows()]
    return table.doubt("summary", readings[: 1 + may_be_item], **table.shown_row(index))


class _RowJudge:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._numeric = [column for column in table.columns if column.starts_with_numbers]

    def subtotals(self) -> np.ndarray:
        """The rows, anywhere, that add up those since the last such row and dwarf the items."""
        found = np.zeros(len(self._table), bool)
        columns = [column for column in self._numeric if column is not self._table.columns[0]]
        if len(columns) < 2:
            return found
        values = np.nan_to_num(np.array([column.numbers for column in columns]), posinf=0, neginf=0)
        start, end = 0, values.shape[1]
        while end - start > FEW_ROWS:
            part = values[:, start:]
            fits = np.isclose(2 * part, part.cumsum(axis=1), atol=0).all(axis=0) & part.any(axis=0)
            if not fits[FEW_ROWS:].any():
                break
            start += FEW_ROWS + int(fits[FEW_ROWS:].argmax()) + 1
            found[start - 1] = True
        # The grand total is still among the others.
        ceiling = np.abs(values[:, :-1][:, ~found[:-1]]).max(initial=0)
        found &= (np.abs(values).max(axis=0) > ceiling) & found[:-1].any()
        return found

    def verdict(self, index: int, others: np.ndarray, after_summary: bool) -> RowKind:
        cells = {c: tidy(c.cells[index]) for c in self._table.columns if tidy(c.cells[index])}
        first = self._table.columns[0]
        title = next(iter(cells.values()), "")
        figures = {c: n for c, text in cells.items() if (n := _figure(text, c)) is not None}
        if not figures or not others.size:
            return "item"
        is_titled = next(iter(cells)) not in figures
        is_named = is_titled and words.has_word(title, _TITLES)
        is_named = is_named and self._is_new(next(iter(cells)), title, others)
        is_apart = self._stands_apart(index, others)
        ratings = [(c, n) for c, n in figures.items() if c is not first or len(figures) == 1]
        is_usual = all(c in self._numeric and (c.numbers[others] == n).any() for c, n in ratings)
        if is_usual and not is_named and (is_titled or not is_apart):
            return "item"  # others have the same numbers
        if not (is_named or is_apart or after_summary or index in (0, len(self._table) - 1)):
            return "item"
        if len(cells) > len(figures) + is_titled and not is_named:
            return "item"  # it has words of its own
        is_far = len(others) > SHORT_TABLE and self._are_far(figures, others)
        if len(figures) > 1 and not is_named:
            figures.pop(first, None)  # which may be the next id
        foreign = sum(self._is_foreign(c, cells[c], n, others) for c, n in figures.items())
        is_foreign = 2 * foreign >= len(figures)
        chance = min(self._chances(figures, cells, others, is_named), default=None)
        if chance is not None and len(others) < FEW_ROWS and not (is_named or is_apart):
            chance = None
        if chance is None and len(others) < SHORT_TABLE and not (is_named or after_summary):
            is_foreign &= not any(c in self._numeric for c in figures)  # any number may be new
        if is_named or is_apart or (after_summary and is_titled):
            is_computed = chance is not None and (is_foreign or chance < SUSPECT_IF_APART)
            has_words = len(cells) > len(figures) + 1
            if is_computed or (is_foreign and (is_named or after_summary) and not has_words):
                return "summary"
            if is_foreign and is_titled:
                return "likely"
            is_odd = is_foreign or chance is not None or (is_apart and is_named)
            return "doubtful" if is_odd else "item"
        if chance is not None:
            return "summary" if is_foreign else "doubtful" if chance < UNLIKELY else "item"
        return "doubtful" if is_far and is_foreign else "item"

    def _are_far(self, figures: dict[DataColumn, float], others: np.ndarray) -> bool:
        """Numbers under words, or thrice any other, as even outdated totals are."""
        far = [
            column not in self._numeric
            or number > 3 * np.fmax.reduce(np.abs(column.numbers[others]))
            for column, number in figures.items()
            if number not in NO_ANSWER
        ]
        return sum(far) > 1 and all(far[1:])

    def _is_new(self, column: DataColumn, title: str, others: np.ndarray) -> bool:
        return fold(title) not in {fold(column.cells[row]) for row in others[-_RECENT:]}

    def _stands_apart(self, index: int, others: np.ndarray) -> bool:
        """It follows an empty row, or has no id or no number where the other rows all have one."""
        if len(others) < FEW_ROWS - 1:
            return False
        first, rows = self._table.columns[0], self._table.rows
        own = tidy(first.cells[index])
        if index and rows[index] > rows[index - 1] + 1 and rows[index - 1] - rows[0] < index:
            return True
        if own[:1].isdecimal():  # a number such as 12b may follow 12
            return False
        ids = [first.cells[row] for row in others[-_RECENT:].tolist()]
        if not own:
            return all(ids) and len(set(ids)) > len(ids) / 2
        lacks_digits = not words.has_digit(own) and all(map(words.has_digit, ids))
        return (lacks_digits or all(map(str.isdecimal, ids))) and fold(own) not in NUMBER_GAPS

    def _is_foreign(self, column: DataColumn, text: str, number: float, others: np.ndarray) -> bool:
        """A number under words, well above the others, or with more decimals than any of them."""
        texts = {column.cells[row] for row in others[-_RECENT:]} - {""}
        if column not in self._numeric or text.endswith("%"):
            kinds = {(_figure(one, column) is None, one.endswith("%")) for one in texts}
            return bool(kinds) and (False, text.endswith("%")) not in kinds
        largest = float(np.abs(np.nan_to_num(column.numbers[others])).max())
        is_finer = rounding(text) < min(map(rounding, texts), default=0) and bool(number % 0.5)
        return is_finer or abs(number) > max(1.5 * largest, largest + 1)

    def _chances(
        self,
        figures: dict[DataColumn, float],
        cells: dict[DataColumn, str],
        others: np.ndarray,
        is_named: bool,
    ) -> Iterator[float]:
        """For each statistic that most of the figures are, the chance that an item would fit it."""
        columns = [column for column in figures if column in self._numeric]
        if not columns:
            return
        values: Numbers = np.array([column.numbers[others] for column in columns]).T
        given = np.array([figures[column] for column in columns])
        slack = np.array([rounding(cells[column]) for column in columns])
        found = statistics(values)
        with np.errstate(all="ignore"):
            chances = np.fmin(np.where(slack < 0.5, slack, np.inf) / found["deviation"], 1)
        sum_chances = np.where(np.abs(given) > 1, 0.02, 1)
        for name, computed in found.items():
            # A whole number is taken for a rounded one only where a title announces a mean.
            allowed = np.where((slack < 0.5) | (is_named and name == "mean"), slack, 0)
            fits = np.abs(given - computed) <= allowed + 1e-9 * np.abs(given)
            is_plain = name in ("sum", "mean", "deviation", "population_deviation")
            if (is_named or is_plain) and 2 * fits.sum() > len(figures):
                own = sum_chances if name == "sum" else chances
                yield float(np.prod(own[fits]))


def _figure(text: str, column: DataColumn) -> float | None:
    if isinstance(identity(text), str) and not text.endswith("%"):
        return None
    number = parse_number(text.removesuffix("%"), column.decimal)
    return number / 100 if number is not None and text.endswith("%") else number
