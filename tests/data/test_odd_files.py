"""Files whose bytes are not plain UTF-8 CSV."""

import pytest
from data.saving import as_csv, spelled


@pytest.mark.parametrize("delimiter", ["\t", ","])
def test_a_quotation_mark_as_a_token(read, delimiter):
    lines = ["token a b", "He O O", '" O X', "Paris L L", "# ends", '" X O', "said O O", '" O O']
    text = "\n".join(line.replace(" ", delimiter) if "#" not in line else line for line in lines)
    assert spelled(read(text)) == {"a": "OOL.XOO", "b": "OXL.OOO"}


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        ("cp1251", ("верно", "неверно")),
        ("gbk", ("正面", "负面")),
        ("cp932", ("はい", "いいえ")),
        ("cp1250", ("zły", "średni")),
        ("cp1250", ("výborný, přesný", "špatný, nečitelný")),
        ("cp1254", ("hayır", "kararsız")),
        ("cp1252", ("très bien", "à revoir")),
        ("cp1252", ("modéré", "sévère")),
    ],
)
def test_legacy_encodings(read, encoding, labels):
    rows = [["id", "a", "b"], *([n, labels[n % 2], labels[n % 3 > 0]] for n in range(400))]
    assert set(read(as_csv(rows, ";", encoding=encoding)).labels) == set(labels)


@pytest.mark.parametrize(
    ("start", "form"),
    [(b"<stata_dta><header>", "Stata"), (b"$FL2@(#) SPSS", "SPSS"), (b"%PDF-1.7", "PDF")],
)
def test_a_format_that_is_not_read_is_named(refusal, start, form):
    assert f"({form})" in refusal(start + bytes(40))
