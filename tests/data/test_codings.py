"""Labels that are not written one to a cell: ticks, counts of votes, a model's own codes."""

import json
import shlex

import numpy as np
import pytest
from click.testing import CliRunner
from data.saving import as_csv
from data.untidy import IDS, NOISE, A, B, columns, outcome, value
from sklearn.metrics import accuracy_score, cohen_kappa_score
from statsmodels.stats.inter_rater import fleiss_kappa

import sheetgen
from sheetgen import DoubtfulInput, InputError
from sheetgen.cli.group import app

HIGH_A, HIGH_B = ([x > 2 for x in own] for own in (A, B))
KAPPA_OF_TICKS = cohen_kappa_score(HIGH_A, HIGH_B)


def ticks(flags, mark="x"):
    return [mark * flag for flag in flags]


def kappas(report):
    return {f.variable: f.value for f in report.figures if f.name == "cohen_kappa"}


@pytest.mark.parametrize("mark", ["x", "1", "no"])
@pytest.mark.parametrize("is_long", [False, True])
def test_an_empty_cell_beside_ticks_is_an_answer(mark, is_long):
    one, two = ticks(HIGH_A, mark), ticks(HIGH_B, mark)
    long = columns(id=IDS * 2, rater=["p"] * 14 + ["q"] * 14, label=one + two)
    roles = {"label_column": "label", "annotator_column": "rater"} if is_long else {}
    report, _ = outcome(long if is_long else columns(id=IDS, Ana=one, Ben=two), **roles)
    assert value(report, "cohen_kappa") == pytest.approx(KAPPA_OF_TICKS)


@pytest.mark.parametrize("mark", ["x", "1"])
@pytest.mark.parametrize("size", [2, 3, 4])
def test_ticks_are_noticed_in_the_shortest_tables(mark, size):
    one, two = [True, True, False, False][:size], [True, False, False, False][:size]
    report, _ = outcome(columns(id=IDS[:size], Ana=ticks(one, mark), Ben=ticks(two, mark)))
    assert value(report, "percent_agreement") == pytest.approx(accuracy_score(one, two))


@pytest.mark.parametrize("labels", [["yes", "no"], ["cat", "dog", "fox"]])
def test_columns_that_spell_one_label_are_not_annotators(labels):
    hot = {x: [int(n % len(labels) == k) for n in range(len(IDS))] for k, x in enumerate(labels)}
    with pytest.raises(InputError, match="single label for each item"):
        sheetgen.agreement({"id": IDS} | hot, write=False)
    named = sheetgen.agreement({"id": IDS} | hot, annotators=labels, write=False)
    assert value(named, "fleiss_kappa") == pytest.approx(-1 / (len(labels) - 1))


def test_both_readings_of_ticks_run_as_printed(save, tmp_path):
    path = save(as_csv(columns(id=IDS, Ana=ticks(HIGH_A), Ben=ticks(HIGH_B))))
    with pytest.raises(DoubtfulInput) as caught:
        sheetgen.agreement(path, output=tmp_path / "out.xlsx", force=True)
    found = []
    for reading in caught.value.readings:
        printed = CliRunner().invoke(app, [*shlex.split(reading.command)[1:], "--json"]).stdout
        figures = json.loads(printed)["figures"]
        found += [f["value"] for f in figures if f["name"] == "cohen_kappa_n"]
    assert found == [len(IDS), np.logical_and(HIGH_A, HIGH_B).sum()]


def test_ticked_variables_leave_the_gaps_of_the_others_alone():
    odd = [x == 1 for x in NOISE]
    rows = columns(
        id=IDS,
        tone_1=A,
        tone_2=["", *B[1:]],
        joke_1=ticks(odd),
        joke_2=ticks(HIGH_B),
        rude_1=ticks(HIGH_A),
        rude_2=ticks(HIGH_B),
    )
    report, _ = outcome(rows, variable=["tone", "joke", "rude"])
    wanted = {"tone": cohen_kappa_score(A[1:], B[1:]), "joke": cohen_kappa_score(odd, HIGH_B)}
    assert kappas(report) == pytest.approx(wanted | {"rude": KAPPA_OF_TICKS})


def test_items_that_someone_skipped_are_not_unticked():
    rows = columns(id=IDS, a_1=A, a_2=["", *B[1:]], b_1=["no"] * 14, b_2=["", *["no"] * 13])
    assert not outcome(rows, variable=["a", "b"])[1]


def test_items_with_no_tick_are_never_lost_as_blank_rows(refusal):
    rows = columns(Ana=ticks(HIGH_A), Ben=ticks(HIGH_B))
    assert "add a column that numbers the items" in refusal(as_csv(rows))


@pytest.mark.parametrize(("one", "other"), [("level_1", "level_-1"), ("ER+", "ER-")])
def test_a_sign_tells_variables_apart(one, other):
    cells = {f"p_{one}": A, f"q_{one}": B, f"p_{other}": NOISE, f"q_{other}": B}
    report, _ = outcome(columns(id=IDS, **cells), variable=[one, other])
    wanted = {one: cohen_kappa_score(A, B), other: cohen_kappa_score(NOISE, B)}
    assert kappas(report) == pytest.approx(wanted)


def test_remarks_are_not_offered_as_a_variable():
    remarks = [f"remark {n // 2}" for n in range(14 * 40)]
    cells = {"x_1": A, "x_2": B, "y_1": NOISE, "y_2": NOISE}
    cells = {name: own * 40 for name, own in cells.items()}
    _, added = outcome(columns(**cells, why_1=remarks, why_2=remarks))
    assert added == {"variable": ["x", "y"]}


@pytest.mark.parametrize("sizes", [[3], [3, 4, 5]])
def test_a_total_and_a_winner_are_not_counted_as_votes(sizes):
    random = np.random.default_rng(1)
    shares = np.array([np.roll([0.8, 0.1, 0.1], n) for n in range(60)])
    counts = random.multinomial(random.choice(sizes, 60), shares)
    cells = dict(zip(["cat", "dog", "fox"], counts.T, strict=True))
    rows = columns(id=range(60), votes=counts.sum(axis=1), **cells, best=counts.argmax(axis=1))
    report, added = outcome(rows)
    assert added == {"counts": ["cat", "dog", "fox"]}
    if sizes == [3]:
        assert value(report, "fleiss_kappa") == pytest.approx(fleiss_kappa(counts))


def test_ratings_of_something_rare_are_not_counts():
    one, two = ([*own, *[0] * 200] for own in (A, B))
    report, added = outcome(columns(Ana=one, Ben=two))
    assert not added
    assert value(report, "cohen_kappa") == pytest.approx(cohen_kappa_score(one, two))


def test_a_crowd_is_offered_with_its_careless_workers_first(read):
    truth = np.arange(60) % 2
    workers = [truth] * 16 + [np.arange(60) // 2 % 2] + [truth] * 16
    with pytest.raises(DoubtfulInput) as caught:
        read(as_csv(np.transpose(workers).tolist()), header=0)
    assert caught.value.readings[0].options == {"annotators": ["1-33"]}


def test_a_question_with_no_reading_left_says_what_stopped_them(refusal):
    rows = [*zip(IDS * 2, ["p"] * 14 + ["q"] * 14, A + B, B + A, strict=True), (1, "p", 4, 4)]
    assert "already gave it" in refusal(as_csv([["item", "rater", "x", "y"], *rows]))


@pytest.mark.parametrize(("true", "codes"), [((1, 2), (0, 1)), ((0, 1), (1, 2)), ((0, 1), (-1, 1))])
def test_predictions_in_other_codes_are_aligned_and_the_gold_is_kept(true, codes):
    gold, right = [true[x] for x in HIGH_A], [true[x] for x in HIGH_B]
    rows = columns(gold=gold, pred_a=[codes[x] for x in HIGH_B], pred_b=right)
    report, added = outcome(rows, sheetgen.classifier, predictions="pred_a,pred_b")
    assert added["recode_in"] == ["pred_a"]
    for model in ("pred_a", "pred_b"):
        assert report.figure("accuracy", model).value == pytest.approx(accuracy_score(gold, right))


@pytest.mark.parametrize(("name", "ana", "gold"), [("gold", 0, 1), (2, 1, 0)])
def test_a_gold_file_is_recoded_only_under_its_header(name, ana, gold):
    report, _ = outcome(
        columns(id=IDS, Ana=[x + ana for x in A]),
        gold_file=as_csv(columns(id=IDS, gold=[x + gold for x in B])),
        annotators="Ana",
        recode={x + 1: x for x in A},
        recode_in=[name],
    )
    assert value(report, "accuracy") == pytest.approx(accuracy_score(A, B))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"recode_in": "Ana"}, "Give --recode too"),
        ({"recode": {1: 2}, "recode_in": "Eve"}, "“Eve”"),
        ({"recode": {4: 2}, "recode_in": "Ben"}, "“4”, which is in no cell"),
    ],
)
def test_columns_to_recode_are_checked(options, message):
    with pytest.raises(InputError, match=message):
        outcome(columns(id=IDS, Ana=A, Ben=NOISE), **options)
