"""`sheetgen check`: recalculate a workbook, and say what is wrong with it."""

import io
import os
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Literal, get_args

from sheetgen.data.limits import MAX_FILE_BYTES
from sheetgen.errors import InputError
from sheetgen.live.manifest import SHEET, RegionEntry
from sheetgen.locales import language, t
from sheetgen.readback.audit.faults import Fault, rectangles
from sheetgen.readback.audit.formulas import formula_faults
from sheetgen.readback.audit.identities import Identities
from sheetgen.readback.audit.targets import SheetMoves
from sheetgen.readback.audit.values import added_formulas, failed_checks, read_figure, value_faults
from sheetgen.readback.manifest import read_manifest
from sheetgen.readback.recalc.book import SavedBook
from sheetgen.readback.recalc.cells import CellValues
from sheetgen.readback.recalc.embedded import Calculator
from sheetgen.readback.recalc.engines import Upload, open_book, or_raise
from sheetgen.readback.recalc.libreoffice import LibreOffice
from sheetgen.result import Report

EngineName = Literal["formualizer", "libreoffice"]
_LONG_TABLE = 500  # rows
_LOST = {"typed_over", "emptied"}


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
        if engine == "libreoffice":
            values = or_raise(LibreOffice().recalculate([opened])[0])
        else:
            # The formulas that are left form no circle if they are all as they were written.
            changed = added or moves.sheets or {fault.kind for fault in in_formulas} - _LOST
            values = _recalculated(opened, [] if changed else manifest.regions)
        identities = Identities(opened, manifest, values)
        figures = tuple(read_figure(entry, values, identities) for entry in manifest.figures)
        faults = (*in_formulas, *value_faults(opened, values, added), *failed_checks(figures))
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


def _recalculated(book: SavedBook, regions: list[RegionEntry]) -> CellValues:
    tables, values = [region.place.now for region in regions if region.place.now], None
    if any(len(table.rows) >= _LONG_TABLE for table in tables) and book.has_values:
        from sheetgen.readback.recalc.repeats import from_distinct_rows  # it loads numpy

        values = from_distinct_rows(book, tables, _LONG_TABLE)
    return values or Calculator(book).values()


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
