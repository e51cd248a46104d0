"""A lab and its data file, whose columns lab.toml names."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sheetgen.analyses.teaching.lesson import Lesson
from sheetgen.data.cells import identity, listed, quoted, tidy
from sheetgen.data.model import GAP
from sheetgen.data.options import ReadOptions
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.numbers import read_numbers
from sheetgen.data.tables.read import anonymous, read_table
from sheetgen.errors import InputError
from sheetgen.lab.handouts.exercise import Exercise
from sheetgen.lab.handouts.ticket import Ticket
from sheetgen.lab.setup.faults import refusal
from sheetgen.lab.setup.groups import form_groups
from sheetgen.lab.setup.people import Student
from sheetgen.lab.setup.spec import Spec
from sheetgen.locales import t

_LONGEST_EXCERPT = 2_000


class Lab:
    def __init__(self, spec: Spec, folder: Path) -> None:
        self.spec, self.folder, data = spec, folder, spec.data
        named = [("text", data.text), ("gold", data.gold)]
        named += [("prediction", data.prediction), ("score", data.score)]
        named += [("annotators", header) for header in data.annotators or ()]
        named += [("features", header) for header in data.features or ()]
        if not (folder / data.file).exists():
            raise refusal(folder, "data.file", "no_file", name=quoted(data.file))
        self.table = read_table(folder / data.file, ReadOptions(), [name for _, name in named])
        self.gold: dict[str, int] = {}  # the teacher's, by excerpt; it enters no handout
        self._columns: dict[str, list[DataColumn]] = {key: [] for key, _ in named}
        for key, header in named:
            if header:
                self._columns[key].append(self._column(key, header))
        self.table.check_distinct([column for found in self._columns.values() for column in found])
        # Students get the excerpts and the annotators' names, so an export's addresses are hidden.
        (shown,) = anonymous([self.table])
        self._shown = dict(zip(self.table.all_columns, shown.all_columns, strict=True))
        self.notes = list(shown.notes)
        self.annotators = [
            name if (hidden := self._shown[column].header) == column.header else hidden
            for name, column in zip(
                data.annotators or (), self._columns.get("annotators", ()), strict=True
            )
        ]

    def _column(self, key: str, header: str) -> DataColumn:
        try:
            return self.table.column(header, f"data.{key}")
        except InputError as error:
            raise refusal(self.folder, f"data.{key}", "column", cause=error) from error

    def deal(self, students: Sequence[Student], first_group: int = 1) -> list[Ticket]:
        """A ticket for each student."""
        raise NotImplementedError

    def knows(self, item: str) -> bool:
        """Whether an item of a ticket is one of this lab's."""
        raise NotImplementedError

    def lesson(self, ticket: Ticket) -> Lesson:
        raise NotImplementedError

    def exercise(self, ticket: Ticket) -> Exercise:
        return Exercise(self.spec, self.lesson(ticket))

    def groups(self, students: Sequence[Student], first: int) -> dict[int, list[Student]]:
        """By number. Where all work alone, that is their own."""
        if self.spec.members == 1:
            return {student.number: [student] for student in students}
        return dict(enumerate(form_groups(students, self.spec.members), first))

    def codes(self, key: str, *, gaps: bool = False) -> list[list[int]]:
        """For each column under a key of [data], each cell's position among the lab's labels."""
        names = self.spec.label_names
        known = {identity(name): code for code, name in enumerate(names)}
        if gaps:
            known[""] = GAP
        columns = self._columns.get(key, [])
        for column in columns:
            for text, value in column.identities.items():
                if value not in known:
                    fields = {"value": quoted(text), "labels": listed(names, 20)}
                    raise InputError(t("lab.data.label", place=column.place_of(text), **fields))
        return [
            column.coded({text: known[value] for text, value in column.identities.items()}).tolist()
            for column in columns
        ]

    def numbers(self, key: str) -> list[list[float]]:
        found = []
        for column in self._columns[key]:
            values = read_numbers(column)
            for row in np.flatnonzero(~(np.abs(values) < 1e100))[:1]:
                raise InputError(t("lab.data.number", place=column.place(row)))
            found.append(list(map(float, values)))
        return found

    def excerpts(self, *, hiding: bool = True) -> list[list[str]]:
        """Handouts up to release 0.2.0 have them without `hiding` any address."""
        for column in self._columns["text"]:
            seen = set()
            for row, text in enumerate(map(tidy, column.cells)):
                if not 0 < len(text) <= _LONGEST_EXCERPT or text in seen:
                    place = column.place(row)
                    raise InputError(t("lab.data.excerpt", place=place, limit=_LONGEST_EXCERPT))
                seen.add(text)
        columns = (self._shown[column] if hiding else column for column in self._columns["text"])
        return [list(map(tidy, column.cells)) for column in columns]
