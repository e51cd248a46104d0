"""Wide data of several variables, each with a column for each annotator."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from msgspec.structs import replace

from sheetgen.data import words
from sheetgen.data.datasets.shapes.survey import Survey
from sheetgen.data.datasets.variables import (
    Variable,
    has_other_word,
    holding,
    rest_of,
    variables_reading,
)
from sheetgen.data.limits import MAX_LABELS
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.families import differ_by_annotator, families
from sheetgen.data.tables.likeness import across
from sheetgen.errors import Reading

_INITIAL = re.compile(r"([acejor]|ann|obs)?\d+", re.IGNORECASE)  # c1, R2, ann3
_WORD = re.compile(r"\d+|[A-Z]?[^\W\d_A-Z]+|[A-Z]+|[\W_]")
_MOST_WORDS = 12  # and the marks between them

Variables = dict[str, list[DataColumn]]


def variables_in(survey: Survey, groups: Sequence[list[DataColumn]]) -> Reading | None:
    """Headers such as tone_c1 group columns by variable and by annotator: the first agree more."""
    table, chosen = survey.table, Variables()
    grouped = [column for column in survey.filled if any(column in one for one in groups)]
    every = replace(survey, computed=()).filled
    grids: list[Variables] = []
    for own in sorted([*groups, *families(grouped)], key=across, reverse=True):
        name = _name(own, grouped)
        is_new = not any(column in other for other in chosen.values() for column in own)
        if is_new and not _is_annotator(name) and (name or own in groups) and len(own) > 1:
            chosen[name or f"v{own[0].position}"] = own
            people = [c for c in own if not has_other_word(c, name, words.GOLD_LIKE)]
            grids += _grids(people, every) if people[1:] else ()
    chosen = {x: own for x, own in _completed(chosen, grids).items() if not _are_remarks(own)}
    if len(chosen) < 2 or survey.options.refused_with_variables:
        return None
    variables = []
    for name, own in sorted(chosen.items(), key=lambda entry: entry[1][0].position):
        is_implied = {*holding(name, table.columns)} == {*own}
        variables.append(Variable(name, columns=None if is_implied else table.names_of(own)))
    return variables_reading(variables)


def _are_remarks(own: Sequence[DataColumn]) -> bool:
    return any(len(column.values) > MAX_LABELS and not column.is_numeric for column in own)


def _is_annotator(name: str) -> bool:
    return bool(_INITIAL.fullmatch(name)) or words.has_word(name, words.ANNOTATOR)


def _grids(group: Sequence[DataColumn], columns: Sequence[DataColumn]) -> Iterator[Variables]:
    """For each way to part these headers into a name and annotators' marks: all that have the
    marks. Cells alone would miss a variable on which no one agrees, or which never varies."""
    headers, by_header = [c.written for c in group], {c.written: c for c in columns}
    first = headers[0]
    cuts = [word.end() for word in _WORD.finditer(first)][:_MOST_WORDS]
    ways = [(first[:k], True) for k in cuts] + [(first[k:], False) for k in reversed(cuts)]
    for name, leads in ways:
        rests = [h.removeprefix(name) if leads else h.removesuffix(name) for h in headers]
        if len({*rests} - {*headers}) < len(headers):
            continue
        names = (h.removesuffix(rests[0]) if leads else h.removeprefix(rests[0]) for h in by_header)
        rows = {x: [x + rest if leads else rest + x for rest in rests] for x in names}
        grid = {
            x: [by_header[header] for header in row]
            for x, row in rows.items()
            if by_header.keys() >= {*row} and x[:1].isalpha() and x[-1:].isalnum() and "=" not in x
        }
        if len(grid) > 1 and (differ_by_annotator(group) or not any(map(_is_annotator, grid))):
            yield grid


def _completed(chosen: Variables, grids: Sequence[Variables]) -> Variables:
    """The variables of the widest grids, then those named by their own headers."""
    found, taken = Variables(), set[DataColumn]()
    aside = words.NOT_A_LABEL | words.GOLD_LIKE
    named = {x: own for x, own in chosen.items() if not grids or _is_named(x, own)}
    for variables in [*sorted(grids, key=lambda g: -sum(map(len, g.values()))), named]:
        for name, own in variables.items():
            is_label = own in chosen.values() or not words.has_word(name, aside)
            if is_label and name not in found and taken.isdisjoint(own):
                # A variable may have one more annotator than the grid.
                found[name] = next((more for more in chosen.values() if {*own} < {*more}), own)
                taken.update(found[name])
    return found


def _is_named(name: str, own: Sequence[DataColumn]) -> bool:
    """Not a group of chance, such as the final columns of several variables."""
    is_gold = all(has_other_word(column, name, words.GOLD_LIKE) for column in own)
    return rest_of(own[0].written, name) is not None and not is_gold


def _name(own: Sequence[DataColumn], columns: Sequence[DataColumn]) -> str:
    """The words of the first header that pick these columns and no others."""
    parts = re.findall(r"[^\W_]+|[\W_]+", own[0].written.replace("=", " "))[:_MOST_WORDS]
    runs = ["".join(parts[a:b]) for a, b in combinations(range(len(parts) + 1), 2)]
    stems = [stem for run in runs if (stem := re.sub(r"\d+\Z|(?<=[a-z])[A-Z]\Z", "", run)) != run]
    for names in (runs, stems):
        whole = (name for name in names if name[:1].isalnum() and name[-1:].isalnum())
        if fitting := [name for name in whole if {*holding(name, columns)} == {*own}]:
            return max(fitting, key=len)
    return ""
