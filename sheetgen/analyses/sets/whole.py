"""Agreement on whole sets, and alpha with the distances of Jaccard and of MASI."""

from msgspec.structs import replace

from sheetgen.analyses.agreement.coefficients import row_figures, step_columns
from sheetgen.analyses.agreement.summary_sheet import share_in_words
from sheetgen.analyses.inputs import label_columns
from sheetgen.analyses.section import Section, publish, sheet, steps, value_rows
from sheetgen.analyses.sets.overlap import alphas_of
from sheetgen.analyses.sets.study import SetStudy
from sheetgen.analyses.study import Contribution, Headline
from sheetgen.live.formula.expression import given, let
from sheetgen.live.workbook.spec import Highlight, Look, Number, Published
from sheetgen.live.workbook.tables import Column, count, label, name, table, total, working
from sheetgen.locales import t
from sheetgen.statistics.coefficients import Coefficients, percent_agreement


def _coefficients(study: SetStudy) -> Coefficients:
    rows = [replace(percent_agreement(study.whole.terms), name="exact_agreement")]
    rows += [replace(one.alpha.coefficient, name=key) for key, one in alphas_of(study).items()]
    return Coefficients(rows, study.standards.confidence)


def contribute(study: SetStudy) -> Contribution:
    whole, fleiss, rows = study.whole, study.whole.fleiss, _coefficients(study)
    level = let("confidence_level", study.standards.confidence.level)
    names = given("names", [t(f"terms.{row.name}") for row in rows.rows], rows.axis)
    columns = [Column(t("terms.coefficient"), name(names)), *step_columns(rows, rows.value)]
    cells = {"compared": count(fleiss.compared), "exact": working(fleiss.observed)}
    parts = [
        value_rows({"confidence.level": working(level, Number.PERCENT)}),
        table(rows.axis, columns),
        steps("sets.whole", cells),
    ]
    figures, headlines = [*publish(level), *row_figures(rows)], []
    for k, row in enumerate(rows.rows):
        n, value, reading = (cells.at(rows.axis, k) for cells in (rows.n, rows.value, rows.reading))
        figures.append(Published(row.name, value, reading))
        words = reading if row.bands else share_in_words(fleiss.observed, "sets.exact_reading")
        headlines.append(Headline(row.name, n, value, words))
    counts = count(fleiss.n_ij, Highlight(Look.MUTED, fleiss.n_ij.eq(0)))
    sizes = {"sets": study.distinct, "annotators": study.annotator.size}
    return Contribution(
        sections=[Section(sheet("sets.whole", parts), figures)],
        headlines=headlines,
        data=[Column(t("sets.key"), label(whole.keys)), Column(t("sets.same"), count(whole.same))],
        terms=[
            label_columns(study.count_heading, counts, study.label),
            Column(t("sets.n_i"), total(fleiss.n_i)),
            Column(t("counts.p_i"), working(fleiss.p_i)),
            Column(t("item_terms.agreement"), working(whole.terms.agreement)),
            Column(t("item_terms.weight"), working(whole.terms.weight)),
        ],
        notes=[] if study.has("overlap") else [t("sets.no_overlap", **sizes)],
    )
