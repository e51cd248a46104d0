"""Small tables that between them reach every entry of the catalogue, each with its oracle."""

import random
from collections.abc import Callable
from typing import NamedTuple

import classifier_peers
import comparison_peers
import numpy as np
import peers
import resample_peers
import set_peers
import span_peers

import sheetgen

ITEMS = 24
LABELS = [1, 2, 5, 6]


class Case(NamedTuple):
    command: Callable
    columns: dict
    options: dict
    oracle: Callable  # from the columns, the options and the report, to figures by identity


def _table(headers, labels=LABELS, gaps=2, items=ITEMS):
    draw = random.Random(str(headers))
    truth = [*labels, *draw.choices(labels, k=items - len(labels))]
    return {
        h: truth if h == "gold" else [draw.choice([x] * 6 + labels + [None] * gaps) for x in truth]
        for h in headers
    }


def _scores(gold, label, seed):
    draw = random.Random(seed)
    return [round(draw.random() / 1.5 + (x == label) / 3, 1) for x in gold]


def _measurements():
    draw = random.Random(1)
    return {h: [round(5 + k + draw.gauss(0, 2), 2) for k in range(ITEMS)] for h in "abc"}


def of_annotations(columns, options, _report=None):
    votes = {header: column for header, column in columns.items() if header != "gold"}
    labels, scale = options.get("labels"), options.get("scale", "nominal")
    found = (
        peers.icc(votes) | comparison_peers.limits(columns)
        if scale in ("interval", "ratio")
        else {}
    )
    found |= comparison_peers.kendall(votes) if scale != "nominal" else {}
    if not labels:
        return found | peers.alpha(votes, sorted({x for c in votes.values() for x in c}), scale)
    weightings = [None] if scale == "nominal" else [None, "linear", "quadratic"]
    found |= peers.cohen(columns, labels, weightings) | peers.alpha(votes, labels, scale)
    found |= peers.coefficients(votes, labels) | peers.diagnosis(votes, labels)
    if "gold" not in columns:
        return found | peers.pairs(votes)
    between = {k: x for k, x in peers.pairs(votes).items() if k[0] == "percent_agreement"}
    return found | between | peers.against_gold(columns, labels)


def _of_judges(columns, options, _report):
    people, judges = ({h: columns[h] for h in options[role]} for role in ("annotators", "judges"))
    found = of_annotations(people, options) | comparison_peers.majority(people, judges, LABELS)
    return found | comparison_peers.alternative(people, judges)


def _of_crowd(columns, _options, _report):
    right = np.equal(columns["label"], columns["gold"])
    who = np.array(columns["who"])
    return {("accuracy", (name,)): right[who == name].mean() for name in set(columns["who"])}


def _of_models(columns, options, _report):
    if "class_scores" in options:
        return classifier_peers.of_class_scores(columns, options["class_scores"])
    return classifier_peers.expected(columns, **options)


def _of_methods(_columns, _options, report):
    found = resample_peers.expected(report)
    accuracies = {(f"{method}_accuracy",): x for method, x in found.items()}
    return accuracies | {(f"{method}_error_rate",): 1 - x for method, x in found.items()}


def _of_sets(columns, _options, _report):
    return set_peers.expected(columns) | set_peers.intervals(columns)


def _agreement(headers, scale):
    options = {"annotators": [h for h in headers if h != "gold"], "labels": LABELS, "scale": scale}
    return Case(sheetgen.agreement, _table(headers), options, of_annotations)


def _measured(scale):
    options = {"annotators": [*"abc"], "scale": scale}
    return Case(sheetgen.agreement, _measurements(), options, of_annotations)


def _crowd():
    table = _table(["x", "y", "z", "gold"], gaps=0)
    rows = [
        (f"i{k}", f"w{(3 * k + n) % 50}", table[header][k], table["gold"][k])
        for k in range(ITEMS)
        for n, header in enumerate("xyz")
    ]
    columns = dict(
        zip(["item", "who", "label", "gold"], map(list, zip(*rows, strict=True)), strict=True)
    )
    options = {"annotator_column": "who", "label_column": "label", "labels": LABELS}
    return Case(sheetgen.agreement, columns, options, _of_crowd)


_MODELS = _table(["gold", "a", "b"], LABELS[:3])
_SCORES = {h: _scores(_MODELS["gold"], x, h) for h, x in zip("pqr", (1, 1, 2), strict=True)}
_FOLDS = {"fold": ["f1", "f2"] * (ITEMS // 2)}
_BOTH = {"predictions": ["a", "b"], "scores": ["p", "q"], "positive": 1, "threshold": 0.5}
_FEATURES = {f"x{h}": column for h, column in _measurements().items()}

_SPANS = span_peers.drawn(0, ["a", "b", "c", "gold"], documents=3)

CASES = {
    "nominal": _agreement(["a", "b", "c", "gold"], "nominal"),
    "ordinal": _agreement([*"ab"], "ordinal"),
    "interval": _agreement([*"abc"], "interval"),
    "ratio": _agreement([*"abd"], "ratio"),
    "measured": _measured("interval"),
    "measured ratios": _measured("ratio"),
    "crowd": _crowd(),
    "judges": Case(
        sheetgen.agreement,
        _table([*"abcjk"], gaps=1, items=44),
        {"annotators": [*"abc"], "judges": [*"jk"], "labels": LABELS},
        _of_judges,
    ),
    "models": Case(
        sheetgen.classifier,
        _MODELS | {h: _SCORES[h] for h in "pq"} | _FOLDS,
        _BOTH | {"fold": "fold", "labels": LABELS[:3]},
        _of_models,
    ),
    "classes": Case(
        sheetgen.classifier,
        {"gold": _MODELS["gold"], "p": _SCORES["p"], "r": _SCORES["r"]},
        {"class_scores": {1: "p", 2: "r"}, "labels": LABELS[:3]},
        _of_models,
    ),
    "methods": Case(
        sheetgen.resample,
        _FEATURES | {"gold": ["low"] * 10 + ["high"] * (ITEMS - 10)} | _FOLDS,
        {"features": [*_FEATURES], "fold": "fold", "draws": 2},
        _of_methods,
    ),
    "sets": Case(
        sheetgen.agreement,
        set_peers.drawn(0, [*"abc", "gold"], gaps=0),
        {"annotators": [*"abc"], "labels": set_peers.LABELS},
        _of_sets,
    ),
    "spans": Case(
        sheetgen.spans, span_peers.as_prodigy(_SPANS), {}, lambda *_: span_peers.expected(_SPANS)
    ),
}
