"""The teacher's workbook: marks with live totals, how the class did, and what to look at."""

from collections.abc import Callable, Sequence

from sheetgen.analyses.section import sheet
from sheetgen.built import BuiltBook
from sheetgen.lab.deals import Lab
from sheetgen.lab.deals.excerpts import ExcerptLab
from sheetgen.lab.files import file_name, valid_text
from sheetgen.lab.results.disputes import disputes_sheet
from sheetgen.lab.results.edits import STEP
from sheetgen.lab.results.gradebook import Gradebook, StudentMark
from sheetgen.lab.results.record import Listing
from sheetgen.lab.results.replies import Replies
from sheetgen.lab.setup.spec import Spec
from sheetgen.live.formula.expression import Axis, Block, Expr, given, let
from sheetgen.live.formula.functions import (
    AVERAGE,
    COUNT,
    COUNTIF,
    IF,
    INDEX,
    ISNUMBER,
    MATCH,
    MIN,
    OR,
    ROUND,
    SUM,
)
from sheetgen.live.workbook.plan import Inset, Plan
from sheetgen.live.workbook.spec import (
    Book,
    Cell,
    Chart,
    Highlight,
    Look,
    Number,
    Part,
    Role,
    Ruler,
    Series,
    Sheet,
    Text,
)
from sheetgen.live.workbook.tables import (
    Column,
    caption,
    centred,
    count,
    line,
    name,
    result,
    table,
    total,
)
from sheetgen.locales import current_language, t
from sheetgen.statistics.readings import sentence
from sheetgen.statistics.undefined import Guard, unless


def marks_book(lab: Lab, gradebook: Gradebook) -> BuiltBook:
    decisions = given("decisions", [t("lab.marks.yes"), t("lab.marks.no")], Axis("decision", 2))
    replies = Replies(lab.spec, gradebook)
    sheets, insets = _marks_sheets(lab.spec, gradebook, decisions, replies)
    sheets[1:1] = [replies.sheet()] if replies.keys else []
    sheets.append(_review_sheet(gradebook, decisions))
    if isinstance(lab, ExcerptLab):
        sheets += disputes_sheet(lab, list({m.ticket.deal: m for m in gradebook.counted}.values()))
    stamp = listing_of(lab.spec, gradebook).stamp
    return BuiltBook(Plan(Book(lab.spec.title, sheets, properties={"marks": stamp}), insets))


def listing_of(spec: Spec, gradebook: Gradebook) -> Listing:
    words = ["name", "total", "adjustment", "comment"]  # the columns that are read back
    words += ["decision", "own"] * _has_disputes(gradebook) + ["fixed"] * _has_fixed(gradebook)
    steps = {STEP + key: spec.title_of(key) for key in spec.worth()}
    headings = {word: t(f"lab.column.{word}") for word in words} | steps
    return Listing(current_language(), headings, [e.listed() for e in gradebook.students.values()])


def _has_fixed(gradebook: Gradebook) -> bool:
    return any(entry.edits.total is not None for entry in gradebook.students.values())


def _has_disputes(gradebook: Gradebook) -> bool:
    return any(entry.disputed for entry in gradebook.students.values())


def _marks_sheets(
    spec: Spec, gradebook: Gradebook, decisions: Block, replies: Replies
) -> tuple[list[Sheet], list[Inset]]:
    worth = spec.worth()
    entries = list(gradebook.students.values())
    student, step = Axis("student", len(entries)), Axis("step", len(worth))
    earned = [[_points_cell(entry, key) for key in worth] for entry in entries]
    points = given("points", earned, student, step)
    titles = given("steps", [spec.title_of(key) for key in worth], step)
    out_of = given("out of", list(worth.values()), step)
    nobody = Guard(COUNT(points.over(student)).eq(0), "no_label")
    means = let("means", unless(ROUND(AVERAGE(points.over(student)), 2), nobody))

    def each(key: str, value: Callable[[StudentMark], object]) -> Block:
        return given(key, list(map(value, entries)), student)

    def column(key: str, cell: Cell, *above: Cell) -> Column:
        return Column(t(f"lab.column.{key}"), cell, above=above)

    extra = each("adjustments", lambda entry: entry.edits.adjustment)
    mark, disputes = _summed(points.over(step), extra), []
    papers, insets = each("papers", replies.number_of), list[Inset]()
    if replies.keys:
        to_mark = sentence("lab.marks.to_mark")
        mark = IF(COUNTIF(points.over(step), to_mark) > 0, to_mark, mark)
        for n, key in enumerate(worth):
            insets += replies.insets(key, points.at(step, n), papers, _editable(points))
    if _has_disputes(gradebook):
        words = {True: t("lab.marks.yes"), False: t("lab.marks.no"), None: None}
        why = each("why", lambda e: e.disputed and t(f"lab.owners.{e.disputed.doubt}.name"))
        decided = each("decided", lambda entry: words[entry.edits.counts])
        own = each("own", lambda entry: entry.listed().own_points)
        otherwise = IF(
            decided.eq(sentence("lab.marks.no")), _summed(own, extra), sentence("lab.marks.waiting")
        )
        mark = IF(OR(why.eq(""), decided.eq(sentence("lab.marks.yes"))), mark, otherwise)
        undecided = [Highlight(Look.FAULT, why.ne("") * decided.eq(""))]
        choice = Cell(
            decided, Role.INPUT, align="center", highlights=undecided, choices=decisions.whole()
        )
        disputes = [
            column("doubt", name(why)),
            column("decision", choice),
            column("own", _sum(own)),
        ]
    overrides = []
    if _has_fixed(gradebook):
        fixed = each("fixed", lambda entry: entry.edits.total)
        mark, overrides = IF(ISNUMBER(fixed), fixed, mark), [column("fixed", _editable(fixed))]
    totals = let("totals", mark)
    unmarked = Guard(COUNT(totals.whole()).eq(0), "no_label")
    overall = [SUM(out_of.whole()), unless(ROUND(AVERAGE(totals.whole()), 2), unmarked)]
    summaries = [name(t("lab.column.out_of")), name(t("lab.marks.mean"))]
    groups = each("groups", lambda entry: entry.shown and entry.shown.ticket.group)
    comments = each("comments", lambda entry: entry.edits.comment or None)
    reviews = each("review", lambda entry: (entry.shown and len(entry.shown.review)) or None)
    columns = [
        column("name", name(each("names", lambda entry: entry.label)), *summaries),
        column("group", centred(name(groups)), name(None), name(None)),
        column("total", result(totals, Number.GENERAL), *map(_sum, overall)),
        *overrides,
        column("adjustment", _editable(extra)),
        column("comment", Cell(comments, Role.INPUT, Number.TEXT)),
        column("review", centred(name(reviews))),
        *disputes,
        Column(titles, _editable(points), step, above=[_sum(out_of), _sum(means)]),
        column("file", name(each("files", _file))),
    ]
    columns += [column("paper", centred(name(papers)))] if replies.keys else []
    for heading in dict.fromkeys(heading for entry in entries for heading in entry.edits.added):
        hers = given(f"added {heading}", [e.edits.added.get(heading) for e in entries], student)
        columns.append(Column(heading, Cell(hers, Role.INPUT)))

    names, shares = let("steps", titles), let("shares", unless(ROUND(means / out_of, 9), nobody))
    lowest = MATCH(MIN(shares.whole()), shares.whole(), 0)
    hardest = sentence("lab.class.hardest", step=INDEX(names.whole(), lowest))
    commonest = [gradebook.commonest_mistake(key) for key in worth]
    hard = [
        Column(t("terms.step"), name(names)),
        Column(t("lab.class.share"), result(shares, Number.PERCENT)),
        Column(
            t("lab.class.mistake"), centred(name(given("why", [why for why, _ in commonest], step)))
        ),
        Column(t("lab.class.groups"), count(given("groups", [n for _, n in commonest], step))),
    ]
    scales = Ruler(t("terms.step")), Ruler(t("lab.class.share"), 0, 1, "0%", 0.2)
    series = [Series(t("lab.class.share"), names.whole(), shares.whole())]
    chart = Chart("columns", t("lab.class.chart"), t("lab.class.alt"), *scales, series, 760)
    verdict = IF(MIN(shares.whole()) < 1, hardest, sentence("lab.class.none_hard"))
    verdict = IF(COUNT(shares.whole()).eq(0), "", verdict)
    return [
        sheet("lab.marks", [table(student, columns, long=True)]),
        sheet("lab.class", [line(verdict), table(step, hard), chart]),
    ], insets


def _points_cell(entry: StudentMark, key: str) -> float | str | None:
    points = entry.shown_points.get(key)
    is_pending = points is None and entry.shown and key in entry.shown.pending
    return t("lab.marks.to_mark") if is_pending else points


def _summed(*cells: Expr) -> Expr:
    return IF(COUNT(*cells).eq(0), "", ROUND(SUM(*cells), 2))


def _file(entry: StudentMark) -> str:
    if entry.shown:
        return file_name(entry.shown.file)
    return t("lab.marks.unread" if entry.has_refused_file else "lab.marks.nothing")


def _editable(cells: Expr) -> Cell:
    return Cell(cells, Role.INPUT, align="right", between=(-1_000, 1_000))


def _sum(cells: Expr) -> Cell:
    return total(cells, Number.GENERAL)


def _review_sheet(gradebook: Gradebook, decisions: Block) -> Sheet:
    doubts = [[file_name(m.file), d.reason, d.cells] for m in gradebook.marks for d in m.review]
    doubts += [["", note, ""] for note in gradebook.stale]
    refused = [[file_name(r.file), valid_text(r.cause)] for r in gradebook.refused]
    repeats = [
        [file_name(mark.file), t("lab.review.outdone", file=file_name(best.file)), mark.points]
        for mark, best in gradebook.outdone
    ]
    parts = [
        *_listing("doubts", ["file", "reason", "cells"], doubts),
        *_listing("refused", ["file", "reason"], refused),
        *_listing("repeats", ["file", "reason", "points"], repeats),
    ]
    if _has_disputes(gradebook):
        (answer,) = decisions.axes
        meanings = given("meanings", [t("lab.marks.if_yes"), t("lab.marks.if_no")], answer)
        columns = [
            Column(t("lab.column.decision"), Cell(decisions, Role.NAME, defined_name="decisions")),
            Column(t("lab.front.guideline"), name(meanings)),
        ]
        parts += [caption(t("lab.review.decisions")), table(answer, columns)]
    return sheet("lab.review", parts)


def _listing(key: str, titles: list[str], rows: Sequence[Sequence[object]]) -> list[Part]:
    title = caption(t(f"lab.review.{key}"))
    if not rows:
        return [title, Text(t("lab.review.none"))]
    axis = Axis(key, len(rows))
    columns = [
        Column(t(f"lab.column.{word}"), name(given(word, cells, axis)))
        for word, cells in zip(titles, zip(*rows, strict=True), strict=True)
    ]
    return [title, table(axis, columns)]
