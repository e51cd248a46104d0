"""Each tool's export gives the study's figures."""

import json

import pandas as pd
import pytest
from data.exported import (
    BOTH,
    CHOICES,
    F1,
    KAPPA,
    OF_LABELS,
    OF_SPANS,
    SHARED,
    TEXTS,
    argilla,
    as_csv,
    assert_no_address,
    brat,
    flat,
    lines,
    turk,
    webanno,
    written,
)

import sheetgen
from sheetgen import DoubtfulInput, InputError


@pytest.mark.parametrize("name", OF_SPANS)
def test_spans_need_no_option(name, tmp_path):
    report = sheetgen.spans(*written(OF_SPANS[name], tmp_path), write=False)
    assert report.figure("span_f1").value == pytest.approx(F1)
    assert any("sheetgen agreement" in note for note in report.notes) == (name in BOTH)
    if name in ("Label Studio", "CSV", "doccano zip"):
        assert_no_address(report)


@pytest.mark.parametrize("name", OF_LABELS)
def test_labels_need_no_option(name, tmp_path):
    report = sheetgen.agreement(*written(OF_LABELS[name], tmp_path), write=False)
    assert len(report.inputs) == 2
    assert report.figure("cohen_kappa", report.inputs).value == pytest.approx(KAPPA)
    assert any("sheetgen spans" in note for note in report.notes) == (name in BOTH)
    if name in ("Label Studio", "CSV", "doccano zip", "CrowdFlower"):
        assert_no_address(report)


def test_the_other_command_is_named(tmp_path):
    with pytest.raises(InputError, match="sheetgen spans"):
        sheetgen.agreement(*written(brat(), tmp_path), write=False)
    with pytest.raises(InputError, match="sheetgen agreement"):
        sheetgen.spans(*written(OF_LABELS["Turk"], tmp_path), write=False)


def test_a_data_frame_is_read_as_its_file():
    report = sheetgen.agreement(pd.DataFrame(argilla()), write=False)
    assert report.figure("cohen_kappa", ["a", "b"]).value == KAPPA


def test_options_still_name_the_tools_columns(tmp_path):
    columns = {"item": "HITId", "annotator_column": "WorkerId", "label_column": "Answer.tone"}
    where = {"AssignmentStatus": "Approved", "HITId": ["H0", "H1"]}
    report = sheetgen.agreement(as_csv(turk()).encode(), write=False, where=where, **columns)
    assert report.figure("percent_agreement").value == 1 / 2


def test_several_questions_make_a_codebook():
    records = [one | {"stars": [{"rating": TEXTS.index(one["text"])}]} for one in SHARED]
    for export in (json.dumps(records), as_csv(records)):
        report = sheetgen.agreement(export.encode(), write=False)
        found = {f.variable: f.value for f in report.figures if f.name == "percent_agreement"}
        assert found == {"tone": 3 / 4, "stars": 1}
    report = sheetgen.agreement(export.encode(), write=False, variable=["stars:ordinal"])
    assert {figure.variable for figure in report.figures} == {"stars", None}


def test_a_crowds_questions_are_offered():
    export = as_csv([row | {"Answer.remark": "none"} for row in turk()]).encode()
    with pytest.raises(DoubtfulInput) as doubt:
        sheetgen.agreement(export, write=False)
    report = sheetgen.agreement(export, write=False, **doubt.value.readings[1].options)
    assert report.figure("cohen_kappa", ["a", "b"]).value == KAPPA


def test_an_export_may_be_the_gold(tmp_path):
    first, gold = written(BOTH["installs"], tmp_path)
    assert sheetgen.agreement(first, gold_file=gold, write=False).figure("accuracy").value == 3 / 4
    report = sheetgen.spans(first, gold_file=gold, write=False)
    assert [report.figure(f"span_{x}", "a").value for x in ("precision", "recall")] == [
        2 / 4,
        2 / 5,
    ]


def test_the_answer_is_the_label_of_a_binary_task():
    answers = {"x": "accept", "y": "reject"}
    records = [
        {"text": "One", "label": n, "_input_hash": 1, "_annotator_id": who, "answer": answers[x]}
        for who in "ab"
        for n, x in enumerate(CHOICES[who], 1)
    ]
    report = sheetgen.agreement(lines(records).encode(), write=False)
    assert report.figure("cohen_kappa", ["a", "b"]).value == KAPPA


@pytest.mark.parametrize(
    ("last", "figure", "value"),
    [(["x"], "percent_agreement", 1), (["y", "x"], "exact_agreement", 2 / 3)],
)
def test_an_empty_list_is_a_gap_unless_some_list_has_two_labels(last, figure, value, tmp_path):
    given = {"a": [[], ["y"], last], "b": [["x"], ["y"], last[::-1]]}
    files = {
        f"{who}.jsonl": lines({"id": n, "text": TEXTS[n], "label": x} for n, x in enumerate(own))
        for who, own in given.items()
    }
    assert sheetgen.agreement(*written(files, tmp_path), write=False).figure(figure).value == value


def test_an_id_is_one_person_in_two_exports_of_a_project_but_not_on_two_installs(tmp_path):
    def annotators(first, second):
        files = {"one.csv": as_csv(first), "two.csv": as_csv(second)}
        return [*sheetgen.agreement(*written(files, tmp_path), write=False).inputs]

    both = flat("a", 1) + flat("b", 2)
    assert annotators(both, both[::2]) == ["1", "2"]
    assert annotators(both, flat("b", 1) + flat("a", 2)) == ["one 1", "one 2", "two 1", "two 2"]


@pytest.mark.parametrize(
    "tags",
    ["B-X I-X B-X O B-Y", "I-X I-X B-X O I-Y", "B-X E-X S-X O S-Y", "B-X L-X U-X O U-Y"],
)
def test_each_scheme_of_tags_gives_the_same_spans(tags):
    rows = zip("vw#yz", tags.split(), ["B-X", "I-X", "B-X", "O", "B-Y"], strict=True)
    report = sheetgen.spans("\n".join(map(" ".join, rows)).encode(), write=False, gold="3")
    assert report.figure("span_f1", "2").value == 1


def test_several_layers_are_offered(tmp_path):
    files = {f"{who}.tsv": webanno(who).replace("x.POS|PosValue", "x.Own|kind") for who in "ab"}
    with pytest.raises(DoubtfulInput) as doubt:
        sheetgen.spans(*(paths := written(files, tmp_path)), write=False)
    reports = (sheetgen.spans(*paths, write=False, **one.options) for one in doubt.value.readings)
    assert [report.figure("span_f1").value for report in reports] == pytest.approx([1, F1])


def test_a_discontinuous_span_is_not_its_whole_stretch(tmp_path):
    given = {"a": "T1\tX 0 3;8 13\tone three\n", "b": "T1\tX 0 13\tone two three\n"}
    files = {
        f"{who}/d.{end}": x
        for who in given
        for end, x in (("ann", given[who]), ("txt", "one two three"))
    }
    report = sheetgen.spans(*written(files, tmp_path), write=False)
    assert [report.figure(name).value for name in ("span_f1", "lenient_f1")] == [0, 1]


def test_the_unseen_examples_of_sets_can_be_made_gaps():
    given = [["x"], ["x", "y"], ["y"], ["x"]]
    files = [
        lines({"id": k, "text": TEXTS[k], "label": x, "Comments": []} for k, x in enumerate(own))
        for own in (given, [*given[:3], []])
    ]
    report = sheetgen.agreement(*map(str.encode, files), missing="[]", write=False)
    assert report.figure("exact_agreement").value == 1
    assert not any("none applies" in note for note in report.notes)
