import pytest
from data.saving import as_xlsx, decoded, notes_of, rows_of, spelled

from sheetgen.data.model import GAP, MANY_ANNOTATORS, Crowd, Panel

LONG = {"label_column": "label", "annotator_column": "who"}


def test_long_data(read):
    data = read(
        "id,text,who,label,gold/1,x,r10,M,M/2,y,r2,B,/1.0,x,R2,B,M/2,y,r10,,B/3,z,r2,M,", **LONG
    )
    assert spelled(data) == {"r2": "BBM", "r10": "M..", "GOLD": "MB."}
    assert list(data.items.cells) == [1, 2, 3]
    assert [(c.header, list(c.cells)) for c in data.carried] == [("text", ["x", "y", "z"])]


def test_items_of_one_table_are_never_merged_as_labels_are(read):
    data = read("id,who,label/1.1,a,M/1.10,b,B/Paris,a,M/paris,b,B", **LONG)
    assert spelled(data) == {"a": "M.M.", "b": ".B.B"}
    assert "No item has labels from two annotators" in notes_of(data)


def test_a_repeated_row_counts_once(read):
    data = read("id,who,label/x,a,M/x,b,B/x,a,m/y,a,M", **LONG)
    assert spelled(data) == {"a": "MM", "b": "B."}
    assert "row 4 (cell C4): repeats an earlier row" in notes_of(data)


def test_an_annotator_called_gold_is_the_gold(read):
    data = read("id,who,label/x,a,M/x,Gold,B/x,z,M/y,z,B/y,Gold,B", **LONG)
    assert spelled(data) == {"a": "M.", "z": "MB", "GOLD": "BB"}


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (
            "id,who,label/x,a,M/x,b,M/x,a,B",
            LONG,
            "row 4 (cell C4): “a” gives item “x” the label “B”",
        ),
        ("id,who,label,gold/x,a,M,M/x,b,M,B", LONG, "(cell D3): item “x” has two gold labels"),
        ("id,who,label/x,a,M/,b,M", LONG, "(cell A3): empty, on a row that has a label"),
        ("id,who,label/x,a,M/x,,M", LONG, "(cell B3): empty"),
        ("id,who,label/x,a,M/y,a,M", LONG, "two annotators"),
        ("who,label/a,M/b,M", LONG, "--item"),
        ("id,label/x,M/y,M", {"label_column": 2}, "no item of column “id” has two labels"),
        ("rater,x,label/a,i,M/a,j,M/b,i,B", {"label_column": 3}, "seems to name annotators"),
        ("id,who,p,q/x,a,M,M/x,b,M,B", {"annotator_column": "who"}, "--label-column"),
        ("id,a,b/x,M,M", {"annotators": [2, 3], "counts": [2, 3]}, "different shapes"),
    ],
)
def test_long_refusals(refusal, table, options, message):
    assert message in refusal(table, **options)


def test_without_annotators_every_row_counts(read):
    data = read("id,label/x,M/y,B/x,M/y,/x,B", label_column="label")
    assert data.votes.workers == ()
    assert [decoded(data, row) for row in data.votes.codes] == [["M", "M", "B"], ["B", None, None]]


def crowd(workers, each):
    given = [(i, f"w{(i + k) % workers}", "MB"[k % 2]) for i in range(100) for k in range(each)]
    return dict(zip(["id", "who", "label"], zip(*given, strict=True), strict=True))


def test_many_sparse_workers_are_packed(read):
    data = read(crowd(100, 3), **LONG)
    assert isinstance(data.votes, Crowd)
    assert data.votes.codes.shape == (100, 3)
    assert decoded(data, data.votes.codes[99]) == ["M", "B", "M"]
    assert [data.votes.workers[code] for code in data.votes.worker_codes[99]] == ["w99", "w0", "w1"]
    assert isinstance(read(crowd(MANY_ANNOTATORS, 3), **LONG).votes, Panel)
    assert isinstance(read(crowd(40, 30), **LONG).votes, Panel)


def test_sparse_wide_data_is_packed_past_a_hundred_columns(read):
    def sparse(n):
        return {
            f"w{w}": ["MB"[i % 2] if w in (i, i + 1) else "" for i in range(n)] for w in range(n)
        }

    assert len(read(sparse(100)).votes.annotators) == 100
    assert read(sparse(101)).votes.worker_codes[[0, 100]].tolist() == [[0, 1], [100, GAP]]


ONE, TWO = "id,label/x,M/007,B/z,B", "label,ID/M,7/M,X/B,t"
JOINED = {"ann1": "MBB.", "ann2": "MM.B"}


def test_a_file_for_each_annotator_is_joined_by_item(read, save):
    data = read(
        save(ONE, "ann1.csv"), save(as_xlsx({"S": rows_of(TWO), "Cover": [["Lab 3"]]}), "ann2.xlsx")
    )
    assert spelled(data) == JOINED
    assert "ann1.csv lacks 1 of the items: “t”" in notes_of(data)
    assert "ann2.xlsx, sheet “S” lacks 1 of the items: “z”" in notes_of(data)
    assert "spelled differently: “X”, “7”" in notes_of(data)


def test_a_sheet_for_each_annotator_and_one_for_the_gold(read):
    sheets = {"Key": "label,meaning/M,one/B,two", "ann1": ONE, "ann2": TWO, "Gold": "id,label/z,M"}
    data = read(as_xlsx({name: rows_of(table) for name, table in sheets.items()}))
    assert spelled(data) == JOINED | {"GOLD": "..M."}
    assert data.gold.header == "Gold"


def test_files_with_one_name_are_told_apart_by_folder(read, refusal, save):
    one, two = save(ONE, "a/labels.csv"), save(TWO, "b/labels.csv")
    assert [name[-8] for name in read(one, two).votes.annotators] == ["a", "b"]
    assert "given twice" in refusal(one, two, one.parent / "../a/labels.csv")


def test_files_are_never_joined_by_position(refusal, save):
    files = [save("label/M/B", name) for name in ("a.csv", "b.csv")]
    assert "never matched by position" in refusal(*files, label_column="label")
    assert "never matched by position" in refusal("a,b/M,M/B,B", gold_file=save(ONE, "g.csv"))


def test_long_files_follow_on_from_each_other(read, save):
    files = save("id,who,label/x,a,M/y,a,B", "1.csv"), save("id,who,label/y,b,M", "2.csv")
    assert spelled(read(*files, **LONG)) == {"a": "MB", "b": ".M"}


@pytest.mark.parametrize(
    "gold", ["id,gold/t,M/y,A/x,B", "Answer,id,comment/M,t,/A,y,/B,x,hard", "key,k/t,M/y,A/x,B"]
)
def test_gold_in_its_own_file(read, save, gold):
    data = read("id,genre,a,gold/x,p,M,/y,p,B,/x,q,B,/z,q,M,/,q,M,", gold_file=save(gold, "k.csv"))
    assert spelled(data) == {"a": "MBBMM", "GOLD": "BAB.."}
    assert "not in the data (1): “t”" in notes_of(data)
    assert "no gold for 1 of the items: “z”" in notes_of(data)


def test_gold_file_refusals(refusal, save):
    def message(gold):
        return refusal("id,a,b/x,M,M/y,B,B", gold_file=save(gold, "k.csv"))

    assert "none of its items (“1”, “2”) is in the data" in message("id,gold/1,M/2,B")
    assert "two gold labels" in message("id,gold/x,M/x,B")
    assert "name the gold with --gold" in message("id,p,q/x,M,B/y,B,B")


def test_gold_is_never_headed_like_an_annotator(read, save):
    assert (
        read("id,a,b/x,M,M/y,B,B", gold_file=save("id,A/x,M/y,B", "k.csv")).gold.header == "A (2)"
    )


def test_counts(read):
    data = read("id,yes,no/x,1,1/y,2,0/z,0,2/,3,3", counts=["yes", "no"])
    assert data.votes.counts.tolist() == [[1, 1], [2, 0], [0, 2]]
    table = "id,yes,no,skip,gold/x,3,0,1,YES/y,,2.0,0,no/Total,3,2,1,"
    data = read(table, counts=["yes", "no", "skip"], missing=["skip"])
    assert (data.labels, data.votes.counts.tolist()) == (("yes", "no"), [[3, 0], [0, 2]])
    assert decoded(data, data.gold.codes) == ["yes", "no"]
    data = read(table, counts=["yes", "no"], labels=["no", "maybe", "yes"])
    assert data.votes.counts.tolist() == [[0, 0, 3], [2, 0, 0]]
    data = read("id,3,1,2/x,5,0,1/y,0,4,2", counts=["3", "1", "2"], scale="interval")
    assert (data.labels, data.votes.counts.tolist()) == ((1, 2, 3), [[0, 1, 5], [4, 2, 0]])


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ("x,1,0.5", {}, "(cell C2): “0.5” is not a count"),
        ("x,1,-1", {}, "is not a count"),
        ("x,1,1", {"labels": ["yes", "maybe"]}, "“no” counts none of the labels"),
    ],
)
def test_count_refusals(refusal, rows, options, message):
    assert message in refusal(f"id,yes,no/{rows}", counts=["yes", "no"], **options)
