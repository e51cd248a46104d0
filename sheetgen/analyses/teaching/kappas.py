"""The kappas of a contingency table, step by step."""

from sheetgen.analyses.inputs import across_labels
from sheetgen.analyses.teaching.lesson import LabelLesson, Mistake, Page, Task
from sheetgen.analyses.teaching.results import read_rows
from sheetgen.live.formula.expression import Block, Expr, Words
from sheetgen.live.formula.functions import SUMPRODUCT
from sheetgen.live.workbook.spec import Grid, Part, Row
from sheetgen.live.workbook.tables import Column, count, heading, name, result, working
from sheetgen.locales import t
from sheetgen.statistics.confidence import Confidence
from sheetgen.statistics.kappa import Cohen, TwoRaterFleiss
from sheetgen.statistics.readings import landis_koch
from sheetgen.statistics.weighted_kappa import WeightedKappa, Weights


def _result(lesson: LabelLesson, kappa: Cohen | TwoRaterFleiss | WeightedKappa) -> list[Part]:
    cells = {
        t("terms.items"): count(kappa.n),
        t("terms.observed"): working(kappa.observed),
        t("terms.chance"): working(kappa.chance),
        "κ": result(kappa.kappa),
    }
    return read_rows(lesson.tables.each, lesson.names, cells, kappa.kappa, landis_koch())


def _shares(lesson: LabelLesson, title: str, shares: Block, names: Expr | None) -> Grid:
    first = Column(t(f"teaching.{title}"), name(names))
    return across_labels(lesson.categories, lesson.tables.each, first, working(shares))


def uncorrected(kappa: Block, observed: Expr, chance: Expr) -> Mistake:
    return Mistake("brackets", kappa, observed - chance / (1 - chance))


def two_rater_fleiss_pages(lesson: LabelLesson) -> list[Page]:
    fleiss = TwoRaterFleiss(lesson.tables, landis_koch())
    parts = [_shares(lesson, "shares", fleiss.shares, lesson.names), *_result(lesson, fleiss)]
    tasks = [Task("kappa", [fleiss.shares, fleiss.chance, fleiss.kappa])]
    mistakes = [uncorrected(fleiss.kappa, fleiss.observed, fleiss.chance)]
    return [Page("kappa", parts, tasks, mistakes, fields=lesson.roles)]


def cohen_pages(lesson: LabelLesson) -> list[Page]:
    cohen, (rows, columns) = lesson.cohen, lesson.sides
    second = (
        columns.ref if columns.dims or not rows.dims else columns & Words(" (") & rows & Words(")")
    )
    parts = [
        _shares(lesson, "row_shares", cohen.first, rows.ref),
        _shares(lesson, "column_shares", cohen.second, second),
        *_result(lesson, cohen),
    ]
    tasks = [
        Task("cohen_shares", [cohen.first, cohen.second], fields=lesson.roles),
        Task("cohen_chance", [cohen.chance]),
        Task("cohen", [cohen.kappa]),
    ]
    pooled = (cohen.first.over(cohen.label) + cohen.second.over(cohen.label)) / 2
    mistakes = [
        Mistake("sides_swapped", cohen.first, cohen.second),
        Mistake("sides_swapped", cohen.second, cohen.first),
        Mistake("pooled_chance", cohen.chance, SUMPRODUCT(pooled**2)),
        uncorrected(cohen.kappa, cohen.observed, cohen.chance),
    ]
    return [Page("cohen", parts, tasks, mistakes)]


def weighted_pages(lesson: LabelLesson) -> list[Page]:
    categories, kind = lesson.categories, lesson.choices.weights
    row, column, each = categories.axis, categories.twin, lesson.tables.each
    weights = Weights(categories, 1 if kind == "linear" else 2)
    kappa = WeightedKappa(lesson.cohen, weights, Confidence(), landis_koch())
    rank, mean = t("alpha.rank"), t("teaching.mean_weight")
    titles = [
        heading(t("labels.label"), "left"),
        heading(rank),
        heading(categories.names.at(row, column)),
        heading(mean if lesson.names is None else Words(f"{mean}, ") & lesson.names),
    ]
    cells = [count(weights.row_ranks), working(weights.weights), working(kappa.by_row)]
    lines = [
        Row(titles),
        Row([name(rank), name(None), count(weights.column_ranks)]),
        Row([name(categories.names.ref), *cells], row),
    ]
    tasks = [
        Task("weights", [weights.weights], "text" if kind == "linear" else kind),
        Task("weighted_chance", [kappa.by_row, kappa.chance]),
        Task("weighted", [kappa.observed, kappa.kappa]),
    ]
    mistakes = [
        Mistake("disagreement_weights", weights.weights, 1 - weights.weights),
        uncorrected(kappa.kappa, kappa.observed, kappa.chance),
    ]
    parts = [Grid(lines, [None, None, column, each]), *_result(lesson, kappa)]
    return [Page("weighted", parts, tasks, mistakes)]
