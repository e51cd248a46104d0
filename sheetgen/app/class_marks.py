"""A class's marks for the page, and the teacher's edits written into the marks workbook."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from statistics import fmean
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from sheetgen.app.lab_file import HERE
from sheetgen.errors import InputError
from sheetgen.lab.deals import Lab
from sheetgen.lab.files import RECORD, file_name, valid_text
from sheetgen.lab.marking.marks import Mark
from sheetgen.lab.results.command import write_results
from sheetgen.lab.results.edits import read_edits
from sheetgen.lab.results.gradebook import Gradebook, StudentMark
from sheetgen.lab.results.marks_book import listing_of, marks_book
from sheetgen.lab.results.record import (
    WORKBOOK,
    Edits,
    MarksRecord,
    marks_folders,
    read_record,
    saved_workbooks,
    scheme_of,
)
from sheetgen.lab.returns.finding import Returns
from sheetgen.lab.returns.paper import path_of
from sheetgen.lab.setup.roster import read_gradebook, read_roster
from sheetgen.lab.wording import mistake_name
from sheetgen.live.references import Address, Area
from sheetgen.locales import t, template
from sheetgen.readback.recalc.cells import ErrorValue
from sheetgen.readback.recalc.engines import open_book

RETURNS = "returns"
_RANGE = re.compile(r"(?:'(?:[^']|'')+'|[\w.]+)![A-Z]{1,3}\d+(?::[A-Z]{1,3}\d+)?")
_MOST_CELLS = 60  # of one entry of the review list
_ShownCell = tuple[str, str | None, object]  # its address, formula and value


class Change(Struct):
    """What she has just written on some students' rows: some of the fields of `Edits`."""

    students: list[str]
    edits: dict[str, Any]


def returns_folders() -> list[Path]:
    return sorted(filter(Path.is_dir, HERE.glob(f"{RETURNS}*")))


def latest_marks() -> Path:
    return marks_folders(HERE)[-2:][0]


def for_the_page(notes: Iterable[str]) -> list[str]:
    """Without those that send her to the workbook: the page says where to decide."""
    starts = tuple(template(f"lab.note.{key}").partition("{")[0] for key in ("waiting", "unmarked"))
    return [valid_text(note) for note in notes if not note.startswith(starts)]


class ClassMarks:
    def __init__(self, lab: Lab, record: MarksRecord) -> None:
        self._lab, self._record, self._root = lab, record, latest_marks()
        self._table = read_gradebook(lab.spec, HERE)
        students, has_roster = read_roster(lab.spec, HERE, self._table), bool(lab.spec.roster)
        self._book = Gradebook(record.marks, record.refused, students, has_roster=has_roster)
        self._book.apply(read_edits(saved_workbooks(self._root), record, []) or [])
        self._is_stale = record.scheme != scheme_of(lab.spec)

    @classmethod
    def of(cls, lab: Lab) -> "ClassMarks | None":
        record = read_record(latest_marks())
        return cls(lab, record) if record else None

    def edit(self, changes: list[Change]) -> tuple[str, ...]:
        """As if she had typed them in the workbook, then published it. Gives the notes."""
        if self._is_stale:
            raise InputError(t("app.marks.stale"))
        book, record = self._book, self._record
        for change in changes:
            for entry in (e for e in book.students.values() if e.label in change.students):
                steps = entry.edits.steps | change.edits.get("steps", {})
                steps = {key: points for key, points in steps.items() if points is not None}
                fields = asdict(entry.edits) | change.edits | {"steps": steps}
                entry.edits = msgspec.convert(fields, Edits)
        listing = listing_of(self._lab.spec, book)
        record = replace(record, listings=record.listings | {listing.stamp: listing})
        (self._root / WORKBOOK).write_bytes(marks_book(self._lab, book).content())
        (self._root / RECORD).write_bytes(record.content())
        return write_results(self._lab, book, self._table, self._root, ()).notes

    def to_json(self) -> dict[str, Any]:
        book, spec = self._book, self._lab.spec
        if self._is_stale:
            return {"isStale": True}
        return {
            "outOf": book.out_of,
            "students": list(map(self._student, book.students.values())),
            "papers": {valid_text(mark.file): _paper(mark) for mark in book.marks},
            "steps": [self._step(key, out_of) for key, out_of in spec.worth().items()],
            "questions": {key: (one.text, one.answer) for key, one in spec.asked.items()},
            "refused": [(file_name(one.file), valid_text(one.cause)) for one in book.refused],
            "notes": for_the_page(book.notes()),
        }

    def _student(self, entry: StudentMark) -> dict[str, Any]:
        return {
            "name": entry.label,
            "total": entry.total,
            "isWaiting": entry.is_waiting,
            "isDisputed": bool(entry.disputed),
            "paper": entry.shown and valid_text(entry.shown.file),
            "points": entry.shown_points,
            "edits": entry.edits,
        }

    def _step(self, key: str, out_of: float) -> dict[str, Any]:
        earned = (entry.shown_points.get(key) for entry in self._book.students.values())
        known = [points for points in earned if points is not None]
        mistake, groups = self._book.commonest_mistake(key)
        return {
            "key": key,
            "title": self._lab.spec.title_of(key),
            "outOf": out_of,
            "share": fmean(known) / out_of if known else None,
            "mistake": f"{mistake} ({groups})" if mistake else "",
        }

    def cells(self) -> dict[str, list[list[_ShownCell]]]:
        """Of each file that the lab holds, for each entry of its review list."""
        folders, found = returns_folders(), {}
        files = {path_of(file): file for file in Returns(folders, []).files} if folders else {}
        for mark in self._book.marks:
            if mark.file in files and any(entry.cells for entry in mark.review):
                with suppress(InputError):
                    found[valid_text(mark.file)] = list(_reviewed(mark, files[mark.file]))
        return found


def _reviewed(mark: Mark, file: Any) -> Iterator[list[_ShownCell]]:
    book = open_book(file)

    def shown(cell: Address) -> _ShownCell:
        value = book.stored.at(*cell)
        value = str(value) if isinstance(value, ErrorValue) else value
        return str(Area.of(cell)), book.formula(cell), value

    for entry in mark.review:
        cells = [cell for text in _RANGE.findall(entry.cells) for cell in Area.parse(text).cells()]
        yield [*map(shown, cells[:_MOST_CELLS])]


def _paper(mark: Mark) -> dict[str, Any]:
    lost = (answer for step in mark.steps for answer in step.lost if answer.cell)
    return {
        "name": file_name(mark.file),
        "review": mark.review,
        "replies": {key: mark.reply(key) for key in mark.pending},
        "lost": [
            (a.cell and str(Area.of(a.cell)), a.formula, a.shown, a.expected, mistake_name(a.why))
            for a in lost
            if a.why != "missing"
        ],
    }
