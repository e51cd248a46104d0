"""Exports in files, folders and zips."""

import io
import os
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path, PurePosixPath

from sheetgen.data.formats.exports.model import Export, Records
from sheetgen.data.formats.grid import TextGrid
from sheetgen.data.formats.opener import damage_refused
from sheetgen.data.formats.sources import OpenSource
from sheetgen.data.limits import MAX_FILE_BYTES, MEGABYTE, guard_zip
from sheetgen.errors import InputError
from sheetgen.locales import t

_SUFFIXES = {".ann", ".txt", ".tsv", ".csv", ".json", ".jsonl", ".bio", ".iob", ".iob2", ".conll"}
Members = dict[PurePosixPath, OpenSource]


def read_export(grid: TextGrid, tool: str) -> Export:
    records = Records(grid, tool.removesuffix("_flat"))
    with records.refusing():
        import_module(f"{__package__}.{tool}").read(records)
    for why, n in (+records.left_out).items():
        records.export.notes.append(t(f"exports.left_out.{why}", file=grid.title, n=n))
    return records.export


def members(source: OpenSource) -> Members:
    """The files of a folder or a zip that a tool may have written, by their path inside it."""
    found, room = {}, MAX_FILE_BYTES
    for path, content in (
        _in_folder(source) if source.is_folder else _in_zip(source.content, source.name)
    ):
        if (room := room - len(content)) < 0:
            limit = MAX_FILE_BYTES // MEGABYTE
            raise InputError(t("input.limit.bytes", file=source.name, limit=limit))
        member = found[path] = OpenSource(content)
        member.name, member.title = f"{source.name.rstrip('/')}/{path}", path.stem
    return dict(sorted(found.items()))


def _is_wanted(path: PurePosixPath) -> bool:
    is_hidden = any(part.startswith((".", "__MACOSX")) for part in path.parts)
    return not is_hidden and path.suffix.lower() in _SUFFIXES


def _in_folder(source: OpenSource) -> Iterator[tuple[PurePosixPath, bytes]]:
    for folder, _, names in os.walk(source.name):
        for file in (Path(folder, name) for name in names):
            path = PurePosixPath(file.relative_to(source.name).as_posix())
            if _is_wanted(path) and file.is_file():
                yield path, OpenSource(file).content or b""
            elif _is_a_user(path) and file.is_file():
                yield from _of_user(path, OpenSource(file).content, str(file))


def _in_zip(
    content: bytes | None, name: str, *, nested: bool = False
) -> Iterator[tuple[PurePosixPath, bytes]]:
    import zipfile

    guard_zip(file := io.BytesIO(content or b""), name)

    def read(member: zipfile.ZipInfo) -> bytes:
        with damage_refused(name), archive.open(member) as stream:
            return stream.read(MAX_FILE_BYTES + 1)

    with damage_refused(name):
        archive = zipfile.ZipFile(file)
    for member in archive.infolist():
        if _is_wanted(path := PurePosixPath(member.filename)):
            yield path, read(member)
        elif _is_a_user(path) and not nested:
            yield from _of_user(path, read(member), f"{name}/{path}")


def _is_a_user(path: PurePosixPath) -> bool:
    """INCEpTION may zip each user's version of a document."""
    return path.suffix == ".zip" and path.parent.parent.name in ("annotation", "curation")


def _of_user(
    path: PurePosixPath, content: bytes | None, name: str
) -> Iterator[tuple[PurePosixPath, bytes]]:
    for inner, found in _in_zip(content, name, nested=True):
        yield path.with_suffix(inner.suffix), found
