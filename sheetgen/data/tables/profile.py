"""What a column holds and how it is headed, as evidence of its role."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

import numpy as np

from sheetgen.data import words
from sheetgen.data.cells import NUMBER_GAPS
from sheetgen.data.model import Label
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.statistics import Numbers

_MANY_VALUES = 5
_LONGEST_SCALE = 7  # a few items may well be rated 1, 2, 3… in turn
_SAMPLE_ROWS = 1_000


class Profile:
    def __init__(self, column: DataColumn) -> None:
        self.column, gaps = column, {"", *NUMBER_GAPS, *column.gaps}
        recoded = column.recoded
        self._labels = {text: v for text, v in recoded.identities.items() if v not in gaps}
        self.values: Counter[Label] = Counter()  # how often it gives each label
        for text, value in self._labels.items():
            self.values[value] += recoded.spellings[text]
        self.numbers = _numbers(self.values)
        self.is_numeric = 2 * sum(map(self.values.__getitem__, self.numbers)) > self.values.total()

    @property
    def header(self) -> str:
        return self.column.header

    @cached_property
    def rows(self) -> list[int]:
        """A sample of the rows: the same for each column, and out of step with any order."""
        size = len(self.column.cells)
        if size <= _SAMPLE_ROWS:
            return list(range(size))
        return sorted(
            {*(np.arange(_SAMPLE_ROWS) * 0.618_033_988_75 % 1 * size).astype(int).tolist()}
        )

    @cached_property
    def sample(self) -> list[Label | None]:
        cells = self.column.recoded.cells
        return [self._labels.get(cells[row]) for row in self.rows]

    @cached_property
    def sample_numbers(self) -> Numbers:
        return np.array([np.nan if isinstance(x, str | None) else x for x in self.sample], float)

    @property
    def are_whole(self) -> bool:
        """It holds whole numbers from 0 up, and nothing else."""
        return bool(self.values) and all(isinstance(x, int) and x >= 0 for x in self.values)

    @property
    def is_numbering(self) -> bool:
        """1, 2, 3… or 0, 1, 2… down the whole column, or a longer run from any start."""
        size = len(self.column.cells)
        start = next(iter(self.values), None)
        if not isinstance(start, int) or size < (3 if start in (0, 1) else 6):
            return False
        return list(self.values) == list(range(start, start + size))

    @property
    def is_long_run(self) -> bool:
        return self.is_numbering and len(self.values) > _LONGEST_SCALE

    @property
    def is_headed_as_id(self) -> bool:
        header = words.words_of(self.column.written)
        return header[-1:] == ["id"] or "".join(header) in words.ITEM

    @property
    def is_headed_as_item(self) -> bool:
        """Like subject or patient, who may also be a rater, or as pandas heads its row numbers."""
        return "".join(words.words_of(self.column.written)) in words.ITEM_LIKE | {"unnamed"}

    @property
    def is_unique(self) -> bool:
        """No value comes twice and none has decimals, as among identifiers."""
        is_whole = all(isinstance(number, int) for number in self.numbers)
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
        outside = sum(not low <= number <= high for number in self.numbers)
        return outside > max(2, len(self.numbers) / 2)

    def share_of(self, labels: Collection[Label]) -> float:
        return sum(n for value, n in self.values.items() if value in labels) / self.values.total()


def siblings(profiles: Sequence[Profile], of: Sequence[Profile] | None = None) -> set[Profile]:
    """Those headed like rater1 and rater2: like another of them, or like another one in `of`."""
    stems = {profile: words.stem(profile.column.written) for profile in profiles}
    models = set(profiles if of is None else of)
    counts = Counter(stems[profile] for profile in models)
    return {p for p, stem in stems.items() if stem and counts[stem] > (p in models)}


def _numbers(values: Iterable[Label]) -> list[float]:
    return [value for value in values if not isinstance(value, str)]
