"""Every step that a lab may list. Topics stand in the order of their sheets."""

from collections.abc import Collection, Sequence
from functools import partial

from sheetgen.analyses.teaching import (
    alpha,
    flags,
    fleiss,
    kappas,
    resampling,
    roc,
    tables,
    two_classes,
)
from sheetgen.analyses.teaching.lesson import Need, Page, Topic

Topics = Sequence[Topic]


def _on_the_data(_lesson: object) -> Sequence[Page]:
    """Labelling is done on the pages that a lesson opens with."""
    return ()


def _of_tables(need: Need) -> Topics:
    return (
        Topic("tables", tables.tables_pages, {"tables": 4, "totals": 1, "accuracy": 2}, {need}),
        Topic(
            "scores", tables.scores_pages, {"tallies": 2, "scores": 6}, {need, "gold"}, ["tables"]
        ),
        Topic("kappa", kappas.two_rater_fleiss_pages, {"kappa": 2}, {need}, ["tables"]),
        Topic(
            "cohen",
            kappas.cohen_pages,
            {"cohen_shares": 2, "cohen_chance": 1, "cohen": 2},
            {need},
            ["tables"],
        ),
        Topic(
            "weighted",
            kappas.weighted_pages,
            {"weights": 1, "weighted_chance": 2, "weighted": 2},
            {need, "ordered"},
            ["cohen"],
        ),
    )


AGREEMENT: Topics = (
    Topic("annotation", _on_the_data, {"annotation": 0}, {"excerpts"}),
    Topic("matches", _on_the_data, {"matches": 2}, {"excerpts", "secret"}),
    Topic("adjudication", _on_the_data, {"adjudication": 0}, {"excerpts"}),
    Topic("flags", flags.pages, {"flags": 3, "means": 2}, {"pairs"}),
    *_of_tables("pairs"),
    Topic("counts", fleiss.counts_pages, {"counts": 2}, {"several"}),
    Topic(
        "fleiss",
        fleiss.pages,
        {"item_agreement": 2, "fleiss_shares": 1, "fleiss": 3},
        {"several"},
        ["counts"],
    ),
    Topic(
        "alpha",
        alpha.pages,
        {"coincidences": 4, "distances": 3, "alpha": 4},
        {"several"},
        ["counts"],
    ),
)

CLASSIFIER: Topics = (
    *_of_tables("predictions"),
    Topic(
        "two_classes",
        two_classes.pages,
        {"cells": 2, "two_classes": 4, "mcc": 2},
        {"predictions", "positive"},
        ["tables"],
    ),
    Topic("roc", roc.pages, {"sweep": 3, "rates": 2, "auc": 3}, {"scores", "positive"}),
)

RESAMPLING: Topics = (
    Topic(
        "holdout",
        resampling.holdout_pages,
        {"means": 3, "distances": 3, "predictions": 3, "holdout": 3},
    ),
    Topic("cv", partial(resampling.scoring_pages, "cv"), {"cv": 3}),
    Topic("loo", partial(resampling.scoring_pages, "loo"), {"loo": 2}),
    Topic("bootstrap", partial(resampling.scoring_pages, "bootstrap"), {"bootstrap": 3}),
)


def topics_for(catalogue: Topics, steps: Collection[str]) -> Topics:
    """Those that hold `steps`, with those that they build on."""
    keys: set[str] = set()
    for topic in reversed(catalogue):
        if topic.key in keys or not topic.steps.keys().isdisjoint(steps):
            keys |= {topic.key, *topic.builds_on}
    return [topic for topic in catalogue if topic.key in keys]
