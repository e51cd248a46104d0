"""The one place where calamine opens a workbook, and where its failures become refusals."""

import io
import sys
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from python_calamine import CalamineWorkbook

from sheetgen.data.formats.foreign import XLS
from sheetgen.data.limits import LOADING_BYTES, LOADING_RATIO, guard_zip
from sheetgen.errors import InputError
from sheetgen.locales import t
from sheetgen.scratch import temporary_folder

_TRIAL = """
import sys
from python_calamine import CalamineWorkbook
if sys.platform == "linux":
    from resource import RLIMIT_AS, RLIMIT_CORE, getrlimit, setrlimit
    cap = min(n for n in (int(sys.argv[2]), *getrlimit(RLIMIT_AS)) if n > 0)
    setrlimit(RLIMIT_AS, (cap, cap))
    setrlimit(RLIMIT_CORE, (0, 0))
book = CalamineWorkbook.from_path(sys.argv[1])
for name in book.sheet_names:
    book.get_sheet_by_name(name, load_merged_cells=False)
"""


def format_of(content: bytes, name: str) -> str:
    """xlsx, ods or xls. The content decides, since people rename files."""
    if content.startswith(XLS):
        return "xls"
    with damage_refused(name), zipfile.ZipFile(io.BytesIO(content)) as archive:
        return "ods" if "content.xml" in archive.namelist() else "xlsx"


def guard_workbook(content: bytes, name: str) -> None:
    """Refuse a user's workbook that would fill the memory. Call this before anything opens it."""
    unzipped = guard_zip(io.BytesIO(content), name)
    if (form := format_of(content, name)) == "xlsx" or sys.platform == "emscripten":
        return  # a browser starts no process, and caps the memory itself
    # calamine lays out every sheet of an ods or xls on opening it, takes no limit, and aborts the
    # process when memory runs out. So another process tries first, under a cap.
    import subprocess

    cap = LOADING_BYTES + LOADING_RATIO[form] * (unzipped or len(content))
    with _on_disk(content, form, name) as path:
        command = [sys.executable, "-P", "-c", _TRIAL, str(path), str(cap)]
        trial = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if b"memory allocation of" in trial.stderr or b"Cell limit" in trial.stderr:
        raise InputError(t("input.limit.far_cell", file=name))


@contextmanager
def open_workbook(content: bytes, name: str) -> Iterator[CalamineWorkbook]:
    """Sheets of an xlsx are parsed on demand, so damage found inside the block is refused too."""
    with damage_refused(name), ExitStack() as stack:
        source: Path | io.BytesIO = io.BytesIO(content)
        if (form := format_of(content, name)) != "xlsx":
            # With no extension to go by, calamine loads these twice.
            source = stack.enter_context(_on_disk(content, form, name))
        yield stack.enter_context(CalamineWorkbook.from_object(source))


@contextmanager
def damage_refused(name: str) -> Iterator[None]:
    """Parsers raise whatever the damage happens to lead to."""
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in calamine is no Exception
        raise InputError(t("input.file.damaged", file=name)) from error


@contextmanager
def _on_disk(content: bytes, form: str, name: str) -> Iterator[Path]:
    try:
        with temporary_folder() as folder:
            path = folder / f"book.{form}"
            path.write_bytes(content)
            yield path
    except OSError as error:
        raise InputError(t("input.file.unreadable", file=name, cause=error.strerror)) from error
