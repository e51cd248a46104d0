"""Judges are read as annotators are, whatever the table's shape, and then set apart."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from sheetgen.data import words
from sheetgen.data.cells import listed, quoted
from sheetgen.data.datasets.options import AnnotationOptions
from sheetgen.data.datasets.votes import Indices, by_annotator
from sheetgen.data.model import GAP, Annotations, Codes, Crowd, Judges, Panel
from sheetgen.data.options import ColumnName
from sheetgen.data.readings import doubt, offer
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.labels import MOST_RATING_CATEGORIES, find_label
from sheetgen.data.tables.table import Table
from sheetgen.errors import InputError
from sheetgen.locales import t

_EPSILON = 0.2


def check_judge_options(options: AnnotationOptions) -> None:
    if options.epsilon is not None and not 0 <= options.epsilon <= 1:
        raise InputError(t("judges.input.epsilon", given=options.epsilon))
    if options.judges and options.counts:
        raise InputError(t("judges.input.anonymous"))


def judge_columns(table: Table, options: AnnotationOptions) -> list[DataColumn]:
    """Those of a wide table. A long one has the judges' names in its cells."""
    try:
        judges = table.select(options.judges, "--judges")
    except InputError:
        return []
    if judges:
        gold = table.matches(options.gold) if options.gold and not options.gold_file else []
        annotators = table.select(options.annotators, "--annotators")
        table.check_distinct([*judges, *annotators, *gold])
    return judges


def judges_apart(data: Annotations, file: str, options: AnnotationOptions) -> Annotations:
    """The annotations as they would be without the judges, and the judges beside them."""
    wanted = data.reading.get("judges", options.judges)
    if not wanted:
        _check_no_models(data, file, options)
        if options.epsilon is not None:
            raise InputError(t("judges.input.no_judges"))
        return data
    names, items, who, codes = _given(data)
    judges = list(dict.fromkeys(_position(name, names, file) for name in wanted))
    people = [position for position in range(len(names)) if position not in judges]
    if not people:
        raise InputError(t("judges.input.no_people", file=file))
    is_human = np.isin(who, people)

    # A label that only a judge gives would change the annotators' chance agreement and ranks.
    is_kept = np.full(len(data.labels), bool(options.labels))
    is_kept[codes[is_human]] = True
    if data.gold:
        is_kept[data.gold.codes[data.gold.codes != GAP]] = True
    order = np.argsort(~is_kept, kind="stable")
    answers, n_labels = tuple(data.labels[code] for code in order), int(is_kept.sum())
    recoded = np.append(np.argsort(order), GAP).astype(np.int32)  # a GAP finds the last

    n_items, place = len(data.items.cells), np.argsort([*people, *judges])[who]
    said = np.full((n_items, len(judges)), GAP, np.int32)
    said[items[~is_human], place[~is_human] - len(people)] = recoded[codes[~is_human]]
    own, theirs = ([names[position] for position in some] for some in (people, judges))
    human = items[is_human], place[is_human], recoded[codes[is_human]]
    pooled = t("read.note.annotators", headers=listed(names))
    apart = [
        t("read.note.annotators", headers=listed(own)),
        t("judges.input.note", headers=listed(theirs)),
    ]
    notes = [" ".join(apart) if note == pooled else note for note in data.notes]
    if answers[n_labels:] and not options.is_measured:
        notes.append(t("judges.input.strays", labels=listed(answers[n_labels:])))
    epsilon = data.reading.get("epsilon", _EPSILON) if options.epsilon is None else options.epsilon
    return replace(
        data,
        labels=answers[:n_labels],
        # The test of a judge needs a column for each annotator, however sparse.
        votes=by_annotator(file, n_items, own, *human, keeps_columns=True),
        gold=data.gold and replace(data.gold, codes=recoded[data.gold.codes]),
        judges=Judges(tuple(theirs), said, answers, epsilon),
        categorical=data.categorical or n_labels <= MOST_RATING_CATEGORIES,
        notes=tuple(notes),
    )


def _check_no_models(data: Annotations, file: str, options: AnnotationOptions) -> None:
    """Among the annotators of long data or of several files. Wide data has its own test."""
    votes, is_wide = data.votes, "annotators" in data.reading
    names = votes.annotators if isinstance(votes, Panel) else getattr(votes, "workers", ())
    models = words.models_among(names)
    if models and options.judges is None and not (is_wide or data.sets):
        readings = [
            offer("judges", {"judges": models}, headers=listed(models)),
            offer("annotators", {"judges": []}, headers=listed(names)),
        ]
        raise doubt("judges", readings, file=file, headers=listed(models))


def _given(data: Annotations) -> tuple[Sequence[str], Indices, Indices, Codes]:
    """Everyone's name; and each label given, as its item, its author and its code."""
    votes = data.votes
    if isinstance(votes, Panel):
        items, who = np.nonzero(votes.codes != GAP)
        return votes.annotators, items, who, votes.codes[items, who]
    if not isinstance(votes, Crowd) or votes.worker_codes is None:
        raise InputError(t("judges.input.anonymous"))
    cells = np.nonzero(votes.codes != GAP)
    return votes.workers, cells[0], votes.worker_codes[cells], votes.codes[cells]


def _position(name: ColumnName, names: Sequence[str], file: str) -> int:
    if (position := find_label(name, names)) is None:
        fields = {"name": quoted(name), "headers": listed(names, 30)}
        raise InputError(t("judges.input.unknown", file=file, **fields))
    return position
