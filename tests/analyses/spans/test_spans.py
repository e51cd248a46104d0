from pathlib import Path
from unittest.mock import patch

import pytest
import span_peers
from books import assert_live, assert_portable, recomputed_with, stored
from editing import edit_all, sort_descending
from msgspec.structs import replace

import sheetgen
from sheetgen.analyses import size
from sheetgen.live.references import Area

SAMPLE = Path(__file__).parents[3] / "samples" / "entities.tsv"
RATERS = ["a", "b", "c", "gold"]
AWKWARD = ["?", "<5", "not read", "1"]


def values(report, cells=None):
    found = {(f.name, f.of, f.label): cells[f.cell] if cells else f.value for f in report.figures}
    assert found.pop(("failed_checks", (), None)) == 0
    return {key: None if isinstance(x, str) else x for key, x in found.items()}


def table(*rows):
    headers = ("document", "annotator", "start", "end", "type")
    return dict(zip(headers, map(list, zip(*rows, strict=True)), strict=True))


def rows_of(report, sheet):
    rows = stored(report.output).sheets[sheet]
    return rows[next(n for n, row in enumerate(rows) if row[0] == "Document") + 1 :]


@pytest.mark.parametrize("seed", range(6))
def test_flat_spans_have_the_figures_of_nervaluate_and_scikit_learn(seed):
    work = span_peers.drawn(seed, RATERS[seed % 3 :])
    report = sheetgen.spans(span_peers.as_prodigy(work), write=False)
    assert values(report) == pytest.approx(span_peers.expected(work, span_peers.by_nervaluate))


@pytest.mark.parametrize("seed", range(6))
def test_nested_and_stacked_spans_have_the_figures_of_their_sets(seed):
    types = AWKWARD if seed % 2 else span_peers.TYPES
    work = span_peers.drawn(seed, RATERS[: 2 + seed % 3], types, nested=True, absent=0.4)
    report = sheetgen.spans(span_peers.as_prodigy(work), write=False)
    assert values(report) == pytest.approx(span_peers.expected(work))


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spans")
    nested = span_peers.as_prodigy(span_peers.drawn(1, RATERS, AWKWARD, nested=True))
    apart = table(("d", "a", 0, 2, "X"), ("d", "b", 3, 5, "X"), ("e", "c", 0, 1, "X"))
    return {
        "sample": sheetgen.spans(SAMPLE, output=folder / "sample.xlsx"),
        "coded": sheetgen.spans(nested, output=folder / "coded.xlsx", lang="fr"),
        "apart": sheetgen.spans(apart, output=folder / "apart.xlsx"),
    }


@pytest.mark.thorough
def test_every_stored_value_is_the_recalculated_one(books, libreoffice):
    paths = [report.output for report in books.values()]
    assert_live(paths, libreoffice)
    for path in paths:
        assert_portable(path)
        assert sheetgen.check(path).faults == ()


def test_a_pair_with_no_shared_document_has_no_figure(books):
    report = books["apart"]
    assert report.figure("span_f1", ["a", "b"]).value == report.figure("span_f1").value == 0
    assert report.figure("span_f1", ["a", "c"]).reason == "no span in a shared document"


@pytest.mark.thorough
def test_sorting_the_data_changes_no_figure(books, libreoffice, tmp_path):
    jobs = []
    for name in ("sample", "coded"):
        cells = Area.parse(books[name].inputs["gold"])
        area = cells._replace(left=1, right=cells.right + 6)
        jobs.append((books[name].output, [sort_descending(str(area))], tmp_path / f"{name}.xlsx"))
    edit_all(jobs, tmp_path / "profile")
    for name, (path, _, target) in zip(("sample", "coded"), jobs, strict=True):
        column = Area.parse(books[name].inputs["gold"])
        assert stored(target).within(column) != stored(path).within(column)
        assert values(books[name], stored(target)) == pytest.approx(values(books[name]))


def test_an_edit_gives_the_figures_of_the_edited_spans(tmp_path):
    work = span_peers.drawn(3, RATERS, absent=0)
    report = sheetgen.spans(span_peers.as_prodigy(work), output=tmp_path / "book.xlsx")
    work["a"] = work["b"]
    column = stored(report.output).within(Area.parse(report.inputs["b"]))
    cells = recomputed_with(report, {"a": column})
    assert values(report, cells) == pytest.approx(span_peers.expected(work))


def test_each_disagreement_is_told_apart_in_its_context(books):
    said = {row[1]: tuple(row[2:7]) for row in rows_of(books["sample"], "Disagreements")}
    assert said["[Brussels] approved the merger on…"] == ("other type", "ORG", "LOC", "LOC", "ORG")
    found = {context[context.index("[") + 1 : context.index("]")]: x for context, x in said.items()}
    assert found["Tuesday"] == ("missed", "DATE", "DATE", "missed", "DATE")
    assert found["James Cook"] == ("other bounds", "PER", "other bounds", "PER", "PER")
    assert found["Warsaw"][0] == "agreed"
    agreed = [row[0] == "agreed" for row in said.values()]
    assert agreed == sorted(agreed)


def test_a_span_inside_one_that_all_marked_is_missed(tmp_path):
    rows = table(("d", "a", 0, 9, "X"), ("d", "b", 0, 9, "X"), ("d", "a", 2, 4, "Y"))
    report = sheetgen.spans(rows, output=tmp_path / "book.xlsx")
    assert [row[2] for row in rows_of(report, "Disagreements")] == ["missed", "agreed"]


def test_confusions_count_types_at_the_same_bounds(tmp_path):
    rows = [("d", "a", 0, 1, "X"), ("d", "b", 0, 1, "Y"), ("d", "a", 2, 3, "X")]
    rows += [("d", who, 4, 5, "Y") for who in "abb"]
    report = sheetgen.spans(table(*rows), output=tmp_path / "book.xlsx")
    shown = [list(row[:4]) for row in stored(report.output).sheets["Confusions"][-3:]]
    assert shown == [["X", 0, 1, 1], ["Y", 0, 1, 0], ["Not marked", 0, 0, None]]


def test_types_are_merged_left_out_and_checked():
    rows = [("d", "a", 0, 1, "per"), ("d", "b", 0, 1, "PER"), ("d", "b", 2, 3, "PER")]
    rows += [("d", "a", 2, 3, "name"), ("d", "a", 5, 6, "MISC")]

    def f1(**options):
        return sheetgen.spans(table(*rows), write=False, **options).figure("span_f1").value

    assert (f1(), f1(missing="MISC")) == (2 / 5, 2 / 4)
    assert f1(missing="MISC", recode={"name": "PER"}) == 1
    with pytest.raises(sheetgen.InputError, match="“MISC” is not among --labels"):
        f1(labels="PER,name")


def test_a_document_with_no_span_counts_unless_it_is_skipped():
    rows = [("d", who, 0, 1, "X") for who in "ab"] + [
        ("e", "a", 0, 1, "X"),
        ("e", "b", *[None] * 3),
    ]
    reports = (sheetgen.spans(table(*rows), write=False, skip_empty=x) for x in (None, True))
    assert [report.figure("span_f1").value for report in reports] == [2 / 3, 1]


def test_size_leaves_figures_out_with_a_note_and_then_refuses():
    def build(**limits):
        with patch.object(size, "LIMITS", replace(size.LIMITS, **limits)):
            return sheetgen.spans(data, write=False)

    data = span_peers.as_prodigy(span_peers.drawn(0, RATERS, ["X"]))
    whole, cut = values(build()), build(table_cells=60)
    assert values(cut) == {key: x for key, x in whole.items() if "lenient" not in key[0]}
    assert "lenient" in cut.notes[-1]
    with pytest.raises(sheetgen.InputError, match="6 pairs of annotators"):
        build(summed_terms=10)
