"""A returned workbook: whose it is, and where each block of its exercise now lies."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from sheetgen.data.cells import quoted
from sheetgen.data.model import GAP
from sheetgen.errors import InputError
from sheetgen.lab.deals import Lab
from sheetgen.lab.handouts.exercise import Exercise
from sheetgen.lab.handouts.ticket import EDITION, Ticket, read_ticket
from sheetgen.lab.handouts.unguarded import plain_formula
from sheetgen.lab.handouts.workbook import NAMES
from sheetgen.lab.setup.spec import Spec
from sheetgen.live.formula.expression import Block, Constant
from sheetgen.live.formula.place import Place
from sheetgen.live.formula.printer import Printer
from sheetgen.live.formula.trees import walk
from sheetgen.live.manifest import SHEET, Manifest, TrackedArea
from sheetgen.live.references import Address, Area
from sheetgen.live.workbook.spec import Number
from sheetgen.locales import language, t
from sheetgen.progress import tracked
from sheetgen.readback.manifest import read_manifest
from sheetgen.readback.recalc.book import SavedBook
from sheetgen.readback.recalc.cells import CellValues, Value, as_text
from sheetgen.readback.recalc.engines import Upload, open_books, or_raise
from sheetgen.readback.recalc.libreoffice import LibreOffice

_BATCH = 25  # files in memory at once
SECONDS = 60  # that LibreOffice may spend on a file


@dataclass(frozen=True)
class Refusal:
    file: Path
    cause: str

    def to_json(self) -> dict[str, Any]:
        return {"file": str(self.file), "cause": self.cause}


@contextmanager
def refusing(file: Path, refused: list[Refusal]) -> Iterator[None]:
    """Whatever a file leads to, the batch goes on."""
    try:
        yield
    except InputError as error:
        cause = str(error).removeprefix(str(file)).lstrip(":\N{NO-BREAK SPACE} ")
        refused.append(Refusal(file, cause))
    except Exception as error:
        refused.append(Refusal(file, t("lab.refused.unexpected", cause=repr(error))))


class Paper:
    def __init__(self, book: SavedBook, lab: Lab, exercises: dict[object, Exercise]) -> None:
        """`exercises` are those of earlier papers, which may serve again."""
        self.book, self.file = book, book.path
        manifest, ticket = manifest_and_ticket(book, lab.spec)
        self.ticket = ticket
        # The teacher may have mended a few items since handing them out.
        if 2 * sum(map(lab.knows, ticket.items)) < len(ticket.items):
            raise InputError(t("lab.refused.other_data", file=book.path))
        shape = (
            ticket.edition,
            ticket.holder,
            len(ticket.items),
            *((m.first, m.count) for m in ticket.members),
        )
        with language(lab.spec.language):
            self.exercise = exercise = exercises.get(shape) or lab.exercise(ticket)
        if exercise.lesson.inputs:  # students enter its data, so the items dealt change no figure
            exercises[shape] = exercise
        self.has_values = book.has_values
        self.lost: list[str] = []  # where cells that count were deleted
        written = [place.written.sheet for place in manifest.inputs.values()]
        self._sheets = self._renamed_sheets(written)
        ours = {SHEET, *written, *self._sheets.values(), *(sheet.name for sheet in exercise.sheets)}
        with language(lab.spec.language):
            ours |= {t("lab.solutions.name"), t("counts.name")}  # the last, until edition 3
        self.added_sheets = book.formulas.keys() - ours
        self.cells: dict[Block, list[Address | None]] = {}  # in reading order; None once deleted
        self._written: dict[Block, list[Area]] = {}  # where it was handed out
        self._manifest, self.secret_gold = manifest, [lab.gold.get(x, GAP) for x in ticket.items]
        marked = {*exercise.data.values(), *exercise.answers}
        for block, keys in exercise.landmarks.items():
            _, height, width = exercise.place(block).shape
            places = [manifest.inputs[key] for key in keys if key in manifest.inputs]
            shapes = [(len(p.written.rows), len(p.written.columns)) for p in places]
            if shapes == [(height, width)] * len(keys):
                self.cells[block] = [cell for place in places for cell in self._located(place)]
                self._written[block] = [place.written for place in places]
            elif block in marked:
                name = quoted(re.split(r"[./]", keys[0])[0])
                raise InputError(t("lab.refused.other_steps", file=book.path, name=name))
        if numbering := exercise.lesson.numbering:
            self._put_in_order(numbering)
        names = read(book.stored, self._cells_of(NAMES))
        self.typed_names = [str(name or "").strip()[:200] for name in names]

    def _cells_of(self, key: str) -> list[Address | None]:
        return self._located(self._manifest.inputs[key]) if key in self._manifest.inputs else []

    def _put_in_order(self, numbering: Block) -> None:
        """The items' rows by their numbers, if they were sorted."""
        numbers = read(self.book.stored, self.cells[numbering])
        if set(numbers) != set(range(1, len(numbers) + 1)):
            return
        order = sorted(range(len(numbers)), key=lambda row: float(str(numbers[row])))
        for block in self.exercise.data.values():
            if numbering.axes[0] in block.axes:
                cells, width = self.cells[block], self.exercise.place(block).shape[2]
                self.cells[block] = [cells[row * width + k] for row in order for k in range(width)]

    @cached_property
    def printer(self) -> Printer:
        """With the handout's addresses, which another release or another mode may shift.

        A block that the manifest does not follow has moved with the nearest one that it does.
        """
        today, places = self.exercise.plan.printer.places, dict[Block, Place]()
        known = [(today[block], areas) for block, areas in self._written.items()]
        for block, place in today.items():
            near = [entry for entry in known if entry[0].sheet == place.sheet]
            if not near:
                places[block] = place
                continue
            ours, (first, *others) = min(
                near, key=lambda e: abs(e[0].row - place.row) + abs(e[0].column - place.column)
            )
            places[block] = replace(
                place,
                sheet=first.sheet,
                row=place.row + first.top - ours.row,
                column=place.column + first.left - ours.column,
                stride=others[0].top - first.top if others else place.stride,
            )
        return Printer(places)

    def written(self, question: str, *, with_next: bool) -> str:
        """What a question's cell holds; `with_next`, the one that Enter leads to as well."""
        cells = self._cells_of(question)
        cells += [(c[0], c[1] + 1, c[2]) for c in cells if c and with_next]
        values = (self.formula(cell) or read(self.book.stored, [cell])[0] for cell in cells)
        return "\n".join(as_text(value) for value in values if value is not None).strip()

    @cached_property
    def blank_zeros(self) -> dict[Block, list[int]]:
        """The empty cells, by position, of each table of counts that was filled in by hand."""
        found: dict[Block, list[int]] = {}
        for patch in self.exercise.plan.patches:
            block, (_, height, width) = patch.block, patch.place.shape
            if patch.cell.number is not Number.COUNT or block not in self.exercise.answers:
                continue
            cells = self.cells[block]
            values = enumerate(read(self.book.stored, cells))
            typed = {n: value for n, value in values if cells[n] and not self.formula(cells[n])}
            counted = {
                n // (height * width) for n, value in typed.items() if isinstance(value, float)
            }
            if counted and not _may_be_blank(block):
                blank = (n for n, value in typed.items() if value is None)
                found[block] = [n for n in blank if n // (height * width) in counted]
        return found

    @property
    def began_as_key(self) -> bool:
        """A manifest lists the formulas that were written, which in a handout are no answers."""
        corners = set()
        for kind, _, _, *details in self.book.stored.sheets[SHEET]:
            if kind == "region":
                with suppress(ValueError, LookupError, TypeError):
                    at = json.loads("".join(str(part) for part in details if part))["at"]
                    corners.add(Area.parse(at)[:3])
        answers = self.exercise.answers
        return bool(answers) and all(self._written[block][0][:3] in corners for block in answers)

    def formula(self, cell: Address | None) -> str | None:
        return cell and self.book.formula(cell)

    def _renamed_sheets(self, written: Sequence[str]) -> dict[str, str]:
        """A script renames a sheet and leaves what points at it, but keeps the sheets' order."""
        ours, now = list(dict.fromkeys(written)), list(self.book.formulas)
        order = [*ours[:1], *(sheet.name for sheet in self.exercise.sheets)]
        if self.ticket.edition < EDITION:  # it had fewer sheets
            order = [name for name in order if name in ours]
        pairs = zip(order, now, strict=False)
        return {old: new for old, new in pairs if old not in now and new not in [*order, SHEET]}

    def _located(self, place: TrackedArea) -> list[Address | None]:
        height, width, now = len(place.written.rows), len(place.written.columns), place.now
        sheet = now and self._sheets.get(now.sheet, now.sheet)
        if not now or sheet not in self.book.formulas:
            self.lost.append(str(place.written))
            return [None] * (height * width)
        if len(now.rows) < height or len(now.columns) < width:
            self.lost.append(str(now))

        def filled(rows: range, columns: range) -> int:
            cells = ((sheet, row, column) for row in rows for column in columns)
            return sum(bool(self.formula(c) or self.book.stored.at(*c) is not None) for c in cells)

        # Ours have a heading, to the left or above.
        rows = _ours(now.rows, height, lambda r: filled(range(r, r + 1), range(1, now.right + 1)))
        columns = _ours(
            now.columns, width, lambda c: filled(range(1, now.bottom + 1), range(c, c + 1))
        )
        return [
            (sheet, row, column) if row and column else None for row in rows for column in columns
        ]


def manifest_and_ticket(book: SavedBook, spec: Spec) -> tuple[Manifest, Ticket]:
    manifest = read_manifest(_lab_entries(book.as_typed(SHEET)), str(book.path))
    return manifest, read_ticket(manifest.properties, spec, book.path)


def _lab_entries(rows: list[list[Value]]) -> list[list[Value]]:
    """The hidden sheet's ticket and inputs. One saved as a value is taken where it was written."""
    entries = [row for row in rows[1:] if row and row[0] in ("property", "input")]
    for row in entries:
        if row[0] == "input" and not str(row[1]).startswith("="):
            row[1] = f"=ROWS({json.loads(str(row[3]))['at']})"
    return [[*rows[0][:3], len(entries)], *entries] if rows else []


def _may_be_blank(block: Block) -> bool:
    return any(
        isinstance(node, Constant) and node.value == "" for node in walk(plain_formula(block))
    )


def _ours(lines: range, count: int, filled: Callable[[int], int]) -> list[int | None]:
    """`count` rows or columns: not the emptiest, which were inserted; None for deleted ones."""
    kept = sorted(sorted(lines, key=filled, reverse=True)[:count]) if len(lines) > count else lines
    return [*kept, *[None] * (count - len(kept))]


def read(values: CellValues, cells: Sequence[Address | None]) -> list[Value]:
    return [cell and values.at(*cell) for cell in cells]


def path_of(file: Path | Upload) -> Path:
    return file.path if isinstance(file, Upload) else file


def open_papers(
    files: Sequence[Path | Upload], lab: Lab, office: LibreOffice, refused: list[Refusal]
) -> Iterator[Paper]:
    """The files that are this lab's workbooks. The others go to `refused`."""
    exercises: dict[object, Exercise] = {}
    batches = (files[start : start + _BATCH] for start in range(0, len(files), _BATCH))
    books = (book for batch in batches for book in open_books(batch, office))
    for file, book in zip(tracked(files, t("lab.progress.reading")), books, strict=True):
        with refusing(path_of(file), refused):
            yield Paper(or_raise(book), lab, exercises)
