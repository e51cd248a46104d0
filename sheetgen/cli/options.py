"""The options that several commands share. Each is the Python argument of the same name."""

import csv
import os
import re
from glob import glob
from pathlib import Path
from typing import Any

from click import Argument, BadParameter, Choice, Option

from sheetgen.data.cells import as_list


def option(name: str, metavar: str, **settings: Any) -> Option:
    return Option([name], metavar=metavar, show_default=True, **settings)


def list_option(name: str, metavar: str) -> Option:
    """Given several times, its lists are joined."""

    def join(_context: object, _option: object, texts: tuple[str, ...]) -> list[str] | None:
        return as_list("\n".join(texts)) if texts else None

    return option(name, metavar, multiple=True, callback=join)


def choice(name: str, choices: list[str], default: str | None = None) -> Option:
    return option(name, "|".join(choices), type=Choice(choices), default=default)


def switch(name: str) -> Option:
    """Neither on nor off until it is given, since either may settle a doubt."""
    return Option([f"--{name}/--no-{name}"], default=None)


def files(name: str, **settings: Any) -> Argument:
    """The shells of Windows leave *.csv to the program."""

    def expand(_context: object, _argument: object, paths: tuple[Any, ...]) -> list[Any]:
        if os.name != "nt":
            return list(paths)
        return [type(path)(x) for path in paths for x in sorted(glob(str(path))) or [path]]  # noqa: PTH207

    return Argument([name], nargs=-1, required=True, callback=expand, **settings)


def number(text: str) -> float:
    return float(text.replace(",", "."))


def _where(
    _context: object, _option: object, texts: tuple[str, ...]
) -> dict[str, list[str]] | None:
    kept: dict[str, list[str]] = {}
    for text in texts:
        if not (match := re.fullmatch(r'(?:"(.*?)"|(.+?))=(.*)', text)):
            raise BadParameter("write COL=A,B")
        kept.setdefault((match[1] or match[2]).replace('""', '"'), []).extend(
            as_list(match[3]) or [""]
        )
    return kept or None


def _recode(_context: object, _option: object, texts: tuple[str, ...]) -> dict[str, str] | None:
    recode = {}
    for *old, new in (next(csv.reader([text or " "], delimiter="=")) for text in texts):
        if not old:
            raise BadParameter("write OLD=NEW")
        recode["=".join(old)] = new  # a label such as <=50K has its own
    return recode or None


DATA = Argument(["data"])
FORCE = Option(["--force"], is_flag=True)
LANG = option("--lang", "en|fr")
JSON = Option(["--json"], is_flag=True)
OUTPUT = Option(["--output", "-o"], type=Path, metavar="FILE")
WRITING = (OUTPUT, FORCE, LANG, JSON)

COLUMNS = (
    option("--item", "COLS"),
    option("--gold", "COL"),
    list_option("--labels", "A,B"),
    list_option("--missing", "X,Y"),
    option("--where", "COL=A,B", multiple=True, callback=_where),
    option("--recode", "OLD=NEW", multiple=True, callback=_recode),
    list_option("--recode-in", "HEADERS"),
    list_option("--keep", "COLS"),
)
COUNT_COLUMN = option("--count-column", "COL")
SPARE_ROWS = option("--spare-rows", "N", default=0)

DRAWING = (
    option("--folds", "K", type=int),
    option("--group", "COL"),
    option("--seed", "N", default=0),
    Option(["--stratify/--no-stratify"], default=True),
)

READING = (
    option("--sheet", "NAME"),
    option("--range", "A1:D20"),
    switch("transpose"),
    option("--encoding", "NAME"),
    option("--delimiter", "CHAR|tab"),
    option("--decimal", ".|,"),
    option("--header", "ROW", type=int),
)
