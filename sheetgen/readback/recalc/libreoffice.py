"""LibreOffice without a window: the final judge of a formula, and the reader of ods and xls."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sheetgen.errors import InputError
from sheetgen.locales import t
from sheetgen.readback.recalc.book import SavedBook, stored_values
from sheetgen.readback.recalc.cells import CellValues
from sheetgen.scratch import temporary_folder

_FILES_PER_CALL = 100
_SETTINGS = (
    ("Office.Calc/Formula/Load", "OOXMLRecalcMode", "0"),  # always, which is not the default
    ("Office.Calc/Content/Update", "Link", "1"),  # never
    ("Office.Common/Security/Scripting", "DisableMacrosExecution", "true"),
    ("Office.Common/Security/Scripting", "MacroSecurityLevel", "3"),
    ("Office.Common/Security/Scripting", "BlockUntrustedRefererLinks", "true"),  # linked pictures
)


class Document(NamedTuple):
    path: Path  # only to name it in messages
    content: bytes
    format: str  # xlsx, ods or xls


def find_soffice() -> str | None:
    """LibreOffice's program, which its installers for Windows and macOS leave off the PATH."""
    windows = filter(None, map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)")))
    macos = ("/Applications", os.path.expanduser("~/Applications"))  # noqa: PTH111
    folders = [
        *os.get_exec_path(),
        *(str(Path(root, "LibreOffice", "program")) for root in windows),
        *(str(Path(root, "LibreOffice.app", "Contents", "MacOS")) for root in macos),
    ]
    path = os.pathsep.join(folders)
    found = shutil.which("soffice", path=path) or shutil.which("libreoffice", path=path)
    return found and str(Path(found).absolute())


class LibreOffice:
    """Works on copies, in a profile of its own, whether or not the user has LibreOffice open.

    `profile` is a folder to keep between calls, which saves setting one up each time.
    `seconds` is the time allowed for each file.
    """

    def __init__(self, profile: Path | None = None, seconds: float = 300) -> None:
        self._profile = profile
        self._seconds = seconds

    def recalculate(self, books: Sequence[SavedBook]) -> list[CellValues | InputError]:
        copies = self.convert([Document(book.path, book.xlsx, "xlsx") for book in books])
        return [_values(book.path, copy) for book, copy in zip(books, copies, strict=True)]

    def convert(self, documents: Sequence[Document], to: str = "xlsx") -> list[bytes | InputError]:
        """Each document saved in another format. An xlsx is recalculated on the way."""
        program = find_soffice()
        if program is None:
            return [
                InputError(t(f"recalc.no_libreoffice.{form}", file=path))
                for path, _, form in documents
            ]
        with temporary_folder() as folder:
            profile = _prepare(self._profile or folder / "profile")
            command = [program, f"-env:UserInstallation={profile.as_uri()}", "--headless"]
            command += ["--norestore", "--convert-to", to, "--outdir", "out"]
            names = [f"{number}.{document.format}" for number, document in enumerate(documents)]
            for name, document in zip(names, documents, strict=True):
                (folder / name).write_bytes(document.content)
            (folder / "out").mkdir()
            stalled = self._convert_all(command, folder, names)
            saved = _saved(folder)
            results: list[bytes | InputError] = []
            for name, document in zip(names, documents, strict=True):
                if name not in stalled and (copy := saved.get(Path(name).stem)):
                    results.append(copy.read_bytes())
                else:
                    key = "recalc.stalled" if name in stalled else "recalc.unopened"
                    results.append(InputError(t(key, file=document.path, seconds=self._seconds)))
            return results

    def _convert_all(self, command: list[str], folder: Path, names: list[str]) -> set[str]:
        """Returns the files that took too long."""
        stalled: set[str] = set()
        batches = [names[i : i + _FILES_PER_CALL] for i in range(0, len(names), _FILES_PER_CALL)]
        while batches:
            batch = batches.pop()
            status = self._run([*command, *batch], folder)
            if status is None and len(batch) == 1:
                stalled.update(batch)
            elif status != 0 and len(batch) > 1:
                # One file froze or crashed the program. Try the likeliest alone, then the others.
                saved = _saved(folder)
                left = [name for name in batch if Path(name).stem not in saved]
                batches += filter(None, (left[1:], left[:1]))
        return stalled

    def _run(self, command: list[str], folder: Path) -> int | None:
        """The exit status, or None if the time allowed went by with no new file saved."""
        quiet = subprocess.DEVNULL
        # Its own temporary files are copies too, which it leaves behind when it is stopped.
        env = os.environ | dict.fromkeys(("TMPDIR", "TMP", "TEMP"), str(folder))
        with subprocess.Popen(
            command,
            cwd=folder,
            env=env,
            stdin=quiet,
            stdout=quiet,
            stderr=quiet,
            start_new_session=True,
        ) as process:
            try:
                done = -1
                while done < (done := len(_saved(folder))):
                    with suppress(subprocess.TimeoutExpired):
                        return process.wait(self._seconds)
                return None
            finally:
                if process.poll() is None:
                    _kill_tree(process.pid)


def _values(path: Path, copy: bytes | InputError) -> CellValues | InputError:
    try:
        return copy if isinstance(copy, InputError) else stored_values(path, copy)
    except InputError as error:
        return error


def _saved(folder: Path) -> dict[str, Path]:
    return {file.stem: file for file in (folder / "out").glob("[0-9]*")}


def _prepare(profile: Path) -> Path:
    settings = profile / "user" / "registrymodifications.xcu"
    settings.parent.mkdir(parents=True, exist_ok=True)
    items = "".join(
        f'<item oor:path="/org.openoffice.{path}">'
        f'<prop oor:name="{name}" oor:op="fuse"><value>{value}</value></prop></item>'
        for path, name, value in _SETTINGS
    )
    xml = f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>'
    settings.write_text(xml, encoding="utf-8")
    return profile.absolute()


def _kill_tree(pid: int) -> None:
    # soffice is a launcher, and the work is done by its child.
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True, check=False)
    else:
        os.killpg(pid, signal.SIGKILL)
