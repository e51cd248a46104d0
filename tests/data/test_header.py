import pytest
from data.saving import as_xlsx, notes_of, rows_of, spelled

BODY = "x,M,M,M/y,B,M,B/z,B,B,B/t,M,B,M"
WANTED = {"a": "MBBM", "b": "MMBB", "GOLD": "MBBM"}


@pytest.mark.parametrize(
    "top",
    [
        "Lab 3//item,a,b,gold",
        "2024/item,a,b,gold",
        "Author,student 01/Date,2024-01-02/Reference,lab 3//item,a,b,gold",
        "Lab 3, group 2, second try, final/item,a,b,gold",
        "Labels,M,B//item,a,b,gold",
        ",a,b,gold",
        ",Annotators,,/item,a,b,gold",
        "item,Annotators,,gold/,a,b,",
        ",Annotators,,Gold/item,a,b,label",
        "item,a,b,gold/---,---,---,---",
        " ITEM , a , b ,RÉFÉRENCE",
    ],
)
@pytest.mark.parametrize("as_sheet", [False, True])
def test_what_people_put_above_the_data(read, top, as_sheet):
    table = f"{top}/{BODY}"
    data = read(as_xlsx({"S": rows_of(table)}) if as_sheet else table)
    assert spelled(data) == WANTED
    assert list(data.items.cells) == ["x", "y", "z", "t"]


def test_places_and_positions_in_a_table_that_starts_at_b4(read, refusal):
    book = as_xlsx({"S": [[], ["", "Lab"], [], *(["", *r] for r in rows_of(f"n,a,b,c/{BODY}"))]})
    assert spelled(read(book, gold=4)) == WANTED
    assert "column “a”, row 6 (cell C6)" in refusal(book, labels=["M", "N"])


@pytest.mark.parametrize(
    ("table", "wanted"),
    [
        ("M,M/B,M/B,B", {"1": "MBB", "2": "MMB"}),
        ("Lab 3//M,B/B,M/M,M", {"1": "MBM", "2": "BMM"}),
        ("i1,M,B/i2,B,M/i3,M,M", {"2": "MBM", "3": "BMM"}),
        ("i1,,/i2,M,/i3,M,M/i4,B,B", {"2": ".MMB", "3": "..MB"}),
        ("M,M,X/M,B,B/B,B,B/M,M,M", {"1": "MMBM", "2": "MBBM", "3": "XBBM"}),
        ("1,2/2,2/1,1/2,1", {"1": "1212", "2": "2211"}),
        ("gold,tin/gold,gold/tin,tin", {"1": "goldgoldtin", "2": "tingoldtin"}),
    ],
)
def test_first_row_is_data_when_its_labels_recur(read, table, wanted):
    assert spelled(read(table)) == wanted
    assert "no header" in notes_of(read(table))


def test_measurements_without_a_header(read):
    data = read(b"1,5;2,25\n3,5;4\n7,75;8,5\n", scale="interval")
    assert data.labels == (1.5, 2.25, 3.5, 4, 7.75, 8.5)


@pytest.mark.parametrize(
    ("table", "options", "names"),
    [
        ("item,A,B/x,A,A/y,B,A/z,B,B", {}, ("A", "B")),
        ("A,B/A,A/B,A/B,B", {"annotators": ["a", "b"]}, ("A", "B")),
        ("a,b/A,A/B,A/B,B", {}, ("a", "b")),
        ("essay,A,B/i1,A,B/i2,B,B/i3,A,A", {}, ("A", "B")),
        ("r1,r2/A,A/N,N/M,M", {}, ("r1", "r2")),
        ("1,2/M,M/B,M/B,B", {}, ("1", "2")),
        ("essay,1,2/1,4,4/2,1,2/3,2,2/4,4,4", {}, ("1", "2")),
        ("ann,ann/M,M/B,M/B,B", {}, ("ann", "ann (2)")),
        ("item,,/x,M,M/y,B,M/z,B,B", {"header": 1}, ("2", "3")),
    ],
)
def test_first_row_is_a_header(read, table, options, names):
    data = read(table, **options)
    assert data.votes.annotators == names
    assert len(data.items.cells) == table.count("/")


@pytest.mark.parametrize(
    "table",
    [
        "A,C/A,A/B,A/B,B/A,B",
        "A,B,C/A,A,A/B,B,C/C,C,C/A,B,B",
        "x,X,X/y,M,M/z,B,B/t,M,B",
        "essay,1,2,3/e,1,1,2/f,2,2,3/g,3,3,3/h,1,1,1",
        ",0,1/0,1,1/1,0,0/2,0,1/3,1,1",
    ],
)
def test_doubtful_first_row_is_settled_by_an_option(read, refusal, table):
    assert "could be headers or labels" in refusal(table)
    columns = {"annotators": [len(rows_of(table)[0]) - 1, len(rows_of(table)[0])]}
    assert len(read(table, header=1, **columns).items.cells) == table.count("/")
    assert len(read(table, header=0, **columns).items.cells) == table.count("/") + 1


def test_header_option_must_name_a_row(refusal):
    assert "row 9 is empty or does not exist" in refusal("a,b/M,M", header=9)


def test_totals_and_repeated_headers_are_no_items(read):
    data = read(
        f"item,a,b,gold/{BODY[:15]}/item,a,b,gold/{BODY[16:]}//Total,4,4,4/Moyenne :,75 %,0.5,"
    )
    assert spelled(data) == WANTED
    assert "totals left out: 8, 9" in notes_of(data)
    assert "repeat the header left out: 4" in notes_of(data)


def test_tables_end_to_end(read, refusal):
    assert spelled(read("Lab 3/item,a,b/1,M,M/2,B,M//Item,a,b/3,B,B")) == {"a": "MBB", "b": "MMB"}
    assert spelled(read("text,a,b/x,M,M/y,B,M/text,a,b/z,B,B")) == {"a": "MBB", "b": "MMB"}
    for header in ("item,c,d", "item,b,a"):
        assert "row 4: a second table" in refusal(f"item,a,b/1,M,M/2,B,M/{header}/3,B,B")
    assert spelled(read("item,a,b/cat,N,N/item,N,V/run,V,V")) == {"a": "NNV", "b": "NVV"}


def test_words_that_only_look_like_totals(read):
    assert spelled(read("word,a,b/cat,N,N/run,V,N/total,N,N"))["a"] == "NVN"
    assert len(read("a,b/good,good/average,average/average,").items.cells) == 3


@pytest.mark.parametrize(
    ("first", "last", "row"),
    [
        ("/,first pass,second pass", "", 2),
        ("/,rating,rating", "", 2),
        ("", "/Count,12,11", 14),
        ("", "//Right,75 %,/,M,B/M,6,0", 15),
    ],
)
def test_a_row_that_is_no_item_is_refused(refusal, first, last, row):
    body = "".join(f"/i{n},{'MB'[n % 2]},{'MB'[n // 6]}" for n in range(12))
    assert f"row {row}: " in refusal(f"item,Al,Bo{first}{body}{last}")


@pytest.mark.parametrize("last", ["X,Y", "other,unsure", "6,7"])
def test_rare_labels_in_the_last_row_are_labels(read, last):
    one, other = ("1", "5") if last == "6,7" else ("M", "B")
    data = read("a,b" + f"/{one},{one}/{other},{other}" * 6 + f"/{last}")
    assert len(data.items.cells) == 13
