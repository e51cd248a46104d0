"""Cells that may not be the single labels that they seem."""

import pytest
from data.saving import notes_of
from data.untidy import columns, outcome, value

import sheetgen


def test_an_alphabet_in_both_cases():
    gold = list("abcdefghABCDEFGH")
    report, _ = outcome(columns(gold=gold, pred=["A", *gold[1:]]), sheetgen.classifier)
    assert value(report, "accuracy") == 15 / 16


@pytest.mark.parametrize(
    "cells",
    [("a; b", "b; a", "a", "b"), ("a,b", "a", "b", "a")],
)
def test_sets_of_labels_stop(refusal, cells):
    assert "several labels" in refusal({"r1": cells, "r2": cells[::-1]})


@pytest.mark.parametrize(
    "labels", [("low", "very low", "very high"), ("yes, fully", "yes, partly", "no")]
)
def test_labels_of_several_words_are_no_sets(read, labels):
    assert set(read({"r1": labels * 2, "r2": labels[::-1] * 2}).labels) == set(labels)


@pytest.mark.parametrize(
    ("rare", "common", "is_slip"),
    [
        ("NO FRAUD", "FRAUD", False),
        ("I-LOC", "B-LOC", False),
        ("atypical", "typical", False),
        ("HER2+", "HER2-", False),
        ("postif", "positif", True),
        ("very postive", "very positive", True),
    ],
)
def test_only_a_likely_typo_is_pointed_out(read, rare, common, is_slip):
    cells = [common] * 20 + [rare] * 2
    assert ("may be a slip" in notes_of(read({"r1": cells, "r2": cells}))) == is_slip
