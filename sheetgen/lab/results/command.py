"""`sheetgen lab publish`: from the marks workbook, as the teacher left it, to what she hands on."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from sheetgen.data.cells import skeleton
from sheetgen.errors import InputError
from sheetgen.lab.deals import Lab, open_lab
from sheetgen.lab.files import FOR_MOODLE, RECORD, PathLike, csv_content, prepare, write_for_moodle
from sheetgen.lab.results.edits import read_edits
from sheetgen.lab.results.feedback import feedback_page
from sheetgen.lab.results.gradebook import Gradebook
from sheetgen.lab.results.record import WORKBOOK, marks_folders, read_record, saved_workbooks
from sheetgen.lab.results.uploads import filled_in
from sheetgen.lab.setup.class_list import ClassList
from sheetgen.lab.setup.loading import own_files
from sheetgen.lab.setup.people import Student
from sheetgen.lab.setup.roster import read_gradebook, read_roster
from sheetgen.locales import current_language, language, t
from sheetgen.output import write_atomically

TABLE, UPLOAD, FEEDBACK = "marks.csv", "upload.csv", "feedback"


@dataclass(frozen=True)
class PublishReport:
    output: Path  # the folder
    upload: Path | None  # the platform's worksheet or gradebook, filled in
    moodle: Path | None  # the zip of feedback
    students: tuple[dict[str, Any], ...]
    notes: tuple[str, ...]
    language: str = field(default_factory=current_language)  # of its messages

    def to_json(self) -> dict[str, Any]:
        paths = {"output": self.output, "upload": self.upload, "moodle": self.moodle}
        texts = {key: path and str(path) for key, path in paths.items()}
        return {**texts, "students": list(self.students), "notes": list(self.notes)}


def publish(
    folder: PathLike,
    *,
    marks: PathLike | None = None,
    gradebook: PathLike | None = None,
    lang: str | None = None,
) -> PublishReport:
    """Carry the edits of marks.xlsx into the gradebook and the feedback beside it.

    `marks` is that folder, by default the lab's latest. `gradebook` is a fresh export of the
    course platform, to fill in place of the one that lab.toml names.
    """
    with open_lab(Path(folder), lang) as lab:
        *earlier, first = marks_folders(lab.folder)
        root = Path(marks) if marks else earlier[-1] if earlier else first
        root, saved = (root.parent, [root]) if root.is_file() else (root, saved_workbooks(root))
        if (record := read_record(root)) is None:
            raise InputError(t("lab.record.absent", folder=root))
        table = read_gradebook(lab.spec, lab.folder, Path(gradebook) if gradebook else None)
        students = read_roster(lab.spec, lab.folder, table)
        book = Gradebook(record.marks, record.refused, students, has_roster=bool(lab.spec.roster))
        notes = [] if marks else edited_since(earlier)
        if (edits := read_edits(saved, record, notes)) is None:
            raise InputError(t("lab.edits.absent", file=saved[0] if saved else root / WORKBOOK))
        book.apply(edits)
        return write_results(lab, book, table, root, notes)


def edited_since(folders: Sequence[Path]) -> list[str]:
    """A note on each workbook of marks that was saved after the last of `folders` replaced it."""
    if not folders or not (latest := folders[-1] / RECORD).exists():
        return []
    older = (file for folder in folders[:-1] for file in saved_workbooks(folder))
    edited = (f for f in older if f.stat().st_mtime > latest.stat().st_mtime)
    return [t("lab.note.older", file=file, latest=folders[-1] / WORKBOOK) for file in edited]


def write_results(
    lab: Lab, book: Gradebook, table: ClassList | None, root: Path, notes: Sequence[str]
) -> PublishReport:
    """All that follows from the marks, in place of what was there."""
    notes = [*book.notes(), *notes]
    upload = table and filled_in(table, lab.spec, book, notes)
    with language(lab.spec.language):
        pages = {
            student: feedback_page(lab.spec, entry, book.out_of)
            for student, entry in book.students.items()
            if entry.total is not None or (entry.edits.comment and not entry.is_waiting)
        }
        files = {root / FEEDBACK / _page_name(student): page for student, page in pages.items()}
        own_name, pattern = t("lab.file.own_feedback"), t("lab.file.feedback", number="*")
    files[root / TABLE] = csv_content(book.rows())
    if upload:
        files[root / UPLOAD] = upload
    inputs = [*own_files(lab.spec, lab.folder), *([table.path] if table else [])]
    prepare(files, inputs, force=True)
    # A mark may have been withdrawn since.
    for stale in {*(root / FEEDBACK).glob(pattern), root / UPLOAD} - files.keys():
        if stale.resolve() not in map(Path.resolve, inputs):
            stale.unlink(missing_ok=True)
    with ThreadPoolExecutor() as pool:  # each file waits for the disk
        writes = [
            pool.submit(copy_context().run, partial(write_atomically, *file))
            for file in files.items()
        ]
    for write in writes:
        write.result()
    archived = [(student, own_name, page) for student, page in pages.items()]
    moodle = write_for_moodle(root / f"{FEEDBACK}{FOR_MOODLE}", archived, notes)
    students = tuple(
        {"name": entry.label, "points": entry.total, "waiting": entry.is_waiting}
        for entry in book.students.values()
    )
    return PublishReport(root, root / UPLOAD if upload else None, moodle, students, tuple(notes))


def _page_name(student: Student) -> str:
    slug = "-".join(map(skeleton, re.findall(r"[^\W_]+", student.name)))[:50]
    return t("lab.file.feedback", number=f"{student.number:02}-{slug}".rstrip("-"))
