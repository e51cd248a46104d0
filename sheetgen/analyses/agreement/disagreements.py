"""The list of items, from the most disputed down."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from sheetgen.analyses import size
from sheetgen.analyses.agreement.study import ItemStudy
from sheetgen.analyses.inputs import ItemRows, blank_or
from sheetgen.analyses.section import Section, sheet
from sheetgen.analyses.study import Contribution
from sheetgen.live.formula.cells import numbers
from sheetgen.live.formula.evaluator import Evaluator
from sheetgen.live.formula.expression import Axis, Block, Expr, Source, index, let
from sheetgen.live.formula.functions import MAX
from sheetgen.live.workbook.spec import Highlight, Look, Number
from sheetgen.live.workbook.tables import Column, centred, count, name, result, table, working
from sheetgen.locales import t
from sheetgen.statistics.diagnosis import majority

View = Callable[[Source], Source]


def contribute(study: ItemStudy) -> Contribution:
    fleiss = study.fleiss
    listed = most_disputed(fleiss.p_i, study.evaluator)
    counts = listed(fleiss.n_ij.over(study.label))
    most = let("most", MAX(counts))
    winner = majority(counts, most, study.categories.names.whole())
    few = size.copies_labels(study.item.size * study.annotator.size)
    kinds, copies = set(map(type, study.categories.values)), []
    for column in (study.gold, study.votes if few else None):
        if column:
            cells = centred(working(blank_or(listed(column.cells), kinds), Number.GENERAL))
            across = study.annotator if column is study.votes else None
            copies.append(Column(column.header.ref, cells, across))
    section = disagreements_section(study.items, listed, fleiss.p_i, winner, most, copies)
    return Contribution(sections=[section])


def by_agreement(p_i: Block, evaluator: Evaluator) -> NDArray[np.intp]:
    """The positions of its cells, from the lowest. Those of one label or none come last."""
    return np.argsort(numbers(evaluator.values(p_i), text=np.inf), axis=None, kind="stable")


def most_disputed(p_i: Block, evaluator: Evaluator) -> View:
    """Every item, so that the list stays whole as labels change; the most disputed come first."""
    (item,) = p_i.axes
    order = index(by_agreement(p_i, evaluator), Axis("item by agreement", item.size))
    return lambda source: source.at(item, order)


def agreement_column(p_i: Source) -> Column:
    copy = let("P_i", p_i)
    cells = working(copy, Number.DECIMAL, Highlight(Look.DIFFERS, copy < 1))
    return Column(t("counts.p_i"), centred(cells))


def disagreements_section(
    items: ItemRows, listed: View, p_i: Block, winner: Expr, most: Block, copies: Sequence[Column]
) -> Section:
    columns = [
        Column(items.header.ref, name(items.name_of(listed(items.names)))),
        agreement_column(listed(p_i)),
        Column(t("disagreements.majority"), centred(result(winner, Number.GENERAL))),
        Column(t("disagreements.votes"), centred(count(most))),
        *copies,
    ]
    return Section(sheet("disagreements", [table(most.axes[0], columns, long=True, filtered=True)]))
