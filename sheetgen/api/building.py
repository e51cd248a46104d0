"""What the public functions share: doubts as commands, and the record of how data was read."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from msgspec.structs import fields

from sheetgen.data.arguments import arguments, command_line
from sheetgen.data.cells import as_list, listed, quoted
from sheetgen.data.options import DataSource, TableOptions
from sheetgen.data.readings import as_commands
from sheetgen.errors import DoubtfulInput, InputError
from sheetgen.locales import t

_TABLES = {"gold_file", "codebook"}  # options that give a table
_NEED_ITEMS = (
    *("item", "gold", "where", "recode_in", "keep", "count_column", "gold_file", "spare_rows"),
    *("annotators", "label_column", "annotator_column", "counts", "judges", "epsilon"),
    *("predictions", "scores", "class_scores", "confidence", "threshold", "fold"),
)


def _given(options: TableOptions) -> dict[str, Any]:
    values = ((field, getattr(options, field.name)) for field in fields(options))
    return {f.name: x for f, x in values if x is not None and (f.default is None or x != f.default)}


def check_matrix_options(options: TableOptions, spare_rows: int) -> None:
    given = _given(options) | ({"spare_rows": spare_rows} if spare_rows else {})
    for name in _NEED_ITEMS if given.get("matrix") or given.get("gold_in") else ():
        if name in given:
            raise InputError(t("input.matrix.option", option="--" + name.replace("_", "-")))


@contextmanager
def offering(
    command: str, sources: Sequence[DataSource], options: TableOptions, **others: object
) -> Iterator[None]:
    """Write each reading of a doubt out: as a command line for files, and else as a call."""
    try:
        yield
    except DoubtfulInput as error:
        given = _given(options) | {name: x for name, x in others.items() if x is not None}
        paths = [os.fsdecode(x) for x in sources if isinstance(x, str | os.PathLike)]
        are_paths = all(isinstance(given.get(name, ""), str | os.PathLike) for name in _TABLES)
        if len(paths) == len(sources) and are_paths:
            raise as_commands(error, ["sheetgen", command, *paths, *arguments(given)]) from None
        calls = (", ".join(f"{k}={v!r}" for k, v in one.options.items()) for one in error.readings)
        readings = (
            one._replace(command=f"sheetgen.{command}(..., {call})")
            for one, call in zip(error.readings, calls, strict=True)
        )
        raise DoubtfulInput(error.cause, readings) from None


def reading_of(options: TableOptions, chosen: Mapping[str, Any]) -> list[str]:
    """What a workbook says of its reading. It names no folder, since workbooks are passed on."""
    given = {**chosen, **_given(options)}
    for name in given.keys() & _TABLES:
        source = given[name]
        given[name] = Path(source).name if isinstance(source, str | os.PathLike) else "…"
    if "@" in str(options.where):  # rows may be chosen by an annotator's e-mail address
        from sheetgen.data.formats.exports.addresses import blotted

        given["where"] = {
            name: [blotted(str(value)) for value in as_list(kept) or [""]]
            for name, kept in given["where"].items()
        }
    return [
        t("read.reading.options", options=command_line(arguments(given))),
        *(
            t("read.reading.where", name=quoted(name), values=listed(as_list(kept) or [""]))
            for name, kept in given.get("where", {}).items()
        ),
        *(
            t(
                f"read.reading.{'empty' if old == '' else 'recode'}",
                old=quoted(old),
                new=quoted(new),
            )
            for old, new in (options.recode or {}).items()
            if old != new
        ),
        *[t("read.reading.recode_in", names=listed(options.recode_in or ()))]
        * bool(options.recode_in),
    ]
