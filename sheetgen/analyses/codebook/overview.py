"""The table that a paper prints, with a row for each variable, and its chart."""

from collections.abc import Sequence

from msgspec.structs import replace

from sheetgen.analyses.catalogue import KAPPAS, variable_row
from sheetgen.analyses.charts import BELOW_CHANCE, column_chart
from sheetgen.analyses.codebook.chapter import Chapter
from sheetgen.analyses.common import Standards
from sheetgen.live.formula.expression import Axis, Block, Cases, Words, free_axes, given, let
from sheetgen.live.formula.functions import AND, IF, ISNUMBER, N
from sheetgen.live.workbook.spec import (
    Cell,
    Chart,
    Highlight,
    Look,
    Number,
    Part,
    Published,
    Role,
    Series,
)
from sheetgen.live.workbook.tables import (
    Column,
    caption,
    count,
    label,
    line,
    name,
    note,
    result,
    small_print,
    table,
    working,
)
from sheetgen.locales import t
from sheetgen.statistics.readings import rounded, sentence

_NONE = Words("–")
_MARK, _WIDEST = 28, 1080  # pixels, which a small screen shows


class Overview:
    def __init__(self, chapters: Sequence[Chapter], standards: Standards) -> None:
        self._chapters, self._standards = chapters, standards
        variables = [chapter.scope.variable for chapter in chapters]
        self.axis = Axis("variable", len(chapters), [{"label": one} for one in variables])
        self.names = given("variables", variables, self.axis)
        self._rows = [variable_row(_overall(chapter.figures)) for chapter in chapters]
        self._alpha, self._low, self._high = map(self._column, ("alpha", "low", "high"))
        bands = standards.alpha_bands
        is_weak = bands.level(self._alpha) < bands.starts.at(bands.axis, bands.axis.size - 1)
        self._mark = let("weak", IF(ISNUMBER(self._alpha), IF(is_weak, Words("▼"), ""), ""))
        self._chart, self.workings = self._bars()

    def _column(self, key: str) -> Block:
        cells = [row[key].block if key in row else _NONE for row in self._rows]
        return let(key, Cases(self.axis, [x.ref if isinstance(x, Block) else x for x in cells]))

    def summary(self) -> list[Part]:
        chapters, weak = self._chapters, Highlight(Look.DIFFERS, self._mark.ne(""))
        titles = given("titles", [chapter.title for chapter in chapters], self.axis)
        links = Cell(titles, Role.LINK, sheets=[chapter.results.name for chapter in chapters])
        readings = [
            IF(
                chapter.faults > 0,
                sentence("codebook.faulty"),
                (row.get("low") and row["low"].why) or "",
            )
            for chapter, row in zip(chapters, self._rows, strict=True)
        ]
        columns = [
            Column(t("codebook.title.variable"), links),
            Column(t("terms.n"), count(self._column("n"))),
            Column(t("codebook.title.observed"), working(self._column("observed"), Number.PERCENT)),
            Column(t("codebook.title.alpha"), replace(result(self._alpha), highlights=[weak])),
            Column(t("codebook.title.low"), working(self._low)),
            Column(t("codebook.title.high"), working(self._high)),
            *(
                Column(t(f"terms.{key}"), working(self._column(key)))
                for key in KAPPAS
                if any(key in row for row in self._rows)
            ),
            Column("", replace(label(self._mark, weak), width=_MARK)),
            Column(t("sets.reading"), note(Cases(self.axis, readings))),
        ]
        level = rounded(100 * self._standards.confidence.level, 0)
        how = line(sentence("codebook.bounds", level=level), Role.SMALL_PRINT)
        return [table(self.axis, columns), how, small_print(t("codebook.how")), self._chart]

    def _bars(self) -> tuple[Chart, list[Part]]:
        """Two series, of which each variable is in one, so that the weak have their own colour."""
        series, columns = [], [Column(t("codebook.title.variable"), name(self.names))]
        alpha, low, high = self._alpha, self._low, self._high
        for key, is_own in {"reliable": self._mark.eq(""), "weak": self._mark.ne("")}.items():
            title, has_bars = t(f"codebook.chart.{key}"), AND(is_own, ISNUMBER(low))
            value = let(key, IF(is_own, N(alpha), 0))
            below, above = (let(key, IF(has_bars, x, 0)) for x in (alpha - low, high - alpha))
            x, y = self.names.whole(), value.whole()
            series.append(Series(title, x, y, below.whole(), above.whole()))
            titles = (title, t("workings.below"), t("workings.above"))
            columns += map(Column, titles, map(working, (value, below, above)))
        across = t("codebook.title.variable")
        chart = column_chart("codebook.chart", across, self.axis, series, BELOW_CHANCE)
        chart = replace(chart, width=min(chart.width, _WIDEST), overlaid=True)
        return chart, [caption(chart.title), table(self.axis, columns)]


def _overall(figures: Sequence[Published]) -> dict[str, Published]:
    """Those of all the annotators. Where they are two, that is the figure of their pair."""
    found = {}
    for figure in (figure for figure in figures if not figure.of):
        axes = free_axes(figure.block.dims)
        if not axes:
            found[figure.name] = figure
        elif [(axis.name, axis.size) for axis in axes] == [("pair", 1)]:
            found.setdefault(figure.name, replace(figure, block=figure.block.at(axes[0], 0)))
    return found
