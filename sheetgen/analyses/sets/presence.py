"""Agreement on whether each label applies."""

from sheetgen.analyses.charts import BELOW_CHANCE, column_chart
from sheetgen.analyses.section import Section, publish, sheet, value_rows
from sheetgen.analyses.sets.study import SetStudy
from sheetgen.analyses.study import Contribution
from sheetgen.live.formula.expression import let
from sheetgen.live.workbook.spec import Number, Part, Series
from sheetgen.live.workbook.tables import Column, caption, count, name, note, result, table, working
from sheetgen.locales import t
from sheetgen.statistics.diagnosis import label_kappas
from sheetgen.statistics.sets import PresenceAlpha


def contribute(study: SetStudy) -> Contribution:
    terms, standards = study.whole.terms, study.standards
    kappas = label_kappas(terms, standards.kappa_bands)
    presence = PresenceAlpha(terms, standards.alpha_bands)
    alpha, names = presence.alpha, let("labels", study.categories.names)
    results = [
        Column(t("labels.label"), name(names)),
        Column(t("sets.share"), working(kappas.share, Number.PERCENT)),
        Column(t("terms.observed"), working(kappas.observed)),
        Column(t("terms.fleiss_kappa"), result(kappas.kappa)),
        Column(t("terms.krippendorff_alpha"), result(alpha.alpha)),
        Column(t("sets.reading"), note(alpha.reading)),
    ]
    workings = [
        Column(t("labels.label"), name(names.ref)),
        Column(t("labels.uses"), count(presence.uses)),
        Column(t("item_terms.within"), working(alpha.parts.within)),
        Column(t("item_terms.between"), working(alpha.parts.between)),
        Column(t("alpha.observed.name"), working(alpha.observed)),
        Column(t("alpha.expected.name"), working(alpha.expected)),
        Column(t("sets.share"), working(terms.fleiss.p_j)),
        Column(t("terms.chance"), working(kappas.chance)),
        Column(t("sets.kappa_reading"), note(kappas.reading)),
    ]
    parts: list[Part] = [
        table(study.label, results),
        caption(t("workings.name")),
        value_rows({"sets.pairable": count(presence.pairable)}),
        table(study.label, workings),
    ]
    figures = [*publish(kappas.kappa, why=kappas.reading), *publish(alpha.alpha, why=alpha.reading)]
    series = Series(t("terms.krippendorff_alpha"), names.whole(), alpha.alpha.whole())
    chart = column_chart("sets.chart", t("labels.label"), study.label, [series], BELOW_CHANCE)
    return Contribution(sections=[Section(sheet("sets.presence", parts), figures)], charts=[chart])
