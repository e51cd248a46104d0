"""The Data sheet of a workbook that sheetgen wrote, without its formulas."""

import json
import re
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from sheetgen.data.formats.grid import TextGrid, cropped, with_columns
from sheetgen.errors import InputError
from sheetgen.live.references import Area
from sheetgen.locales import t

_PARTITION = re.compile(r"fold|holdout|bootstrap_\d+")
_RECORDED = re.compile(r" --(scale|threshold) (\S+)")  # options that no cell of the sheet shows
Entries = dict[str, list[dict[str, Any]]]  # the rows of the hidden sheet, by kind


def own_data(grid: TextGrid, manifest: Sequence[Sequence[Any]]) -> TextGrid:
    """If the hidden sheet no longer says what is where, the sheet is read like any other."""
    try:
        entries: Entries = {"input": [], "figure": [], "region": [], "property": []}
        for kind, _, _, *parts in manifest[1:]:
            entries.setdefault(kind, []).append(json.loads("".join(filter(None, parts))))
        return _without_formulas(grid, entries)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError):
        return grid


def _without_formulas(grid: TextGrid, entries: Entries) -> TextGrid:
    """They lie above the header and to the right of the inputs, wherever edits have moved those."""
    inputs = {entry["header"]: Area.parse(entry["at"]) for entry in entries["input"]}
    properties = {entry["key"]: entry["value"] for entry in entries["property"]}
    said = json.loads(properties.get("roles", "{}"))
    each = [said, *said.get("of_variables", {}).values()]
    packed = (header for own in each for header in (*own.get("slots", ()), *own.get("tallied", ())))
    headers = [*inputs, *packed]
    _guard_headings(grid, {header for header in headers if not _PARTITION.fullmatch(header)})
    cells = [[cell.strip() for cell in row] for row in grid.rows[:50]]
    top = max(range(len(cells)), key=lambda row: len({*headers} & {*cells[row]}))
    present = [header for header in headers if header in cells[top]]
    if not present:
        return grid
    typed = {*present, *(own.get("decision") for own in each)}
    last_input = max(map(cells[top].index, typed & {*cells[top]}))
    headings = cells[top][: max(number for number, header in enumerate(cells[top], 1) if header)]
    if "computed" in properties:
        computed = {*json.loads(properties["computed"])}
    else:  # 0.1.0 did not record them, and put them last
        computed = {*headings[len(headings) - _n_computed(grid, inputs, entries) :]}
    added = (n for n in range(last_input + 1, len(headings)) if headings[n] not in computed)
    filled = [n for n in added if any(any(row[n : n + 1]) for row in grid.rows[top + 1 :])]
    of_all = [figure for figure in entries["figure"] if "variable" not in figure]
    roles = {"header": top + 1, **_roles([h for h in present if h in inputs], of_all), **said}
    for option, value in _RECORDED.findall(properties.get("reading", "")):
        roles[option] = float(value) if option == "threshold" else value
    # Columns that are only shown stand before the labels, unless someone has inserted one there.
    first = min(present, key=cells[top].index)
    left = cells[top].index(first) + 1
    if "features" not in roles and (first not in inputs or inputs[first].left == left):
        roles["shown"] = range(2, left)
    table = cropped(grid, range(top, len(grid.rows)), range(len(headings)))
    table = with_columns(table, [*range(last_input + 1), *filled])
    captions = {"", *json.loads(properties.get("captions", "[]"))}
    rows = [[] if captions.issuperset(map(str.strip, row)) else row for row in table.rows]
    return replace(table, rows=rows, roles=roles)


def _n_computed(grid: TextGrid, inputs: dict[str, Area], entries: Entries) -> int:
    areas = (Area.parse(entry["at"]) for entry in entries["region"])
    formulas = {column for area in areas if area.sheet == grid.title for column in area.columns}
    right = max((area.right for area in inputs.values()), default=0)
    return sum(column > right for column in formulas)


def _guard_headings(grid: TextGrid, headers: set[str]) -> None:
    """A sort may have taken them for a row, and the items above them would then be lost."""
    if len(headers) < 2:  # or a label might pass for the headings
        return
    for number, row in enumerate(grid.rows):
        if headers <= {*map(str.strip, row)}:
            named = [above for above in grid.rows[:number] if any(above[:1])]
            if named and named[-1] is grid.rows[number - 1] and any(any(x[1:]) for x in named):
                raise InputError(t("input.file.sorted_headings", file=grid.name, row=number + 1))
            return


def _roles(inputs: list[str], figures: list[dict[str, Any]]) -> dict[str, Any]:
    """What the figures are of tells what each input is."""

    def of_one(name: str) -> dict[str, Any]:
        found = (f for f in figures if f["name"] == name and len(f.get("of", ())) == 1)
        return {figure["of"][0]: figure.get("label") for figure in found}

    scored, judged = of_one("auc"), of_one("accuracy")
    others = [header for header in inputs if header not in scored | judged]
    if any(figure["name"] == "cv_accuracy" for figure in figures):
        *features, gold = [h for h in inputs if not _PARTITION.fullmatch(h)]
        return {"features": features, "gold": gold}
    if not (scored or judged) or not others:
        return {}
    scores = [header for header, label in scored.items() if label is None]
    has_folds = len(others) > 1 and any("fold" in figure for figure in figures)
    return {
        "gold": others[0],
        "fold": others[1] if has_folds else None,
        "predictions": [header for header in judged if header not in scored],
        "scores": scores,
        "class_scores": {label: header for header, label in scored.items() if label is not None},
        "positive": of_one("precision").get(scores[0]) if scores else None,
    }
