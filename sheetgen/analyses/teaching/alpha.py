"""Krippendorff's alpha: coincidences, distances, then the two disagreements."""

from msgspec.structs import replace

from sheetgen.analyses.inputs import by_label
from sheetgen.analyses.teaching.lesson import Mistake, Page, Task
from sheetgen.analyses.teaching.ratings import RatingsLesson
from sheetgen.analyses.teaching.results import read_figures
from sheetgen.live.formula.expression import Block, let
from sheetgen.live.formula.functions import ABS, SUM, SUMPRODUCT
from sheetgen.live.workbook.spec import Cell, Grid, Row
from sheetgen.live.workbook.tables import count, heading, name, result, working
from sheetgen.locales import t
from sheetgen.statistics.alpha import Alpha, LabelAlpha, LabelDistances
from sheetgen.statistics.categories import Categories
from sheetgen.statistics.readings import krippendorff


def pages(lesson: RatingsLesson) -> list[Page]:
    categories, scale, fleiss = lesson.categories, lesson.choices.scale, lesson.fleiss
    label, twin, bands = categories.axis, categories.twin, krippendorff()
    by_item = LabelAlpha(lesson.terms, categories, scale)
    matrix, ranks = by_item.coincidences, by_item.labels.ranks
    # As in Krippendorff's own example, all that follows is read from the matrix.
    labels = LabelDistances(SUM(matrix.over(twin)), categories, scale)
    between = let("between", labels.uses * labels.mean_distance)
    parts = replace(by_item.parts, pairable=labels.pairable, between=between)
    alpha = Alpha(parts, SUMPRODUCT(matrix.whole(), labels.distances.whole()), bands)

    margins = {"alpha.rank": count(ranks), "alpha.uses": working(labels.uses)}
    first = [
        _square(categories, "alpha.coincidences", matrix, margins),
        Grid([Row([name("n"), count(labels.pairable)])]),
    ]
    margins = {"alpha.rank": count(labels.ranks)}
    if points := labels.points:
        kind = "ordinal" if scale == "ordinal" else "numeric"
        margins[f"teaching.points.{kind}"] = working(points)
    second = [_square(categories, "alpha.distances", labels.distances, margins)]
    means = {"teaching.mean_distance": labels.mean_distance, "teaching.between": between}
    cells = {
        t("alpha.observed.name"): working(alpha.observed),
        t("alpha.expected.name"): working(alpha.expected),
        t("alpha.alpha.name"): result(alpha.alpha),
    }
    rows = {t(key): working(block) for key, block in means.items()}
    third = [by_label(categories, rows), *read_figures(cells, alpha.alpha, bands)]
    counts, weight = fleiss.n_ij.over(lesson.item), lesson.terms.weight.whole()
    with_itself = SUMPRODUCT(counts, counts.at(label, twin), weight)
    unsquared = []
    if points:
        unsquared = [Mistake("unsquared", labels.distances, ABS(points - points.at(label, twin)))]
    mid_ranks = [points] if points and scale == "ordinal" else []
    pairing = Task("coincidences", [matrix, labels.uses, labels.pairable])
    measuring = Task("distances", [*mid_ranks, labels.distances], scale)
    dividing = Task("alpha", [labels.mean_distance, alpha.observed, alpha.expected, alpha.alpha])
    mistakes = [
        Mistake("n_for_n_less_one", alpha.expected, SUM(between.whole()) / labels.pairable),
        Mistake("ratio_for_alpha", alpha.alpha, 1 - alpha.alpha),
    ]
    return [
        Page("coincidences", first, [pairing], [Mistake("self_pairs", matrix, with_itself)]),
        Page("distances", second, [measuring], unsquared),
        Page("alpha", third, [dividing], mistakes),
    ]


def _square(categories: Categories, title: str, cells: Block, margins: dict[str, Cell]) -> Grid:
    """The labels run across as they do in the counts, so that the ranges of a sum line up."""
    names, label, twin = categories.names, categories.axis, categories.twin
    rows = [
        Row([heading(t(title), "left"), heading(names.ref)]),
        Row([name(names.at(label, twin)), working(cells)], twin),
        *(Row([name(t(key)), cell]) for key, cell in margins.items()),
    ]
    return Grid(rows, [None, label])
