"""Counts, crowds and large panels."""

import random

import peers
import pytest
from books import assert_live, assert_portable, recomputed_with
from msgspec.structs import replace
from peers import assert_agree, by_key
from sklearn.metrics import precision_score

from sheetgen import InputError, agreement
from sheetgen.analyses import size
from sheetgen.live.references import Area
from sheetgen.readback.recalc.embedded import Calculator
from sheetgen.readback.recalc.engines import open_book

LABELS = ["x", "y", "z"]


def formula_count(report):
    return sum(map(len, open_book(report.output).formulas.values()))


def values(report):
    return {name: figure.value for name, figure in by_key(report.figures).items()}


def without_conger(expected):
    return {name: value for name, value in expected.items() if "conger" not in name[0]}


def crowd(workers, items=60):
    """Long data with four labels an item, and the same as a column for each worker."""
    draw, rows = random.Random(3), []
    gold = draw.choices(LABELS, k=items)
    wide = {worker: [None] * items for worker in workers}
    for item, truth in enumerate(gold):
        for worker in draw.sample(workers, 4):
            wide[worker][item] = label = draw.choice([truth, truth, *LABELS])
            rows.append((f"i{item}", worker, label, truth))
    return (
        dict(zip(["item", "who", "label", "gold"], zip(*rows, strict=True), strict=True)),
        wide,
        gold,
    )


def crowd_report(build, long, *, large=False):
    with pytest.MonkeyPatch.context() as patch:
        if large:
            patch.setattr(size, "LIMITS", replace(size.LIMITS, searched_workers=0))
        return build(long, annotator_column="who", label_column="label")


@pytest.fixture(scope="module", params=["plain", "awkward?", "large"])
def crowded(build, request):
    long, wide, gold = crowd([f"{request.param}{n}" for n in range(40)])
    return crowd_report(build, long, large=request.param == "large"), long, wide, gold


@pytest.mark.parametrize("code", [None, 0, 2.5, 41, "w3", 40])
def test_in_a_large_crowd_a_code_that_is_no_ones_turns_the_banner_red(build, code):
    report = crowd_report(build, crowd([f"w{n}" for n in range(40)])[0], large=True)
    book = open_book(report.output)
    top = next(n for n, row in enumerate(book.stored.sheets["Data"], 1) if "By 1" in row)
    column = book.stored.sheets["Data"][top - 1].index("By 1") + 1
    calculator = Calculator(book)
    calculator.fill(str(Area.of(("Data", top + 1, column))), [code])
    failed = calculator.values().within(Area.parse(report.figure("failed_checks").cell))
    assert failed == [code != 40]


def test_a_crowd_has_each_workers_accuracy(crowded):
    report, long, wide, gold = crowded
    wide = {worker: column for worker, column in wide.items() if any(column)}
    expected = peers.against_gold(wide | {"gold": gold}, LABELS)
    assert_agree(values(report), {n: value for n, value in expected.items() if n[0] == "accuracy"})
    assert_agree(values(report), without_conger(peers.coefficients(wide, LABELS)))
    pooled = precision_score(long["gold"], long["label"], average="macro")
    assert report.figure("macro_precision").value == pytest.approx(pooled)
    assert formula_count(report) < 500 + 25 * len(gold) + 15 * len(wide)


def test_a_crowd_keeps_its_workers_when_built_again(crowded):
    assert values(agreement(crowded[0].output, write=False)) == values(crowded[0])


@pytest.mark.parametrize(("label", "outcome"), [("x", "same"), ("y", "refused"), ("y", "file")])
def test_an_annotator_called_gold_is_never_dropped_in_silence(label, outcome):
    rows = {
        "item": [*"pppqq"],
        "who": ["a", "b", "gold", "a", "b"],
        "label": ["x", "y", label, *"yy"],
    }
    options = {"annotator_column": "who", "label_column": "label", "write": False}
    if outcome == "file":
        report = agreement(rows, gold_file={"item": [*"pq"], "gold": [*"xy"]}, **options)
        assert any("the labels of “gold” are left out" in note for note in report.notes)
    elif outcome == "same":
        assert agreement(rows | {"gold": [*"xxxyy"]}, **options).figure("accuracy").value == 3 / 4
    else:
        with pytest.raises(InputError, match="are both a gold, and they differ"):
            agreement(rows | {"gold": [*"xxxyy"]}, **options)


@pytest.fixture(scope="module")
def counted(build):
    _, wide, gold = crowd([*"abcde"], items=12)
    rows = list(zip(*wide.values(), strict=True))
    table = {label: [row.count(label) for row in rows] for label in LABELS}
    items = {"item": [f"i{n}" for n in range(12)], "gold": gold}
    return build(items | table, counts=LABELS, spare_rows=2), wide, gold


def test_a_table_of_counts(counted):
    report, wide, gold = counted
    expected = peers.coefficients(wide, LABELS) | peers.alpha(wide, LABELS, "nominal")
    accuracy = peers.against_gold(wide | {"gold": gold}, LABELS)[peers.key("accuracy")]
    assert_agree(values(report), without_conger(expected) | {peers.key("accuracy"): accuracy})


@pytest.mark.thorough
def test_they_are_live_and_portable(crowded, counted, libreoffice):
    books = [crowded[0].output, counted[0].output]
    for engine in (None, libreoffice):
        assert_live(books, engine)
    for book in books:
        assert_portable(book)


def panel(annotators):
    draw = random.Random(annotators)
    return {f"a{n}": draw.choices(LABELS, k=10) for n in range(annotators)}


def test_past_thirty_annotators_size_grows_with_the_labels_given(build):
    small, large = build(panel(35)), build(panel(70))
    assert any("each pair are left out" in note for note in small.notes)
    assert formula_count(large) < 2 * formula_count(small)
    assert_agree(values(small), peers.coefficients(panel(35), LABELS))


def test_many_annotators_each_get_their_agreement_with_the_others(build):
    report = build({f"a{n}": ["x", "x" if n else "y"] for n in range(7)})
    assert report.figure("mean_agreement", "a0").value == (1 + 0) / 2
    assert report.figure("mean_agreement", "a1").value == pytest.approx((1 + 5 / 6) / 2)
    assert recomputed_with(report, {"a0": {1: None}})[report.figure("mean_agreement").cell] == 1


def test_a_ratio_scale_with_a_hundred_labels(build):
    labels, columns = list(range(101)), {"a": [0, 10, 55, 100], "b": [0, 12, 50, None]}
    report = build(columns, labels=labels, scale="ratio", only=["coefficients"])
    assert_agree(values(report), peers.alpha(columns, labels, "ratio"))


def test_forty_awkward_labels(build, libreoffice):
    labels = [*(f"F{n}.?" for n in range(37)), "m", "M", "1"]
    columns = {"a": ["F3.?", "m", "M", "1", "F36.?"], "b": ["F3.?", "M", "M", "1", "F30.?"]}
    report = build(columns, labels=labels, only=["fleiss"], lang="fr")
    # Three of five agree; the shares are 2, 1, 3, 2, 1 and 1 in ten.
    kappa = report.figure("fleiss_kappa")
    assert kappa.value == pytest.approx((0.6 - 0.2) / 0.8)
    assert recomputed_with(report, {"a": {3: 1}})[kappa.cell] == pytest.approx(0.5)
    assert_live(report.output, libreoffice)


def test_the_most_awkward_labels_fit_a_formula(build):
    labels = [f"F{n}.?" for n in range(250)]
    columns = {"a": labels[:2], "b": labels[:2]}
    assert_portable(build(columns, labels=labels, only=["fleiss"], lang="fr").output)


def test_a_formula_too_long_for_excel_is_refused(build):
    labels = [f"{letter}{n}" for n in range(125) for letter in "xX"]
    with pytest.raises(InputError, match="longer than Excel allows"):
        build({"a": labels[:2], "b": labels[:2]}, labels=labels, only=["fleiss"])


def test_three_hundred_annotators_with_a_gold_stay_portable(build):
    columns = {f"a{n}": ["x", "y"] for n in range(300)} | {"gold": ["x", "y"]}
    assert_portable(build(columns, only=["flags", "contingency"]).output)


def test_a_large_ratio_scale_keeps_its_correlations(build):
    columns = {"a": [*range(30)], "b": [*range(30)]}
    report = build(columns, scale="ratio", spare_rows=2000)
    assert report.figure("icc2").value == 1
    assert any("alpha compares" in note for note in report.notes)


@pytest.mark.parametrize(
    ("labels", "scale"), [(["x", "x*", "<1"], "nominal"), ([0, 1, 4], "ratio")]
)
def test_terms_without_a_column_allow_gaps_and_any_labels(build, monkeypatch, labels, scale):
    monkeypatch.setattr(size, "LIMITS", replace(size.LIMITS, stepped_items=5))
    draw = random.Random(1)
    columns = {name: draw.choices([*labels, None, None], k=20) for name in "abc"}
    report = build(columns, scale=scale, spare_rows=2)
    expected = peers.coefficients(columns, labels) | peers.alpha(columns, labels, scale)
    assert_agree(values(report), expected)
    assert_live(report.output)
