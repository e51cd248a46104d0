"""Native charts, which follow their cells."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from xlsxwriter import Workbook
from xlsxwriter.chart import Chart as Drawing

from sheetgen.live.formula.expression import Source, free_axes, union
from sheetgen.live.formula.printer import Printer
from sheetgen.live.workbook import theme
from sheetgen.live.workbook.plan import Plan
from sheetgen.live.workbook.spec import Chart, Ruler, Series

_FONT = {"size": 10, "color": theme.INK}
_TYPES = {
    "columns": {"type": "column"},
    "curves": {"type": "scatter", "subtype": "straight"},
}
_WIDEST_COLUMN = 100  # pixels
_DASHES = ["solid", "dash", "round_dot"]  # for when the colours have all been used


def draw(chart: Chart, book: Workbook, plan: Plan) -> Drawing:
    for series in chart.series:
        for source in (series.name, series.x, series.y):
            if isinstance(source, Source):
                _lend(source, book, plan)
    drawing = book.add_chart(_TYPES[chart.kind])
    plotted = [(s.mark, ranges) for s in chart.series for ranges in _ranges(s, plan.printer)]
    number, gap = -1, _gap(chart, 1 if chart.overlaid else len(plotted), plan.printer)
    for mark, ranges in plotted:
        number += mark in ("curve", "dots")
        drawing.add_series(ranges | _marks(chart, mark, number, gap))
    drawing.set_title({"name": chart.title, "name_font": _FONT | {"size": 12, "bold": True}})
    across = _numbers(chart.x) if chart.kind == "curves" else {}
    drawing.set_x_axis(_axis(chart.x) | across | {"label_position": "low"})
    drawing.set_y_axis(_axis(chart.y) | _numbers(chart.y) | {"label_position": "low"})
    spots = [position for position, (mark, _) in enumerate(plotted) if mark == "spot"]
    legend = {"position": "bottom", "font": _FONT, "none": len(plotted) == 1}
    # A lone spot is named. Several would only repeat the colours of their curves.
    drawing.set_legend(legend | {"delete_series": spots if len(spots) > 1 else []})
    drawing.set_chartarea({"border": {"color": theme.RULE}})
    drawing.set_size({"width": chart.width, "height": chart.height})
    return drawing


def _lend(source: Source, book: Workbook, plan: Plan) -> None:
    """XlsxWriter fills a chart's cache, which previews draw from, with the cells that it has."""
    axes = free_axes(source.dims)
    sheet = book.get_worksheet_by_name(plan.printer.place_of(source.ref.block).sheet)
    rows, columns = plan.printer.positions(source.ref, axes)
    values = plan.evaluator.values(source, union([axes, source.dims]))
    cells = (part.ravel().tolist() for part in np.broadcast_arrays(rows - 1, columns - 1, values))
    for row, column, value in zip(*cells, strict=True):
        if isinstance(value, float):
            sheet.write_number(row, column, value)
        else:
            sheet.write_string(row, column, value or "")


def _ranges(series: Series, printer: Printer) -> Iterator[dict[str, Any]]:
    parts = (series.name, series.x, series.y)
    axes = free_axes(union(part.dims for part in parts if isinstance(part, Source)))

    def formulas(source: Source) -> list[str]:
        return [f"={area.anchored()}" for area in printer.areas(source, axes)]

    for number, (x, y) in enumerate(zip(formulas(series.x), formulas(series.y), strict=True)):
        name = series.name if isinstance(series.name, str) else formulas(series.name)[number]
        ranges: dict[str, Any] = {"name": name, "categories": x, "values": y}
        if series.below and series.above:
            ranges["y_error_bars"] = {
                "type": "custom",
                "minus_values": formulas(series.below)[number],
                "plus_values": formulas(series.above)[number],
                "line": {"color": theme.INK, "width": 1.25},
            }
        yield ranges


def _gap(chart: Chart, series: int, printer: Printer) -> int:
    """Between columns, in hundredths of one. A lone column would otherwise fill half the chart."""
    x = chart.series[0].x
    cells = printer.areas(x, free_axes(x.dims))[0]
    room = chart.width / (len(cells.rows) * len(cells.columns))
    return min(max(round(100 * (room / _WIDEST_COLUMN - series)), 80), 500)  # Excel's limit


def _marks(chart: Chart, mark: str, number: int, gap: int) -> dict[str, Any]:
    """`number` counts the series that take a colour of their own."""
    turn, colour = number // len(theme.SERIES), theme.SERIES[number % len(theme.SERIES)]
    paint = {"fill": {"color": colour}, "border": {"color": colour}}
    if chart.kind == "columns":
        return {**paint, "gap": gap, "overlap": 100 * chart.overlaid}
    if mark in ("spot", "dots"):
        size = 11 if mark == "spot" else 5
        return {"line": {"none": True}, "marker": {"type": "circle", "size": size, **paint}}
    if mark == "guide":
        return {"line": {"color": theme.GREY, "width": 1, "dash_type": "dash"}}
    return {"line": {"color": colour, "width": 2.25, "dash_type": _DASHES[turn % len(_DASHES)]}}


def _numbers(ruler: Ruler) -> dict[str, Any]:
    gridlines = {"visible": True, "line": {"color": theme.RULE}}
    return {"num_format": ruler.number, "major_unit": ruler.step, "major_gridlines": gridlines}


def _axis(ruler: Ruler) -> dict[str, Any]:
    return {
        "name": ruler.title,
        "name_font": _FONT | {"bold": False},
        "num_font": _FONT,
        "line": {"color": theme.GREY},
        "min": ruler.low,
        "max": ruler.high,
    }
