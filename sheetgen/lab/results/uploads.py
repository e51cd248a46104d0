"""The platform's own file, with its grade column filled in and nothing else changed."""

import csv
import re
from collections.abc import Iterator, Mapping

from sheetgen.data.cells import csv_text, fold, listed, parse_number, quoted, skeleton
from sheetgen.data.formats.grid import Delimited
from sheetgen.errors import InputError
from sheetgen.lab.results.gradebook import Gradebook
from sheetgen.lab.setup.class_list import ClassList
from sheetgen.lab.setup.roster import rows_of
from sheetgen.lab.setup.spec import Spec
from sheetgen.locales import t

_GRADE = {"grade", "note"}
_MAXIMUM = {"maximumgrade", "notemaximale"}
_CANVAS_ITEM = re.compile(r"(.*) \(\d+\)")
_MOODLE_ITEM = re.compile(r"(?:Assignment|Devoir)\s*:\s*(.*?)(?:\s*\((?:Real|Brut)\))?")
_OTHER_DISPLAY = re.compile(r".*\((?:Percentage|Pourcentage|Letter|Lettre|Feedback)\)")
_NOT_GRADED = {"EX", "N/A"}  # in Canvas: excused, and not set for this student


def filled_in(table: ClassList, spec: Spec, gradebook: Gradebook, notes: list[str]) -> bytes | None:
    """None, with a note, where the column to fill is not clear."""
    column = grade_column(table, spec)
    if column is None:
        choices = listed((table.headers[n] for n in _items(table)), 30) or "–"
        notes.append(t("lab.upload.column", file=table.path, choices=choices))
        return None
    totals = {s: e.total for s, e in gradebook.students.items() if e.total is not None}
    rows = rows_of(list(gradebook.students), table)
    grades, beyond, scaled = {}, [], set[float]()
    for student in (student for student in totals if student in rows):
        row, written = rows[student], _maximum(table, rows[student], column)
        maximum = parse_number(written) or gradebook.out_of
        if table.is_worksheet and not written:
            notes.append(t("lab.upload.scale", file=table.path))
            return None
        grade = max(0, totals[student]) * maximum / gradebook.out_of
        # Moodle passes over a grade above the maximum without a word. Canvas takes it.
        grade = min(grade, maximum) if table.is_worksheet else grade
        if totals[student] < 0 or (table.is_worksheet and totals[student] > gradebook.out_of):
            beyond.append(gradebook.students[student].label)
        if table.cell(row, column) not in _NOT_GRADED:
            decimal = "," if re.search(r",\d\d?$", written) else "."
            grades[row] = f"{grade:.2f}".replace(".", decimal)
            scaled |= {maximum} - {gradebook.out_of}
    fields = {"file": table.path, "column": quoted(table.headers[column], 80)}
    notes.append(t("lab.upload.filled", **fields, count=len(grades)))
    notes += [t("lab.upload.scaled", maximum=f"{maximum:g}") for maximum in scaled]
    left_out = [gradebook.students[s].label for s in totals if rows.get(s) not in grades]
    for key, names in {"beyond": beyond, "left_out": left_out}.items():
        notes += [t(f"lab.upload.{key}", names=listed(names))] * bool(names)
    return _replaced(table.grid.delimited or _as_text(table), column, grades)


def grade_column(table: ClassList, spec: Spec) -> int | None:
    """That of lab.toml, the assignment that has the lab's title, or the only one if it is empty."""
    items = _items(table)
    if table.is_worksheet:
        return next(iter(table.headed(_GRADE)), None)
    if chosen := spec.grade_column:
        found = [n for n, header in enumerate(table.headers) if fold(header) == fold(chosen)]
        found = found or [n for n, title in items.items() if skeleton(title) == skeleton(chosen)]
        if len(found) != 1:
            fields = {"name": quoted(chosen, 80), "choices": listed(table.headers, 30)}
            raise InputError(t("lab.upload.unknown", file=table.path, **fields))
        return found[0]
    found = [n for n, title in items.items() if skeleton(title) == skeleton(spec.title)]
    if not found and len(items) == 1:
        found = [
            n for n in items if all(parse_number(table.cell(r, n)) is None for r in table.students)
        ]
    return found[0] if len(found) == 1 else None


def _items(table: ClassList) -> dict[int, str]:
    """The title of each assignment, by its column."""
    pattern = _CANVAS_ITEM if table.is_canvas else _MOODLE_ITEM
    return {
        n: found[1]
        for n, header in enumerate(table.headers)
        if (found := pattern.fullmatch(header)) and not _OTHER_DISPLAY.fullmatch(header)
    }


def _maximum(table: ClassList, row: int, column: int) -> str:
    """As the file writes it; empty where it does not say."""
    if table.is_worksheet:
        return "".join(table.cell(row, n) for n in table.headed(_MAXIMUM)[:1])
    above = range(table.top + 1, min(table.students))
    return "".join(
        table.cell(n, column) for n in above if skeleton(table.cell(n, 0)) == "pointspossible"
    )


def _as_text(table: ClassList) -> Delimited:
    """Both platforms import CSV, whatever they exported."""
    return Delimited(csv_text(table.grid.rows, quoting=csv.QUOTE_ALL).encode(), "utf-8", ",")


def _replaced(file: Delimited, column: int, texts: Mapping[int, str]) -> bytes:
    """Field by field, since writing the rows anew would change their quotes and line ends."""
    text, mark = file.content.decode(file.encoding), re.escape(file.delimiter)
    field = re.compile(
        rf'(\ufeff? *"(?:[^"]|"")*"[^{mark}\r\n]*|[^{mark}\r\n]*)({mark}|\r*\n|\r|\Z)'
    )

    def pieces() -> Iterator[str]:
        row = position = 0
        for found in field.finditer(text):
            value, end = found.groups()
            is_last = end != file.delimiter
            if row in texts and (position == column or (position < column and is_last)):
                new = f'"{texts[row]}"' if file.delimiter in texts[row] else texts[row]
                padding = file.delimiter * (column - position)  # of a row that ends too soon
                value = value + padding + new if padding else new
            yield value + end
            row, position = (row + 1, 0) if is_last else (row, position + 1)

    return "".join(pieces()).encode(file.encoding)
