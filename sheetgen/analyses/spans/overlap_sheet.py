"""The workings for extents that overlap."""

from sheetgen.analyses.section import Check, Section, sheet, titled
from sheetgen.analyses.spans.study import SpanStudy
from sheetgen.analyses.spans.tokens import common_tokens
from sheetgen.live.formula.expression import Block
from sheetgen.live.formula.functions import ABS, COUNTA, SUM
from sheetgen.live.workbook.spec import Role
from sheetgen.live.workbook.tables import Column, count, label, table
from sheetgen.statistics.readings import sentence


def overlaps_section(study: SpanStudy) -> Section | None:
    if not (overlaps := study.overlaps):
        return None

    def counts(**blocks: Block | None) -> list[Column]:
        return titled("spans.overlaps", **{key: count(x) for key, x in blocks.items() if x})

    columns = []
    for key, side in {"own": overlaps.own, "other": overlaps.other}.items():
        columns += counts(**{key: side.number}, first_row=side.first_row, row=side.row)
        columns.append(Column(study.headers.ref, label(side.types), study.rater))
    instead = sentence("spans.overlaps.instead", name=study.headers.ref)
    columns += [
        *counts(is_first=overlaps.is_first, is_lost=overlaps.is_lost),
        *counts(tokens=common_tokens(study), is_disputed=overlaps.is_disputed),
        Column(instead, count(overlaps.instead), study.rater),
        *counts(instead_of_any=overlaps.instead_of_any),
    ]
    for pairing in study.pairings:
        names = (pairing.first, pairing.second), (pairing.second, pairing.first)
        nears = pairing.lenient.near if pairing.lenient else ()
        for near, (one, other) in zip(nears, names, strict=False):
            heading = sentence("spans.overlaps.near", first=one, second=other)
            columns.append(Column(heading, count(near), pairing.axis))
    strays = ABS(COUNTA(overlaps.numbers) - SUM(overlaps.is_first.whole()))
    page = sheet("spans.overlaps", [table(overlaps.axis, columns, long=True)], Role.WORKING)
    return Section(page, (), [Check("overlaps", SUM(overlaps.is_lost.whole()) + strays)])
