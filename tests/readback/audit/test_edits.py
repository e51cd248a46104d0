"""`check` on workbooks that real LibreOffice has edited and saved."""

import editing as do
import pytest
from books import formula

import sheetgen

pytestmark = pytest.mark.thorough

RENAMED = [do.rename("Data", "L'été 2"), do.rename("Item counts", "n")]
BLANKS = [
    do.insert_row("Data!A4"),
    do.insert_row("Data!A1"),
    do.insert_column("Data!A1"),
    do.insert_row("'Item counts'!A4"),
    do.insert_column("'Item counts'!C1"),
    do.insert_row("Summary!A1"),
]

MISALIGNED = {"misaligned": ("List!D1",), "error": ("List!D1",)}

# file: the steps, the accuracy after them, and the faults
EDITS = {
    "untouched.xlsx": ([], 4 / 6, {}),
    "untouched.ods": ([], 4 / 6, {}),
    "untouched.xls": ([], 4 / 6, {}),
    "relabelled.xlsx": ([do.type_in("Data!B3", "B")], 5 / 6, {}),
    "undefined.xlsx": ([do.clear("Data!B2:B7")], None, {}),
    "renamed.xlsx": (RENAMED, 4 / 6, {}),
    "blanks.xlsx": (BLANKS, 4 / 6, {}),
    "blanks renamed.ods": (BLANKS + RENAMED, 4 / 6, {}),
    "labels moved.xlsx": ([do.insert_row("Étiquettes!A1")], 4 / 6, {}),
    "table moved.xlsx": ([do.drag("'Item counts'!B1:C7", "'Item counts'!F3")], 4 / 6, {}),
    "own formula.xlsx": ([do.type_in("Summary!F9", "=RAND()")], 4 / 6, {}),
    "item deleted.xlsx": ([do.delete_row("'Item counts'!A3"), do.delete_row("Data!A3")], 4 / 5, {}),
    "sorted.xlsx": (
        [do.sort_descending("List!A1:B3"), do.sort_descending("Data!A2:D7")],
        4 / 6,
        {},
    ),
    "sorted renamed.ods": ([do.sort_descending("List!A1:B3"), *RENAMED], 4 / 6, {}),
    "listed twice.xlsx": (
        [do.type_in("List!A1", "=$Data.$A$2")],
        4 / 6,
        {"repointed": ("List!A1:A3",)},
    ),
    "typed.xlsx": (
        [do.type_in(f"Data!D{row}", 1) for row in (2, 3, 4, 6)],
        1,
        {"typed_over": ("Data!D2:D4", "Data!D6")},
    ),
    "typed after moving.xlsx": (
        [do.type_in("Data!D3", 1), *BLANKS, *RENAMED],
        5 / 6,
        {"typed_over": ("'L''été 2'!E4",)},
    ),
    "constant.xlsx": ([do.type_in("Summary!B1", "=0.72")], 0.72, {"replaced": ("Summary!B1",)}),
    "other formula.xlsx": (
        [do.type_in("Data!D3", '=IF(OR(B3="";C3="");"";IF(B3=C3;1;1))')],
        5 / 6,
        {"replaced": ("Data!D3",)},
    ),
    "emptied.xlsx": ([do.clear("Data!D3")], 4 / 5, {"emptied": ("Data!D3",)}),
    "dragged.xlsx": (
        [do.drag("Data!B3", "Data!F3")],
        4 / 6,
        {"repointed": ("Data!D3",)},
    ),
    "misaimed.xlsx": (
        [
            do.type_in("'Item counts'!B2", "=COUNTIF($Data.$B5:$C5;B$1)"),
            do.type_in("'Item counts'!C7", 2),
            *RENAMED,
        ],
        4 / 6,
        {"repointed": ("n!B2",), "typed_over": ("n!C7",)},
    ),
    "unknown label.xlsx": ([do.type_in("Data!B2", "X")], 3 / 6, {"failed_checks": ("Summary!B2",)}),
    "own error.xlsx": ([do.type_in("Summary!F9", "=1/0")], 4 / 6, {"error": ("Summary!F9",)}),
    "item inserted.xlsx": (
        [do.insert_row("Data!A4"), do.type_in("Data!B4", "M")],
        4 / 6,
        {"uncounted": ("Data!B4",), "failed_checks": ("Summary!B2",), **MISALIGNED},
    ),
    "blank in one table.xlsx": ([do.insert_row("Data!A4")], 4 / 6, MISALIGNED),
    "working deleted.xlsx": (
        [do.delete_row("'Item counts'!A3")],
        4 / 6,
        {"deleted": ("'Item counts'!B2:C6",), "failed_checks": ("Summary!B2",), **MISALIGNED},
    ),
    "data row deleted.xlsx": (
        [do.delete_row("Data!A3")],
        4 / 5,
        {
            "repointed": ("'Item counts'!B3:C3",),
            "misaligned": ("List!D1",),
            "error": ("'Item counts'!B3:C3", "List!D1", "Summary!B2"),
        },
    ),
    "sheet deleted.xlsx": (
        [do.delete_sheet("Summary")],
        None,
        {"deleted": ("Summary!B1:B3", "Summary!C1")},
    ),
    "manual.ods": (
        [do.stop_recalculating(), do.type_in("Data!B3", "B")],
        5 / 6,
        {"stale": ("Data!D3", "'Item counts'!B3:C3", "Summary!B1")},
    ),
}


@pytest.fixture(scope="module")
def saved(small, libreoffice, tmp_path_factory):
    folder = tmp_path_factory.mktemp("edits")
    jobs = [(small, steps, folder / name) for name, (steps, _, _) in EDITS.items()]
    do.edit_all(jobs, folder / "profile")
    return folder


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_gives_its_figure_and_its_faults(saved, name):
    _, accuracy, faults = EDITS[name]
    report = sheetgen.check(saved / name)
    found = [(fault.kind, cells) for fault in report.faults for cells in fault.cells]
    assert sorted(found) == sorted((kind, cells) for kind in faults for cells in faults[kind])
    assert report.figure("accuracy", "ann1").value == pytest.approx(accuracy)


def test_places_follow_their_cells(saved):
    report = sheetgen.check(saved / "typed after moving.xlsx")
    assert report.inputs == {"ann1": "'L''été 2'!C3:C9", "gold": "'L''été 2'!D3:D9"}
    assert report.figure("accuracy", "ann1").cell == "Summary!B2"
    assert "form only" in report.notes[0]


def test_the_sort_did_move_the_rows(saved):
    assert formula(saved / "sorted.xlsx", "List!B1") == "=A1&Data!$B$7"


def test_an_undefined_figure_has_its_reason(saved):
    figure = sheetgen.check(saved / "undefined.xlsx").figure("accuracy", "ann1")
    assert figure.reason == "no shared item"


def test_both_engines_give_the_same_report(saved):
    path = saved / "data row deleted.xlsx"
    embedded, office = (sheetgen.check(path, engine=one) for one in ("formualizer", "libreoffice"))
    assert embedded.faults == office.faults
    assert office.figure("accuracy", "ann1").value == pytest.approx(4 / 5)
