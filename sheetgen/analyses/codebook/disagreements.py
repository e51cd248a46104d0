"""One list of the items of all the variables, from the most disputed down."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from sheetgen.analyses.agreement.disagreements import agreement_column, by_agreement
from sheetgen.analyses.codebook.chapter import Chapter
from sheetgen.analyses.common import Common
from sheetgen.analyses.section import Section, sheet
from sheetgen.live.formula.expression import Axis, Cases, Source, given, index, let
from sheetgen.live.workbook.spec import Number
from sheetgen.live.workbook.tables import Column, centred, label, name, result, table, working
from sheetgen.locales import t
from sheetgen.statistics.readings import sentence


def disagreements(chapters: Sequence[Chapter], common: Common) -> list[Section]:
    """The list, and the table of items and variables that it reads. Measurements are in neither."""
    shown = {chapter.scope.variable: chapter.by_item for chapter in chapters if chapter.by_item}
    if not shown:
        return []
    items = common.items
    variable, item = Axis("variable", len(shown)), items.axis
    names = given("variables", [*shown], variable)
    p_i, winner, labels = (
        let(field, Cases(variable, [getattr(own, field) for own in shown.values()]), variable, item)
        for field in ("agreement", "majority", "labels")
    )
    by_item = [
        Column(names, working(p_i), variable),
        Column(names & sentence("codebook.items.majority"), label(winner), variable),
        Column(names & sentence("codebook.items.labels"), name(labels), variable),
    ]

    row = Axis("item and variable", variable.size * item.size)
    order = by_agreement(p_i, common.evaluator)
    which, where = (index(x, row) for x in np.divmod(order, item.size))

    def listed(cells: Source) -> Source:
        return cells.at(variable, which).at(item, where)

    columns = [
        Column(t("codebook.title.variable"), name(names.at(variable, which))),
        Column(items.header.ref, name(items.name_of(items.names.at(item, where)))),
        agreement_column(listed(p_i)),
        Column(t("disagreements.majority"), centred(result(listed(winner), Number.GENERAL))),
        Column(t("codebook.title.labels"), name(listed(labels))),
    ]
    page = sheet("disagreements", [table(row, columns, long=True, filtered=True)])
    return [
        Section(replace(page, purpose=t("codebook.disagreements"))),
        Section(items.sheet("codebook.items", by_item)),
    ]
