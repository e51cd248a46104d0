"""A verdict on each extent, and the list of those that are disputed, in their context."""

import numpy as np

from sheetgen.analyses.section import Section, sheet
from sheetgen.analyses.spans.study import SpanStudy
from sheetgen.analyses.study import Contribution
from sheetgen.live.formula.expression import Axis, Block, Expr, Source, add, given, index, let
from sheetgen.live.formula.functions import (
    AND,
    COUNTA,
    COUNTIF,
    IF,
    INDEX,
    MATCH,
    OR,
    SUM,
    SUMPRODUCT,
)
from sheetgen.live.workbook.spec import Cell, Grid, Highlight, Look, Number, Role
from sheetgen.live.workbook.tables import (
    Column,
    caption,
    centred,
    count,
    label,
    name,
    note,
    result,
    table,
)
from sheetgen.locales import t
from sheetgen.statistics.readings import sentence
from sheetgen.statistics.undefined import Guard, unless

_KINDS = ("agreed", "other_type", "other_bounds", "missed")


def contribute(study: SpanStudy) -> Contribution:
    marks, overlaps = study.marks, study.overlaps
    row = marks.cells.over(study.rater)
    marked = let("marked", COUNTA(row) - COUNTIF(row, marks.unread))
    unmarked = let("unmarked", study.rater.size - COUNTA(row))
    first = SUMPRODUCT(MATCH(1, row.ne("") * row.ne(marks.unread), 0))
    type_ = let("type", IF(marked.eq(0), "", INDEX(row, first)))
    alike = COUNTIF(row, type_) if not study.types.coded else _alike(study, type_)
    instead = overlaps.instead_of_any.whole() if overlaps else None
    why = _why_unmarked(study.numbers, instead)
    verdict = IF(alike < marked, _word("other_type"), IF(unmarked.eq(0), _word("agreed"), why))
    verdicts = let("verdicts", IF(OR(marked.eq(0), marked + unmarked < 2), "", verdict))
    data = [
        Column(t("spans.verdict"), _verdict_cell(verdicts)),
        Column(t("spans.data.marked"), centred(count(marked))),
        Column(t("spans.data.unmarked"), centred(count(unmarked))),
        Column(t("spans.data.type"), label(type_)),
    ]
    return Contribution(
        sections=[_list(study, verdicts)],
        data=data,
        summary=[caption(t("spans.kind.caption")), _counts(verdicts)],
    )


def _word(kind: str) -> Expr:
    return sentence(f"spans.kind.{kind}.name")


def _alike(study: SpanStudy, type_: Block) -> Expr:
    cells = study.marks.cells.over(study.rater).cells()
    return add(study.types.same(cell, type_) * 1 for cell in cells)


def _why_unmarked(number: Source | None, instead: Source | None) -> Expr:
    missed, other_bounds = _word("missed"), _word("other_bounds")
    if not (number and instead):
        return missed
    return IF(number.eq(""), missed, IF(INDEX(instead, number) > 0, other_bounds, missed))


def _verdict_cell(verdicts: Block) -> Cell:
    differs = AND(verdicts.ne(""), verdicts.ne(_word("agreed")))
    return centred(Cell(verdicts, Role.RESULT, highlights=[Highlight(Look.DIFFERS, differs)]))


def _counts(verdicts: Block) -> Grid:
    kind = Axis("kind", len(_KINDS))
    names, meanings = (
        given("kinds", [t(f"spans.kind.{key}.{text}") for key in _KINDS], kind)
        for text in ("name", "meaning")
    )
    counts = let("extents", COUNTIF(verdicts.whole(), names))
    every = SUM(counts.whole())
    shares = unless(counts / every, Guard(every.eq(0), "no_span"))
    columns = [
        Column(t("spans.verdict"), name(names)),
        Column(t("spans.kind.extents"), count(counts)),
        Column(t("spans.kind.share"), result(shares, Number.PERCENT)),
        Column(t("terms.reading"), note(meanings)),
    ]
    return table(kind, columns)


def _list(study: SpanStudy, verdicts: Block) -> Section:
    """Every extent, so that the list stays whole as cells change. The disputed come first."""
    is_agreed = study.evaluator.values(verdicts) == t("spans.kind.agreed.name")
    row = Axis("extent by verdict", study.extent.size)
    order = index(np.argsort(is_agreed, kind="stable"), row)

    def listed(source: Source) -> Source:
        return source.at(study.extent, order)

    verdict, cell = let("verdict", listed(verdicts)), listed(study.marks.cells)
    instead = study.overlaps.instead.over(study.overlaps.axis) if study.overlaps else None
    why = _why_unmarked(study.numbers and listed(study.numbers), instead)
    said = let("said", IF(cell.ne(""), cell, IF(verdict.eq(""), "", why)))
    absent = OR(*(said.eq(_word(kind)) for kind in _KINDS[2:]))
    looks = Highlight(Look.DIFFERS, absent), Highlight(Look.MUTED, said.eq(study.marks.unread))
    columns = [
        Column(study.items.header.ref, name(study.items.name_of(listed(study.items.names)))),
        Column(t("spans.context"), name(listed(study.contexts) & "")),
        Column(t("spans.verdict"), _verdict_cell(verdict)),
        Column(study.headers.ref, label(said, *looks), study.rater),
    ]
    return Section(sheet("spans.disagreements", [table(row, columns, long=True, filtered=True)]))
