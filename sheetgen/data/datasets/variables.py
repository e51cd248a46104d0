"""The variables of a codebook: as `--variable` writes them, and as a table lists them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, get_args

from msgspec import Struct
from msgspec.structs import asdict

from sheetgen.data import words
from sheetgen.data.arguments import csv_line
from sheetgen.data.cells import as_list, fold, listed, quoted, skeleton, tidy
from sheetgen.data.formats.sources import OpenSource
from sheetgen.data.limits import MAX_COLUMNS, MAX_VARIABLES, guard_size
from sheetgen.data.model import Label, Scale
from sheetgen.data.options import ColumnName, ReadOptions
from sheetgen.data.readings import offer
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.read import read_table
from sheetgen.errors import InputError, Reading
from sheetgen.locales import t

Given = str | Mapping[str, Any]
"""`NAME[:SCALE][=COLS]`, or a row of a codebook."""

_SCALES: dict[str, Scale] = {
    **{scale: scale for scale in get_args(Scale)},
    "nominale": "nominal",
    "ordinale": "ordinal",
    "intervalle": "interval",
    "rapport": "ratio",
}
_HEADERS = {
    "variable": {"variable", "name", "nom"},
    "scale": {"scale", "echelle"},
    "labels": {"labels", "etiquettes", "categories", "modalites"},
    "missing": {"missing", "manquants", "manquantes", "valeursmanquantes", "codesmanquants"}
    | {"missings", "missingvalue", "missingvalues", "missingcode", "missingcodes", "navalues"},
    "columns": {"columns", "colonnes"},
}


class Variable(Struct, frozen=True):
    """None leaves a choice to the command's option, or else to the data."""

    name: str
    scale: Scale | None = None
    labels: Sequence[Label] | None = None
    missing: Sequence[Label] | None = None
    columns: Sequence[ColumnName] | None = None

    def written(self) -> str:
        columns = f"={csv_line(self.columns)}" if self.columns else ""
        return self.name + (f":{self.scale}" if self.scale else "") + columns


def variables_of(given: Sequence[Given], codebook: OpenSource | None) -> list[Variable]:
    """In order. A variable that comes again keeps what the later mention leaves unsaid."""
    found: dict[str, dict[str, Any]] = {}
    for variable in (*(_listed(codebook) if codebook else ()), *map(_parsed, given)):
        said = {key: value for key, value in asdict(variable).items() if value is not None}
        found.setdefault(fold(variable.name), {}).update(said)
    guard_size("--variable", "variables", len(found), MAX_VARIABLES)
    return [Variable(**fields) for fields in found.values()]


def _parsed(given: Given) -> Variable:
    if isinstance(given, Mapping):
        return _variable(given, "--variable")
    head, _, columns = str(given).partition("=")
    name, colon, scale = head.rpartition(":")
    if not colon or fold(scale) not in _SCALES:
        name, scale = head, ""
    return _variable({"variable": name, "scale": scale, "columns": columns}, "--variable")


def _variable(row: Mapping[str, Any], place: str) -> Variable:
    name, scale = (tidy(str(row.get(key) or "")) for key in ("variable", "scale"))
    if not name or row.keys() - _HEADERS.keys():
        raise InputError(t("codebook.input.no_name", place=place))
    if scale and fold(scale) not in _SCALES:
        known = ", ".join(get_args(Scale))
        raise InputError(t("codebook.input.scale", place=place, given=quoted(scale), known=known))
    labels, missing, columns = (as_list(row.get(key)) or None for key in [*_HEADERS][2:])
    return Variable(name, _SCALES.get(fold(scale)), labels, missing, columns)


def _listed(source: OpenSource) -> Iterator[Variable]:
    table = read_table(source, ReadOptions(), [*_HEADERS])
    columns = {key: found[0] for key, words in _HEADERS.items() if (found := table.headed(words))}
    if "variable" not in columns or not len(table):
        raise table.refusal("codebook.input.table", headers=listed(table.headers))
    for column in table.free([*columns.values()]):  # headed "level", "type", "niveau de mesure"…
        if any(fold(text) in _SCALES for text in column.spellings):
            columns.setdefault("scale", column)
    seen = set()
    for index in range(len(table)):
        row = {key: _as_csv(column.cells[index]) for key, column in columns.items()}
        name, place = columns["variable"].cells[index], columns["variable"].place(index)
        if fold(name) in seen:
            raise InputError(t("codebook.input.twice", place=place, name=quoted(name)))
        seen.add(fold(name))
        yield _variable(row | {"variable": name}, place)


def _as_csv(text: str) -> str:
    """In a cell, a list may also be parted by semicolons or bars, which need no quotes."""
    mark = next((mark for mark in ";|" if mark in text and '"' not in text), None)
    return csv_line([*filter(None, map(str.strip, text.split(mark)))]) if mark else text


@lru_cache(maxsize=MAX_COLUMNS)
def _tokens(text: str) -> list[str]:
    """With their signs, since level_1 and level_-1 are two variables, and so are ER+ and ER-."""
    signed = re.sub(r"(?<![^\W_])-(?=\d)", " minus ", text).replace("+", " plus ")
    return [*map(skeleton, words.tokens(signed))]


def rest_of(header: str, name: str) -> list[str] | None:
    """The other words and numbers of a header that holds those of `name`."""
    tokens, own = _tokens(header), _tokens(name)
    starts = (k for k in range(len(tokens)) if own and tokens[k : k + len(own)] == own)
    return next((tokens[:k] + tokens[k + len(own) :] for k in starts), None)


def has_other_word(column: DataColumn, name: str, vocabulary: frozenset[str]) -> bool:
    """Beside the variable's own name: status_c1 is no gold of the variable status."""
    rest = rest_of(column.written, name)
    return words.has_word(column.written if rest is None else " ".join(rest), vocabulary)


def holding(name: str, columns: Sequence[DataColumn]) -> list[DataColumn]:
    """Those headed like tone_c1 or c1.tone. Beside them, tone_strength_c1 is another variable's."""
    rests = {c: rest for c in columns if (rest := rest_of(c.written, name)) is not None}

    def is_longer(rest: list[str]) -> bool:
        shorter = (other for other in rests.values() if 0 < len(other) < len(rest))
        return any(other in (rest[: len(other)], rest[-len(other) :]) for other in shorter)

    return [column for column, rest in rests.items() if not is_longer(rest)]


def variables_reading(variables: Sequence[Variable], **more: Any) -> Reading:
    options = {**more, "variable": [variable.written() for variable in variables]}
    return offer("variables", options, names=listed(variable.name for variable in variables))
