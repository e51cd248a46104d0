"""Bland and Altman's bias and limits of agreement, for each pair of instruments, and their plot."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct

from sheetgen.analyses import size
from sheetgen.analyses.agreement.study import ItemStudy
from sheetgen.analyses.section import Section, publish, sheet
from sheetgen.analyses.study import Contribution, shared
from sheetgen.live.formula.expression import (
    Axis,
    Block,
    Cases,
    Expr,
    Ref,
    Source,
    firm,
    index,
    let,
    numbered,
)
from sheetgen.live.formula.functions import IF, ISNUMBER, SUM
from sheetgen.live.workbook.spec import (
    Beside,
    Cell,
    Chart,
    Grid,
    Number,
    Part,
    Role,
    Row,
    Ruler,
    Series,
)
from sheetgen.live.workbook.tables import Column, count, line, name, note, result, table, working
from sheetgen.locales import t
from sheetgen.statistics.axes import Pairs
from sheetgen.statistics.limits import AgreementLimits, Plot
from sheetgen.statistics.readings import p_in_words, sentence
from sheetgen.statistics.undefined import explain
from sheetgen.statistics.wilson import Interval


class _Compared(Struct, frozen=True):
    """The annotators two by two, or each with the gold."""

    axis: Axis
    first: Source  # their headers
    second: Source
    limits: AgreementLimits
    clear: Block  # 1 where the bias is clear

    @property
    def names(self) -> Expr:
        return self.first & " − " & self.second

    @property
    def verdict(self) -> Expr:
        names = {"first": self.first, "second": self.second}
        bias = self.limits.bias.value
        is_higher = firm(bias > 0)  # told only where it is clear
        way = IF(is_higher, sentence("limits.higher", **names), sentence("limits.lower", **names))
        return explain(
            *bias.guards, otherwise=IF(self.clear.eq(1), way, sentence("limits.unclear"))
        )


@shared
def _pairs(study: ItemStudy) -> list[_Compared]:
    assert study.panel and study.votes
    names, votes, who = study.panel.annotators, study.votes, study.annotator
    pairs = Pairs(who) if who.size > 1 and size.pairs_annotators(who.size) else None
    columns = (pairs.axis.size if pairs else 0) + who.size * bool(study.gold)
    if not size.has_differences(study.item.size, columns):
        return []

    def compared(axis: Axis, headers: Sequence[Source], cells: Sequence[Source]) -> _Compared:
        limits = AgreementLimits(cells[0], cells[1], study.item, study.confidence)
        clear = let("clear", IF(limits.n < 2, 0, IF(limits.is_clear, 1, 0)))
        return _Compared(axis, headers[0], headers[1], limits, clear)

    found = []
    if study.gold and study.data.gold:
        axis = Axis("pair", who.size, [{"of": [one, study.data.gold.header]} for one in names])
        header, cells = (source.at(who, axis) for source in (votes.header, votes.cells))
        found.append(compared(axis, [header, study.gold.header], [cells, study.gold.cells]))
    if pairs:
        found.append(compared(pairs.axis, pairs.both(votes.header), pairs.both(votes.cells)))
    return found


def contribute(study: ItemStudy) -> Contribution:
    if not (groups := _pairs(study)):
        return Contribution(notes=study.notes(no_limits=True))
    parts: list[Part] = []
    figures = []
    for pairs in groups:
        limits = pairs.limits
        parts += _results(pairs)
        figures += publish(*limits.bias, limits.n, limits.total, limits.p, why=limits.p.why)
        figures += publish(*limits.lower, *limits.upper, why=limits.p.why)
    every = [(pairs, k) for pairs in groups for k in range(pairs.axis.size)]
    plotted = every[: size.summarised_pairs(len(every))]
    rows = numbered("rows", study.item)
    charts, workings = _plots(study, rows, plotted)
    differences = [
        study.items.copy(),
        Column(t("item_terms.number"), count(rows)),
        *(Column(p.names, working(p.limits.differences), p.axis) for p in groups),
    ]
    clear = SUM(*(pairs.clear.whole() for pairs in groups))
    beside = Beside([table(study.item, differences, long=True)], workings)
    return Contribution(
        sections=[
            Section(sheet("limits", [*parts, *charts]), figures),
            Section(sheet("limits.differences", [beside], Role.WORKING)),
        ],
        summary=[
            line(IF(clear > 0, sentence("limits.warning"), sentence("limits.title")), Role.CAPTION),
            *_summary(study, are_few=len(plotted) == len(every)),
        ],
        charts=charts if len(every) == 1 and not study.data.categorical else (),
    )


def _bounded(figure: Interval) -> list[Column]:
    titles = (figure.value.name, "low", "high")
    cells = (result(figure.value), working(figure.low), working(figure.high))
    return [Column(t(f"terms.{key}"), cell) for key, cell in zip(titles, cells, strict=True)]


def _results(pairs: _Compared) -> list[Grid]:
    limits, pair = pairs.limits, Column(t("terms.pair"), name(pairs.names))
    bias = [
        *_bounded(limits.bias),
        Column(t("terms.p"), result(limits.p, Number.PROBABILITY)),
        Column(t("terms.items"), count(limits.n)),
        Column(t("terms.out_of"), count(limits.total)),
        Column(t("limits.clear"), count(pairs.clear)),
        Column(t("terms.reading"), note(pairs.verdict)),
    ]
    spread = [Column(t("limits.sd"), working(limits.sd)), Column(t("limits.t"), working(limits.t))]
    why = Column(t("terms.remark"), note(limits.p.why))
    return [
        table(pairs.axis, [pair, *bias]),
        table(pairs.axis, [pair, *_bounded(limits.lower), *_bounded(limits.upper), *spread, why]),
    ]


def _summary(study: ItemStudy, *, are_few: bool) -> Iterator[Grid]:
    """A row for each pair, or one sentence for them all."""
    for pairs in _pairs(study):
        limits = pairs.limits
        if not are_few:
            yield line(_how_many(pairs))
            continue
        ends = {"lower": limits.lower.value, "upper": limits.upper.value}
        fields = {key: study.amount(end) for key, end in ends.items()}
        spread = sentence("limits.spread", **fields)
        some = IF(
            limits.n < limits.total, sentence("limits.some", n=limits.n, total=limits.total), ""
        )
        columns = [
            Column(t("terms.pair"), name(pairs.names)),
            Column(t("terms.n"), count(limits.n.ref)),
            Column(t("terms.bias"), result(limits.bias.value.ref)),
            Column(t("terms.reading"), note(pairs.verdict & IF(limits.n < 2, "", spread & some))),
        ]
        yield table(pairs.axis, columns)


def _how_many(pairs: _Compared) -> Expr:
    return sentence("limits.many", clear=SUM(pairs.clear.whole()), pairs=pairs.axis.size)


def _plots(
    study: ItemStudy, rows: Block, plotted: list[tuple[_Compared, int]]
) -> tuple[list[Chart], list[Part]]:
    """The charts, and the cells that they follow."""
    dot, end = Axis("dot", size.charted_dots(study.item.size)), Axis("end", 2)
    drawn = index(np.linspace(0, study.item.size - 1, dot.size).round(), dot)
    charts: list[Chart] = []
    dots: list[Column] = []
    lines: list[Part] = []
    for pairs, k in plotted:

        def own(cells: Source, axis: Axis = pairs.axis, k: int = k) -> Ref:
            return cells.at(axis, k) if axis in cells.dims else cells.ref

        limits = pairs.limits
        columns = [own(c) for c in (limits.first, limits.second, limits.differences)]
        plot = Plot(rows, columns, [column.at(study.item, drawn) for column in columns])
        title = let("pair", own(pairs.first) & " − " & own(pairs.second))
        dots += [
            Column(sentence(f"limits.differences.{key}", pair=title), working(cells))
            for key, cells in (("x", plot.x), ("y", plot.y))
        ]
        ends = let("ends", Cases(end, plot.ends))
        levels = {
            (figure := interval.value).name: let(figure.name, own(figure), end)
            for interval in (limits.bias, limits.lower, limits.upper)
        }
        shown = [Column(t(f"terms.{key}"), working(cells)) for key, cells in levels.items()]
        stand_in = [
            name(t("limits.differences.last")),
            count(plot.row),
            working(plot.last_x),
            working(plot.last_y),
        ]
        lines += [
            Grid([Row([name(title)]), Row(stand_in)]),
            table(end, [Column(t("limits.chart.x"), working(ends)), *shown]),
        ]
        series = [Series(title, plot.x.whole(), plot.y.whole(), mark="dots")]
        series += [
            Series(
                t(f"terms.{key}"),
                ends.whole(),
                y.whole(),
                mark="curve" if key == "bias" else "guide",
            )
            for key, y in levels.items()
        ]
        key = "title" if dot.size == study.item.size else "sampled"
        x, y = (Ruler(t(f"limits.chart.{axis}"), number="General") for axis in "xy")
        texts = t(f"limits.chart.{key}", n=dot.size), t("limits.chart.alt")
        charts.append(Chart("curves", *texts, x, y, series, 720, 380))
    return charts, [Beside([table(dot, dots)], lines)]


def paragraphs(study: ItemStudy) -> Iterator[Grid]:
    groups = _pairs(study)
    total = sum(pairs.axis.size for pairs in groups)
    for pairs in groups:
        if size.summarised_pairs(total) < total:
            yield line(_how_many(pairs), Role.NAME)
            continue
        limits, amount = pairs.limits, study.amount
        fields = {
            f.value.name: amount(f.value) & study.confidence.in_words(f.low, f.high, amount)
            for f in (limits.bias, limits.lower, limits.upper)
        }
        p = IF(ISNUMBER(limits.p), ", " & p_in_words(limits.p), "")
        text = sentence(
            "limits.methods", pair=pairs.names, n=limits.n, total=limits.total, p=p, **fields
        )
        yield Grid([Row([Cell(IF(limits.n < 2, "", text), Role.NAME)], pairs.axis)])
