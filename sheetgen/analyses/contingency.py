"""Contingency tables and the scores that come from them, as every workbook shows them."""

from collections.abc import Mapping

from msgspec.structs import replace

from sheetgen.analyses import size
from sheetgen.analyses.charts import column_chart
from sheetgen.analyses.inputs import number_cell, order_check
from sheetgen.analyses.section import Check, publish, titled
from sheetgen.live.formula.expression import Axis, Block, Expr, Operand, Source, let
from sheetgen.live.formula.functions import AND, SUM
from sheetgen.live.workbook.spec import (
    Cell,
    Chart,
    Grid,
    Highlight,
    Look,
    Number,
    Part,
    Published,
    Role,
    Row,
    Series,
)
from sheetgen.live.workbook.tables import (
    Column,
    caption,
    count,
    heading,
    name,
    note,
    result,
    table,
    total,
)
from sheetgen.locales import t
from sheetgen.statistics.categories import Categories, Heading
from sheetgen.statistics.contingency import Contingency
from sheetgen.statistics.readings import sentence
from sheetgen.statistics.scores import TallyScores


def shaded(counts: Block, rows: Heading, columns: Heading) -> Cell:
    """The diagonal is marked, and the confusions stand out."""
    agrees = Highlight(Look.AGREES, rows.keys.eq(columns.keys))
    differs = Highlight(Look.DIFFERS, AND(rows.keys.ne(columns.keys), counts > 0))
    return count(counts, agrees, differs, Highlight(Look.MUTED, counts.eq(0)))


def contingency_grid(
    tables: Contingency, first: Operand, second: Operand, *, has_gold: bool = True
) -> Grid:
    """Each table with its margins and its accuracy. `first` and `second` name its two sides."""
    rows, columns, counts = tables.rows, tables.columns, tables.counts
    cells = shaded(counts, rows, columns)
    if not isinstance(counts.content, Expr):
        cells = replace(cells, role=Role.INPUT, between=(0, 1e9))

    def row(title: Cell, code: Cell, *rest: Cell, along: Axis | None = None) -> Row:
        return Row([title, code, *rest] if rows.codes else [title, *rest], along)

    right, wrong = ("accuracy", "error_rate") if has_gold else ("observed", "disagreement")
    title = sentence("contingency.table", first=first, second=second)
    corner = heading(sentence("contingency.corner", first=first, second=second), "left")
    code, margin = t("labels.code"), t("terms.total")
    lines = [
        Row([Cell(title, Role.CAPTION)]),
        row(corner, heading(code), heading(columns.names), heading(margin)),
        *([row(name(code), name(None), count(columns.codes))] if rows.codes else []),
        row(name(rows.names), count(rows.codes), cells, total(tables.row_totals), along=tables.row),
        row(name(margin), name(None), total(tables.column_totals), total(tables.total)),
        Row([]),
        Row([name(t("contingency.diagonal")), count(tables.agreements)]),
        Row([name(t(f"terms.{right}")), result(tables.accuracy, Number.PERCENT)]),
        Row([name(t(f"terms.{wrong}")), result(tables.error_rate, Number.PERCENT)]),
        Row([Cell(tables.accuracy.why, Role.SMALL_PRINT)]),
    ]
    across = [None, None, tables.column] if rows.codes else [None, tables.column]
    return Grid(lines, across, tables.each)


def counts_checks(tables: Contingency, categories: Categories) -> list[Check]:
    """That typed counts are numbers, not below 0, and under their own labels."""
    _, numbers = number_cell(tables.counts, Number.COUNT, signed=False)
    return [numbers, order_check(categories.names)]


def totals_check(
    tables: Contingency, names: Expr | str, expected: Expr
) -> tuple[list[Part], Check]:
    """Each table's margins against the items counted afresh in the data."""
    items = let("items with both labels", expected)
    gaps = let("discrepancy", tables.discrepancy(items))
    gap = count(gaps, Highlight(Look.FAULT, gaps.ne(0)))
    columns = titled("contingency.control", table=name(names), items=count(items), gap=gap)
    grid = table(tables.each, columns)
    return [caption(t("contingency.control.caption")), grid], Check("tables", SUM(gaps.whole()))


def scores_grid(
    scores: TallyScores, title: Expr | str, tallies: Mapping[str, Block] | None = None
) -> Grid:
    """A row for each label, then the two means. `tallies` are the counts to show, by title."""
    means, blanks = [name(t("scores.macro")), name(t("scores.weighted"))], [name(None)] * 2
    usual = {"hits": scores.hits, "misses": scores.misses, "false": scores.false_positives}
    tallies = tallies or {t(f"scores.{key}"): block for key, block in usual.items()}
    figures = zip(scores.per_label, scores.macro, scores.weighted, strict=True)
    over = [Cell(title, Role.CAPTION)]
    columns = [
        Column(t("labels.label"), name(scores.labels), above=over, below=means),
        *(Column(key, count(block), below=blanks) for key, block in tallies.items()),
        *(
            Column(t(f"terms.{score.name}"), result(score), below=[result(macro), result(weighted)])
            for score, macro, weighted in figures
        ),
        Column(t("terms.support"), count(scores.support), below=[name(None), total(scores.total)]),
        Column(t("terms.remark"), note(scores.why), below=[note(scores.why_means), note(None)]),
    ]
    return table(scores.label, columns, each=scores.each)


def scores_figures(scores: TallyScores) -> list[Published]:
    return publish(*scores.per_label, scores.support, *scores.macro, *scores.weighted)


def scores_chart(scores: TallyScores, names: Source | None) -> Chart | None:
    """F1 of each table side by side, or the three scores of a lone table."""
    label, each = scores.label, scores.each
    if each and not size.charts_series(each.size):
        return None
    labels = scores.labels.over(label)
    if names and each and each.size > 1:
        key, series = "f1", [Series(names, labels, scores.f1.over(label))]
    else:
        key = "all"
        series = [Series(t(f"terms.{x.name}"), labels, x.over(label)) for x in scores.per_label]
    return column_chart(f"scores.chart.{key}", t("labels.label"), label, series)
