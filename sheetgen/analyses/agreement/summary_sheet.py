"""The headline figures of an agreement workbook."""

from collections.abc import Sequence

from sheetgen.analyses import size
from sheetgen.analyses.agreement.flags import flag_columns
from sheetgen.analyses.agreement.study import AgreementStudy, ItemStudy, Pairing
from sheetgen.analyses.charts import BELOW_CHANCE, column_chart
from sheetgen.analyses.study import Contribution, Headline, Study
from sheetgen.live.formula.expression import Expr, Source, let
from sheetgen.live.formula.functions import COUNT
from sheetgen.live.workbook.spec import Chart, Grid, Part, Series
from sheetgen.live.workbook.tables import Column, caption, count, listing, name, note, table
from sheetgen.locales import t
from sheetgen.statistics.flags import Flags
from sheetgen.statistics.readings import rounded, sentence
from sheetgen.statistics.undefined import Measure, explain


def summary_parts(study: AgreementStudy, found: Contribution) -> list[Part | None]:
    """All the figures on the first screen, then a chart."""
    parts: list[Part | None] = []
    rows = [row for row in found.headlines if study.metrics[row.name].headline]
    chart = None
    if isinstance(study, ItemStudy):
        shown = flag_columns(study)
        if study.gold:
            parts, chart = _against_gold(study, shown.flags if shown else None)
        elif shown and not study.has("fleiss"):
            rows.insert(0, _mean(shown.flags, "summary.observed_reading"))
        if study.judges:
            from sheetgen.analyses.agreement import judges

            parts[:0] = judges.summary(study)
    if rows and "several" in study.facts:
        parts += [caption(t("summary.between")), headline_table(study, rows)]
    if found.summary or (rows and "several" in study.facts):
        chart = chart or next(filter(None, reversed(found.charts)), None)
    return [*parts, *found.summary, chart]


def _against_gold(study: ItemStudy, flags: Flags | None) -> tuple[list[Part | None], Chart | None]:
    """Accuracy of all labels, then of each annotator with their kappas."""
    parts: list[Part | None] = []
    row, chart, key = None, None, "summary.accuracy_reading"
    if flags:
        row = _mean(flags, key)
    elif (pooled := study.pooled) and study.has("contingency"):
        row = Headline(
            "accuracy", pooled.total.ref, pooled.accuracy, share_in_words(pooled.accuracy, key)
        )
    if row:
        parts.append(
            headline_table(study, [row._replace(title=t("summary.pooled_accuracy"))], "accuracy")
        )
    listed = size.lists_annotators(study.annotator.size) and (flags or study.has("contingency"))
    if study.with_gold and listed:
        grid, chart = _annotators(study, study.with_gold, flags)
        parts.append(grid)
    return [caption(t("summary.against_gold")), *parts] if parts else [], chart


def _annotators(study: ItemStudy, pairing: Pairing, flags: Flags | None) -> tuple[Grid, Chart]:
    axis = study.annotator
    figures: dict[str, Source] = {}
    items: Expr
    if study.has("contingency"):
        figures["accuracy"], items = pairing.tables.accuracy, pairing.tables.total.ref
        reading: Expr = pairing.tables.accuracy.why.ref
    elif flags:
        figures["accuracy"], items = flags.mean, COUNT(flags.flags.over(study.item))
        reading = explain(*flags.mean.guards)
    if study.has("fleiss"):
        figures["fleiss_kappa"], reading = pairing.fleiss.kappa, pairing.fleiss.reading.ref
    if study.has("cohen"):
        figures["cohen_kappa"], reading = pairing.cohen.kappa, pairing.cohen.reading.ref

    names = let("annotators", pairing.names)
    copies = {key: let(key, figure) for key, figure in figures.items()}
    columns = [
        Column(t("terms.annotator"), name(names)),
        Column(t("terms.items"), count(items)),
        *(Column(t(f"terms.{key}"), study.cell(key, copy)) for key, copy in copies.items()),
        Column(t(f"summary.reading_of.{[*figures][-1]}"), note(reading)),
    ]
    series = [Series(t(f"terms.{key}"), names.whole(), c.whole()) for key, c in copies.items()]
    low = BELOW_CHANCE if len(series) > 1 else 0
    chart = column_chart("summary.chart.annotators", t("terms.annotator"), axis, series, low)
    return table(axis, columns), chart


def _mean(flags: Flags, key: str) -> Headline:
    mean = flags.pooled
    return Headline(mean.name, COUNT(flags.flags.whole()), mean, share_in_words(mean, key))


def share_in_words(share: Measure, key: str) -> Expr:
    words = sentence(key, percent=rounded(100 * share, 0))
    return explain(*share.guards, otherwise=words)


def headline_table(
    study: Study,
    rows: Sequence[Headline],
    named: str | None = None,
    titles: Sequence[str] = ("terms.n", "terms.value"),
) -> Grid:
    cells = [
        [name(title or t(f"terms.{key}")), count(n), study.cell(key, value.ref, named), note(words)]
        for key, n, value, words, title in rows
    ]
    return listing([*map(t, ["terms.figure", *titles, "terms.reading"])], cells)
