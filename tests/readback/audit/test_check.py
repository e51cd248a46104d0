import io
import os
import re
import signal
import subprocess
import sys
import time
import zipfile

import openpyxl
import pytest
from books import assert_live, assert_portable
from hypothesis import given
from hypothesis import strategies as st

import sheetgen
from sheetgen.live.manifest import SHEET
from sheetgen.readback.audit.faults import Fault, rectangles
from sheetgen.readback.manifest import read_manifest
from sheetgen.readback.recalc.engines import open_book

DATA = "xl/worksheets/sheet2.xml"


def rewritten(source, target, change):
    """A copy in which `change(name, xml)` has replaced each part."""
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        parts = {name: old.read(name).decode() for name in old.namelist()}
        changed = {name: change(name, xml) for name, xml in parts.items()}
        assert changed != parts
        for name, xml in changed.items():
            new.writestr(name, xml)
    return target


def through_openpyxl(source, target, change):
    workbook = openpyxl.load_workbook(source)
    change(workbook)
    workbook.save(target)
    return target


def test_a_new_workbook_has_no_fault(small):
    assert_live([small])
    assert_portable(small)
    assert sheetgen.check(str(small)).to_json() == {
        "output": str(small),
        "inputs": {"ann1": "Data!B2:B7", "gold": "Data!C2:C7"},
        "figures": [
            {"name": "accuracy", "of": ["ann1"], "value": 4 / 6, "cell": "Summary!B1"},
            {"name": "failed_checks", "value": 0, "cell": "Summary!B2"},
        ],
        "notes": [],
        "faults": [],
    }


@pytest.mark.parametrize("engine", ["formualizer", "libreoffice"])
def test_a_stale_value_is_named(small, tmp_path, engine, request):
    if engine == "libreoffice":
        request.getfixturevalue(engine)
    path = rewritten(small, tmp_path / "b.xlsx", lambda _, xml: xml.replace(">0.666", ">0.766", 1))
    report = sheetgen.check(path, engine=engine, lang="fr")
    (fault,) = report.faults
    assert (fault.kind, fault.cells) == ("stale", ("Summary!B1",))
    assert re.search("0,7666.*0,6666", fault.message)
    assert report.figure("accuracy", "ann1").value == pytest.approx(4 / 6)


@pytest.mark.parametrize(("cell", "kinds"), [("C1", []), ("D2", ["stale"])])
def test_0_stands_for_an_empty_text_only_where_no_number_is_possible(small, tmp_path, cell, kinds):
    """Summary!C1 chooses between two texts. Data!D2 gave 0 or 1 until its label was cleared."""

    def plant(name, xml):
        if name == DATA and cell == "D2":
            xml = re.sub(r'<c r="B2".*?</c>', "", xml)
        return re.sub(
            rf'<c r="{cell}"[^>]*>(<f>IF.*?</f>).*?</c>', rf'<c r="{cell}">\1<v>0</v></c>', xml
        )

    faults = sheetgen.check(rewritten(small, tmp_path / "b.xlsx", plant)).faults
    assert [fault.kind for fault in faults][:1] == kinds
    assert not faults or "Data!D2" in faults[0].cells


def test_a_stored_error_is_an_error_whatever_the_engine_finds(small, tmp_path):
    def plant(_, xml):
        return re.sub(r'<c r="B3">(<f>_xlfn.*?</f>)<v>1<', r'<c r="B3" t="e">\1<v>#REF!<', xml)

    (fault,) = sheetgen.check(rewritten(small, tmp_path / "b.xlsx", plant)).faults
    assert (fault.kind, fault.cells) == ("error", ("Summary!B3",))


def test_what_excel_respells_is_no_fault(small, tmp_path):
    """Shared formulas as ECMA-376 gives them, and names, numbers and prefixes respelt."""

    def respell(name, xml):
        if name == DATA:
            xml = re.sub(r"<f>IF\(OR\(B[3-7].*?</f>", '<f t="shared" si="0"/>', xml)
            return xml.replace("<f>", '<f t="shared" ref="D2:D7" si="0">')
        xml = xml.replace("'Étiquettes'", "Étiquettes").replace("_xlfn.", "")
        return re.sub(r"(<f>[^<]*)1e-09,0,1\.0", r"\g<1>0.000000001,0,1", xml)

    assert sheetgen.check(rewritten(small, tmp_path / "b.xlsx", respell)).faults == ()


def test_a_range_of_one_cell_may_be_saved_as_that_cell(small, tmp_path):
    """As LibreOffice 25 does. Another cell is still a fault."""
    same = rewritten(small, tmp_path / "a.xlsx", lambda _, xml: xml.replace("B4:B4", "B4"))
    assert sheetgen.check(same).faults == ()
    other = rewritten(small, tmp_path / "b.xlsx", lambda _, xml: xml.replace("B4:B4", "B5"))
    assert sheetgen.check(other).faults[0].kind == "repointed"


def test_a_file_with_no_stored_values_says_so_once(small, tmp_path):
    path = through_openpyxl(small, tmp_path / "b.xlsx", lambda book: book["Data"].cell(3, 2, "B"))
    report = sheetgen.check(path)
    assert [(fault.kind, fault.cells) for fault in report.faults] == [("no_stored_values", ())]
    assert report.figure("accuracy", "ann1").value == pytest.approx(5 / 6)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda book: book.remove(book[SHEET]), "not a sheetgen workbook"),
        (lambda book: book[SHEET].cell(1, 2, 2), "format 2.*Upgrade"),
        (lambda book: book[SHEET].cell(1, 2, "x"), "was altered"),
        (lambda book: book[SHEET].delete_rows(6), "was altered"),
        (lambda book: book[SHEET].cell(4, 2, 0.5), "was altered"),
        (lambda book: book[SHEET].cell(4, 2, "=B1"), "was altered"),
        (lambda book: book[SHEET].cell(4, 4, "[1]"), "was altered"),
        (lambda book: book[SHEET].cell(6, 2, "=ROWS(Data!A1:XFD1048576)"), "was altered"),
    ],
)
def test_a_missing_or_altered_manifest_is_refused(small, tmp_path, change, message):
    with pytest.raises(sheetgen.InputError, match=rf"b\.xlsx.*{message}"):
        sheetgen.check(through_openpyxl(small, tmp_path / "b.xlsx", change))


@pytest.mark.parametrize("size", [0, 3, 2000])
def test_a_file_cut_short_is_refused(small, tmp_path, size):
    (tmp_path / "b.xlsx").write_bytes(small.read_bytes()[:size])
    with pytest.raises(sheetgen.InputError, match=r"b\.xlsx.*damaged"):
        sheetgen.check(tmp_path / "b.xlsx")


def test_a_file_that_unzips_to_too_much_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "b.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(DATA, bytes(70 << 20))
    with pytest.raises(sheetgen.InputError, match="unzips to"):
        sheetgen.check(tmp_path / "b.xlsx")


def test_properties_come_back_as_they_were(write_small, tmp_path):
    properties = {"student": " =é\r\n_x000D_\x01😀 ", "=long": "é =" * 9000}
    book = open_book(write_small(tmp_path / "b.xlsx", properties))
    manifest = read_manifest(book.as_typed(SHEET), "b.xlsx")
    assert (manifest.language, manifest.properties) == ("fr", properties)


@given(st.sets(st.tuples(st.sampled_from("ST"), st.integers(1, 4), st.integers(1, 4)), min_size=5))
def test_ranges_cover_their_cells_once(cells):
    covered = [cell for area in rectangles(cells) for cell in area.cells()]
    assert sorted(covered) == sorted(cells)


def test_thousands_of_cells_make_one_short_message():
    block = [("S", row, column) for row in range(1, 1001) for column in (1, 2)]
    scattered = [("T", row, 1) for row in range(1, 2000, 2)]
    fault = Fault.at("emptied", rectangles(block + scattered))
    assert len(fault.cells) == 1001
    assert "S!A1:B1000, T!A1, T!A3, T!A5, T!A7, T!A9, T!A11, T!A13 and 993 more." in fault.message


@pytest.mark.parametrize("engine", ["formualizer", "libreoffice"])
def test_strict_ooxml_is_read_like_any_xlsx(small, tmp_path, engine, request):
    if engine == "libreoffice":
        request.getfixturevalue(engine)

    def strict(_, xml):
        old = r"schemas\.openxmlformats\.org/(spreadsheetml|drawingml|officeDocument)/2006"
        xml = re.sub(old, r"purl.oclc.org/ooxml/\1", xml)
        return xml.replace("<workbook ", '<workbook conformance="strict" ').replace(
            "0.666", "0.7", 1
        )

    report = sheetgen.check(rewritten(small, tmp_path / "b.xlsx", strict), engine=engine)
    assert [(fault.kind, fault.cells) for fault in report.faults] == [("stale", ("Summary!B1",))]
    assert report.figure("accuracy", "ann1").value == pytest.approx(4 / 6)


def test_bytes_and_open_files_are_checked_like_a_path(small):
    figures, written = sheetgen.check(small).figures, io.BytesIO()
    written.write(small.read_bytes())
    assert sheetgen.check(small.read_bytes()).figures == sheetgen.check(written).figures == figures
    with small.open("rb") as file:
        assert sheetgen.check(file) == sheetgen.check(small)
    with small.open() as text, pytest.raises(sheetgen.InputError, match="binary mode"):
        sheetgen.check(text)
    with pytest.raises(sheetgen.InputError, match=r"^workbook.*damaged"):
        sheetgen.check(b"PK")


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_a_terminated_check_leaves_no_copy(small, tmp_path, libreoffice):
    command = [sys.executable, "-m", "sheetgen", "check", small, "--engine", "libreoffice"]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(tmp_path)}) as process:
        while process.poll() is None and not list(tmp_path.glob("*/lu*")):  # LibreOffice is at work
            time.sleep(0.01)
        process.terminate()
    assert process.returncode == -signal.SIGTERM
    assert not list(tmp_path.iterdir())


def test_a_text_that_xml_cannot_hold_is_not_stale():
    items = [f"hy\ufffephen\uffff {n}" for n in range(4)]
    report = sheetgen.agreement({"item": items, "a": [*"xyxy"], "b": [*"xyyy"]}, write=False)
    assert not sheetgen.check(report.to_bytes()).faults


@pytest.mark.parametrize(
    ("formula", "kinds"),
    [("0", ["replaced"]), (r"\1#REF!,\2", ["repointed", "error"]), (r"\1 \2", [])],
)
def test_a_formula_of_watch_is_checked_by_its_opening(tmp_path, formula, kinds):
    book = sheetgen.agreement(
        {"a": [*"xyxy"], "b": [*"xyyy"]}, only=["fleiss"], output=tmp_path / "book.xlsx"
    ).output

    def change(_, xml):
        return re.sub(r"(?<=<f>)(SIGN\(SUMSQ\()([^<]*)", formula, xml, count=1)

    faults = sheetgen.check(rewritten(book, tmp_path / "changed.xlsx", change)).faults
    assert [fault.kind for fault in faults][: len(kinds) or None] == kinds
