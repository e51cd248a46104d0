"""Which types two raters give to the same extent."""

from sheetgen.analyses import size
from sheetgen.analyses.contingency import shaded
from sheetgen.analyses.section import Section, sheet
from sheetgen.analyses.spans.study import SpanPairing, SpanStudy
from sheetgen.analyses.study import Contribution
from sheetgen.live.formula.expression import let
from sheetgen.live.formula.functions import COUNTIFS, SUM
from sheetgen.live.workbook.spec import Cell, Grid, Role, Row
from sheetgen.live.workbook.tables import count, heading, name, total
from sheetgen.locales import t
from sheetgen.statistics.readings import sentence


def contribute(study: SpanStudy) -> Contribution:
    pairs = sum(pairing.axis.size for pairing in study.pairings)
    if not size.has_tables(pairs, study.types.axis.size):
        return Contribution(notes=[t("spans.confusions.left_out")])
    page = sheet("spans.confusions", [*map(_grid, study.pairings)])
    return Contribution(sections=[Section(page)])


def _grid(pairing: SpanPairing) -> Grid:
    types, spans = pairing.exact.marks.types, pairing.exact.by_type
    row, column = types.axis, types.twin
    rows, columns = (types.heading(axis, pairing.axis) for axis in (row, column))
    first, second = pairing.exact.keys
    counts = let("counts", COUNTIFS(first, rows.keys, second, columns.keys))
    only_first = total(spans.first - SUM(counts.over(column)))
    only_second = total(spans.second.at(row, column) - SUM(counts.over(row)))
    names = {"first": pairing.first, "second": pairing.second}
    corner, unmarked = sentence("contingency.corner", **names), t("spans.confusions.unmarked")
    lines = [
        Row([Cell(sentence("contingency.table", **names), Role.CAPTION)]),
        Row([heading(corner, "left"), heading(columns.names), heading(unmarked)]),
        Row([name(rows.names), shaded(counts, rows, columns), only_first], row),
        Row([name(unmarked), only_second]),
    ]
    if rows.codes:
        lines[1] = Row([*lines[1].cells, heading(t("labels.code"))])
        lines[2] = Row([*lines[2].cells, count(rows.codes)], row)
        lines.append(Row([name(t("labels.code")), count(columns.codes)]))
    return Grid(lines, [None, column], pairing.axis)
