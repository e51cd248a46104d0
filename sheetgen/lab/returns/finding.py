"""From the files, folders and zip archives that the teacher gives, to students' workbooks."""

import io
import os
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import IO

from sheetgen.data.limits import MEGABYTE
from sheetgen.errors import InputError
from sheetgen.lab.files import (
    FOR_MOODLE,
    GROUPS,
    HANDOUTS,
    KEYS,
    MERGED,
    RECORD,
    PathLike,
    number_in_name,
)
from sheetgen.lab.returns.paper import Refusal
from sheetgen.lab.returns.senders import sender_of
from sheetgen.locales import t
from sheetgen.readback.recalc.engines import Upload

MOST_MEMBERS = 10_000  # of an archive
LARGEST_MEMBER = 50 * MEGABYTE
MOST_UNZIPPED = 1_000 * MEGABYTE  # of all the archives' workbooks

_WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods"}
_OTHER_PACKAGES = {".doc", ".docx", ".odt", ".ppt", ".pptx", ".odp", ".numbers", ".pages"}
_SIGNATURES = (b"PK", b"\xd0\xcf\x11\xe0")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


class Returns:
    """Archives are read in memory, and a member's path goes on from that of its archive."""

    def __init__(self, given: Iterable[PathLike], ours: Collection[Path]) -> None:
        """Inside the folders given, the files and folders that are `ours` are passed over."""
        self.files: list[Path | Upload] = []
        self.refused: list[Refusal] = []
        self.on_disk: list[Path] = []
        self._room = MOST_UNZIPPED
        paths, seen = [Path(path) for path in given], set[str]()
        for path in paths:
            skipped = {one.resolve() for one in ours} - {path.resolve()}
            for file in _files_in(path, skipped) if path.is_dir() else [path]:
                if (real := os.path.realpath(file)) not in seen:
                    seen.add(real)
                    self._take(file, path)
        if not any(map(os.path.exists, seen)):
            raise InputError(t("lab.no_returns", given=", ".join(map(str, paths))))

    def _take(self, file: Path, root: Path) -> None:
        self.on_disk.append(file)
        if file != root and _is_key(file, [root.resolve().name, *file.relative_to(root).parts]):
            self._refuse(file, "key")
        elif file.suffix.lower() == ".zip" and file.is_file():
            self._unzip(file, file, is_nested=False)
        else:
            start = b"PK"  # opening it will say why it cannot be read
            with suppress(OSError):
                if file.is_file():
                    with file.open("rb") as stream:
                        start = stream.read(8)
            if self._may_be_workbook(file, start):
                self.files.append(file)

    def _may_be_workbook(self, file: Path, start: bytes) -> bool:
        suffix = file.suffix.lower()
        is_package = suffix in _WORKBOOKS or start.startswith(_SIGNATURES)
        if start.startswith(b"%PDF") or suffix == ".pdf":
            self._refuse(file, "pdf")
        elif suffix in _OTHER_PACKAGES or not is_package:
            self._refuse(file, "no_workbook")
        else:
            return True
        return False

    def _unzip(self, path: Path, source: Path | IO[bytes], *, is_nested: bool) -> None:
        try:
            with zipfile.ZipFile(source) as archive:
                members = [member for member in archive.infolist() if not member.is_dir()]
                if len(members) > MOST_MEMBERS:
                    raise InputError(t("lab.archive.members", file=path, limit=MOST_MEMBERS))
                for parts, member in {_parts(member): member for member in members}.items():
                    if parts and all(map(_is_shown, parts)):
                        self._take_member(archive, member, path, parts, is_nested=is_nested)
        except InputError:
            raise
        except _DAMAGE:
            self._refuse(path, "archive")

    def _take_member(
        self,
        archive: zipfile.ZipFile,
        member: zipfile.ZipInfo,
        root: Path,
        parts: tuple[str, ...],
        *,
        is_nested: bool,
    ) -> None:
        path = root.joinpath(*parts)
        if _is_key(path, parts):
            return self._refuse(path, "key")
        is_zip = path.suffix.lower() == ".zip"  # students zip their own work
        # Other methods unpack without regard to the size that is asked for.
        is_safe = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        if (is_zip and is_nested) or not is_safe:
            return self._refuse(path, "archive")
        try:
            with archive.open(member) as stream:
                start = stream.read(8)
                if not (is_zip or self._may_be_workbook(path, start)):
                    return None
                if member.file_size > LARGEST_MEMBER:
                    return self._refuse(path, "large", limit=LARGEST_MEMBER // MEGABYTE)
                content = start + stream.read(member.file_size)
        except _DAMAGE:
            return self._refuse(path, "archive")
        self._room -= len(content)
        if self._room < 0:
            raise InputError(t("lab.archive.size", file=root, limit=MOST_UNZIPPED // MEGABYTE))
        if is_zip:
            return self._unzip(path, io.BytesIO(content), is_nested=True)
        return self.files.append(Upload(path, content))

    def _refuse(self, file: Path, why: str, **fields: object) -> None:
        self.refused.append(Refusal(file, t(f"lab.refused.{why}", **fields)))

    def keys_among(self, folder: Path) -> set[Path]:
        """The files that are named as keys, or are copies of those in `folder`."""
        sizes: dict[int, list[Path]] = {}
        for key in folder.glob("*.xlsx"):
            sizes.setdefault(key.stat().st_size, []).append(key)
        found = set()
        for file in self.files:
            with suppress(OSError):
                path, content = file if isinstance(file, Upload) else (file, None)
                alike = sizes.get(len(content) if content else path.stat().st_size, ())
                is_copy = any(key.read_bytes() == (content or path.read_bytes()) for key in alike)
                if is_copy or _is_key(path, [path.parent.name]):
                    found.add(path)
        return found


def _is_key(file: Path, folders: Iterable[str]) -> bool:
    """By its name or its folder's. A student may give their own file any name."""
    is_named = number_in_name(file, "key") or number_in_name(file, "merged_key")
    return bool(is_named or KEYS in folders) and sender_of(file) is None


def _parts(member: zipfile.ZipInfo) -> tuple[str, ...]:
    name = member.filename
    with suppress(UnicodeError):  # some archivers write UTF-8 without saying so
        name = name if member.flag_bits & 0x800 else name.encode("cp437").decode()
    parts = PurePosixPath(name.replace("\\", "/")).parts
    return tuple(part for part in parts if part.strip("/") not in ("", ".."))


def _files_in(root: Path, skipped: Collection[Path]) -> Iterator[Path]:
    for folder, folders, names in os.walk(root):
        # Handouts may have been written anywhere, and so may earlier marks.
        written = {HANDOUTS, KEYS, MERGED, GROUPS} if GROUPS in names and KEYS in folders else ()
        shown = {
            name
            for name in (*folders, *names)
            if _is_shown(name) and name not in written and not name.endswith(FOR_MOODLE)
            if Path(folder, name).resolve() not in skipped
        }
        folders[:] = sorted(
            n for n in folders if n in shown and not Path(folder, n, RECORD).exists()
        )
        yield from filter(Path.is_file, (Path(folder, n) for n in sorted(names) if n in shown))


def _is_shown(name: str) -> bool:
    """Not a lock file, nor what a file manager leaves behind."""
    return not name.startswith((".", "~$", "__MACOSX")) and name not in ("Thumbs.db", "desktop.ini")
