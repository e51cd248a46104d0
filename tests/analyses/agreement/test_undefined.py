"""What has no answer says so and why: never an error value, never 0."""

import re

import pytest
from books import assert_live, stored

import sheetgen

_ = None
CASES = {
    "one category": (
        {"a": ["M"] * 3, "b": ["M"] * 3},
        {"labels": ["M", "B"]},
        [
            ("fleiss_kappa",),
            ("cohen_kappa", ["a", "b"]),
            ("krippendorff_alpha",),
            ("conger_kappa",),
        ],
        "only one category is used",
    ),
    "one category, whose share 49 × (1 / 49) is a hair under 1": (
        {"item": [*"uvw"]} | {f"a{k}": ["M"] * 3 for k in range(49)},
        {"labels": ["M", "B"], "annotators": [f"a{k}" for k in range(49)], "only": "fleiss"},
        [("fleiss_kappa",)],
        "only one category is used",
    ),
    "one declared label": (
        {"a": ["M"] * 3, "b": ["M"] * 3},
        {},
        [("gwet_ac1",), ("brennan_prediger",), ("brennan_prediger_low",)],
        "only one category is used",
    ),
    "no shared item": (
        {"a": ["M", "B", _, _], "b": [_, _, "M", "B"]},
        {},
        [
            ("cohen_kappa", ["a", "b"]),
            ("mean_agreement", ["a", "b"]),
            ("cohen_kappa_se", ["a", "b"]),
        ],
        "no shared item",
    ),
    "no item with two labels": (
        {"a": ["M", "B", _], "b": [_, _, "M"], "c": [_, _, _]},
        {},
        [("percent_agreement",), ("fleiss_kappa",), ("gwet_ac1",), ("fleiss_kappa_without", "c")],
        "no item has two labels",
    ),
    "an empty column": (
        {"a": ["M", "B"], "b": [_, _], "gold": ["M", "B"]},
        {},
        [("accuracy", "b"), ("recall", "b", "M"), ("macro_f1", "b")],
        "no shared item",
    ),
    "a label never used": (
        {"a": ["M", "B"], "gold": ["M", "B"]},
        {"labels": ["M", "B", "N"]},
        [("precision", "a", "N"), ("recall", "a", "N"), ("f1", "a", "N")],
        "neither column uses this label",
    ),
    "one item": (
        {"a": ["M"], "b": ["B"]},
        {},
        [("fleiss_kappa_se",)],
        "one item gives no interval",
    ),
    "equal ratings": (
        {"a": [0.1] * 3, "b": [0.1] * 3, "c": [0.1] * 3},
        {"scale": "interval"},
        [("icc1",), ("icc2k",), ("icc3_low",)],
        "the items do not differ enough",
    ),
    "only the annotators differ": (
        {"a": [0.1] * 3, "b": [0.2] * 3, "c": [0.3] * 3},
        {"scale": "interval", "labels": [0.1, 0.2, 0.3]},
        [("icc3",), ("icc1k",)],
        "the items do not differ enough",
    ),
    "no complete item": (
        {"a": [1, 2, _], "b": [_, 2, 3], "c": [1, _, 3]},
        {"scale": "ratio"},
        [("icc3",), ("icc2_high",), ("kendall_w",)],
        "fewer than two items are rated by everyone",
    ),
}


@pytest.fixture(scope="module")
def reports(build):
    return {name: build(columns, **options) for name, (columns, options, *_) in CASES.items()}


@pytest.mark.parametrize("case", CASES)
def test_the_reason_is_given(reports, case):
    report, (*_, identities, reason) = reports[case], CASES[case]
    cells, checked = stored(report.output), sheetgen.check(report.output)
    for identity in identities:
        figure = report.figure(*identity)
        assert (figure.value, figure.reason, cells[figure.cell]) == (None, reason, "undefined")
        # `check` can only know the reason from a cell that shows it.
        assert checked.figure(*identity).reason == reason
    assert checked.faults == ()


@pytest.mark.thorough
def test_libreoffice_shows_the_same(reports, libreoffice):
    assert_live([report.output for report in reports.values()], libreoffice)


def test_f1_is_0_where_only_precision_is_undefined(build):
    report = build({"a": ["M", "M"], "gold": ["M", "B"]})
    scores = [report.figure(name, "a", "B").value for name in ("precision", "recall", "f1")]
    assert scores == [None, 0, 0]


def test_perfect_ratings_have_correlations_and_bounds_of_1(build):
    report = build({"a": [0.1, 0.7, 0.3], "b": [0.1, 0.7, 0.3]}, scale="interval")
    found = [f.value for f in report.figures if re.fullmatch(r"icc\dk?(_low|_high)?", f.name)]
    assert found == pytest.approx([1] * 18)
