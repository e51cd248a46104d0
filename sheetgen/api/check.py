"""`sheetgen check`: recalculate a workbook, and say what is wrong with it."""

import io
import os
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Literal, get_args

from sheetgen.data.limits import MAX_FILE_BYTES
from sheetgen.errors import InputError
from sheetgen.live.manifest import SHEET
from sheetgen.locales import language, t
from sheetgen.readback.audit.faults import Fault, rectangles
from sheetgen.readback.audit.formulas import formula_faults
from sheetgen.readback.audit.identities import Identities
from sheetgen.readback.audit.targets import SheetMoves
from sheetgen.readback.audit.values import added_formulas, failed_checks, read_figure, value_faults
from sheetgen.readback.manifest import read_manifest
from sheetgen.readback.recalc.embedded import Calculator
from sheetgen.readback.recalc.engines import Upload, open_book, or_raise
from sheetgen.readback.recalc.libreoffice import LibreOffice
from sheetgen.readback.recalc.repeats import from_distinct_rows
from sheetgen.result import Report

EngineName = Literal["formualizer", "libreoffice"]


@dataclass(frozen=True)
class CheckReport(Report):
    """`output` is the workbook that was checked."""

    faults: tuple[Fault, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {**super().to_json(), "faults": [fault.to_json() for fault in self.faults]}


def check(
    book: str | os.PathLike[str] | bytes | IO[bytes],
    *,
    engine: EngineName = "formualizer",
    lang: str | None = None,
) -> CheckReport:
    """Recalculate a workbook that sheetgen wrote, edited or not. The file is left as it is.

    `book` is a path, the bytes of a file, or a file open in binary mode.
    Returns its figures as they are now, and its faults. Raises InputError if it is not a
    sheetgen workbook, or is damaged.
    """
    with language(lang):
        if engine not in (known := get_args(EngineName)):
            raise InputError(t("recalc.engine", given=engine, known=", ".join(known)))
        opened = open_book(_file(book))
        manifest = read_manifest(opened.as_typed(SHEET), str(opened.path))
        added, moves = added_formulas(opened, manifest), SheetMoves.of(manifest)
        in_formulas = formula_faults(opened, manifest, moves)
        values = None
        # Formulas that are all as they were written form no circle.
        if engine == "formualizer" and not (added or in_formulas or moves.sheets):
            tables = [region.place.now for region in manifest.regions if region.place.now]
            values = from_distinct_rows(opened, tables)
        if values is None or (in_values := [*value_faults(opened, values, added)]):
            if engine == "formualizer":
                values = Calculator(opened).values()
            else:
                values = or_raise(LibreOffice().recalculate([opened])[0])
            in_values = [*value_faults(opened, values, added)]
        identities = Identities(opened, manifest, values)
        figures = tuple(read_figure(entry, values, identities) for entry in manifest.figures)
        faults = (*in_formulas, *in_values, *failed_checks(figures))
        notes = []
        if moves.sheets:
            notes.append(t("check.note.moved", sheets=", ".join(sorted(moves.sheets))))
        if added:
            notes.append(t("check.note.added", count=len(added), first=rectangles(added)[0]))
        inputs = {
            identities.headers.get(header, header): str(place.now)
            for header, place in manifest.inputs.items()
            if place.now
        }
        return CheckReport(opened.path, figures, inputs, tuple(notes), faults)


def _file(book: object) -> Path | Upload:
    if isinstance(book, str | os.PathLike):
        return Path(book)
    name = getattr(book, "name", None)
    path = Path(name if isinstance(name, str) else t("check.unnamed"))
    if hasattr(book, "read") and not isinstance(book, io.TextIOBase):
        if hasattr(book, "seek") and getattr(book, "seekable", bool)():
            book.seek(0)  # it may just have been written
        book = book.read(MAX_FILE_BYTES + 1)
    if not isinstance(book, bytes | bytearray | memoryview):
        raise InputError(t("check.not_a_file", kind=type(book).__name__))
    return Upload(path, bytes(book))
