"""Several variables in one workbook, and the gold that is settled in a workbook."""

import csv
import random

import krippendorff
import numpy as np
import openpyxl
import pandas as pd
import pytest
from books import assert_live, assert_portable, recomputed_with, stored
from msgspec.structs import replace
from set_peers import between, drawn
from sklearn.metrics import cohen_kappa_score

import sheetgen
from sheetgen.analyses import size
from sheetgen.live.references import Area

ITEMS = 14
IDS = [f"i{k}" for k in range(ITEMS)]
VALUES = {
    "tone": ("nominal", ["neg", "pos", "?"]),
    "tone_strength": ("ordinal", ["low", "mid", "high"]),
    "length": ("interval", [1, 2.5, 4, 9]),
    "time": ("ratio", [k * 1.25 + 1 for k in range(200)]),
}
CODEBOOK = {
    "variable": [*VALUES],
    "scale": [scale for scale, _ in VALUES.values()],
    "labels": ["", "low; mid; high", "", ""],
    "missing": ["", "", "99", ""],
}


def coded(seed, who="abc"):
    draw, found = random.Random(seed), {}
    for name, (_, values) in VALUES.items():
        truth = draw.choices(values, k=ITEMS)
        for one in who:
            found[name, one] = [
                draw.choice([x] * 4 + [draw.choice(values)] * 3 + [None]) for x in truth
            ]
    return found


def wide(cells, header="{}_{}"):
    columns = {header.format(*key): column for key, column in cells.items()}
    gaps = {h: [x or 99 for x in column] for h, column in columns.items() if "length" in h}
    return {"id": IDS} | columns | gaps


def each_own(cells, who="abc"):
    return [{"id": IDS} | {name: cells[name, one] for name in VALUES} for one in who]


def alphas(cells):
    found = {}
    for name, (scale, values) in VALUES.items():
        number = values.index if isinstance(values[0], str) else float
        rows = [column for (variable, _), column in cells.items() if variable == name]
        numbers = np.array([[np.nan if x is None else number(x) for x in row] for row in rows])
        found[name] = krippendorff.alpha(numbers, level_of_measurement=scale)
    return found


def found_alphas(report):
    return {name: report.figure("krippendorff_alpha", variable=name).value for name in VALUES}


def values(report):
    return {(f.name, f.of, f.label, f.variable): f.value for f in report.figures}


def retyped(report, cells, target):
    """A copy with labels typed under these headers of the Data sheet, by row from 0."""
    book, first = (
        openpyxl.load_workbook(report.output),
        Area.parse(next(iter(report.inputs.values()))),
    )
    sheet = book[first.sheet]
    headers = [str(cell.value).strip() for cell in sheet[first.top - 1]]
    for (header, row), label in cells.items():
        sheet.cell(first.top + row, headers.index(header) + 1).value = label
    book.save(target)
    return target


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("codebook") / "codebook.xlsx"
    return sheetgen.agreement(wide(coded(0)), codebook=CODEBOOK, output=path)


@pytest.mark.parametrize("seed", range(4))
def test_each_variable_has_the_peers_alpha_in_any_shape(seed, tmp_path):
    cells = coded(seed)
    tables = [
        pd.DataFrame(own).assign(coder=k) for k, own in zip("abc", each_own(cells), strict=True)
    ]
    shapes = [[wide(cells)], [wide(cells, "{1}.{0}")], [pd.concat(tables)], each_own(cells)]
    found = sheetgen.agreement(*shapes[seed], codebook=CODEBOOK, write=False)
    assert found_alphas(found) == pytest.approx(alphas(cells))


def test_a_variable_has_the_figures_that_it_has_alone(report):
    options = {"scale": "ordinal", "labels": VALUES["tone_strength"][1], "write": False}
    columns = [f"tone_strength_{one}" for one in "abc"]
    alone = values(sheetgen.agreement(wide(coded(0)), annotators=columns, **options))
    own = {(*key[:3], None): x for key, x in values(report).items() if key[3] == "tone_strength"}
    assert own == {
        key: x for key, x in alone.items() if key[0] not in ("mean_agreement", "failed_checks")
    }


def test_many_variables_lose_details_and_no_figure_changes(report, monkeypatch, tmp_path):
    monkeypatch.setattr(size, "LIMITS", replace(size.LIMITS, detailed_variables=1))
    brief = sheetgen.agreement(wide(coded(0)), codebook=CODEBOOK, output=tmp_path / "brief.xlsx")
    assert values(brief).items() < values(report).items()
    assert found_alphas(brief) == found_alphas(report)


def test_the_labels_of_many_annotators_are_not_listed(monkeypatch):
    monkeypatch.setattr(size, "LIMITS", replace(size.LIMITS, listed_annotators=1))
    report = sheetgen.agreement(wide(coded(0)), codebook=CODEBOOK, write=False)
    assert found_alphas(report) == pytest.approx(alphas(coded(0)))


def test_the_figures_follow_their_own_cells_and_check_names_their_variable(report):
    assert_live(report.output)
    assert_portable(report.output)
    assert values(sheetgen.check(report.output)) == pytest.approx(values(report))
    cells = coded(0) | {("tone", "a"): coded(1)["tone", "a"]}
    now = recomputed_with(report, {"tone_a": cells["tone", "a"]})
    found = {name: now[report.figure("krippendorff_alpha", variable=name).cell] for name in VALUES}
    assert found == pytest.approx(alphas(cells))


def test_libreoffice_finds_the_stored_values(report, libreoffice):
    assert_live(report.output, libreoffice)


def test_the_summary_and_the_papers_table_have_a_row_for_each_variable(report):
    rows = {str(row[0]).split(" (")[0]: row for row in stored(report.output).sheets["Summary"]}
    for name, alpha in alphas(coded(0)).items():
        assert rows[name][3] == pytest.approx(alpha)
        assert ("▼" in rows[name]) == (alpha < 0.8)
        line = next(
            x for x in report.to_markdown().replace("\\", "").splitlines() if f"| {name} |" in x
        )
        assert f"| {alpha:.3f} | [".replace("-", "−") in line
    assert r"tone\_strength & " in report.to_latex()


def test_one_list_has_the_disagreements_of_all_the_variables(report):
    cells = coded(0)
    rows = [row for row in stored(report.output).sheets["Disagreements"] if row[0] in VALUES]
    disputed = {
        (name, item)
        for name in ("tone", "tone_strength", "length")
        for k, item in enumerate(IDS)
        if len({cells[name, one][k] for one in "abc"} - {None}) > 1
    }
    assert {tuple(row[:2]) for row in rows[: len(disputed)]} == disputed
    assert all(row[2] < 1 for row in rows[: len(disputed)])


def test_a_workbook_fed_back_gives_its_own_figures(report, tmp_path):
    table = {"item": IDS, **drawn(1)}
    sets = sheetgen.agreement(table, output=tmp_path / "sets.xlsx")
    for built in (report, sets):
        assert values(sheetgen.agreement(built.output, write=False)) == values(built)


def test_two_annotators_sets_and_a_gold_stand_among_the_variables(tmp_path):
    topics, tone = drawn(2, "ab"), coded(2, ["a", "b", "gold"])
    table = {"id": IDS} | {f"topics_{k}": x for k, x in topics.items()}
    table |= {f"tone_{k}": tone["tone", k] for k in ("a", "b", "gold")} | {"tone_notes": IDS}
    built = sheetgen.agreement(
        table, variable=["topics", "tone"], output=tmp_path / "a.xlsx", lang="fr"
    )
    masi = between(topics)["alpha_masi", (), None]
    assert built.figure("alpha_masi", variable="topics").value == pytest.approx(masi)
    for other in ("b", "gold"):
        pairs = [
            p for p in zip(tone["tone", "a"], tone["tone", other], strict=True) if None not in p
        ]
        kappa = built.figure("cohen_kappa", ["tone_a", f"tone_{other}"], variable="tone").value
        assert kappa == pytest.approx(cohen_kappa_score(*zip(*pairs, strict=True)))
    assert "Cohen" in built.to_markdown()
    assert_live(built.output)
    assert values(sheetgen.agreement(built.output, write=False)) == values(built)


def test_several_variables_are_offered_first():
    draw = random.Random(0)
    truths = {
        name: draw.choices(labels, k=40) for name, labels in {"Tone": "xyz", "topic": "pq"}.items()
    }
    cells = {
        (name, one): [draw.choice([x] * 5 + truth[:2]) for x in truth]
        for name, truth in truths.items()
        for one in "123"
    }
    by_column = {"id": range(40)} | {f"{name}_c{one}": x for (name, one), x in cells.items()}
    by_row = {"id": [*range(40)] * 3, "coder": sorted("123" * 40)}
    by_row |= {name: [x for one in "123" for x in cells[name, one]] for name in truths}
    for table in (by_column, by_row):
        with pytest.raises(sheetgen.DoubtfulInput) as doubt:
            sheetgen.agreement(table, write=False)
        assert doubt.value.readings[0].options["variable"] == ["Tone", "topic"]


def test_a_doubt_about_one_variable_is_settled_for_it_alone():
    with pytest.raises(sheetgen.DoubtfulInput, match="Variable “time”") as doubt:
        sheetgen.agreement(wide(coded(0)), variable=["tone", "time"], write=False)
    assert doubt.value.readings[0].options == {"variable": ["tone", "time", "time:interval"]}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"variable": "colour"}, "fewer than two columns"),
        ({"variable": "tone:loud"}, "its name and its scale"),
        ({"variable": "tone_strength:ordinal"}, "use --codebook"),
        ({"variable": "tone", "judges": "tone_a"}, "--judges speaks of one variable"),
        ({"variable": ["x=tone_a,tone_b", "y=tone_b,tone_c"]}, "tone_b"),
        ({"codebook": {"variable": ["tone", "Tone"], "scale": ["", ""]}}, "listed twice"),
        ({"codebook": {"variable": ["tone"], "scale": ["loud"]}}, "is no scale"),
    ],
)
def test_a_bad_codebook_is_refused(options, words):
    with pytest.raises(sheetgen.InputError, match=words):
        sheetgen.agreement(wide(coded(0)), write=False, **options)


def test_the_gold_is_the_decision_or_else_the_majority(tmp_path):
    table = {"id": [*"pqrstu"], "a": [*"xxxxx", None], "b": [*"xxyyy", "y"], "c": [*"xyzzy", None]}
    built = sheetgen.agreement(table, annotators="a,b,c", output=tmp_path / "book.xlsx")
    book = retyped(built, {("Decision", 2): "z", ("Decision", 4): "x"}, tmp_path / "settled.xlsx")
    written = sheetgen.gold(book)
    assert [*csv.reader(written.output.read_text().splitlines())] == [
        ["id", "gold", "basis"],
        ["p", "x", "unanimous"],
        ["q", "x", "majority"],
        ["r", "z", "decided"],
        ["s", "", "unsettled"],
        ["t", "x", "decided"],
        ["u", "y", "one annotator"],
    ]
    assert "“s”" in written.notes[0]
    scored = sheetgen.agreement(table, annotators="a,b,c", gold_file=written.output, write=False)
    assert scored.figure("accuracy", "a").value == pytest.approx(3 / 4)
    again = sheetgen.agreement(book, output=tmp_path / "again.xlsx")
    assert values(again) == values(built)
    assert sheetgen.gold(again.output, write=False).columns == written.columns


@pytest.mark.thorough
@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl"])
def test_the_gold_of_a_codebook_is_its_gold_file(report, tmp_path, suffix):
    decided = {("tone · Decision", row): "pos" for row in range(ITEMS)}
    written = sheetgen.gold(
        retyped(report, decided, tmp_path / "a.xlsx"), output=tmp_path / f"b{suffix}"
    )
    table = wide(coded(0))
    scored = sheetgen.agreement(table, codebook=CODEBOOK, gold_file=written.output, write=False)
    right = np.mean([x == "pos" for x in table["tone_a"] if x])
    assert scored.figure("accuracy", "tone_a", variable="tone").value == pytest.approx(right)


def test_the_gold_of_sets_and_of_a_crowd(tmp_path):
    table = {"id": [*"pq"], "a": ["x;y", "x"], "b": ["y;x", "y"]}
    built = sheetgen.agreement(table, annotators="a,b", multi_label=";", output=tmp_path / "a.xlsx")
    book = retyped(built, {("Decision", 1): "[]"}, tmp_path / "b.xlsx")
    assert sheetgen.gold(book, write=False).columns["gold"] == [["x", "y"], []]
    crowd = {"id": [*"pppqq"], "label": [*"xyxyy"]}
    built = sheetgen.agreement(crowd, label_column="label", output=tmp_path / "c.xlsx")
    assert sheetgen.gold(built.output, write=False).columns["gold"] == ["x", "y"]
    assert values(sheetgen.agreement(built.output, write=False)) == values(built)


def test_gold_refuses_another_file_and_a_formula_in_csv(tmp_path):
    table = {"id": ["=1+1", "q"], "a": [*"xy"], "b": [*"xy"]}
    with pytest.raises(sheetgen.InputError, match="not an agreement workbook"):
        sheetgen.gold(table, write=False)
    built = sheetgen.agreement(table, output=tmp_path / "a.xlsx")
    with pytest.raises(sheetgen.InputError, match="for a formula"):
        sheetgen.gold(built.output)


def test_a_final_column_is_the_gold_only_once_the_user_says_so():
    table = {"id": [*"pqr"], "x_a": [*"mmn"], "x_b": [*"mnn"], "x_final": [*"mnn"]}
    with pytest.raises(sheetgen.DoubtfulInput) as doubt:
        sheetgen.agreement(table, variable="x", write=False)
    scored = sheetgen.agreement(table, write=False, **doubt.value.readings[0].options)
    assert scored.figure("accuracy", "x_a", variable="x").value == pytest.approx(2 / 3)


@pytest.mark.parametrize("other", ["x", "x_certainty", "quote_x"])
def test_a_column_headed_unlike_a_variables_annotators_is_asked_about(other):
    table = {"id": [*"pqrs"], "x_c1": [*"mmnn"], "x_c2": [*"mnnn"], other: [*"mmnm"]}
    with pytest.raises(sheetgen.DoubtfulInput, match=f"column “{other}”") as doubt:
        sheetgen.agreement(table, variable="x", write=False)
    offered = [one.options["variable"][-1] for one in doubt.value.readings]
    assert offered == ["x=x_c1,x_c2", f"x=x_c1,x_c2,{other}"]


def test_a_codebook_may_have_the_headers_of_a_paper():
    headers = {"scale": "Level of measurement", "missing": "Missing values"}
    codebook = {headers.get(key, key): cells for key, cells in CODEBOOK.items()}
    found = sheetgen.agreement(wide(coded(0)), codebook=codebook, write=False)
    assert found_alphas(found) == pytest.approx(alphas(coded(0)))


@pytest.mark.parametrize("header", ["{}_c{}", "Coder{1}{0}"])
def test_the_offer_has_every_variable_under_its_own_name(header):
    draw, table = random.Random(0), {"id": range(40)}
    for name, labels in {"Q1": "xyz", "Q2": "pq", "Q3": "xyz", "Q4": "k"}.items():
        truth, weight = draw.choices(labels, k=40), 0 if name == "Q3" else 12
        for who in "12":
            table[header.format(name, who)] = [draw.choice([x] * weight + [*labels]) for x in truth]
    with pytest.raises(sheetgen.DoubtfulInput) as doubt:
        sheetgen.agreement(table, write=False)
    assert doubt.value.readings[0].options["variable"] == ["Q1", "Q2", "Q3", "Q4"]
    table |= {f"{name}_final": table[header.format(name, 1)] for name in ("Q1", "Q2", "Q3")}
    with pytest.raises(sheetgen.DoubtfulInput) as doubt:
        sheetgen.agreement(table, write=False)
    offered = doubt.value.readings[0].options["variable"]
    assert {one.partition("=")[0] for one in offered} == {"Q1", "Q2", "Q3", "Q4"}
