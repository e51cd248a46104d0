"""A table given back as it came, with more columns."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property

import numpy as np
from msgspec.structs import replace

from sheetgen.data.cells import EXACT_DIGITS, parse_number, quoted, shown
from sheetgen.data.formats.grid import Delimited, TextGrid, cell_text
from sheetgen.data.options import TableOptions
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.table import Table
from sheetgen.errors import InputError
from sheetgen.locales import t

_LINE_END = re.compile(r"(\r\r\n|\r\n|\r|\n)")
_DECIMAL = re.compile(r"-?(0|[1-9]\d*)\.(0|\d*[1-9])", re.ASCII)
_FORMULA = re.compile(r"\s*[=+@-]\s*[^\s-]")


def as_shown(table: Table, options: TableOptions) -> Table:
    """A grid of the table alone, where its own holds more than the user sees or asks for."""
    grid, is_cut = table.grid, options.range or options.where or options.keep is not None
    if not (is_cut or table.hidden or grid.covered or grid.is_transposed or grid.roles):
        return table
    item = table.item(options.item)
    roles = [*((item.parts or [item]) if item else ()), table.gold(options.gold)]
    columns = sorted({*table.kept(()), *filter(None, roles)}, key=lambda column: column.position)
    if not columns:
        raise InputError(t("split.no_column"))
    shift = grid.kind != "records"

    def typed(column: DataColumn, row: int, text: str) -> object:
        line = grid.values[row - shift]
        value = line[column.number - 1] if column.number <= len(line) else None
        return text if text and not cell_text(value, None) else value  # a merged cell has no value

    header = [[column.written for column in columns]] * bool(table.header_row)
    rows = [*header, *zip(*(column.cells for column in columns), strict=True)]
    values: list[Sequence[object]] = []
    if grid.values:
        body = ([typed(c, *pair) for pair in zip(c.rows, c.cells, strict=True)] for c in columns)
        values = [*header, *zip(*body, strict=True)]
    text = None
    if grid.delimited:
        file = io.StringIO()
        csv.writer(file, delimiter=grid.delimited.delimiter).writerows(rows)
        text = grid.delimited._replace(content=file.getvalue().encode(grid.delimited.encoding))
    own = TextGrid(grid.name, grid.title, rows, grid.kind, delimited=text, values=values)
    numbers = range(len(header) + shift, len(rows) + shift)
    shown = (replace(c, grid=own, rows=numbers, number=n) for n, c in enumerate(columns, 1))
    return Table(table.name, table.title, tuple(shown), table.notes, own, len(header))


class Extended:
    """Rows that are no items, such as titles and totals, are kept and get no new cell."""

    def __init__(self, table: Table, columns: Mapping[str, Sequence[object]]) -> None:
        self._table, self._grid, self._headers = table, table.grid, list(columns)
        self._first_row = 0 if table.grid.kind == "records" else 1
        self._columns, self._header = columns.values(), table.header_row - 1
        self._items = np.fromiter(table.rows, np.intp) - self._first_row
        widths = np.fromiter(map(len, self._grid.rows), np.intp)
        header_width = widths[self._header] if table.header_row else 0
        self._width = max(widths[self._items].max(), header_width)
        # R gives its row names no header, so that its first line is one cell short.
        is_short = table.header_row and header_width < self._width
        self._has_row_names = bool(is_short and self._grid.rows[self._header][0].strip()) and (
            not table.columns[0].written
        )
        self._gaps = self._width - widths  # the empty cells that bring a row up to the new columns
        if self._has_row_names:
            self._gaps[self._header] = 0

    @cached_property
    def _added(self) -> dict[int, Sequence[object]]:
        added = zip(self._items.tolist(), zip(*self._columns, strict=True), strict=True)
        return dict([*added, (self._header, self._headers)] if self._table.header_row else added)

    def as_original(self, original: Delimited) -> bytes:
        """The file's own text, encoding, quotes and line ends, with cells at the end of rows."""
        text, delimiter = original.content.decode(original.encoding), original.delimiter
        body, rows = text.removesuffix("\x1a"), self._grid.rows
        (lines, ends), last_lines = _lines(body), np.arange(len(rows))
        if '"' in body:  # a quoted cell may go on over several lines
            last_lines += np.cumsum(["".join(row).count("\n") for row in rows])
            last = last_lines[-2] + 1
            self._check_closed("\n".join(lines[last:]), last + 1, delimiter)

        def ending(gaps: int, *added: object) -> str:
            return delimiter.join([*[""] * (1 + gaps), *map(str, added)])

        endings = np.full(len(lines), "", object)
        gaps = self._gaps[self._items].tolist()
        endings[last_lines[self._items]] = [*map(cache(ending), gaps, *self._columns)]
        if self._table.header_row:
            endings[last_lines[self._header]] = ending(self._gaps[self._header], *self._headers)
        pieces = [text[len(body) :]] * (3 * len(lines) + 1)
        pieces[:-1:3], pieces[1::3], pieces[2::3] = lines, endings.tolist(), ends
        return "".join(pieces).encode(original.encoding)

    def _check_closed(self, last_row: str, line: int, delimiter: str) -> None:
        """Reading forgives a quotation mark left open at the very end. It would take our cells."""
        outside = re.sub(r'"[^"]*"', "x", last_row)
        if re.search(rf'(^|{re.escape(delimiter)}) *"', outside):
            raise InputError(t("input.text.quote", file=self._table.name, line=line))

    def as_delimited(self, delimiter: str) -> bytes:
        rows = self._rows(self._values())
        return delimited(rows, delimiter, self._table.name, self._first_row)

    def as_json_lines(self) -> bytes:
        """An object for each item."""
        values, keys = self.as_values(), [*self._table.headers, *self._headers]
        kept = [k for k in range(self._width) if self._is_column(values, k)]
        if self._grid.kind == "records" and len(set(own := self._grid.rows[0])) == len(own):
            keys, kept = [*own, *self._headers], list(range(len(own)))
        records = (
            dict(zip(keys, [*(values[row][k] for k in kept), *self._added[row]], strict=True))
            for row in self._items.tolist()
        )
        lines = (json.dumps(record, ensure_ascii=False, default=str) for record in records)
        return "".join(f"{line}\n" for line in lines).encode(errors="backslashreplace")

    def as_values(self) -> list[list[object]]:
        """Numbers, dates and text as they were, and None for an empty cell."""
        values = self._values() if self._grid.values else self._typed_text()
        has_empty_text = self._grid.kind == "records"  # only there is it not an empty cell
        return [[_plain(value, has_empty_text) for value in row] for row in self._rows(values)]

    def _is_column(self, values: Sequence[Sequence[object]], position: int) -> bool:
        return any(cell_text(values[row][position], None).strip() for row in self._added)

    def _values(self) -> Sequence[Sequence[object]]:
        return self._grid.values or self._grid.rows

    def _typed_text(self) -> list[list[object]]:
        """A column of a text file holds numbers if that changes none: not 0012, nor 1.10."""
        rows: list[list[object]] = [list(row) for row in self._grid.rows]
        for position in range(self._width):
            texts = {
                number: row[position]
                for number in self._items.tolist()
                if position < len(row := self._grid.rows[number]) and row[position]
            }
            numbers = {number: _exact_number(text) for number, text in texts.items()}
            if None not in numbers.values():
                for number, value in numbers.items():
                    rows[number][position] = value
        return rows

    def _rows(self, rows: Sequence[Sequence[object]]) -> Iterator[list[object]]:
        for number, row in enumerate(rows):
            shift = [""] * (self._has_row_names and number == self._header)
            added = self._added.get(number, ())
            yield [*shift, *row, *[""] * (self._gaps[number] if added else 0), *added]


def _lines(text: str) -> tuple[list[str], list[str]]:
    """Each line, and its end. Most files have one kind of end, which is far quicker to split at."""
    end = "\r\n" if "\r" in text else "\n"
    lines = text.split(end)
    if text.count("\r") + text.count("\n") == len(end) * (len(lines) - 1):
        return lines, [*[end] * (len(lines) - 1), ""]
    pieces = _LINE_END.split(text)
    return pieces[::2], [*pieces[1::2], ""]


def _exact_number(text: str) -> float | None:
    if _DECIMAL.fullmatch(text) and sum(map(str.isdigit, text)) <= EXACT_DIGITS:
        return float(text)
    return whole if isinstance(whole := shown(text), int) else None


def _plain(value: object, has_empty_text: bool) -> object:
    """Without the types of numpy and pandas."""
    if not cell_text(value, None) and not (has_empty_text and isinstance(value, str)):
        return None
    return value.tolist() if hasattr(value, "tolist") else value


def delimited(
    rows: Iterable[Sequence[object]], delimiter: str, source: str, first_row: int = 1
) -> bytes:
    """In UTF-8. Text that a spreadsheet would run as a formula never gets into a CSV file."""
    texts = [[cell_text(value, None) for value in row] for row in rows]
    for number, row in enumerate(texts, first_row):
        for text in row:
            if _FORMULA.match(text) and parse_number(text) is None:
                raise InputError(t("split.formula", file=source, row=number, value=quoted(text)))
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows(texts)
    return file.getvalue().encode()
