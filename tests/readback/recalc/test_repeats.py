import io
import random
import re
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

import sheetgen
from sheetgen.live.manifest import SHEET
from sheetgen.live.references import Area
from sheetgen.readback.audit.values import value_faults
from sheetgen.readback.manifest import read_manifest
from sheetgen.readback.recalc import repeats
from sheetgen.readback.recalc.engines import Upload, open_book
from sheetgen.readback.recalc.sums import SCRATCH

ROWS = range(1, 13)


@pytest.fixture(autouse=True)
def every_table_is_long(monkeypatch):
    monkeypatch.setattr(repeats, "_LONG_TABLE", 12)


def rewritten(xlsx, change):
    with (
        zipfile.ZipFile(io.BytesIO(xlsx)) as old,
        zipfile.ZipFile(copy := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name).decode()))
    return copy.getvalue()


def rows_left(inputs, formulas, results=(0,) * 12, change=lambda _, xml: xml):
    """The rows of column B that keep their formula."""
    with xlsxwriter.Workbook(file := io.BytesIO()) as workbook:
        sheet = workbook.add_worksheet("S")
        sheet.write_column(0, 0, inputs)
        for row, (formula, result) in enumerate(zip(formulas, results, strict=True)):
            sheet.write_formula(row, 1, formula, None, result)
    book = open_book(Upload(Path("b.xlsx"), rewritten(file.getvalue(), change)))
    thinned = repeats.without_repeats(book, [Area.parse("S!B1:B12")])
    left = open_book(Upload(book.path, thinned.xlsx))
    assert left.stored == book.stored
    assert left.formulas["S"].items() <= book.formulas["S"].items()
    return [row for row, _ in left.formulas["S"]]


def filled(formula):
    return [formula.format(row) for row in ROWS]


def test_one_formula_is_left_for_each_input_and_result():
    formulas = filled('=IF(A{0}<A$1,"&",S!A{0})')
    assert rows_left([1, 2] * 6, formulas) == [11, 12]
    assert rows_left([1, 2] * 6, formulas, [0, 0, 7, *[0] * 9]) == [3, 11, 12]
    assert rows_left([True, "1", None, 0, *[1] * 8], formulas) == [1, 2, 3, 4, 12]


def test_the_rows_that_a_sorted_table_reads_are_followed():
    formulas = [f"=SUM(A${13 - row}:A${13 - row})" for row in ROWS]
    assert rows_left([5, 6, *[1] * 10], formulas) == [10, 11, 12]


def test_shared_formulas_are_written_out():
    def shared(_, xml):
        xml = xml.replace("<f>A1+1</f>", '<f t="shared" ref="B1:B12" si="0">A1+1</f>')
        return re.sub(r"<f>A\d+\+1</f>", '<f t="shared" si="0"/>', xml)

    assert rows_left([1, 2] * 6, filled("=A{}+1"), change=shared) == [11, 12]


@pytest.mark.parametrize(
    "formulas",
    [
        filled("=ROW(A{})"),
        filled("=SUM(A$1:A{})"),
        filled("=A1+{}"),
        *(
            [odd if row == 5 else f"=A{row}+A{row}" for row in ROWS]
            for odd in ("=A5+A6", "=A5+A5+1", "=1+A5+A5", "=A5+C5", "=A99+A99")
        ),
    ],
)
def test_equal_inputs_do_not_make_repeats_of_other_formulas(formulas):
    assert rows_left([1] * 12, formulas) == [*ROWS]


@pytest.mark.parametrize(
    ("formula", "value", "rows_typed"),
    [
        ('=1+SUMPRODUCT((A1:A12=")")*1,B1:B12)+SUMPRODUCT(B1:B12*B1)', 1 + 12 + 60, 3 + 2),
        ("=SUMPRODUCT((A1:A12=0)*1,S!B$1:B$12)", 9, 3),  # an empty cell equals 0, and "" does not
        ("=SUMPRODUCT(B1:B12/SUM(B1:B12))", 1, 0),
        ("=SUMPRODUCT(B1:B12*B1:C1)", 30 * 3, 0),
        ("=SUMPRODUCT(B1:B12,C1:C12)", 2 * 21 + 3 * 57, 0),
    ],
)
def test_a_sum_of_products_is_taken_over_the_distinct_rows(formula, value, rows_typed):
    with xlsxwriter.Workbook(file := io.BytesIO()) as workbook:
        sheet = workbook.add_worksheet("S")
        for column, cells in enumerate(
            [[*"))))))", None, None, None, *"xxx"], [2] * 6 + [3] * 6, ROWS]
        ):
            sheet.write_column(0, column, cells)
        sheet.write_formula("D1", formula)
    book = open_book(Upload(Path("b.xlsx"), file.getvalue()))
    values = repeats.from_distinct_rows(book, [Area.parse("S!D1"), Area.parse("S!E1:E12")])
    assert values["S!D1"] == pytest.approx(value)
    assert sum(any(row) for row in values.sheets[SCRATCH]) == rows_typed


@pytest.mark.parametrize("only", [["fleiss"], pytest.param(None, marks=pytest.mark.thorough)])
def test_check_finds_what_a_whole_recalculation_finds(only, tmp_path, monkeypatch):
    draw = random.Random(0)
    labels = "".join(",".join(draw.choices("MB", k=4)) + "\n" for _ in range(60))
    (tmp_path / "labels.csv").write_text("ann1,ann2,ann3,gold\n" + labels)
    xlsx = sheetgen.agreement(tmp_path / "labels.csv", gold="gold", only=only).output.read_bytes()
    parts = zipfile.ZipFile(io.BytesIO(xlsx))
    number = re.compile(r'(?:</f>|<c r="[B-E]\d+" s="\d+" t="s">)<v>(\d+)</v>')
    long = [name for name in parts.namelist() if parts.read(name).count(b"<row ") > 60]
    long = [name for name in long if b">sheetgen<" not in parts.read(name)]

    def one_value_changed(name, xml):
        found = [*number.finditer(xml)]
        if name != part or not found:
            return xml
        one = draw.choice(found)
        return xml[: one.start(1)] + str(int(one[1]) ^ 1) + xml[one.end(1) :]

    books = [xlsx]
    for part in long * 2:  # noqa: B007
        books.append(rewritten(xlsx, one_value_changed))
    book = open_book(Upload(Path("b.xlsx"), xlsx))
    tables = [region.place.now for region in read_manifest(book.as_typed(SHEET), "").regions]
    assert repeats.without_repeats(book, tables) is not book
    values = repeats.from_distinct_rows(book, tables)
    assert not [*value_faults(book, values, set())]  # or every check would take the long way
    quickly = [sheetgen.check(book) for book in books]
    monkeypatch.setattr(repeats, "_LONG_TABLE", 1000)
    in_full = [sheetgen.check(book) for book in books]
    assert [report.faults for report in quickly] == [report.faults for report in in_full]
    assert not quickly[0].faults
    assert sum(bool(report.faults) for report in quickly) > len(long)
    values = [[figure.value for figure in reports[0].figures] for reports in (quickly, in_full)]
    assert values[0] == pytest.approx(values[1])
