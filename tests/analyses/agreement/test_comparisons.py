"""Judges, limits of agreement, concordance and the one-way correlation, on random tables."""

import random
import re

import comparison_peers as oracle
import pytest
from books import assert_live, assert_portable, recomputed, recomputed_with, stored
from openpyxl import load_workbook
from peers import assert_agree, by_key

import sheetgen
from sheetgen import InputError
from sheetgen.errors import DoubtfulInput
from sheetgen.headlines import headline_rows

WORDS = ["low", "mid", "high", "top"]


def table(seed, headers, labels, items=60, gaps=0.15):
    """Each column follows a hidden truth, some more closely than others."""
    draw = random.Random(seed)
    truth, care = draw.choices(labels, k=items), {h: draw.uniform(0.3, 1) for h in headers}

    def answer(header, label):
        said = label if draw.random() < care[header] else draw.choice(labels)
        return None if draw.random() < gaps else said

    return {header: [answer(header, label) for label in truth] for header in headers}


def values(report, cells=None):
    return {k: cells[f.cell] if cells else f.value for k, f in by_key(report.figures).items()}


def text(report, sheet="Summary"):
    rows = stored(report.output).sheets[sheet]
    return " ".join(cell for row in rows for cell in row if isinstance(cell, str))


def parted(columns, judges="jk"):
    return [{h: c for h, c in columns.items() if (h in judges) == side} for side in (False, True)]


JUDGED = [
    ("abcd", WORDS, {}),
    ("abcde", ["?", "<5", "a*"], {"epsilon": 0.1, "lang": "fr"}),
    ("abc", [1, 2, 3, 4, 5], {"scale": "interval", "epsilon": 0.3}),
    ("abcd", [0.5, 1, 1.5], {"scale": "ordinal", "epsilon": 0}),
    ("abcd", [k / 10 for k in range(40)], {"scale": "interval"}),
]


@pytest.fixture(scope="module")
def judged(build):
    found = []
    for seed, (people, labels, options) in enumerate(JUDGED):
        columns = table(seed, people + "jk", labels)
        columns["d" if "d" in people else "k"][25:] = [None] * 35  # too few items to be tested
        roles = {
            "annotators": [*people],
            "judges": [*"jk"],
            "only": ["flags"] if seed % 2 else None,
        }
        found.append((columns, build(columns, **roles, **options)))
    return found


@pytest.mark.thorough
@pytest.mark.parametrize("case", range(len(JUDGED)))
def test_judges_before_and_after_an_edit(judged, case):
    (columns, report), (_, labels, options) = judged[case], JUDGED[case]

    def expected(columns):
        is_numeric = options.get("scale") == "interval"
        found = oracle.alternative(*parted(columns), options.get("epsilon", 0.2), is_numeric)
        return found | (oracle.majority(*parted(columns), labels) if len(labels) < 20 else {})

    assert_agree(values(report), expected(columns))
    changes = table(9, "aj", labels)
    assert_agree(values(report, recomputed_with(report, changes)), expected(columns | changes))
    assert_portable(report.output)


def test_epsilon_is_an_input(judged, tmp_path):
    columns, report = judged[0]
    book = load_workbook(report.output)
    ((sheet, cell),) = book.defined_names["epsilon"].destinations
    book[sheet][cell] = 0.6
    book.save(path := tmp_path / "edited.xlsx")
    expected = oracle.alternative(*parted(columns), 0.6)
    assert expected != oracle.alternative(*parted(columns))
    assert_agree(values(report, recomputed(path)), expected)


def test_judges_change_no_figure_of_the_annotators(build):
    people, judges = parted(table(0, "abcj", WORDS))
    judges["j"][:3] = ["I refuse", "l*", "I refuse"]
    report = build(people | judges, annotators=[*people], judges=["j"])
    assert_agree(values(report), values(build(people)))
    assert_agree(values(report), oracle.majority(people, judges, WORDS))
    assert any("Only judges answer" in note for note in report.notes)
    assert_live(report.output)


@pytest.mark.parametrize("case", [0, 2, 4])
def test_a_workbook_read_back_keeps_its_judges_apart(judged, case):
    report = judged[case][1]
    assert_agree(values(sheetgen.agreement(report.output, write=False)), values(report))


def test_a_verdict_owns_up_to_chance_and_to_unanswered_items(build):
    truth, long = ["yes"] * 3 + ["no"] * 57, "a-model-with-a-long-name/" * 4
    judges = {"j": ["no"] * 60, "k": truth[:40] + [None] * 20, long: truth[:58] + ["sorry"] * 2}
    people = dict.fromkeys("abc", truth)
    report = build(people | judges, annotators=[*people], judges=[*judges], only=["flags"])
    rows = stored(report.output).sheets["Summary"]
    constant, skipping, refusing = (row[3] for row in rows if row and row[0] in judges)
    assert constant.startswith("passes against 3 of 3") and "than chance: κ 0.00" in constant
    assert skipping.startswith("can stand in") and skipping.endswith("on 40 of 60 items)")
    assert refusing.endswith("on 58 of 60 items)")
    columns = load_workbook(report.output)["Summary"].column_dimensions.values()
    assert sum(7 * column.width * (column.max - column.min + 1) for column in columns) < 1320
    assert_live(report.output)


@pytest.mark.parametrize("case", range(len(JUDGED)))
def test_a_verdict_counts_the_items_answered(judged, case):
    columns, report = judged[case]
    rows = zip(*parted(columns)[0].values(), strict=True)
    pairs = zip(columns["j"], rows, strict=True)
    answers = [answer for answer, row in pairs if len(row) - row.count(None) > 1]
    said = f"{len(answers) - answers.count(None)} (of|des) {len(answers)} items"
    assert re.search(said, text(report, "Synthèse" if "lang" in JUDGED[case][2] else "Summary"))


def test_long_data_names_its_judges_in_cells(build):
    columns = table(1, ["ann", "bob", "eve", "gpt-4o"], WORDS)
    rows = [(k, h, x) for h, column in columns.items() for k, x in enumerate(column) if x]
    data = dict(zip(["item", "annotator", "label"], zip(*rows, strict=True), strict=True))
    with pytest.raises(DoubtfulInput, match="language models") as doubt:
        build(data)
    assert [one.options["judges"] for one in doubt.value.readings] == [["gpt-4o"], []]
    expected = oracle.alternative(*parted(columns, ["gpt-4o"]))
    assert_agree(values(build(data, judges="GPT-4o")), expected)


@pytest.mark.parametrize(
    ("people", "models"),
    [
        (["human1", "human2"], ["gpt-4o", "gpt-4o-mini", "llama-3", "gemini_pro", "gemini_flash"]),
        (["Anne", "Marc"], ["Claude"]),
        (["expert"], ["LLM"]),
    ],
)
def test_models_beside_people_are_offered_as_judges_first(people, models):
    columns = {"id": range(60), **table(2, people + models, WORDS)}
    with pytest.raises(DoubtfulInput) as doubt:
        sheetgen.agreement(columns, write=False)
    first, *_, last = (reading.options for reading in doubt.value.readings)
    assert (first, last) == ({"judges": models}, {"annotators": people + models})


def test_models_alone_are_annotators():
    columns = {"id": range(60), **table(2, ["model1", "model2", "gold"], WORDS)}
    assert sheetgen.agreement(columns, write=False).figure("accuracy", "model2").value


@pytest.mark.parametrize(
    ("people", "items", "words"),
    [
        ("abc", 60, "can stand in"),
        ("ab", 60, "too few people"),
        ("abc", 29, "too few to tell"),
        ("a", 60, "too few to tell"),
    ],
)
def test_the_summary_says_when_it_cannot_tell(build, people, items, words):
    columns = dict.fromkeys(people + "j", table(0, "a", WORDS, items, gaps=0)["a"])
    assert words in text(build(columns, annotators=[*people], judges=["j"], only=["flags"]))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"judges": "z"}, "“z”"),
        ({"judges": "a", "annotators": "a,b"}, "“a”"),
        ({"judges": "j", "epsilon": 1.5}, "from 0 to 1"),
        ({"epsilon": 0.1}, "Name them with --judges"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        sheetgen.agreement(table(0, "abj", WORDS), write=False, **options)


def measured(seed, headers, items=25, gaps=0.15):
    draw = random.Random(seed)
    truth = [draw.gauss(50, 10) for _ in range(items)]
    return {
        h: [
            None if draw.random() < gaps else round(draw.gauss(x + 3 * k, 2), seed % 2)
            for x in truth
        ]
        for k, h in enumerate(headers)
    }


@pytest.fixture(scope="module")
def instruments(build):
    tables = map(measured, range(4), [[*"ab"], [*"abcde"], ["a", "gold"], ["a", "b", "gold"]])
    return [(c, build(c, scale="interval", only=["coefficients"], spare_rows=1)) for c in tables]


@pytest.mark.parametrize("case", range(4))
def test_limits_and_concordance_before_and_after_an_edit(instruments, case):
    def expected(columns):
        people = {header: column for header, column in columns.items() if header != "gold"}
        return oracle.limits(columns) | (oracle.kendall(people) if len(people) > 1 else {})

    columns, report = instruments[case]
    assert_agree(values(report), expected(columns))
    changes = {"a": columns["a"][::-1]}
    assert_agree(values(report, recomputed_with(report, changes)), expected(columns | changes))
    assert_portable(report.output)


def test_bland_and_altmans_peak_flows(build):
    """Their table 1: the mean difference is −2.1 l/min, and its deviation 38.8."""
    large = [494, 395, 516, 434, 476, 557, 413, 442, 650, 433, 417, 656, 267, 478, 178, 423, 427]
    mini = [512, 430, 520, 428, 500, 600, 364, 380, 658, 445, 432, 626, 260, 477, 259, 350, 451]
    report = build({"large": large, "mini": mini}, scale="interval")
    bias, upper = (report.figure(name, ["large", "mini"]).value for name in ("bias", "upper_limit"))
    assert (round(bias, 1), round((upper - bias) / 1.96, 1)) == (-2.1, 38.8)
    assert "no clear bias" in text(report)


def test_a_clear_bias_and_the_items_used_are_told(instruments):
    columns, report = instruments[0]
    n, total = (oracle.limits(columns)[f"bias_{x}", ("a", "b"), None] for x in ("n", "total"))
    assert n < total
    assert "clear bias: a reads lower than b" in text(report)
    for sheet in ("Summary", "Methods"):
        assert f"{n} of {total} items" in text(report, sheet)
    printed = {name: value for name, _, value in headline_rows(report)}
    assert all(
        f"on {n} of {total} items" in printed[x] for x in ("ICC(2,1)", "Bias", "Kendall’s W")
    )
    assert "ICC(1,1)" not in printed


@pytest.mark.parametrize("seed", range(3))
def test_concordance_follows_the_order_of_the_labels(build, seed):
    columns = table(seed, "abcd"[: seed + 2], WORDS, 20)
    report = build(columns, scale="ordinal", labels=WORDS)
    assert_agree(values(report), oracle.kendall(columns, WORDS.index))


@pytest.mark.parametrize("raters", [6, 200, None])
def test_each_item_may_have_its_own_raters(build, raters):
    draw = random.Random(raters or 0)
    rows = [[round(draw.gauss(k, 3), 1) for _ in range(3)] for k in range(20)]
    given = [
        (f"i{k}", f"r{who}", x)
        for k, row in enumerate([*rows, [1, 2], [3], [4, 5, 6, 7]])
        for who, x in zip(draw.sample(range(raters or 9), len(row)), row, strict=True)
    ]
    data = dict(zip(["item", "who", "x"], zip(*given, strict=True), strict=True))
    roles = {"annotator_column": "who"} if raters else {}
    data = {header: column for header, column in data.items() if raters or header != "who"}
    report = build(data, scale="interval", label_column="x", **roles)
    assert_agree(values(report), oracle.one_way(rows))
    assert "on 20 of 23 items, those with 3 ratings" in text(report)
    assert any(name == "ICC(1,1)" and "20 of 23" in x for name, _, x in headline_rows(report))
    assert_live(report.output)


@pytest.mark.thorough
def test_libreoffice_finds_the_same(judged, instruments, libreoffice):
    assert_live([report.output for _, report in (*judged, *instruments)], libreoffice)
