"""Annotators who tick a box, so that an empty cell is an answer rather than a gap."""

from collections.abc import Collection, Sequence

from sheetgen.data.cells import listed, quoted
from sheetgen.data.datasets.options import AnnotationOptions
from sheetgen.data.readings import offer
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.table import Table
from sheetgen.locales import t

_Variable = Sequence[DataColumn]  # its columns


def check_not_ticks(table: Table, columns: _Variable, options: AnnotationOptions) -> None:
    """A variable of a codebook has been seen with the others, by `check_no_ticks_among`."""
    if not (options.variable or options.codebook):
        check_no_ticks_among(table, [columns], options)


def check_no_ticks_among(
    table: Table, variables: Collection[_Variable], options: AnnotationOptions
) -> None:
    """With one label, and the other cells as gaps, annotators could never disagree."""
    is_settled = options.labels or options.multi_label or "" in options.new_labels()
    if is_settled or table.grid.roles:
        return
    if not (lone := list(filter(_has_one_label, variables))):
        return
    # Cells that are empty for another variable too are items that someone did not code.
    skipped = [_filled(own) for own in variables if len(_labels(own)) > 1]
    if not (ticked := [c for own in lone if _filled(own) not in skipped for c in own]):
        return
    labels, recode = _labels(ticked), options.recode or {}
    no, other = t("doubts.unticked.no"), t("doubts.unticked.other")
    unticked = 0 if labels == {1} else other if no in labels else no
    names = [*dict.fromkeys(table.name_of(c) if c in table.columns else c.header for c in ticked)]
    # The user's own --recode keeps the columns that it has.
    where = {} if recode else {"recode_in": names}
    readings = [
        offer("ticks", {"recode": {**recode, "": unticked}, **where}, label=quoted(unticked)),
        offer("no_ticks", {"recode": {**recode, "": ""}}),
    ]
    raise table.doubt("ticks", readings, headers=listed(dict.fromkeys(map(str, ticked))))


def _labels(columns: _Variable) -> set[object]:
    return {label for column in columns for label in column.values}


def _has_one_label(columns: _Variable) -> bool:
    """Beside empty cells, in the column of someone who has started. No one ticks with a 0."""
    labels = _labels(columns)
    return (
        len(labels) == 1 and labels != {0} and any(c.values and "" in c.spellings for c in columns)
    )


def _filled(columns: _Variable) -> list[list[bool]]:
    return [list(map(bool, column.cells)) for column in columns]
