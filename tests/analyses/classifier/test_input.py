"""What the command reads, and what it refuses."""

import json
import subprocess
import sys
from pathlib import Path

import pandas
import pytest
from books import assert_live
from sklearn.metrics import roc_auc_score

import sheetgen
from sheetgen import InputError

SAMPLES = Path(__file__).parents[3] / "samples"
TABLE = {"gold": ["cat", "dog", "dog"], "pred": ["cat", "cat", "dog"], "p": [0.9, 0.6, 0.2]}


def run(*arguments):
    command = [sys.executable, "-m", "sheetgen", "classifier", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def saved(folder, text):
    (folder / "table.csv").write_text(text, encoding="utf-8")
    return folder / "table.csv"


@pytest.mark.parametrize(
    ("changes", "options", "words"),
    [
        ({}, {"scores": ["p"]}, ["--positive", "cat", "dog"]),
        ({}, {"scores": ["p"], "positive": "cow"}, ["--positive", "cow", "cat", "dog"]),
        ({}, {"class_scores": {"cow": "p"}}, ["--class-scores", "cow"]),
        ({"q": [1, 2, 3]}, {"class_scores": {"cat": "p", "Cat": "q"}}, ["twice"]),
        ({}, {"predictions": ["p"]}, ["“p”", "--scores"]),
        ({}, {"predictions": ["gold"], "gold": "gold"}, ["gold"]),
        ({"pred": [0, 0, 1]}, {}, ["“pred”", "same codes"]),
        ({"p": [1, "high", 2]}, {"scores": ["p"], "positive": "cat"}, ["“p”", "high"]),
        ({"p": [1, 1e200, 2]}, {"scores": ["p"], "positive": "cat"}, ["“p”", "Rescale"]),
        ({}, {"threshold": 0.3}, ["--threshold", "--scores"]),
        ({}, {"scores": ["p"], "positive": "cat", "threshold": float("nan")}, ["--threshold"]),
        ({"gold": [None] * 3}, {"scores": ["p"]}, ["“gold”", "--labels"]),
        ({"gold": [0, 1, 1], "pred": [0, 0.5, 1]}, {}, ["“pred”", "--scores"]),
        ({}, {"gold": ""}, ["--gold", "--matrix"]),
        ({}, {"item": "pred"}, ["--predictions", "--scores"]),
        ({}, {"matrix": True, "fold": "p"}, ["--fold", "--matrix"]),
        ({}, {"matrix": True, "spare_rows": 2}, ["--spare-rows", "--matrix"]),
    ],
)
def test_refusals(build, changes, options, words):
    with pytest.raises(InputError) as refusal:
        build(TABLE | changes, **options)
    assert all(word in str(refusal.value) for word in words), refusal.value


@pytest.mark.parametrize(
    "text",
    [
        ",a,b\na,5,1\nb,2,4\n",
        "pred \\ gold;b;a\nA;1;5\nb;4;2\n",
        "My results\n\n,a,b,Total\na,5,1,6\nb,2,4,6\nTotal,7,5,12\n",
        ",a,b,Total\na,5,1,3\nb,2,4,6\n",
        "pred,a,b,All\na,5,1,6\nb,2,4,6\nAll,7,5,12\n",
        ",,réalité,\n,,a,b\nprédiction,a,5,1\n,b,2,4\n",
        ",a,b,c\na,5,1,\nb,2,4,\n",
        "a,b\na,5,1\nb,2,4\n",
        ",a,b,Σ\na,5,1,6\nb,2,4,6\nΣ,7,5,12\n",
        ",a,b,\na,5,1,6\nb,2,4,6\n,7,5,12\n",
        ",a,b,sum\na,5,1,7\nb,2,4,6\nsum,7,5,\n",
        ",a,b,n\na,5,1,7\nb,2,4,5\n",
        ",Total,a,b\nTotal réel,12,7,5\na,6,5,1\nb,6,2,4\n",
        ",a,b\na,5,1\nb,2,4\n\nSource: lab 3\n",
        ",Actual a,Actual b\nPredicted a,5,1\nPredicted b,2,4\n",
    ],
)
def test_a_matrix_as_people_type_it(build, tmp_path, text):
    is_titled = any(title in text for title in ("pred \\ gold", "réalité", "Actual"))
    if not is_titled:
        with pytest.raises(InputError, match="--gold-in rows"):
            build(saved(tmp_path, text), matrix=True)
    report = build(saved(tmp_path, text), matrix=True, gold_in=None if is_titled else "columns")
    assert report.figure("precision", label="a").value == pytest.approx(5 / 6)
    assert report.figure("recall", label="a").value == pytest.approx(5 / 7)
    assert report.figure("accuracy").value == pytest.approx(9 / 12)


def test_a_pandas_crosstab(build):
    frame = pandas.DataFrame(TABLE)
    report = build(pandas.crosstab(frame["pred"], frame["gold"], margins=True), matrix=True)
    assert report.figure("precision", label="cat").value == 1 / 2


def test_a_matrix_of_numeric_labels(build, tmp_path):
    report = build(saved(tmp_path, "pred,0,1\n0,5,1\n1,2,4\n"), matrix=True, gold_in="columns")
    assert report.figure("sensitivity").value == pytest.approx(4 / 5)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("50,0,1\n0,47,3\n1,5,45\n", "--gold-in"),
        (",a,b\nc,5,1\nd,2,4\n", "different labels"),
        ("5,1\n2,4\n1,1\n3,3\n", "no matrix"),
        (",a,b\na,5,1\na,2,4\n", "two rows"),
        (",a,b\na,5,-1\nb,2,4\n", "C2"),
        (",a,b\na,0.8,0.2\nb,0.1,0.9\n", "0.8"),
    ],
)
def test_what_is_no_matrix(build, tmp_path, text, words):
    with pytest.raises(InputError, match=words):
        build(saved(tmp_path, text), matrix=True)


@pytest.mark.parametrize("gold", [[0, 1, 1], [False, True, True], ["FAUX", "VRAI", "VRAI"]])
def test_a_positive_class_that_goes_without_saying(build, gold):
    assert build({"gold": gold, "score": [1, 2, 3]}).figure("auc", "score").value == 1


def test_a_column_for_one_class_is_not_taken_for_the_positive_ones(build):
    with pytest.raises(InputError, match="--class-scores"):
        build({"gold": [0, 1, 1], "score_0": [0.9, 0.2, 0.1]})


def test_classes_and_folds_that_are_decimal_numbers(build):
    data = {"gold": [0.5, 1.5, 0.5, 1.5], "score": [1, 2, 4, 3], "fold": [1.1, 1.1, 1.2, 1.2]}
    report = build(data, positive="1,5", fold="fold")
    assert [report.figure("auc", "score", fold=fold).value for fold in (1.1, 1.2)] == [1, 0]
    assert_live(report.output)


def test_decimal_commas(build, tmp_path):
    path = saved(tmp_path, "gold;score\nP;0,9\nN;0,45\nP;0,4\nN;NA\n")
    report = build(path, positive="p")
    assert report.figure("auc", "score").value == 0.5
    assert any("left out" in note for note in report.notes)


def test_scores_that_no_spreadsheet_tells_apart_keep_their_order(build, libreoffice):
    scores = [0, 5e-324, 1e-300, 0.3, 0.1 + 0.2, 1 - 4e-15, 1 - 2e-16, 1, 1, 1e15]
    gold = [0, 1, 0, 0, 1, 0, 1, 0, 1, 1]
    report = build({"gold": gold, "score": scores})
    assert report.figure("auc", "score").value == pytest.approx(roc_auc_score(gold, scores))
    assert any("rounded" in note for note in report.notes)
    for engine in (None, libreoffice):
        assert_live(report.output, engine)


def test_check_tells_tiny_scores_apart(build):
    gold, powers = [0, 1, 1, 0, 1, 0, 0, 1], [280, 250, 230, 270, 260, 240, 220, 285]
    tiny = [10.0**-power for power in powers]
    data = {"gold": gold, "a": tiny, "b": [*range(8)], "fold": [1, 1, 2, 2] * 2}
    checked = sheetgen.check(build(data, scores="a,b", fold="fold").output)
    assert checked.faults == ()
    difference = roc_auc_score(gold, tiny) - roc_auc_score(gold, range(8))
    assert checked.figure("auc_difference", ["a", "b"]).value == pytest.approx(difference)


def test_the_two_by_two_table_of_a_textbook(build, tmp_path):
    text = ",,réalité,\n,,P,N\nprédiction,PP,7,3\n,PN,5,9\n"
    report = build(saved(tmp_path, text), matrix=True, positive="P")
    assert report.figure("sensitivity").value == pytest.approx(7 / 12)


@pytest.mark.parametrize(
    ("text", "options", "label"),
    [
        ("gold \\ prediction,a,b\na,7,3\nb,5,9\n", {}, "a"),
        (",,Predicted,\n,,a,b\nActual,a,7,3\n,b,5,9\n", {}, "a"),
        (",Predicted a,Predicted b\nActual a,7,3\nActual b,5,9\n", {}, "a"),
        (",pred_a,pred_b\ntrue_a,7,3\ntrue_b,5,9\n", {}, "a"),
        (",a (predicted),b (predicted)\na (actual),7,3\nb (actual),5,9\n", {}, "a"),
        ("y_pred,a,b\ny_true,,\na,7,3\nb,5,9\n", {}, "a"),
        ("a,b\n7,3\n5,9\n", {"gold_in": "rows"}, "a"),
        ("0,1\n7,3\n5,9\n", {"gold_in": "rows"}, 0),
        ("7,3\n5,9\n", {"gold_in": "rows"}, 1),
        ("7,3\n5,9\n", {"gold_in": "rows", "labels": "x,y"}, "x"),
        (",a,b,c\na,7,2,1\nb,4,5,1\nc,1,1,2\n", {"gold_in": "rows", "recode": {"c": "b"}}, "a"),
    ],
)
def test_a_matrix_with_the_gold_in_rows(tmp_path, text, options, label):
    report = sheetgen.classifier(saved(tmp_path, text), matrix=True, write=False, **options)
    assert report.figure("precision", label=label).value == pytest.approx(7 / 12)
    assert report.figure("recall", label=label).value == pytest.approx(7 / 10)


def test_a_crosstab_with_the_gold_in_rows(build):
    frame = pandas.DataFrame(TABLE)
    report = build(pandas.crosstab(frame["gold"], frame["pred"]), matrix=True)
    assert report.figure("precision", label="cat").value == 1 / 2


def test_a_frames_numbered_columns_are_not_positions(build):
    frame = pandas.DataFrame({3: [0, 0, 1], 2: [0, 1, 0], 1: [1, 0, 0], "gold": [1, 2, 3]})
    report = build(frame, class_scores={1: 1, 2: 2, 3: 3})
    assert [figure.value for figure in report.figures if figure.name == "auc"] == [1, 1, 1]


@pytest.mark.parametrize("predictions", [[False] * 3, [-1, 1, -1]])
def test_predictions_in_other_codes_are_refused(build, predictions):
    with pytest.raises(InputError, match="same codes"):
        build({"gold": [0, 1, 0], "pred": predictions})


@pytest.mark.parametrize(
    ("scores", "sensitivity"), [([0.1, 0.4, 0.5], 1 / 2), ([-2, 0, 0.1], 1), ([3, 5, 70], 1)]
)
def test_the_first_threshold_suits_the_scores(build, scores, sensitivity):
    report = build({"gold": [0, 1, 1], "score": scores})
    assert report.figure("sensitivity", "score").value == sensitivity
    assert report.figure("specificity", "score").value == 1


def test_the_command_takes_labels_with_an_equals_sign(tmp_path):
    path = saved(tmp_path, "gold,low,high\n<=50K,0.8,0.2\n>50K,0.3,0.1\n")
    done = run(path, "--class-scores", "<=50K=low,>50K=high", "--json")
    aucs = [f for f in json.loads(done.stdout)["figures"] if f["name"] == "auc"]
    found = [(figure["of"], figure["label"], figure["value"]) for figure in aucs]
    assert found == [(["low"], "<=50K", 1), (["high"], ">50K", 0)]


def test_the_command_refuses_cleanly(tmp_path):
    done = run(SAMPLES / "spam.csv", "--class-scores", "forest", "-o", tmp_path / "out.xlsx")
    assert (done.returncode, done.stdout) == (2, "")
    assert "LABEL=COLUMN" in done.stderr
    assert not list(tmp_path.iterdir())


def test_the_command_speaks_french(tmp_path):
    done = run(SAMPLES / "fruit-matrix.csv", "--matrix", "--lang", "fr", "-o", tmp_path / "f.xlsx")
    assert ["Exactitude", "0,533"] in [line.split() for line in done.stdout.splitlines()]
