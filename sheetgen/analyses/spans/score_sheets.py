"""The scores of pairs of raters: over all types, then type by type."""

from sheetgen.analyses.section import code_column, publish, titled
from sheetgen.analyses.spans.study import SpanPairing
from sheetgen.live.formula.expression import Block
from sheetgen.live.workbook.spec import Cell, Grid, Published, Role
from sheetgen.live.workbook.tables import Column, count, name, note, result, table
from sheetgen.locales import t
from sheetgen.statistics.overlaps import LenientScores
from sheetgen.statistics.spans import Matches
from sheetgen.statistics.undefined import Measure

SpanScores = tuple[Matches, LenientScores | None]


def pooled(pairing: SpanPairing) -> SpanScores:
    return pairing.exact.pooled, pairing.lenient.pooled if pairing.lenient else None


def by_type(pairing: SpanPairing) -> SpanScores:
    return pairing.exact.by_type, pairing.lenient.by_type if pairing.lenient else None


def measures(pairing: SpanPairing, scores: Matches | LenientScores | None) -> list[Measure]:
    if scores is None:
        return []
    return [scores.precision, scores.recall, scores.f1] if pairing.gold else [scores.f1]


def figures(pairing: SpanPairing) -> list[Published]:
    every = (*pooled(pairing), *by_type(pairing))
    return publish(*(block for scores in every for block in measures(pairing, scores)))


def pooled_grid(pairing: SpanPairing) -> Grid:
    names = Column(pairing.title, name(pairing.names))
    return table(pairing.axis, [names, *_columns(pairing, *pooled(pairing))])


def types_grid(pairing: SpanPairing) -> Grid:
    types = pairing.exact.types
    columns = [
        Column(t("spans.type"), name(types.names), above=[Cell(pairing.names, Role.CAPTION)]),
        *_columns(pairing, *by_type(pairing), types.codes),
    ]
    return table(pairing.exact.marks.types.axis, columns, each=pairing.axis)


def _columns(
    pairing: SpanPairing, exact: Matches, lenient: LenientScores | None, codes: Block | None = None
) -> list[Column | None]:
    key = "spans.gold" if pairing.gold else "spans.pairs"

    def counts(**blocks: Block) -> list[Column]:
        return titled(key, **{title: count(block) for title, block in blocks.items()})

    scores = [*measures(pairing, exact), *measures(pairing, lenient)]
    return [
        *counts(first=exact.first, second=exact.second, both=exact.both),
        *(Column(t(f"spans.short.{score.name}"), result(score)) for score in scores),
        *(counts(first_near=lenient.first, second_near=lenient.second) if lenient else ()),
        code_column(codes),
        Column(t("terms.remark"), note(exact.why if pairing.gold else exact.f1.why)),
    ]
