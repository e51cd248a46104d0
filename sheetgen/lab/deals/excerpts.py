"""Labs where students annotate: which excerpts each group gets, and each of its members."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sheetgen.analyses.teaching.labelling import LabellingLesson, Seat
from sheetgen.analyses.teaching.ratings import LessonRatings
from sheetgen.data.cells import quoted
from sheetgen.data.model import GAP, Codes
from sheetgen.errors import InputError
from sheetgen.lab.deals.data import Lab
from sheetgen.lab.handouts.ticket import Member, Ticket, drawn, issue
from sheetgen.lab.setup.faults import refusal
from sheetgen.lab.setup.people import Student
from sheetgen.lab.setup.spec import Spec
from sheetgen.locales import t


class ExcerptLab(Lab):
    def __init__(self, spec: Spec, folder: Path) -> None:
        super().__init__(spec, folder)
        (self._pool,), (as_written,) = self.excerpts(), self.excerpts(hiding=False)
        texts = [*self._pool, *as_written]
        (gold,) = self.codes("gold", gaps=True) or [[GAP] * len(self._pool)]
        self.gold = dict(zip(texts, gold * 2, strict=True))
        columns = self.codes("annotators", gaps=True)
        self._others = [dict(zip(texts, codes * 2, strict=True)) for codes in columns]

    def knows(self, item: str) -> bool:
        return item in self.gold

    def deal(self, students: Sequence[Student], first_group: int = 1) -> list[Ticket]:
        spec, pool = self.spec, self._pool
        each, stride = spec.items_each, spec.items_each - spec.shared_items
        groups = self.groups(students, first_group)
        usual = min(spec.members, max(map(len, groups.values())))
        if (needed := each + stride * (usual - 1)) > len(pool):
            raise refusal(self.folder, "items_per_student", "few", needed=needed, found=len(pool))
        crosses = any({"pairs", "several"} & topic.needs for topic in spec.topics)
        tickets = []
        for number, group in groups.items():
            if crosses and len(group) == 1 and not self._others and "gold" not in spec.facts:
                raise InputError(t("lab.roster.alone", name=quoted(group[0].name)))
            # Members take runs of the same list, each overlapping the next.
            step = min(stride, (len(pool) - each) // max(1, len(group) - 1))
            if step < stride and len(group) > 1:
                self.notes.append(t("lab.note.overlap", group=f"{number:02}", count=each - step))
            members = [
                Member(s.number, s.name, k * step, each, s.seals) for k, s in enumerate(group)
            ]
            rows = drawn(len(pool), spec.seed, number)[: members[-1].first + each]
            tickets += issue(spec, number, members, [pool[row] for row in rows])
        return tickets

    def lesson(self, ticket: Ticket, labels: Codes | None = None) -> LabellingLesson:
        """`labels` fills a merged workbook: a column for each member, then the gold."""
        spec, size, members = self.spec, len(ticket.items), ticket.members
        labels = np.full((size, len(members) + 1), GAP) if labels is None else labels
        others = ([codes.get(text, GAP) for text in ticket.items] for codes in self._others)
        headers = [t("teaching.annotator", number=f"{member.number:02}") for member in members]
        data = LessonRatings(
            ticket.items,
            [*headers, *self.annotators],
            np.column_stack([labels[:, :-1], *others]),
            labels[:, -1] if "gold" in spec.facts else None,
        )
        seats = [Seat(member.first, member.count) for member in members]
        return LabellingLesson(spec.choices(ticket.edition), data, seats, ticket.holder)
