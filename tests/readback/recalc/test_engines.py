import datetime
import io
import os
import sys
import zipfile
from types import SimpleNamespace

import editing
import openpyxl
import pytest
import xlsxwriter
from books import assert_live, edited, formula, recalculated, recomputed, recomputed_with, stored
from data.saving import as_ods
from openpyxl.worksheet.formula import ArrayFormula

from sheetgen import InputError, check
from sheetgen.data.formats import opener
from sheetgen.readback.recalc import libreoffice as office
from sheetgen.readback.recalc.cells import ErrorValue
from sheetgen.readback.recalc.engines import open_book, open_books
from sheetgen.readback.recalc.libreoffice import Document, LibreOffice
from sheetgen.result import Report


def write(path, *formulas):
    """2 and 3 in A1:A2, and (formula, stored value) pairs from B1 down."""
    path.parent.mkdir(exist_ok=True)
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet("Data")
        sheet.write_column("A1", [2, 3])
        sheet.write_string("C1", "=1+1")
        sheet.write("C2", datetime.date(2020, 1, 1), workbook.add_format({"num_format": 14}))
        for row, (source, value) in enumerate(formulas):
            sheet.write_formula(row, 1, source, None, value)
    return path


def saved_as(libreoffice, path, form):
    (content,) = libreoffice.convert([Document(path, path.read_bytes(), "xlsx")], form)
    target = path.with_name(f"saved.{form}")
    target.write_bytes(content)
    return target


@pytest.fixture(params=["formualizer", "libreoffice"])
def engine(request):
    embedded = request.param == "formualizer"
    return None if embedded else request.getfixturevalue("libreoffice")


def test_planted_wrong_values_and_errors_are_caught(tmp_path, engine):
    right = [("=A1+A2", 5), ('=IF(A1=2,"","x")', ""), ("=C1", "=1+1"), ("=C2", 43831)]
    paths = [
        write(tmp_path / "right.xlsx", *right),
        write(tmp_path / "number.xlsx", ("=A1/A2", 0.66667)),
        write(tmp_path / "zero.xlsx", ('=IF(A1=2,"",0)', 0)),
        write(tmp_path / "error.xlsx", ("=A1/0", "#DIV/0!")),
    ]
    with pytest.raises(AssertionError, match="3 wrong cells") as caught:
        assert_live(paths, engine)
    assert [line.split()[:2] for line in str(caught.value).splitlines()[1:]] == [
        [name, "Data!B1"] for name in ("number.xlsx", "zero.xlsx", "error.xlsx")
    ]


def test_files_of_one_name_stay_apart_and_untouched(tmp_path, engine):
    paths = [write(tmp_path / str(n) / "-é b.xlsx", (f"=A1*{n}", 0), ("=1/0", 0)) for n in (1, 2)]
    before = [path.read_bytes() for path in paths]
    results = recalculated([*open_books(paths)], engine)
    assert [values["Data!B1"] for values in results] == [2, 4]
    assert results[0]["Data!B2"] == ErrorValue("#DIV/0!")
    assert [file.read_bytes() for file in sorted(tmp_path.glob("*/*"))] == before


def test_a_text_that_looks_like_a_formula_is_not_one(tmp_path):
    path = write(tmp_path / "b.xlsx", ("=A1+A2", 99))
    assert (formula(path, "Data!B1"), formula(path, "Data!C1")) == ("=A1+A2", None)
    assert (stored(path)["Data!B1"], recomputed(path)["Data!B1"]) == (99, 5)


def test_inputs_can_be_changed(tmp_path):
    path = write(tmp_path / "b.xlsx", ("=SUM(A1:A4)", 5), ("=COUNTA(A1:A4)", 2))
    report = Report(path, inputs={"x": "Data!A1:A4"})
    changes = {"x": {0: None, 2: "=1+1", 3: 10}}
    copy = edited(report, changes, tmp_path / "copy.xlsx")
    for values in (recomputed_with(report, changes), recomputed(copy)):
        assert [values[f"Data!{cell}"] for cell in ("B1", "B2", "A3", "A4")] == [13, 3, "=1+1", 10]


@pytest.mark.thorough
def test_ods_and_xls_are_read_and_bad_files_do_not_lose_the_batch(tmp_path, libreoffice):
    good = write(tmp_path / "good.xlsx", ("=A1+A2", 5))
    ods, xls = (saved_as(libreoffice, good, form) for form in ("ods", "xls"))
    stale, cut, broken = (tmp_path / name for name in ("stale.xlsx", "cut.xlsx", "broken.ods"))
    with zipfile.ZipFile(ods) as source, zipfile.ZipFile(stale, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b'value="5"', b'value="99"'))
    cut.write_bytes(good.read_bytes()[:900])
    with zipfile.ZipFile(broken, "w") as archive:
        archive.writestr("content.xml", "<")
    paths = [cut, ods, broken, xls, tmp_path / "absent.xlsx", stale]
    books = [*open_books(paths, libreoffice)]
    for path, error in zip(paths[::2], books[::2], strict=True):
        assert isinstance(error, InputError)
        assert path.name in str(error)
    assert [book.formulas["Data"] for book in books[1::2]] == [{(1, 2): "=A1+A2"}] * 3
    assert [book.stored["Data!B1"] for book in books[1::2]] == [5, 5, 99]
    assert libreoffice.recalculate(books[5:])[0]["Data!B1"] == 5


@pytest.mark.thorough
def test_libreoffice_does_not_follow_a_link_to_another_file(tmp_path, libreoffice):
    other = write(tmp_path / "other.xlsx", ("=7", 7))
    link = editing.type_in("Data!B1", f"='{other.as_uri()}'#$Data.B1")
    paths = [tmp_path / "linked.xlsx", tmp_path / "linked.ods"]
    source = write(tmp_path / "b.xlsx")
    editing.edit_all([(source, [link], path) for path in paths], tmp_path / "profile")
    write(other, ("=8", 8))
    books = [*open_books(paths, libreoffice)]
    assert [book.stored["Data!B1"] for book in books] == [7, 7]
    # The file's own copy of the linked value may be lost, but the new value is never fetched.
    assert {values["Data!B1"] for values in libreoffice.recalculate(books)} <= {
        7,
        ErrorValue("#N/A"),
    }


def test_formualizer_names_the_workbook_that_it_cannot_compute(tmp_path):
    with pytest.raises(InputError, match=r"link\.xlsx.*--engine libreoffice"):
        recomputed(write(tmp_path / "link.xlsx", ("=[1]X!A1", 0)))


def test_a_stray_cell_far_away_is_refused_before_memory_runs_out(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "b.xlsx") as workbook:
        sheet = workbook.add_worksheet("Data")
        sheet.write("A1", 1)
        sheet.write("XFD9000", 1)
    array = openpyxl.Workbook()
    array.active["A1"] = ArrayFormula("A1:XFD9000", "=1")
    array.save(tmp_path / "array.xlsx")
    for name in ("b.xlsx", "array.xlsx"):
        with pytest.raises(InputError, match="very far"):
            open_book(tmp_path / name)


def test_an_ods_too_big_to_load_is_refused_before_libreoffice_sees_it(tmp_path, monkeypatch):
    monkeypatch.setattr(office, "find_soffice", lambda: None)
    far = as_ods([[1], ["far"] * 200])
    with zipfile.ZipFile(io.BytesIO(far)) as source, zipfile.ZipFile(tmp_path / "b", "w") as target:
        for name in source.namelist():
            repeated = b'<table:table-row table:number-rows-repeated="999999">'
            target.writestr(name, repeated.join(source.read(name).rsplit(b"<table:table-row>", 1)))
    with pytest.raises(InputError, match="very far"):
        open_book(tmp_path / "b")


def test_a_panic_in_calamine_is_a_refusal(tmp_path, monkeypatch):
    def panic(source):
        raise BaseException

    monkeypatch.setattr(opener, "CalamineWorkbook", SimpleNamespace(from_object=panic))
    with pytest.raises(InputError, match="damaged"):
        open_book(write(tmp_path / "b.xlsx"))


FAKE_OFFICE = """
import pathlib, sys, time
for name in sys.argv[sys.argv.index("out") + 1:]:
    content = pathlib.Path(name).read_bytes()
    if content == b"freeze":
        time.sleep(60)
    if content == b"crash":
        sys.exit(139)
    pathlib.Path("out", name).write_bytes(content)
"""


@pytest.mark.thorough
@pytest.mark.skipif(os.name != "posix", reason="the stand-in program is a script")
def test_a_file_that_freezes_or_crashes_libreoffice_is_the_only_one_lost(tmp_path, monkeypatch):
    program = tmp_path / "soffice"
    program.write_text(f"#!{sys.executable}{FAKE_OFFICE}")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    contents = [b"a", b"crash", b"b", b"freeze", b"c"]
    documents = [Document(tmp_path, content, "xlsx") for content in contents]
    results = LibreOffice(seconds=1.5).convert(documents)
    assert results[::2] == [b"a", b"b", b"c"]
    assert "cannot open" in str(results[1])
    assert "was stopped" in str(results[3])


@pytest.mark.parametrize(
    ("variable", "folder"),
    [
        ("PROGRAMFILES", "LibreOffice/program"),
        ("HOME", "Applications/LibreOffice.app/Contents/MacOS"),
    ],
)
@pytest.mark.skipif(sys.platform != "linux", reason="a real installation would be found first")
def test_libreoffice_is_found_off_the_path(tmp_path, monkeypatch, variable, folder):
    program = tmp_path / folder / "soffice"
    program.parent.mkdir(parents=True)
    program.touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv(variable, str(tmp_path))
    assert office.find_soffice() == str(program)


def test_a_missing_engine_is_explained(tmp_path, monkeypatch):
    monkeypatch.setattr(office, "find_soffice", lambda: None)
    with pytest.raises(InputError, match=r"b\.xlsx: LibreOffice was not found"):
        recomputed(write(tmp_path / "b.xlsx"), LibreOffice())
    with pytest.raises(InputError, match="formualizer, libreoffice"):
        check(tmp_path / "b.xlsx", engine="excel")
