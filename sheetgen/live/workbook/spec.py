"""What a workbook holds and in what order, with no address and no colour."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import Literal

from msgspec import Struct, field

from sheetgen.live.formula.evaluator import Evaluator
from sheetgen.live.formula.expression import Axis, Expr, Source


class Role(Enum):
    TITLE = auto()
    TEXT = auto()  # a line that runs on over the empty cells to its right
    SMALL_PRINT = auto()
    CAPTION = auto()
    HEADING = auto()
    NAME = auto()  # says what its row is about
    INPUT = auto()
    ANSWER = auto()  # a student's formula goes here
    WORKING = auto()
    TOTAL = auto()
    RESULT = auto()
    NOTE = auto()  # ends its row, and runs on to the sheet's right edge
    LINK = auto()  # its text is the name of a sheet
    UNSEEN = auto()  # cells that formulas watch, and that are left as they are


class Number(Enum):
    GENERAL = "General"
    TEXT = "@"
    COUNT = "0"
    PERCENT = "0.0%"
    DECIMAL = "0.000"
    PROBABILITY = "[<0.001]0.0E+00;0.000"


class Look(Enum):
    AGREES = auto()
    DIFFERS = auto()
    FAULT = auto()
    PASSES = auto()
    MUTED = auto()
    DIAGONAL = auto()  # of a table of answers
    RIGHT = auto()  # an answer, which also gets a sign
    WRONG = auto()
    SCALE = auto()  # the higher, the darker, from 0 to 1


Align = Literal["left", "center", "right"]


class Highlight(Struct, frozen=True):
    """A conditional format. `when` points at its own sheet, or at a range with a defined name."""

    look: Look
    when: Expr | None = None  # None for Look.SCALE
    says: str = ""  # shown in place of the cell's own text


class Cell(Struct, frozen=True):
    """One entry of a grid, which covers the axes of its row and column that its content has.

    A Block is laid out here, once in the workbook. Any other expression is shown by formulas of
    its own: to repeat a block elsewhere, give `block.ref`.
    """

    content: Expr | str | None
    role: Role
    number: Number = Number.GENERAL
    align: Align = "left"
    highlights: Sequence[Highlight] = ()
    choices: Source | None = None  # the range of a drop-down
    joined_by: str | None = None  # several choices may be typed, with this between them
    sheets: Sequence[str] = ()  # where links lead, if not to the sheets that they name
    may_show: Source | None = None  # without a drop-down, the labels to leave room for
    between: tuple[float, float] | None = None  # the numbers that may be typed
    defined_name: str | None = None
    width: int | None = None  # of its column, in pixels, whatever it holds; 0 hides it
    lines: int = 1  # to leave room for


class Row(Struct, frozen=True):
    cells: Sequence[Cell | None]
    along: Axis | None = None


class Grid(Struct, frozen=True):
    """Rows of cells. A row or a column that has an axis stands for one at each position."""

    rows: Sequence[Row]
    across: Sequence[Axis | None] = ()
    each: Axis | None = None  # the whole grid repeats down the sheet
    frozen: bool = False  # keep in view, and on each printed page, the rows above the first axis
    filtered: bool = False


class Text(Struct, frozen=True):
    text: str
    role: Role = Role.TEXT


class Series(Struct, frozen=True):
    """Ranges to plot. Where they keep a free axis, there is a series for each position."""

    name: Source | str
    x: Source
    y: Source
    below: Source | None = None  # the lengths of error bars
    above: Source | None = None
    # Among curves: a dashed line to compare with, a point on the curve before it, or a cloud.
    mark: Literal["curve", "guide", "spot", "dots"] = "curve"


class Ruler(Struct, frozen=True):
    """The horizontal or the vertical axis of a chart."""

    title: str
    low: float | None = None
    high: float | None = None
    number: str = "0.0"
    step: float | None = None


class Chart(Struct, frozen=True):
    kind: Literal["columns", "curves"]
    title: str
    description: str  # the alternative text
    x: Ruler
    y: Ruler
    series: Sequence[Series]
    width: int = 640
    height: int = 300
    beside: Chart | None = None  # drawn to its right, and no higher
    overlaid: bool = False  # columns of all the series stand in one place


class Beside(Struct, frozen=True):
    left: Sequence[Part]
    right: Sequence[Part]


Part = Grid | Text | Chart | Beside


class Sheet(Struct, frozen=True, dict=True):
    name: str
    title: str
    purpose: str  # one short sentence
    parts: Sequence[Part]
    definition: str = ""  # with its source
    role: Role = Role.RESULT  # INPUT, WORKING or RESULT: colours the tab
    hidden: bool = False
    locked: bool = False  # but for its inputs, and with no password
    steady: bool = False  # it reads inputs by position, which is longer, but survives a cut
    bar: Grid | None = None  # stays in view under the title, and the parts follow at once


class Published(Struct, frozen=True):
    """A block whose cells are figures of the report, identified by the tags of its axes."""

    name: str
    block: Source
    why: Source | None = None  # says why a cell is undefined
    of: tuple[str, ...] = ()  # further headers that the figures are about
    variable: str | None = None


class Book(Struct, frozen=True):
    title: str
    sheets: Sequence[Sheet]
    figures: Sequence[Published] = ()
    inputs: Mapping[str, Source] = field(default_factory=dict)  # ranges, by header
    notes: Sequence[str] = ()
    properties: Mapping[str, str] = field(default_factory=dict)  # kept in the manifest
    evaluator: Evaluator | None = None  # that already has some of its values


class Wording(Struct, frozen=True):
    """The few words that the engine itself puts in a file, or leaves room for."""

    language: str
    undefined: str  # stands in for a figure
    not_a_choice: str
    out_of_bounds: str  # with the fields {low} and {high}
    over_formula: str  # warns whoever types there
    left_behind: str  # warns whoever would write beside the table of items
