"""`sheetgen lab`: the teacher's cycle."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import sheetgen
from sheetgen.cli import options
from sheetgen.cli.printing import print_json
from sheetgen.data.cells import printable
from sheetgen.errors import InputError
from sheetgen.locales import language, t

if TYPE_CHECKING:
    from sheetgen.lab.results.command import PublishReport
    from sheetgen.lab.returns.paper import Refusal

lab = click.Group("lab")

_FOLDER = click.Argument(["folder"], type=Path, metavar="DIR")
_RETURNS = options.files("returns", type=Path, metavar="FILES...")
_GRADEBOOK = click.Option(["--gradebook"], type=Path, metavar="FILE")
_WRITING = (
    click.Option(["--output", "-o"], type=Path, metavar="FOLDER"),
    options.FORCE,
    options.LANG,
    options.JSON,
)


@lab.command(
    params=[click.Argument(["template"]), _FOLDER, options.FORCE, options.LANG, options.JSON]
)
def new(template: str, folder: Path, force: bool, lang: str | None, json: bool) -> None:
    files = sheetgen.lab.new(template, folder, force=force, lang=lang)
    if json:
        print_json({"output": str(folder), "files": list(map(str, files))})
        return
    with language(lang):
        _say([*(t("cli.wrote", file=file) for file in files), t("lab.cli.next", folder=folder)])


@lab.command(params=[_FOLDER, *_WRITING])
def handout(folder: Path, json: bool, **settings: Any) -> None:
    report = sheetgen.lab.handout(folder, **settings)
    if json:
        print_json(report.to_json())
        return
    with language(report.language):
        _say(report.notes)
        for first in report.handouts[:1]:
            folders = {"handouts": first.file.parent, "keys": first.key.parent}
            text = t("lab.cli.handed", count=len(report.handouts), groups=report.groups, **folders)
            _say(text.splitlines())
        _say(_uploads(moodle=report.moodle))


@lab.command(params=[_FOLDER, _RETURNS, *_WRITING])
def merge(folder: Path, returns: tuple[Path, ...], json: bool, **settings: Any) -> None:
    report = sheetgen.lab.merge(folder, *returns, **settings)
    with language(report.language):
        if json:
            print_json(report.to_json())
        elif report.merged:
            _say(_refusals(report.refused))
            _say(report.notes)
            _say(t("cli.wrote", file=workbook.file) for workbook in report.merged)
            _say(_uploads(moodle=report.moodle))
        if not report.merged:
            raise _nothing("unmerged", report.refused)


@lab.command(params=[_FOLDER, _RETURNS, _GRADEBOOK, *_WRITING])
def mark(folder: Path, returns: tuple[Path, ...], json: bool, **settings: Any) -> None:
    from sheetgen.lab.wording import score_text

    report = sheetgen.lab.mark(folder, *returns, **settings)
    with language(report.language):
        if json:
            print_json(report.to_json())
        elif report.results:
            for marked in report.marks:
                review = t("lab.cli.review", count=len(marked.review)) if marked.review else ""
                review += t("lab.cli.pending", count=len(marked.pending)) * bool(marked.pending)
                _say([f"{score_text(marked.points, marked.out_of):>12}  {marked.file}{review}"])
            _say(_refusals(report.refused))
            _say_results(report.results)
            _say([t("lab.cli.publish", folder=folder)] * (not settings["output"]))
        if not report.results:
            raise _nothing("unmarked", report.refused)


_MARKS = click.Option(["--marks"], type=Path, metavar="FOLDER")


@lab.command(params=[_FOLDER, _MARKS, _GRADEBOOK, options.LANG, options.JSON])
def publish(folder: Path, json: bool, **settings: Any) -> None:
    report = sheetgen.lab.publish(folder, **settings)
    if json:
        print_json(report.to_json())
        return
    with language(report.language):
        _say_results(report)


def _say_results(report: "PublishReport") -> None:
    _say([*report.notes, t("lab.cli.marked", folder=report.output)])
    _say(_uploads(upload=report.upload, moodle=report.moodle))


def _uploads(**files: Path | None) -> list[str]:
    return [t(f"lab.cli.{key}", file=file) for key, file in files.items() if file]


def _nothing(key: str, refused: Iterable["Refusal"]) -> InputError:
    return InputError("\n".join(map(printable, [t(f"lab.cli.{key}"), *_refusals(refused)])))


def _refusals(refused: Iterable["Refusal"]) -> list[str]:
    return [t("lab.cli.refused", file=refusal.file, cause=refusal.cause) for refusal in refused]


def _say(lines: Iterable[str]) -> None:
    """The name of a student's file may hold codes that a terminal would obey."""
    for line in lines:
        print(printable(line))
