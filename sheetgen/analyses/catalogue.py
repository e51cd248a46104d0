"""Every analysis, declared once. This loads no numpy, so `--help` can read it.

An entry's `key` is a module of its workbook's folder, whose `contribute(study)` gives its sheets.
The module is loaded only when the entry is chosen. Entries stand in the order of their sheets.
"""

from collections.abc import Collection, Mapping, Sequence, Set
from typing import Literal, TypeVar

from msgspec import Struct, field

Fact = Literal[
    "items",  # a row for each item
    "table",  # a matrix of counts, and no rows
    "cells",  # a cell for each label given
    "labels",  # categories, as opposed to measurements
    "ordered",  # any scale but nominal
    "several",  # not one annotator alone
    "ratings",  # numbers, on an interval or ratio scale
    "panel",  # a column for each annotator
    "judges",
    "workers",  # a crowd that says who gave each label
    "few_sets",  # of labels: each can be compared with every other
    "tokens",  # spans, in a text that is cut into tokens
    "gold",
    "each_with_gold",  # a table for each annotator against the gold
    "pooled",  # or else one table for all of them
    "matrices",  # predicted labels, or their counts
    "positive",  # one class is the positive one
    "scores",
    "models",  # two or more of a kind, on the same items
    "curves",  # two or more models that give scores
    "folds",
]


class Metric(Struct, frozen=True):
    """A kind of figure. Its guards stand with its mathematics, and its title under `terms`."""

    name: str
    form: Literal["decimal", "percent", "count", "probability", "general"] = "decimal"
    also: Sequence[str] = ()  # the endings of the figures that come with it
    headline: bool = False  # printed by the command, and shown on the Summary
    coefficient: bool = False  # a row of the table for a paper
    by_fold: bool = False  # has its mean and spread over the folds
    of_gold: bool = False  # its `of` includes the gold
    printed_up_to: int | None = None  # with more such figures, the command prints none
    stands_in_for: str | None = None  # a headline only where that figure has no value


class Analysis(Struct, frozen=True):
    key: str
    needs: Set[Fact]
    metrics: Sequence[Metric] = ()
    part: str | None = None  # its name for `--only`; None is always built
    # Other parts whose cells it reads: always (None), or where a fact holds.
    builds_on: Mapping[str, Fact | None] = field(default_factory=dict)


Catalogue = Sequence[Analysis]
_Figure = TypeVar("_Figure")

_BOUNDS = ("_low", "_high")
_ERRORS = ("_n", "_se", *_BOUNDS)
_OF_COMPLETE = ("_n", "_total")  # how many items are complete, of how many


def _coefficient(name: str, *, headline: bool = False, also: Sequence[str] = _ERRORS) -> Metric:
    return Metric(name, also=also, headline=headline, coefficient=True)


def _scores(*, of_models: bool) -> list[Metric]:
    bounds = _BOUNDS if of_models else ()
    return [
        Metric("precision", also=bounds),
        Metric("recall", also=bounds),
        Metric("f1"),
        Metric("support", "count"),
        Metric("macro_precision", by_fold=of_models),
        Metric("macro_recall", by_fold=of_models),
        Metric("macro_f1", headline=of_models, by_fold=of_models),
        *(Metric(f"weighted_{score}") for score in ("precision", "recall", "f1")),
    ]


_ACCURACY = Metric("accuracy", "percent", headline=True)
_OBSERVED = Metric("percent_agreement", "percent", _ERRORS, headline=True, coefficient=True)
_FLEISS = _coefficient("fleiss_kappa", headline=True)
_COHEN = _coefficient("cohen_kappa", headline=True)
_ALPHA = _coefficient("krippendorff_alpha", headline=True)
_OTHER_KAPPAS = ("conger_kappa", "brennan_prediger", "gwet_ac1")
_COEFFICIENTS = [
    *(_OBSERVED, _FLEISS, _COHEN, _ALPHA, Metric("confidence_level", "percent")),
    *map(_coefficient, [*_OTHER_KAPPAS, "cohen_kappa_linear", "cohen_kappa_quadratic"]),
]
_OF_AN_ICC = (*_OF_COMPLETE, *_BOUNDS)
_CORRELATIONS = [
    Metric("icc1", also=_OF_AN_ICC, headline=True, coefficient=True, stands_in_for="icc2"),
    *(
        _coefficient(f"icc{model}", headline=model == "2", also=_OF_AN_ICC)
        for model in ("2", "3", "1k", "2k", "3k")
    ),
    Metric("sem", headline=True),
]
_LIMITS = [
    Metric("bias", also=(*_OF_COMPLETE, *_BOUNDS), headline=True, printed_up_to=3),
    Metric("bias_p", "probability", headline=True, printed_up_to=3),
    *(
        Metric(f"{side}_limit", also=_BOUNDS, headline=True, printed_up_to=3)
        for side in ("lower", "upper")
    ),
]
_OF_JUDGES = [
    Metric("majority_accuracy", "percent", ("_n",), headline=True),
    Metric("majority_kappa"),
    Metric("departure_rate", "percent"),
    Metric("advantage_probability", "percent", headline=True),
    Metric("winning_rate", "percent", headline=True),
    Metric("alternative_p", "probability"),
]

AGREEMENT: Catalogue = (
    Analysis("workers", {"workers"}, [_ACCURACY]),
    Analysis("judges", {"judges"}, _OF_JUDGES),
    Analysis(
        "flags", {"cells", "labels"}, [_ACCURACY, Metric("mean_agreement", "percent")], "flags"
    ),
    Analysis(
        "contingency",
        {"items", "labels"},
        [_ACCURACY, Metric("error_rate", "percent"), _OBSERVED],
        "contingency",
        {"fleiss": "pooled"},
    ),
    Analysis("crosstab", {"table"}, [_OBSERVED]),
    Analysis(
        "scores", {"gold", "labels"}, _scores(of_models=False), "scores", {"contingency": None}
    ),
    Analysis(
        "fleiss",
        {"items", "labels"},
        [_OBSERVED, _FLEISS, Metric("unanimous_agreement", "percent")],
        "fleiss",
        {"contingency": "each_with_gold"},
    ),
    Analysis("two_raters", {"table"}, [_FLEISS], "fleiss"),
    Analysis(
        "cohen",
        {"labels"},
        [_COHEN, _OBSERVED],
        "cohen",
        {"contingency": None, "coefficients": "ordered"},
    ),
    Analysis("coefficients", set(), _COEFFICIENTS, "coefficients", {"fleiss": None, "cohen": None}),
    Analysis("alpha", {"several"}, [_ALPHA], "coefficients"),
    Analysis("icc", {"several", "ratings"}, _CORRELATIONS, "coefficients"),
    Analysis(
        "kendall",
        {"several", "panel", "ordered"},
        [Metric("kendall_w", also=_OF_COMPLETE, headline=True)],
        "coefficients",
    ),
    Analysis("limits", {"panel", "ratings"}, _LIMITS, "coefficients"),
    Analysis("methods", {"several"}, (), "coefficients"),
    Analysis(
        "diagnosis",
        {"several", "labels"},
        [_FLEISS, Metric("fleiss_kappa_without")],
        "coefficients",
    ),
    Analysis(
        "disagreements", {"items", "several", "labels"}, (), "disagreements", {"fleiss": None}
    ),
)

KAPPAS = ("fleiss_kappa", "cohen_kappa", "conger_kappa")
_ALPHAS = ("krippendorff_alpha", "alpha_masi")
_ROW = {
    "n": [f"{name}_n" for name in (*_ALPHAS, "exact_agreement")],
    "observed": ["percent_agreement", "exact_agreement"],
    "alpha": _ALPHAS,
    **{bound: [f"{name}_{bound}" for name in _ALPHAS] for bound in ("low", "high")},
    **{kappa: [kappa] for kappa in KAPPAS},
}

SETS: Catalogue = (
    Analysis(
        "whole",
        {"several"},
        [
            Metric("exact_agreement", "percent", _ERRORS, headline=True, coefficient=True),
            *(_coefficient(f"alpha_{name}", headline=True) for name in ("jaccard", "masi")),
            Metric("confidence_level", "percent"),
        ],
    ),
    Analysis("presence", {"several"}, [Metric("fleiss_kappa"), Metric("krippendorff_alpha")]),
    Analysis(
        "scores",
        {"gold"},
        [
            _ACCURACY,
            *_scores(of_models=False),
            *(Metric(f"micro_{x}", headline=x == "f1") for x in ("precision", "recall", "f1")),
        ],
    ),
    Analysis("overlap", {"several", "few_sets"}),
    Analysis("disagreements", {"several"}),
)

_SPAN_F1 = [Metric("span_f1", headline=True), Metric("lenient_f1", headline=True)]
_AGAINST_GOLD = [
    Metric(f"{match}_{score}", headline=match == "span")
    for match in ("span", "lenient")
    for score in ("precision", "recall")
]

SPANS: Catalogue = (
    Analysis("disagreements", set()),
    Analysis("gold", {"gold"}, [*_AGAINST_GOLD, *_SPAN_F1]),
    Analysis("pairs", {"several"}, _SPAN_F1),
    Analysis("confusions", set()),
    Analysis("tokens", {"tokens"}, [Metric("token_kappa", headline=True)]),
)

_OF_A_MATRIX = [
    Metric("accuracy", "percent", _BOUNDS, headline=True, by_fold=True),
    Metric("error_rate", "percent", _BOUNDS),
    Metric("baseline_accuracy", "percent", headline=True),
    Metric("balanced_accuracy", "percent", headline=True, by_fold=True),
    Metric("cohen_kappa", headline=True, by_fold=True, of_gold=True),
    Metric("mcc", headline=True, by_fold=True),
]
_RATES = [
    Metric("sensitivity", "percent", _BOUNDS, headline=True, by_fold=True),
    Metric("specificity", "percent", _BOUNDS, headline=True, by_fold=True),
    Metric("ppv", "percent", _BOUNDS, by_fold=True),
    Metric("npv", "percent", _BOUNDS, by_fold=True),
]
_OF_A_CURVE = [
    Metric("auc", also=("_se", *_BOUNDS), headline=True, by_fold=True),
    Metric("macro_auc", headline=True),
    Metric("average_precision", headline=True, by_fold=True),
    *map(Metric, ("macro_average_precision", "best_youden", "best_f1")),
    *(Metric(f"{merit}_threshold", "general") for merit in ("youden", "f1")),
    *map(Metric, ("precision", "recall", "f1")),
]
_OF_TWO_CURVES = [
    Metric("auc_difference", also=(*_OF_COMPLETE, "_se", *_BOUNDS), headline=True),
    Metric("delong_p", "probability", headline=True),
]

CLASSIFIER: Catalogue = (
    Analysis("confusion", {"matrices"}, _OF_A_MATRIX),
    Analysis("classes", {"matrices"}, _scores(of_models=True)),
    Analysis("two_classes", {"matrices", "positive"}, _RATES),
    Analysis("roc", {"scores"}, [*_OF_A_CURVE, *_OF_A_MATRIX, *_RATES]),
    Analysis("delong", {"curves"}, _OF_TWO_CURVES),
    Analysis(
        "mcnemar", {"models"}, [Metric("mcnemar_p", "probability", _OF_COMPLETE, headline=True)]
    ),
    Analysis("folds", {"folds"}),  # the figures of the others again, and their spread
)

_OF_EACH_METHOD = [
    Metric(f"{method}_{figure}", "percent", headline=figure == "accuracy")
    for method in ("training", "holdout", "cv", "loo", "bootstrap")
    for figure in ("accuracy", "error_rate")
]

RESAMPLE: Catalogue = (Analysis("methods", set(), _OF_EACH_METHOD),)

EVERYTHING: Catalogue = (*AGREEMENT, *SETS, *CLASSIFIER, *RESAMPLE, *SPANS)
PARTS = tuple(dict.fromkeys(analysis.part for analysis in AGREEMENT if analysis.part))


def metrics(catalogue: Catalogue) -> dict[str, Metric]:
    """By name. The first entry to declare one has its way."""
    found: dict[str, Metric] = {}
    for metric in (metric for analysis in catalogue for metric in analysis.metrics):
        found.setdefault(metric.name, metric)
    return found


def of_a_variable(catalogue: Catalogue, *, brief: bool = False, pairs: bool = True) -> Catalogue:
    """What a variable of a codebook gets. A `brief` one has no details, but perhaps its `pairs`."""
    left_out = {"workers", "flags", "methods", "disagreements"}
    if brief:
        left_out |= {"diagnosis", "kendall", *(() if pairs else ("contingency", "cohen", "limits"))}
    return [analysis for analysis in catalogue if analysis.key not in left_out]


def variable_row(figures: Mapping[str, _Figure]) -> dict[str, _Figure]:
    """Of a variable's figures by name, those of its row in a codebook's table, by column."""
    row = {key: figures[name] for key, names in _ROW.items() for name in names if name in figures}
    if "cohen_kappa" in row:  # which Conger's extends to more than two annotators
        row.pop("conger_kappa", None)
    return row


def headlines(catalogue: Catalogue) -> dict[str, Metric]:
    return {m.name: m for analysis in catalogue for m in analysis.metrics if m.headline}


def choose(catalogue: Catalogue, facts: Set[Fact], parts: Collection[str] = PARTS) -> Catalogue:
    """The entries that the data allows among `parts`, with those that they build on."""
    usable = [analysis for analysis in catalogue if analysis.needs <= facts]
    chosen = [analysis for analysis in usable if analysis.part in (None, *parts)]
    read = {p for a in chosen for p, when in a.builds_on.items() if when is None or when in facts}
    return chosen if read <= {*parts} else choose(catalogue, facts, {*parts, *read})
