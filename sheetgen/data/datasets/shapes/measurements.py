"""Numbers that hardly repeat are measurements, which a nominal scale would take for categories."""

from collections import Counter
from collections.abc import Sequence

from sheetgen.data.cells import listed
from sheetgen.data.datasets.options import AnnotationOptions
from sheetgen.data.model import Label
from sheetgen.data.readings import offer
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.families import families
from sheetgen.data.tables.likeness import across, kinship, label_pairs
from sheetgen.data.tables.table import Table

_FEW_VALUES, _MANY_VALUES = 10, 20


def check_categories(
    table: Table, columns: Sequence[DataColumn], options: AnnotationOptions
) -> None:
    is_open = options.scale is options.multi_label is None and not options.labels
    if is_open and are_measurements(columns):
        codes = offer("codes", {"scale": "nominal"}) if _may_be_codes(columns) else None
        readings = [offer("measurements", {"scale": "interval"}), codes]
        headers = listed(dict.fromkeys(column.header for column in columns))
        raise table.doubt("measurements", readings, headers=headers)


def check_same_unit(table: Table, columns: Sequence[DataColumn]) -> None:
    """A part's number and its weight are both numbers, but not two measures of one thing."""
    if len(columns) == 2 and len(table) >= _FEW_VALUES and not families(columns):
        one, other = columns
        is_apart = one.strays_from(other.values) and other.strays_from(one.values)
        if is_apart and kinship(one, other) < 0.7:
            raise table.doubt("units", [], headers=listed(columns))


def are_measurements(columns: Sequence[DataColumn]) -> bool:
    """Decimals, many numbers for so few cells or, on a fine scale, many near misses."""
    values: Counter[Label] = sum((column.values for column in columns), Counter())
    if not values or not all(column.is_numeric for column in columns if column.values):
        return False
    size, cells = len(values), values.total()
    if any(isinstance(value, float) for value in values):
        return size > 4
    hardly_repeat = size > 5 and size > (0.35 if size > _FEW_VALUES else 0.6) * cells
    return hardly_repeat or (size > _MANY_VALUES and _share_equal(columns) < 0.5)


def _may_be_codes(columns: Sequence[DataColumn]) -> bool:
    """Codes that differ are seldom close, as measurements are."""
    equal = _share_equal(columns)
    return equal > 0.1 and across(columns) < max(0.7, equal + 0.1)


def _share_equal(columns: Sequence[DataColumn]) -> float:
    """Coders with a long list of numbered codes still tend to give the same one."""
    first, *others = columns
    if not others or any(c.rows is not first.rows for c in others):
        return 0
    pairs = [pair for other in others for pair in label_pairs(first, other)]
    return sum(a == b for a, b in pairs) / max(len(pairs), 1)
