"""A column of text: where each cell came from, and what its cells and header show of its role."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from sheetgen.data import words
from sheetgen.data.cells import NUMBER_GAPS, identity, listed, quoted, shown, tidy
from sheetgen.data.formats.grid import TextGrid
from sheetgen.data.limits import MAX_CELL_TEXT
from sheetgen.data.model import Codes, Label, TextColumn
from sheetgen.locales import t

_TOP_CELLS, _SAMPLE_ROWS = 30, 1_000
_MANY_VALUES = 5
_LONGEST_SCALE = 7  # a few items may well be rated 1, 2, 3… in turn
_WHOLE_WITH_DECIMALS = re.compile(r"\A(\d+)[.,]0+\Z")


class DataColumn(Struct, frozen=True, eq=False, dict=True):
    """Every cell is text, "" when empty, whatever the format of the source."""

    header: str  # never empty, and unique in its table
    written: str  # the header as in the file, which may be neither
    position: int  # in the table, from 1
    cells: Sequence[str]
    grid: TextGrid
    rows: Sequence[int]  # each cell's row in the grid, from 1
    number: int  # the column in the grid, from 1
    decimal: str | None = None
    gaps: frozenset[Label] = frozenset()  # what --missing lists
    recode: Mapping[Label, str] = {}
    parts: tuple["DataColumn", ...] = ()  # the columns that were joined into this one

    def __str__(self) -> str:
        return self.header

    @property
    def file(self) -> str:
        return self.grid.name

    @cached_property
    def spellings(self) -> Counter[str]:
        """How many cells hold each distinct text."""
        return Counter(self.cells)

    @cached_property
    def identities(self) -> dict[str, str | int | float]:
        """The label that each distinct text stands for."""
        return {text: identity(text, self.decimal) for text in self.spellings}

    @property
    def number_gaps(self) -> set[Label]:
        """What stands for a gap, if it is a column of numbers."""
        return {"", *NUMBER_GAPS, *self.gaps}

    @cached_property
    def starts_with_numbers(self) -> bool:
        """Quicker than `is_numeric`, and blind to a second table or totals further down."""
        top = (identity(text) for text in islice(filter(None, self.cells), _TOP_CELLS))
        kinds = [isinstance(x, str) for x in top if x not in NUMBER_GAPS and x not in self.gaps]
        return 2 * sum(kinds) < len(kinds)

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        """Each cell's number, or NaN."""
        if not self.decimal:
            with suppress(ValueError):
                return np.array(self.cells, np.float64)
        of_text = {k: np.nan if isinstance(v, str) else v for k, v in self.identities.items()}
        return np.fromiter(map(of_text.__getitem__, self.cells), np.float64, len(self.cells))

    @cached_property
    def keys(self) -> dict[str, str]:
        """The item that each distinct text names. Unlike labels, 1.1 and 1.10 are two items."""
        return {text: _WHOLE_WITH_DECIMALS.sub(r"\1", tidy(text)) for text in self.spellings}

    @cached_property
    def recoded(self) -> "DataColumn":
        """The column as labels, after --recode."""
        if not self.recode:
            return self
        new = {text: self.recode.get(value, text) for text, value in self.identities.items()}
        return replace(self, cells=list(map(new.__getitem__, self.cells)), recode={})

    def take(self, indices: Sequence[int], rows: Sequence[int] | None = None) -> "DataColumn":
        """The column of these cells. The columns of one table share their `rows`."""
        rows = [self.rows[index] for index in indices] if rows is None else rows
        return replace(self, cells=[self.cells[index] for index in indices], rows=rows)

    def coded(self, codes: Mapping[str, int]) -> Codes:
        """Each cell's code, from the code of each distinct text."""
        return np.fromiter(map(codes.__getitem__, self.cells), np.int32, len(self.cells))

    def place(self, index: int) -> str:
        """The file, column and row of a cell, to start a message with."""
        row, grid = self.rows[index], self.grid
        if grid.place:
            return f"{grid.place(row)}, {quoted(self)}"
        key = "row" if grid.kind == "records" else "turned" if grid.is_transposed else "cell"
        fields = {"column": quoted(self), "row": row, "cell": grid.address(row, self.number)}
        return t(f"input.place.{key}", file=self.file, **fields)

    def place_of(self, text: str) -> str:
        """The place of the first cell that holds `text`."""
        return self.place(self.cells.index(text))

    def as_text(self, notes: list[str], indices: Iterable[int | None] | None = None) -> TextColumn:
        """The column, or its cells at `indices`, to be shown. Text that is cut goes in `notes`."""
        if indices is None:
            return text_column(self.header, self.cells, notes)
        cells = ["" if index is None else self.cells[index] for index in indices]
        return text_column(self.header, cells, notes)

    # What its labels show of its role.

    @cached_property
    def _labels(self) -> dict[str, Label]:
        gaps = self.number_gaps
        return {text: value for text, value in self.recoded.identities.items() if value not in gaps}

    @cached_property
    def values(self) -> Counter[Label]:
        """How often it gives each label."""
        values: Counter[Label] = Counter()
        for text, value in self._labels.items():
            values[value] += self.recoded.spellings[text]
        return values

    @cached_property
    def distinct_numbers(self) -> list[float]:
        return _numbers(self.values)

    @cached_property
    def is_numeric(self) -> bool:
        return 2 * sum(map(self.values.__getitem__, self.distinct_numbers)) > self.values.total()

    @cached_property
    def sampled(self) -> list[int]:
        """A sample of the rows: the same for each column, and out of step with any order."""
        size = len(self.cells)
        if size <= _SAMPLE_ROWS:
            return list(range(size))
        return sorted(
            {*(np.arange(_SAMPLE_ROWS) * 0.618_033_988_75 % 1 * size).astype(int).tolist()}
        )

    @cached_property
    def sample(self) -> list[Label | None]:
        cells, labels = self.recoded.cells, self._labels
        return [labels.get(cells[row]) for row in self.sampled]

    @cached_property
    def sample_numbers(self) -> NDArray[np.float64]:
        return np.array([np.nan if isinstance(x, str | None) else x for x in self.sample], float)

    @property
    def are_whole(self) -> bool:
        """It holds whole numbers from 0 up, and nothing else."""
        return bool(self.values) and all(isinstance(x, int) and x >= 0 for x in self.values)

    @property
    def is_numbering(self) -> bool:
        """1, 2, 3… or 0, 1, 2… down the whole column, or a longer run from any start."""
        size = len(self.cells)
        start = next(iter(self.values), None)
        if not isinstance(start, int) or size < (3 if start in (0, 1) else 6):
            return False
        return list(self.values) == list(range(start, start + size))

    @property
    def is_long_run(self) -> bool:
        return self.is_numbering and len(self.values) > _LONGEST_SCALE

    @cached_property
    def header_words(self) -> list[str]:
        return words.words_of(self.written)

    def has_word(self, vocabulary: frozenset[str]) -> bool:
        return not vocabulary.isdisjoint(self.header_words)

    def is_headed(self, headers: Collection[str]) -> bool:
        """`bootstrap_2` is headed bootstrap."""
        return "".join(self.header_words) in headers

    @property
    def is_headed_as_id(self) -> bool:
        return self.header_words[-1:] == ["id"] or self.is_headed(words.ITEM)

    @property
    def is_headed_as_item(self) -> bool:
        """Like subject or patient, who may also be a rater, or as pandas heads its row numbers."""
        return self.is_headed(words.ITEM_LIKE | {"unnamed"})

    @property
    def names_annotators(self) -> bool:
        """As rater, raters, coder_id, WorkerId and Annotator name do."""
        word = re.sub("(id|name|s)$", "", "".join(self.header_words))
        return word in words.ANNOTATOR and not words.has_digit(self.written)

    @property
    def is_unique(self) -> bool:
        """No value comes twice and none has decimals, as among identifiers."""
        is_whole = all(isinstance(number, int) for number in self.distinct_numbers)
        return is_whole and len(self.values) == self.values.total()

    def draws_on(self, labels: Collection[Label]) -> bool:
        """It gives some of these labels, and is not mostly made of many values of its own."""
        own = sum(value not in labels for value in self.values)
        return own < len(self.values) and (own < _MANY_VALUES or self.share_of(labels) >= 0.5)

    def is_free_text(self, labels: Collection[Label]) -> bool:
        """Words that hardly repeat. If one of them is a label, that is a coincidence."""
        is_varied = len(self.values) >= max(_MANY_VALUES, 0.8 * self.values.total())
        return is_varied and not self.is_numeric and self.share_of(labels) < 0.2

    def strays_from(self, labels: Iterable[Label]) -> bool:
        """Over half of its numbers, and more than two, lie outside the range of these labels."""
        theirs = _numbers(labels)
        low, high = min(theirs, default=-math.inf), max(theirs, default=math.inf)
        outside = sum(not low <= number <= high for number in self.distinct_numbers)
        return outside > max(2, len(self.distinct_numbers) / 2)

    def share_of(self, labels: Collection[Label]) -> float:
        return sum(n for value, n in self.values.items() if value in labels) / self.values.total()

    # How its texts come back, as the items and annotators of long data do.

    @property
    def n_texts(self) -> int:
        return len(self.spellings)

    @property
    def repeats(self) -> bool:
        """No cell is empty. An item may have one row only, but most have more."""
        return "" not in self.spellings and 1 < self.n_texts <= 0.75 * len(self.cells)

    @cached_property
    def codes(self) -> Codes:
        return self.coded({text: n for n, text in enumerate(self.spellings)})

    @property
    def is_in_blocks(self) -> bool:
        """The rows of each text follow each other."""
        return int(np.count_nonzero(np.diff(self.codes))) < self.n_texts

    def pairs_with(self, other: "DataColumn") -> int:
        return len(np.unique(self.codes.astype(np.int64) * other.n_texts + other.codes))


def _numbers(values: Iterable[Label]) -> list[float]:
    return [value for value in values if not isinstance(value, str)]


def text_column(header: str, cells: Sequence[str], notes: list[str]) -> TextColumn:
    """Cells to be shown. Text too long for a spreadsheet is cut, and `notes` says so."""
    # Excel counts an emoji as two characters.
    if max(map(len, cells), default=0) * 2 > MAX_CELL_TEXT:
        whole, cells = cells, list(map(_fitted, cells))
        if cut := [text for text, fitted in zip(whole, cells, strict=True) if text != fitted]:
            fields = {"name": quoted(header), "texts": listed(cut, 3), "limit": MAX_CELL_TEXT}
            notes.append(t("read.note.cut", **fields))
    are_words = min(cells, default="") >= "A"  # so none is empty or a number
    return TextColumn(header, list(cells if are_words else map(shown, cells)))


def _fitted(text: str) -> str:
    units = text.encode("utf-16-le")
    if len(units) <= 2 * MAX_CELL_TEXT:
        return text
    return units[: 2 * (MAX_CELL_TEXT - 1)].decode("utf-16-le", errors="ignore") + "…"


def in_order(columns: Iterable[DataColumn]) -> list[DataColumn]:
    return sorted(columns, key=lambda column: column.position)


def joined(parts: Sequence[DataColumn]) -> DataColumn:
    """One column that names the items which these name together."""
    keys = zip(*(map(part.keys.__getitem__, part.cells) for part in parts), strict=True)
    header = " · ".join(part.header for part in parts)
    cells = [" · ".join(key) if any(key) else "" for key in keys]
    return replace(parts[0], header=header, written=header, cells=cells, parts=tuple(parts))
