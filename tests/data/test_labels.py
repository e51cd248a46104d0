import numpy as np
import pytest
from data.saving import as_xlsx, columns_of, notes_of, spelled

from sheetgen import InputError
from sheetgen.data.cells import parse_number
from sheetgen.data.options import TableOptions
from sheetgen.data.tables.labels import find_label
from sheetgen.data.tables.numbers import read_numbers
from sheetgen.data.tables.read import read_table


def twice(*labels):
    return {"a": labels, "b": labels}


def test_spellings_merge_into_the_commonest(read):
    data = read(
        twice("Été", "été", "été ", "e\u0301te\u0301", "\u00a0ÉTÉ\u200b", "1", "1.0", "1,0", 1)
    )
    assert columns_of(data)["a"] == ["été"] * 5 + [1] * 4
    assert "Read as “été”: “Été”" in notes_of(data)
    assert "Read as “1”: “1.0”, “1,0”" in notes_of(data)


def test_order_is_numbers_then_words(read):
    assert read(twice("zed", 10, "Été", 9, "apple", -1.5)).labels == (
        -1.5,
        9,
        10,
        "apple",
        "Été",
        "zed",
    )


def test_numbers_that_a_spreadsheet_cannot_tell_apart_are_one_label(read):
    assert read(twice(0.1 + 0.2, 0.3, 1)).labels == (0.3, 1)


def test_declared_labels_give_order_and_spelling(read):
    data = read(twice("m", "b", "2.0"), labels=["N", "M", "B", "2"])
    assert data.labels == ("N", "M", "B", 2)
    assert spelled(data)["a"] == "MB2"


def test_spellings_declared_apart_stay_apart(read, refusal):
    assert spelled(read(twice("m", "M "), labels=["M", "m"]))["a"] == "mM"
    assert "“Ab” is not one of" in refusal(twice("ab", "Ab"), labels=["AB", "ab"])
    codes = ["1.1", "1.9", "1.10"]
    assert "may be two codes" in refusal(twice(*codes))
    assert columns_of(read(twice(*codes), labels=codes))["a"] == ["1.1", 1.9, "1.10"]


def test_na_words(read, refusal):
    data = read(twice(1, "NA", "NaN", "NULL", "#N/A", 99))
    assert columns_of(data)["a"] == [1, None, None, None, None, 99]
    assert read(twice("M", "N/A")).labels == ("M", "N/A")
    words = twice("M", "NA")
    for options in ({}, {"labels": ["M", "B"]}):
        assert "row 2: “NA” could be a gap or a label" in refusal(words, **options)
    assert spelled(read(words, missing=["na"]))["a"] == "M."
    assert spelled(read(words, labels=["M", "NA"]))["a"] == "MNA"
    assert spelled(read(twice(1, "NA"), labels=[1, 2]))["a"] == "1."
    assert spelled(read(twice(1, "99.0"), missing=[99]))["a"] == "1."


@pytest.mark.parametrize(
    ("cells", "options", "message"),
    [
        (["M"], {"labels": ["M", "M"]}, "listed twice"),
        (["M"], {"labels": ["M", ""]}, "is empty"),
        (["M"], {"labels": ["M", "B"], "missing": ["b"]}, "in both"),
        (["low", "high"], {"scale": "ordinal"}, "lowest to highest with --labels"),
        ([1, 2, 3, "x"], {"scale": "interval"}, "row 4: “x” is not a number"),
        ([1, 2], {"scale": "interval", "labels": [1, 2, "x"]}, "“x” is not a number that"),
        ([1, -2], {"scale": "ratio"}, "is negative"),
        ([1, 2], {"scale": "log"}, "--scale"),
        (["", ""], {}, "no label in it yet"),
        (["M", "x" * 2000], {}, "too many for a label"),
    ],
)
def test_refusals(refusal, cells, options, message):
    assert message in refusal(twice(*cells), **options)


def test_ratings_are_categories_up_to_twenty_values_or_when_declared(read):
    def is_categorical(n, **options):
        ratings = twice(*(x / 2 for x in range(n)))
        return read(ratings, scale="interval", **options).categorical

    assert is_categorical(20)
    assert not is_categorical(21)
    assert is_categorical(21, labels=[x / 2 for x in range(21)])


@pytest.mark.parametrize(
    ("common", "slip", "why"),
    [
        ([1, 2, 3], "_1", "may be a slip for “1”"),
        ([1, 2, 3], "x", "is a word among numbers"),
        ([1, 2, 3], 33, "is far from the other numbers"),
        (["positif", "négatif"], "negatif", "may be a slip for “négatif”"),
        (["positif", "négatif"], "postif", "may be a slip for “positif”"),
        (["M", "B"], "MM", "may be a slip for “M”"),
        (["M", "B"], 0, "is a number among words"),
        (["M", "B"], "see above", "occurs only once"),
    ],
)
def test_a_slip_is_pointed_out_and_kept(read, common, slip, why):
    rows = [["a", "b"], *([label, label] for label in common * 10)]
    rows[7][1] = slip
    data = read(as_xlsx({"S": rows}))
    assert f"(cell B8): “{slip}” {why}" in notes_of(data)
    assert columns_of(data)["b"][6] == slip


@pytest.mark.parametrize("labels", [["class1", "class2"], ["A", "A+"], ["M", "N"], [1, 2]])
def test_ordinary_labels_raise_no_note(read, labels):
    assert "label of its own" not in notes_of(read(twice(*labels * 5, labels[0])))


@pytest.mark.parametrize(
    ("text", "decimal", "number"),
    [
        ("0,5", None, 0.5),
        ("−2", None, -2),
        ("1e-05", None, 0.00001),
        ("1\u202f234,5", None, 1234.5),
        ("1,234.5", None, 1234.5),
        ("1.234.567", None, 1234567),
        ("1,234", ".", 1234),
        ("1,234", ",", 1.234),
        ("1.234", ",", 1234),
        ("１２", None, 12),
        *((text, None, None) for text in ("inf", "1_0", "1,2,3", "1e999", "<5", "-")),
    ],
)
def test_parse_number(text, decimal, number):
    assert parse_number(text, decimal) == number


def numbers(cells, **options):
    return read_numbers(read_table({"x": cells}, TableOptions(**options)).columns[0])


def test_a_column_of_numbers():
    found = numbers(["0,25", "1,234", "", "NA", "85 %", "-99"], missing=["-99"])
    np.testing.assert_array_equal(found, [0.25, 1.234, np.nan, np.nan, 0.85, np.nan])
    assert numbers([0.1 + 0.2, 0.3]).tolist() == [0.1 + 0.2, 0.3]
    assert numbers(["1.234", "5"]).tolist() == [1.234, 5]
    assert numbers(["-1e-05", ".5", "2."]).tolist() == [-0.00001, 0.5, 2]
    assert numbers([1.234, "1.234"], decimal=",").tolist() == [1.234, 1234]
    with pytest.raises(InputError, match="row 2: “high” is not a number"):
        numbers(["1", "high"])


@pytest.mark.parametrize("cells", [["1,234", "5"], ["1,234", "0.5"], ["1.234", "0,5"]])
def test_decimals_or_thousands_are_not_guessed(cells):
    with pytest.raises(InputError, match=r"row 1: .* --decimal"):
        numbers(cells)


def test_find_label_prefers_the_exact_spelling():
    labels = ["Poor", "m", "M", 1]
    assert [find_label(x, labels) for x in ("poor", "M", "1.0", "x")] == [0, 2, 3, None]


def test_different_words_are_never_merged(read):
    labels = ["Maße", "Masse", "x²", "x2", "10²", "102"]
    assert len(read({"a": labels * 2, "b": labels * 2}).labels) == 6


def test_a_declared_code_keeps_its_zero(read):
    assert read({"a": [1, 2, 1], "b": ["01", "02", "02"]}, labels=["01", "02"]).labels == (
        "01",
        "02",
    )


def test_ids_too_long_for_a_number_stay_apart(read):
    labels = ["1" * 17 + "1", "1" * 17 + "2"]
    assert read({"a": labels * 2, "b": labels * 2}).labels == tuple(labels)


@pytest.mark.parametrize("form", ["100000000000000{}", "100000000000000{}.0", "100000000000000.{}"])
def test_measurements_that_differ_past_15_digits_are_refused(read, form):
    with pytest.raises(InputError, match="more than the 15 digits"):
        read(twice(*map(form.format, (1, 4, 7))), scale="interval", annotators=["a", "b"])


def test_measurements_lose_a_floats_last_digits(read):
    data = read(twice(repr(0.1 + 0.2), "1234567.8901234567", "7"), scale="interval")
    assert data.labels == (0.3, 7, 1234567.89012346)
