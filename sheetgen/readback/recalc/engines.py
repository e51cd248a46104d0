"""Open workbooks and recalculate them, many at a time.

A bad file never stops a batch: its InputError takes its place in the list of results.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, Protocol, TypeVar

from sheetgen.data.formats.opener import format_of, guard_workbook
from sheetgen.data.limits import MAX_FILE_BYTES, MEGABYTE, read_bytes
from sheetgen.errors import InputError
from sheetgen.locales import t
from sheetgen.readback.recalc.book import SavedBook
from sheetgen.readback.recalc.cells import CellValues
from sheetgen.readback.recalc.embedded import Formualizer
from sheetgen.readback.recalc.libreoffice import Document, LibreOffice

EngineName = Literal["formualizer", "libreoffice"]
T = TypeVar("T")


class Upload(NamedTuple):
    """A workbook that is in memory."""

    path: Path  # only to name it in messages
    content: bytes


class Engine(Protocol):
    def recalculate(self, books: Sequence[SavedBook]) -> list[CellValues | InputError]:
        """Each book's values, computed afresh."""


def engine_named(name: str) -> Engine:
    engines: dict[str, Engine] = {"formualizer": Formualizer(), "libreoffice": LibreOffice()}
    if name not in engines:
        raise InputError(t("recalc.engine", given=name, known=", ".join(engines)))
    return engines[name]


def open_books(
    files: Sequence[Path | Upload], office: LibreOffice | None = None
) -> list[SavedBook | InputError]:
    """Read xlsx files, and ods or xls files through LibreOffice."""
    books: list[SavedBook | InputError] = []
    for parts in as_xlsx(files, office):
        try:
            books.append(SavedBook.parse(*or_raise(parts)))
        except InputError as error:
            books.append(error)
    return books


def as_xlsx(
    files: Sequence[Path | Upload], office: LibreOffice | None = None
) -> Iterator[tuple[Path, bytes, bytes] | InputError]:
    """Each file's name, the bytes that hold its stored values, and its bytes as an xlsx."""
    documents = [_document(file) for file in files]
    foreign = [one for one in documents if isinstance(one, Document) and one.format != "xlsx"]
    converted = iter((office or LibreOffice()).convert(foreign) if foreign else ())
    for document in documents:
        try:
            path, content, form = or_raise(document)
            xlsx = content if form == "xlsx" else or_raise(next(converted))
            # An xls from LibreOffice stores 0 for some text results, so its values are not used.
            yield path, xlsx if form == "xls" else content, xlsx
        except InputError as error:
            yield error


def open_book(file: Path | Upload, office: LibreOffice | None = None) -> SavedBook:
    return or_raise(open_books([file], office)[0])


def or_raise(result: T | InputError) -> T:
    if isinstance(result, InputError):
        raise result
    return result


def _document(file: Path | Upload) -> Document | InputError:
    try:
        path, content = file if isinstance(file, Upload) else (file, read_bytes(file, str(file)))
        if len(content) > MAX_FILE_BYTES:
            raise InputError(t("input.limit.bytes", file=path, limit=MAX_FILE_BYTES // MEGABYTE))
        guard_workbook(content, str(path))
        return Document(path, content, format_of(content, str(path)))
    except InputError as error:
        return error
