"""Annotators in rows: their names say so, or columns outnumber rows, or agree the better."""

from msgspec.structs import replace

from sheetgen.data import words
from sheetgen.data.cells import skeleton
from sheetgen.data.datasets.shapes.candidates import groups_in, without_computed
from sheetgen.data.datasets.shapes.survey import Survey
from sheetgen.data.readings import offer
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.families import are_named_annotators, families, siblings
from sheetgen.data.tables.likeness import across, down, some_agree
from sheetgen.data.tables.thresholds import (
    CLEARLY_ALIKE,
    FAIRLY_ALIKE,
    HARDLY_ALIKE,
    SHORT_TABLE,
    SLIGHTLY_ALIKE,
)

_FEW_COLUMNS = 4  # so few may outnumber the items of a small table
_FEW_CELLS = 24
_SAMPLE = 50  # columns, or names


def check_not_turned(survey: Survey) -> None:
    """The survey's item would be the column of annotators' names."""
    size = len(survey.table)
    if survey.options.transpose is not None or survey.gold or size < 2:
        return
    alike = _alike(survey)
    if len(alike) < 2 or any(map(are_named_annotators, [alike, *families(survey.filled)])):
        return
    is_named = _names_annotators(survey)
    if len(alike) > max(size, _FEW_COLUMNS):
        is_numbered = siblings(alike) or not any(map(str.isalpha, alike[-1].written))
        is_turned = is_numbered or down(alike) > min(SLIGHTLY_ALIKE, across(alike) - CLEARLY_ALIKE)
    else:  # a sum is unlike its terms, so the test is made again without it
        is_turned = _columns_differ(alike) and _columns_differ(_alike(without_computed(survey)))
    if is_named or (is_turned and not _has_variables(survey)):
        readings = [offer("transposed", {"transpose": True, **_ratings_alone(survey, alike)})]
        if not (is_named and down(alike) >= across(alike)):
            readings.append(offer("upright", {"transpose": False}))
        raise survey.table.doubt("transposed", readings)


def _has_variables(survey: Survey) -> bool:
    """The columns of different variables differ as items do, but those of each one agree."""
    agreeing = [
        group for group in groups_in(survey) if families(group) and across(group) > FAIRLY_ALIKE
    ]
    return len(survey.table) > SHORT_TABLE and len(agreeing) > 1


def _ratings_alone(survey: Survey, alike: list[DataColumn]) -> dict[str, object]:
    """A form has a time, a name and comments beside its answers, and these are no items."""
    others = (c for c in survey.free if c not in alike and c.values)
    is_inside = range(alike[0].position, alike[-1].position)
    # With few annotators, an item that they agree on may share its label with no other.
    if not any(c.position not in is_inside and len(c.values) > 1 for c in others):
        return {}
    return {"range": replace(survey.table, columns=tuple(alike), hidden=()).area(), "header": 0}


def _alike(survey: Survey) -> list[DataColumn]:
    """The columns of numbers, and those that share labels."""
    filled = survey.filled
    if 2 * sum(column.is_numeric for column in filled) >= len(filled):
        # Among numbers, a column of question marks is as good as empty.
        filled = [c for c in filled if any(skeleton(str(value)) for value in c.values)]

    def shares(column: DataColumn) -> bool:
        return any(c is not column and column.draws_on(c.values) for c in filled[:_SAMPLE])

    return [column for column in filled if column.is_numeric or shares(column)]


def _names_annotators(survey: Survey) -> bool:
    if not survey.item or survey.item.n_texts < len(survey.table):
        return False
    names = survey.item.cells[:_SAMPLE]
    are_called_so = 2 * sum(words.has_word(name, words.ANNOTATOR) for name in names) > len(names)
    return are_called_so or survey.item.names_annotators


def _columns_differ(columns: list[DataColumn]) -> bool:
    """As items do, and more than the rows."""
    if len(columns) < 3 or len(columns) * len(columns[0].sampled) < _FEW_CELLS:
        return False
    along, under = across(columns), down(columns)
    if len(columns) <= _FEW_COLUMNS:  # a few judges may each have a bias of their own
        return under > 0.25 and along < HARDLY_ALIKE and not all(c.is_numeric for c in columns)
    # So do an age and a weight beside two instruments.
    return under > max(along, 0) + 0.15 and not some_agree(columns, 0.75)
