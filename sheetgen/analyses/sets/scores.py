"""Precision, recall and F1 of each label against the gold, with their micro and macro means."""

from sheetgen.analyses.contingency import scores_figures, scores_grid
from sheetgen.analyses.section import Section, publish, sheet
from sheetgen.analyses.sets.splits import split_columns
from sheetgen.analyses.sets.study import SetStudy
from sheetgen.analyses.study import Contribution
from sheetgen.live.formula.expression import Expr, let, numbered
from sheetgen.live.formula.functions import COUNT, COUNTIFS, SUM, SUMIF
from sheetgen.live.workbook.tables import Column, caption, count, name, note, table
from sheetgen.locales import t
from sheetgen.statistics.readings import sentence
from sheetgen.statistics.scores import TallyScores
from sheetgen.statistics.sets import AgainstGold
from sheetgen.statistics.undefined import Guard, measure


def contribute(study: SetStudy) -> Contribution:
    assert study.gold
    against = AgainstGold(study.split, study.gold_split, study.answers)
    exact, each = against.exact.whole(), study.annotator if study.is_panel else None
    names: Expr | str = t("terms.all_annotators")
    who: list[Expr] = []
    items, right, numbers = COUNT(exact), SUM(exact), None
    if each:
        names, numbers = study.header.ref, numbered("numbers", each)
        who = [study.numbers.whole(), numbers]
        items, right = COUNTIFS(*who, exact, ">=0"), SUMIF(*who, exact)
    n = let("compared", items)
    empty = Guard(n.eq(0), "no_shared_item")
    accuracy = measure("accuracy", right / n, empty)
    tallies = against.tallies(study.categories.keys, *who)
    scores = TallyScores(study.categories.names, tallies, study.label, each, empty)
    micro = scores.micro()

    annotator, title = Column(t("terms.annotator"), name(names)), t("sets.accuracy")
    overall = [
        annotator,
        Column(t("item_terms.number"), count(numbers)) if numbers else None,
        Column(t("terms.items"), count(n)),
        Column(title, study.cell(accuracy.name, accuracy)),
        *map(study.column, micro),
        Column(t("terms.remark"), note(micro[0].why)),
    ]
    copies = [
        annotator,
        Column(t("terms.items"), count(n.ref)),
        Column(title, study.cell(accuracy.name, accuracy.ref)),
        *(study.column(mean.ref) for mean in (*micro, scores.macro[-1])),
    ]
    figures = [*publish(accuracy, *micro), *scores_figures(scores)]
    gold_columns, check = split_columns(study.gold_split, study.gold[0].ref)
    page = sheet("sets.scores", [table(each, overall), scores_grid(scores, names)])
    place, places = study.split.place, study.split.places
    return Contribution(
        sections=[Section(page, figures, [check])],
        summary=[caption(t("summary.against_gold")), table(each, copies)],
        terms=gold_columns,
        data=[
            Column(t("sets.who"), count(study.numbers)),
            Column(sentence("sets.given") & places, count(against.given), place),
            Column(sentence("sets.missed") & places, count(against.missed), place),
            Column(t("sets.accuracy"), count(against.exact)),
        ],
    )
