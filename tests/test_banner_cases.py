"""What the banner, the locks and the Watch sheet do in one given workbook."""

import random
from collections import Counter

import pytest
from books import locked_sheets
from editing import edit_all
from known_edits import at, enter, freeze, sort_down
from random_edits import (
    BASIC,
    command,
)
from workbook_kinds import build

import sheetgen
from sheetgen.live.references import Area
from sheetgen.live.workbook import theme
from sheetgen.live.workbook.spec import Look
from sheetgen.locales import t
from sheetgen.readback.recalc.embedded import Calculator
from sheetgen.readback.recalc.engines import open_book

pytestmark = pytest.mark.thorough


@pytest.mark.parametrize(("labels", "stale"), [("xxxx", 0), ("xxxy", "undefined")])
def test_a_kappa_of_0_and_an_undefined_one_are_told_apart(tmp_path, labels, stale):
    data = {"a": [*"xxxx"], "b": [*labels]}
    report = sheetgen.agreement(data, annotators="a,b", labels="x,y", output=tmp_path / "a.xlsx")
    kappa, calculator = (
        report.figure("cohen_kappa", ["a", "b"]),
        Calculator(open_book(report.output)),
    )
    assert kappa.value == (None if stale == 0 else 0)
    calculator.fill(kappa.cell, [stale])
    assert calculator.values().within(Area.parse(report.figure("failed_checks").cell)) == [1]


def test_readings_whose_thresholds_were_sorted_turn_the_banner_red(tmp_path, libreoffice):
    report = build("no gold", tmp_path / "book.xlsx")
    edits = {
        "same": enter("Settings!B17", 0.25) + enter("Settings!A17", "passable"),
        "rows": sort_down("Settings!A15:B20", 1),
        "words": sort_down("Settings!A25:A27") + at("SortAscending", "Settings!A15:A20"),
        "typed": enter("Settings!B17", 0.5),
    }
    jobs = [(report.output, steps, tmp_path / f"{name}.xlsx") for name, steps in edits.items()]
    edit_all(jobs, tmp_path / "profile", [BASIC])
    for name in edits:
        rows = open_book(tmp_path / f"{name}.xlsx").stored.sheets["Summary"]
        red = [row[0] for row in rows if str(row[2]).startswith("✗")]
        assert red == [t("checks.readings.title")] * (name != "same"), name


@pytest.mark.parametrize(
    ("kind", "emptied", "clicked"),
    [
        ("gold", "D11:D21", "B14"),
        ("gold", "B11:B21", "C14"),
        ("codebook", None, "E14"),
        ("crowd", "C11:C36", "B20"),
        ("counts", "C11:C16", "B14"),
        ("skipped scores, large", "C11:C18", "B14"),
    ],
)
def test_below_a_cleared_row_the_sort_buttons_keep_each_row_whole(
    tmp_path, libreoffice, kind, emptied, clicked
):
    report = build(kind, tmp_path / "book.xlsx")
    cleared = at("ClearContents", "Data!A10:Z10") + at("ClearContents", f"Data!{emptied or 'A10'}")
    edits = {"cleared": cleared, "sorted": cleared + at("SortAscending", f"Data!{clicked}")}
    jobs = [(report.output, steps, tmp_path / f"{name}.xlsx") for name, steps in edits.items()]
    edit_all(jobs, tmp_path / "profile", [BASIC])
    sheets = (open_book(target).stored.sheets["Data"] for *_, target in jobs)
    before, after = ([tuple(row) for row in rows[3:] if any(row)] for rows in sheets)
    assert before != after and Counter(before) == Counter(after)
    assert [sheetgen.check(job[2]).faults for job in jobs] == [(), ()]


def test_a_codebook_with_gaps_stays_green_once_saved_and_reopened(tmp_path, libreoffice):
    first, saved, edited = (tmp_path / f"{name}.xlsx" for name in ("first", "saved", "edited"))
    build("codebook", first)
    gaps = at("ClearContents", "Data!B5:B16") + at("ClearContents", "Data!F5:F16")
    jobs = [(first, gaps, saved), (saved, enter("Data!H9", 1) + enter("Data!C9", "x"), edited)]
    edit_all(jobs, tmp_path / "profile", [BASIC])
    failed = Area.parse(sheetgen.check(edited).figure("failed_checks").cell)
    assert open_book(edited).stored.within(failed) == [0]


def test_only_a_column_that_sorts_would_leave_behind_turns_the_banner_red(tmp_path, libreoffice):
    report = build("gold", tmp_path / "book.xlsx")
    inserted = at("InsertColumnsBefore", "Data!A9")
    edits = {"blank": inserted, "filled": inserted + enter("Data!A9", "see the guide")}
    jobs = [(report.output, steps, tmp_path / f"{name}.xlsx") for name, steps in edits.items()]
    edit_all(jobs, tmp_path / "profile", [BASIC])
    for name in edits:
        rows = open_book(tmp_path / f"{name}.xlsx").stored.sheets["Summary"]
        red = [row[0] for row in rows if str(row[2]).startswith("✗")]
        assert red == [t("checks.below.title")] * (name == "filled")
        kinds = [fault.kind for fault in sheetgen.check(tmp_path / f"{name}.xlsx").faults]
        assert kinds == ["failed_checks"] * (name == "filled")


@pytest.mark.parametrize(
    ("kind", "sorted_cells"),
    [("interval", "A1:E16"), ("one model", "A1:E16"), ("resample", "A1:I18"), ("counts", "B3")],
)
def test_a_sort_that_takes_items_out_of_the_table_turns_the_banner_red(
    tmp_path, libreoffice, kind, sorted_cells
):
    report, edited = build(kind, tmp_path / "book.xlsx"), tmp_path / "edited.xlsx"
    steps = at("SortDescending", f"Data!{sorted_cells}")
    edit_all([(report.output, steps, edited)], tmp_path / "profile", [BASIC])
    sheets = open_book(edited).stored.sheets
    assert any(str(row[0]).startswith("item ") for row in sheets["Data"][:4])
    assert t("checks.inputs_moved.title") in [r[0] for r in sheets["Summary"] if "✗" in str(r[2])]


@pytest.mark.parametrize("kind", ["crowd", "crowd, large"])
def test_a_crowds_annotators_keep_their_figures_through_a_sort(tmp_path, libreoffice, kind):
    report, typed = build(kind, tmp_path / "book.xlsx"), enter("Data!B9", "x")
    edits = {"typed": typed, "sorted": at("SortDescending", "Annotators!A8") + typed}
    jobs = [(report.output, steps, tmp_path / f"{name}.xlsx") for name, steps in edits.items()]
    edit_all(jobs, tmp_path / "profile", [BASIC])
    before, after = ([*map(tuple, open_book(job[2]).stored.sheets["Annotators"])] for job in jobs)
    assert before != after and Counter(before) == Counter(after)
    assert sheetgen.check(tmp_path / "sorted.xlsx").faults == ()


def test_names_sorted_apart_from_their_codes_turn_the_banner_red(tmp_path, libreoffice):
    report, edited = build("crowd, large", tmp_path / "book.xlsx"), tmp_path / "edited.xlsx"
    edit_all(
        [(report.output, sort_down("Annotators!B6:G45"), edited)], tmp_path / "profile", [BASIC]
    )
    rows = open_book(edited).stored.sheets["Summary"]
    assert [r[0] for r in rows if "✗" in str(r[2])] == [t("checks.worker_codes.title")]


def test_check_finds_no_fault_in_long_columns_that_were_saved_to_15_digits(tmp_path, libreoffice):
    draw, saved = random.Random(0), tmp_path / "saved.xlsx"
    data = {name: draw.choices("xyz", k=1_000) for name in "abc"}
    report = sheetgen.agreement(data, annotators=[*data], output=tmp_path / "book.xlsx")
    edit_all([(report.output, [], saved)], tmp_path / "profile")
    assert sheetgen.check(saved).faults == ()


def test_the_sort_buttons_leave_the_choice_of_sets_whole(tmp_path, libreoffice):
    report = build("resample", tmp_path / "book.xlsx")
    sets = open_book(report.output).names["sets"]
    steps = command("SortAscending", sets._replace(bottom=sets.top))
    edit_all([(report.output, steps, tmp_path / "sorted.xlsx")], tmp_path / "profile", [BASIC])
    assert open_book(tmp_path / "sorted.xlsx").stored.within(sets) == ["test", "train"]


def test_a_banner_that_was_pasted_over_turns_red(tmp_path, libreoffice):
    report = build("fleiss alone", tmp_path / "book.xlsx")
    frozen = freeze("Summary!A1:H60")
    edits = {"same": frozen, "edited": frozen + at("ClearContents", "Data!B6:B12")}
    jobs = [(report.output, steps, tmp_path / f"{name}.html") for name, steps in edits.items()]
    edit_all(jobs, tmp_path / "profile", [BASIC])
    pages = (target.read_text("utf-8").splitlines() for *_, target in jobs)
    same, edited = (next(x for x in page if t("checks.all_pass") in x) for page in pages)
    red = theme.LOOKS[Look.FAULT]["bg_color"]
    assert red in edited and red not in same


def test_of_many_items_the_dear_tables_are_locked_and_the_inputs_are_not(tmp_path):
    draw = random.Random(0)
    data = {name: draw.choices("wxyz", k=6_000) for name in "abcde"}
    report = sheetgen.agreement(data, output=tmp_path / "large.xlsx", annotators=[*data])
    locked = locked_sheets(report.output)
    assert locked >= {"Diagnosis", "Workings", "Fleiss"}  # the last is read by the others
    assert not locked & {"Summary", "Data", "Settings", "Disagreements"}


@pytest.mark.parametrize("builder", ["agreement", "classifier"])
def test_the_watch_sheet_does_not_grow_with_the_items(tmp_path, builder):
    def height(rows):
        draw, options = random.Random(0), {"output": tmp_path / f"{rows}.xlsx"}
        data = {name: draw.choices("np", k=rows) for name in ("a", "b", "c", "gold")}
        if builder == "classifier":
            data = {"gold": data["gold"], "score": [draw.random() for _ in range(rows)]}
            options |= {"scores": "score", "positive": "p"}
        report = getattr(sheetgen, builder)(data, **options)
        return len(open_book(report.output).formulas["Watch"])

    fewer, more = height(5_001), height(10_002)
    assert fewer < 230
    assert more - fewer < 50
