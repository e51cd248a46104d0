"""The coefficients with their intervals, and what the intervals rest on."""

from collections.abc import Iterator, Sequence

from sheetgen.analyses.agreement.estimates import coefficients_of, conger_of, shares_of, terms_of
from sheetgen.analyses.agreement.pair_tables import item_terms
from sheetgen.analyses.agreement.study import AgreementStudy, ItemStudy, Pairing
from sheetgen.analyses.charts import BELOW_CHANCE, column_chart
from sheetgen.analyses.inputs import bands_parts, by_label, confidence_parts
from sheetgen.analyses.section import Section, code_column, publish, sheet, value_rows
from sheetgen.analyses.study import Contribution
from sheetgen.live.formula.expression import Block, Source, given, let
from sheetgen.live.formula.functions import ISTEXT
from sheetgen.live.workbook.spec import Chart, Grid, Number, Part, Published, Series
from sheetgen.live.workbook.tables import (
    Column,
    caption,
    count,
    name,
    note,
    result,
    small_print,
    table,
    working,
)
from sheetgen.locales import t
from sheetgen.statistics.coefficients import Coefficients, ItemTerms
from sheetgen.statistics.undefined import Guard, unless
from sheetgen.statistics.weighted_kappa import WeightedKappa, Weights

_Steps = Coefficients | WeightedKappa


def contribute(study: AgreementStudy) -> Contribution:
    level = let("confidence_level", study.confidence.level)
    parts: list[Part] = []
    figures, workings, bars, chart = publish(level), _conger(study), list[Part](), None
    if rows := coefficients_of(study):
        names = given("names", [t(f"terms.{row.name}") for row in rows.rows], rows.axis)
        chart, bars = _chart(rows, names)
        columns = [Column(t("terms.coefficient"), name(names)), *step_columns(rows, rows.value)]
        parts += [
            caption(t("summary.between")),
            table(rows.axis, columns),
            small_print(t("coefficients.items")),
            chart,
        ]
        figures += row_figures(rows)

    powers = [0] if study.scale == "nominal" else [0, 1, 2]
    for weights in (Weights(study.categories, power) for power in powers if study.pairings):
        title = t(f"terms.{weights.name}")
        workings += [caption(t("workings.weights", name=title)), _weights(study, weights)]
        for pairing in study.pairings:
            kappa = WeightedKappa(pairing.cohen, weights, study.confidence, pairing.bands)
            key = "coefficients.with_gold" if pairing.gold else "coefficients.pairs"
            columns = [
                Column(pairing.title, name(pairing.names)),
                *step_columns(kappa, kappa.kappa),
            ]
            parts += [caption(t(key, name=title)), table(pairing.axis, columns)]
            workings += _mean_weights(study, pairing, kappa)
            own, new = _figures(kappa, kappa.kappa), weights.name != pairing.cohen.kappa.name
            figures += _publish(weights.name, own, kappa.reading, *pairing.gold, new=new)

    shown = value_rows({"confidence.level": working(level, Number.PERCENT)})
    left_out = isinstance(study, ItemStudy) and study.notes(
        no_conger=shares_of(study) and not conger_of(study)
    )
    return _terms(study) + Contribution(
        sections=[Section(sheet("coefficients", [shown, *parts]), figures) if parts else None],
        charts=[chart],
        workings=[*workings, *bars],
        settings=[*bands_parts(study.standards.alpha_bands), *confidence_parts(study.confidence)],
        notes=left_out or (),
    )


def step_columns(steps: _Steps, value: Block) -> list[Column]:
    low, high = steps.interval
    return [
        Column(t("terms.items"), count(steps.n)),
        Column(t("terms.observed"), working(steps.observed)),
        Column(t("terms.chance"), working(steps.chance)),
        Column(t("terms.value"), result(value)),
        Column(t("terms.se"), working(steps.se)),
        Column(t("terms.low"), result(low)),
        Column(t("terms.high"), result(high)),
        Column(t("terms.reading"), note(steps.reading)),
    ]


def row_figures(rows: Coefficients) -> Iterator[Published]:
    for k, row in enumerate(rows.rows):
        cells = [block.at(rows.axis, k) for block in _figures(rows, rows.value)]
        yield from _publish(row.name, cells, rows.reading.at(rows.axis, k), new=not row.known)


def _figures(steps: _Steps, value: Block) -> list[Block]:
    return [value, steps.n, steps.se, *steps.interval]


def _publish(
    name: str, cells: Sequence[Source], why: Source, *of: str, new: bool
) -> list[Published]:
    """Unless the coefficient is `new`, the sheet that first works it out reports its value."""
    each = zip(("", "_n", "_se", "_low", "_high"), cells, strict=True)
    return [Published(name + ending, cell, why, of) for ending, cell in each if ending or new]


def _chart(rows: Coefficients, names: Block) -> tuple[Chart, list[Part]]:
    """Columns, not points: Excel would draw the point of an undefined coefficient at 0."""
    low, high = rows.interval
    no_interval, title = Guard(ISTEXT(rows.se), "no_interval"), t("terms.coefficient")
    below = let("below", unless(rows.value - low, no_interval))
    above = let("above", unless(high - rows.value, no_interval))
    x, y = names.whole(), rows.value.whole()
    series = Series(t("terms.value"), x, y, below.whole(), above.whole())
    columns = [
        Column(title, name(names.ref)),
        Column(t("workings.below"), working(below)),
        Column(t("workings.above"), working(above)),
    ]
    chart = column_chart("coefficients.chart", title, rows.axis, [series], BELOW_CHANCE)
    return chart, [caption(t("workings.bars")), table(rows.axis, columns)]


def _terms(study: AgreementStudy) -> Contribution:
    terms, conger = terms_of(study), conger_of(study)
    blocks = {"agreement": terms.agreement, "chance": terms.own_chance} if terms else {}
    if isinstance(terms, ItemTerms):
        blocks["weight"] = terms.weight
    return item_terms(study, blocks | ({"conger": conger.shift} if conger else {}))


def _conger(study: AgreementStudy) -> list[Part]:
    if not ((conger := conger_of(study)) and isinstance(study, ItemStudy) and study.votes):
        return []
    columns = [
        Column(t("labels.label"), name(conger.heading.names)),
        code_column(conger.heading.codes),
        Column(t("workings.conger.sum"), working(conger.sums)),
        Column(study.votes.header.ref, working(conger.influence), study.annotator),
    ]
    return [
        caption(t("terms.conger_kappa")),
        value_rows({"workings.conger.pairs": count(conger.pairs)}),
        by_label(study.categories, {t("workings.conger.sum"): working(conger.sums_across)}),
        table(study.label, columns),
        small_print(t("workings.conger.how")),
    ]


def _weights(study: AgreementStudy, weights: Weights) -> Grid:
    names, row, column = study.categories.names, study.label, study.categories.twin
    ranks = [count(weights.column_ranks)]
    columns = [
        Column(t("labels.label"), name(names.ref)),
        Column(t("alpha.rank"), count(weights.row_ranks)),
        Column(names.at(row, column), working(weights.weights), column, above=ranks),
    ]
    return table(row, columns)


def _mean_weights(study: AgreementStudy, pairing: Pairing, kappa: WeightedKappa) -> list[Grid]:
    names, row, column = study.categories.names, study.label, study.categories.twin
    by_row = Column(pairing.names, working(kappa.by_row), pairing.axis)
    by_column = Column(names.at(row, column), working(kappa.by_column), column)
    return [
        table(row, [Column(t("workings.by_row"), name(names.ref)), by_row]),
        table(pairing.axis, [Column(t("workings.by_column"), name(pairing.names)), by_column]),
    ]
