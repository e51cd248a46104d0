"""The files that a lab's commands write, many at a time."""

import io
import os
import re
import zipfile
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from pathlib import Path

from sheetgen.data.cells import csv_text, listed
from sheetgen.errors import InputError
from sheetgen.lab.setup.people import PARTICIPANT, Student
from sheetgen.lab.wording import number_text
from sheetgen.locales import language, languages, t
from sheetgen.output import choose_output, write_atomically

PathLike = str | os.PathLike[str]

HANDOUTS, KEYS, MERGED, MARKS, GROUPS = "handouts", "keys", "merged", "marks", "groups.csv"
RECORD = "record.json"  # in a folder of marks
FOR_MOODLE = "-for-moodle.zip"

# A program that splits at another mark than ours would start a cell after it.
_STARTS_A_FORMULA = re.compile(r"(\A|[;,\t\r\n])(?=[\s\"]*[=+\-@])")


def prepare(paths: Collection[Path], inputs: Sequence[Path] = (), *, force: bool) -> None:
    """Refuse to replace a file, before any is written. Then make the folders."""
    for path in paths:
        if os.path.lexists(path):
            choose_output(path, inputs, force=force, tag="", suffix=path.suffix.lower())
    for folder in {path.parent for path in paths}:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(t("lab.no_folder", folder=folder, cause=error.strerror)) from error


def number_in_name(file: Path, kind: str) -> int | None:
    """If the file is named as we name those of a `kind`, a key of the `lab.file` texts."""
    found = _named(kind).fullmatch(file.stem)
    return int(found[found.lastindex or 0]) if found else None


@cache
def _named(kind: str) -> re.Pattern[str]:
    stems = []
    for code in languages():
        with language(code):
            stems.append(t(f"lab.file.{kind}", number=r"(\d{2,9})").rpartition(".")[0])
    return re.compile("|".join(stems))


def file_name(file: Path) -> str:
    """With its folder, which is all that tells files apart in a course platform's download."""
    return valid_text(Path(*file.parts[-2:]).as_posix())


def valid_text(text: object) -> str:
    """An archive from another system leaves bytes in file names that are no characters."""
    return str(text).encode(errors="replace").decode()


def csv_content(rows: Iterable[Iterable[object]]) -> bytes:
    """As a spreadsheet program in the current language opens it, with no text for a formula."""

    def spelt(cell: object) -> object:
        if isinstance(cell, str):
            return _STARTS_A_FORMULA.sub(r"\1'", cell)
        return number_text(cell) if isinstance(cell, float) else cell

    text = csv_text((map(spelt, row) for row in rows), t("lab.file.separator"))
    return text.encode("utf-8-sig", errors="replace")


def write_for_moodle(
    path: Path, files: Sequence[tuple[Student, str, bytes]], notes: list[str]
) -> Path | None:
    """The zip that Moodle shares out as feedback files. None if it knows none of the students."""
    known = [entry for entry in files if PARTICIPANT in entry[0].ids]
    if not known:
        path.unlink(missing_ok=True)
        return None
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for student, name, file in known:
            # Moodle takes what follows the first underscore for the student's number.
            owner = " ".join(re.findall(r"[^\W_]+", student.name))
            folder = f"{owner}_{student.ids[PARTICIPANT]}_assignsubmission_file_"
            archive.writestr(zipfile.ZipInfo(f"{folder}/{name}"), file, zipfile.ZIP_DEFLATED)
    write_atomically(path, content.getvalue())
    if others := [student.name for student, *_ in files if PARTICIPANT not in student.ids]:
        notes.append(t("lab.note.not_zipped", file=path, names=listed(others)))
    return path
