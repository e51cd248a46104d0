import openpyxl
import pytest
import xlsxwriter
from books import assert_portable
from openpyxl.workbook.defined_name import DefinedName

import sheetgen


def book_with(path, fill):
    with xlsxwriter.Workbook(path) as workbook:
        workbook.define_name("votes", "=Data!$A$1:$A$9")
        fill(workbook, workbook.add_worksheet("Data"))
    return path


@pytest.mark.parametrize(
    ("formula", "breach"),
    [
        ("=SI(A1=1,1,0)", "function SI"),
        ("=IF(A1=1;1;0)", "semicolon"),
        ("=_xlfn.IFS(A1=1,1)", "function _xlfn.IFS"),
        ("=RANK.AVG(A1,A1:A9)", "function RANK.AVG"),
        ("=_xlfn.ISFORMULA(A1)", "function"),
        ("=_xlfn.FORMULATEXT(A1)", "function"),
        ("=SUM(MMULT(A1:B2,A1:B2))", "function MMULT"),
        ('=INDIRECT("A1")', "function INDIRECT"),
        ("=SUM(OFFSET(A1,1,1))", "function OFFSET"),
        ('=TEXT(A1,"0.00")', "function TEXT"),
        ('="κ = "&FIXED(A1,2,1)', "FIXED follows"),
        ("=UNIQUE(A1:A9)", "dynamic array"),
        ("=SUM(Table1[votes])", "structured"),
        ("='[1]Other book'!A1", "external"),
        ("=SUM(A1#)", "spilled"),
        ("=SUM(A1:A9*B1:B9)", "array arithmetic"),
        ("=SUM((votes)*2)", "array arithmetic"),
        ("=A1:A9", "array arithmetic"),
        ("=MAX(ABS(A1:A9))", "array arithmetic"),
        ("=SUM(COUNTIF(A1:A9,B1:B3))", "array arithmetic"),
        ("=SUMPRODUCT(IF(A1:A9>0,1,0))", "array arithmetic"),
        ("=SUMPRODUCT(--EXACT(A1:A9,B1:B9))", "EXACT over a range"),
        ('=COUNTIF(A1:A9,">=0.5")', "decimal mark"),
        ('=COUNTIFS(A1:A9,1,B1:B9,">="&C1)', "rounds a number"),
        ("=kappa+1", "unknown name"),
        pytest.param("=" + "+".join(["A1"] * 2800), "8,192", id="long"),
        pytest.param("=" + "ABS(" * 65 + "1" + ")" * 65, "64 levels", id="deep"),
        pytest.param("=SUM(" + ",".join("1" * 256) + ")", "255 arguments", id="wide"),
        pytest.param('="' + "x" * 256 + '"', "text over 255", id="wordy"),
    ],
)
def test_a_breach_in_a_cell_is_rejected(tmp_path, formula, breach):
    path = book_with(tmp_path / "b.xlsx", lambda _, sheet: sheet.write_formula("D1", formula))
    with pytest.raises(AssertionError, match=breach):
        assert_portable(path)


BAD = '=INDIRECT("A1")'
ELSEWHERE = {
    "format": lambda _, sheet: sheet.conditional_format("A1", {"type": "formula", "criteria": BAD}),
    "scale": lambda _, sheet: sheet.conditional_format(
        "A1:A9", {"type": "2_color_scale", "max_type": "formula", "max_value": BAD}
    ),
    "validation": lambda _, sheet: sheet.data_validation("A1", {"validate": "list", "source": BAD}),
    "name": lambda book, _: book.define_name("kappa", BAD),
    "local name": lambda book, _: book.define_name("Data!kappa", BAD),
    "array": lambda _, sheet: sheet.write_array_formula("D1:D2", BAD),
}


@pytest.mark.parametrize("where", ELSEWHERE)
def test_a_breach_outside_plain_cells_is_rejected(tmp_path, where):
    with pytest.raises(AssertionError, match="function INDIRECT"):
        assert_portable(book_with(tmp_path / "b.xlsx", ELSEWHERE[where]))


def test_a_name_that_reads_as_a_cell_is_rejected(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.defined_names["icc1"] = DefinedName("icc1", attr_text="Sheet!$A$1")
    workbook.save(tmp_path / "b.xlsx")
    with pytest.raises(AssertionError, match="icc1: invalid name"):
        assert_portable(tmp_path / "b.xlsx")


def test_portable_formulas_pass(tmp_path):
    def fill(_, sheet):
        formulas = [
            '=IF(OR(A1="",B1=""),"[none]; #1",IF(A1=B1,1,0))',
            '=COUNTIFS(votes,$C1,Data!$B$1:$B$9,">0")',
            "=SUMPRODUCT((A1:A9>0.5)*ABS(B1:B9))",
            "=IF(A1=0,0,SUMPRODUCT(A1:A9*B1:B9))",
            "=EXACT(A1,C1)*1+EXACT(A1,C2)*2",
            '=SUBSTITUTE(FIXED(A1,2,1),".",",")',
            "=_xlfn.RANK.AVG(A1,A1:A9)",
        ]
        sheet.write_column("D1", formulas)
        sheet.write_array_formula("E1:E1", "{=SUM(A1:A9*B1:B9)}")
        sheet.write_string("F1", "=OFFSET(A1,1,1)")
        sheet.data_validation("A1", {"validate": "list", "source": "=$C$1:$C$4"})

    assert_portable(book_with(tmp_path / "b.xlsx", fill))


def columns(labels, annotators, gold):
    """Each label in each column, with disagreements and a gap."""
    rows = range(2 * len(labels))
    headers = [f"ann{number}" for number in range(1, annotators + 1)] + ["gold"] * gold
    table = {
        header: [labels[(row + (row == shift)) % len(labels)] for row in rows]
        for shift, header in enumerate(headers)
    }
    table["ann1"][-1] = None
    return {"item": [f"item {row}" for row in rows], **table}


AWKWARD = ["?", "<5", "a*", "=1+1", 'say "no"', "m", "M", "TRUE"]
WORKBOOKS = {
    "plain": (columns("MBAN", 3, gold=True), {"spare_rows": 2}),
    "no gold": (columns("MBAN", 2, gold=False), {}),
    "many annotators": (columns("MB", 8, gold=False), {}),
    "awkward": (columns(AWKWARD, 2, gold=True), {"labels": AWKWARD}),
    "ordinal": (columns([1, 2, 3], 3, gold=True), {"scale": "ordinal"}),
    "interval": (columns([0.5, 1.5, 4], 3, gold=False), {"scale": "interval"}),
    "counts": ({"item": ["a", "b"], "M": [2, 1], "B": [1, 2]}, {"counts": ["M", "B"]}),
}


@pytest.mark.thorough
@pytest.mark.parametrize("lang", ["en", "fr"])
@pytest.mark.parametrize("name", WORKBOOKS)
def test_agreement_workbooks_are_portable(tmp_path, name, lang):
    data, options = WORKBOOKS[name]
    report = sheetgen.agreement(data, output=tmp_path / "b.xlsx", lang=lang, **options)
    assert_portable(report.output)
