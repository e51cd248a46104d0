"""Tables whose figures are in print, or can be checked by hand."""

from pathlib import Path

import pytest
from books import assert_live, edited, formula, recomputed, stored
from pytest import approx

SAMPLES = Path(__file__).parents[3] / "samples"


@pytest.fixture(scope="module")
def negation(build):
    return build(SAMPLES / "negation.csv", labels=["M", "B", "A", "N"])


def test_the_lab_table(negation):
    cells = recomputed(negation.output)
    table = [[cells[f"Contingency!{column}{row}"] for column in "BCDEF"] for row in range(8, 13)]
    assert table == [
        [10, 0, 1, 0, 11],
        [1, 3, 1, 0, 5],
        [2, 0, 3, 1, 6],
        [1, 0, 0, 2, 3],
        [14, 3, 5, 3, 25],
    ]


@pytest.mark.parametrize(
    ("identity", "expected"),
    [
        (("accuracy", "ann1"), 18 / 25),
        (("precision", "ann1", "M"), 10 / 11),
        (("recall", "ann1", "M"), 10 / 14),
        (("f1", "ann1", "A"), 6 / 11),
        # By chance: (11×14 + 5×3 + 6×5 + 3×3) / 25², and (25² + 8² + 11² + 6²) / 50².
        (("cohen_kappa", ["ann1", "gold"]), (450 - 208) / (625 - 208)),
        (("fleiss_kappa", ["ann1", "gold"]), (1800 - 846) / (2500 - 846)),
    ],
)
def test_the_lab_figures(negation, identity, expected):
    figure = negation.figure(*identity)
    assert formula(negation.output, figure.cell)
    found = (
        figure.value,
        stored(negation.output)[figure.cell],
        recomputed(negation.output)[figure.cell],
    )
    assert found == approx([expected] * 3)


def test_formulas_are_those_that_a_teacher_would_write(negation):
    written = {
        "Data!E8": '=IF(OR(B8="",$D8=""),"",IF(B8=$D8,1,0))',
        "Contingency!B8": "=COUNTIFS(Data!$B$8:$B$57,$A8,Data!$D$8:$D$57,B$7)",
        "Contingency!B14": "=SUM(B8,C9,D10,E11)",
        "'Fleiss items'!B7": "=COUNTIF(Data!$B8:$C8,B$6)",
    }
    assert {cell: formula(negation.output, cell) for cell in written} == written


@pytest.mark.thorough
def test_libreoffice_follows_an_edit(build, libreoffice, negation, tmp_path):
    others = [build(path, lang="fr").output for path in SAMPLES.glob("[ns]e[gn]*.csv")]
    assert len(others) == 2
    assert_live([negation.output, *others], libreoffice)
    # The first item, on which ann1 was wrong, loses its label.
    cells = recomputed(edited(negation, {"ann1": {0: None}}, tmp_path / "e.xlsx"), libreoffice)
    assert cells[negation.figure("accuracy", "ann1").cell] == approx(18 / 24)


_ = None
KRIPPENDORFF_2011 = {
    "A": [1, 2, 3, 3, 2, 1, 4, 1, 2, _, _, _],
    "B": [1, 2, 3, 3, 2, 2, 4, 1, 2, 5, _, 3],
    "C": [_, 3, 3, 3, 2, 3, 4, 2, 2, 5, 1, _],
    "D": [1, 2, 3, 3, 2, 4, 4, 1, 2, 5, 1, _],
}


@pytest.mark.parametrize(
    ("scale", "alpha"),
    [("nominal", 0.743), ("ordinal", 0.815), ("interval", 0.849), ("ratio", 0.797)],
)
def test_krippendorff_2011(build, scale, alpha):
    report = build(KRIPPENDORFF_2011, scale=scale)
    assert report.figure("krippendorff_alpha").value == approx(alpha, abs=5e-4)
    assert report.figure("krippendorff_alpha_n").value == 11


def test_shrout_and_fleiss_1979(build):
    rows = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]
    report = build(dict(zip("abcd", zip(*rows, strict=True), strict=True)), scale="interval")
    printed = {
        "icc1": 0.17,
        "icc2": 0.29,
        "icc3": 0.71,
        "icc1k": 0.44,
        "icc2k": 0.62,
        "icc3k": 0.91,
    }
    assert {name: round(report.figure(name).value, 2) for name in printed} == printed


def test_a_half_labelled_once_leaves_perfect_agreement_certain(build):
    report = build({"a": [*"xyxyxxxx"], "b": [*"xyxy", _, _, _, _]})
    for name in ("fleiss_kappa", "conger_kappa", "gwet_ac1", "brennan_prediger"):
        found = [report.figure(name + end).value for end in ("", "_n", "_se")]
        assert found == approx([1, 4, 0])
