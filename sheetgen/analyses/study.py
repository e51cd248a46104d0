"""From a catalogue and the data to all that the chosen analyses bring to one workbook."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import wraps
from importlib import import_module
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct

from sheetgen.analyses.catalogue import PARTS, Catalogue, Fact, choose, metrics
from sheetgen.analyses.section import Section
from sheetgen.live.formula.evaluator import Evaluator
from sheetgen.live.formula.expression import Expr, Source
from sheetgen.live.workbook.spec import Cell, Chart, Number, Part, Published, Role
from sheetgen.live.workbook.tables import Column, result
from sheetgen.locales import t


class Headline(NamedTuple):
    """A row that an analysis offers to the Summary, which shows those declared as headlines."""

    name: str
    n: Expr
    value: Source
    reading: Expr
    title: str | None = None  # by default, the figure's term


class Contribution(Struct, frozen=True, kw_only=True):
    """An analysis's own sheets, and its share of those that all have in common."""

    sections: Sequence[Section | None] = ()
    headlines: Sequence[Headline] = ()
    summary: Sequence[Part | None] = ()
    charts: Sequence[Chart | None] = ()  # the Summary shows the last one offered
    data: Sequence[Column] = ()  # right of the inputs
    data_help: Sequence[str] = ()
    data_figures: Sequence[Published] = ()
    terms: Sequence[Column] = ()  # workings with a row for each item
    workings: Sequence[Part] = ()
    settings: Sequence[Part] = ()
    notes: Sequence[str] = ()

    def __add__(self, other: "Contribution") -> "Contribution":
        names = self.__struct_fields__
        return Contribution(**{n: [*getattr(self, n), *getattr(other, n)] for n in names})

    def in_order(
        self, data: Section | None, settings: Section, *last: Section | None
    ) -> list[Section]:
        """The data and the results first, and the workings after the settings."""
        own = [section for section in self.sections if section]
        results = (section for section in own if section.sheet.role is not Role.WORKING)
        workings = (section for section in own if section.sheet.role is Role.WORKING)
        return [*filter(None, [data, *results, settings, *workings, *last])]


class Study:
    """The inputs of a workbook as blocks, and the analyses chosen for them."""

    def __init__(
        self, catalogue: Catalogue, facts: Mapping[Fact, object], parts: Collection[str] = PARTS
    ) -> None:
        self.facts = {fact for fact, holds in facts.items() if holds}
        self.chosen = choose(catalogue, self.facts, parts)
        self.metrics = metrics(catalogue)
        self.evaluator = Evaluator()  # what is worked out for a note or an order is not again
        self.made: dict[object, Any] = {}

    def has(self, key: str) -> bool:
        return any(analysis.key == key for analysis in self.chosen)

    def number(self, name: str) -> Number:
        return Number[self.metrics[name].form.upper()]

    def cell(self, name: str, content: Expr, named: str | None = None) -> Cell:
        """A result, in the format that its figure declares."""
        return result(content, self.number(name), named)

    def column(self, figure: Source, named: str | None = None) -> Column:
        """Of a figure, or of a copy of it, under its term."""
        name = figure.ref.block.name
        return Column(t(f"terms.{name}"), self.cell(name, figure, named))

    def contributions(self) -> dict[str, Contribution]:
        folder = type(self).__module__.rpartition(".")[0]
        return {a.key: import_module(f"{folder}.{a.key}").contribute(self) for a in self.chosen}

    def gathered(self) -> Contribution:
        """Those of all the chosen analyses as one, in the catalogue's order."""
        return sum(self.contributions().values(), Contribution())


_Study = TypeVar("_Study", bound=Study)
_Made = TypeVar("_Made")


def shared(make: Callable[[_Study], _Made]) -> Callable[[_Study], _Made]:
    """For a statistic that several analyses read: each study has one set of its blocks."""

    @wraps(make)
    def get(study: _Study) -> _Made:
        if make not in study.made:
            study.made[make] = make(study)
        made: _Made = study.made[make]
        return made

    return get
