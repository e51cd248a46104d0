"""The annotators of wide data, if the table leaves no doubt of them."""

from collections.abc import Iterator
from itertools import pairwise

from sheetgen.data import words
from sheetgen.data.cells import listed, quoted
from sheetgen.data.datasets.shapes.candidates import Candidates, labelling
from sheetgen.data.datasets.shapes.survey import Survey
from sheetgen.data.datasets.shapes.suspects import Suspicions, likeliest, suspects
from sheetgen.data.readings import doubt, offer
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.families import families
from sheetgen.data.tables.likeness import across, kinship
from sheetgen.data.tables.profile import Profile, siblings
from sheetgen.errors import Reading

# Causes under which a column is never offered as an annotator, and is offered as the gold.
_NO_ANNOTATOR = ("gold", "known", "computed", "majority")
_MAY_BE_GOLD = ("gold", "majority", "verdict", "unlike")


def chosen_annotators(candidates: Candidates, groups: list[list[Profile]]) -> list[DataColumn]:
    survey, file = candidates.survey, candidates.survey.table.name
    _check_not_models(candidates, groups)
    if len(groups) > 1:
        from sheetgen.data.datasets.shapes.several import variables_in

        every = [p for p in candidates.columns if any(p in group for group in groups)]
        whole = variables_in(candidates, groups)
        if across(every) > max(0.8 * min(map(across, groups)), 0.1):  # experts and students
            groups = [*groups[:2], every, *groups[2:]]
        readings = (survey.reading(likeliest(candidates, group)) for group in groups)
        raise doubt(
            "groups", [whole, *readings], file=file, headers=listed(p.header for p in every)
        )
    group = groups[0] if groups else []
    causes = suspects(candidates, group)
    for profile, cause in causes.items():
        raise doubt(cause, _readings(survey, group, causes), file=file, name=quoted(profile.header))
    left_out = dict(_left_out(candidates, group))
    for profile, cause in left_out.items():
        both = [survey.reading([*group, *left_out]), survey.reading(group) if group else None]
        raise doubt(cause, both, file=file, name=quoted(profile.header))
    return _with_unstarted(candidates, group)


def _check_not_models(candidates: Candidates, groups: list[list[Profile]]) -> None:
    """Pooled with people, models would change every coefficient. But Claude may be a person."""
    survey = candidates.survey
    labels = {value for group in groups for profile in group for value in profile.values}
    every = [p for p in candidates.filled if any(p in g for g in groups) or p.draws_on(labels)]
    models = survey.models(every)
    people = [group for group in groups if not {*group} <= {*models}]
    if models and len(people) == 1:
        kept = [*likeliest(candidates, [p for p in people[0] if p not in models]), *models]
        readings = [survey.pooling(models, "judges"), survey.pooling(kept)]
        headers = listed(profile.header for profile in models)
        raise doubt("judges", readings, file=survey.table.name, headers=headers)


def _readings(
    survey: Survey, group: list[Profile], causes: dict[Profile, str]
) -> Iterator[Reading]:
    core = [profile for profile in group if profile not in causes]
    if core and not survey.gold and survey.options.gold is None:
        headed = [profile for profile, cause in causes.items() if cause == "gold"]
        alike = [p for p in causes if causes[p] in _MAY_BE_GOLD and kinship(p, core[0])[0] > 0.1]
        for gold in (headed or alike)[:2]:
            options = {"gold": survey.table.name_of(gold.column), **survey.reading(core).options}
            headers = listed(profile.header for profile in core)
            yield offer("with_gold", options, name=quoted(gold.header), headers=headers)
    if survey.can_compare(core):
        yield survey.reading(core)
    possible = [profile for profile in group if causes.get(profile) not in _NO_ANNOTATOR]
    if {*core} < (numbered := siblings(possible)) < {*possible}:
        yield survey.reading(numbered)
    yield survey.reading(possible if survey.can_compare(possible) else group)


def _left_out(candidates: Candidates, group: list[Profile]) -> Suspicions:
    """The columns outside the group that may be annotators all the same."""
    survey, filled = candidates.survey, candidates.filled
    is_measured = survey.options.is_measured
    kin = {p for family in families(filled) if len({*family} & {*group}) > 1 for p in family}
    kin = {p for p in kin if p.is_numeric == group[0].is_numeric} | siblings(filled, of=group)
    for profile in (profile for profile in filled if profile not in group):
        # Ratings may have a word for "not rated" in most cells.
        has_ratings = is_measured and 0 < len(profile.numbers) > len(profile.values) - 3
        if profile in kin or has_ratings:
            yield profile, "foreign"
    labels = survey.known_labels.union(*(profile.values for profile in group))
    used = (survey.item, survey.gold and survey.gold.column)
    hidden = [c for c in survey.table.hidden if c not in used and not _is_headed_gold(c)]
    for profile in labelling(list(map(Profile, hidden)), labels):
        is_alike = profile.is_numeric if is_measured else profile.draws_on(labels)
        if profile.values and is_alike and not profile.is_long_run:
            yield profile, "hidden"


def _is_headed_gold(column: DataColumn) -> bool:
    return words.has_word(column.written, words.GOLD)


def check_hidden_gold(survey: Survey) -> None:
    table = survey.table
    if survey.gold or survey.options.gold is not None:
        return
    for column in filter(_is_headed_gold, table.hidden):
        name = quoted(column.header)
        used = offer("gold", {"gold": table.name_of(column)}, name=name)
        raise doubt(
            "hidden_gold", [used, offer("no_gold", {"gold": ""})], file=table.name, name=name
        )


def _with_unstarted(candidates: Candidates, group: list[Profile]) -> list[DataColumn]:
    """The group's columns, and the empty ones of annotators who have not started."""
    known, columns = words.NOT_A_LABEL | words.GOLD_LIKE | words.FLAG, candidates.columns
    empty = [p for p in columns if not p.values and not words.has_word(p.header, known)]
    if not group:
        return [profile.column for profile in empty]
    chosen = {*group, *siblings([*group, *empty], of=group)}
    positions = [profile.column.position for profile in chosen]
    # Among measurements, a needless empty column would leave no complete item for the ICCs.
    if candidates.survey.options.is_measured and len(chosen) > 1:
        empty = [p for p in empty if min(positions) < p.column.position < max(positions)]
    for order in (columns, columns[::-1]):
        for neighbour, profile in pairwise(order):
            if profile in empty and neighbour in chosen:
                chosen.add(profile)
    return [profile.column for profile in columns if profile in chosen]
