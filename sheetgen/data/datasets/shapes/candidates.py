"""Which candidates are computed from others, and how the rest fall into variables."""

import math
from collections.abc import Iterable
from itertools import combinations, product

import numpy as np
from msgspec.structs import replace

from sheetgen.data import words
from sheetgen.data.datasets.shapes.measurements import are_measurements
from sheetgen.data.datasets.shapes.survey import Survey
from sheetgen.data.model import Label
from sheetgen.data.tables.column import DataColumn, in_order
from sheetgen.data.tables.derived import computed_columns
from sheetgen.data.tables.families import are_named_annotators, differ_by_annotator, families
from sheetgen.data.tables.likeness import across, kinship, label_pairs, some_agree
from sheetgen.data.tables.thresholds import (
    CERTAIN,
    CLEARLY_ALIKE,
    CLOSELY_ALIKE,
    FAIRLY_ALIKE,
    MOST_PAIRED,
    SUSPECT,
    SUSPECT_IF_APART,
)

_LEAST_COPIES = 7


def without_computed(survey: Survey) -> Survey:
    filled, golds = survey.filled, survey.own_golds
    pool = in_order([*filled, *golds])
    kin = families(filled)
    named = [c for c in pool if c.has_word(words.NOT_A_LABEL | words.FLAG)]
    odd = named or [c for c in pool if kin and not any(c in family for family in kin)]
    dropped, doubted = list(filter(_is_copied_figure, filled)), {}
    for column, sources, chance, has_rival in computed_columns(pool, golds, odd):
        is_kin = any(column in family and {*sources} & {*family} for family in kin)
        is_odd = column in odd and {*sources}.isdisjoint(odd)
        is_sure = chance < CERTAIN and (is_odd or not has_rival or column is filled[-1])
        if not is_kin and (is_sure or column in named):
            dropped.append(column)
        elif chance < (CERTAIN if is_kin else SUSPECT_IF_APART if is_odd else SUSPECT):
            doubted[column] = "computed" if is_sure else "may_be_computed"
    return replace(survey, computed=[c for c in filled if c in dropped], doubted=doubted)


def groups_in(survey: Survey) -> list[list[DataColumn]]:
    """The sets of columns that seem to code one thing each, the likeliest first."""
    groups = [part for group in _comparable(survey) if group for part in _by_variable(group)]
    named = list(filter(are_named_annotators, groups))
    if not named:
        return groups
    # Beside rater1 and rater2, columns that merely share a yes or a 0 are no second variable.
    others = (group for group in groups if group not in named)
    return named + [g for g in others if across(g) > (0 if families(g) else CLEARLY_ALIKE)]


def _comparable(survey: Survey) -> list[list[DataColumn]]:
    # A column with a few words among its numbers is kept, so that they are refused.
    numeric = [column for column in survey.filled if column.is_numeric]
    if survey.options.is_measured:
        return [numeric]
    fine = [column for column in numeric if are_measurements([column])]
    if are_measurements(fine) and some_agree(fine, CLOSELY_ALIKE):
        return [fine, *_linked(survey, [c for c in survey.filled if c not in fine])]
    if linked := _linked(survey, survey.filled):
        return linked
    if len(survey.filled) == 1:  # the others have not started, or there is only the gold
        is_text = len(survey.candidates) == 1 and survey.filled[0].is_free_text(())
        return [] if is_text else [survey.filled]
    return [numeric] if len(numeric) > 1 and are_measurements(numeric) else []


def _linked(survey: Survey, columns: list[DataColumn]) -> list[list[DataColumn]]:
    """The columns joined by shared labels: to the gold or the declared labels, if any are."""
    known = survey.known_labels
    groups: list[tuple[set[Label], set[DataColumn]]] = [(known, set())]
    for column in columns:
        joined = [group for group in groups if not group[0].isdisjoint(column.values)]
        labels = set(column.values).union(*(group[0] for group in joined))
        groups = [group for group in groups if group not in joined]
        groups.append((labels, {column}.union(*(group[1] for group in joined))))
    chosen = [members for labels, members in groups if members and labels & known]
    chosen = chosen or [members for _, members in groups if len(members) > 1]
    linked = ([column for column in columns if column in members] for members in chosen)
    return sorted(linked, key=lambda group: group[0].position)


def _is_copied_figure(column: DataColumn) -> bool:
    """A bias or a limit, copied down a column to draw its line on a chart."""
    is_constant = len(column.values) == 1 and column.values.total() >= _LEAST_COPIES
    return is_constant and any(number % 0.5 for number in column.distinct_numbers)


def _by_variable(group: list[DataColumn]) -> list[list[DataColumn]]:
    """Split by their headers, as tone_1, tone_2, topic_1 and topic_2 are.

    They could also be split by annotator, but then the columns of a part would agree less.
    """
    namesakes: dict[str, list[DataColumn]] = {}
    for column in group:
        namesakes.setdefault(column.written, []).append(column)
    kin = families(group)
    if len(namesakes) > 1 and min(map(len, namesakes.values())) > 1:  # the same headers again
        kin = [*map(list, zip(*namesakes.values(), strict=False)), *namesakes.values()]
    agreement = [(across(family), family) for family in kin] if len(kin) > 1 else []
    parts: list[list[DataColumn]] = []
    for _, family in sorted(
        agreement, key=lambda x: (differ_by_annotator(x[1]), x[0]), reverse=True
    ):
        if all({*family}.isdisjoint(part) for part in parts):
            parts.append(family)
    if len(parts) < 2 or 2 * sum(map(len, parts)) < len(group):
        return _by_cells(group)
    parts.sort(key=lambda part: part[0].position)
    if all(map(differ_by_annotator, parts)):
        return parts
    # In two rounds, one person agrees with themself at least as well as with another.
    bar = max(FAIRLY_ALIKE, 0.5 * min(map(across, parts)))
    return parts + [family for alpha, family in agreement if alpha > bar and family not in parts]


def _by_cells(group: list[DataColumn]) -> list[list[DataColumn]]:
    """Split into blocks of columns that agree with each other and not with the rest."""
    if not 3 < len(group) <= MOST_PAIRED or are_named_annotators(group):
        return [group]
    pairs = {
        frozenset(two): (kinship(*two), len(label_pairs(*two))) for two in combinations(group, 2)
    }

    def between(blocks: Iterable[list[DataColumn]]) -> float:
        return mean(
            pairs[frozenset(pair)] for two in combinations(blocks, 2) for pair in product(*two)
        )

    def mean(found: Iterable[tuple[float, int]]) -> float:
        return float(np.mean([likeness for likeness, rows in found if rows] or [close]))

    close = 0.5 * max(likeness for likeness, _ in pairs.values())
    blocks = [[column] for column in group]
    while blocks[1:] and between(nearest := max(combinations(blocks, 2), key=between)) >= close:
        blocks = [block for block in blocks if block not in nearest]
        blocks.append([column for column in group if any(column in one for one in nearest)])
    parts = sorted((block for block in blocks if block[1:]), key=lambda b: b[0].position)
    inside = mean(pairs[frozenset(pair)] for part in parts for pair in combinations(part, 2))
    rows = np.median([rows for _, rows in pairs.values()])
    return parts if parts[1:] and (inside - between(parts)) * math.sqrt(rows) > 2.2 else [group]
