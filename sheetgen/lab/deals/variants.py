"""Labs on ready-made data, where each student or group has a seeded sample of the rows."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from sheetgen.analyses.teaching.predictions import LessonPredictions, PredictionsLesson
from sheetgen.analyses.teaching.ratings import LessonRatings, RatingsLesson
from sheetgen.analyses.teaching.resampling import ResamplingLesson
from sheetgen.data.cells import quoted, tidy
from sheetgen.data.datasets.features import Examples
from sheetgen.data.datasets.partitions import Partitions
from sheetgen.data.model import LabelColumn, TextColumn
from sheetgen.errors import InputError
from sheetgen.lab.deals.data import Lab
from sheetgen.lab.handouts.ticket import Member, Ticket, drawn, issue
from sheetgen.lab.setup.faults import refusal
from sheetgen.lab.setup.people import Student
from sheetgen.lab.setup.spec import Spec
from sheetgen.locales import t

_FEWEST = 3  # of each class, in a classifier's variant
_FOLDS = 3
_DRAWS = 2


class _Variants(Lab):
    """An item of a ticket is a row in JSON: its number, then its cell in each of `_values`."""

    _fewest = _FEWEST  # rows with each code of the first column

    def __init__(self, spec: Spec, folder: Path) -> None:
        super().__init__(spec, folder)
        values = self._values()
        self._classes, self._rows = values[0], _rows(values)
        self._known = set(self._rows)
        sizes = Counter(self._classes)
        for code, name in enumerate(spec.label_names):
            if sizes[code] < self._fewest:
                fields = {"file": self.table.name, "name": quoted(name), "limit": self._fewest}
                raise InputError(t("lab.data.rare", **fields))

    def _values(self) -> list[list[Any]]:
        raise NotImplementedError

    def knows(self, item: str) -> bool:
        return item in self._known

    def deal(self, students: Sequence[Student], first_group: int = 1) -> list[Ticket]:
        spec, size, found = self.spec, self.spec.items_each, len(self._rows)
        if size > found:
            raise refusal(self.folder, "items_per_student", "few", needed=size, found=found)
        if size < (needed := self._fewest * len(spec.labels)):
            raise refusal(self.folder, "items_per_student", "small", needed=needed)
        tickets = []
        for number, group in self.groups(students, first_group).items():
            seen: Counter[int] = Counter()
            spare = {}  # False for the first few of each class, which are sure to be taken
            for row in drawn(found, spec.seed, number):
                seen[self._classes[row]] += 1
                spare[row] = seen[self._classes[row]] > self._fewest
            items = [self._rows[row] for row in sorted(sorted(spare, key=spare.__getitem__)[:size])]
            members = [Member(s.number, s.name, seals=s.seals) for s in group]
            tickets += issue(spec, number, members, items)
        return tickets


class RatingsLab(_Variants):
    _fewest = 0

    def __init__(self, spec: Spec, folder: Path) -> None:
        super().__init__(spec, folder)
        for texts in self.excerpts(hiding=False):
            self._known.update(_rows([*self._values()[:-1], texts]))

    def _values(self) -> list[list[Any]]:
        labels = [*self.codes("annotators", gaps=True), *self.codes("gold", gaps=True)]
        return [*labels, *self.excerpts()]

    def lesson(self, ticket: Ticket) -> RatingsLesson:
        named, (_, *columns) = self.spec.data, _columns_of(ticket)
        excerpts = columns.pop() if named.text else None
        gold = np.array(columns.pop()) if named.gold else None
        data = LessonRatings(excerpts, self.annotators, np.column_stack(columns), gold)
        return RatingsLesson(self.spec.choices(ticket.edition), data)


class ClassifierLab(_Variants):
    def _values(self) -> list[list[Any]]:
        return [*self.codes("gold"), *self.codes("prediction"), *self.numbers("score")]

    def lesson(self, ticket: Ticket) -> PredictionsLesson:
        named, (numbers, gold, *columns) = self.spec.data, _columns_of(ticket)
        data = LessonPredictions(
            numbers,
            gold,
            columns[0] if named.prediction else None,
            columns[-1] if named.score else None,
            self.spec.label_names.index(tidy(named.positive)) if named.positive else None,
        )
        return PredictionsLesson(self.spec.choices(ticket.edition), data)


class ResamplingLab(_Variants):
    def _values(self) -> list[list[Any]]:
        return [*self.codes("gold"), *self.numbers("features")]

    def lesson(self, ticket: Ticket) -> ResamplingLesson:
        numbers, classes, *features = _columns_of(ticket)
        codes, seed = np.array(classes, np.int32), (ticket.seed * 10_000 + ticket.group) % 2**32
        partitions = Partitions(codes, seed, stratify=True)
        data = Examples(
            items=TextColumn(t("teaching.number"), numbers),
            carried=(),
            features=tuple(self.spec.data.features or ()),
            values=np.column_stack(features),
            classes=self.spec.label_values,
            gold=LabelColumn(t("resample.class"), codes),
            fold_names=tuple(range(1, _FOLDS + 1)),
            fold_header=None,
            folds=(partitions.folds(_FOLDS) - 1).astype(np.int32),
            held_out=partitions.held_out(),
            draws=partitions.draws(_DRAWS),
            seed=seed,
            stratified=True,
            notes=(),
        )
        return ResamplingLesson(self.spec.choices(ticket.edition), data)


def _rows(columns: Sequence[Sequence[Any]]) -> list[str]:
    rows = enumerate(zip(*columns, strict=True), 1)
    return [json.dumps([number, *row], separators=(",", ":")) for number, row in rows]


def _columns_of(ticket: Ticket) -> list[Any]:
    return list(zip(*map(json.loads, ticket.items), strict=True))
