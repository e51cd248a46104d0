"""The cells that users fill, for any workbook that has a row for each item."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from types import NoneType

import numpy as np
from msgspec.structs import replace

from sheetgen.analyses.section import Check, Section, sheet
from sheetgen.data.cells import fold
from sheetgen.data.limits import MAX_ITEMS, guard_size
from sheetgen.data.model import Codes, Crowd, Panel, TextColumn
from sheetgen.data.tables.statistics import Numbers
from sheetgen.errors import InputError
from sheetgen.live.formula.columns import neighbours
from sheetgen.live.formula.expression import Axis, Block, Expr, Source, add, given, let, numbered
from sheetgen.live.formula.functions import (
    COUNT,
    COUNTA,
    COUNTIF,
    EXACT,
    IF,
    IFERROR,
    INDEX,
    MATCH,
    SUM,
    SUMPRODUCT,
)
from sheetgen.live.workbook.spec import Cell, Grid, Highlight, Look, Number, Part, Role, Row, Sheet
from sheetgen.live.workbook.tables import (
    Column,
    caption,
    count,
    heading,
    name,
    small_print,
    table,
    working,
)
from sheetgen.locales import t
from sheetgen.statistics.categories import Categories, Heading, Labelled
from sheetgen.statistics.confidence import Confidence
from sheetgen.statistics.readings import Bands

_WATCHED_ROWS = 1_000
_RANGES = 20  # of one call: numpy gives each an axis
_HUGE = 1e99


class ItemRows:
    """The rows of the Data sheet: the file's, then the spare ones."""

    def __init__(self, items: TextColumn, carried: Sequence[TextColumn], spare_rows: int) -> None:
        if spare_rows < 0 or not (size := len(items.cells) + spare_rows):
            raise InputError(t("options.spare_rows", given=spare_rows))
        guard_size("--spare-rows", "items", size, MAX_ITEMS)
        self.axis = Axis("item", size)
        self.header = given("item header", items.header)
        self.names = self.block("items", items.cells)
        self._carried = carried
        self._kinds = set(map(type, items.cells))

    def block(self, name: str, cells: object, *across: Axis) -> Block:
        """The file's values, then empty cells."""
        rows = np.full((self.axis.size, *(axis.size for axis in across)), None, dtype=object)
        values = np.array(cells, dtype=object)
        rows[: len(values)] = values
        return given(name, rows, self.axis, *across)

    def coded(self, name: str, codes: Codes, values: Sequence[object], *across: Axis) -> Block:
        """The cells that positions in `values` stand for. A gap, -1, is an empty cell."""
        return self.block(name, np.array([*values, None], dtype=object)[codes], *across)

    def measured(self, name: str, values: Numbers, across: Axis) -> Block:
        """A gap, NaN, is an empty cell."""
        return self.block(name, np.where(np.isnan(values), np.array(None), values), across)

    def columns(self) -> list[Column]:
        carried = (Column(c.header, name(self.block("text", c.cells))) for c in self._carried)
        return [Column(self.header, name(self.names)), *carried]

    def copy(self) -> Column:
        """The first column of another table of the items."""
        return Column(self.header.ref, name(self.name_of(self.names)))

    def numbered(self) -> Column:
        """The same with each item's position, where no one reads the rows one by one."""
        numbers = numbered("numbers", self.axis)
        return Column(t("item_terms.number"), count(numbers))

    def sheet(self, key: str, columns: Iterable[Column]) -> Sheet:
        """Workings with a row for each item."""
        return sheet(key, [table(self.axis, [self.copy(), *columns], long=True)], Role.WORKING)

    def name_of(self, cell: Source) -> Expr:
        return blank_or(cell, self._kinds)

    def table(self, columns: Sequence[Column | None], filtered: bool = True) -> tuple[Grid, Check]:
        """The Data table, and a check that no input was typed below it."""
        shown = [*self.columns(), *filter(None, columns)]
        if all(fold(column.header) != fold(t("book.notes")) for column in self._carried):
            shown.append(Column(t("book.notes"), name(None)))
        # LibreOffice's sort buttons take headings for data, unless a cell under them is no text.
        if all(column.body.number is Number.TEXT for column in filter(None, columns)):
            shown.append(Column(" ", replace(name(None), width=0)))  # hidden, so it stays empty
        below = Axis("row below", _WATCHED_ROWS)
        watched = [_nothing(below, c.across) if c.body.role is Role.INPUT else None for c in shown]
        grid = table(self.axis, shown, long=True, filtered=filtered)
        row = Row([Cell(block, Role.UNSEEN) if block else None for block in watched], below)
        ranges = [block.whole() for block in watched if block]
        typed = add(COUNTA(*ranges[k : k + _RANGES]) for k in range(0, len(ranges), _RANGES))
        return replace(grid, rows=[*grid.rows, row]), Check("below", typed)


def _nothing(below: Axis, across: Axis | None) -> Block:
    axes = [below, across] if across else [below]
    return given("nothing", np.full([axis.size for axis in axes], None), *axes)


def annotator_headers(votes: Panel | Crowd) -> list[str]:
    if isinstance(votes, Panel):
        return [*votes.annotators]
    return [t("data.slot", number=number + 1) for number in range(votes.codes.shape[1])]


def worker_headers(crowd: Crowd) -> list[str]:
    return [t("workers.slot", number=number + 1) for number in range(crowd.codes.shape[1])]


def by_header(cells: Source, across: Axis) -> dict[str, Source]:
    """The range of each column, by the header in its tag."""
    return {tag["of"][0]: cells.at(across, k).whole() for k, tag in enumerate(across.tags)}


def headed(name: str, headers: Sequence[str]) -> Axis:
    """An axis of columns, whose figures are `of` their headers."""
    return Axis(name, len(headers), [{"of": [header]} for header in headers])


def uncompleted(text: str, labels: Iterable[object]) -> str:
    """Text to stand above label cells. Programs complete a typed A to the ann1 that they find in
    its column, which the drop-down then refuses; a leading space stops that."""
    starts = (str(label).casefold() for label in labels)
    return f" {text}" if text.casefold().startswith(tuple(starts)) else text


def blank_or(cell: Source, kinds: Collection[type]) -> Expr:
    """A copy of a cell, which stays empty where a plain reference would show 0.

    Where no number is among the `kinds` of value that it holds, a shorter formula will do.
    """
    return cell & "" if {*kinds} <= {str, NoneType} else IF(cell.eq(""), "", cell)


def label_cell(cells: Source, categories: Categories, *, has_strays: bool = False) -> Cell:
    """Label cells: a drop-down, and red for anything pasted that is no label."""
    labels = categories.names.whole()
    # MATCH is the faster, but would take some awkward labels for patterns.
    unknown = IFERROR(INDEX(labels, MATCH(cells, labels, 0)), "").ne(cells)
    if categories.coded or has_strays:
        unknown = cells.ne("") * SUMPRODUCT(labels.eq(cells) * 1).eq(0)
    highlights = [Highlight(Look.FAULT, unknown)]
    return Cell(cells, Role.INPUT, _label_format(categories), "center", highlights, labels)


def number_cell(cells: Source, number: Number, *, signed: bool = True) -> tuple[Cell, Check]:
    """Cells for numbers, and a check that they hold nothing else."""
    faults = COUNTA(cells.whole()) - COUNT(cells.whole())
    if not signed:
        faults = faults + COUNTIF(cells.whole(), "<0")
    red = [Highlight(Look.FAULT, cells > "")]  # any text
    cell = Cell(cells, Role.INPUT, number, "center", red, between=(-_HUGE if signed else 0, _HUGE))
    return cell, Check("numbers", faults)


def _label_format(categories: Categories) -> Number:
    # In a cell that is not formatted as text, a typed 1/2 becomes a date.
    words = all(isinstance(label, str) for label in categories.values)
    return Number.TEXT if words else Number.GENERAL


def label_columns(heading: Heading, body: Cell, across: Axis, *above: Cell | None) -> Column:
    """A column for each label, whose code, if it has one, stands over its name."""
    codes = [count(heading.codes)] if heading.codes else []
    return Column(heading.names, body, across, [*codes, *above])


def across_labels(categories: Categories, down: Axis | None, first: Column, cell: Cell) -> Grid:
    """A row for each position of `down`, which `first` names, and a column for each label."""
    return table(down, [first, Column(categories.names.ref, cell, categories.axis)])


def by_label(categories: Categories, rows: Mapping[str, Cell]) -> Grid:
    """A column for each label, and a row for each title."""
    labels = Row([heading(t("labels.label"), "left"), heading(categories.names.ref)])
    titled = (Row([name(title), cell]) for title, cell in rows.items())
    return Grid([labels, *titled], [None, categories.axis])


def settings_section(
    categories: Categories | None, columns: Sequence[Labelled], more: Sequence[Part] = ()
) -> Section:
    """The list of labels, with a check that each cell of `columns` holds one, then `more`."""
    checks = [*_settings_checks(more)]
    if categories is None:
        return Section(sheet("settings", more, Role.INPUT), (), checks)
    grid, known = label_list(categories, columns)
    parts: list[Part] = [caption(t("labels.caption")), grid, small_print(t("labels.help")), *more]
    return Section(sheet("settings", parts, Role.INPUT), (), [*checks, *known])


def label_list(categories: Categories, columns: Sequence[Labelled]) -> tuple[Grid, list[Check]]:
    checks = []
    names = Cell(categories.names, Role.INPUT, _label_format(categories), defined_name="labels")
    shown = [Column(t("labels.label"), names)]
    if categories.codes:
        shown.append(Column(t("labels.code"), count(categories.codes)))
    if columns:
        uses = let("uses", add(COUNTIF(column.keys.whole(), categories.keys) for column in columns))
        shown.append(Column(t("labels.uses"), count(uses)))
        filled = COUNTA(*(column.cells.whole() for column in columns))
        checks.append(Check("labels", filled - SUM(uses.whole())))
    return table(categories.axis, shown), checks


def order_check(names: Block, key: str = "label_order", codes: Block | None = None) -> Check:
    """Typed numbers stay in place under a sorted list, so no label may take another's place.

    With `codes`, a name's place is the code beside it.
    """
    written = Block("labels as written", names.axes, names.content)
    own = INDEX(written.whole(), codes) if codes else written
    others = SUMPRODUCT(written.whole().eq(names) * 1) - own.eq(names) * 1
    moved = let("moved labels", IF(EXACT(names, own), 0, others))
    return Check(key, SUM(moved.whole()), [written, moved])


def _settings_checks(parts: Sequence[Part]) -> Iterator[Check]:
    """An erased threshold or level would read as 0, and LOOKUP needs its thresholds in order."""
    for row in (row for part in parts if isinstance(part, Grid) for row in part.rows):
        match row.cells:
            case [Cell(Block() as words), Cell(Block() as starts, between=(_, _))] if row.along:
                upper, lower = neighbours(starts, row.along.size)
                yield Check("settings", erased(starts))
                yield Check("readings", SUMPRODUCT((upper > lower) * 1))
                yield order_check(words, "readings")
            case [_, Cell(Block() as level, between=(_, _))]:
                yield Check("settings", erased(level))


def erased(cells: Block) -> Expr:
    return SUMPRODUCT(cells.whole().eq("") * 1)


def bands_parts(bands: Bands) -> list[Part]:
    starts = Cell(bands.starts, Role.INPUT, Number.DECIMAL, "right", between=(-1, 1))
    columns = [Column(t("bands.reading"), name(bands.words)), Column(t("bands.from"), starts)]
    return [
        caption(t(f"bands.{bands.key}.caption")),
        table(bands.axis, columns),
        small_print(t(f"bands.{bands.key}.source")),
    ]


def confidence_parts(confidence: Confidence) -> list[Part]:
    level = Cell(confidence.level, Role.INPUT, Number.PERCENT, "right", between=(0.5, 0.9999))
    rows = [
        Row([name(t("confidence.level")), level]),
        Row([name(t("confidence.z")), working(confidence.z)]),
    ]
    return [caption(t("confidence.caption")), Grid(rows)]
