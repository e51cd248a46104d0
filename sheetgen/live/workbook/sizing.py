"""Column widths, row heights and page breaks, so that nothing is cut off."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cache, lru_cache

from msgspec import Struct
from xlsxwriter.utility import cell_autofit_width, xl_pixel_width

from sheetgen.live.formula.cells import Values
from sheetgen.live.formula.evaluator import Evaluator
from sheetgen.live.workbook.layout import ROW_HEIGHT, LaidOutSheet, Patch
from sheetgen.live.workbook.spec import Cell, Number, Role

# All in pixels.
_NARROWEST = 64
_GUTTER = 24  # a column with nothing of its own
_PADDING = 14
_FILTER_BUTTON = 18
_WIDEST_HEADING = 140  # on one line
_WIDEST_VALUE = 220
_WIDEST_NAME = 520
_NOTE = 350  # room for the longest note that an edit may bring up
_SQUEEZED_NAME = 340
_SQUEEZED_HEADINGS = (120, 100, 80, _NARROWEST)
# What LibreOffice shows in a window 1366 wide. A wider sheet keeps its first column in view.
SCREEN = 1220
_NEARLY_FITS = 1500  # any wider, and taller headings would bring little into view
_PAPER = 720  # a narrower sheet is printed at its own size
_PORTRAIT = 1150
_TITLE_HEIGHT = 32
_TALLEST_ROW = 545  # Excel's limit
_CHARACTER = 7  # a little over the mean
_SPACE = 3

_LONG_TEXT = 150  # characters
_MANY_NUMBERS = 100
_MOST_SPARE_LINES = 3
_HEADING_LINES = 3  # about the most that a crowded sheet breaks one into
_MEASURED = 8  # the longest texts of a column
_WIDE = "[\u2e80-\ud7a3\uff01-\uff60]+"  # slow to compile, so only when a text needs it

_RUNS_ON = {Role.TITLE, Role.TEXT, Role.SMALL_PRINT, Role.CAPTION, Role.UNSEEN}


class Sizes(Struct, frozen=True):
    widths: Mapping[int, int]  # by column, from 1 to the last one used
    wrapped: frozenset[int]  # the positions of the page's patches whose text needs several lines
    heights: Mapping[int, int]  # of the rows that are taller than the others

    @property
    def width(self) -> int:
        return sum(self.widths.values())

    @property
    def landscape(self) -> bool:
        return self.width > _PORTRAIT


class _Need(Struct, frozen=True):
    """What some cells ask of their column."""

    text: float  # the longest, on one line
    width: int
    least: int  # on a crowded sheet


def measure(page: LaidOutSheet, evaluator: Evaluator, undefined: str) -> Sizes:
    needs: dict[tuple[int, int], _Need] = {}  # by the position of a patch, and by column
    for number, patch in enumerate(page.patches):
        if patch.cell.role in _RUNS_ON or patch.ends_row or patch.cell.width == 0:
            continue
        values = evaluator.values(patch.block, patch.place.axes).reshape(-1, patch.place.shape[-1])
        # Beside a long table, a heading on two lines would stretch the row of one item.
        long, place = page.frozen, patch.place
        is_beside = long and place.row > long.top and place.column > long.right
        wraps = patch.cell.role is Role.HEADING and not is_beside
        for column, cells in enumerate(values.T, patch.place.column):
            needs[number, column] = _need(patch, cells, evaluator, undefined, wraps)
    widths = _fitted(page, needs, evaluator)
    wrapped = frozenset(number for (number, c), need in needs.items() if need.text > widths[c])
    heights = _heights([page.patches[number] for number in wrapped], widths, evaluator)
    for number, patch in enumerate(page.patches):
        if patch.cell.lines > 1:
            wrapped |= {number}
            for row in patch.place.rows().tolist():
                heights[row] = max(heights.get(row, 0), patch.cell.lines * ROW_HEIGHT)
    return Sizes(widths, wrapped, {1: _TITLE_HEIGHT} | heights)


def _fitted(
    page: LaidOutSheet, needs: Mapping[tuple[int, int], _Need], evaluator: Evaluator
) -> dict[int, int]:
    """Headings, then long names, take more lines rather than push a table off the screen.

    The names of a long table do not, since its rows keep their heights when they are sorted.
    """
    roomy = _widths(page, needs, evaluator, _WIDEST_VALUE)
    if sum(roomy.values()) <= SCREEN or page.sheet.bar:  # an exercise sets its own widths
        return roomy
    for widest in _SQUEEZED_HEADINGS:
        widths = _widths(page, needs, evaluator, widest)
        if sum(widths.values()) <= SCREEN:
            return widths
    if page.frozen or not any(patch.ends_row for patch in page.patches):
        return widths if sum(widths.values()) <= _NEARLY_FITS else roomy
    if all(patch.cell.width is None for patch in page.patches if patch.place.column == 1):
        spare = SCREEN - sum(widths.values())
        widths[1] = min(widths[1], max(widths[1] + spare, _SQUEEZED_NAME))
    return widths


def _widths(
    page: LaidOutSheet, needs: Mapping[tuple[int, int], _Need], evaluator: Evaluator, widest: int
) -> dict[int, int]:
    """No wider than `widest`, but for columns whose values or single words need more."""
    widths: dict[int, int] = defaultdict(int)
    for (number, column), need in needs.items():
        # A squeezed heading would run under its button.
        has_button = page.filtered and page.filtered.top == page.patches[number].place.row
        needed = need.width + _FILTER_BUTTON if has_button else min(need.width, widest)
        widths[column] = max(widths[column], need.least, needed)
    _even_out(page, widths, min(widest, _WIDEST_HEADING))

    fixed = {
        column: patch.cell.width
        for patch in page.patches
        if patch.cell.width is not None
        for column in next(patch.place.areas()).columns
    }
    hidden = [column for column, width in fixed.items() if not width]
    fixed |= dict.fromkeys(range(min(hidden), max(hidden)) if hidden else (), 0)

    last = max([*widths, *fixed, *(patch.place.column for patch in page.patches)])
    # Notes that need more room get a column of their own, rather than stretch one of figures.
    slack = last + bool(widths[last])
    widths = {column: widths[column] or _GUTTER for column in range(1, last + 1)} | fixed
    for patch in page.patches:
        if patch.ends_row:
            room = sum(width for column, width in widths.items() if column >= patch.place.column)
            live = _NOTE if not isinstance(patch.cell.content, str | None) else 0
            needed = max(live, text_width(_texts(evaluator.values(patch.block))) + _PADDING)
            if needed > room:
                widths[slack] = widths.get(slack, 0) + max(needed - room, _GUTTER)
    return widths


def _even_out(page: LaidOutSheet, widths: dict[int, int], widest: int) -> None:
    """Where a label lands in a row of labels is an accident, so such columns are all as wide.

    Only so far: one wide column of another table must not stretch a dozen.
    """
    for patch in page.patches:
        if patch.place.across and patch.cell.role is not Role.UNSEEN:
            columns = next(patch.place.areas()).columns
            even = min(max(widths[column] for column in columns), widest)
            widths.update({column: max(widths[column], even) for column in columns})


def _need(patch: Patch, values: Values, evaluator: Evaluator, undefined: str, wraps: bool) -> _Need:
    cell = patch.cell
    # Of a column of numbers, only the ends and one fraction count.
    is_long = values.dtype != object and values.size > _MANY_NUMBERS
    ends = [values.argmin(), values.argmax(), (values % 1).argmax()] if is_long else slice(None)
    distinct = set(values[ends].tolist())
    texts = {value for value in distinct if type(value) is str}
    figures = [value for value in distinct if type(value) is float]
    texts |= _labels(cell, evaluator)
    text = text_width(texts)
    largest = max(map(abs, figures), default=0.0)
    if cell.number is Number.GENERAL and largest:
        has_fractions = not all(map(float.is_integer, figures))
        largest = min(max(largest, 1e7 * has_fractions), 1e10)  # 11 characters at most
    digits = text_width([f"-{largest:.3f}" if cell.number is Number.DECIMAL else f"{largest:.0f}0"])
    widest = _WIDEST_VALUE if cell.align == "left" else _WIDEST_HEADING
    if wraps and (text > widest or cell.align != "left"):
        words = text_width({word for heading in texts for word in heading.split(" ")})
        usual = text if text <= widest else min(text // 2 + 2 * _PADDING, widest)
        least = max(min(words, _WIDEST_VALUE), min(text // _HEADING_LINES + _PADDING, usual))
    else:
        usual = least = min(text, _WIDEST_NAME if cell.align == "left" else _WIDEST_VALUE)
    if cell.number in (Number.DECIMAL, Number.PERCENT, Number.PROBABILITY):
        usual = max(usual, text_width([undefined]))
        least = max(least, _line_width(undefined) + _SPACE)
    has_line_break = any("\n" in line for line in texts)
    least = max(_NARROWEST, least, digits)
    return _Need(math.inf if has_line_break else text, max(usual, least), least)


def _labels(cell: Cell, evaluator: Evaluator) -> set[str]:
    labels = cell.choices or cell.may_show
    return _texts(evaluator.values(labels)) if labels else set()


def _heights(
    wrapped: Iterable[Patch], widths: Mapping[int, int], evaluator: Evaluator
) -> dict[int, int]:
    count_lines = cache(_count_lines)
    lines: dict[int, int] = {}
    for patch in wrapped:
        values = evaluator.values(patch.block, patch.place.axes)
        if patch.cell.align == "center" and patch.cell.role is not Role.HEADING:
            # Rows keep their height when a label is changed or sorted, so each has room for any.
            labels = _labels(patch.cell, evaluator) | _texts(values)
            most = max(count_lines(label, widths[patch.place.column]) for label in labels)
            for row in (row for area in patch.place.areas() for row in area.rows):
                lines[row] = max(min(most, _MOST_SPARE_LINES), lines.get(row, 1))
            if most <= _MOST_SPARE_LINES:
                continue
        texts = values.ravel().tolist()
        for (row, column), text in zip(patch.place.positions(), texts, strict=True):
            if isinstance(text, str) and (count := count_lines(text, widths[column])) > 1:
                lines[row] = max(count, lines.get(row, 1))
    return {row: min(n * ROW_HEIGHT, _TALLEST_ROW) for row, n in lines.items() if n > 1}


def _count_lines(text: str, width: int) -> int:
    if "\n" in text:
        return sum(_count_lines(line, width) for line in text.split("\n"))
    if len(text) > _LONG_TEXT and width > _WIDEST_VALUE:
        # Measuring each long excerpt would take longer than writing it.
        return math.ceil((len(text) * _CHARACTER + _doubled(text)) / width)
    room = width - _PADDING
    lines, used = 1, 0
    for word in map(_word_width, text.split(" ")):
        if used and used + word > room:
            lines, used = lines + 1, 0
        while word > room:  # broken in the middle
            lines, word = lines + 1, word - room
        used += word + _SPACE
    return lines


@lru_cache(maxsize=50_000)
def _word_width(word: str) -> int:
    return int(xl_pixel_width(word)) + _doubled(word)


def _doubled(text: str) -> int:
    """What Chinese, Japanese and Korean characters take beyond the width of a letter."""
    return (
        0
        if text.isascii() or max(text) < "\u2e80"
        else _CHARACTER * sum(map(len, re.findall(_WIDE, text)))
    )


def _texts(values: Values) -> set[str]:
    if values.dtype != object:
        return set()
    return {value for value in values.ravel().tolist() if type(value) is str}


def text_width(texts: Collection[str]) -> int:
    """Of the widest, with room for bold type and for a font other than Calibri."""
    if len(texts) > _MEASURED:
        by_length = zip(map(len, texts), texts, strict=True)
        texts = [text for _, text in heapq.nlargest(_MEASURED, by_length)]
    return math.ceil(max(map(_line_width, texts), default=0) * 1.08) + _PADDING


@lru_cache(maxsize=1024)
def _line_width(text: str) -> int:
    return int(cell_autofit_width(text)) + _doubled(text)


def page_breaks(page: LaidOutSheet, sizes: Sizes) -> list[int]:
    """The rows after which to break, so that no small table or chart is cut in two."""
    if page.frozen:
        return []  # its headings repeat on each page
    # The sheet is scaled to the width of an A4 page, less its margins.
    page_height = max(sizes.width, _PAPER) * (0.62 if sizes.landscape else 1.38)

    def height(rows: range) -> int:
        return sum(sizes.heights.get(row, ROW_HEIGHT) for row in rows)

    breaks, top = [], 1
    for rows in sorted(page.blocks_of_rows, key=lambda rows: rows.start):
        if height(rows) > page_height:
            break
        if height(range(top, rows.stop)) > page_height:
            top = rows.start - 1  # with the row above, which a chart's border or a caption takes
            breaks.append(top - 1)
    return breaks
