"""What LibreOffice's sort buttons need of a table, and the warning on cells of formulas."""

from itertools import pairwise

import openpyxl
import pytest
from books import stored
from workbook_kinds import KINDS, ROWS, build

import sheetgen


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return build("gold", tmp_path_factory.mktemp("sortable") / "gold.xlsx").output


@pytest.fixture(scope="module")
def book(path):
    return openpyxl.load_workbook(path)


def sortable_rows(sheet):
    return sheet[sheet.auto_filter.ref or next(iter(sheet.tables.values())).ref]


@pytest.mark.parametrize("name", ["Data", "Disagreements"])
def test_the_headings_are_plain_text_under_a_blank_row(book, name):
    headings, *_ = sortable_rows(book[name])
    assert {cell.data_type for cell in headings} == {"s"}
    assert {cell.value for cell in book[name][headings[0].row - 1]} == {None}


def test_headings_that_name_labels_still_follow_their_list(tmp_path):
    sheet = openpyxl.load_workbook(build("counts", tmp_path / "counts.xlsx").output)["Data"]
    first, *_ = sortable_rows(sheet)
    assert first[1].offset(-1, 0).value.startswith("=Settings!")


@pytest.mark.parametrize(
    ("headings", "has_arrows"),
    [
        (["text", "a", "b"], True),
        (["<R&D>", "é", "x" * 240], True),
        (["NOTES", "a", "model_xl"], True),
        (["text", "Notes", "b"], False),
        (["a = b", "a", "b"], False),
        (["text", "x" * 130, "y" * 130], False),  # their flag's heading is too long
        (["img_x0041_", "a", "b"], False),
    ],
)
def test_only_headings_that_excel_takes_are_part_of_the_table(tmp_path, headings, has_arrows):
    columns = ([f"text {n}" for n in range(6)], [*"xyxyxx"], [*"xyyyxx"])
    data = {"id": [*"pqrstu"], **dict(zip(headings, columns, strict=True))}
    options = {"annotators": headings[1:], "keep": headings[:1], "output": tmp_path / "book.xlsx"}
    sheet = openpyxl.load_workbook(sheetgen.agreement(data, **options).output)["Data"]
    (table,), rows = sheet.tables.values(), sortable_rows(sheet)
    assert (bool(table.autoFilter), table.headerRowCount) == (has_arrows, has_arrows)
    assert [row[0].value for row in rows[has_arrows:]] == [*"pqrstu"]
    assert len(rows[0]) == sheet.max_column and not sheet.auto_filter.ref
    if has_arrows:
        assert table.column_names == [cell.value for cell in rows[0]]


def test_typing_over_a_formula_is_warned_of_and_nothing_else_is(book):
    for sheet in (sheet for sheet in book if sheet.sheet_state == "visible"):
        rules = [r for r in sheet.data_validations.dataValidation if r.errorStyle == "warning"]
        warned = {cell for rule in rules for area in rule.sqref for cell in area.cells}
        cells = (cell for row in sheet for cell in row)
        assert warned == {(cell.row, cell.column) for cell in cells if cell.data_type == "f"}


@pytest.mark.parametrize("past_notes", [0, 1])
def test_a_column_of_labels_after_the_flags_is_found_and_counts_once_built_again(
    path, tmp_path, past_notes
):
    edited = openpyxl.load_workbook(path)
    rows = sortable_rows(edited["Data"])
    rows[0][-1].offset(0, past_notes).value = "d"
    for row in rows[1:]:
        row[-1].offset(0, past_notes).value = row[4].value  # the gold
    edited.save(tmp_path / "edited.xlsx")
    assert sheetgen.check(tmp_path / "edited.xlsx").figure("failed_checks").value == 1
    again = sheetgen.agreement(tmp_path / "edited.xlsx", write=False)
    judged = {f.of[0]: f.value for f in again.figures if f.name == "accuracy" and f.of}
    assert [*judged] == [*"abcd"] and judged["d"] == 1


@pytest.mark.parametrize("kind", ["gold", "no gold", "interval", "codebook", "scores", "resample"])
def test_notes_stay_with_their_items_when_built_again(tmp_path, kind):
    first = build(kind, tmp_path / "first.xlsx")
    edited = openpyxl.load_workbook(first.output)
    sortable_rows(edited["Data"])[3][-1].value = "see the guide"
    edited.save(tmp_path / "edited.xlsx")
    builder, _, options = KINDS[kind]
    again = getattr(sheetgen, builder)(
        tmp_path / "edited.xlsx", output=tmp_path / "b.xlsx", **options
    )
    assert [figure.value for figure in again.figures] == [figure.value for figure in first.figures]
    rows = stored(again.output).sheets["Data"]
    assert [row[0] for row in rows if "see the guide" in row] == ["item 2"]


def test_a_table_of_words_keeps_one_column_of_notes_when_built_again(tmp_path):
    source = {"item": ["one", "two", "three"], "gold": [*"xyx"], "model": [*"xyy"]}
    for number in range(3):
        path = tmp_path / f"{number}.xlsx"
        source = sheetgen.classifier(source, predictions="model", output=path).output
        cells = [cell for row in stored(path).sheets["Data"] for cell in row]
        assert [cell for cell in cells if str(cell).startswith("Notes")] == ["Notes"]
        assert len(stored(path).sheets["Data"][0]) == 5  # the last is hidden


@pytest.mark.parametrize("places", [3, 12])
def test_headings_sorted_among_the_items_are_refused_and_lose_none(path, tmp_path, places):
    edited = openpyxl.load_workbook(path)
    headings, *rows = sortable_rows(edited["Data"])
    for one, other in pairwise([headings, *rows[:places]]):
        for above, below in zip(one, other, strict=True):
            above.value, below.value = below.value, above.value
    edited.save(tmp_path / "edited.xlsx")
    with pytest.raises(sheetgen.InputError, match=f"headings to row {headings[0].row + places},"):
        sheetgen.agreement(tmp_path / "edited.xlsx", write=False)


def test_a_resampling_workbook_names_its_moved_headings_too(tmp_path):
    edited = openpyxl.load_workbook(build("resample", tmp_path / "book.xlsx").output)
    edited["Data"].move_range("A6:I6", 13)
    edited.save(tmp_path / "edited.xlsx")
    with pytest.raises(sheetgen.InputError, match="headings to row 19,"):
        sheetgen.resample(tmp_path / "edited.xlsx", write=False)


def test_headings_sorted_over_the_titles_are_refused_too(tmp_path):
    edited = openpyxl.load_workbook(build("interval", tmp_path / "book.xlsx").output)
    sheet = edited["Data"]
    for cells, rows in (("A1:E1", 20), ("A5:E5", -4), ("A2:E2", 20), ("A4:E4", -2)):
        sheet.move_range(cells, rows)
    edited.save(tmp_path / "edited.xlsx")
    with pytest.raises(sheetgen.InputError, match="headings to row 2,"):
        sheetgen.agreement(tmp_path / "edited.xlsx", write=False)


@pytest.mark.parametrize(
    "options", [{"annotators": "a,Remarks,Notes"}, {"counts": "a,Remarks,Notes"}]
)
def test_columns_keep_their_roles_when_built_again(tmp_path, options):
    data = {"a": [1, 2, 0, 1], "Remarks": [1, 0, 0, 2], "Notes": [1, 1, 3, 0], "b": [0, 1, 1, 2]}
    first = sheetgen.agreement(data, output=tmp_path / "first.xlsx", **options)
    again = sheetgen.agreement(first.output, write=False)
    assert [(f.identity(), f.value) for f in again.figures] == [
        (f.identity(), f.value) for f in first.figures
    ]


def test_a_resampling_workbook_keeps_the_folds_that_it_was_given(tmp_path):
    data = KINDS["resample"][1] | {"part": [*"uuuvvvwwwuvw"]}
    first = sheetgen.resample(data, features="a,b", fold="part", output=tmp_path / "first.xlsx")
    again, redrawn = (sheetgen.resample(first.output, write=False, folds=n) for n in (None, 2))
    first, again, redrawn = (
        {f.fold: f.value for f in report.figures if f.name == "cv_accuracy" and f.fold}
        for report in (first, again, redrawn)
    )
    assert again == first and [*again] == [*"uvw"] and [*redrawn] == ["1", "2"]


def test_captions_that_a_sort_moved_among_the_items_are_no_labels(tmp_path):
    first = build("gold", tmp_path / "book.xlsx")
    edited = openpyxl.load_workbook(first.output)
    edited["Data"].move_range("A1:E6", 21)
    edited["Data"].delete_rows(1, 6)
    edited.save(tmp_path / "edited.xlsx")
    again = sheetgen.agreement(tmp_path / "edited.xlsx", output=tmp_path / "again.xlsx")
    assert [figure.value for figure in again.figures] == [figure.value for figure in first.figures]
    assert len(sortable_rows(openpyxl.load_workbook(again.output)["Data"])) == 1 + ROWS
