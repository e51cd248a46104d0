"""Krippendorff's alpha step by step."""

from sheetgen.analyses.agreement.estimates import (
    Distances,
    alpha_of,
    coincidences_of,
    distances_of,
    terms_of,
)
from sheetgen.analyses.agreement.pair_tables import item_terms, square
from sheetgen.analyses.agreement.study import AgreementStudy, ItemStudy
from sheetgen.analyses.inputs import by_label
from sheetgen.analyses.section import Check, Section, publish, sheet, steps
from sheetgen.analyses.study import Contribution, Headline
from sheetgen.live.formula.expression import Words
from sheetgen.live.formula.functions import IF, ROUND, SUM
from sheetgen.live.workbook.spec import Part, Role
from sheetgen.live.workbook.tables import Column, caption, count, result, small_print, working
from sheetgen.locales import t
from sheetgen.statistics.alpha import LabelAlpha, LabelDistances
from sheetgen.statistics.crosstab import TableAlpha
from sheetgen.statistics.measurements import IntervalDistances, RatioDistances


def contribute(study: AgreementStudy) -> Contribution:
    alpha, distances, matrix = alpha_of(study), distances_of(study), coincidences_of(study)
    notes = []
    if isinstance(study, ItemStudy):
        notes = study.notes(no_alpha=not alpha, no_coincidences=terms_of(study) and not matrix)
    if not (alpha and distances):
        return Contribution(notes=notes)
    cells = {"items": count(alpha.items), "pairable": count(alpha.parts.pairable)}
    if isinstance(distances, IntervalDistances):
        cells |= {"mean": working(distances.mean), "variance": working(distances.variance)}
    cells |= {
        "observed" if matrix else "observed_by_item": working(alpha.observed),
        "expected": working(alpha.expected),
        "alpha": result(alpha.alpha, named="krippendorff_alpha"),
    }
    parts: list[Part] = [
        caption(t("alpha.caption", scale=t(f"scales.{study.scale}"))),
        steps("alpha", cells, alpha.reading),
        small_print(t(f"alpha.distance.{study.scale}")),
    ]
    checks = []
    if isinstance(distances, LabelAlpha | TableAlpha):
        parts += _label_tables(study, distances.labels)
        if matrix:
            gap = SUM(matrix.whole()) - alpha.parts.pairable
            checks.append(Check("coincidences", IF(ROUND(gap, 3).eq(0), 0, 1)))
    figures = publish(alpha.alpha, why=alpha.reading)
    return _terms(study, distances) + Contribution(
        sections=[Section(sheet("alpha", parts, Role.WORKING), figures, checks)],
        headlines=[Headline(alpha.alpha.name, alpha.items.ref, alpha.alpha, alpha.reading.ref)],
        notes=notes,
    )


def _label_tables(study: AgreementStudy, distances: LabelDistances) -> list[Part]:
    categories, matrix = study.categories, coincidences_of(study)
    margins = {
        "rank": count(distances.ranks),
        "uses": count(distances.uses),
        "point": distances.points and working(distances.points),
        "mean_distance": working(distances.mean_distance),
    }
    return [
        *(square(categories, t("alpha.coincidences"), matrix, categories.twin) if matrix else []),
        *square(categories, t("alpha.distances"), distances.distances, categories.twin),
        caption(t("alpha.margins")),
        by_label(categories, {t(f"alpha.{key}"): cell for key, cell in margins.items() if cell}),
    ]


def _terms(study: AgreementStudy, distances: Distances) -> Contribution:
    blocks = {"within": distances.parts.within, "between": distances.parts.between}
    if isinstance(distances, IntervalDistances):
        blocks = {"sum": distances.sums, "squares": distances.squares} | blocks
    columns = []
    if isinstance(distances, RatioDistances) and isinstance(study, ItemStudy) and study.votes:
        for key, block in {"to_item": distances.to_item, "to_all": distances.to_all}.items():
            title = Words(f"{t(f'item_terms.{key}')} ") & study.votes.header
            columns.append(Column(title, working(block), study.annotator))
    return item_terms(study, blocks) + Contribution(terms=columns)
