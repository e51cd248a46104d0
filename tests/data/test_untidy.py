"""Each kind of untidy file gives the right figure at once, or through the first command offered."""

import krippendorff
import numpy as np
import pytest
from data.saving import as_csv, rows_of, spelled
from data.untidy import IDS, KAPPA, NOISE, ROWS, WORD, A, B, columns, crosstab, outcome, value
from sklearn.metrics import cohen_kappa_score, roc_auc_score

import sheetgen
from sheetgen import DoubtfulInput, InputError

LONG = [[n, who, x] for who, own in (("p", A), ("q", B)) for n, x in zip(IDS, own, strict=True)]


def frequencies():
    pairs = list(zip(A, B, strict=True))
    return [["Ana", "Ben", "freq"], *([*pair, pairs.count(pair)] for pair in sorted(set(pairs)))]


UNTIDY = {
    "a final decision": (columns(id=IDS, Ana=A, Ben=B, final=B), "gold"),
    "a header unlike the others": (columns(id=IDS, r1=A, r2=B, Endurteil=B), "gold"),
    "a second variable": (columns(id=IDS, r1=A, r2=B, Runde=NOISE), "annotators"),
    "two variables": (columns(id=IDS, x_al=A, x_bo=B, y_al=NOISE, y_bo=NOISE), "variable"),
    "a mean": (
        columns(id=IDS, Ana=A, Ben=B, Mittel=[(a + b) / 2 for a, b in zip(A, B, strict=True)]),
        None,
    ),
    "a flag": (
        columns(id=IDS, Ana=A, Ben=B, gleich=[int(a == b) for a, b in zip(A, B, strict=True)]),
        None,
    ),
    "two variables, with spaces": (
        columns(id=IDS, **{"Ana x1": A, "Ben x1": B, "Ana tone": NOISE, "Ben tone": NOISE}),
        "variable",
    ),
    "two variables, in any script": (
        columns(流甲=A * 3, 流乙=B * 3, 准丙=NOISE * 3, 准丁=NOISE * 3),
        "variable",
    ),
    "a phrase among names": (columns(id=IDS, Ana=A, Ben=B, **{"Etiqueta real": B}), "gold"),
    "criteria one under another": (
        [
            ["id", "aspect", "r1", "r2"],
            *([n, "tone", a, b] for n, a, b in ROWS[1:]),
            *([n, "form", x, x] for n, x in enumerate(NOISE, 1)),
        ],
        "where",
    ),
    "totals that are out of date": (
        [*(row[1:] for row in ROWS), [sum(A) + 1, sum(B) - 2]],
        "range",
    ),
    "counts of each label below": ([*ROWS, ["# of 1", 9, 8], ["# of 2", 4, 5]], "range"),
    "a row of units": ([ROWS[0], ["", "(1-4)", "(1-4)"], *ROWS[1:]], "header"),
    "answers to a form": (
        [
            ["Time", "Name", *(f"How good is clip {n}?" for n in IDS)],
            ["10:02", "Al", *A],
            ["10:07", "Bo", *B],
        ],
        "transpose",
    ),
    "untitled sums": ([*ROWS, ["", sum(A), sum(B)]], None),
    "titled means": ([*ROWS, ["Keskiarvo", round(np.mean(A), 2), round(np.mean(B), 2)]], None),
    "sums on top": ([ROWS[0], ["All", sum(A), sum(B)], *ROWS[1:]], None),
    "subtotals": (
        [
            *ROWS[:8],
            ["Part 1", sum(A[:7]), sum(B[:7])],
            *ROWS[8:],
            ["Part 2", sum(A[7:]), sum(B[7:])],
        ],
        None,
    ),
    "years as headers": ([[2019, 2020], *zip(A, B, strict=True)], None),
    "a second table": ([*ROWS, [], ["Round 2"], ["id", "Cy", "Di"], [1, 2, 2], [2, 1, 4]], "range"),
    "the same table again": ([*ROWS, *columns(id=IDS, Ana=NOISE, Ben=A)], "range"),
    "a wider table below": ([*ROWS, [], ["k", "a", "b", "c"], [1, 2, 2, 3]], "range"),
    "workings beside the table": (
        [
            [*row, "", *side]
            for row, side in zip(
                ROWS, [[""] * 3, ["", 1, 2], [1, 3, 1], [2, 1, 2], *[[]] * 11], strict=True
            )
        ],
        None,
    ),
    "a matrix among workings": (
        [
            ["Kappa"],
            *([*row, "", "p", 0.1] for row in crosstab(times=3)),
            ["Weights", "w"],
            ["x", 1],
        ],
        "range",
    ),
    "raters in rows": (list(zip(*ROWS, strict=True)), "transpose"),
    "long, with known headers": ([["item", "coder", "code"], *LONG], None),
    "long, with other headers": ([["Fall", "Wer", "Wert"], *LONG], "annotator_column"),
    "long, with a row number": (
        [["id", "doc", "rater", "x"], *([n, *r] for n, r in enumerate(LONG))],
        None,
    ),
    "an item in two columns": (
        columns(doc=[1] * 7 + [2] * 7, line=[*range(1, 8)] * 2, r1=A, r2=B),
        None,
    ),
    "a table of two raters": (crosstab(), "matrix"),
    "rows with a count": (frequencies(), "count_column"),
    "points for gaps": ([*ROWS, [15, ".", 2], [16, 1, "."]], None),
    "a full stop after a label": (
        [ROWS[0], *([n, WORD[a] + "." * (n == 3), WORD[b]] for n, a, b in ROWS[1:])],
        "recode",
    ),
    "stars for gaps": ([*ROWS, [15, "*", 2], [16, 1, "*"]], "missing"),
    "marks for an annotator who has not started": (
        columns(id=IDS, Ana=A, Ben=B, Cy=["?"] * 14, Di=["?"] * 14),
        "missing",
    ),
}


@pytest.mark.parametrize("kind", UNTIDY)
def test_the_right_kappa_at_once_or_after_one_question(kind):
    rows, option = UNTIDY[kind]
    report, added = outcome(rows)
    assert value(report, "cohen_kappa") == pytest.approx(KAPPA)
    assert option in added if option else not added


def test_variables_of_repeated_items_are_not_raters():
    rows = [["id", "rude", "joke"], *([n, x, NOISE[n - 1]] for n, _, x in sorted(LONG))]
    with pytest.raises(DoubtfulInput, match="label_column='rude'"):
        sheetgen.agreement(as_csv(rows), write=False)


def test_numbered_variables_of_repeated_items_are_not_raters(refusal):
    rows = [["SubjectID", "Q1", "Q2"], *([n, x, NOISE[n - 1]] for n, _, x in sorted(LONG))]
    assert "--label-column Q1" in refusal(as_csv(rows))


def test_a_bare_matrix_with_its_totals():
    report, _ = outcome(rows_of("20,5,25/10,15,25/30,20,50"), matrix=True)
    assert value(report, "cohen_kappa") == pytest.approx((0.7 - 0.5) / 0.5)


def test_measurements_need_a_scale():
    x, y = (np.array(own) * 10 + np.arange(len(A)) * step for own, step in ((A, 0.7), (B, 0.6)))
    report, added = outcome(columns(id=IDS, Ana=x.round(1), Ben=y.round(1)))
    wanted = krippendorff.alpha([x, y], level_of_measurement="interval")
    assert (added, value(report, "krippendorff_alpha")) == (
        {"scale": "interval"},
        pytest.approx(wanted),
    )


def test_a_matrix_has_weighted_kappas_in_the_order_of_its_labels():
    matrix = as_csv([[row[n] for n in (0, 3, 1, 4, 2)] for row in crosstab()])
    with pytest.raises(InputError, match="--labels"):
        sheetgen.agreement(matrix, matrix=True, scale="ordinal", write=False)
    report, _ = outcome(matrix, matrix=True, scale="ordinal", labels="low,mid,high,top")
    wanted = cohen_kappa_score(A, B, weights="quadratic")
    assert report.figure("cohen_kappa_quadratic").value == pytest.approx(wanted)


@pytest.mark.parametrize("offset", [0, 1e12])
def test_numbers_far_from_zero_are_no_totals(read, offset):
    a, b = ([offset + x + n / 100 for n, x in enumerate(own)] for own in (A, B))
    data = read(as_csv(columns(id=IDS, Ana=a, Ben=b)), scale="interval")
    assert data.votes.codes.shape == (len(A), 2)


def test_a_last_item_called_average_is_an_item(read):
    data = read("word,a,b/good,5,4/poor,1,2/fine,4,4/bad,1,1/great,5,5/average,3,2")
    assert spelled(data) == {"a": "514153", "b": "424152"}


def test_the_confidence_of_the_predicted_class():
    gold = [1, 0, 1, 1, 0, 0, 1, 0, 1, 0]
    positive = np.array([0.9, 0.2, 0.7, 0.4, 0.05, 0.6, 0.8, 0.3, 0.55, 0.1])
    confidence = np.maximum(positive, 1 - positive).round(2)
    rows = columns(gold=gold, prediction=(positive > 0.5) * 1, score=confidence)
    for options in ({}, {"scores": "score"}):
        report, added = outcome(rows, sheetgen.classifier, **options)
        assert added["confidence"] == "score"
        assert report.figure("auc", "score").value == pytest.approx(roc_auc_score(gold, positive))


@pytest.mark.parametrize(
    ("rows", "accuracy"),
    [
        (rows_of("gold,prediction,k/x,x,40/x,y,5/y,x,10/y,y,145"), 185 / 200),
        (
            columns(model=["svm"] * 14 + ["rf"] * 14, actual=NOISE * 2, predicted=NOISE + [1] * 14),
            1,
        ),
        (rows_of("y_true,y_pred,pred_correct/1,1,1/0,1,0/0,0,1/1,1,1"), 3 / 4),
        (
            rows_of(
                "id,run,gold,pred/"
                + "/".join(f"{n},{m},{n % 2},{n % 2 * (m == 'a')}" for m in "ab" for n in range(6))
            ),
            1,
        ),
    ],
)
def test_untidy_predictions(rows, accuracy):
    report, _ = outcome(rows, sheetgen.classifier)
    assert [f.value for f in report.figures if f.name == "accuracy"] == [pytest.approx(accuracy)]


def test_empty_headers_beside_numbered_ones(read):
    rows = [["id", 2, 3, "", ""], *zip(IDS, A, B, A, B, strict=True)]
    assert read(as_csv(rows), header=1, annotators=["2", "3"]).votes.annotators == ("2", "3")
    with pytest.raises(InputError, match="--annotators"):
        read(as_csv(rows), header=1)
