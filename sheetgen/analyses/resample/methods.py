"""A sheet for each method: the tested items on the left; the score and the means on the right."""

from collections.abc import Sequence
from itertools import takewhile

from msgspec.structs import replace

from sheetgen.analyses.contingency import contingency_grid
from sheetgen.analyses.inputs import across_labels, label_columns
from sheetgen.analyses.resample.input_sheets import beside
from sheetgen.analyses.resample.study import (
    Bootstrap,
    Holdout,
    LeaveOneGroupOut,
    LeaveOneOut,
    Method,
    Repeated,
    ResampleStudy,
    Training,
)
from sheetgen.analyses.resample.summary_sheet import headlines
from sheetgen.analyses.section import Check, Section, code_column, publish, sheet, value_rows
from sheetgen.analyses.study import Contribution
from sheetgen.live.formula.expression import firm, let
from sheetgen.live.formula.functions import ABS, AND, COUNT, IF, ISNUMBER, MAX, MIN, SUM
from sheetgen.live.workbook.spec import Cell, Grid, Highlight, Look, Number, Part, Role, Row
from sheetgen.live.workbook.tables import (
    Column,
    caption,
    count,
    label,
    name,
    result,
    table,
    working,
)
from sheetgen.locales import t
from sheetgen.statistics.contingency import Contingency
from sheetgen.statistics.nearest_mean import Score
from sheetgen.statistics.readings import decimal, sentence


def contribute(study: ResampleStudy) -> Contribution:
    holdout, cv, loo, bootstrap = study.holdout, study.cv, study.loo, study.bootstrap
    sets = Column(t("resample.set"), label(holdout.sets))
    turn = Column(t("resample.round"), count(cv.tested_in))
    times = Column(t("resample.bootstrap.times"), count(bootstrap.times))
    sections = [
        _section(study.training, [], _one_model(study.training)),
        _section(holdout, [sets], _one_model(holdout)),
        _section(cv, [turn], _rounds(cv, Column(t("resample.fold"), label(cv.names)))),
        _loo_section(loo) if isinstance(loo, LeaveOneOut) else _groups_section(loo),
        _section(bootstrap, [times], _rounds(bootstrap, None)),
    ]
    notes = [
        t("resample.note.remark", method=t(f"resample.{method.key}.name"), remark=remark)
        for method in study.methods
        if (remark := study.evaluator.values(method.score.remark).item())
    ]
    return Contribution(sections=sections, summary=headlines(study), notes=notes)


def _loo_section(method: LeaveOneOut) -> Section:
    means = method.sample.by_feature(method.means, _over("resample.loo.means"))
    return _section(method, [Column(t("resample.loo.size"), count(method.counts)), means], [])


def _groups_section(method: LeaveOneGroupOut) -> Section:
    turn = Column(t("resample.round"), count(method.tested_in))
    rounds = _rounds(method, Column(t("resample.group"), label(method.names)), "groups")
    section = _section(method, [turn], rounds)
    texts = {key: t(f"resample.groups.{key}") for key in ("title", "purpose", "definition")}
    return replace(section, sheet=replace(section.sheet, **texts))


def _section(method: Method, own: Sequence[Column], model: Sequence[Part]) -> Section:
    score = method.score
    panel: list[Part] = [caption(t("resample.result")), _result(method), *model]
    figures = publish(score.accuracy, score.error_rate, why=score.remark)
    if isinstance(method, Repeated):
        figures += publish(method.rounds.accuracy)
    checks = []
    if not isinstance(method, Bootstrap):  # which tests an item many times
        grid, check = _confusions(method)
        panel, checks = [*panel, grid], [check]
    parts: list[Part] = [_verdict(score), beside(_items(method, own), panel)]
    return Section(sheet(f"resample.{method.key}", parts), figures, checks)


def _verdict(score: Score) -> Grid:
    percent = decimal(100 * score.accuracy, 1)
    words = sentence("resample.verdict", right=score.right, tested=score.tested, percent=percent)
    verdict = Cell(IF(ISNUMBER(score.accuracy), words, sentence("resample.none")), Role.CAPTION)
    return Grid([Row([verdict]), Row([Cell(score.remark, Role.TEXT)])])


def _items(method: Method, own: Sequence[Column]) -> Grid:
    sample, steps = method.sample, method.predictions
    each, number = None, None
    if isinstance(method, Bootstrap):
        each = method.round
        number = Column(t("resample.round"), count(let("round", method.numbers, sample.item)))
    tested = count(method.tested, Highlight(Look.MUTED, method.tested < 1))
    nearest = AND(ISNUMBER(steps.shortest), firm(steps.distances <= steps.shortest))
    distances = working(steps.distances, sample.digits, Highlight(Look.AGREES, nearest))
    # In some programs an empty text equals 0.
    wrong = Highlight(Look.DIFFERS, AND(ISNUMBER(steps.right), steps.right.eq(0)))
    to_classes = label_columns(method.heading, distances, sample.label)
    columns = [
        sample.items.copy(),
        number,
        Column(t("resample.class"), label(method.truth)),
        *own,
        Column(t("resample.tested"), tested),
        replace(to_classes, above=[*_over("resample.distances"), *to_classes.above]),
        Column(t("resample.shortest"), working(steps.shortest, sample.digits)),
        Column(t("resample.predicted"), label(steps.predicted)),
        Column(t("resample.right"), count(steps.right, wrong)),
    ]
    return table(sample.item, columns, each=each, long=True)


def _over(key: str) -> list[Cell]:
    """A title over a group of columns."""
    return [Cell(t(key), Role.SMALL_PRINT)]


def _result(method: Method) -> Grid:
    score = method.score
    is_fewest = isinstance(method, Repeated | LeaveOneOut)
    rows = {
        "resample.fewest_trained" if is_fewest else "resample.trained": count(score.trained),
        "resample.tests": count(score.tested),
        "resample.right_answers": count(score.right),
        "terms.accuracy": result(score.accuracy, Number.PERCENT, named=score.accuracy.name),
        "terms.error_rate": result(score.error_rate, Number.PERCENT),
    }
    if isinstance(method, Repeated):
        rounds = method.rounds.accuracy.whole()
        for key, pick in (("worst", MIN), ("best", MAX)):
            extreme = IF(ISNUMBER(score.accuracy), pick(rounds), score.accuracy)
            rows[f"resample.{key}"] = working(extreme, Number.PERCENT)
    return value_rows(rows)


def _one_model(method: Training | Holdout) -> list[Part]:
    sample, model, classes = method.sample, method.model, method.classes
    columns = [
        Column(t("resample.class"), name(classes.names)),
        code_column(classes.codes),
        Column(t("terms.items"), count(model.counts)),
        sample.by_feature(model.means),
    ]
    return [caption(t(f"resample.{method.key}.means")), table(sample.label, columns)]


def _rounds(method: Repeated, fold: Column | None, key: str = "") -> list[Part]:
    sample, model, rounds = method.sample, method.model, method.rounds
    scores = [
        Column(t("resample.round"), name(method.numbers)),
        fold,
        Column(t("resample.settings.classes"), count(rounds.trained)),
        Column(t("resample.tests"), count(rounds.tested)),
        Column(t("resample.right"), count(rounds.right)),
        Column(t("terms.accuracy"), result(rounds.accuracy, Number.PERCENT)),
    ]
    number = Column(t("resample.round"), name(method.numbers.ref))
    means = [
        replace(number, above=[Cell(t("resample.class"), Role.TEXT)]),
        sample.by_feature(model.means, [Cell(sample.classes.names.ref, Role.TEXT)]),
    ]
    return [
        caption(t("resample.each_round")),
        table(method.round, scores),
        caption(t(f"resample.{key or method.key}.counts")),
        across_labels(sample.classes, method.round, number, count(model.counts)),
        caption(t(f"resample.{key or method.key}.means")),
        table(method.round, means, each=sample.label),
    ]


def _confusions(method: Method) -> tuple[Grid, Check]:
    steps, classes = method.predictions, method.sample.classes
    tables = Contingency.of(steps.predicted.whole(), method.truth.whole(), classes, None)
    grid = contingency_grid(tables, sentence("resample.predicted"), sentence("resample.class"))
    # The accuracy below the table would repeat ours, without its reasons to be undefined.
    rows = list(takewhile(lambda row: row.cells, grid.rows))
    rows[0] = Row([Cell(t("resample.confusions"), Role.CAPTION)])
    right = SUM(tables.diagonal.over(tables.row)) - method.score.right
    faults = ABS(right) + tables.discrepancy(COUNT(steps.right.whole()))
    return replace(grid, rows=rows), Check("resample_tables", faults)
