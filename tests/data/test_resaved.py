"""However a table is saved, it reads as the same labels."""

import csv
import random
import unicodedata
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
from data.saving import as_csv, as_jsonl, as_ods, as_xlsx, columns_of
from hypothesis import given, settings
from hypothesis import strategies as st

import sheetgen
from sheetgen.data.datasets.annotations import AnnotationOptions, read_annotations
from sheetgen.readback.recalc.libreoffice import Document

LABEL_SETS = [
    ["M", "B", "A", "N"],
    ["négatif", "neutre", "très positif"],
    ["?", "<5", "N/A", "A*", "=x", "-"],
    ["oui, mais", "non; jamais", 'dit "non"', "l'autre"],
    [0, 1],
    [-2, -1, 0, 1, 2],
    [0.5, 1, 1.5, 2.25],
]
PHRASES = [
    "",
    "Non, rien, jamais",
    "l'été; l'hiver",
    'il dit "non"',
    "a | b",
    "'oui', 'non'",
    "x\ny",
]
many = settings(max_examples=100)


@st.composite
def tables(draw):
    """A header and rows of item, annotators and perhaps gold; each column uses two labels twice."""
    labels = draw(st.sampled_from(LABEL_SETS))
    names = draw(st.sampled_from([["ann1", "ann2", "ann3"], ["Éval A", "x, y", "pred"]]))
    names = names[: draw(st.integers(2, 3))] + draw(st.sampled_from([[], ["gold"]]))
    chance = random.Random(draw(st.integers(0, 10**6)))
    rows = [[label] * len(names) for label in labels[:2] * 2]
    for usual in chance.choices(labels, k=draw(st.integers(0, 25))):
        rows.append(
            chance.choices(
                [usual, *labels, ""], [2 * len(labels), *[1] * len(labels), 1], k=len(names)
            )
        )
    chance.shuffle(rows)
    phrases = draw(st.lists(st.sampled_from(PHRASES), min_size=1, max_size=3))
    rows = [[f"e{n} {chance.choice(phrases)}".strip(), *row] for n, row in enumerate(rows)]
    return [["item", *names], *rows]


def wanted(table):
    header, *rows = table
    return {
        "GOLD" if name == "gold" else name: [None if row[at] == "" else row[at] for row in rows]
        for at, name in enumerate(header)
        if at
    }


@st.composite
def laid_out(draw, table):
    """With titles, a margin, empty rows and an empty column."""
    rows = [list(row) for row in table]
    if draw(st.booleans()):
        rows = [[row[0], "", *row[1:]] for row in rows]
    rows.insert(draw(st.integers(1, len(rows))), draw(st.sampled_from([[], ["", " "]])))
    titles = [[], [["TD 3 : polarité, négation"], []], [["Groupe", 2], ["Date", "2 mai"], []]]
    margin = [""] * draw(st.integers(0, 2))
    return [margin + row for row in draw(st.sampled_from(titles)) + rows]


@st.composite
def saved(draw, table):
    rows = draw(laid_out(table))
    form = draw(st.sampled_from(["text"] * 4 + ["xlsx", "ods"]))
    if form != "text":
        return as_ods(rows) if form == "ods" else as_xlsx({"Feuille": rows})
    if draw(st.booleans()):  # a spreadsheet pads every row, a person does not
        rows = [row + [""] * (max(map(len, rows)) - len(row)) for row in rows]
    if draw(st.booleans()):
        rows = [[str(x).replace(".", ",") if isinstance(x, float) else x for x in r] for r in rows]
    return as_csv(
        rows,
        delimiter=draw(st.sampled_from(",;\t|")),
        end=draw(st.sampled_from(["\n", "\r\n", "\r", "\r\r\n"])),
        encoding=draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"])),
        quoting=draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC])),
    )


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("resaved")

    def annotations(contents, **options):
        for name, content in contents.items():
            (folder / name).write_bytes(content)
        return read_annotations([folder / name for name in contents], AnnotationOptions(**options))

    return annotations


@many
@given(st.data(), tables())
def test_wide(read, data, table):
    assert columns_of(read({"data": data.draw(saved(table))})) == wanted(table)


@many
@given(tables(), st.sampled_from(",;\t"))
def test_without_header(read, table, delimiter):
    rows = [row[1:] for row in table[1:] if any(cell != "" for cell in row[1:])]
    rows = sorted(rows, key=lambda row: "" in row or rows.count(row) < 2)  # one that recurs first
    found = read({"data": as_csv(rows, delimiter)})
    columns = [
        [None if cell == "" else cell for cell in cells] for cells in zip(*rows, strict=True)
    ]
    assert list(columns_of(found).values()) == columns


@given(tables(), st.randoms(use_true_random=False))
def test_typed_carelessly(read, table, chance):
    def retyped(label):
        if not isinstance(label, str):
            return chance.choice([label, f"{label:.2f}", f" {label}"])
        return chance.choice(
            [label.upper(), f" {label}\u00a0", unicodedata.normalize("NFD", label)]
        )

    def lowered(columns):
        return {name: [str(label).lower() for label in labels] for name, labels in columns.items()}

    rows = [table[0], *([row[0], *map(retyped, row[1:])] for row in table[1:])]
    assert lowered(columns_of(read({"data": as_csv(rows)}))) == lowered(wanted(table))


@given(tables())
def test_records_and_frames(read, table):
    columns = {
        name: [str(cell) or None for cell in cells] for name, *cells in zip(*table, strict=True)
    }
    for source in (columns, pd.DataFrame(columns), pl.DataFrame(columns)):
        assert columns_of(read_annotations([source], AnnotationOptions())) == wanted(table)
    assert columns_of(read({"data": as_jsonl(table)})) == wanted(table)


def by_item(found, table):
    """The columns, with their items put back in the table's order."""
    items = [list(found.items.cells).index(row[0]) for row in table[1:]]
    return {name: [labels[i] for i in items] for name, labels in columns_of(found).items()}


@many
@given(st.data(), tables())
def test_long(read, data, table):
    header, *rows = table
    given = [[row[0], header[at], row[at]] for row in rows for at in range(1, len(header))]
    content = data.draw(saved([["item", "who", "label"], *data.draw(st.permutations(given))]))
    found = read({"data": content}, label_column="label", annotator_column="who")
    assert by_item(found, table) == wanted(table)


@many
@given(st.data(), tables())
def test_a_file_each(read, data, table):
    header, *rows = table
    files = {}
    for at, name in enumerate(header[1:], 1):
        own = data.draw(st.permutations([[row[0], row[at]] for row in rows]))
        files[f"{name}.dat"] = data.draw(saved([["item", "label"], *own]))
    assert by_item(read(files), table) == wanted(table)


@pytest.mark.thorough
@settings(max_examples=8)
@given(tables(), st.sampled_from(["en", "fr"]))
def test_a_workbook_of_ours_fed_back(tmp_path_factory, table, lang):
    folder = tmp_path_factory.mktemp("ours")
    (folder / "data.csv").write_bytes(as_csv(table))
    first = sheetgen.agreement(folder / "data.csv", lang=lang, spare_rows=3)
    assert columns_of(read_annotations([first.output], AnnotationOptions())) == wanted(table)
    again = sheetgen.agreement(first.output, lang=lang)
    assert [f.value for f in again.figures] == pytest.approx([f.value for f in first.figures])


@pytest.mark.parametrize("form", ["xls", "ods"])
def test_saved_by_libreoffice(read, libreoffice, form):
    table = [["item", "éval1", "gold"], ["0012", "très bien", 1], ["x\ny", 0.5, ""], ["z", 1, 1]]
    book = as_xlsx({"S": [[], ["", "TD 3"], *(["", *row] for row in table)]})
    [content] = libreoffice.convert([Document(Path("data.xlsx"), book, "xlsx")], to=form)
    found = read({"data": content})
    assert columns_of(found) == wanted(table)
    assert list(found.items.cells) == ["0012", "x\ny", "z"]
