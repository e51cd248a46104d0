"""How much input is too much. Each limit is refused before the work that it protects."""

import os
import re
import sys
from pathlib import Path
from typing import IO

from sheetgen.errors import InputError
from sheetgen.live.references import column_number
from sheetgen.locales import t

MEGABYTE = 1 << 20

MAX_ITEMS = 250_000
MAX_ROWS = 1_000_000  # of a sheet
MAX_LABELS = 250
MAX_SET, MAX_SET_TEXT = 40, 750  # labels and characters: formulas widen a set to take it apart
MAX_VARIABLES = 80  # each check of the Summary is one formula, with a term for each
MAX_GRID = 2_500_000  # items × labels, and items × label columns
MAX_COLUMNS = 5_000
MAX_CELLS = 10_000_000  # in one table as read
MAX_FILE_BYTES = 200 * MEGABYTE
MAX_CELL_TEXT = 32_767  # Excel's own limit
MOST_NOTES = 10  # of one kind

# A workbook unzips to 5 to 60 times its size; only a small one may go beyond that.
MAX_UNZIP_RATIO = 150
SMALL_UNZIPPED_BYTES = 64 * MEGABYTE
MAX_UNZIPPED_BYTES = 1_500 * MEGABYTE
# Readers keep a sheet as one rectangle, so a single far cell in a tiny file can cost gigabytes.
MAX_SPAN = 2 * MAX_CELLS
# Memory for opening an ods or xls: room for MAX_CELLS empty cells, and so much per unzipped byte.
LOADING_BYTES = 1_024 * MEGABYTE
LOADING_RATIO = {"ods": 3, "xls": 20}
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3}+)([0-9]{1,9}+)"[^<>/]*+>')


def guard_size(name: str, what: str, found: int, limit: int) -> None:
    """Refuse `found` above `limit`. `what` is a key of the `input.limit` texts."""
    if found > limit:
        raise InputError(t(f"input.limit.{what}", file=name, found=found, limit=limit))


def read_bytes(source: str | os.PathLike[str], name: str) -> bytes:
    """The content of a file, or of standard input for "-". `name` is how messages call it."""
    try:
        if source == "-":
            content = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        else:
            with Path(source).open("rb") as file:
                content = file.read(MAX_FILE_BYTES + 1)
    except (FileNotFoundError, ValueError):
        raise InputError(t("input.file.missing", file=name)) from None
    except OSError as error:
        key = "folder" if Path(source).is_dir() else "unreadable"
        raise InputError(t(f"input.file.{key}", file=name, cause=error.strerror)) from error
    return guard_bytes(content, name)


def guard_bytes(content: bytes, name: str) -> bytes:
    if len(content) > MAX_FILE_BYTES:
        raise InputError(t("input.limit.bytes", file=name, limit=MAX_FILE_BYTES // MEGABYTE))
    return content


def guard_zip(file: Path | IO[bytes], name: str) -> int | None:
    """Refuse a zip (xlsx, ods) that is damaged or would fill the memory; let other files pass.

    Returns a zip's size once unzipped. `name` is how messages call the file.
    """
    import zipfile
    import zlib

    if not zipfile.is_zipfile(file):
        return None
    size = file.stat().st_size if isinstance(file, Path) else file.seek(0, 2)
    limit = min(max(size * MAX_UNZIP_RATIO, SMALL_UNZIPPED_BYTES), MAX_UNZIPPED_BYTES)
    room = limit
    try:
        with zipfile.ZipFile(file) as archive:
            for member in archive.infolist():
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise zipfile.BadZipFile
                # The declared size may be false, so the bytes themselves are counted.
                member.file_size = sys.maxsize
                with archive.open(member) as stream:
                    unzipped, span = _measure(stream, room)
                room -= unzipped
                if room < 0 or span > MAX_SPAN:
                    break
            else:
                return limit - room
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise InputError(t("input.file.damaged", file=name)) from error
    key = "input.limit.unzipped" if room < 0 else "input.limit.far_cell"
    raise InputError(t(key, file=name, limit=limit // MEGABYTE))


def _measure(stream: IO[bytes], room: int) -> tuple[int, int]:
    """A part's size, counted to just past `room`, and the cells from A1 to its last filled one."""
    size, width, height, tail = 0, 0, 0, b""
    while size <= room and (chunk := stream.read(MEGABYTE)):
        size += len(chunk)
        if len(pieces := _FILLED_CELL.split(tail + chunk)) > 1:
            columns, rows = set(pieces[1::3]), set(pieces[2::3])
            numbers = (column_number(letters.decode()) for letters in columns)
            width, height = max(width, *numbers), max(height, *map(int, rows))
        tail = chunk[-200:]
    return size, width * height
