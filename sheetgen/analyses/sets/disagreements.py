"""The list of items, from the most disputed down."""

from sheetgen.analyses import size
from sheetgen.analyses.agreement.disagreements import View, disagreements_section, most_disputed
from sheetgen.analyses.sets.study import SetStudy
from sheetgen.analyses.study import Contribution
from sheetgen.live.formula.expression import Axis, Block, Expr, let
from sheetgen.live.formula.functions import MAX
from sheetgen.live.workbook.tables import Column, name
from sheetgen.statistics.diagnosis import majority


def commonest(study: SetStudy, view: View, most: Expr) -> Expr:
    """The set that `most` annotators gave, unless another has as many."""
    same, texts = (view(study.answers.runs(x)) for x in (study.whole.same, study.split.text))
    return majority(same, most, texts, entries=most)


def contribute(study: SetStudy) -> Contribution:
    p_i = study.whole.fleiss.p_i
    listed = most_disputed(p_i, study.evaluator)
    most = let("most", MAX(listed(study.answers.runs(study.whole.same))))
    shown: list[tuple[Block, Block, Axis | None]] = [(*study.gold, None)] if study.gold else []
    if size.copies_labels(study.answers.axis.size):
        shown.append((study.header, study.cells, study.annotator))
    copies = [Column(title.ref, name(listed(cells) & ""), across) for title, cells, across in shown]
    winner = commonest(study, listed, most)
    section = disagreements_section(study.items, listed, p_i, winner, most, copies)
    return Contribution(sections=[section])
