"""Long labels and headers: nothing is cut off, and nothing is stretched."""

import openpyxl
import pytest

import sheetgen
from sheetgen.analyses.charts import column_chart
from sheetgen.live.formula.expression import Axis
from sheetgen.live.workbook.sizing import text_width

LINE = 15.75  # points
LONG = "Ambiguïté que le contexte élargi ne permet pas de résoudre"


def built(tmp_path, columns, **options):
    sheetgen.agreement(columns, output=tmp_path / "book.xlsx", lang="en", **options)
    return openpyxl.load_workbook(tmp_path / "book.xlsx")


def row_of(sheet, text, column=0):
    return next(row[0].row for row in sheet.iter_rows() if row[column].value == text)


def lines(sheet, row):
    return (sheet.row_dimensions[row].height or LINE) / LINE


def width(sheet, column):
    return next(d.width for d in sheet.column_dimensions.values() if d.min <= column <= d.max)


@pytest.mark.parametrize("label", [LONG, "文脈を広げても解決できない曖昧な二重否定の表現"])
def test_every_row_has_room_for_any_label_of_the_drop_down(tmp_path, label):
    columns = {"item": ["x", "y", "z"], "a": [label, "no", None], "b": ["no", "no", "no"]}
    sheet = built(tmp_path, columns, item="item")["Data"]
    assert [lines(sheet, row_of(sheet, item)) for item in "xyz"] == [2, 2, 2]


def test_a_heading_has_all_its_lines(tmp_path):
    """LibreOffice breaks it after "le", "ne" and "de"."""
    sheet = built(tmp_path, {"a": [LONG, "no"], "b": ["no", "no"]})["Fleiss"]
    assert lines(sheet, row_of(sheet, "Label")) == 4


def test_a_long_header_wraps_over_short_items(tmp_path):
    columns = {LONG: ["x", "y"], "a": ["yes", "no"], "b": ["no", "no"]}
    assert width(built(tmp_path, columns, item=LONG)["Data"], 1) < 35


def test_one_wide_column_does_not_stretch_those_of_the_labels(tmp_path):
    labels = [f"{LONG} {letter}" for letter in "abcdefghijkl"]
    sheet = built(tmp_path, {"a": labels, "b": labels[::-1], "c": labels})["Diagnosis"]
    assert width(sheet, 2) > 30
    assert max(width(sheet, column) for column in range(3, 14)) <= 20


def test_a_chart_grows_more_for_slanted_names_than_for_wrapped_ones():
    def height(*labels):
        axis = Axis("label", len(labels), [{"label": label} for label in labels])
        return column_chart("scores.chart.f1", "", axis, []).height

    assert height("a", "b") < height(LONG, "b") < 400 < height(LONG, *"abcdefghijklmno")


def test_a_width_does_not_depend_on_the_order_of_the_texts():
    texts = [letter * 9 for letter in "Wabcdefghijkl"]
    assert text_width(texts) == text_width(texts[::-1])


def test_headings_wrap_only_on_a_sheet_that_is_too_wide(tmp_path):
    columns = {"a": ["yes", "no", "no"], "b": ["yes", "no", "yes"]}
    sheetgen.agreement(columns, output=tmp_path / "book.xlsx", lang="fr")
    book = openpyxl.load_workbook(tmp_path / "book.xlsx")
    wide, narrow = book["Coefficients"], book["Cohen"]
    assert lines(wide, row_of(wide, "Coefficient")) == 2
    assert lines(narrow, row_of(narrow, "Paire")) == 1
