"""DeLong's paired test, in each of the shapes that size gives it."""

import random
from itertools import combinations
from unittest.mock import patch

import pytest
from books import assert_live, assert_portable, recomputed_with, stored
from classifier_peers import assert_figures, delong
from msgspec.structs import replace
from openpyxl import load_workbook

from sheetgen.analyses import size

SHAPES = [
    ({}, 0.15),
    ({"recounted_scores": 1}, 0),
    ({"live_rows": 1, "paired_scores": 1}, 0),
    ({"live_rows": 1}, 0.15),
]


def scored(seed, gaps):
    draw = random.Random(seed)
    gold = draw.choices([0, 1, None], [5, 4, 1], k=40)

    def score(label, skill):
        return None if draw.random() < gaps else round(draw.gauss(skill * (label or 0), 1), 1)

    return {"gold": gold} | {h: [score(x, k) for x in gold] for k, h in enumerate("abc")}


def expected(data):
    return {
        (name, pair): value
        for pair in combinations("abc", 2)
        for name, value in delong(data["gold"], *map(data.get, pair), 1).items()
    }


@pytest.fixture(scope="module")
def reports(build):
    found = []
    for seed, (limits, gaps) in enumerate(SHAPES):
        with patch.object(size, "LIMITS", replace(size.LIMITS, **limits)):
            found.append((data := scored(seed, gaps), build(data, scores=[*"abc"])))
    return found


@pytest.mark.parametrize("shape", range(len(SHAPES)))
def test_before_and_after_an_edit(reports, shape):
    data, report = reports[shape]
    assert_figures(report, expected(data))
    changes = {"gold": data["gold"][::-1], "b": data["b"][::-1]}
    assert_figures(report, expected(data | changes), recomputed_with(report, changes))
    assert_portable(report.output)


def test_a_score_may_be_emptied_for_one_model_alone(reports):
    data, report = reports[1]
    changes = {"a": [None, None, None, *data["a"][3:]]}
    cells = recomputed_with(report, changes)
    assert_figures(report, expected(data | changes), cells)
    assert cells[report.figure("failed_checks").cell] == 0


def test_a_huge_table_fails_a_check_when_one_model_skips_an_item(reports):
    data, report = reports[2]
    cells = recomputed_with(report, {"a": {data["gold"].index(1): None}})
    assert cells[report.figure("delong_p", [*"ab"]).cell] == "undefined"
    assert cells[report.figure("failed_checks").cell] == 1


@pytest.mark.thorough
def test_libreoffice_finds_the_same(reports, libreoffice):
    assert_live([report.output for _, report in reports], libreoffice)


def test_the_same_ranking_does_not_differ(build):
    data = scored(0, 0)
    report = build(data | {"b": [2 * x for x in data["a"]]}, scores=[*"ab"])
    assert report.figure("delong_p", [*"ab"]).value == 1


def test_the_summary_leads_with_delong_and_suspects_a_reversed_score(build):
    data = scored(0, 0)
    report = build(data | {"a": [-x for x in data["c"]]}, scores=[*"ac"])
    summary = str(stored(report.output).sheets["Summary"])
    assert (
        summary.index("DeLong")
        < summary.index("c is significantly better")
        < summary.index("McNemar")
    )
    assert summary.count("may run the other way") == 1
    assert [note for note in report.notes if "under 0.5" in note and "“a”" in note]


def test_long_names_are_cut_in_the_legends(build):
    long = "organisation/a-model-with-a-very-long-name-and-its-settings-{}"
    data = {long.format(h) if h != "gold" else h: c for h, c in scored(0, 0).items()}
    report = build(data, scores=[*data][1:])
    cells, series = stored(report.output), load_workbook(report.output)["ROC"]._charts[0].series
    legends = [cells[one.tx.strRef.f.replace("$", "")] for one in series if one.tx.strRef]
    assert [legend.split()[0][-1] for legend in legends] == [*"abc"]
    assert max(map(len, legends)) < 45
