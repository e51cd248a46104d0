"""Fleiss' kappa step by step, and the table of items and labels behind it."""

from sheetgen.analyses.agreement.pair_tables import kappa_table, shares_table
from sheetgen.analyses.agreement.study import ItemStudy
from sheetgen.analyses.agreement.summary_sheet import share_in_words
from sheetgen.analyses.charts import column_chart
from sheetgen.analyses.inputs import by_label, label_columns
from sheetgen.analyses.section import Check, Section, publish, sheet, steps
from sheetgen.analyses.study import Contribution, Headline
from sheetgen.live.formula.functions import COUNTA, IF, ISNUMBER, MAX, SUM
from sheetgen.live.workbook.spec import Highlight, Look, Part, Series
from sheetgen.live.workbook.tables import (
    Column,
    caption,
    count,
    line,
    result,
    small_print,
    total,
    working,
)
from sheetgen.locales import t
from sheetgen.statistics.diagnosis import dominance_lowers
from sheetgen.statistics.readings import rounded, sentence


def contribute(study: ItemStudy) -> Contribution:
    fleiss = study.fleiss
    observed = share_in_words(fleiss.observed, "summary.observed_reading")
    shares = Series(t("fleiss.share"), study.categories.names.whole(), fleiss.p_j.whole())
    words = sentence("summary.dominance", percent=rounded(100 * MAX(fleiss.p_j.whole()), 0))
    dominance = IF(dominance_lowers(fleiss, study.kappa_bands), words, "")
    return Contribution(
        sections=[fleiss_section(study), counts_section(study)],
        headlines=[
            Headline("percent_agreement", fleiss.compared.ref, fleiss.observed, observed),
            Headline("fleiss_kappa", fleiss.compared.ref, fleiss.kappa, fleiss.reading.ref),
        ],
        summary=[small_print(t("summary.scale")), line(IF(ISNUMBER(fleiss.kappa), dominance, ""))],
        charts=[column_chart("summary.chart.shares", t("labels.label"), study.label, [shares])],
    )


def fleiss_section(study: ItemStudy) -> Section:
    fleiss, kappa = study.fleiss, study.fleiss.kappa
    cells = {
        "labelled": count(fleiss.labelled),
        "compared": count(fleiss.compared),
        "unanimous": working(fleiss.unanimous),
        "observed": result(fleiss.observed, named="percent_agreement"),
        "chance": working(fleiss.chance),
        "kappa": result(kappa, named="fleiss_kappa"),
    }
    parts: list[Part] = [
        caption(t("fleiss.between")),
        steps("fleiss", cells, fleiss.reading),
        by_label(study.categories, {t("fleiss.share"): working(fleiss.p_j)}),
        small_print(t("fleiss.share_how")),
    ]
    figures = publish(fleiss.observed, fleiss.unanimous, kappa, why=fleiss.reading)
    if (pairing := study.with_gold) and study.has("fleiss"):
        each = pairing.fleiss
        parts += [
            caption(t("fleiss.with_gold")),
            kappa_table(pairing, each),
            small_print(t("fleiss.with_gold_how")),
            shares_table(study, pairing, each.shares, t("fleiss.pooled_shares")),
        ]
        figures += publish(each.kappa, why=each.reading, of=pairing.gold)
    return Section(sheet("fleiss", parts), figures)


def counts_section(study: ItemStudy) -> Section:
    """Fleiss' table of items and labels."""
    fleiss, item = study.fleiss, study.item
    columns = []
    given = SUM(fleiss.n_ij.whole())
    if study.votes:
        cells = count(fleiss.n_ij, Highlight(Look.MUTED, fleiss.n_ij.eq(0)))
        columns.append(label_columns(study.count_heading, cells, study.label))
        given = COUNTA(study.votes.cells.whole())
    columns += [
        Column(t("counts.n_i"), total(fleiss.n_i)),
        Column(t("counts.p_i"), working(fleiss.p_i)),
    ]
    checks = [Check("items", SUM(fleiss.n_i.over(item)) - given)]
    return Section(study.items.sheet("counts", columns), (), checks)
