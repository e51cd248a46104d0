"""The annotators of wide data, if the table leaves no doubt of them."""

from collections.abc import Iterator
from itertools import pairwise

from sheetgen.data import words
from sheetgen.data.cells import listed, quoted
from sheetgen.data.datasets.shapes.survey import Survey, may_label
from sheetgen.data.datasets.shapes.suspects import Suspicions, likeliest, suspects
from sheetgen.data.model import MANY_ANNOTATORS
from sheetgen.data.readings import offer
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.families import families, siblings
from sheetgen.data.tables.likeness import across, kinship
from sheetgen.data.tables.thresholds import SLIGHTLY_ALIKE
from sheetgen.errors import Reading

# Causes under which a column is never offered as an annotator, and is offered as the gold.
_NO_ANNOTATOR = ("gold", "known", "computed", "majority")
_MAY_BE_GOLD = ("gold", "majority", "verdict", "unlike")


def chosen_annotators(survey: Survey, groups: list[list[DataColumn]]) -> list[DataColumn]:
    table = survey.table
    _check_not_models(survey, groups)
    if len(groups) > 1:
        from sheetgen.data.datasets.shapes.several import variables_in

        every = [c for c in survey.candidates if any(c in group for group in groups)]
        whole = variables_in(survey, groups)
        bar = max(0.8 * min(map(across, groups)), SLIGHTLY_ALIKE)
        if across(every) > bar:  # experts and students
            groups = [*groups[:2], every, *groups[2:]]
        readings = [whole, *(survey.reading(likeliest(survey, group)) for group in groups)]
        raise table.doubt("groups", readings, headers=listed(every))
    group = groups[0] if groups else []
    causes = suspects(survey, group)
    for column, cause in causes.items():
        raise table.doubt(cause, _readings(survey, group, causes), name=quoted(column))
    left_out = dict(_left_out(survey, group))
    for column, cause in left_out.items():
        readings = [survey.reading([*group, *left_out]), survey.reading(group) if group else None]
        raise table.doubt(cause, readings, name=quoted(column))
    return _with_unstarted(survey, group)


def _check_not_models(survey: Survey, groups: list[list[DataColumn]]) -> None:
    """Pooled with people, models would change every coefficient. But Claude may be a person."""
    labels = {value for group in groups for column in group for value in column.values}
    every = [c for c in survey.filled if any(c in g for g in groups) or c.draws_on(labels)]
    models = survey.models(every)
    people = [group for group in groups if not {*group} <= {*models}]
    if models and len(people) == 1:
        kept = [*likeliest(survey, [c for c in people[0] if c not in models]), *models]
        readings = [survey.pooling(models, "judges"), survey.pooling(kept)]
        raise survey.table.doubt("judges", readings, headers=listed(models))


def _readings(
    survey: Survey, group: list[DataColumn], causes: dict[DataColumn, str]
) -> Iterator[Reading]:
    core = [column for column in group if column not in causes]
    labels = {label for column in core for label in column.values}
    are_careless = all(x == "stranger" and c.values.keys() <= labels for c, x in causes.items())
    if len(group) > MANY_ANNOTATORS and are_careless:
        yield survey.reading(group)  # every crowd has some, and leaving them out would flatter it
    if core and not survey.gold and survey.options.gold is None:
        headed = [column for column, cause in causes.items() if cause == "gold"]
        alike = [
            c for c in causes if causes[c] in _MAY_BE_GOLD and kinship(c, core[0]) > SLIGHTLY_ALIKE
        ]
        for gold in (headed or alike)[:2]:
            options = {"gold": survey.table.name_of(gold), **survey.reading(core).options}
            yield offer("with_gold", options, name=quoted(gold), headers=listed(core))
    if survey.can_compare(core):
        yield survey.reading(core)
    possible = [column for column in group if causes.get(column) not in _NO_ANNOTATOR]
    if {*core} < (numbered := siblings(possible)) < {*possible}:
        yield survey.reading(numbered)
    yield survey.reading(possible if survey.can_compare(possible) else group)


def _left_out(survey: Survey, group: list[DataColumn]) -> Suspicions:
    """The columns outside the group that may be annotators all the same."""
    filled, is_measured = survey.filled, survey.options.is_measured
    kin = {c for family in families(filled) if len({*family} & {*group}) > 1 for c in family}
    kin = {c for c in kin if c.is_numeric == group[0].is_numeric} | siblings(filled, of=group)
    for column in (column for column in filled if column not in group):
        # Ratings may have a word for "not rated" in most cells.
        has_ratings = is_measured and 0 < len(column.distinct_numbers) > len(column.values) - 3
        if column in kin or has_ratings:
            yield column, "foreign"
    labels = survey.known_labels.union(*(column.values for column in group))
    used = (survey.item, survey.gold)
    hidden = [c for c in survey.table.hidden if c not in used and not c.has_word(words.GOLD)]
    for column in may_label(hidden, labels):
        is_alike = column.is_numeric if is_measured else column.draws_on(labels)
        if column.values and is_alike and not column.is_long_run:
            yield column, "hidden"


def check_hidden_gold(survey: Survey) -> None:
    table = survey.table
    if survey.gold or survey.options.gold is not None:
        return
    for column in (column for column in table.hidden if column.has_word(words.GOLD)):
        readings = [table.offer("gold", column), offer("no_gold", {"gold": ""})]
        raise table.doubt("hidden_gold", readings, name=quoted(column))


def _with_unstarted(survey: Survey, group: list[DataColumn]) -> list[DataColumn]:
    """The group's columns, and the empty ones of annotators who have not started."""
    known, columns = words.NOT_A_LABEL | words.GOLD_LIKE | words.FLAG, survey.candidates
    empty = [c for c in columns if not c.values and not c.has_word(known)]
    if not group:
        return empty
    chosen = {*group, *siblings([*group, *empty], of=group)}
    positions = [column.position for column in chosen]
    # Among measurements, a needless empty column would leave no complete item for the ICCs.
    if survey.options.is_measured and len(chosen) > 1:
        empty = [c for c in empty if min(positions) < c.position < max(positions)]
    for order in (columns, columns[::-1]):
        for neighbour, column in pairwise(order):
            if column in empty and neighbour in chosen:
                chosen.add(column)
    return [column for column in columns if column in chosen]
