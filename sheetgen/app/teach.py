"""Teach: a lab's file and a task in; the file as it now is, and what to show of it, out."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from sheetgen import lab as commands
from sheetgen.app import lab_file
from sheetgen.app.class_marks import (
    RETURNS,
    Change,
    ClassMarks,
    for_the_page,
    latest_marks,
    returns_folders,
)
from sheetgen.app.lab_file import HERE
from sheetgen.app.lab_form import FILE_KEYS, form_of
from sheetgen.app.student_view import sheets_of
from sheetgen.app.uploads import File, lay, plain_name
from sheetgen.errors import InputError
from sheetgen.lab.deals import open_lab
from sheetgen.lab.files import FOR_MOODLE, GROUPS, HANDOUTS, KEYS, MERGED, valid_text
from sheetgen.lab.results.command import FEEDBACK, TABLE, UPLOAD
from sheetgen.lab.results.record import WORKBOOK
from sheetgen.lab.returns.paper import Refusal
from sheetgen.lab.setup.spec import LARGEST_GROUP
from sheetgen.locales import current_language, t
from sheetgen.output import OutputExists

Answer = dict[str, Any]
_ANNOTATED = Path("annotated")


class Teach(Struct, tag="teach", tag_field="action"):
    task: Literal[
        "new", "open", "save", "attach", "preview", "handout", "merge", "mark", "review", "download"
    ]
    lab: bytes = b""
    settings: dict[str, Any] | None = None  # lab.toml, as the form now has it
    changes: list[Change] = []
    files: list[File] = []
    name: str = ""  # of a template, a key of lab.toml or a download
    force: bool = False

    def answer(self) -> Answer:
        files = self.files
        if self.task == "new":
            commands.new(self.name, HERE, lang=current_language())
        elif self.task == "open":
            files = lab_file.open_among(files)
        elif not lab_file.unzip(self.lab, t("app.teach.kept")):
            raise InputError(t("app.error.no_lab"))
        settings = self.settings or lab_file.read_settings()
        if self.task == "attach":
            _attach(settings, self.name, files)
        lab_file.write_settings(settings)
        found: Answer = {"settings": settings, "form": form_of(settings)}
        try:
            lab_file.check_settings()
            if self.task == "preview":
                return {"preview": _preview(settings)}
            found |= self._done(files)
        except InputError as error:
            if self.task not in ("new", "open", "save", "attach"):
                raise
            found["problem"] = valid_text(error)  # settings may be half made: they are kept
        offered = [name for name, path in _downloads().items() if path.exists()]
        return {**found, "downloads": offered, "lab": lab_file.zipped(HERE)}

    def _done(self, dropped: list[File]) -> Answer:
        lang, found = current_language(), Answer()
        files = dropped if self.task == "attach" else lab_file.without_labs(dropped)
        if dropped and not files:
            raise InputError(t("app.teach.already_open"))
        with open_lab(HERE, lang) as lab:
            if self.task == "handout":
                found["notes"] = _handed_out(force=self.force)
            elif self.task == "merge":
                found["notes"] = _merged(files)
            elif self.task == "mark" or (self.task == "open" and files):
                found["notes"] = _marked(files)
            marks = ClassMarks.of(lab)
            if marks and self.changes:
                found["notes"] = for_the_page(marks.edit(self.changes))
            if len(files) < len(dropped):
                found["notes"] = [t("app.teach.already_open"), *found["notes"]]
            if self.task == "download":
                found["file"] = _download(self.name)
            elif marks and self.task == "review":
                found["cells"] = marks.cells()
            return {**found, "marks": marks and marks.to_json()}


def _attach(settings: Answer, key: str, files: list[File]) -> None:
    """Put a file in the place of the one that `key` names."""
    if key not in FILE_KEYS or len(files) != 1:
        raise InputError(t("app.error.option", name=key))
    table, _, name = key.rpartition(".")
    holder = settings.setdefault(table, {}) if table else settings
    former = holder.pop(name, None)
    kept = (settings.get("roster"), settings.get("gradebook"), settings.get("data", {}).get("file"))
    if former and former not in kept and former in map(str, HERE.iterdir()):
        Path(former).unlink()
    (path,) = lay([File(plain_name(files[0].name), files[0].content)])
    holder[name] = path.name
    if key == "roster":
        settings.pop("students", None)


def _preview(settings: Answer) -> Answer:
    """A workbook of the smallest class that has a whole group."""
    apart = {key: x for key, x in settings.items() if key not in ("roster", "gradebook")}
    size = min(settings.get("group_size", 2), LARGEST_GROUP)
    lab_file.write_settings(apart | {"students": size})
    report = commands.handout(HERE, output="preview", force=True, lang=current_language())
    first = report.handouts[0].file
    return {"sheets": sheets_of(first), "file": File.at(first)}


def _handed_out(*, force: bool) -> tuple[str, ...]:
    try:
        return commands.handout(HERE, force=force, lang=current_language()).notes
    except OutputExists as error:
        if error.path.name != GROUPS:  # it would have to deal again
            raise
        return (t("app.handout.none_missing"),)


def _causes(refused: Iterable[Refusal]) -> list[str]:
    return [valid_text(t("lab.cli.refused", file=one.file, cause=one.cause)) for one in refused]


def _merged(files: list[File]) -> list[str]:
    lay(files, _ANNOTATED)
    report = commands.merge(HERE, _ANNOTATED, force=True, lang=current_language())
    shutil.rmtree(_ANNOTATED)
    if not report.merged:
        raise InputError("\n".join([t("lab.cli.unmerged"), *_causes(report.refused)]))
    return [*_causes(report.refused), *map(valid_text, report.notes)]


def _marked(files: list[File]) -> list[str]:
    """The lab keeps its returns, a folder for each drop. With no file, all are marked again."""
    folders = returns_folders()
    if files:
        folders = [Path(f"{RETURNS}-{len(folders) + 1}" if folders else RETURNS)]
        lay(files, folders[0])
    report = commands.mark(HERE, *folders, force=True, lang=current_language())
    if not report.results:
        raise InputError("\n".join([t("lab.cli.unmarked"), *_causes(report.refused)]))
    return for_the_page(report.notes)


def _downloads() -> dict[str, Path]:
    marks = latest_marks()
    folders = {HANDOUTS: HERE / HANDOUTS, MERGED: HERE / MERGED, FEEDBACK: marks / FEEDBACK}
    for_moodle = {
        Path(name + FOR_MOODLE).stem: folder.with_name(name + FOR_MOODLE)
        for name, folder in folders.items()
    }
    tables = {"table": marks / TABLE, "upload": marks / UPLOAD, "workbook": marks / WORKBOOK}
    return {**folders, **for_moodle, **tables, "groups": HERE / GROUPS, KEYS: HERE / KEYS}


def _download(name: str) -> File:
    if not ((path := _downloads().get(name)) and path.exists()):
        raise InputError(t("app.error.option", name=name))
    return File(f"{path.name}.zip", lab_file.zipped(path)) if path.is_dir() else File.at(path)
