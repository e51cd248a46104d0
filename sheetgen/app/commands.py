"""The commands as forms. The page's options go through the commands' own parsers."""

import csv
import os
import shlex
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

import click

from sheetgen.cli.commands import by_class
from sheetgen.cli.group import app
from sheetgen.data.arguments import arguments
from sheetgen.errors import InputError
from sheetgen.locales import t

Options = Mapping[str, bool | str | list[str | int]]
"""A switch, what would be typed after the option (a line each time), or the entries of a list."""

_OF_A_TERMINAL = {"output", "force", "lang", "json", "table"}
_ONE_COLUMN, _COLUMNS = "COL", "COLS"
_KINDS = {"FILE": "file", _ONE_COLUMN: "column", _COLUMNS: "columns"}  # by metavar


def commands() -> dict[str, click.Command]:
    """Those that take data."""
    return {name: one for name, one in app.commands.items() if _data_of(one)}


def _data_of(command: click.Command) -> click.Parameter | None:
    return next((one for one in command.params if one.name == "data"), None)


def _options_of(command: click.Command) -> dict[str, click.Option]:
    options = (one for one in command.params if isinstance(one, click.Option))
    return {one.name: one for one in options if one.name and one.name not in _OF_A_TERMINAL}


def fields(command: click.Command) -> Iterator[dict[str, Any]]:
    for name, option in _options_of(command).items():
        choices, metavar = list(getattr(option.type, "choices", ())), option.metavar or ""
        if option.is_flag:
            kind, choices = "switch", [True, False] if option.secondary_opts else [True]
        elif choices:
            kind = "choice"
        else:
            kind = _KINDS.get(metavar, "lines" if option.multiple and "=" in metavar else "text")
        yield {"name": name, "kind": kind, "choices": choices}


def words_of(command: click.Command, options: Options) -> list[str]:
    """An option that names a file is not among them: only an upload may be one."""
    known, words = _options_of(command), []
    for name, value in options.items():
        option = known.get(name)
        if not option or option.metavar == "FILE" or option.is_flag != isinstance(value, bool):
            raise InputError(t("app.error.option", name=name))
        if isinstance(value, str):
            texts = value.splitlines() if option.multiple else [value]
            words += [word for text in texts or [""] for word in (option.opts[0], text)]
        else:
            words += arguments({name: value})
    return words


def file_options(command: click.Command) -> dict[str, str]:
    """The flag of each."""
    return {name: o.opts[0] for name, o in _options_of(command).items() if o.metavar == "FILE"}


def as_options(keywords: Mapping[str, Any]) -> Options:
    """A function's keyword arguments, as the page holds them."""
    return {
        name: value if isinstance(value, bool) else "\n".join([*arguments({name: value})][1::2])
        for name, value in keywords.items()
        if value is not None
    }


def call_of(command: click.Command, data: list[str], words: list[str]) -> dict[str, Any]:
    """The keyword arguments that the command would give its function."""
    if len(data) > 1 and getattr(_data_of(command), "nargs", 1) == 1:
        raise InputError(t("app.error.one_file"))
    try:
        parsed = command.make_context(command.name, [*data, *words]).params
    except click.UsageError as error:
        name = getattr(getattr(error, "param", None), "name", None)
        raise InputError(t("app.error.value", name=_title(name))) from error
    given = {name: parsed[name] for name in _options_of(command)}
    if given.get("class_scores"):
        given["class_scores"] = by_class(given["class_scores"])
    return given


def _title(option: str | None) -> str:
    try:
        return t(f"app.option.{option}")
    except KeyError:
        return str(option)


def recorded_words(reading: str) -> list[str]:
    """The options with which a workbook says that it was read. It undoes `command_line`."""
    line = "".join(reading.partition("\n")[0].partition("--")[1:])
    return next(csv.reader([line], delimiter=" ")) if os.name == "nt" else shlex.split(line)


def roles_in(command: click.Command, words: list[str]) -> dict[str, list[str]]:
    """The columns that these options name."""
    roles = {o.opts[0]: (name, o.metavar) for name, o in _options_of(command).items()}
    found = {}
    for flag, text in pairwise(words):
        name, metavar = roles.get(flag, ("", ""))
        if metavar in (_ONE_COLUMN, _COLUMNS) and text:
            found[name] = next(csv.reader([text])) if metavar == _COLUMNS else [text]
    return found
