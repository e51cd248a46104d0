"""Rows that are computed from the others, such as sums and means, and are no items."""

from typing import Literal

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from sheetgen.data import words
from sheetgen.data.cells import NO_ANSWER, NUMBER_GAPS, fold, identity, listed, parse_number, tidy
from sheetgen.data.readings import offer_range
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.statistics import rounding, statistics
from sheetgen.data.tables.table import Table
from sheetgen.data.tables.thresholds import FEW_ROWS, SHORT_TABLE, SUSPECT_IF_APART, UNLIKELY
from sheetgen.locales import t

_EDGE_ROWS = 30  # summaries are among the last of these, or the first row
_RECENT_ROWS = 200  # against which a row's texts are held
_SUM_BY_CHANCE = 0.02  # that an item's number is the sum of those above it
_TITLES = words.TOTAL | words.STATISTIC
_UNTITLED = ("sum", "mean", "deviation", "population_deviation")  # what people add with no title

RowKind = Literal["item", "doubtful", "likely", "summary"]


def without_summaries(table: Table, is_sure: bool) -> Table:
    """With `is_sure`, a row that only may be a summary is an item. Otherwise it stops the run."""
    size = len(table)
    if size < 2 or len(table.columns) < 2:
        return table
    dropped = _subtotals(table)
    for index in [*range(max(size - _EDGE_ROWS, 1), size), 0]:
        if dropped[index]:
            continue
        others = np.flatnonzero(~dropped[:index]) if index else np.flatnonzero(~dropped[1:]) + 1
        kind = _Row(table, index, others).kind(after_summary=index > 0 and dropped[index - 1])
        if kind in ("doubtful", "likely") and not is_sure and index:
            whole = table.offer_all_rows() if kind == "doubtful" else None
            above = offer_range(table.area(last=index - 1))
            raise table.doubt("summary", [above, whole], **table.shown_row(index))
        dropped[index] |= kind == "summary"
    if not dropped.any():
        return table
    numbers = listed((table.rows[index] for index in np.flatnonzero(dropped).tolist()), quote=False)
    note = t("read.note.totals", file=table.name, rows=numbers)
    return replace(table.take(np.flatnonzero(~dropped).tolist(), note), is_trimmed=True)


def _subtotals(table: Table) -> NDArray[np.bool_]:
    """The rows, anywhere, that add up those since the last such row and dwarf the items."""
    found = np.zeros(len(table), bool)
    columns = [column for column in table.columns[1:] if column.starts_with_numbers]
    if len(columns) < 2:
        return found
    first = np.nan_to_num(columns[0].numbers, posinf=0, neginf=0)
    if not np.isclose(2 * first, first.cumsum(), atol=0)[FEW_ROWS:].any():
        return found  # without reading the numbers of the other columns
    values = np.nan_to_num(np.array([column.numbers for column in columns]), posinf=0, neginf=0)
    start = 0
    while len(table) - start > FEW_ROWS:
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


class _Row:
    """One row, set against the `others` that it may sum up."""

    def __init__(self, table: Table, index: int, others: NDArray[np.intp]) -> None:
        self._table, self._index, self._others = table, index, others
        self._cells = {c: text for c in table.columns if (text := tidy(c.cells[index]))}
        self._figures = {c: n for c, x in self._cells.items() if (n := _figure(x, c)) is not None}

    def kind(self, after_summary: bool) -> RowKind:
        """A row that a title, a gap or its place sets apart needs less proof than another."""
        cells, figures, n_others = self._cells, self._figures, len(self._others)
        if not figures or not n_others:
            return "item"
        lead, title = next(iter(cells.items()))
        is_titled, is_apart = lead not in figures, self._stands_apart()
        is_named = is_titled and words.has_word(title, _TITLES)
        is_named = is_named and fold(title) not in map(fold, self._recent(lead))
        if not is_named:
            is_placed = is_apart or after_summary or self._index in (0, len(self._table) - 1)
            has_words = len(cells) > len(figures) + is_titled
            if not is_placed or has_words or ((is_titled or not is_apart) and self._is_usual()):
                return "item"
        is_far = n_others > SHORT_TABLE and self._is_far()
        if len(figures) > 1 and not is_named:
            figures.pop(self._table.columns[0], None)  # which may be the next id
        is_foreign = 2 * sum(map(self._is_foreign, figures)) >= len(figures)
        chance = self._chance(is_named) if n_others >= FEW_ROWS or is_named or is_apart else None
        if chance is None and n_others < SHORT_TABLE and not (is_named or after_summary):
            is_foreign &= not any(c.starts_with_numbers for c in figures)  # any number may be new
        if is_named or is_apart or (after_summary and is_titled):
            is_computed = chance is not None and (is_foreign or chance < SUSPECT_IF_APART)
            is_bare = len(cells) <= len(figures) + 1
            if is_computed or (is_foreign and is_bare and (is_named or after_summary)):
                return "summary"
            if is_foreign and is_titled:
                return "likely"
            is_odd = is_foreign or chance is not None or (is_apart and is_named)
            return "doubtful" if is_odd else "item"
        if chance is not None:
            return "summary" if is_foreign else "doubtful" if chance < UNLIKELY else "item"
        return "doubtful" if is_far and is_foreign else "item"

    def _recent(self, column: DataColumn) -> list[str]:
        return [column.cells[row] for row in self._others[-_RECENT_ROWS:].tolist()]

    def _is_usual(self) -> bool:
        """Others have the same numbers, its id aside."""
        return all(
            column.starts_with_numbers and (column.numbers[self._others] == number).any()
            for column, number in self._figures.items()
            if column is not self._table.columns[0] or len(self._figures) == 1
        )

    def _is_far(self) -> bool:
        """Numbers under words, or thrice any other, as even outdated totals are."""
        far = [
            not column.starts_with_numbers
            or number > 3 * np.fmax.reduce(np.abs(column.numbers[self._others]))
            for column, number in self._figures.items()
            if number not in NO_ANSWER
        ]
        return sum(far) > 1 and all(far[1:])

    def _stands_apart(self) -> bool:
        """It follows an empty row, or has no id or no number where the other rows all have one."""
        if len(self._others) < FEW_ROWS - 1:
            return False
        first, rows, index = self._table.columns[0], self._table.rows, self._index
        if index and rows[index] > rows[index - 1] + 1 and rows[index - 1] - rows[0] < index:
            return True
        if (own := self._cells.get(first, ""))[:1].isdecimal():  # 12b may follow 12
            return False
        ids = self._recent(first)
        if not own:
            return all(ids) and len(set(ids)) > len(ids) / 2
        lacks_digits = not words.has_digit(own) and all(map(words.has_digit, ids))
        return (lacks_digits or all(map(str.isdecimal, ids))) and fold(own) not in NUMBER_GAPS

    def _is_foreign(self, column: DataColumn) -> bool:
        """A number under words, well above the others, or with more decimals than any of them."""
        text, number = self._cells[column], self._figures[column]
        texts = {*self._recent(column)} - {""}
        if not column.starts_with_numbers or text.endswith("%"):
            kinds = {(_figure(one, column) is None, one.endswith("%")) for one in texts}
            return bool(kinds) and (False, text.endswith("%")) not in kinds
        largest = float(np.abs(np.nan_to_num(column.numbers[self._others])).max())
        is_finer = rounding(text) < min(map(rounding, texts), default=0) and bool(number % 0.5)
        return is_finer or abs(number) > max(1.5 * largest, largest + 1)

    def _chance(self, is_named: bool) -> float | None:
        """That an item would fit the statistic that most of the figures are; None if none fits."""
        columns = [column for column in self._figures if column.starts_with_numbers]
        if not columns:
            return None
        given = np.array([self._figures[column] for column in columns])
        slack = np.array([rounding(self._cells[column]) for column in columns])
        found = statistics(np.array([column.numbers[self._others] for column in columns]).T)
        with np.errstate(all="ignore"):
            of_others = np.fmin(np.where(slack < 0.5, slack, np.inf) / found["deviation"], 1)
        # Of arithmetic in floats. It must stay below the spread of numbers that lie far from 0.
        noise = 1e-14 * np.abs(given) + 1e-9 * np.fmin(np.abs(given), found["deviation"])
        of_sums, chances = np.where(np.abs(given) > 1, _SUM_BY_CHANCE, 1), []
        for name, computed in found.items():
            # A whole number is taken for a rounded one only where a title announces a mean.
            allowed = np.where((slack < 0.5) | (is_named and name == "mean"), slack, 0)
            fits = np.abs(given - computed) <= allowed + noise
            if (is_named or name in _UNTITLED) and 2 * fits.sum() > len(self._figures):
                chances.append(float(np.prod((of_sums if name == "sum" else of_others)[fits])))
        return min(chances, default=None)


def _figure(text: str, column: DataColumn) -> float | None:
    if isinstance(identity(text), str) and not text.endswith("%"):
        return None
    number = parse_number(text.removesuffix("%"), column.decimal)
    return number / 100 if number is not None and text.endswith("%") else number
