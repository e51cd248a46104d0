import io
import struct
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import xlsxwriter
from data.saving import as_xlsx, notes_of

from sheetgen.data.limits import MAX_CELL_TEXT, MAX_ITEMS, MAX_LABELS, MEGABYTE, guard_zip
from sheetgen.readback.recalc.libreoffice import Document

CAPPED = """
import os, resource, sys
os.environ["OPENBLAS_NUM_THREADS"] = "1"
resource.setrlimit(resource.RLIMIT_AS, (700 << 20, 700 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
from sheetgen import InputError
from sheetgen.data.datasets.annotations import AnnotationOptions, read_annotations
for path in sys.argv[1:]:
    try:
        print(read_annotations([path], AnnotationOptions()).votes.codes.shape)
    except InputError as error:
        print(error)
"""
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")


def bomb(declared_size=None):
    content = io.BytesIO(as_xlsx({"S": [["a", "b"]]}))
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED) as archive:
        with archive.open("xl/worksheets/sheet2.xml", "w") as part:
            for _ in range(100):
                part.write(b" " * MEGABYTE)
        if declared_size:
            archive.filelist[-1].file_size = declared_size
    return content.getvalue()


def far_cell(value, cell="XFD5000"):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["a", "M", "B"])
        sheet.write_column("B1", ["b", "M", "B"])
        sheet.write(cell, value, book.add_format({"bold": True}))
    return content.getvalue()


def ratings(items, labels):
    return ("a,b\n" + "".join(f"L{n % labels},L{n % labels}\n" for n in range(items))).encode()


def assert_read_under_a_cap(save, cases):
    paths = [save(content, str(number)) for number, (content, _) in enumerate(cases)]
    done = subprocess.run([sys.executable, "-c", CAPPED, *paths], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    for line, (_, wanted) in zip(done.stdout.splitlines(), cases, strict=True):
        assert wanted in line


@on_linux
def test_limits_hold_under_a_cap_on_memory_and_time(save):
    cases = [
        (ratings(200_000, 10), "(200000, 2)"),
        (ratings(10_000, 200), "(10000, 2)"),
        (ratings(MAX_ITEMS + 1, 2), f"{MAX_ITEMS + 1} items"),
        (ratings(1_000, MAX_LABELS + 1), f"at most {MAX_LABELS}"),
        (ratings(20_000, 200), "items × labels makes 4000000"),
        (b"a,b\n" + b"M,M\n" * 50_000 + b"M," * 50_000, "cells, and the limit"),
        (b"item" + b",M" * 99_999, "100000 columns"),
        (bomb(), "unzips to more than 64 MB"),
        (bomb(declared_size=10), "unzips to more than 64 MB"),
        (far_cell("x"), "very far from the others"),
        (far_cell(None), "(2, 2)"),
    ]
    assert_read_under_a_cap(save, cases)


@pytest.mark.thorough
@on_linux
def test_a_far_cell_in_an_ods_or_xls_is_refused_under_a_cap(save, libreoffice):
    def saved(form, *cells):
        books = [Document(Path(cell), far_cell(1.2345, cell), "xlsx") for cell in cells]
        return libreoffice.convert(books, form)

    near, *far = saved("ods", "B4", "AMJ50000", "XFD1048576")
    sound, corner = saved("xls", "B4", "IV65536")
    # The record of a number, with its length, row and column. Damage moves it off any sheet.
    here, nowhere = (struct.pack("<4H", 0x203, 14, *at) for at in ((3, 1), (60_000, 60_000)))
    assert sound.count(here) == 1
    cases = [(book, "very far") for book in (*far, corner, sound.replace(here, nowhere))]
    cases += [(near, "(3, 2)"), (sound, "(3, 2)"), (sound[:2000], "damaged")]
    assert_read_under_a_cap(save, cases)


def test_guard_lets_other_files_pass(save):
    assert guard_zip(save("a,b/M,M"), "data.csv") is None


def test_free_text_is_no_label(refusal):
    texts = [f"A sentence of some length, number {n}" for n in range(6)]
    assert "“text” has 6 different values" in refusal(
        {"text": texts, "a": list("MMMBBB")}, annotators=[1, 2]
    )
    references = {
        "a": list("MB" * 10),
        "b": list("BM" * 10),
        "reference": [f"D-{n}" for n in range(20)],
    }
    assert '--gold ""' in refusal(references)
    scores = {"a": [n / 7 for n in range(30)], "b": [n / 11 + 9 for n in range(30)]}
    assert "--scale interval" in refusal(scores, annotators=["a", "b"])


def test_too_many_labels_are_counted_without_gaps_and_spellings(read, refusal):
    def column(size, spell):
        cells = [*map(spell, range(size)), *(f" {spell(n)}".upper() for n in range(size))]
        return dict.fromkeys("ab", (*cells, "", "NA", "?"))

    assert len(read(column(250, str), annotators="a,b", missing=["?"]).labels) == 250
    for spell, noun in ((str, "numbers"), ("label {}".format, "values")):
        message = refusal(column(251, spell), annotators="a,b", missing=["?"])
        assert f"“a” has 251 different {noun}" in message


@pytest.mark.parametrize("character", ["x", "🙂"])
def test_text_too_long_for_a_cell_is_reported(read, character):
    data = read(f"item,a,b/{character * 140_000},M,M/y,B,B")
    assert len(data.items.cells[0].encode("utf-16-le")) == 2 * MAX_CELL_TEXT
    assert "Column “item”: text cut" in notes_of(data)
