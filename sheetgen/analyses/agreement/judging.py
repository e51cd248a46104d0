"""The blocks that hold the judges against the annotators, and their sheet of items."""

from sheetgen.analyses import size
from sheetgen.analyses.agreement.study import ItemStudy
from sheetgen.analyses.section import Section
from sheetgen.analyses.study import shared
from sheetgen.live.formula.expression import Axis, Source, given, let, numbered
from sheetgen.live.formula.functions import COUNT, COUNTIF, COUNTIFS, IF, IFERROR, SUMPRODUCT
from sheetgen.live.workbook.spec import Cell, Number
from sheetgen.live.workbook.tables import Column, count, working
from sheetgen.locales import t
from sheetgen.statistics.categories import Labelled
from sheetgen.statistics.judges import AlternativeTest, Gaps, Match, Votes, duels_of, lead_in_votes
from sheetgen.statistics.readings import sentence


class Judging:
    """Measurements have no majority, and a crowd has no test."""

    def __init__(self, study: ItemStudy) -> None:
        assert study.judges and study.votes and study.data.judges
        self._study, self.judges, self.people = study, study.judges, study.votes
        self._columns: list[Column] = []
        self.epsilon = given("epsilon", study.data.judges.epsilon)
        self.duels = duels = duels_of(study.judge, study.annotator)
        self.of_judges: Match | None = None
        self.of_people: Match | None = None
        self.gaps: Gaps | None = None
        self.test: AlternativeTest | None = None
        label, categories = study.label, study.categories
        self.numbers = (
            let("numbers", categories.codes) if categories.codes else numbered("numbers", label)
        )
        if study.data.categorical:
            votes, answers = self._count_votes()
        if not (study.panel and size.has_duels(study.item.size, duels.axis.size)):
            return
        if study.ratings:
            self.gaps = Gaps(duels, self.people.cells, self.judges.cells)
            self._show("mean", working(self.gaps.means), self.people, study.annotator)
        lead = self.gaps.lead if self.gaps else lead_in_votes(duels, votes, answers)
        names = duels.along(self.judges.header), duels.along(self.people.header)
        title = sentence("judges.items.lead", judge=names[0], name=names[1])
        self._columns.append(Column(title, count(lead), duels.axis))
        self.test = AlternativeTest(duels, lead, self.epsilon, study.item)

        if study.data.categorical:
            n_i = votes.n_i
        else:
            n_i = let("labels", COUNT(self.people.cells.over(study.annotator)))
            self._columns.append(Column(t("judges.items.n"), count(n_i)))
        self.comparable = let("comparable", COUNTIF(n_i.whole(), ">1"))
        said = (self.judges.cells if self.gaps else answers).over(study.item)
        # Any number is a rating, but the label 0 is an answer that is no label.
        answered = COUNTIFS(n_i.whole(), ">1", said, ">0")
        if self.gaps:
            answered += COUNTIFS(n_i.whole(), ">1", said, "<=0")
        self.answered = let("answered", answered)

    def _count_votes(self) -> tuple[Votes, Source]:
        study, judges, people = self._study, self.judges, self.people
        own, answers = self._numbered(people), self._numbered(judges)
        votes = Votes(own, study.annotator)
        if not study.categories.coded:
            self._show("number", count(own), people, study.annotator)
        self._show("number", count(answers), judges, study.judge)
        self._show("support", count(votes.support), people, study.annotator)
        steps = {"n": votes.n_i, "most": votes.most, "leaders": votes.leaders, "sum": votes.sum}
        for key, block in (steps | {"majority": votes.majority}).items():
            self._columns.append(Column(t(f"judges.items.{key}"), working(block, Number.GENERAL)))
        self.of_judges = Match(answers, votes.majority, self.numbers, study.item)
        self._show("flag", count(self.of_judges.flags), judges, study.judge)
        if study.panel and study.annotator.size > 1:
            self.of_people = Match(own, votes.of_others, self.numbers, study.item)
            self._show("others", count(votes.of_others), people, study.annotator)
            self._show("own_flag", count(self.of_people.flags), people, study.annotator)
        return votes, answers

    def _numbered(self, columns: Labelled) -> Source:
        """Each cell's label as a number, or 0. MATCH would take an answer for a pattern."""
        categories, cells = self._study.categories, columns.cells
        if categories.coded:
            return columns.keys
        are_words = all(isinstance(label, str) for label in categories.values)
        # A 1 pasted as text is the label 1 to COUNTIF, and so must be here.
        same = categories.names.whole().eq(cells if are_words else IFERROR(cells * 1, cells))
        return let("numbers", IF(cells.eq(""), "", SUMPRODUCT(same * 1, self.numbers.whole())))

    def _show(self, key: str, cell: Cell, whose: Labelled, across: Axis) -> None:
        title = sentence(f"judges.items.{key}", name=whose.header)
        self._columns.append(Column(title, cell, across))

    def items_section(self) -> Section:
        return Section(self._study.items.sheet("judges.items", self._columns))


@shared
def judging_of(study: ItemStudy) -> Judging:
    return Judging(study)
