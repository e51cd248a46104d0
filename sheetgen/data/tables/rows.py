"""The header of a grid and the rows that are its items, without what people put around them."""

from collections import Counter
from collections.abc import Collection
from itertools import pairwise, zip_longest

from sheetgen.data import words
from sheetgen.data.cells import fold, listed, skeleton, tidy
from sheetgen.data.formats.grid import TextGrid, n_filled
from sheetgen.data.limits import MAX_CELLS, guard_size
from sheetgen.data.readings import doubt, offer_range
from sheetgen.data.tables.header import TextRow, find_header, header_cells, repeats_of
from sheetgen.data.tables.thresholds import are_labels
from sheetgen.errors import InputError
from sheetgen.locales import t

_MOST_TITLES = 4  # rows as wide as the header; more make a table


class Body:
    header: TextRow  # empty if there is none
    header_row = 1  # its last row in the file; 0 if there is none
    rows: list[TextRow]
    numbers: list[int]  # of the rows in the file
    seams: tuple[int, ...] = ()  # the rows in which the header came again
    notes: list[str]

    def __init__(self, grid: TextGrid, header_row: int | None, named: Collection[str]) -> None:
        self.name, self.notes = grid.name, []
        if grid.kind == "records":
            self.numbers = [number for number, row in enumerate(grid.rows) if number and row]
            self.rows = [grid.rows[number] for number in self.numbers]
            self.header = grid.rows[0] if grid.rows else ()
            return
        self.numbers = [
            number
            for number, row in enumerate(grid.rows, 1)
            if row and (row[0][:1].isalnum() or _has_content(row))  # the first test is the quicker
        ]
        self.rows = [grid.rows[number - 1] for number in self.numbers]
        if not self.rows:
            raise InputError(t("input.file.empty", file=self.name))
        guard_size(self.name, "cells", len(self.rows) * max(map(len, self.rows)), MAX_CELLS)
        header_row = grid.roles.get("header") if header_row is None else header_row
        self._take_header(
            header_row and (self.numbers[0] if grid.is_transposed else header_row), named
        )
        self._drop_repeated_headers()
        if self.header and grid.kind == "delimited":
            self._check_widths()
        if grid.covered:
            self.rows = [
                [grid.covered.get((number - 1, column), cell) for column, cell in enumerate(row)]
                for number, row in zip(self.numbers, self.rows, strict=True)
            ]
        hidden = grid.hidden_rows
        self._note("hidden_rows", [n for n in self.numbers if n - 1 in hidden] if hidden else [])

    def _take_header(self, header_row: int | None, named: Collection[str]) -> None:
        if header_row is None:
            span = find_header(self.rows, self.numbers, self.name, named)
            self._check_titles(span.start)
        elif header_row == 0:
            span = range(0)
        elif header_row in self.numbers:
            span = range(self.numbers.index(header_row), self.numbers.index(header_row) + 1)
        else:
            raise InputError(t("input.header.empty", file=self.name, row=header_row))
        self._note("titles", self.numbers[: span.start])
        if not span:
            self.notes.append(t("read.note.no_header", file=self.name))
        self.header = header_cells(self.rows[span.start : span.stop])
        self.header_row = self.numbers[span[-1]] if span else 0
        del self.rows[: span.stop], self.numbers[: span.stop]

    def _check_titles(self, start: int) -> None:
        """What lies above the header may be a table of its own."""
        *above, header = map(n_filled, self.rows[: start + 1])
        if sum(filled >= max(3, header - 2) for filled in above) > _MOST_TITLES:
            row = self.numbers[start]
            ranges = (f"{row}:{self.numbers[-1]}", f"1:{self.numbers[start - 1]}")
            raise self._two_tables(row, *ranges)

    def _two_tables(self, row: int, *ranges: str) -> InputError:
        return doubt("second_table", map(offer_range, ranges), file=self.name, row=row)

    def _drop_repeated_headers(self) -> None:
        """As in files put end to end."""
        header = list(map(fold, self.header))
        again = repeats_of(self.header, self.rows)
        again = [index for index in again if list(map(fold, self.rows[index])) == header]
        self.seams = tuple(self.numbers[index] for index in again)
        self._note("header_again", list(self.seams))
        for index in reversed(again):
            del self.rows[index], self.numbers[index]

    def _check_widths(self) -> None:
        """Refuse a row longer than the header: a stray delimiter has moved its labels along."""
        width, widths = len(self.header), set(map(len, self.rows))
        if widths <= {width}:
            return
        if widths == {width + 1} and self._has_row_names():
            self.header = ("", *self.header)
            return
        # A last cell left empty hides the shift, but the text that moved is then among labels.
        uses = Counter(cell for row in self.rows for cell in row) if width in widths else Counter()
        sizes = [len(set(cells)) for cells in zip_longest(*self.rows)][:width]
        of_labels = [at for at, size in enumerate(sizes) if at and are_labels(size, len(self.rows))]
        for row, number in zip(self.rows, self.numbers, strict=True):
            if len(row) > width and (
                "".join(row[width:]).strip() or any(uses[row[at]] == 1 for at in of_labels)
            ):
                for end, start in pairwise(self.numbers):
                    if end + 1 < start <= number:  # an empty row sets a wider table apart
                        ranges = (f"1:{end}", f"{start}:{self.numbers[-1]}")
                        raise self._two_tables(start, *ranges)
                fields = {"row": number, "n": len(row), "width": width}
                raise InputError(t("input.row.long", file=self.name, **fields))
        named = max(at for at, text in enumerate(self.header, 1) if text.strip())
        rows = zip(self.rows, self.numbers, strict=True)
        self._note("short_rows", [number for row, number in rows if len(row) < named])

    def _has_row_names(self) -> bool:
        """R's write.table numbers the rows, and gives those numbers no header."""
        numbered = all(row[0] == str(number) for number, row in enumerate(self.rows, 1))
        if not numbered or not any(row[-1] for row in self.rows):
            return False
        ids_follow = len({row[1] for row in self.rows}) == len(self.rows)
        return ids_follow or skeleton(self.header[0]) not in words.ITEM_LIKE | words.KNOWN

    def _note(self, key: str, numbers: list[int]) -> None:
        if numbers:
            rows = listed(numbers, quote=False)
            self.notes.append(t(f"read.note.{key}", file=self.name, rows=rows))


def _has_content(row: TextRow) -> bool:
    """Neither empty nor a ruled line. `-` and `--` may be labels."""
    text = tidy("".join(row))
    if not text.startswith(("---", "===", "```")):
        return bool(text)
    return not all(len(cell) > 2 and not cell.strip("-=` ") for cell in row if cell)
