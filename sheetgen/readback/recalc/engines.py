"""Open workbooks, many at a time.

A bad file never stops a batch: its InputError takes its place in the list of results.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from sheetgen.data.formats.opener import format_of, guard_workbook
from sheetgen.data.limits import guard_bytes, read_bytes
from sheetgen.errors import InputError
from sheetgen.readback.recalc.book import SavedBook
from sheetgen.readback.recalc.libreoffice import Document, LibreOffice

T = TypeVar("T")


class Upload(NamedTuple):
    """A workbook that is in memory."""

    path: Path  # only to name it in messages
    content: bytes


def open_books(
    files: Sequence[Path | Upload], office: LibreOffice | None = None
) -> Iterator[SavedBook | InputError]:
    """Read xlsx files, and ods or xls files through LibreOffice."""
    documents = [_document(file) for file in files]
    foreign = [one for one in documents if isinstance(one, Document) and one.format != "xlsx"]
    converted = iter((office or LibreOffice()).convert(foreign) if foreign else ())
    for document in documents:
        try:
            path, content, form = or_raise(document)
            xlsx = content if form == "xlsx" else or_raise(next(converted))
            # An xls from LibreOffice stores 0 for some text results, so its values are not used.
            yield SavedBook.parse(path, xlsx if form == "xls" else content, xlsx)
        except InputError as error:
            yield error


def open_book(file: Path | Upload) -> SavedBook:
    return or_raise(next(open_books([file])))


def or_raise(result: T | InputError) -> T:
    if isinstance(result, InputError):
        raise result
    return result


def _document(file: Path | Upload) -> Document | InputError:
    try:
        path, content = file if isinstance(file, Upload) else (file, read_bytes(file, str(file)))
        guard_workbook(guard_bytes(content, str(path)), str(path))
        return Document(path, content, format_of(content, str(path)))
    except InputError as error:
        return error
