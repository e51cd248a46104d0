"""The teacher's edits, read from the marks workbook however she has sorted or extended it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from sheetgen.data.cells import fold, parse_number, quoted, tidy
from sheetgen.errors import InputError
from sheetgen.lab.results.record import WORKBOOK, Edits, ListedStudent, Listing, MarksRecord
from sheetgen.live.manifest import SHEET
from sheetgen.live.references import Address, Area
from sheetgen.locales import language, t
from sheetgen.readback.recalc.book import SavedBook
from sheetgen.readback.recalc.cells import CellValues, as_text
from sheetgen.readback.recalc.embedded import Calculator
from sheetgen.readback.recalc.engines import open_book

STEP = "step."
_ONLY_SHOWN = ("group", "review", "doubt", "file", "paper")  # our columns that are not read back
# Our total, with `_` for the parts already recognised.
_SUMMED = re.compile(r'IF\(COUNT\([^()]*\)=0,"",ROUND\(SUM\([^()]*\),2\)\)')
_PENDING = re.compile(r'IF\(COUNTIF\([^()]*\)>0,"[^"]*",_\)')
_CHOICE = re.compile(r'IF\(OR\([^()]*\),_,IF\([^()]*,_,"[^"]*"\)\)')
_OUR_TOTAL = re.compile(r"=_|=IF\(ISNUMBER\((\$?\w+)\),\1,_\)")

EditedRows = list[tuple[ListedStudent, Edits]]


def read_edits(saved: Iterable[Path], record: MarksRecord, notes: list[str]) -> EditedRows | None:
    """The rows that she changed in the first of these files that is a marks workbook, if any is."""
    for path in saved:
        book = open_book(path)
        hidden = str(book.stored.sheets.get(SHEET))
        listings = [listing for stamp, listing in record.listings.items() if stamp in hidden]
        if listings or path.stem == Path(WORKBOOK).stem:
            notes += [t("lab.note.saved_as", file=path)] * (path.name != WORKBOOK)
            return list(_edited_rows(book, (listings or [*record.listings.values()])[-1]))
    return None


def _edited_rows(book: SavedBook, listing: Listing) -> Iterator[tuple[ListedStudent, Edits]]:
    path, values = book.path, book.stored if book.has_values else Calculator(book).values()
    sheet, top, columns = _table(path, values, listing.headings)
    added = _added_columns(values, sheet, top, listing)
    students = {fold(student.label): student for student in listing.students}
    for number in range(top + 1, len(values.sheets[sheet]) + 1):
        cells = {key: (sheet, number, column) for key, column in columns.items()}
        row = _EditedRow(book, values, cells, listing.language)
        if student := students.pop(fold(row.text("name")), None):
            hers = {heading: values.at(sheet, number, column) for heading, column in added.items()}
            kept = {
                h: v if isinstance(v, float) else str(v)
                for h, v in hers.items()
                if v not in (None, "")
            }
            if (edits := row.edits(student, kept)) != Edits():
                yield student, edits
        elif any(row.is_typed(key) for key in columns if key != "name") and row.text("name"):
            raise row.refusal("name", "name")
    if students:
        raise InputError(
            t("lab.edits.row", file=path, name=quoted(next(iter(students.values())).label))
        )


def _table(
    path: Path, values: CellValues, headings: Mapping[str, str]
) -> tuple[str, int, dict[str, int]]:
    """The sheet, the row of the headings, and the column of each."""
    lacking = list(headings.values())
    for sheet, rows in values.sheets.items():
        for number, row in enumerate(rows, 1):
            texts = list(map(_heading, row))
            wanted = {key: _heading(heading) for key, heading in headings.items()}
            absent = [headings[key] for key, text in wanted.items() if text not in texts]
            if not absent:
                return sheet, number, {key: texts.index(text) + 1 for key, text in wanted.items()}
            lacking = min(lacking, absent, key=len)
    raise InputError(t("lab.edits.column", file=path, name=quoted(lacking[0])))


def _heading(value: object) -> str:
    return " ".join(fold(str(value)).split())


def _added_columns(values: CellValues, sheet: str, top: int, listing: Listing) -> dict[str, int]:
    """By heading. One that has none, or that of another, is told by its number."""
    with language(listing.language):
        shown = [t(f"lab.column.{word}") for word in _ONLY_SHOWN]
    ours, added = set(map(_heading, [*listing.headings.values(), *shown])), dict[str, int]()
    for column in range(1, max(map(len, values.sheets[sheet])) + 1):
        heading = tidy(as_text(values.at(sheet, top, column)))
        if _heading(heading) in ours:
            ours.remove(_heading(heading))
        else:
            is_telling = heading and heading not in added
            added[heading if is_telling else f"{heading} ({column})".strip()] = column
    return added


class _EditedRow:
    def __init__(
        self, book: SavedBook, values: CellValues, cells: Mapping[str, Address], code: str
    ) -> None:
        self._book, self._values, self._cells = book, values, cells
        with language(code):
            self._to_mark = t("lab.marks.to_mark")
            self._answers = {
                fold(t("lab.marks.yes")): True,
                fold(t("lab.marks.no")): False,
                "": None,
            }

    def text(self, key: str) -> str:
        return tidy(as_text(self._values.at(*self._cells[key]))) if key in self._cells else ""

    def is_typed(self, key: str) -> bool:
        return bool(self.text(key)) and not self._book.formula(self._cells[key])

    def _number(self, key: str) -> float | None:
        number = parse_number(self.text(key))
        if number is None and self.text(key) not in ("", self._to_mark):
            raise self.refusal(key, "number")
        return None if number is None else float(number)

    def refusal(self, key: str, why: str) -> InputError:
        place = {"file": self._book.path, "cell": Area.of(self._cells[key])}
        return InputError(t(f"lab.edits.{why}", **place, text=quoted(self.text(key))))

    def _decision(self) -> bool | None:
        if fold(self.text("decision")) not in self._answers:
            raise self.refusal("decision", "decision")
        return self._answers[fold(self.text("decision"))]

    def edits(self, student: ListedStudent, added: dict[str, float | str]) -> Edits:
        decision, is_disputed = self._decision(), student.case is not None
        counts = decision if is_disputed else None
        points = {
            key.removeprefix(STEP): self._number(key) for key in self._cells if key.startswith(STEP)
        }
        adjustment, fixed, own = map(self._number, ("adjustment", "fixed", "own"))
        formula = self._book.formula(self._cells["total"])
        if not (formula or self.text("total")):  # cleared, to give no mark
            points, adjustment, fixed, counts = dict.fromkeys(points), None, None, counts or None
        elif not formula and self._number("total") == 0 and not student.points:
            points, adjustment, fixed = dict.fromkeys(points), 0, None  # until a late return
        elif not formula:
            fixed = self._number("total")
        elif fixed is not None or (is_disputed and counts is None):  # no points to follow
            if not _is_our_total(formula) and parse_number(self.text("total")) is not None:
                fixed = self._number("total")
        else:
            # Whatever else she changed comes to an adjustment, so that later points still count.
            earned = [student.own_points] if counts is False else points.values()
            if not _is_our_total(formula) and (total := self._number("total")) is not None:
                adjustment = round(total - sum(filter(None, earned)), 2)
            elif counts is False and own is not None and own != student.own_points:
                adjustment = round((adjustment or 0) + own - (student.own_points or 0), 2)
        steps = {key: number for key, number in points.items() if number != student.points.get(key)}
        return Edits(steps, adjustment, self.text("comment"), counts, fixed, added)


def _is_our_total(formula: str) -> bool:
    return bool(
        _OUR_TOTAL.fullmatch(_CHOICE.sub("_", _PENDING.sub("_", _SUMMED.sub("_", formula))))
    )
