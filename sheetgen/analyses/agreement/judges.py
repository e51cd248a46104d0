"""Whether a model can stand in for an annotator."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from sheetgen.analyses.agreement.judging import Judging, judging_of
from sheetgen.analyses.agreement.study import ItemStudy
from sheetgen.analyses.inputs import across_labels, erased, label_cell, number_cell
from sheetgen.analyses.section import Check, Section, publish, sheet, titled, value_rows
from sheetgen.analyses.study import Contribution
from sheetgen.live.formula.expression import Axis, Block, Expr, Source, let
from sheetgen.live.formula.functions import IF, INDEX, ISNUMBER, MATCH, MAX, ROUND
from sheetgen.live.workbook.spec import Cell, Grid, Highlight, Look, Number, Part, Role, Row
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
from sheetgen.statistics.judges import AlternativeTest, Match
from sheetgen.statistics.readings import decimal, rounded, sentence
from sheetgen.statistics.undefined import explain

_FEWEST_PEOPLE = 3
_SLIGHT_KAPPA = 0.2  # Landis and Koch


def contribute(study: ItemStudy) -> Contribution:
    judging = judging_of(study)
    judges, test = judging.judges, judging.test
    parts: list[Part] = []
    figures, checks = [], []
    if test:
        verdict = let("verdict", _verdict(judging, test))
        parts += _test(study, judging, test, verdict)
        figures += [*publish(test.winning, test.advantage, why=verdict), *publish(test.p)]
        checks.append(Check("epsilon", erased(judging.epsilon)))
    remarks = {m: let("remark", _departure(study, m)) for m, *_ in _matches(study, judging)}
    for match, remark in remarks.items():
        figures += publish(match.accuracy, match.n, match.kappa, why=remark)
        figures += publish(match.departures)
    if study.data.categorical and not study.ratings:
        cell = label_cell(judges.cells, study.categories, has_strays=True)
    else:  # a judge may give 3.5 where people give whole marks
        cell, numbers = number_cell(judges.cells, Number.GENERAL)
        checks.append(numbers)
    cells = Contribution(
        data=[Column(judges.header, cell, study.judge)], notes=study.notes(no_duels=not test)
    )
    if not figures:
        return cells
    page = sheet("judges", [*parts, *_majority(study, judging, remarks)])
    steps = sheet("judges.steps", [*_steps(study, judging)], Role.WORKING)
    return cells + Contribution(
        sections=[Section(page, figures, checks), Section(steps), judging.items_section()],
    )


def _verdict(judging: Judging, test: AlternativeTest) -> Expr:
    sizes = {"beaten": test.beaten, "tested": test.tested}
    passes, fails, few = (sentence(f"judges.{key}", **sizes) for key in ("passes", "fails", "few"))
    if (match := judging.of_judges) and not judging.gaps:
        # Where one label is most of the data, or people disagree, a constant answer passes.
        by_chance = sentence("judges.by_chance", kappa=decimal(match.kappa), **sizes)
        is_slight = IF(ISNUMBER(match.kappa), ROUND(match.kappa, 9), 1) <= _SLIGHT_KAPPA
        passes = IF(is_slight, by_chance, passes)
    n, total = judging.answered, judging.comparable
    partly = IF(n < total, sentence("judges.partly", n=n, total=total), "")
    told = IF(test.tested < _FEWEST_PEOPLE, few, IF(2 * test.beaten < test.tested, fails, passes))
    return explain(*test.winning.guards, otherwise=told & partly)


def summary(study: ItemStudy) -> Iterator[Part]:
    """It answers the question that --judges asks, and so comes first."""
    judging = judging_of(study)
    judge, test = Column(t("judges.judge"), name(judging.judges.header.ref)), judging.test
    if test:
        yield caption(t("judges.caption"))
        shown = (study.column(block.ref) for block in (test.advantage, test.winning))
        verdict = Column(t("terms.reading"), note(_verdict(judging, test)))
        yield table(study.judge, [judge, *shown, verdict])
        yield small_print(t("judges.summary"))
    elif match := judging.of_judges:
        yield caption(t("judges.majority"))
        items = Column(t("terms.items"), count(match.n.ref))
        remark = Column(t("terms.remark"), note(_departure(study, match)))
        yield table(study.judge, [judge, items, study.column(match.accuracy.ref), remark])


def _test(study: ItemStudy, judging: Judging, test: AlternativeTest, verdict: Block) -> list[Part]:
    epsilon = Cell(judging.epsilon, Role.INPUT, Number.DECIMAL, "right", between=(0, 1))
    columns = [
        Column(t("judges.judge"), name(judging.judges.header.ref)),
        Column(t("judges.tested"), count(test.tested)),
        study.column(test.winning),
        study.column(test.advantage),
        Column(t("judges.beaten"), count(test.beaten)),
        Column(t("terms.reading"), note(verdict)),
    ]
    return [
        caption(t("judges.test")),
        Grid([Row([name(t("judges.epsilon")), replace(epsilon, defined_name="epsilon")])]),
        small_print(t("judges.epsilon_how")),
        table(study.judge, columns),
        small_print(
            t("judges.by_gaps" if judging.gaps else "judges.by_votes") + " " + t("judges.how")
        ),
    ]


def _matches(study: ItemStudy, judging: Judging) -> Iterator[tuple[Match, Axis, Column]]:
    """The judges, then the people, each with the first column of their tables."""
    for match, axis, title, who in (
        (judging.of_judges, study.judge, "judges.judge", judging.judges),
        (judging.of_people, study.annotator, "judges.person", judging.people),
    ):
        if match:
            yield match, axis, Column(t(title), name(who.header.ref))


def _departure(study: ItemStudy, match: Match) -> Expr:
    rates = match.departures.over(study.label)
    label = INDEX(study.categories.names.whole(), MATCH(MAX(rates), rates, 0))
    is_decimal = any(isinstance(value, float) for value in study.categories.values)
    named = IF(ISNUMBER(label), study.amount(label), label) if is_decimal else label
    most = sentence("judges.departs", label=named, percent=rounded(100 * MAX(rates), 0))
    return explain(
        *match.kappa.guards, otherwise=IF(MAX(rates) > 0, most, sentence("judges.follows"))
    )


def _majority(study: ItemStudy, judging: Judging, remarks: Mapping[Match, Block]) -> Iterator[Part]:
    if not (matches := [*_matches(study, judging)]):
        return
    yield caption(t("judges.majority"))
    for match, axis, who in matches:
        columns = [
            Column(t("terms.items"), count(match.n)),
            Column(t("terms.accuracy"), result(match.accuracy, Number.PERCENT)),
            Column(t("terms.chance"), working(match.chance)),
            Column(t("terms.cohen_kappa"), result(match.kappa)),
            Column(t("terms.remark"), note(remarks[match])),
        ]
        yield table(axis, [who, *columns])
    yield small_print(t("judges.majority_how"))
    yield caption(t("judges.departures"))
    for match, axis, who in matches:
        rates = working(match.departures, Number.PERCENT, Highlight(Look.SCALE))
        yield across_labels(study.categories, axis, who, rates)


def _steps(study: ItemStudy, judging: Judging) -> Iterator[Part]:
    if test := judging.test:
        duels, judges, people = judging.duels, judging.judges.header, judging.people.header
        cells = {
            "items": count(test.n),
            "wins": working(test.wins, Number.PERCENT),
            "lead": working(test.mean),
            "sd": working(test.sd),
            "p": result(test.p, Number.PROBABILITY),
            "rank": count(test.rank),
            "bar": working(test.bar, Number.PROBABILITY),
            "under": count(test.under),
        }
        columns = [
            Column(t("judges.judge"), name(duels.along(judges))),
            Column(t("terms.annotator"), name(duels.along(people))),
            *titled("judges.steps", **cells),
            Column(t("terms.remark"), note(test.p.why)),
        ]
        yield from (caption(t("judges.test")), table(duels.axis, columns))
        harmonic = Column(t("judges.steps.harmonic"), working(test.harmonic))
        answered = Column(t("judges.steps.answered"), count(judging.answered))
        yield table(study.judge, [Column(t("judges.judge"), name(judges.ref)), harmonic, answered])
        yield value_rows({"judges.steps.comparable": count(judging.comparable)})
        yield table(study.annotator, [Column(t("judges.steps.rank"), count(test.places))])
    if judging.gaps:
        yield value_rows({"judges.steps.span": working(judging.gaps.span)})
    if matches := [*_matches(study, judging)]:
        label = Column(t("labels.label"), name(study.categories.names.ref))
        yield caption(t("judges.majority"))
        yield table(study.label, [label, Column(t("item_terms.number"), count(judging.numbers))])
    for match, axis, who in matches:
        for key, counts in (("given", match.given), ("wanted", match.wanted)):
            first = replace(who, title=t(f"judges.steps.{key}"))
            yield across_labels(study.categories, axis, first, count(counts))


def paragraphs(study: ItemStudy) -> list[Grid]:
    judging = judging_of(study)
    text = sentence("judges.methods.apart", name=judging.judges.header)

    def said(key: str, figure: Source, **fields: Expr) -> Expr:
        return IF(ISNUMBER(figure), sentence(f"judges.methods.{key}", **fields), "")

    if match := judging.of_judges:
        kappa = IF(ISNUMBER(match.kappa), decimal(match.kappa), match.kappa)
        percent = rounded(100 * match.accuracy, 0)
        text &= said("majority", match.accuracy, n=match.n, percent=percent, kappa=kappa)
    if test := judging.test:
        rates = {"winning": test.winning, "advantage": test.advantage, "epsilon": judging.epsilon}
        fields = {key: decimal(rate) for key, rate in rates.items()}
        text &= said("test", test.winning, tested=test.tested, **fields)
        text &= sentence("judges.methods.verdict", verdict=_verdict(judging, test))
    return [Grid([Row([name(text)], study.judge)])]
