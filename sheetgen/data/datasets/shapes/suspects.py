"""Columns that share the annotators' labels, but may be something else."""

import math
from collections.abc import Iterator
from itertools import combinations

from sheetgen.data import words
from sheetgen.data.cells import skeleton
from sheetgen.data.datasets.shapes.measurements import are_measurements
from sheetgen.data.datasets.shapes.survey import Survey
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.derived import verdict_chances
from sheetgen.data.tables.families import are_named_annotators, families, is_styled_apart, siblings
from sheetgen.data.tables.ids import Evidence
from sheetgen.data.tables.likeness import across, kinship, label_pairs, some_agree
from sheetgen.data.tables.thresholds import (
    CERTAIN,
    CLEARLY_ALIKE,
    CLOSELY_ALIKE,
    FAIRLY_ALIKE,
    FEW_ROWS,
    MOST_PAIRED,
    SHORT_TABLE,
    SUSPECT,
    SUSPECT_IF_APART,
)

_SUSPECT_IN_FAMILY = 1e-6
_MOST_OTHERS = 100  # columns

Suspicions = Iterator[tuple[DataColumn, str]]  # a column, and the key of its cause


def suspects(survey: Survey, group: list[DataColumn], wary: bool = False) -> dict[DataColumn, str]:
    """Each column in doubt, from the left, with its surest cause."""
    kin = next(iter(families(group)), [])
    if not (2 * len(kin) >= len(group) or siblings(kin) or are_named_annotators(kin)):
        kin = []  # a few names that happen to be alike
    found = [
        *_by_words(group, kin),
        *survey.doubted.items(),
        *_verdicts(group, kin, wary),
        *_strangers(survey, group, kin),
    ]
    causes = dict(reversed(found))
    core = [column for column in group if column not in causes]
    if 2 < len(core) < len(group):  # one odd column may have hidden another
        causes |= suspects(survey, core, wary=True)
    return {column: causes[column] for column in group if column in causes}


def likeliest(survey: Survey, group: list[DataColumn]) -> list[DataColumn]:
    """The group without the columns in doubt, if that leaves something to compare."""
    doubted = suspects(survey, group)
    core = [column for column in group if column not in doubted]
    return core if survey.can_compare(core) else group


def _by_words(group: list[DataColumn], kin: list[DataColumn]) -> Suspicions:
    """A word that all the annotators have, as in decision_1 and decision_2, names what is rated."""
    found = {column: {*column.header_words} for column in group}
    are_initials = all(column.header.isupper() and len(column.header) < 4 for column in group)
    shared = set.intersection(*(found[column] for column in kin or group)) if group else set()
    members = set(kin or group)
    for column, own in () if are_initials else found.items():
        own = own - shared if column in members else own
        is_remarks = skeleton(column.header) == "note" and not column.is_numeric  # or a rating
        if own & words.GOLD_LIKE:
            yield column, "gold"
        elif own & words.NOT_A_LABEL or is_remarks:
            yield column, "known"


def _verdicts(group: list[DataColumn], kin: list[DataColumn], wary: bool) -> Suspicions:
    for column, chance in verdict_chances(group).items():
        if column is group[-1]:
            is_longest = all(len(column.header) > 1.8 * len(c.header) for c in group[:-1])
            apart = SUSPECT_IF_APART * (5 if wary or is_longest else 1)
            bar = _SUSPECT_IN_FAMILY if column in kin else apart
        else:
            bar = 0 if column in kin else SUSPECT
        if chance < bar:
            is_apart = kin and column not in kin and not are_named_annotators([column])
            is_sure = chance < CERTAIN and is_apart
            yield column, "majority" if is_sure else "verdict"


def _strangers(survey: Survey, group: list[DataColumn], kin: list[DataColumn]) -> Suspicions:
    numbered = siblings(group)
    for column in group:
        others = [] if column in numbered else [c for c in group if c is not column][:_MOST_OTHERS]
        if not survey.can_compare(others):
            continue
        if _has_other_values(survey, column, others):
            yield column, "stranger"
        elif column in kin:
            continue
        elif _is_unrelated(column, others[:MOST_PAIRED]):
            yield column, "stranger"
        elif kin or is_styled_apart(column.header, [other.header for other in others]):
            yield column, "unlike"


def _has_other_values(survey: Survey, column: DataColumn, others: list[DataColumn]) -> bool:
    labels = survey.known_labels.union(*(other.values for other in others))
    if _is_key_beside(survey, column) or (column.is_long_run and column.strays_from(labels)):
        return True
    if survey.options.is_measured or (are_measurements([column]) and are_measurements(others)):
        decimals = sum(n for value, n in column.values.items() if isinstance(value, float))
        are_whole = len(others) > 1 and all(other.are_whole for other in others)
        is_finer = are_whole and 4 * decimals > column.values.total()
        return is_finer or _has_other_unit(column, others) or _may_be_ids(column, others)
    return not column.draws_on(labels)


def _is_key_beside(survey: Survey, column: DataColumn) -> bool:
    """A list of the labels, each once, to the right of an empty column."""
    given = column.values.total()
    is_apart = all(other.position != column.position - 1 for other in survey.table.columns)
    is_list = 1 < len(column.values) == given < len(column.cells) and all(column.cells[:given])
    return is_apart and column.position > 2 and is_list


def _has_other_unit(column: DataColumn, others: list[DataColumn]) -> bool:
    """Its numbers lie beyond those of the other columns, or in a sliver of their range."""
    theirs = [number for other in others for number in other.distinct_numbers]
    if len(others) < 2 or not theirs or len(column.distinct_numbers) < 2:
        return False
    own_span, span = (max(numbers) - min(numbers) for numbers in (column.distinct_numbers, theirs))
    is_far = column.strays_from(theirs) and not some_agree([column, others[0]], CLOSELY_ALIKE)
    return (is_far and len(column.cells) >= SHORT_TABLE) or own_span < span / 8


def _may_be_ids(column: DataColumn, others: list[DataColumn]) -> bool:
    return len(column.values) > FEW_ROWS and Evidence(column, others).may_be_sorted_ids


def _is_unrelated(column: DataColumn, others: list[DataColumn]) -> bool:
    """It does not follow the others, though they agree."""
    if len(others) < 2 or column.values.total() < 2 * SHORT_TABLE:
        return False
    if len(column.values) == 1:
        return across(others) > FAIRLY_ALIKE
    own, rows = 0.0, 0
    for other in others:
        found = kinship(column, other), len(label_pairs(column, other))
        own, rows = max((own, rows), found, key=lambda x: (x[1] > 0, x[0]))
        if own > CLEARLY_ALIKE:
            return False
    theirs = max(kinship(*pair) for pair in combinations(others[:5], 2))
    return theirs > max(0.4, 3 * own) and (theirs - own) * math.sqrt(rows) > 2
