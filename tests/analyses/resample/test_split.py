"""`split` gives the table back as it was. Leave-one-out's column, 1 to n, is known in advance."""

import csv
import datetime
import io
import json
from collections import Counter

import openpyxl
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sheetgen

FILES = {
    "quotes and spaces": (
        'id, text ,gold«,fold»\n007,  "a, b",x«,1»\n"8","say ""hi"" ",y«,2»\n9,=1+1,x«,3»',
        "utf-8",
    ),
    "French Excel": ("id;durée;gold«;fold»\r\na;1,50;é«;1»\r\nb;2,0;è«;2»\r\n", "cp1252"),
    "byte order mark": ("\ufeffid,gold«,fold»\r\na,é«,1»\r\nb,€«,2»\r\n", "utf-8"),
    "UTF-16": ("id\tgold«\tfold»\r\na\té«\t1»\r\nb\tŋ«\t2»\r\n", "utf-16"),
    "mixed line ends": ("id,gold«,fold»\ra,x«,1»\r\r\nb,y«,2»\n\r\n", "utf-8"),
    "line breaks": ('id,text«,fold»\r\na,"one\r\n\ntwo"«,1»\r\nb,x\u2028y\x0c«,2»\r\n', "utf-8"),
    "title, gap and total": (
        "My study\n\nid,x,gold«,fold»\na,1,u«,1»\n\nb,2,v«,2»\nc,2,v«,3»\nTotal,5,\n",
        "utf-8",
    ),
    "short rows": ("id,gold,comment«,fold»\na,u«,,1»\nb,v,hm«,2»\nc,v,«,3»\n", "utf-8"),
    "Excel's hint": ("sep=;\nid;gold«;fold»\na;u«;1»\nb;v«;2»\n", "utf-8"),
    "R's row names": ('"id","gold"«,fold»\n"1","a","u"«,1»\n"2","b","v"«,2»\n', "utf-8"),
    "a fold column already": ("id,Fold«,fold (2)»\na,7«,1»\nb,8«,2»\n", "utf-8"),
}


@pytest.mark.parametrize("name", FILES)
def test_a_text_file_changes_only_by_the_cells_added(tmp_path, name):
    marked, encoding = FILES[name]
    pieces = marked.replace("»", "«").split("«")
    source = tmp_path / "data.csv"
    source.write_bytes("".join(pieces[::2]).encode(encoding))
    report = sheetgen.split(source, method="loo")
    assert report.output == tmp_path / "data-split.csv"
    assert report.output.read_bytes() == "".join(pieces).encode(encoding)


@given(st.lists(st.text(' ,;"\r\nab=é\t', max_size=6), min_size=2, max_size=6))
def test_any_text_comes_back(tmp_path_factory, texts):
    rows = [["id", "text"], *([f"r{n}", text] for n, text in enumerate(texts))]
    file, source = io.StringIO(), tmp_path_factory.mktemp("split") / "data.csv"
    csv.writer(file).writerows(rows)
    source.write_bytes(file.getvalue().encode())
    output = sheetgen.split(source, method="loo", delimiter=",").output
    with output.open(newline="", encoding="utf-8") as written:
        assert list(csv.reader(written)) == [[*row, str(n or "fold")] for n, row in enumerate(rows)]


@pytest.mark.parametrize("end", ["", "\n"])
def test_a_quotation_mark_that_would_swallow_the_new_cell_is_refused(tmp_path, end):
    source = tmp_path / "data.csv"
    source.write_text(f'id,text\na,5" disk\nb,"left open{end}')
    with pytest.raises(sheetgen.InputError, match="line 3: a quotation mark is left open"):
        sheetgen.split(source)


def cells(path):
    sheet = openpyxl.load_workbook(path).active
    assert not any(cell.data_type == "f" for row in sheet.iter_rows() for cell in row)
    return [list(row) for row in sheet.iter_rows(values_only=True)]


def test_a_workbook_keeps_the_type_of_each_value(tmp_path):
    rows = [
        ["id", "x", "when", "text"],
        ["0012", 1.5, datetime.datetime(2020, 2, 29), "=1+1"],
        [12, "1.50", datetime.datetime(2020, 3, 1, 8, 30), " <r>x</r>"],
        ["c", True, None, "<r>a & b</r>"],
    ]
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.active["D2"].data_type = "s"
    book.save(tmp_path / "data.xlsx")
    output = sheetgen.split(tmp_path / "data.xlsx", method="loo").output
    assert cells(output) == [[*row, n or "fold"] for n, row in enumerate(rows)]


def test_other_formats_take_as_numbers_only_columns_that_lose_nothing(tmp_path):
    source = tmp_path / "data.csv"
    source.write_text("id,x,,code,text\n007,1.5,,1.10,=A1\n8,-2,,1.1,\n")
    book, lines = (
        sheetgen.split(source, method="loo", output=tmp_path / name).output
        for name in ("out.xlsx", "out.jsonl")
    )
    assert cells(book)[1:] == [
        ["007", 1.5, None, "1.10", "=A1", 1],
        ["8", -2, None, "1.1", None, 2],
    ]
    assert list(map(json.loads, lines.read_text().splitlines())) == [
        {"id": "007", "x": 1.5, "code": "1.10", "text": "=A1", "fold": 1},
        {"id": "8", "x": -2, "code": "1.1", "text": None, "fold": 2},
    ]


def test_json_keeps_its_keys_and_values(tmp_path):
    records = [{"id": 2**60, " a  b": ["x", {"y": 1}], "t": ""}, {"id": 1, " a  b": 1.0, "t": None}]
    source = tmp_path / "data.jsonl"
    source.write_text("\n\n".join(map(json.dumps, records)))
    lines = sheetgen.split(source, method="loo").output.read_text().splitlines()
    assert lines == [json.dumps(record | {"fold": n}) for n, record in enumerate(records, 1)]


@pytest.mark.parametrize("frame", [dict, pd.DataFrame, pl.DataFrame])
def test_frames_are_stratified_by_their_gold(tmp_path, frame):
    table = {"x": [-0.5, None, *range(10)], "gold": ["a"] * 9 + ["b"] * 3}
    table["x"][2:] = map(float, table["x"][2:])
    report = sheetgen.split(frame(table), method="holdout", output=tmp_path / "out.tsv")
    written = pd.read_csv(report.output, sep="\t")
    assert written.drop(columns="holdout").equals(pd.DataFrame(table))
    assert written["holdout"].tolist() == report.columns["holdout"]
    assert Counter(written["gold"][written["holdout"] == "test"]) == {"a": 3, "b": 1}


def test_a_seed_settles_the_partition(tmp_path):
    def folds(seed):
        output = tmp_path / "out.csv"
        return sheetgen.split({"id": range(30)}, seed=seed, output=output, force=True).columns

    assert folds(1) == folds(1) != folds(2)


def test_rows_of_one_item_are_pointed_out(tmp_path):
    report = sheetgen.split({"id": list("aabc")}, output=tmp_path / "out.csv")
    assert any("several rows (“a”)" in note for note in report.notes)


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ({"id": ["a"]}, {}, "fewer than two rows"),
        ({"id": ["a", "b"]}, {"folds": 3}, "from 2 to 2"),
        ({"id": ["a", "b"]}, {"method": "random"}, "no such method"),
        ({"id": ["a", "b"]}, {"method": "holdout", "folds": 2}, "goes with --method kfold"),
        ({"id": ["a", "b"]}, {"gold": "class", "method": "loo"}, "no such column"),
        ({"gold": [k / 7 for k in range(30)]}, {}, "give --no-stratify"),
        ({"id": ["a", "=HYPERLINK(A1)"]}, {}, "row 2: in a CSV file"),
        ({"id": ["a", "b" * 40_000]}, {"output": "out.xlsx"}, "too long a text"),
        ({"id": ["a", "b"]}, {"output": "out.pdf"}, "must end in"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(
    tmp_path, monkeypatch, table, options, message
):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(sheetgen.InputError, match=message):
        sheetgen.split(table, **{"output": "out.csv", **options})
    assert not list(tmp_path.iterdir())


def test_neither_the_input_nor_an_earlier_output_is_replaced(tmp_path):
    source = tmp_path / "data.csv"
    source.write_text("id,gold\na,u\nb,v\n")
    with pytest.raises(sheetgen.InputError, match="never overwritten"):
        sheetgen.split(source, output=source, force=True)
    sheetgen.split(source)
    with pytest.raises(sheetgen.InputError, match="already exists"):
        sheetgen.split(source)
    assert source.read_text() == "id,gold\na,u\nb,v\n"


def test_one_column_of_sentences_is_not_cut_at_its_commas(tmp_path):
    (path := tmp_path / "texts.csv").write_text("text\nhello, world\nfoo\nbar\nbaz\n")
    with pytest.raises(sheetgen.InputError, match="--delimiter tab"):
        sheetgen.split(path, folds=2)
    assert len(sheetgen.split(path, folds=2, delimiter="tab").columns["fold"]) == 4
