"""What every reader of an export gives, and what they share: records, and offsets in a text."""

import json
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec import Struct, ValidationError

from sheetgen.data.cells import printable, quoted
from sheetgen.data.formats.grid import TextGrid, cell_text
from sheetgen.errors import InputError
from sheetgen.locales import t

Bounds = tuple[int, int]  # in characters from 0, the end excluded
Id = int | str
# What a tool may count as two characters: those beyond 16 bits, and the line ends of Windows.
_ASTRAL, _LINE_END = "[\U00010000-\U0010ffff]", "\n"
_SPACE = re.compile(r"\s|\\n")


class SpanMark(NamedTuple):
    """A span, as one annotator gave it."""

    start: int
    end: int
    type: str
    layer: str = ""
    field: str = ""  # which of the item's texts it is in
    holes: tuple[Bounds, ...] = ()  # of a discontinuous span
    passage: str = ""  # where the export lacks the text


class Judgement(Struct):
    """All that one annotator said of one item."""

    record: int  # its place in the file, from 1
    item: str
    who: str = ""  # empty if the file does not say
    data: dict[str, str] = {}  # what the annotator was shown
    labels: dict[str, list[str]] = {}  # by variable
    marks: list[SpanMark] = []
    texts: dict[str, str] = {}  # by field
    tokens: Sequence[Bounds] = ()
    raw: Mapping[str, Any] = {}  # the tool's other columns, which serve when an option names them
    file: str = ""  # where its export is a folder


class Export(Struct):
    tool: str  # a key of the `exports.tool` texts
    file: str  # for messages
    title: str  # names its annotator, if the file is one's
    judgements: list[Judgement]
    item_header: str = "id"
    who_header: str = "annotator"
    sets: set[str] = set()  # the variables that are known to take several labels
    mixed: set[str] = set()  # the columns of `data` that may be variables
    notes: list[str] = []

    def place(self, judgement: Judgement) -> str:
        file = judgement.file or self.file
        if self.tool in ("brat", "webanno"):
            return file
        unit = "line" if self.tool == "conll" else "record"
        return t(f"exports.{unit}", file=file, n=judgement.record)


class MalformedError(Exception):
    """A fault in the record being read. `key` names it among the `exports.fault` texts."""

    def __init__(self, key: str, **fields: object) -> None:
        super().__init__(t(f"exports.fault.{key}", **fields))


class Records:
    """The rows of a grid, by header. Empty cells are left out."""

    def __init__(self, grid: TextGrid, tool: str) -> None:
        self.headers = [*grid.rows[0]]
        self.export = Export(tool, grid.name, grid.title, [])
        self.is_typed = grid.kind == "records"
        self._rows: Sequence[Sequence[object]] = grid.values if self.is_typed else grid.rows
        self._number, self._record = 0, dict[str, Any]()
        self.left_out: Counter[str] = Counter()  # by the key of an `exports.left_out` text

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for number, row in enumerate(self._rows[1:], 1):
            self._number = number
            if any(row[len(self.headers) :]):
                raise MalformedError("long_row")
            cells = zip(self.headers, map(_plain, row), strict=False)
            self._record = {key: x for key, x in cells if key and x not in (None, "")}
            if self._record:
                yield self._record

    def add(self, item: object, who: object, data: Mapping[str, str]) -> Judgement:
        """A judgement of the record being read. An item with no id takes the record's number."""
        name = cell_text(self._number if item is None else item)
        found = Judgement(self._number, name, cell_text(who), {**data}, raw=self._record)
        self.export.judgements.append(found)
        return found

    def of_crowd(self, item: str, who: str) -> Iterator[dict[str, Any]]:
        """The records, each of which must have these two columns."""
        self.export.item_header, self.export.who_header = item, who
        for record in self:
            if absent := {item, who} - record.keys():
                raise MalformedError("field", name=min(absent))
            yield record

    @contextmanager
    def refusing(self) -> Iterator[None]:
        """Name the record that was being read."""
        try:
            yield
        except (MalformedError, ValidationError, UnicodeError) as error:
            fault = t("exports.fault.character") if isinstance(error, UnicodeError) else str(error)
            if isinstance(error, ValidationError):
                parts = re.findall(r"field `(.*?)`|`\$\.?(.*?)`", fault)
                path = ".".join(filter(None, map("".join, reversed(parts))))
                fault = t("exports.fault.field", name=printable(path) or "value")
            place = t("exports.record", file=self.export.file, n=self._number)
            raise refusal(place, self.export.tool, fault) from None


def refusal(place: str, tool: str, fault: object) -> InputError:
    return InputError(
        t("exports.malformed", place=place, tool=t(f"exports.tool.{tool}"), fault=fault)
    )


def _plain(value: Any) -> Any:
    """A data frame has arrays for lists, and gaps of its own."""
    if isinstance(value, str | list | dict):
        return value
    if hasattr(value, "tolist"):
        return _plain(value.tolist())
    if hasattr(value, "to_list"):
        return value.to_list()
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value if cell_text(value) else None


def shown(fields: Mapping[str, Any]) -> dict[str, str]:
    """The fields that a cell can show."""
    return {cell_text(k): cell_text(x) for k, x in fields.items() if not isinstance(x, list | dict)}


def unpacked(cell: Any) -> Any:
    """The list or the object that a CSV cell spells, or else the cell."""
    if isinstance(cell, str) and cell.startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            return json.loads(cell)
    return cell


@lru_cache(maxsize=8)
def _doubles(text: str, pattern: str) -> list[int]:
    return [match.start() + n for n, match in enumerate(re.finditer(pattern, text))]


def _counted_twice(text: str, pattern: str, bounds: Bounds) -> Bounds:
    doubles = _doubles(text, pattern)
    start, end = (offset - bisect_left(doubles, offset - 1) for offset in bounds)
    return start, end


def from_utf16(text: str, bounds: Bounds) -> Bounds:
    return bounds if text.isascii() else _counted_twice(text, _ASTRAL, bounds)


def located(text: str, bounds: Bounds, passage: str) -> Bounds | None:
    """Where `passage` is, by whichever way of counting finds it at `bounds`."""
    if text[slice(*bounds)] == passage:
        return bounds
    others = (_ASTRAL, _LINE_END, f"{_ASTRAL}|{_LINE_END}")
    ways = [bounds, *(_counted_twice(text, pattern, bounds) for pattern in others)]
    exact = [way for way in ways if text[slice(*way)] == passage]
    wanted = _SPACE.sub("", passage)
    alike = (way for way in ways if _SPACE.sub("", text[slice(*way)]) == wanted)
    return exact[0] if exact else next(alike, None)


def trimmed(mark: SpanMark, text: str | None) -> list[SpanMark]:
    """The mark without the spaces at its ends; none if it holds nothing else."""
    start, end = mark.start, mark.end
    if not 0 <= start <= end <= (2**31 if text is None else len(text)):
        raise MalformedError("bounds", start=quoted(start), end=quoted(end))
    if not mark.type.strip():
        raise MalformedError("no_type", start=start, end=end)
    passage = cell_text(mark.passage) if text is None else text[start:end]
    if len(passage) == end - start:
        start += len(passage) - len(passage.lstrip())
        end = start + len(passage.strip())
    own = passage.strip() if text is None else ""
    return [SpanMark(start, end, cell_text(mark.type), *mark[3:6], own)] if start < end else []
