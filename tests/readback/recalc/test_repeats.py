import importlib
import io
import random
import re
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

import sheetgen
from sheetgen.live.references import Area
from sheetgen.readback.recalc import repeats
from sheetgen.readback.recalc.columns import CodedColumns
from sheetgen.readback.recalc.engines import Upload, open_book
from sheetgen.readback.recalc.sums import SCRATCH

ROWS = range(1, 13)
CHECK = importlib.import_module("sheetgen.api.check")


def rewritten(xlsx, change):
    with (
        zipfile.ZipFile(io.BytesIO(xlsx)) as old,
        zipfile.ZipFile(copy := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name).decode()))
    return copy.getvalue()


def book_of(inputs, *columns, change=lambda _, xml: xml):
    """`inputs` in column A, then columns of formulas, each with the value that it stores."""
    with xlsxwriter.Workbook(file := io.BytesIO()) as workbook:
        sheet = workbook.add_worksheet("S")
        sheet.write_column(0, 0, inputs)
        for column, cells in enumerate(columns, 1):
            for row, (formula, result) in enumerate(cells):
                if formula:
                    sheet.write_formula(row, column, formula, None, result)
                else:
                    sheet.write(row, column, result)
    return open_book(Upload(Path("b.xlsx"), rewritten(file.getvalue(), change)))


def rows_left(inputs, formulas, change=lambda _, xml: xml):
    """The rows of column B that keep their formula."""
    book = book_of(inputs, [(formula, 0) for formula in formulas], change=change)
    repeated = repeats.repeated_columns(book, Area.parse("S!B1:B12"), CodedColumns(book.stored))
    left = open_book(Upload(book.path, repeats.thinned(book, [*repeated]).xlsx))
    assert left.stored == book.stored
    assert left.formulas["S"].items() <= book.formulas["S"].items()
    return [row for row, _ in left.formulas["S"]]


def filled(formula):
    return [formula.format(row) for row in ROWS]


def test_one_formula_is_left_for_each_input():
    formulas = filled('=IF(A{0}<A$1,"&",S!A{0})')
    assert rows_left([1, 2] * 6, formulas) == [1, 2]
    assert rows_left([True, "1", None, 0, *[1] * 8], formulas) == [1, 2, 3, 4, 5]


def test_the_rows_that_a_sorted_table_reads_are_followed():
    formulas = [f"=SUM(A${13 - row}:A${13 - row})" for row in ROWS]
    assert rows_left([5, 6, *[1] * 10], formulas) == [1, 11, 12]


def test_shared_formulas_are_written_out():
    def shared(_, xml):
        xml = xml.replace("<f>A1+1</f>", '<f t="shared" ref="B1:B12" si="0">A1+1</f>')
        return re.sub(r"<f>A\d+\+1</f>", '<f t="shared" si="0"/>', xml)

    assert rows_left([1, 2] * 6, filled("=A{}+1"), change=shared) == [1, 2]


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
        ('=COUNTIFS(A1:A12,"x",B1:B12,">2")+COUNTIFS(A1:A12,A1,B1:B12,3)', 3 + 0, 3),
        ('=COUNTIFS(A1:A12,"",B1:B12,3)+10*COUNTIFS(A1:A12,"<>x",B1:B12,"<9")', 3 + 90, 3),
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
    values = repeats.from_distinct_rows(book, [Area.parse("S!D1"), Area.parse("S!E1:E12")], 12)
    assert values["S!D1"] == pytest.approx(value)
    assert sum(any(row) for row in values.sheets[SCRATCH]) == rows_typed


@pytest.mark.parametrize("row", [1, 6, 12])
@pytest.mark.parametrize(
    ("fault", "doubles", "total"),
    [
        ("none", 2, 12 * 3),
        ("input", 10, 11 * 3 + 11),
        ("stored", 2, 12 * 3),
        ("typed", 5, 11 * 3 + 6),
        ("all stored", 2, 12 * 3),
    ],
)
def test_a_wrong_cell_is_followed_down_to_the_sums(fault, doubles, total, row):
    """Each row has 1, then its double, then that plus 1. One of them is changed to 5."""
    inputs, second = [1] * 12, [(formula, 2) for formula in filled("=2*A{}")]
    if fault == "input":
        inputs[row - 1] = 5
    elif fault == "all stored":
        second = [(formula, 5) for formula, _ in second]
    elif fault != "none":
        second[row - 1] = second[row - 1][0] * (fault == "stored"), 5
    third = [(formula, 3) for formula in filled("=B{}+1")]
    book = book_of(inputs, second, third, [("=SUMPRODUCT(C1:C12)", 36)])
    values = repeats.from_distinct_rows(
        book, [*map(Area.parse, ["S!C1:C12", "S!B1:B12", "S!D1"])], 12
    )
    assert values.within(Area.parse("S!B1:B12")) == [doubles if n == row else 2 for n in ROWS]
    assert values["S!D1"] == total


def test_an_error_reaches_every_cell_that_repeats_it():
    book = book_of([0] * 12, [(formula, 1) for formula in filled("=1/A{}")])
    column = Area.parse("S!B1:B12")
    values = repeats.from_distinct_rows(book, [column], 12)
    assert [*map(str, values.within(column))] == ["#DIV/0!"] * 12


def test_a_change_that_runs_down_a_column_is_left_to_a_whole_recalculation():
    """Each cell repeats the one above, so that it would take a round for each row."""
    book = book_of([], [("", 1), *((f"=B{row}", 0) for row in range(1, 99))])
    assert repeats.from_distinct_rows(book, [Area.parse("S!B2:B99")], 12) is None


@pytest.mark.parametrize("only", [["fleiss"], pytest.param(None, marks=pytest.mark.thorough)])
def test_check_finds_what_a_whole_recalculation_finds(only, tmp_path, monkeypatch):
    draw = random.Random(0)
    labels = "".join(",".join(draw.choices("MB", k=4)) + "\n" for _ in range(60))
    (tmp_path / "labels.csv").write_text("ann1,ann2,ann3,gold\n" + labels)
    xlsx = sheetgen.agreement(tmp_path / "labels.csv", gold="gold", only=only).output.read_bytes()
    parts = zipfile.ZipFile(io.BytesIO(xlsx))
    number = re.compile(r'(?:(<f>[^<]*</f>)|(<c r="[B-E]\d+" s="\d+" t="s">))<v>(\d+)</v>')
    long = [name for name in parts.namelist() if parts.read(name).count(b"<row ") > 60]
    long = [name for name in long if b"ROWS(" not in parts.read(name)]

    def changed(part, is_typed):
        def change(name, xml):
            if name != part or not (found := [*number.finditer(xml)]):
                return xml
            one = draw.choice(found)
            opening = one[2] or ("" if is_typed else one[1])
            return f"{xml[: one.start()]}{opening}<v>{int(one[3]) ^ 1}</v>{xml[one.end() :]}"

        return rewritten(xlsx, change)

    books = [xlsx, *(changed(part, is_typed) for part in long for is_typed in (False, True))]
    in_full = [sheetgen.check(book) for book in books]
    monkeypatch.setattr(CHECK, "_LONG_TABLE", 12)
    monkeypatch.delattr(CHECK, "Calculator")  # so that none takes the long way
    quickly = [sheetgen.check(book) for book in books]
    assert not quickly[0].faults
    assert sum(bool(report.faults) for report in quickly) > len(long)
    for quick, full in zip(quickly, in_full, strict=True):
        assert quick.faults == full.faults
        assert [f.value for f in quick.figures] == pytest.approx([f.value for f in full.figures])
