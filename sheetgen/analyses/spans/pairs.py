"""Exact and lenient F1 of each pair of annotators, and their means."""

from sheetgen.analyses.agreement.summary_sheet import share_in_words
from sheetgen.analyses.charts import column_chart
from sheetgen.analyses.section import Section, publish, sheet
from sheetgen.analyses.spans import score_sheets
from sheetgen.analyses.spans.study import SpanStudy
from sheetgen.analyses.study import Contribution, Headline
from sheetgen.live.formula.expression import Words, let
from sheetgen.live.formula.functions import COUNT
from sheetgen.live.workbook.spec import Part, Series
from sheetgen.live.workbook.tables import Column, caption, name, result, table, working
from sheetgen.locales import t
from sheetgen.statistics.spans import mean_of_pairs


def contribute(study: SpanStudy) -> Contribution:
    pairing, label = study.pairs, study.types.axis
    assert pairing
    pair = pairing.axis
    overall = [scores.f1 for scores in score_sheets.pooled(pairing) if scores]
    means = [mean_of_pairs(f1, pair) for f1 in overall]
    # A range for each type, which the tables of the pairs do not make.
    copies = [let(x.f1.name, x.f1.ref) for x in score_sheets.by_type(pairing) if x]
    type_means = [mean_of_pairs(f1, pair) for f1 in copies]
    types = let("types", study.types.names)
    columns = [Column(t("spans.type"), name(types), below=[name(t("spans.all_types"))])]
    for mean, overall_mean in zip(type_means, means, strict=True):
        title = t(f"spans.pairs.mean.{mean.name}")
        columns.append(Column(title, result(mean), below=[result(overall_mean)]))
    for copy, f1 in zip(copies, overall, strict=True):
        heading = Words(t(f"spans.short.{copy.name}") + " ") & pairing.names
        columns.append(Column(heading, working(copy), pair, below=[working(f1.ref)]))
    parts: list[Part] = [
        caption(t("spans.all_types")),
        score_sheets.pooled_grid(pairing),
        caption(t("spans.pairs.means")),
        table(label, columns),
        score_sheets.types_grid(pairing),
    ]
    figures = [*publish(*means), *score_sheets.figures(pairing), *publish(*type_means)]
    headlines = []
    for mean, f1 in zip(means, overall, strict=True):
        words = share_in_words(mean, f"spans.reading.{mean.name}")
        headlines.append(Headline(mean.name, COUNT(f1.whole()), mean, words))
    series = [Series(t(f"spans.short.{x.name}"), types.whole(), x.whole()) for x in type_means]
    return Contribution(
        sections=[Section(sheet("spans.pairs", parts), figures)],
        headlines=headlines,
        charts=[column_chart("spans.pairs.chart", t("spans.type"), label, series)],
    )
