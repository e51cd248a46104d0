"""How the classifier's figures are shown, wherever they appear."""

from collections.abc import Iterable

from sheetgen.analyses.classifier.study import ClassifierStudy, TwoClasses
from sheetgen.analyses.section import publish, titled
from sheetgen.analyses.study import Study
from sheetgen.live.formula.expression import Block, Expr, Source
from sheetgen.live.formula.functions import IF, ROUND
from sheetgen.live.workbook.spec import Cell, Grid, Number, Published, Role, Row
from sheetgen.live.workbook.tables import Column, count, heading, name, note, table, working
from sheetgen.locales import t
from sheetgen.statistics.readings import sentence
from sheetgen.statistics.undefined import Measure, explain
from sheetgen.statistics.wilson import Interval


def bounds(low: Source, high: Source, number: Number = Number.DECIMAL) -> list[Column]:
    return titled("terms", low=working(low, number), high=working(high, number))


def figure_row(study: Study, figure: Block | Interval, *, here: bool = True) -> Row:
    """A figure or a step: its name, value, bounds, and how it is computed or why it is undefined.

    Unless it is laid out `here`, its value is a copy.
    """
    value, *limits = figure if isinstance(figure, Interval) else (figure, None, None)
    assert value
    key = f"classifier.how.{value.name}"
    if isinstance(value, Measure):
        cell = study.cell(value.name, value if here else value.ref)
        how = note(explain(*value.guards, otherwise=sentence(key)))
    else:
        cell, how = working(value) if value.name == "chance" else count(value), note(t(key))
    bounded = (
        working(limit, cell.number if isinstance(value, Measure) else Number.DECIMAL)
        for limit in limits
    )
    return Row([name(t(f"terms.{value.name}")), cell, *bounded, name(None), how])


def measures(blocks: Iterable[Block]) -> list[Measure]:
    """The figures, without their steps."""
    return [block for block in blocks if isinstance(block, Measure)]


def published(study: ClassifierStudy, blocks: Iterable[Block]) -> list[Published]:
    return [f for block in measures(blocks) for f in publish(block, of=study.also_of(block.name))]


def figure_headings() -> Row:
    titles = (heading(t(f"terms.{key}")) for key in ("value", "low", "high"))
    how = heading(t("terms.how"), "left")
    return Row([heading(t("terms.figure"), "left"), *titles, heading(None), how])


def title_row(title: Expr | str) -> Row:
    return Row([Cell(title, Role.CAPTION)])


def compared(figure: Interval, level: Expr | float, key: str) -> Expr:
    """Whether the interval lies above `level`, below it, or around it."""
    above, below, around = (
        sentence(f"classifier.summary.{key}.{side}") for side in ("above", "below", "around")
    )
    is_above, is_below = ROUND(figure.low - level, 9) > 0, ROUND(figure.high - level, 9) < 0
    return IF(is_above, above, IF(is_below, below, around))


def rates_table(study: Study, tables: TwoClasses, title: Expr | str, second: Column) -> Grid:
    figures = [*tables.binary.shares, tables.binary.f1]
    model = Column(t("classifier.model"), name(tables.names), above=[Cell(title, Role.CAPTION)])
    return table(tables.axis, [model, second, *(study.column(figure.ref) for figure in figures)])
