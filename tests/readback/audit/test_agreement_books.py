"""`check` on the workbooks that `agreement` writes, from Python and from the command line."""

import json
import subprocess
import sys
from pathlib import Path

import editing as do
import pytest
from workbook_kinds import BOOKS, build

import sheetgen
from sheetgen.live.references import Area
from sheetgen.readback.recalc.libreoffice import Document

pytestmark = pytest.mark.thorough

SAMPLES = Path(__file__).parents[3] / "samples"
AWKWARD = {"item": [1, 2, 3, 4], "l'un": ["?", "<5", "a*", None], 'b "2"': ["?", "a*", "a*", "<5"]}
SOURCES = {
    "negation": (SAMPLES / "negation.csv", {"lang": "fr", "spare_rows": 3}),
    "sentiment": (SAMPLES / "sentiment.csv", {"lang": "en"}),
    "awkward": (AWKWARD, {"lang": "fr"}),
}


def cell(reference, row):
    area = Area.parse(reference)
    return str(area._replace(top=area.top + row, bottom=area.top + row))


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("agreement")
    return {
        name: sheetgen.agreement(data, output=folder / f"{name}.xlsx", **options)
        for name, (data, options) in SOURCES.items()
    }


@pytest.fixture(scope="module")
def saved(reports, libreoffice, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    jobs = [
        (report.output, [], folder / f"{name}.{form}")
        for name, report in reports.items()
        for form in ("xlsx", "ods")
    ]
    negation = reports["negation"]
    ann1, gold = negation.inputs["ann1"], negation.inputs["gold"]
    edits = {
        "agreed": [
            do.type_in(cell(column, row), "M") for column in (ann1, gold) for row in (50, 51)
        ],
        "typed": [do.type_in(negation.figure("accuracy", "ann1").cell, "=0.72")],
        "unknown": [do.type_in(cell(ann1, 0), "X")],
        "dragged": [do.drag(cell(ann1, 3), cell(ann1, 30))],
        "inserted": [do.insert_row(cell(ann1, 3)), do.type_in(cell(ann1, 3), "M")],
    }
    jobs += [(negation.output, steps, folder / f"{name}.xlsx") for name, steps in edits.items()]
    scored = build("one score, large", folder / "scored.xlsx")
    scores = scored.inputs["a"]
    jobs.append((scored.output, [do.drag(cell(scores, 3), cell(scores, 2))], folder / "moved.xlsx"))
    do.edit_all(jobs, folder / "profile")
    return folder


def assert_sound(path, written):
    checked = sheetgen.check(path)
    assert (checked.faults, checked.notes, checked.inputs) == ((), (), written.inputs)
    for figure in written.figures:
        found = checked.figure(figure.name, figure.of, figure.label)
        assert (found.cell, found.reason) == (figure.cell, figure.reason)
        assert found.value == pytest.approx(figure.value)


@pytest.mark.parametrize("name", SOURCES)
def test_a_new_workbook_is_sound(reports, name):
    assert_sound(reports[name].output, reports[name])


@pytest.mark.parametrize("form", ["xlsx", "ods"])
@pytest.mark.parametrize("name", SOURCES)
def test_saving_in_libreoffice_raises_no_alarm(reports, saved, name, form):
    assert_sound(saved / f"{name}.{form}", reports[name])


def test_a_round_trip_through_ods_leaves_no_fault(libreoffice, tmp_path):
    names = sorted({*BOOKS[::4], "resample", "scores", "sets", "spans"})
    paths = [build(name, tmp_path / f"{name}.xlsx").output for name in names]
    files = [path.read_bytes() for path in paths]
    for form, to in ("xlsx", "ods"), ("ods", "xlsx"):
        documents = [Document(*both, form) for both in zip(paths, files, strict=True)]
        files = libreoffice.convert(documents, to)
    faults = {name: sheetgen.check(file).faults for name, file in zip(names, files, strict=True)}
    assert faults == dict.fromkeys(names, ())


def test_new_items_in_spare_rows_count(saved):
    report = sheetgen.check(saved / "agreed.xlsx")
    assert report.faults == ()
    assert report.figure("accuracy", "ann1").value == pytest.approx((18 + 2) / (25 + 2))


@pytest.mark.parametrize(
    ("name", "kind"),
    [("unknown", "failed_checks"), ("dragged", "repointed"), ("inserted", "uncounted")],
)
def test_an_accident_is_found(saved, name, kind):
    assert kind in [fault.kind for fault in sheetgen.check(saved / f"{name}.xlsx").faults]


def test_dragging_a_cell_that_no_formula_follows_is_no_fault(saved):
    assert sheetgen.check(saved / "moved.xlsx").faults == ()


def run(*arguments):
    command = [sys.executable, "-c", "from sheetgen.cli import main; main()", "check", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_the_command_prints_the_figures_of_a_sound_workbook(reports):
    done = run(reports["negation"].output)
    assert (done.returncode, done.stderr) == (0, "")
    assert "0.720" in done.stdout
    assert "no fault found" in done.stdout


def test_the_command_exits_with_1_on_a_constant_of_the_right_value(reports, saved):
    typed = reports["negation"].figure("accuracy", "ann1").cell
    text, as_json = run(saved / "typed.xlsx"), run(saved / "typed.xlsx", "--json")
    assert (text.returncode, as_json.returncode) == (1, 1)
    assert f"Formula replaced by another: {typed}." in text.stdout
    (fault,) = json.loads(as_json.stdout)["faults"]
    assert (fault["kind"], fault["cells"]) == ("replaced", [typed])


def test_the_command_exits_with_2_on_another_kind_of_file():
    done = run(SAMPLES / "negation.csv")
    assert (done.returncode, done.stdout) == (2, "")
    (line,) = done.stderr.splitlines()
    assert "negation.csv" in line
