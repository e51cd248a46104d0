"""A crowd's workers: who gave each label, and how often each of them matches the gold."""

from sheetgen.analyses.agreement.flags import flag_columns
from sheetgen.analyses.agreement.study import ItemStudy
from sheetgen.analyses.inputs import headed
from sheetgen.analyses.section import Check, Section, publish, sheet
from sheetgen.analyses.study import Contribution
from sheetgen.data.model import Crowd
from sheetgen.live.formula.expression import given, let
from sheetgen.live.formula.functions import COUNTA, COUNTIFS, SUM, SUMIF
from sheetgen.live.workbook.spec import Cell, Number, Role
from sheetgen.live.workbook.tables import Column, count, name, note, table
from sheetgen.locales import t
from sheetgen.statistics.categories import are_plain
from sheetgen.statistics.undefined import Guard, measure


def contribute(study: ItemStudy) -> Contribution:
    crowd, slot = study.data.votes, study.annotator
    assert isinstance(crowd, Crowd) and crowd.worker_codes is not None and study.votes
    worker = headed("worker", crowd.workers)
    names = given("workers", crowd.workers, worker)
    columns = [Column(t("terms.annotator"), name(names))]
    keys, shown, number = names, list[object](crowd.workers), Number.TEXT
    if not are_plain(crowd.workers):
        shown, number = list(range(1, worker.size + 1)), Number.COUNT
        keys = given("numbers", shown, worker)
        columns.append(Column(t("labels.code"), count(keys)))

    who = study.items.coded("who", crowd.worker_codes, shown, slot)
    titles = given("titles", [t("workers.slot", number=k + 1) for k in range(slot.size)], slot)
    labelled = let("labels given", COUNTIFS(who.whole(), keys, study.votes.cells.whole(), "<>"))
    columns.append(Column(t("diagnosis.given"), count(labelled)))
    figures = []
    if shown_flags := flag_columns(study):
        flags = shown_flags.flags.flags.whole()
        compared = let("compared", COUNTIFS(who.whole(), keys, flags, ">=0"))
        right = let("right", SUMIF(who.whole(), keys, flags))
        accuracy = measure("accuracy", right / compared, Guard(compared.eq(0), "no_shared_item"))
        columns += [
            Column(t("workers.compared"), count(compared)),
            Column(t("workers.right"), count(right)),
            Column(t("terms.accuracy"), study.cell(accuracy.name, accuracy)),
            Column(t("terms.remark"), note(accuracy.why)),
        ]
        figures = publish(accuracy)
    unsigned = COUNTA(study.votes.cells.whole()) - SUM(labelled.whole())
    page = sheet("workers", [table(worker, columns, long=True)])
    cells = Cell(who, Role.INPUT, number, "center", choices=keys.whole())
    section = Section(page, figures, [Check("workers", unsigned)])
    return Contribution(sections=[section], data=[Column(titles, cells, slot)])
