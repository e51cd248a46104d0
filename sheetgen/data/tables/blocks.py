"""Signs that what was read as one table is several, or has a second row of headers."""

from collections import Counter
from collections.abc import Collection, Iterable
from itertools import pairwise

from msgspec.structs import replace

from sheetgen.data import words
from sheetgen.data.cells import NUMBER_GAPS, fold, identity, skeleton
from sheetgen.data.model import Label
from sheetgen.data.options import ColumnName
from sheetgen.data.readings import offer, offer_range
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.table import Table
from sheetgen.data.tables.thresholds import FEW_ROWS, are_labels
from sheetgen.locales import t

_LEAST_UNDER_TWO = 7  # rows, for the first to be taken for a second row of headers
_RARE = 3  # so many tables may share a header
_MOST_TRIED = 200  # rows


def check_one_table(table: Table, labels: Collection[Label]) -> None:
    """`labels` are those that the user declared, which no header is."""
    if len(table) < FEW_ROWS:
        return
    rows = _Rows(table, labels)
    if rows.is_subheader():
        number = table.rows[0]
        readings = [offer("header", {"header": number}, row=number), table.offer_all_rows()]
        if table.grid.is_transposed:  # whose header is always its first row
            readings[0] = offer_range(table.area(first=0), header=1)
        raise table.doubt("subheader", readings, **table.shown_row(0))
    if starts := [index for index in rows.candidates() if rows.is_header(index)]:
        ends = [rows.last_item_before(start) for start in starts]
        areas = map(table.area, [None, *starts], [*ends, None])
        raise table.doubt("second_table", map(offer_range, areas), row=table.rows[starts[0]])
    if table.seams:
        _check_seams(table)


def without_side_notes(table: Table, named: Iterable[ColumnName | None]) -> Table:
    """People work figures out to the right of their data, past an empty column and the header."""
    columns, numbers = table.columns, {column.number for column in table.all_columns}
    used = {*table.named(named)}
    for cut in range(2, len(columns) if table.header_row else 0):
        side = columns[cut:]
        if side[0].number - 1 in numbers:
            continue
        is_unheaded = 2 * sum(not c.written for c in side) >= len(side)
        is_short = not side[0].written and not any(any(c.cells[len(table) // 2 :]) for c in side)
        is_sparse = sum(column.cells.count("") for column in side) > 0.3 * len(side) * len(table)
        if (is_short or (is_unheaded and is_sparse)) and used.isdisjoint(side):
            cell = table.grid.address(table.header_row, side[0].number)
            note = t("read.note.beside", file=table.name, cell=cell)
            rows = zip(*(column.cells for column in columns[:cut]), strict=True)
            filled = [index for index, row in enumerate(rows) if any(row)]
            return replace(table, columns=columns[:cut], is_trimmed=True).take(filled, note)
    return table


def _check_seams(table: Table) -> None:
    """Under the same header, the same items again or a title mean another model or round."""
    starts = [sum(row < seam for row in table.rows) for seam in table.seams]
    bounds = [(a, b) for a, b in pairwise([0, *starts, len(table)]) if a < b]
    ids = [table.columns[0].cells[start:end] for start, end in bounds]
    if len(ids) < 2:
        return
    are_same = len(set(ids[0])) == len(ids[0]) and 2 * len({*ids[0]} & {*ids[1]}) > len(ids[1])
    is_titled = sum(bool(column.cells[bounds[0][1] - 1]) for column in table.columns) == 1
    if are_same or is_titled:
        readings = []
        for start, end in bounds:
            top = max(row for row in (table.header_row, *table.seams) if row < table.rows[start])
            area = f"{top}:{table.rows[end - 1 - (is_titled and end < len(table))]}"
            readings.append(offer_range(area))
        raise table.doubt("second_table", [*readings, table.offer_all_rows()], row=table.seams[0])


class _Rows:
    def __init__(self, table: Table, labels: Collection[Label]) -> None:
        self._table, self._known = table, {*NUMBER_GAPS, *labels}
        self._headers = {fold(column.written) for column in table.columns} - {""}
        # Free text and names say nothing of whether a row belongs.
        self._typed = [c for c in table.columns if c.starts_with_numbers or _holds_labels(c)]
        self._uses: Counter[str] = Counter()
        for column in self._typed:
            for text, count in () if column.starts_with_numbers else column.spellings.items():
                self._uses[fold(text)] += count

    def _is_foreign(self, column: DataColumn, text: str) -> bool:
        if fold(text) in self._known or fold(text) in column.gaps:
            return False
        if column.starts_with_numbers:
            is_text = isinstance(identity(text.removesuffix("%")), str)
            return is_text and any(map(str.isalnum, text)) and column.spellings[text] <= _RARE
        is_rare = self._uses[fold(text)] <= (_RARE if fold(text) in self._headers else 2)
        return is_rare and any(map(str.isalpha, text))

    def _foreign_cells(self, index: int) -> list[str]:
        """The row's cells under labels and numbers, if none of them belongs there."""
        cells = [(c, c.cells[index]) for c in self._typed if c.cells[index].strip()]
        return [text for _, text in cells] if all(self._is_foreign(*x) for x in cells) else []

    def is_subheader(self) -> bool:
        """Where labels are few, annotators may agree on a rare one, but do not each invent one."""
        names = [skeleton(text) for text in self._foreign_cells(0)]
        are_few = sum(uses <= 2 for uses in self._uses.values()) <= 2 * len(names) + 1
        is_varied = len(set(names)) > 1 or set(names) <= words.ANY_HEADER
        is_long = len(self._table) >= _LEAST_UNDER_TWO
        are_words = min(map(len, names), default=0) > 2 and is_varied and are_few
        is_one_word = len(set(names)) == 1 and names[0].isalpha() and len(names[0]) > 3  # skipped
        are_units = all(column.starts_with_numbers for column in self._typed) and not is_one_word
        return len(names) > 1 and is_long and (are_words or are_units)

    def candidates(self) -> list[int]:
        """The rows that follow an empty one or a title, or that hold a header."""
        table, rows = self._table, self._table.rows
        found: set[int] = set()
        if rows[-1] - rows[0] >= len(rows):
            after = [n for n in range(1, len(rows)) if rows[n] > rows[n - 1] + 1][-_MOST_TRIED:]
            found.update(after, (n + 1 for n in after if self._is_title(n)))
        for column in table.columns:
            if 0 < column.cells.count(column.written) <= _RARE and column.written:
                found.update(n for n, text in enumerate(column.cells) if text == column.written)
        return sorted(index for index in found if 1 < index < len(table) - 1)

    def is_header(self, index: int) -> bool:
        cells = [fold(column.cells[index]) for column in self._table.columns]
        cells = list(filter(None, cells))
        foreign = self._foreign_cells(index)
        is_known = len(cells) > 1 and self._headers.issuperset(cells) and len(set(cells)) > 1
        is_new = len(cells) > 1 and bool(foreign) and len(set(cells)) == len(cells)
        return (
            (is_known and (bool(foreign) or len(cells) > 2))
            or (is_new and len(foreign) > 1)
            or (is_new and not self._headers.isdisjoint(cells))
        )

    def _is_title(self, index: int) -> bool:
        return sum(bool(column.cells[index].strip()) for column in self._table.columns) == 1

    def last_item_before(self, index: int) -> int:
        return index - 1 - self._is_title(index - 1)


def _holds_labels(column: DataColumn) -> bool:
    sample = [text for text in column.cells[:_MOST_TRIED] if text]
    return are_labels(len(set(sample)), len(sample))
