import pytest
from openpyxl.formula.translate import Translator

from sheetgen.readback.recalc.cells import Formulas
from sheetgen.readback.recalc.package import SheetFormulas


def read(xml):
    found = SheetFormulas(xml.encode())
    return dict(Formulas(found.rows, found.columns, found.texts))


def formulas(rows, prefix=""):
    xml = f"<worksheet><sheetData>{rows}</sheetData><extLst><xm:f>A1</xm:f></extLst></worksheet>"
    xml = xml.replace("</", f"\0/{prefix}").replace("<", f"<{prefix}").replace("\0", "<")
    return read(xml)


@pytest.mark.parametrize(
    "formula",
    [
        "=COUNTIF(Data!$B5:$F5,H$4)*10%",
        "=SUM(A:B,$C:C,3:$4)+LOG10(Z9)+1E5",
        "=IF('A1 l''an'!A1=\"B2 %d\",'T1'!$A$1,total_A1)",
    ],
)
def test_a_shared_formula_is_copied_as_openpyxl_would(formula):
    first = f'<row><c r="B2"><f t="shared" si="3" ref="B2:D9">{formula[1:]}</f></c></row>'
    found = formulas(first + '<row><c r="D9"><f t="shared" si="3"/><v>1</v></c></row>')
    assert found == {(2, 2): formula, (9, 4): Translator(formula, "B2").translate_formula("D9")}


@pytest.mark.parametrize("prefix", ["", "x:"])
def test_a_cell_with_no_address_follows_the_one_before(prefix):
    rows = '<row r="3"><c r="C3"/><c><f>1&lt;2</f></c></row><row><c/><c><f>2</f><v>2</v></c></row>'
    assert formulas(rows, prefix) == {(3, 4): "=1<2", (4, 2): "=2"}


@pytest.mark.parametrize(
    ("last", "formula"),
    [
        ("<f>&quot;é&amp;lt;&apos;&quot;&lt;A1</f>", """="é&lt;'"<A1"""),
        ("<f>&#34;a&#10;&#34;</f>", '="a\n"'),
        ('<f t="shared" si="0" ref="C9:C9">A1</f>', "=A1"),
    ],
)
def test_a_long_sheet_is_read_like_a_short_one(last, formula):
    rows = "".join(f'<row><c r="B{n}" s="1"><f>A{n}&gt;0</f></c></row>' for n in range(1, 3000))
    xml = f'<worksheet>{rows}<row><c r="C9">{last}</c></row></worksheet>'
    expected = {(n, 2): f"=A{n}>0" for n in range(1, 3000)} | {(9, 3): formula}
    assert read(xml) == expected
