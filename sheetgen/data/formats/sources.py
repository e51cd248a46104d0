"""Any source as grids of text. A file's format is told by its content, not its extension."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from msgspec.structs import replace

from sheetgen.data.formats.delimited import split_rows
from sheetgen.data.formats.exports import tool_of, tool_under_titles
from sheetgen.data.formats.foreign import XLS, ZIP, check_readable, is_plain_zip
from sheetgen.data.formats.grid import Delimited, TextGrid, typed_grid, windowed
from sheetgen.data.formats.text import decode
from sheetgen.data.limits import MAX_FILE_BYTES, guard_bytes, read_bytes
from sheetgen.data.options import DataSource, ReadOptions
from sheetgen.errors import InputError
from sheetgen.locales import t

_JSON = re.compile(r'\s*(\[\s*)?\{\s*"')


@runtime_checkable
class _Readable(Protocol):
    def read(self, size: int, /) -> Any: ...
    def close(self) -> None: ...


class OpenSource:
    """A source that is read once, however many readings are tried on it."""

    def __init__(self, given: DataSource) -> None:
        self._given = given
        self._grids: dict[object, list[TextGrid]] = {}
        self.path = os.fsdecode(given) if isinstance(given, str | os.PathLike) else None
        own_name = getattr(given, "name", None) if isinstance(given, _Readable) else self.path
        if self.path == "-":
            self.name, self.title = t("input.stdin"), "stdin"
        elif isinstance(own_name, str):
            self.name, self.title = own_name, Path(own_name).stem
        else:
            self.name, self.title = t("input.frame"), "data"

    @cached_property
    def content(self) -> bytes | None:
        """None for a mapping or a data frame."""
        if self.path is not None:
            return read_bytes(self.path, self.name)
        given = self._given
        content = given.read(MAX_FILE_BYTES + 1) if isinstance(given, _Readable) else given
        content = content.encode() if isinstance(content, str) else content
        return guard_bytes(content, self.name) if isinstance(content, bytes) else None

    @property
    def is_folder(self) -> bool:
        return bool(self.path) and os.path.isdir(self.name)  # noqa: PTH112

    @property
    def is_bundle(self) -> bool:
        """A folder, or a zip that is no document."""
        return self.is_folder or is_plain_zip(self.content or b"")

    @classmethod
    def of_grid(cls, grid: TextGrid, options: ReadOptions) -> "OpenSource":
        source = cls({})
        source.name, source.title, source._grids[_key(options)] = grid.name, grid.title, [grid]
        return source

    def grids(self, options: ReadOptions, named: set[str]) -> list[TextGrid]:
        """One grid, or one for each sheet of data. `named` are the headers that options name."""
        if not self.loaded(options):
            grids = self._load(options, named)
            self._grids[_key(options)] = [replace(x, tool=tool_under_titles(x)) for x in grids]
        return [windowed(grid, options) for grid in self.loaded(options)]

    def may_be_export(self, options: ReadOptions, named: set[str]) -> bool:
        is_webanno = not self.is_folder and b"#FORMAT=WebAnno" in (self.content or b"")[:20]
        if is_webanno or self.is_bundle or self.name.endswith(".ann"):
            return True
        try:
            return any(map(tool_of, self.grids(options, named)))
        except InputError:
            return False  # the reader of tables says it better

    def loaded(self, options: ReadOptions) -> list[TextGrid]:
        """The whole grids, if they have been read."""
        return self._grids.get(_key(options), [])

    def _load(self, options: ReadOptions, named: set[str]) -> list[TextGrid]:
        name, title, content = self.name, self.title, self.content
        if content is None:
            from sheetgen.data.formats.records import columns_grid

            return [columns_grid(self._given, options.decimal)]
        check_readable(content, name)
        if content.startswith((ZIP, XLS)):
            from sheetgen.data.formats.sheets import read_sheets

            return read_sheets(content, name, title, options, named)
        text, encoding, notes = decode(content, name, options.encoding)
        if _JSON.match(text):
            from sheetgen.data.formats.records import json_rows

            return [typed_grid(name, title, json_rows(text, name), "records", options.decimal)]
        rows, delimiter = split_rows(text, name, options.delimiter)
        original = Delimited(content, encoding, delimiter)
        return [TextGrid(name, title, rows, "delimited", (*notes,), delimited=original)]


def _key(options: ReadOptions) -> object:
    return options.sheet, options.encoding, options.delimiter, options.decimal


def opened(source: "DataSource | OpenSource") -> OpenSource:
    return source if isinstance(source, OpenSource) else OpenSource(source)


def check_each_once(sources: Sequence[OpenSource]) -> None:
    for path, uses in Counter(os.path.realpath(x.path) for x in sources if x.path).items():
        if uses > 1:
            raise InputError(t("input.join.same_file", file=path))
