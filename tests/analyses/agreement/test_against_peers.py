"""Random tables with gaps and awkward labels: every figure against its peer library."""

import random

import peers
import pytest
from books import assert_live, recomputed_with
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st
from peers import assert_agree, by_key

from sheetgen import InputError

LABELS = [
    ["M", "B", "A", "N/A"],
    ["très bien", "moyen", "nul"],
    [0, 1, 2],
    [-1.5, 0, "autre"],
    ["?", "<5", "m", "M", "A*", "AB", "=1+1", "TRUE", "#N/A", "~", 'a "b"', "1/2", 1],
]
NUMBERS = [[0, 1, 2, 5], [0.1, 0.2, 0.3], [1000.5, 1001, 1003]]
few = settings(max_examples=12)


@st.composite
def tables(draw, label_sets=LABELS, gold=False, annotators=(2, 4), items=(2, 10)):
    labels = draw(st.sampled_from(label_sets))
    labels = labels[: draw(st.integers(2, len(labels)))]
    headers = [f"a{n}" for n in range(draw(st.integers(*annotators)))] + ["gold"] * gold
    size, cell = draw(st.integers(*items)), st.sampled_from([*labels, *labels, None])
    return {h: draw(st.lists(cell, min_size=size, max_size=size)) for h in headers}, labels


def values(report):
    return {name: figure.value for name, figure in by_key(report.figures).items()}


def informative(columns):
    rows = peers.pairable(columns)
    return len(rows) > 1 and len(set().union(*rows)) > 1


@few
@given(tables(gold=True, annotators=(1, 3)))
@example(({"a0": [0, None, 1], "a1": [None, None, None], "gold": [None, 0, 1]}, [0, 1]))
def test_scores_and_kappas_against_the_gold(build, table):
    columns, labels = table
    report = build(columns, labels=labels)
    assert_agree(values(report), peers.against_gold(columns, labels) | peers.cohen(columns, labels))
    assert_live(report.output)


@given(tables())
def test_coefficients_and_diagnosis(build, table):
    columns, labels = table
    assume(informative(columns))
    report = build(columns, labels=labels)
    expected = peers.coefficients(columns, labels) | peers.diagnosis(columns, labels)
    assert_agree(values(report), expected | peers.alpha(columns, labels, "nominal"))
    assert_live(report.output)


@pytest.mark.parametrize("scale", ["ordinal", "interval", "ratio"])
@settings(max_examples=7)
@given(data=st.data())
def test_ordered_scales(build, scale, data):
    columns, labels = data.draw(tables(LABELS if scale == "ordinal" else NUMBERS))
    report = build(columns, labels=labels, scale=scale)
    weighted = peers.cohen(columns, labels, [None, "linear", "quadratic"])
    assert_agree(values(report), peers.alpha(columns, labels, scale) | weighted)
    assert_live(report.output)


def measurements(seed, items=16, annotators=3):
    draw = random.Random(seed)
    truth = [draw.uniform(5, 50) for _ in range(items)]
    return {
        f"a{n}": [
            None if draw.random() < 0.1 else round(x + n + draw.gauss(0, 2), 2) for x in truth
        ]
        for n in range(annotators)
    }


@pytest.mark.parametrize("scale", ["interval", "ratio"])
@settings(max_examples=4)
@given(seed=st.integers(0, 1000), annotators=st.integers(2, 4))
def test_continuous_ratings_stay_numbers(build, scale, seed, annotators):
    columns = measurements(seed, annotators=annotators)
    report = build(columns, scale=scale)
    assert not any(figure.label or "kappa" in figure.name for figure in report.figures)
    assert_live(report.output)

    columns["a0"][0] = 12.345  # a value that the file did not have
    cells = recomputed_with(report, {"a0": {0: 12.345}})
    distinct = sorted({x for column in columns.values() for x in column} - {None})
    found = {name: cells[figure.cell] for name, figure in by_key(report.figures).items()}
    assert_agree(found, peers.alpha(columns, distinct, scale) | peers.icc(columns))


@pytest.mark.thorough
@few
@given(tables(gold=True, annotators=(3, 3)))
def test_an_empty_calculator_gives_the_same_figures_once_filled(build, table):
    columns, labels = table
    votes = {header: column for header, column in columns.items() if header != "gold"}
    assume(informative(votes))
    report = build({header: [] for header in columns}, labels=labels, spare_rows=10)
    assert_live(report.output)
    cells = recomputed_with(report, columns)
    found = {name: cells[figure.cell] for name, figure in by_key(report.figures).items()}
    expected = peers.against_gold(columns, labels) | peers.cohen(columns, labels)
    expected |= peers.coefficients(votes, labels) | peers.diagnosis(votes, labels)
    assert_agree(found, expected | {peers.key("failed_checks"): 0})


@pytest.mark.thorough
def test_random_tables_in_libreoffice(build, libreoffice):
    draw, books = random.Random(7), []
    scales = [("nominal", LABELS), ("ordinal", LABELS[-2:]), ("interval", NUMBERS)]
    for scale, label_sets in [*scales, ("ratio", NUMBERS)]:
        for labels in label_sets:
            headers = ["a", "b", "c", "gold"][: draw.randint(2, 4)]
            columns = {header: draw.choices([*labels, None], k=12) for header in headers}
            lang = draw.choice(["en", "fr"])
            books.append(build(columns, labels=labels, scale=scale, lang=lang, spare_rows=1).output)
    books += [build(measurements(1), scale=scale).output for scale in ("interval", "ratio")]
    assert_live(books, libreoffice)


@pytest.mark.thorough
def test_labels_with_one_capital_form_stay_apart_in_libreoffice(build, libreoffice):
    draw, labels = random.Random(0), ["kır", "kir", "x"]
    assert_live(
        build({name: draw.choices(labels, k=60) for name in "ab"}, labels=labels).output,
        libreoffice,
    )


@pytest.mark.parametrize(("offset", "unit"), [(1e12, 1), (-1e12, 0.25), (0, 1e90), (0, 1e-90)])
def test_ratings_far_from_0_or_of_any_size(build, offset, unit):
    columns = {h: [x and round(x) for x in c] for h, c in measurements(5, items=30).items()}
    distinct = sorted({x for column in columns.values() for x in column} - {None})
    moved = {h: [None if x is None else offset + unit * x for x in c] for h, c in columns.items()}
    report = build(moved, scale="interval")
    expected = peers.icc(columns) | peers.alpha(columns, distinct, "interval")
    assert report.figure("sem").value == pytest.approx(
        unit * expected.pop(peers.key("sem")), abs=0, rel=1e-9
    )
    assert_agree(values(report), expected)
    assert_live(report.output)


def test_ratings_whose_squares_would_overflow_are_refused(build):
    with pytest.raises(InputError, match=r"within ±1e\+99"):
        build({"a": [1e150, 2e150, 4e150], "b": [1e150, 3e150, 5e150]}, scale="interval")
