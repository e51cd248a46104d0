"""The exports that each source holds: one file, or those of a folder or a zip."""

import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from sheetgen.data.formats.exports import brat, conll, tool_of, webanno
from sheetgen.data.formats.exports.files import members, read_export
from sheetgen.data.formats.exports.model import Export
from sheetgen.data.formats.foreign import XLS, ZIP, check_readable
from sheetgen.data.formats.sources import OpenSource
from sheetgen.data.formats.text import decode
from sheetgen.data.options import ReadOptions
from sheetgen.errors import InputError
from sheetgen.locales import t

Documents = dict[PurePosixPath, Export]
Names = dict[PurePosixPath, tuple[str, str]]  # each file's annotator and document

_STAGES = ("annotation", "curation")  # the folders of an INCEpTION project
_NO_ONE = "INITIAL_CAS"  # INCEpTION's copy of a document before anyone has annotated it


def exports_in(source: OpenSource, options: ReadOptions, *, is_alone: bool) -> list[Export]:
    """A plain table has none. A folder `is_alone` if no other source gives an annotator."""
    if source.is_bundle:
        found = [*_in_bundle(source, options, is_alone)]
        if not found:
            raise InputError(t("exports.nothing_inside", file=source.name))
        return found
    export: Export | None
    if source.name.endswith(".ann") and source.path:
        beside = Path(source.path).with_suffix(".txt")
        text = OpenSource(beside) if beside.is_file() else None
        export = brat.read(source, text, options.encoding)
    else:
        export = _in_file(source, options)
    if export and export.tool in ("brat", "webanno"):
        export.judgements[0].item = "1"  # the file is named after its annotator
    return [export] if export else []


def _in_file(source: OpenSource, options: ReadOptions) -> Export | None:
    content = source.content
    if content and not content.startswith((ZIP, XLS)):
        check_readable(content, source.name)
        if not content.lstrip(b"\xef\xbb\xbf \r\n").startswith((b'[{"', b'{"')):
            text, _, notes = decode(content, source.name, options.encoding)
            if text.startswith("#FORMAT=WebAnno"):
                return webanno.read(text, source.name, source.title)
            if conll.looks_like(text):
                return replace(conll.read(text, source.name, source.title), notes=notes)
    grid = source.grids(options, set())[0]
    tool = tool_of(grid)
    return read_export(grid, tool) if tool else None


def _in_bundle(source: OpenSource, options: ReadOptions, is_alone: bool) -> Iterator[Export]:
    files = members(source)
    if annotated := [path for path in files if path.suffix == ".ann"]:
        texts = (files.get(path.with_suffix(".txt")) for path in annotated)
        found = {
            path: brat.read(files[path], text, options.encoding)
            for path, text in zip(annotated, texts, strict=True)
        }
        has_folders = len({path.parent for path in found}) > 1
        yield from _by_annotator(source, found, _names(source, found, is_alone and has_folders))
        return
    of_project = {path: file for path, file in files.items() if path.parent.parent.name in _STAGES}
    found = {
        path: export
        for path, file in (of_project or files).items()
        if _is_data(file, options) and (export := _in_file(file, options))
    }
    documents = {path: one for path, one in found.items() if one.tool in ("conll", "webanno")}
    names = _of_inception(documents) if of_project else _names(source, documents, is_alone)
    yield from _by_annotator(source, documents, names)
    for export in (one for path, one in found.items() if path not in documents):
        within = f"{source.title}/{export.title}" if len(found) > 1 else source.title
        yield export if is_alone else replace(export, title=within)


def _by_annotator(source: OpenSource, documents: Documents, names: Names) -> Iterator[Export]:
    by_annotator: dict[str, Export] = {}
    for path, (who, document) in names.items():
        export = documents[path]
        own = by_annotator.setdefault(who, Export(export.tool, source.name, who, []))
        for one in export.judgements:
            item = f"{document} {one.item}" if export.tool == "conll" else document
            own.judgements.append(replace(one, item=item.strip() or "1", file=export.file))
    yield from by_annotator.values()


def _is_data(file: OpenSource, options: ReadOptions) -> bool:
    """A text file beside the exports may be prose."""
    if not (file.content or b"").strip():
        return False
    if not file.name.endswith(".txt"):
        return True
    return conll.looks_like(decode(file.content or b"", file.name, options.encoding)[0])


def _of_inception(documents: Documents) -> Names:
    """annotation/DOCUMENT/USER.tsv, and the curated version as the gold."""
    return {
        path: ("gold" if path.parent.parent.name == "curation" else path.stem, path.parent.name)
        for path in documents
        if path.stem != _NO_ONE
    }


def _names(source: OpenSource, documents: Documents, is_alone: bool) -> Names:
    paths = [path.with_suffix("").parts for path in documents]
    shared = len(os.path.commonprefix([parts[:-1] for parts in paths])) if paths else 0  # noqa: RUF071
    title = Path(source.name).resolve().name if source.is_folder else source.title
    named = {}
    for path, whole in zip(documents, paths, strict=True):
        # A zip of a folder has that folder at its top.
        parts = whole[shared:] if is_alone or not source.is_folder else whole
        named[path] = (parts[0], "/".join(parts[1:])) if is_alone else (title, "/".join(parts))
    return named
