"""The data of an exercise as blocks, and the pages that topics make of it."""

from collections.abc import Callable, Collection, Mapping, Sequence, Set
from functools import cached_property
from typing import Any, Literal

from msgspec import Struct, field

from sheetgen.analyses.codes import codes_section
from sheetgen.analyses.inputs import ItemRows
from sheetgen.data.model import Label, Scale
from sheetgen.live.formula.expression import Block, Expr, Source
from sheetgen.live.workbook.plan import Inset
from sheetgen.live.workbook.spec import Part, Role
from sheetgen.locales import t
from sheetgen.statistics.categories import Categories, Labelled
from sheetgen.statistics.contingency import Contingency
from sheetgen.statistics.kappa import Cohen
from sheetgen.statistics.readings import landis_koch

# What a topic may need of a lab. `teaching.needs` tells the teacher how to provide each.
Need = Literal[
    "excerpts",  # that students label
    "secret",  # a gold that only the teacher has
    "gold",  # one that students see
    "pairs",  # two columns of labels to cross
    "several",  # annotators of the same items
    "ordered",
    "predictions",
    "scores",
    "positive",
]


class Mistake(Struct, frozen=True):
    """A usual mistake, and what a block then holds."""

    key: str  # of the `teaching.mistakes` texts
    block: Block
    gives: Expr


class Task(Struct, frozen=True):
    """A step, on a page. Workbooks store the order of its blocks and their shapes."""

    step: str
    blocks: Sequence[Block] = ()  # each after those that it reads; none for labelling
    text: str = "text"  # which of the step's texts applies
    fields: Mapping[str, object] = field(default_factory=dict)
    cells: Source | None = None  # whose address the text gives, as {cells} and {first_cell}


class Page(Struct, frozen=True):
    key: str  # of its texts, under `teaching.pages`
    parts: Sequence[Part]
    tasks: Sequence[Task] = ()
    mistakes: Sequence[Mistake] = ()
    role: Role = Role.RESULT
    hidden: bool = False
    status: Expr | None = None  # where labels are entered: a live sentence on how that is going
    with_guidelines: bool = False
    fields: Mapping[str, object] = field(default_factory=dict)  # of its texts

    def text(self, word: str) -> str:
        return t(f"teaching.pages.{self.key}.{word}", **self.fields)


class Topic(Struct, frozen=True):
    """Steps that share their pages. Those that a lab does not list come filled in."""

    key: str
    pages: Callable[[Any], Sequence[Page]]  # from the lesson
    steps: Mapping[str, float]  # with their usual points, each after those that it builds on
    needs: Set[Need] = frozenset()
    builds_on: Sequence[str] = ()  # the topics whose cells it reads


class Choices(Struct, frozen=True):
    """What the teacher has chosen."""

    labels: Sequence[Label]
    topics: Collection[str]
    scale: Scale
    weights: Literal["linear", "quadratic"]
    edition: int  # of the sheets, which for an earlier handout must compute what they did then


class Lesson:
    """Workbooks store the keys of `labels`, `numbers` and `texts`."""

    categories: Categories

    def __init__(self, choices: Choices) -> None:
        self.choices = choices
        self.labels: dict[str, Block] = {}  # the cells that the answers must follow
        self.numbers: dict[str, Block] = {}
        self.texts: dict[str, Block] = {}  # data that no answer is tried against
        self.inputs: dict[str, Source] = {}  # the ranges that students fill with labels
        self.insets: list[Inset] = []
        self.echoes: dict[Block, Source] = {}  # labels that other cells repeat
        self.numbering: Block | None = None  # by which answers look the items up, in any order
        self.evidence: Block | None = None  # holds no number until there is something to compute

    def has(self, topic: str) -> bool:
        return topic in self.choices.topics

    def opening(self) -> Sequence[Page]:
        """The pages of data."""
        raise NotImplementedError

    def closing(self, pages: Sequence[Page]) -> Sequence[Page]:
        """The workings that the other pages read."""
        raise NotImplementedError


class LabelLesson(Lesson):
    """Of columns of labels, which tables cross."""

    items: ItemRows
    columns: list[Labelled]
    tables: Contingency
    sides: tuple[Source, Source]  # the headers of the rows and of the columns
    names: Expr | None = None  # of the tables, if there are several
    roles: Mapping[str, str]  # what instructions call the `first` side and the `second`

    @cached_property
    def cohen(self) -> Cohen:
        return Cohen(self.tables, landis_koch())

    def closing(self, pages: Sequence[Page]) -> Sequence[Page]:
        section = codes_section(self.items, self.columns)
        return [Page("codes", section.sheet.parts, role=Role.WORKING)] if section else []


def roles(key: str) -> dict[str, str]:
    return {side: t(f"teaching.roles.{key}.{side}") for side in ("first", "second")}
