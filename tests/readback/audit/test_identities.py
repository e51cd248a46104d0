"""`check` names each figure as the workbook now does, and still reads what release 0.1.0 wrote.

The files of format-1/ were written by that release, each with its report. Never write them again.
"""

import json
from pathlib import Path

import editing as do
import pytest
from random_edits import BASIC, command
from workbook_kinds import build

import sheetgen
from sheetgen.live.references import Area
from sheetgen.readback.recalc.engines import open_book

pytestmark = pytest.mark.thorough

RELEASED = Path(__file__).parents[1] / "format-1"
OLD = ["negation", "sentiment", "spam", "vowels"]
NEW = ["gold", "coded", "ratio", "crowd", "predictions", "scores", "class scores", "resample"]


def figures(report):
    return {
        (f["name"], *f.get("of", ()), f.get("label"), f.get("fold")): f["value"]
        for f in report["figures"]
    }


def sorts(path, *, whole):
    """Each list of names, alone or with the rest of its table."""
    names = open_book(path).names
    lists = [names[key] for key in ("labels", "folds") if key in names]
    return [do.sort_descending(str(area._replace(right=3 if whole else 1))) for area in lists]


@pytest.fixture(scope="module")
def edited(tmp_path_factory, libreoffice):
    folder = tmp_path_factory.mktemp("identities")
    reports = {kind: build(kind, folder / f"{kind}.xlsx").to_json() for kind in NEW}
    paths = {kind: folder / f"{kind}.xlsx" for kind in NEW}
    for name in OLD:
        reports[name] = json.loads((RELEASED / f"{name}.json").read_text(encoding="utf-8"))
        paths[name] = RELEASED / f"{name}.xlsx"
    edits = {kind: (kind, sorts(paths[kind], whole=True)) for kind in [*NEW, "sentiment"]}
    edits["crowd"] = "crowd", [do.sort_descending("Annotators!A6:E45")]
    edits["coded names"] = "coded", sorts(paths["coded"], whole=False)
    edits["button"] = "gold", command("SortDescending", Area.parse("Settings!A7"))
    edits["negation"] = "negation", sorts(paths["negation"], whole=False)
    edits["spam"] = "spam", [do.sort_descending("Settings!A12:A16")]
    column = Area.parse(reports["gold"]["inputs"]["a"])
    edits["header"] = "gold", [do.type_in(str(Area.of((column.sheet, column.top - 1, 2))), "Ana")]
    jobs = [(paths[kind], steps, folder / f"{n} edited.xlsx") for n, (kind, steps) in edits.items()]
    do.edit_all(jobs, folder / "profile", [BASIC])
    return {n: (reports[kind], folder / f"{n} edited.xlsx") for n, (kind, _) in edits.items()}


@pytest.mark.parametrize("name", OLD)
def test_a_workbook_of_the_first_release_gives_its_report(name):
    written = json.loads((RELEASED / f"{name}.json").read_text(encoding="utf-8"))
    checked = sheetgen.check(RELEASED / f"{name}.xlsx")
    assert (checked.faults, checked.inputs) == ((), written["inputs"])
    assert figures(checked.to_json()) == pytest.approx(figures(written))


@pytest.mark.parametrize("name", [*NEW, "coded names", "button", "sentiment", "negation", "spam"])
def test_sorting_a_list_changes_no_figure(edited, name):
    written, path = edited[name]
    checked = sheetgen.check(path).to_json()
    assert checked["faults"] == []
    assert figures(checked) == pytest.approx(figures(written))
    if name not in ("scores", "class scores", "resample"):  # theirs need no list, or no label
        assert [*figures(checked)] != [*figures(written)]


def test_a_figure_follows_its_header(edited):
    written, path = edited["header"]
    checked = sheetgen.check(path)
    assert checked.inputs["Ana"] == written["inputs"]["a"]
    expected = figures(written)["cohen_kappa", "a", "b", None, None]
    assert checked.figure("cohen_kappa", ["Ana", "b"]).value == pytest.approx(expected)
