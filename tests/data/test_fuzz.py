"""Whatever the input, reading gives consistent annotations or a refusal, and nothing else."""

import io
import zipfile

import pytest
from data.saving import as_csv, as_jsonl, as_ods, as_xlsx, rows_of
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from sheetgen import DoubtfulInput, InputError
from sheetgen.data.datasets.annotations import AnnotationOptions, read_annotations
from sheetgen.data.datasets.matrix import Matrix
from sheetgen.data.model import GAP, Codebook, Panel, Tally
from sheetgen.locales import language

TABLE = rows_of("item,a,b,gold/i1,M,M,M/i2,B,é,B/i3,1,,B")
FILES = [as_csv(TABLE), as_csv(TABLE, ";", "\r\n", "utf-16"), as_jsonl(TABLE)]
BOOKS = [as_xlsx({"One": TABLE, "Two": TABLE}), as_ods(TABLE)]
WORDS = [
    "",
    "",
    "M",
    "M",
    "B",
    "m",
    "0",
    "1",
    "2",
    "3",
    "1,5",
    "-1",
    "1,234",
    "NA",
    "#REF!",
    "a",
    "b",
]
WORDS += ["item", "gold", "rater", "Total", " ", "\u200b", "---", '"', "{x}", "a = b", "i1", "i2"]
many = settings(max_examples=300)

cells = st.sampled_from(WORDS)
grids = st.integers(1, 5).flatmap(
    lambda width: st.lists(st.lists(cells, min_size=width, max_size=width), max_size=10)
)
column = st.sampled_from(["a", "b", "item", "", 1, 2, "3", 4])
columns = st.lists(column, max_size=3)
CHOICES = {
    **dict.fromkeys(["item", "gold", "label_column", "annotator_column"], column),
    **dict.fromkeys(["annotators", "counts"], columns),
    **dict.fromkeys(["labels", "missing"], st.lists(cells, max_size=4)),
    "scale": st.sampled_from(["ordinal", "interval", "ratio"]),
    "range": st.sampled_from(["A1:C4", "B:D", "2:9", "B2:B2", "Z9:AA99", "A"]),
    **dict.fromkeys(["transpose", "matrix"], st.booleans()),
    "count_column": column,
    "keep": columns,
    "where": st.dictionaries(column, cells, max_size=1),
    "recode": st.dictionaries(cells, cells, max_size=2),
    "header": st.integers(-1, 3),
    "decimal": st.sampled_from(".,;"),
    "encoding": st.sampled_from(["latin-1", "utf-16", "hex", "unicode_escape", "\0"]),
}
options = st.lists(st.sampled_from(list(CHOICES)), max_size=3).flatmap(
    lambda names: st.fixed_dictionaries({name: CHOICES[name] for name in names})
)


@pytest.fixture(scope="module")
def attempt(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz")

    def read(contents, gold_file=None, lang="en", **chosen):
        paths = [folder / str(number) for number in range(len(contents) + 1)]
        for path, content in zip(paths, [gold_file or b"", *contents], strict=True):
            path.write_bytes(content)
        chosen = AnnotationOptions(gold_file=gold_file and paths[0], **chosen)
        try:
            with language(lang):
                check_consistent(read_annotations(paths[1:], chosen))
        except InputError as error:
            assert isinstance(error, DoubtfulInput) or "\n" not in str(error)
            for reading in getattr(error, "readings", ()):  # each must go through
                with language(lang):
                    check_consistent(
                        read_annotations(paths[1:], replace(chosen, **reading.options))
                    )

    return read


def check_consistent(data):
    if isinstance(data, Codebook):
        assert len({tuple(one.items.cells) for one in data.variables.values()}) == 1
        for one in data.variables.values():
            check_consistent(one)
        return
    if isinstance(data, Matrix):
        assert data.counts.shape == (len(data.labels),) * 2
        return
    size = len(data.items.cells)
    assert len(set(data.labels)) == len(data.labels) > 0
    assert all(len(column.cells) == size for column in data.carried)
    if isinstance(data.votes, Tally):
        assert data.votes.counts.shape == (size, len(data.labels))
    for codes in (x.codes for x in (data.votes, data.gold) if hasattr(x, "codes")):
        assert len(codes) == size
        assert ((codes >= GAP) & (codes < len(data.labels))).all()
    if isinstance(data.votes, Panel):
        headers = [*data.votes.annotators, *([data.gold.header] if data.gold else [])]
        assert len(set(headers) - {""}) == len(headers) > 1
        assert data.votes.codes.shape[1] == len(data.votes.annotators)


@st.composite
def damaged(draw, content):
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(content)))
        patch = draw(st.binary(max_size=4) | st.sampled_from([b'"', b"\n", b";", b"9999", b"<"]))
        content = content[:at] + patch + content[at + draw(st.integers(0, 6)) :]
    return content


@many
@given(
    st.lists(grids, min_size=1, max_size=2),
    st.none() | grids,
    st.sampled_from(["en", "fr"]),
    options,
)
def test_any_table_with_any_options(attempt, tables, gold, lang, chosen):
    attempt(list(map(as_csv, tables)), as_csv(gold) if gold else None, lang, **chosen)


@many
@given(st.lists(st.lists(cells, min_size=4, max_size=4), max_size=12), options)
def test_any_rows_under_a_plain_header(attempt, rows, chosen):
    attempt([as_csv([TABLE[0], *rows])], **chosen)


@many
@given(st.binary() | st.text().map(str.encode) | st.sampled_from(FILES + BOOKS).flatmap(damaged))
def test_any_bytes(attempt, content):
    attempt([content])


@pytest.mark.thorough
@many
@given(st.data(), st.sampled_from(BOOKS))
def test_a_sound_zip_with_a_damaged_part(attempt, data, book):
    content = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(book)) as source, zipfile.ZipFile(content, "w") as archive:
        target = data.draw(st.sampled_from(source.namelist()))
        for name in source.namelist():
            part = source.read(name)
            archive.writestr(name, data.draw(damaged(part)) if name == target else part)
    attempt([content.getvalue()])
