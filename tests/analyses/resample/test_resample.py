"""The workbook's figures, against scikit-learn and against fractions worked by hand."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from books import assert_live, assert_portable, edited, recomputed, recomputed_with, stored
from editing import edit_all, insert_row, sort_descending
from hypothesis import given, settings
from hypothesis import strategies as st
from resample_peers import exactly, expected, inputs_of, scikit_learn

import sheetgen
from sheetgen.live.references import Area

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")

SAMPLE = Path(__file__).parents[3] / "samples" / "vowels.csv"
METHODS = ("training", "holdout", "cv", "loo", "bootstrap")
AWKWARD = ["?", "<5", "a*", "=1+1", "TRUE", "–", "1/2", 'say "x"']
CLASSES = [["a", "B", "é", "N/A"], [0, 1, 2, 10], [0.5, 1.5, -1, 3], AWKWARD[:4], AWKWARD[4:]]
FOLDS = [[1, 2, 3], [0, 7, 12], ["Fold01", "Fold02", "Fold10"], ["*", "1/2", "b"]]


def accuracies(report, cells=None):
    figures = {method: report.figure(f"{method}_accuracy") for method in METHODS}
    values = {key: f.value if cells is None else cells[f.cell] for key, f in figures.items()}
    return {key: None if isinstance(value, str) else value for key, value in values.items()}


def random_table(seed, classes, folds, size=14, features=2, scale=1.0, gaps=0.1):
    chance = np.random.default_rng(seed)
    codes = [0, 1, *chance.integers(len(classes), size=size - 2)]
    table = {
        f"x{k}": [
            float(f"{value:.12g}") for value in (chance.normal(size=size) + codes) * scale * (k + 1)
        ]
        for k in range(features)
    }
    table["gold"] = [classes[code] for code in codes]
    table["fold"] = [folds[k] for k in (0, 1, *chance.integers(len(folds), size=size - 2))]
    for cells in table.values():
        for row in np.flatnonzero(chance.random(size - 2) < gaps):
            cells[row + 2] = None
    return table


tables = st.builds(
    random_table,
    st.integers(0, 10**6),
    st.sampled_from(CLASSES),
    st.sampled_from(FOLDS),
    size=st.integers(4, 16),
    features=st.integers(1, 4),
    scale=st.sampled_from([1, 1e-14, 1e9]),
    gaps=st.sampled_from([0, 0.1]),
)


@pytest.mark.thorough
@settings(max_examples=20)
@given(tables, st.booleans(), st.integers(0, 99))
def test_random_tables_agree_with_scikit_learn_before_and_after_edits(build, table, stratify, seed):
    report = build(table, fold="fold", stratify=stratify, seed=seed, decimal=".")
    assert accuracies(report) == pytest.approx(expected(report))
    assert report.figure("failed_checks").value == 0
    assert_live(report.output)

    shown = inputs_of(report)
    changes = {
        "x0": {0: shown["x0"][1] * 1.7, 2: None},
        "gold": {3: shown["gold"][0]},
        "fold": {3: shown["fold"][1], 1: shown["fold"][0]},
        "holdout": {0: "test", 1: "train"},
        "bootstrap_1": {0: 3, 1: None},
    }
    after = accuracies(report, recomputed_with(report, changes))
    assert after == pytest.approx(expected(report, changes))


def tied_table(seed):
    chance = np.random.default_rng(seed)
    offset = [0, 0, 1000][seed % 3]
    x = [round(offset + k / 10, 1) for k in chance.integers(-3, 4, size=10)]
    return {"x": x, "gold": list("abcabcabab")}


@pytest.mark.thorough
@settings(max_examples=12)
@given(st.integers(0, 10**6))
def test_a_tie_goes_to_the_first_class_whatever_the_rounding(build, seed):
    report = build(tied_table(seed), folds=3)
    assert accuracies(report) == pytest.approx(expected(report, predict=exactly))
    assert_live(report.output)


def test_classes_are_in_scikit_learns_order_unless_declared(build):
    # The means are 0 and 4, and the item at 2 is as near to both.
    table = {"x": [-2, 2, 0, 3, 5], "gold": list("aaaBB")}
    assert scikit_learn([[x] for x in table["x"]], table["gold"], [[2]]) == ["B"]
    assert accuracies(build(table))["training"] == 4 / 5
    assert accuracies(build(table, labels=["a", "B"]))["training"] == 1


@pytest.mark.thorough
def test_libreoffice_agrees_before_and_after_edits(build, libreoffice, tmp_path):
    reports = [
        build(SAMPLE, lang="fr", draws=3),
        *(
            build(random_table(n, classes, FOLDS[n % 4], scale=scale), fold="fold", decimal=".")
            for n, (classes, scale) in enumerate(zip(CLASSES, [1, 1e-14, 1e9, 1, 1], strict=True))
        ),
        *(build(tied_table(seed), folds=3) for seed in range(4)),
    ]
    assert_live([report.output for report in reports], libreoffice)
    changes = {
        "F1": {0: 1e15, 5: None},
        "gold": {1: "bit", 2: None},
        "fold": {3: 1, 4: None},
        "holdout": {0: "apprentissage"},
        "bootstrap_2": {7: 0, 8: 5},
    }
    cells = recomputed(edited(reports[0], changes, tmp_path / "edited.xlsx"), libreoffice)
    assert accuracies(reports[0], cells) == pytest.approx(expected(reports[0], changes, exactly))


@pytest.mark.thorough
def test_sorting_changes_nothing_and_an_inserted_row_leaves_no_figure(build, libreoffice, tmp_path):
    report = build(SAMPLE)
    last = Area.parse(report.inputs["bootstrap_2"])
    table, inside = last._replace(left=1), last._replace(top=last.top + 5, bottom=last.top + 5)
    jobs = [
        (report.output, [sort_descending(str(table))], tmp_path / "sorted.xlsx"),
        (report.output, [insert_row(str(inside))], tmp_path / "inserted.xlsx"),
    ]
    edit_all(jobs, tmp_path / "profile")
    in_order, inserted = (stored(target) for *_, target in jobs)
    assert in_order.at(table.sheet, table.top, 1) == "v36"
    assert accuracies(report, in_order) == pytest.approx(accuracies(report))
    assert {inserted[report.figure(f"{key}_accuracy").cell] for key in METHODS} == {"undefined"}


@pytest.mark.parametrize("lang", ["en", "fr"])
@pytest.mark.parametrize("data", [SAMPLE, random_table(1, AWKWARD[:4], FOLDS[3])])
def test_workbooks_are_portable_and_pass_check(build, data, lang):
    report = build(data, lang=lang)
    assert_portable(report.output)
    assert sheetgen.check(report.output).faults == ()


@pytest.mark.thorough
def test_the_most_classes_and_features_still_make_valid_formulas(build):
    chance = np.random.default_rng(0)
    many_classes = {"x": chance.normal(size=100).tolist(), "gold": list(range(50)) * 2}
    many_features = random_table(0, ["a", "b"], [1, 2], size=6, features=100, gaps=0)
    for table in (many_classes, many_features):
        report = build(table, draws=1, folds=2)
        assert_portable(report.output)
        assert_live(report.output)


LONE = {"x": [0, 1, 2, 10, 11, 12, 30], "gold": list("aaabbbc"), "fold": [1, 2, 2, 1, 1, 2, 2]}


def test_a_class_absent_from_training_is_not_predicted_and_that_is_said(build):
    report = build(LONE, fold="fold")
    assert accuracies(report)["cv"] == accuracies(report)["loo"] == pytest.approx(6 / 7)
    assert [report.figure("cv_accuracy", fold=k).value for k in (1, 2)] == [1, 3 / 4]
    said = [note.split(":")[0] for note in report.notes if "a class is absent" in note]
    assert {"Cross-validation", "Leave-one-out"} <= set(said)
    assert "Training" not in said
    assert any(note.endswith("never tests: “c”.") for note in report.notes)


def test_one_class_left_to_train_on_is_undefined(build):
    report = build({**LONE, "gold": list("aaaaaac")}, fold="fold")
    for name in ("cv_accuracy", "loo_accuracy", "loo_error_rate"):
        figure = report.figure(name)
        assert (figure.value, figure.reason) == (None, "a training set has fewer than two classes")
    assert report.figure("cv_accuracy", fold=1).value == 1


@pytest.mark.parametrize(
    ("changes", "undefined"),
    [
        ({"x": {0: "12 g"}}, METHODS),
        ({"gold": {0: "?"}}, METHODS),
        ({"fold": {0: 9}}, ["cv"]),
        ({"holdout": {0: "dev"}}, ["holdout"]),
        ({"bootstrap_2": {0: "twice"}}, ["bootstrap"]),
        ({"bootstrap_2": {0: -1}}, ["bootstrap"]),
    ],
)
def test_a_bad_edit_fails_a_check_and_leaves_no_plausible_figure(build, changes, undefined):
    report = build(LONE, fold="fold")
    cells = recomputed_with(report, changes)
    assert cells[report.figure("failed_checks").cell] == 1
    assert accuracies(report, cells) == accuracies(report) | dict.fromkeys(undefined)


def test_a_fold_pasted_as_text_is_that_number(build):
    report = build(LONE, fold="fold")
    cells = recomputed_with(report, {"fold": {6: "1"}})
    assert cells[report.figure("cv_accuracy", fold=1).cell] == 3 / 4


def test_emptied_data_is_undefined_and_no_error(build):
    report = build(LONE)
    cells = recomputed_with(report, {name: [None] * 7 for name in report.inputs})
    assert accuracies(report, cells) == dict.fromkeys(METHODS)
    assert cells[report.figure("failed_checks").cell] == 0


def test_as_many_folds_as_items_is_leave_one_out(build, tmp_path):
    table = sheetgen.split(SAMPLE, method="loo", output=tmp_path / "loo.csv").output
    for report in (build(table, fold="fold"), build(SAMPLE, folds=36)):
        assert accuracies(report)["cv"] == pytest.approx(expected(report)["loo"])


def test_split_draws_the_same_partitions(build, tmp_path):
    shown = inputs_of(build(SAMPLE, seed=7, folds=4, labels=["bit", "bet", "bat"]))
    for method, options in {
        "holdout": {},
        "kfold": {"folds": 4},
        "bootstrap": {"draws": 2},
    }.items():
        output = tmp_path / f"{method}.csv"
        added = sheetgen.split(SAMPLE, method=method, seed=7, output=output, **options).columns
        assert added == {name: shown[name] for name in added}


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_partition_columns_are_never_taken_for_features(build, lang):
    first = build(SAMPLE, lang=lang)
    again = build(first.output)
    assert "Features: “F1”, “F2”." in again.notes
    assert accuracies(again) == accuracies(first)


def test_gaps_are_left_out_and_named(build):
    report = build({**LONE, "x": [0, None, 2, 10, "NA", 12, 30]})
    assert "Items left out until their class and features are filled in (2): rows 2, 5." in (
        report.notes
    )


@pytest.mark.parametrize(
    ("changes", "options", "message"),
    [
        ({"x": [0, 1, 2, "big", 11, 12, 30]}, {}, "column “x”, row 4: “big” is not a number"),
        ({"x": [0, 1, 2, 1e200, 11, 12, 30]}, {}, "row 4: beyond 1e.100"),
        ({"x": list("uvwuvwu")}, {}, "none of its columns holds numbers"),
        ({"y": [None] * 7}, {"features": ["x", "y"]}, "“y” has no number"),
        ({"gold": ["a"] * 7}, {}, "fewer than two classes"),
        ({}, {"gold": ""}, "Name the column of classes with --gold"),
        ({"rank": range(1, 8)}, {}, "“rank” could number the items"),
        ({"speaker_id": [4, 4, 9, 9, 2, 2, 2]}, {}, "“speaker_id” could number the items"),
        ({}, {"features": ["x", "gold"], "gold": "gold"}, "named twice"),
        ({"fold": [1] * 7}, {"fold": "fold"}, "fewer than two folds"),
        ({}, {"fold": "fold", "folds": 2}, "Give one of the two"),
        ({}, {"folds": 8}, "--folds 8: give a whole number from 2 to 7"),
        ({}, {"draws": 0}, "--draws 0"),
        ({}, {"seed": -1}, "--seed -1"),
        ({}, {"labels": [*"abc", *range(48)]}, "51 classes, and the limit is 50"),
        ({k: v * 100 for k, v in LONE.items()}, {"draws": 200}, "700 items, and the limit"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(tmp_path, changes, options, message):
    with pytest.raises(sheetgen.InputError, match=message):
        sheetgen.resample(LONE | changes, output=tmp_path / "out.xlsx", **options)
    assert not list(tmp_path.iterdir())


def test_both_commands_print_json(tmp_path):
    def run(*arguments):
        command = [sys.executable, "-m", "sheetgen", *arguments, "--json"]
        return json.loads(subprocess.run(command, cwd=tmp_path, capture_output=True).stdout)

    assert run("split", SAMPLE, "--folds", "3", "-o", "three.csv")["columns"] == ["fold"]
    report = run("resample", "three.csv", "--features", "f1,3", "--fold", "fold", "--draws", "1")
    assert list(report["inputs"]) == ["F1", "F2", "gold", "fold", "holdout", "bootstrap_1"]
    folds = [f.get("fold") for f in report["figures"] if f["name"] == "cv_accuracy"]
    assert folds == [None, "1", "2", "3"]


def test_over_a_thousand_items(tmp_path):
    x = np.random.default_rng(0).normal(size=1001).round(3)
    y = ["ab"[n % 2] for n in range(1001)]
    report = sheetgen.resample({"x": x, "gold": y}, draws=2, output=tmp_path / "b.xlsx")
    expected = np.mean(scikit_learn(x[:, None], y, x[:, None]) == y)
    assert report.figure("training_accuracy").value == pytest.approx(expected)
