"""A crowd's workers: who gave each label, and how often each of them matches the gold."""

from collections.abc import Mapping

from sheetgen.analyses import size
from sheetgen.analyses.agreement.flags import flag_columns
from sheetgen.analyses.agreement.study import ItemStudy
from sheetgen.analyses.inputs import headed, order_check, worker_headers
from sheetgen.analyses.section import Check, Section, publish, sheet, value_rows
from sheetgen.analyses.study import Contribution
from sheetgen.data.model import Crowd
from sheetgen.live.formula.expression import Block, given, numbered
from sheetgen.live.workbook.spec import Cell, Number, Role
from sheetgen.live.workbook.tables import Column, count, name, note, table
from sheetgen.locales import t
from sheetgen.statistics.categories import are_plain
from sheetgen.statistics.undefined import Guard, measure
from sheetgen.statistics.workers import Binned, Searched


def contribute(study: ItemStudy) -> Contribution:
    crowd, slot = study.data.votes, study.annotator
    assert isinstance(crowd, Crowd) and crowd.worker_codes is not None and study.votes
    worker = headed("worker", crowd.workers)
    names = given("workers", crowd.workers, worker)
    columns = [Column(t("terms.annotator"), name(names))]
    keys, shown, number = names, list[object](crowd.workers), Number.TEXT
    checks = []
    is_searched = size.searches_workers(worker.size, study.item.size * slot.size)
    if not (is_searched and are_plain(crowd.workers)):
        shown, number = list(range(1, worker.size + 1)), Number.COUNT
        keys = numbered("numbers", worker)
        columns.append(Column(t("labels.code"), count(keys)))
        checks.append(order_check(names, "worker_codes", keys))

    who = study.items.coded("who", crowd.worker_codes, shown, slot)
    titles = given("titles", worker_headers(crowd), slot)
    flagged = flag_columns(study)
    ranges = (
        who.whole(),
        study.votes.cells.whole(),
        flagged.flags.flags.whole() if flagged else None,
    )
    counted = Searched(keys, *ranges) if is_searched else Binned(keys, *ranges)
    columns += _count_columns(counted.tallies)
    figures = []
    if flagged:
        right, compared = counted.tallies["right"], counted.tallies["compared"]
        accuracy = measure("accuracy", right / compared, Guard(compared.eq(0), "no_shared_item"))
        columns += [
            Column(t("terms.accuracy"), study.cell(accuracy.name, accuracy)),
            Column(t("terms.remark"), note(accuracy.why)),
        ]
        figures = publish(accuracy)
    page = sheet("workers", [table(worker, columns, long=True)])
    sections = [Section(page, figures, [Check("workers", counted.faults), *checks])]
    if isinstance(counted, Binned):
        sections.append(_bins_section(counted))
    cells = Cell(who, Role.INPUT, number, "center", choices=keys.whole())
    return Contribution(sections=sections, data=[Column(titles, cells, slot)])


def _count_columns(counts: Mapping[str, Block]) -> list[Column]:
    return [Column(t(f"workers.{key}"), count(block)) for key, block in counts.items()]


def _bins_section(bins: Binned) -> Section:
    columns = [Column(t("labels.code"), count(bins.numbers)), *_count_columns(bins.counts)]
    parts = [value_rows({"workers.bins.zero": count(bins.zero)}), table(bins.axis, columns)]
    return Section(sheet("workers.bins", parts, Role.WORKING))
