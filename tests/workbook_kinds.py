"""A small workbook of each kind, and of each shape that many items would give it."""

import random

import pytest
from msgspec.structs import replace
from span_peers import as_prodigy, drawn

import sheetgen
from sheetgen.analyses import size
from sheetgen.statistics import judges

ROWS = 12
LARGE = {"copied_labels": 1, "live_rows": 1, "exact_labels": 1, "twins": 0, "searched_workers": 0}


def columns(names, values, gaps=0.1):
    """Each value is there, so that any may be typed."""
    found = {}
    for name in names.split():
        draw = random.Random(name)
        more = (None if draw.random() < gaps else draw.choice(values) for _ in range(ROWS))
        found[name] = draw.sample([*values, *more][:ROWS], ROWS)
    return found


WORDS, AWKWARD, NUMBERS = ["x", "y", "z"], ["?", "<5", "a*"], [1, 2, 3, 5, 8]
SETS = ["x", "x; y", "z; x", "y", "[]"]
MEASURES = [n * 1.25 + 1 for n in range(ROWS)]
FOLDS = columns("fold", [1, 2], 0)
TWO = columns("gold", ["n", "p"], 0)
CROWD = {
    "item": [n // 2 for n in range(60)],
    "annotator": [f"w{n % 40}" for n in range(60)],
    "label": random.Random(0).choices(WORDS, k=60),
    "gold": [WORDS[n // 2 % 3] for n in range(60)],
}
COUNTS = {"x": [3, 0, 1, 2] * 3, "y": [1, 4, 0, 1] * 3, "z": [0, 0, 3, 1] * 3}
ITEMS = {"item": [f"item {n}" for n in range(ROWS)]}
ABC = {"annotators": "a,b,c"}
KINDS = {
    "gold": ("agreement", columns("a b c gold", WORDS), {"spare_rows": 2}),
    "no gold": ("agreement", columns("a b c", WORDS), {}),
    "coded": ("agreement", columns("a b gold", AWKWARD), {}),
    "many coded": ("agreement", columns("a b c d e f g", AWKWARD), {"only": "flags"}),
    "twins": (
        "agreement",
        columns("a b c d e f g", ["x", "X"]),
        {"only": "flags", "labels": "x,X"},
    ),
    "fleiss alone": ("agreement", columns("a b c", WORDS), {"only": "fleiss", "spare_rows": 2}),
    "tables alone": ("agreement", columns("a b gold", WORDS), {"only": "flags,contingency,scores"}),
    "ordinal": ("agreement", columns("a b c", NUMBERS), {"scale": "ordinal", **ABC}),
    "ratio": ("agreement", columns("a b c", NUMBERS, 0), {"scale": "ratio", **ABC}),
    "interval": (
        "agreement",
        {name: [x + k / 8 for x in columns(name, MEASURES)[name]] for k, name in enumerate("abc")},
        {"scale": "interval", **ABC},
    ),
    "judges": (
        "agreement",
        columns("a b c j k", WORDS),
        {"judges": "j,k", "only": "fleiss", **ABC},
    ),
    "coded judges": (
        "agreement",
        columns("a b c j", AWKWARD),
        {"judges": "j", "only": "flags", **ABC},
    ),
    "judged marks": (
        "agreement",
        columns("a b c j", NUMBERS),
        {"judges": "j", "scale": "interval", "only": "flags", **ABC},
    ),
    "instruments": (
        "agreement",
        {name: [x + k / 8 for x in columns(name, MEASURES)[name]] for k, name in enumerate("ab")},
        {"annotators": "a,b", "scale": "interval"},
    ),
    "own raters": (
        "agreement",
        {
            name: [None if n % 3 == k else x for n, x in enumerate(columns(name, NUMBERS, 0)[name])]
            for k, name in enumerate("abc")
        },
        {"scale": "interval", "only": "coefficients", **ABC},
    ),
    "sets": ("agreement", columns("a b gold", SETS), {"multi_label": ";", "annotators": "a,b"}),
    "codebook": (
        "agreement",
        columns("p_a p_b", WORDS) | columns("q_a q_b", AWKWARD) | columns("r_a r_b", NUMBERS),
        {"variable": ["p", "q", "r:ordinal"]},
    ),
    "counts": ("agreement", COUNTS, {"counts": "x,y,z"}),
    "crowd": ("agreement", CROWD, {"label_column": "label", "annotator_column": "annotator"}),
    "predictions": (
        "classifier",
        columns("gold a b", WORDS, 0) | FOLDS,
        {"predictions": "a,b", "fold": "fold", "positive": "x"},
    ),
    "one model": ("classifier", columns("gold a", WORDS, 0), {"predictions": "a"}),
    "scores": (
        "classifier",
        TWO | columns("a b", NUMBERS, 0) | FOLDS,
        {"scores": "a,b", "positive": "p", "fold": "fold"},
    ),
    "skipped scores": (
        "classifier",
        TWO | columns("a b", NUMBERS, 0.4),
        {"scores": "a,b", "positive": "p"},
    ),
    "numbered classes": (
        "classifier",
        columns("gold", [0, 1], 0) | columns("a b", NUMBERS, 0),
        {"scores": "a,b", "positive": "1"},
    ),
    "one score": ("classifier", TWO | columns("a", NUMBERS, 0), {"scores": "a", "positive": "p"}),
    "coded scores": (
        "classifier",
        columns("gold", ["?", "<5"], 0) | columns("a b", NUMBERS, 0),
        {"scores": "a,b", "positive": "?"},
    ),
    "class scores": (
        "classifier",
        columns("gold", AWKWARD, 0) | columns("a b c", MEASURES),
        {"class_scores": dict(zip(AWKWARD, "abc", strict=True))},
    ),
    "matrix": (
        "classifier",
        {"prediction \\ gold": WORDS, "x": [5, 1, 2], "y": [0, 7, 3], "z": [4, 1, 9]},
        {"matrix": True},
    ),
    "two raters": (
        "agreement",
        {"rater": WORDS, "x": [5, 1, 2], "y": [0, 7, 3], "z": [4, 1, 9]},
        {"matrix": True, "scale": "ordinal", "labels": WORDS},
    ),
    "groups": (
        "resample",
        TWO | columns("a b", MEASURES) | columns("patient", [*"uvwxyz"], 0),
        {"features": "a,b", "group": "patient", "folds": 2, "draws": 2},
    ),
    "spans": ("spans", as_prodigy(drawn(0, ["a", "b", "gold"], documents=2, absent=0.4)), {}),
    "coded spans": ("spans", as_prodigy(drawn(1, "ab", AWKWARD, 1, nested=True)), {}),
    "resample": (
        "resample",
        TWO | columns("a b", MEASURES),
        {"features": "a,b", "folds": 2, "draws": 2},
    ),
}
BOOKS = [
    *KINDS,
    *(
        f"{kind}, large"
        for kind in (
            "gold",
            "coded",
            "interval",
            "scores",
            "numbered classes",
            "one score",
            "coded scores",
            "skipped scores",
            "resample",
            "sets",
            "spans",
            "judged marks",
            "crowd",
        )
    ),
]


def build(name, path):
    """`name` is one of BOOKS."""
    kind, _, large = name.partition(", ")
    builder, data, options = KINDS[kind]
    data = data if kind in ("crowd", "matrix", "two raters") or builder == "spans" else ITEMS | data
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(size, "LIMITS", replace(size.LIMITS, **LARGE if large else {}))
        if "judges" in options:  # or no annotator of so few items would be tested
            patch.setattr(judges, "FEWEST_ITEMS", 3)
        return getattr(sheetgen, builder)(data, output=path, **options)
