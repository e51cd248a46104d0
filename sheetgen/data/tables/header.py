"""Which row of a grid is its header, under any titles, or whether it has none."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cache, cached_property
from itertools import accumulate, pairwise, zip_longest

from msgspec import Struct, field

from sheetgen.data import words
from sheetgen.data.cells import fold, identity, is_word, listed, skeleton, tidy
from sheetgen.data.model import Label
from sheetgen.data.readings import doubt, offer
from sheetgen.data.tables.thresholds import FEW_ROWS, are_labels
from sheetgen.errors import DoubtfulInput

_HEAD_ROWS = 50  # the header is among these
_SAMPLE_ROWS = 200  # and these show what the columns hold
_TOP_ROWS = 5  # a header of numbers is among these
_LONG_RUN = 6  # labels do not count up for so long

TextRow = Sequence[str]


class _Look(Struct):
    """What a row looks like beside the columns under it."""

    index: int
    cells: list[Label]
    after_blank: bool
    recurring: list[Label] = field(default_factory=list)  # cells that look like data
    foreign: int = 0  # cells unlike their column
    far: int = 0  # numbers far from the others in their column, or whole above decimals
    titles_numbers: bool = False  # it has a word above a column of numbers, or of ids like i1, i2
    known: int = 0  # cells that are a known or named header
    likely: int = 0  # those, and other words that often head a column

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    @property
    def numbers(self) -> list[float]:
        return [cell for cell in self.cells if not isinstance(cell, str)]

    @property
    def run(self) -> int:
        """How many numbers it has if they count up by one, as years or raters' numbers do."""
        numbers = self.numbers
        return len(numbers) if all(b - a == 1 for a, b in pairwise(numbers)) else 0

    @property
    def is_data(self) -> bool:
        """Its labels recur. A label given twice outweighs a rare one, since headers differ."""
        if self.run >= _LONG_RUN or self.run == self.far == len(self.numbers) > 1:
            return False
        repeats = len(set(self.recurring)) < len(self.recurring)
        mostly = repeats and len(self.recurring) >= self.foreign and not self.titles_numbers
        return bool(self.recurring) and (not self.foreign or mostly)

    @property
    def is_doubtful_header(self) -> bool:
        if self.likely or self.titles_numbers or self.run >= _LONG_RUN or self.run == self.far > 1:
            return False
        is_unanimous = len(self.cells) > 2 and len(set(self.cells[1:])) == 1 and self.cells[1] != ""
        return is_unanimous or len(self.recurring) >= self.foreign > 0

    @property
    def is_doubtful_data(self) -> bool:
        """A row such as `essay,1,2,3` or `A,B,C` may be numbering its annotators."""
        is_lettered = ["A", "B", "C"] in (self.cells[:3], self.cells[1:4])
        if is_lettered and len(set(self.cells)) == len(self.cells):
            return True
        is_rising = all(isinstance(a, int) and a < b for a, b in pairwise([*self.numbers, 1e300]))
        if is_rising and self.far >= max(2, len(self.numbers) - 1):
            return True
        first, *rest = self.cells
        counts_up = any(rest == list(range(start, start + len(rest))) for start in (0, 1))
        is_name = isinstance(first, str) and not words.has_digit(first)
        return counts_up and is_name and len(rest) > 1 + bool(first)


def find_header(
    rows: Sequence[TextRow], numbers: Sequence[int], name: str, named: Collection[str]
) -> range:
    """Which of these non-empty rows are the header: none, one or two. The data comes next.

    `numbers` are the rows' numbers in the file, and `named` the headers that options name, folded.
    """
    head = _looks(rows[:_SAMPLE_ROWS], numbers, named)
    candidates: list[_Look] = []
    first_data: _Look | None = None
    widest = 0
    for look in head:
        is_wider = look.filled > widest
        if look.is_data and not (look.likely and is_wider and not first_data):
            first_data = first_data or look
        elif not first_data or (is_wider and (look.known or widest < 2)):
            candidates.append(look)
        elif look.known and look.after_blank and look.filled == widest:
            # Lines such as `Group,2` above a narrow table look like data.
            candidates += [] if any(other.likely for other in candidates) else [look]
        widest = max(widest, look.filled)
    # A row of one cell is a title, unless the table is hardly wider than that.
    candidates = [look for look in candidates if look.filled > 1 or widest <= 1 + bool(look.likely)]
    if candidates:
        best = max(candidates, key=lambda look: _rank(look, widest))
        if not best.is_doubtful_header:
            return _with_second_row(best, head)
    else:
        best = first_data or head[0]
        if not best.is_doubtful_data:
            return range(best.index, best.index)
    raise header_doubt(name, numbers[best.index], rows[best.index])


def header_doubt(name: str, number: int, row: TextRow) -> DoubtfulInput:
    readings = [offer("header", {"header": number}, row=number), offer("no_header", {"header": 0})]
    return doubt("header", readings, file=name, row=number, cells=listed(filter(None, row), 6))


def header_cells(rows: Sequence[TextRow]) -> TextRow:
    """One header from its rows. The lower row names each column, unless the upper one says gold."""
    if len(rows) < 2:
        return rows[0] if rows else ()
    lower = [fold(cell) for cell in rows[1] if cell.strip()]
    if len(set(lower)) < len(lower):  # tone and topic under each annotator
        uppers: Iterable[str] = accumulate(rows[0], lambda left, cell: cell or left)
        return [" ".join(pair).strip() for pair in zip_longest(uppers, rows[1], fillvalue="")]
    return [
        upper if not lower.strip() or (at and skeleton(upper) in words.GOLD) else lower
        for at, (upper, lower) in enumerate(zip_longest(*rows, fillvalue=""))
    ]


def _rank(look: _Look, widest: int) -> tuple[bool, bool, bool, int, int, bool]:
    # The first header is often left blank, as pandas and R leave it.
    width = look.filled + (look.cells[0] == "")
    return width * 2 > widest, look.known > 0, look.likely > 0, width, look.likely, look.after_blank


def _with_second_row(header: _Look, head: list[_Look]) -> range:
    """Merged cells, such as Annotators above two names, spread a header over two rows."""
    at = header.index
    for below in head[at + 1 : at + 2]:
        fills = any(a == "" != b for a, b in zip(header.cells[1:], below.cells[1:], strict=True))
        if fills and below.foreign > 1 and not below.recurring:
            return range(at, at + 2)
    has_upper = at and not header.after_blank and head[at - 1].known and head[at - 1].filled > 1
    return range(at - bool(has_upper), at + 1)


class _Sample:
    """What the top of one column holds."""

    def __init__(self, cells: list[Label]) -> None:
        self.cells = cells
        self.counts = Counter(cells)
        del self.counts[""]
        self.n_words = sum(n for cell, n in self.counts.items() if is_word(cell))
        self.n_numbers = sum(n for cell, n in self.counts.items() if not isinstance(cell, str))
        # One more text is allowed for a title, which never recurs.
        self.holds_labels = are_labels(len(self.counts) - 1, self.counts.total())

    def is_dwarfed_by(self, cell: Label) -> bool:
        """As a few ratings that keep coming back are by a coder's number, or a year."""
        if isinstance(cell, str) or cell < 100:
            return False
        others = [abs(x) for x in self.counts if not isinstance(x, str) and x != cell]
        return 2 * len(others) < self.counts.total() and max(others, default=0) <= 10

    def sets_apart(self, cell: Label) -> bool:
        others = [x for x in self.cells if not isinstance(x, str) and x != cell]
        if not isinstance(cell, int) or len(others) < FEW_ROWS or self.counts[cell] > 1:
            return False
        low, high = min(others), max(others)
        has_decimals = sum(isinstance(x, float) for x in others) > 0.7 * len(others)
        reach = 0 if has_decimals else 3 * (high - low + 1)
        return not low - reach <= cell <= high + reach

    @cached_property
    def _stems(self) -> list[str]:
        return [words.stem(str(cell)) for cell in self.cells[: _HEAD_ROWS + 3]]

    def is_numbered_at(self, index: int) -> bool:
        """This cell and the next two are like i1, i2, i3."""
        run, stems = (set(some[index : index + 3]) for some in (self.cells, self._stems))
        return len(run) == 3 and len(stems) == 1 and stems != {""}


def _looks(rows: Sequence[TextRow], numbers: Sequence[int], named: Collection[str]) -> list[_Look]:
    # A header met again, in files put end to end, must not pass for recurring labels.
    again = next(filter(None, (repeats_of(row, rows) for row in rows[:10])), [])[1:]
    rows = [() if index in again else row for index, row in enumerate(rows)]
    key = cache(_key)
    samples = [_Sample(list(map(key, cells))) for cells in zip_longest(*rows, fillvalue="")]
    samples = [sample for sample in samples if sample.counts]
    labels: Counter[Label] = Counter()
    for sample in samples:
        labels.update(sample.counts if sample.holds_labels else ())

    looks = []
    for index in range(min(len(rows), _HEAD_ROWS) if samples else 0):
        after_blank = index > 0 and numbers[index] > numbers[index - 1] + 1
        look = _Look(index, [sample.cells[index] for sample in samples], after_blank)
        own = Counter(sample.cells[index] for sample in samples if sample.holds_labels)
        for sample, cell in zip(samples, look.cells, strict=True):
            if cell != "":
                _weigh(look, sample, cell, recurs=labels[cell] > own[cell])
            if isinstance(cell, str):
                is_named = bool(named) and fold(cell) in named
                word = skeleton(cell) if labels[cell] <= 1 == sample.counts[cell] else ""
                look.known += is_named or word in words.KNOWN
                look.likely += is_named or word in words.ANY_HEADER
        if samples[0].is_numbered_at(index):
            look.recurring.append(look.cells[0])
        elif samples[0].is_numbered_at(index + 1) and str(look.cells[0]).isalpha():
            look.foreign, look.titles_numbers = look.foreign + 1, True
        looks.append(look)
    return looks


def repeats_of(header: TextRow, rows: Sequence[TextRow]) -> list[int]:
    """The rows with the same word, item, id or extrait, in the same column as this header."""
    for at, word in enumerate(map(fold, header)):
        if word in words.ITEM:
            cells = [row[at] if at < len(row) else "" for row in rows]
            is_there = word in "".join(cells).lower()
            return [n for n, x in enumerate(cells) if x.strip().lower() == word] if is_there else []
    # Otherwise it takes the whole row, since `text` or `gold` may be a label.
    is_header = len(set(header)) > 2 and not words.ANY_HEADER.isdisjoint(map(skeleton, header))
    return [index for index, row in enumerate(rows) if is_header and row == header]


def _weigh(look: _Look, sample: _Sample, cell: Label, recurs: bool) -> None:
    """Count a cell as a sign that its row is data, or that it is not."""
    among_numbers = sample.n_numbers >= sample.n_words and sample.n_numbers > (not is_word(cell))
    look.far += among_numbers and look.index < _TOP_ROWS and sample.sets_apart(cell)
    if among_numbers and is_word(cell) and sample.counts[cell] == 1:
        look.foreign += 1
        look.titles_numbers = True
    elif among_numbers and not recurs and sample.is_dwarfed_by(cell):
        look.foreign += 1
    elif among_numbers or (sample.holds_labels and recurs):
        look.recurring.append(cell)
    elif sample.holds_labels and len(sample.counts) < sample.counts.total():
        look.foreign += 1


def _key(text: str) -> Label:
    """A lone letter keeps its case: annotators a and b may give the labels A and B."""
    label = identity(text)
    return tidy(text) if isinstance(label, str) and len(label) == 1 else label
