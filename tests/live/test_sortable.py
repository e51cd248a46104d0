"""What LibreOffice's sort buttons need of a table, and the warning on cells of formulas."""

from itertools import pairwise

import openpyxl
import pytest
from books import stored
from workbook_kinds import build

import sheetgen


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return build("gold", tmp_path_factory.mktemp("sortable") / "gold.xlsx").output


@pytest.fixture(scope="module")
def book(path):
    return openpyxl.load_workbook(path)


@pytest.mark.parametrize("name", ["Data", "Disagreements"])
def test_the_headings_are_plain_text_under_a_blank_row(book, name):
    headings, *_ = book[name][book[name].auto_filter.ref]
    assert {cell.data_type for cell in headings} == {"s"}
    assert {cell.value for cell in book[name][headings[0].row - 1]} == {None}


def test_headings_that_name_labels_still_follow_their_list(tmp_path):
    sheet = openpyxl.load_workbook(build("counts", tmp_path / "counts.xlsx").output)["Data"]
    headings, *_ = sheet[sheet.auto_filter.ref]
    assert headings[1].value.startswith("=Settings!")


def test_typing_over_a_formula_is_warned_of_and_nothing_else_is(book):
    for sheet in (sheet for sheet in book if sheet.sheet_state == "visible"):
        rules = [r for r in sheet.data_validations.dataValidation if r.errorStyle == "warning"]
        warned = {cell for rule in rules for area in rule.sqref for cell in area.cells}
        cells = (cell for row in sheet for cell in row)
        assert warned == {(cell.row, cell.column) for cell in cells if cell.data_type == "f"}


def test_check_finds_a_column_of_labels_beside_the_table(path, tmp_path):
    edited = openpyxl.load_workbook(path)
    edited["Data"].cell(9, edited["Data"].max_column + 1, "y")
    edited.save(tmp_path / "edited.xlsx")
    assert sheetgen.check(tmp_path / "edited.xlsx").figure("failed_checks").value == 1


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
    headings, *rows = edited["Data"][edited["Data"].auto_filter.ref]
    for one, other in pairwise([headings, *rows[:places]]):
        for above, below in zip(one, other, strict=True):
            above.value, below.value = below.value, above.value
    edited.save(tmp_path / "edited.xlsx")
    with pytest.raises(sheetgen.InputError, match=f"headings to row {headings[0].row + places},"):
        sheetgen.agreement(tmp_path / "edited.xlsx", write=False)
