"""Cells as sets of labels: lists, or texts that a separator parts."""

import ast
import json
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise

from msgspec.structs import replace

from sheetgen.data.cells import identities_of, identity, quoted
from sheetgen.data.formats.grid import cell_text
from sheetgen.data.limits import MAX_CELL_TEXT, MAX_LABELS, MAX_SET, MAX_SET_TEXT
from sheetgen.data.model import GAP, NO_LABEL, Label, LabelSets, Scale
from sheetgen.data.readings import doubt, offer
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.labels import Encoded, encode_labels
from sheetgen.data.tables.slips import SeveralLabels
from sheetgen.errors import InputError, Reading
from sheetgen.locales import t

_SEPARATORS = ";|,#+/&¦§¤"  # in a workbook, the first that no label holds
_WHITE_SPACE = (" ", "\\n", "\\t")


_identity = lru_cache(maxsize=4 * MAX_LABELS)(identity)  # the same few labels come in every set


def encode_cells(
    columns: Sequence[DataColumn],
    labels: Sequence[Label] | None,
    missing: Sequence[Label] | None,
    scale: Scale,
    separator: str | None,
) -> Encoded:
    """As `encode_labels`. Where cells are sets, the codes are those of the distinct sets."""
    declared = {*identities_of(labels), *identities_of(missing)}
    has_lists = any(
        value not in declared and _listed(text) is not None
        for column in columns
        for text, value in column.identities.items()
        if text[:1] == "["
    )
    if separator is None and not has_lists:
        try:
            return encode_labels(columns, labels, missing, scale)
        except SeveralLabels as found:
            readings = [sets_reading(found.mark)] if found.mark and scale == "nominal" else []
            raise doubt("sets", readings, place=found.place, value=found.value) from None
    parts = [{text: parts_of(text, c, separator) for text in c.spellings} for c in columns]
    found_sets = [one for own in parts for one in own.values() if one is not None]
    if separator is None and all(len(one) == 1 for one in found_sets):
        single = [_first(column, own) for column, own in zip(columns, parts, strict=True)]
        return encode_labels([replace(c, recode={}) for c in single], labels, missing, scale)
    if scale != "nominal":
        raise InputError(t("sets.input.scale", scale=scale))
    return _encode_sets(columns, parts, labels, missing, separator)


def sets_reading(mark: str) -> Reading:
    mark = "\\n" if mark == "\n" else mark
    return offer("sets", {"multi_label": mark}, mark=quoted(mark))


def parts_of(text: str, column: DataColumn, separator: str | None) -> list[str] | None:
    """The labels of a cell, after --recode. None is a gap."""
    value, gaps = column.identities[text], {"", *column.gaps}
    text = column.recode.get(value, text)
    if (identity(text) if value in column.recode else value) in gaps:
        return None
    parts = _listed(text)
    if parts is None and separator in _WHITE_SPACE:
        parts = text.split({"\\n": "\n", "\\t": "\t"}.get(separator or ""))
    elif parts is None:
        parts = text.split(separator) if separator else [text]
    recoded = (column.recode.get(_identity(part), part) for part in parts if part.strip())
    given = [" ".join(part.split()) for part in recoded]
    kept = [part for part in given if _identity(part) not in gaps]
    return None if given and not kept else [part for part in kept if part != NO_LABEL]


def _listed(text: str) -> list[str] | None:
    """A list as JSON writes it, or as pandas does in a CSV file."""
    text = text.strip()
    if text[:1] + text[-1:] != "[]" or len(text) > MAX_CELL_TEXT:
        return None
    for parse in (json.loads, ast.literal_eval) if "\\" not in text else (json.loads,):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            found = parse(text)
            if isinstance(found, list) and all(isinstance(x, str | int | float) for x in found):
                return [*map(cell_text, found)]
    return None


def _first(column: DataColumn, parts: dict[str, list[str] | None]) -> DataColumn:
    """The column with one label for each set, which does not depend on their order."""
    one = {
        k: "" if v is None else min(v, key=str.lower, default=NO_LABEL) for k, v in parts.items()
    }
    return replace(column, cells=[one[text] for text in column.cells])


def stand_ins(columns: Sequence[DataColumn], separator: str | None) -> dict[DataColumn, DataColumn]:
    """For each column of sets, one of single labels, on which a table's shape can be tested.

    Its labels come back in other sets, as the words of ids, dates and sentences mostly do not.
    """
    mark = "" if separator in _WHITE_SPACE else separator or "["
    split = {
        column: {text: parts_of(text, column, separator) for text in column.spellings}
        for column in columns
        if mark in (whole := "\0" + "\0".join(column.cells)) or "\0[" in whole
    }
    uses = Counter(p for own in split.values() for one in own.values() for p in {*(one or ())})
    found = {}
    for column, own in split.items():
        parts = {p for text, one in own.items() if one and one != [text] for p in one}
        recur = 2 * sum(uses[part] > 1 for part in parts) > len(parts)
        if recur or any(_listed(text) is not None for text in own):
            found[column] = _first(column, own)
    return found


def _encode_sets(
    columns: Sequence[DataColumn],
    parts: Sequence[dict[str, list[str] | None]],
    labels: Sequence[Label] | None,
    missing: Sequence[Label] | None,
    separator: str | None,
) -> Encoded:
    # A cell for each label given, so that labels are merged, checked and placed as any are.
    spread = [
        replace(
            column,
            cells=[part for text in column.cells for part in own[text] or ()],
            rows=[r for r, x in zip(column.rows, column.cells, strict=True) for _ in own[x] or ()],
            recode={},
        )
        for column, own in zip(columns, parts, strict=True)
    ]
    single = encode_labels(spread, labels, missing, are_parts=True)
    names = tuple(" ".join(str(label).split()) for label in single.labels)
    mark = _separator(names, separator, columns[0].file)
    sets: dict[tuple[int, ...], int] = {}
    codes = []
    for column, own, flat, flat_codes in zip(columns, parts, spread, single.codes, strict=True):
        code_of = dict(zip(flat.cells, flat_codes.tolist(), strict=True))
        coded = {}
        for text, one in own.items():
            members = tuple(sorted({code_of[part] for part in one or ()} - {GAP}))
            if len(members) > MAX_SET or sum(len(names[k]) + 2 for k in members) > MAX_SET_TEXT:
                fields = {"labels": MAX_SET, "characters": MAX_SET_TEXT}
                raise InputError(t("sets.input.large", place=column.place_of(text), **fields))
            is_gap = one is None or (one and not members)
            coded[text] = GAP if is_gap else sets.setdefault(members, len(sets))
        codes.append(column.coded(coded))
    texts = tuple(f"{mark} ".join(names[k] for k in members) or NO_LABEL for members in sets)
    return Encoded(texts, codes, False, single.notes, LabelSets(names, tuple(sets), mark))


def _separator(labels: Sequence[str], given: str | None, file: str) -> str:
    """Formulas find a label with `=`, which ignores letter case, between two separators."""
    if not labels:
        raise InputError(t("input.label.none", file=file))
    for one, other in pairwise(sorted(labels, key=str.casefold)):
        if one.casefold() == other.casefold():
            raise InputError(t("sets.input.case", one=quoted(one), other=quoted(other)))
    free = [mark for mark in _SEPARATORS if not any(mark in label for label in labels)]
    if not free or NO_LABEL in labels:
        raise InputError(t("sets.input.marks", file=file, marks=_SEPARATORS, none=NO_LABEL))
    return given if given in free else free[0]
