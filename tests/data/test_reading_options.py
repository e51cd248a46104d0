"""Options that say how to read, as they are given, offered and recorded in a workbook."""

import json
import shlex
import subprocess
import sys

import numpy as np
import openpyxl
import pytest
from data.saving import as_csv, as_xlsx, spelled
from data.untidy import IDS, KAPPA, NOISE, ROWS, A, B, columns, outcome, value
from sklearn.metrics import cohen_kappa_score

import sheetgen


def test_a_column_left_out_stays_out_when_the_workbook_is_fed_back():
    first, _ = outcome(columns(id=IDS, Ana=A, Ben=B, Eve=B), annotators="Ana,Ben")
    assert list(outcome(first.to_bytes())[0].inputs) == ["Ana", "Ben"]


def test_files_are_joined_on_several_columns_and_must_share_items(save, read, refusal):
    one = save("system,q,grade/s,1,M/s,2,B/t,1,B/t,2,B", "one.csv")
    two = save("system,q,grade/t,2,B/t,1,M/s,2,B/s,1,M", "two.csv")
    assert "--item system,q" in refusal(one, two, label_column="grade")
    assert spelled(read(one, two, item="system,q")) == {"one": "MBBB", "two": "MBMB"}
    apart = [save("id,label/1,M/2,B", "a.csv"), save("id,label/2,M/1,B", "b.csv")]
    assert "c.csv: none of its items" in refusal(*apart, save("id,label/x,M/y,B", "c.csv"))


def test_a_column_that_came_with_the_items_is_not_their_labels(save, refusal):
    files = [save(f"id,label,mine/1,M,{x}/2,B,B/3,M,M", f"{x}.csv") for x in "MB"]
    assert "--label-column mine" in refusal(*files)
    files = [save(f"id,label,by {x}/1,M,{x}/2,B,B/3,M,M", f"{x}.csv") for x in "MB"]
    assert "--label-column 3" in refusal(*files)


def test_a_listed_label_may_hold_a_line_break():
    data = {"a": ["e\nf", "no", "no", "e\nf"], "b": ["e\nf", "no", "e\nf", "e\nf"]}
    report = sheetgen.agreement(data, labels='"e\nf",no', write=False)
    assert value(report, "cohen_kappa") == pytest.approx((3 / 4 - 1 / 2) / (1 - 1 / 2))
    with pytest.raises(sheetgen.InputError, match="“e↵f” is not"):
        sheetgen.agreement(data, labels="e f,no", write=False)


def test_options_choose_rows_labels_and_columns_and_the_workbook_says_so(tmp_path):
    rows = [["Study"], [], ["", "id", "Ana", "Ben", "wave", "name"]]
    rows += [["", n, a, b, "main" if n > 2 else "pilot", f"Name {n}"] for n, a, b in ROWS[1:]]
    report = sheetgen.agreement(
        as_xlsx({"S": [*rows, ["", 99, 1, 4, "main"]]}),
        range="B3:F17",
        where={"wave": "main"},
        recode={4: 3},
        keep=["wave"],
        output=tmp_path / "out.xlsx",
    )
    wanted = cohen_kappa_score(*(np.minimum(own[2:], 3) for own in (A, B)))
    assert value(report, "cohen_kappa") == pytest.approx(wanted)
    text = str([*(row for sheet in openpyxl.load_workbook(report.output) for row in sheet.values)])
    assert "--annotators Ana,Ben --range B3:F17 --where wave=main --recode 4=3" in text
    assert "“4” was merged into “3”" in text
    assert "Name 3" not in text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"range": "B3"}, "two corners"),
        ({"where": {"Ana": 7}}, "“7”, which is not in column “Ana”"),
        ({"recode": {"x": 1}}, "“x”, which is in no cell"),
        ({"transpose": True, "annotators": "2-15", "labels": [1, 2, 3]}, "row “7” (cell B8)"),
    ],
)
def test_mistaken_options(refusal, options, message):
    assert message in refusal(as_csv(ROWS), **options)


@pytest.mark.parametrize(
    ("command", "rows", "options", "name"),
    [
        (sheetgen.agreement, columns(id=IDS, r1=A, r2=B, r3=NOISE), {}, "fleiss_kappa"),
        (
            sheetgen.agreement,
            columns(id=IDS, r1=A, key=B),
            {"gold": "key", "lang": "fr"},
            "accuracy",
        ),
        (
            sheetgen.classifier,
            columns(y=NOISE, m=A, k=B),
            {"gold": "y", "scores": "m,k", "positive": 1},
            "auc",
        ),
        (sheetgen.agreement, ROWS, {"scale": "ordinal"}, "krippendorff_alpha"),
        (
            sheetgen.classifier,
            columns(gold=NOISE, score=A),
            {"positive": 1, "threshold": 1.5},
            "accuracy",
        ),
        (sheetgen.resample, columns(gold=NOISE, x=A, y=B), {"draws": 2}, "loo_accuracy"),
    ],
)
def test_a_workbook_fed_back_gives_its_own_figures(command, rows, options, name):
    first = command(as_csv(rows), write=False, **options)
    again = first
    for _ in range(2):  # the second workbook must record what it inherited
        again = command(again.to_bytes(), write=False)
        assert [f.value for f in again.figures if f.name == name] == [
            f.value for f in first.figures if f.name == name
        ]
    assert value(again, name) is not None


def test_each_command_on_offer_can_be_pasted(tmp_path):
    (tmp_path / "it's.csv").write_bytes(as_csv(columns(**{"A, 1": A, "$B 2": B, "final": B})))

    def run(*words):
        command = [sys.executable, "-m", *words]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    stopped = run("sheetgen", "agreement", "it's.csv", "--json", "--force", "--only", "cohen")
    assert stopped.returncode == 2
    commands = [reading["command"] for reading in json.loads(stopped.stdout)["readings"]]
    assert len(commands) == 2
    for command in commands:
        assert command in stopped.stderr
        figures = json.loads(run(*shlex.split(command)).stdout)["figures"]
        kappas = [
            f["value"] for f in figures if f["name"] == "cohen_kappa" and "final" not in f["of"]
        ]
        assert kappas == [pytest.approx(KAPPA)]
