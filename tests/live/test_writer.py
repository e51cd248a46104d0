"""Our cells against XlsxWriter's, read back, and against the schemas."""

import datetime
import io
import re
import zipfile

import numpy as np
import openpyxl
import pytest
import xlsxwriter
from hypothesis import example, given, settings
from hypothesis import strategies as st
from openxml_audit import FileFormat, OpenXmlValidator
from python_calamine import CalamineWorkbook

from sheetgen import InputError
from sheetgen.built import BuiltBook
from sheetgen.data.formats.plain import plain_workbook
from sheetgen.live import limits
from sheetgen.live.formula import expression, pattern
from sheetgen.live.formula.expression import Axis, Cases, Words, let
from sheetgen.live.formula.functions import IF
from sheetgen.live.workbook import sheet_data
from sheetgen.live.workbook.spec import Book, Chart, Number, Ruler, Series, Sheet
from sheetgen.live.workbook.tables import Column, name, table, working
from sheetgen.readback.recalc.engines import open_book

NAME = "R&D <l'été>"
PREFIX = "'R&D <l''été>'!"
PIECES = [*"&<>\"' \t\n\r\x00\x01\x1f\x7f\x85\xa0\u2028\ufffe\uffffé文😀%a1", "]]>", "&amp;", "<r>"]
PIECES += ["=1+1", "{=A1}", "#N/A", "TRUE", "http://a.example", "-_x000D_-", "-_x005F_-", "_x"]
texts = st.lists(st.sampled_from(PIECES), max_size=4).map("".join)
floats = st.floats(-1e300, 1e300, allow_subnormal=False) | st.integers(-(10**17), 10**17).map(float)
columns = st.lists(st.none() | texts | floats, min_size=1, max_size=12)


def written(*sheets):
    return BuiltBook(Book("", [Sheet(title, "", "", parts) for title, parts in sheets])).content()


def ours(values):
    """The values from A3 down, and on a second sheet, formulas that show them."""
    item = Axis("item", len(values))
    typed = expression.given("typed", values, item)
    shown = let("shown", IF(typed.ne(Words("<&>")), typed, ""))
    return written(
        (NAME, [table(item, [Column("", name(typed))])]),
        ("Shown", [table(item, [Column("", working(shown, Number.PERCENT))])]),
    )


def xlsxwriters(values):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        typed, shown = book.add_worksheet(NAME), book.add_worksheet("Shown")
        plain, percent = book.add_format({"italic": 1}), book.add_format({"num_format": "0.0%"})
        for row, value in enumerate(values, 2):
            write = {str: typed.write_string, float: typed.write_number}.get(type(value))
            (write or typed.write_blank)(row, 0, value, plain)
            cell, result = f"{PREFIX}A{row + 1}", {"<&>": "", None: 0}.get(value, value)
            shown.write_formula(row, 0, f'=IF({cell}<>"<&>",{cell},"")', percent, result)
    return file.getvalue()


def as_typed(content):
    """Numbers to the 16 digits that XlsxWriter keeps of a given one."""
    book = openpyxl.load_workbook(io.BytesIO(content))
    return [
        (
            f"{c.value + 0.0:.16G}" if isinstance(c.value, int | float) else c.value,
            c.data_type,
            c.number_format,
        )
        for sheet in (NAME, "Shown")
        for (c,) in book[sheet].iter_rows(min_row=3)
    ]


def stored(content, sheet):
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    rows = book.get_sheet_by_name(sheet, load_merged_cells=False)
    return [cell for (cell,) in rows.to_python(skip_empty_area=False, preserve_errors=True)[2:]]


def schema_faults(content, folder):
    (folder / "book.xlsx").write_bytes(content)
    result = OpenXmlValidator(FileFormat.MICROSOFT_365).validate(folder / "book.xlsx")
    return [error.description for error in result.errors]


@settings(max_examples=40)
@given(columns)
@example([*PIECES, None, "", 0.1 + 0.2, -0.0, 1e15, 1e16, 1e-7, 123456789012345678.0])
def test_cells_read_back_as_xlsxwriters(values):
    values = [*values, "end"]
    mine, theirs = ours(values), xlsxwriters(values)
    rounded = [float(f"{v:.16G}") if isinstance(v, float) else v for v in values]
    assert as_typed(ours(rounded)) == as_typed(theirs)
    # No digit is lost, and a text stays a text, where XlsxWriter makes an error of "#N/A".
    assert stored(mine, NAME) == ["" if value is None else value for value in values]
    for value, one, other in zip(
        values, *(stored(c, "Shown") for c in (mine, theirs)), strict=True
    ):
        assert one == (value if value == "#N/A" else other)


def test_a_text_that_looks_like_a_code_stays_as_it_is():
    values = ["_x000D_x000D_", "_x000D\x01", "_x005F_x000D_", "__x0041_", "<r>a</r>"]
    assert stored(ours(values), NAME) == values


@pytest.mark.thorough
def test_libreoffice_takes_no_short_code_out_of_a_text(libreoffice, tmp_path):
    values = ["img_x1_0", "sr_x02_net", "a_x00a_b", "_x00\x01"]
    (path := tmp_path / "book.xlsx").write_bytes(ours(values))
    assert stored(path.read_bytes(), NAME) == values
    (found,) = libreoffice.recalculate([open_book(path)])
    assert {*values[:3]} <= {cell for row in found.sheets[NAME] for cell in row}


def test_a_stored_result_keeps_its_outer_spaces():
    shown = part(ours([" a", "b ", "c d"]), "worksheets/sheet2")
    kept = re.findall('<v xml:space="preserve">(.*?)</v>', shown)
    assert kept == [" a", "b "]


def test_the_file_follows_the_schemas(tmp_path):
    content = ours([*PIECES, None, "", " a ", 1e-7, 1e22])
    assert schema_faults(content, tmp_path) == []
    with (
        zipfile.ZipFile(io.BytesIO(content)) as source,
        zipfile.ZipFile(bad := io.BytesIO(), "w") as copy,
    ):
        for part in source.namelist():
            copy.writestr(part, source.read(part).replace(b't="str"', b't="text"'))
    assert schema_faults(bad.getvalue(), tmp_path)


def tables():
    """Two sheets' worth of every way to lay a block out."""
    item, label, pair = Axis("item", 7), Axis("label", 3), Axis("pair", 4)
    x = expression.given("x", np.arange(21) / 4, item, label)
    weight = expression.given("weight", [1, 2, 3, 4], pair)
    cases = let("cases", Cases(label, [x + 1, IF(x > 2, Words("a<b"), x), x * weight]), pair, item)
    inputs = [
        table(item, [Column("x", working(x), label)]),
        table(pair, [Column("", name(weight))]),
    ]
    repeated = [Column("", working(let("y", x * weight)), label), Column("", working(cases), label)]
    chart = Chart(
        "columns",
        "",
        "",
        Ruler(""),
        Ruler(""),
        [Series("", x.at(item, 0).whole(), cases.at(pair, 1).at(item, 2).whole())],
    )
    return written(("In", inputs), ("Out", [table(item, repeated, each=pair), chart]))


def part(content, name):
    return zipfile.ZipFile(io.BytesIO(content)).read(f"xl/{name}.xml").decode()


def test_each_cell_has_its_own_formula_and_value():
    content = tables()
    formulas, values = (
        openpyxl.load_workbook(io.BytesIO(content), data_only=only)["Out"] for only in (False, True)
    )
    assert [
        (formulas[cell].value, values[cell].value) for cell in ("C14", "D14", "E15", "F36")
    ] == [
        ("=In!C5*In!$A$13", 4),
        ("=In!A5+1", 2.5),
        ('=IF(In!B6>2,"a<b",In!B6)', "a<b"),
        ("=In!C9*In!$A$15", 20),
    ]
    assert '<dimension ref="A1:F36"/>' in part(content, "worksheets/sheet2")
    assert re.findall("<c:v>([^<]+)<", part(content, "charts/chart1")) == [
        "0",
        "0.25",
        "0.5",
        "2.5",
        "1.75",
        "4",
    ]


@pytest.mark.parametrize("cells", [1, 13])
def test_cells_are_the_same_however_many_are_written_at_a_time(monkeypatch, cells):
    def read(content):
        return [[*sheet.values] for sheet in openpyxl.load_workbook(io.BytesIO(content))]

    whole = read(tables())
    for module in (pattern, sheet_data):
        monkeypatch.setattr(module, "CELLS_AT_A_TIME", cells)
    monkeypatch.setattr("sheetgen.live.manifest._BATCH", cells)
    assert read(tables()) == whole


def test_what_a_sheet_cannot_hold_is_refused(monkeypatch):
    assert stored(ours(["x" * 32_767]), NAME) == ["x" * 32_767]
    with pytest.raises(InputError, match=r"R&D.* more than 32,767 characters"):
        ours(["😀" * 16_384])
    item = Axis("item", 2)
    long = Words("x" * 8_200)
    with pytest.raises(InputError, match="formula of the Long sheet"):
        written(("Long", [table(item, [Column("", name(let("long", long, item)))])]))
    for limit in ("ROWS", "SHEET_BYTES"):
        with monkeypatch.context() as patch:
            patch.setattr(limits, limit, {"ROWS": 200, "SHEET_BYTES": 10_000}[limit])
            with pytest.raises(InputError, match=r"R&D.* larger than a spreadsheet"):
                ours([1.0] * 200)


def test_a_plain_workbook_has_xlsxwriters_dates_and_truth_values(tmp_path):
    moments = [datetime.datetime(2024, 2, 29, 13, 5, 59), datetime.date(1900, 2, 28)]
    moments += [
        datetime.date(1900, 3, 1),
        datetime.time(6, 30),
        datetime.timedelta(days=70, hours=3),
    ]
    values = [True, 1, False, 0.0, "1", None, *moments]
    with xlsxwriter.Workbook(theirs := io.BytesIO(), {"in_memory": True}) as book:
        book.add_worksheet("Data").write_column(2, 0, values)
    mine = plain_workbook([[], [], *([value] for value in values)], "")
    found = [
        re.findall(r'r="(A\d+)"(?: s="\d+")?( t="\w")?><v>(.*?)<', part(c, "worksheets/sheet1"))
        for c in (mine, theirs.getvalue())
    ]
    assert [(*cell, float(v)) for *cell, v in found[0]] == [
        (*cell, pytest.approx(float(v), rel=1e-15)) for *cell, v in found[1]
    ]
    assert stored(mine, "Data")[6] == moments[0]
    assert schema_faults(mine, tmp_path) == []
