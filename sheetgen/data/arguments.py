"""Keyword arguments, written as the command line takes them."""

import os
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from sheetgen.data.cells import csv_text

_PLAIN = re.compile(r"[\w./\\:=+-]+")


def arguments(options: Mapping[str, Any]) -> Iterator[str]:
    """None stands for an option that was not given."""
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if isinstance(value, bool):
            yield flag if value else f"--no-{flag[2:]}"
        elif value is not None:
            for text in _texts(name, value):
                yield from (flag, text)


def _texts(name: str, value: Any) -> list[str]:
    match name:
        case "where":
            return [f"{csv_line([column], '=')}={csv_line(kept)}" for column, kept in value.items()]
        case "recode":
            return [csv_line(pair, "=") for pair in value.items()]
        case "variable":
            return [str(one["variable"] if isinstance(one, Mapping) else one) for one in value]
        case "class_scores":
            return [csv_line([f"{label}={column}" for label, column in value.items()])]
    return [csv_line(value) if isinstance(value, list | tuple) else str(value)]


def csv_line(values: Any, delimiter: str = ",") -> str:
    values = [values] if isinstance(values, str | int | float) else values
    return csv_text([values], delimiter).removesuffix("\r\n")


def command_line(words: Iterable[str]) -> str:
    """Ready to paste: the shells of Windows take double quotes alone."""
    if os.name != "nt":
        return shlex.join(words)
    return " ".join(w if _PLAIN.fullmatch(w) else '"' + w.replace('"', '""') + '"' for w in words)
