"""One small study, written as each tool exports it."""

import csv
import io
import json
import os
import random
import zipfile
from functools import partial

import pandas as pd
import pytest

import sheetgen
from sheetgen import DoubtfulInput, InputError
from sheetgen.data.datasets.annotations import AnnotationOptions, read_annotations
from sheetgen.data.datasets.spans import SpanOptions, read_spans

TEXTS = ["😀 Ada met Bob in Paris", 'Write to " Lyon', "Nothing here", "Rome at last"]
SPANS = {
    "a": [[("Ada", "PER"), ("Bob", "PER"), ("Paris", "LOC")], [("Lyon", "LOC")], [], []],
    "b": [
        [("Ada", "PER"), ("Bob in", "PER"), ("Paris", "ORG")],
        [("Lyon", "LOC")],
        [],
        [("Rome", "LOC")],
    ],
}
F1 = 2 * 2 / (4 + 5)
CHOICES = {"a": ["x", "x", "y", "y"], "b": ["x", "y", "y", "y"]}
KAPPA = (3 / 4 - 1 / 2) / (1 - 1 / 2)


def units(text):
    return len(text.encode("utf-16-le")) // 2


def spans(who, n, count=len):
    for passage, type_ in SPANS[who][n]:
        start = count(TEXTS[n][: TEXTS[n].index(passage)])
        yield start, start + len(passage), type_, passage


def lines(records):
    return "\n".join(map(json.dumps, records))


def as_csv(records):
    text = io.StringIO()
    writer = csv.DictWriter(text, sorted({key for record in records for key in record}))
    writer.writeheader()
    writer.writerows(
        {k: json.dumps(x) if isinstance(x, list | dict) else x for k, x in r.items()}
        for r in records
    )
    return text.getvalue()


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def regions(who, n):
    """a's version counts UTF-16 units."""
    own = spans(who, n, units if who == "a" else len)
    return [{"start": a, "end": b, "text": text, "labels": [x]} for a, b, x, text in own]


def label_studio():
    def annotation(who, n):
        results = [("ner", value) for value in regions(who, n)]
        results.append(("tone", {"choices": [CHOICES[who][n]]}))
        return {
            "completed_by": {"id": ord(who), "email": f"{who}@example.org"},
            "result": [{"from_name": k, "to_name": "text", "value": x} for k, x in results],
        }

    tasks = [
        {
            "id": n,
            "data": {"text": text, "source": "http://192.0.2.7/page"},
            "annotations": [
                *(annotation(who, n) for who in "ab"),
                {"completed_by": 7, "was_cancelled": True, "result": []},
            ],
            "predictions": [annotation("a", 0)],
            "drafts": [annotation("b", 0)],
        }
        for n, text in enumerate(TEXTS)
    ]
    return {"project.json": json.dumps(tasks)}


def flat(who, annotator, first_id=0, step=1):
    return [
        {"text": TEXTS[n], "id": first_id + at, "tone": CHOICES[who][n]}
        | ({"ner": regions(who, n)} if SPANS[who][n] else {})
        | {"annotator": annotator, "annotation_id": at, "lead_time": n + ord(who)}
        for at, n in enumerate(range(4)[::step])
    ]


def prodigy(who):
    records = [
        {
            "text": text,
            "_input_hash": n,
            "_annotator_id": f"2024-04-2{n}_14-00-48",
            "options": [{"id": 0, "text": "x"}, {"id": 1, "text": "y"}],
            "accept": ["xy".index(CHOICES[who][n])],
            "spans": [
                {"start": 0, "end": 1, "pattern": 5},
                *({"start": a, "end": b, "label": x} for a, b, x, _ in spans(who, n)),
            ],
            "answer": "accept",
        }
        for n, text in enumerate(TEXTS)
    ]
    last = {"text": "Later", "_input_hash": 9, "answer": "reject" if who == "a" else "ignore"}
    return lines([*records, records[0] | last])


def doccano(who):
    return lines(
        {
            "id": n,
            "text": text,
            "cats": [CHOICES[who][n]] if who else [],
            "entities": [span[:3] for span in spans(who, n, units)] if who else [],
            "Comments": [],
        }
        for n, text in enumerate(TEXTS)
    )


def early_doccano():
    return lines(
        {
            "id": n,
            "text": text,
            "annotations": [
                {"label": 1 + "xy".index(CHOICES[who][n]), "user": ord(who)} for who in "ab"
            ],
            "annotation_approver": None,
        }
        for n, text in enumerate(TEXTS)
    )


def doccano_csv(who):
    labels = [{"x": "C", "y": "C#"}[x] for x in CHOICES[who]]
    return as_csv(
        [{"id": n, "text": TEXTS[n], "label": labels[n], "Comments": ""} for n in range(4)]
    )


def argilla():
    for n, text in enumerate(TEXTS):
        order = "ab" if n % 2 else "ba"
        marked = [[{"start": a, "end": b, "label": x} for a, b, x, _ in spans(w, n)] for w in order]
        record = {"id": n, "text": text, "tone.suggestion": "x"}
        for name, given in (("tone", [CHOICES[w][n] for w in order]), ("ner", marked)):
            record[f"{name}.responses"] = [*given, given[0]]
            record[f"{name}.responses.users"] = [*order, "c"]
            record[f"{name}.responses.status"] = ["submitted", "submitted", "draft"]
        yield record


def brat(top=""):
    files = {}
    for who in "ab":
        for n, text in enumerate(TEXTS):
            head = "Title\r\n" if who == "a" else "Title\n"
            files[f"{top}{who}/{n}.txt"] = head + text
            files[f"{top}{who}/{n}.ann"] = "".join(
                f"T{k}\t{x} {a + len(head)} {b + len(head)}\t{passage}\n#{k}\tNote T{k}\thm\n"
                for k, (a, b, x, passage) in enumerate(spans(who, n), ord(who))
            )
    return files


def tokens(who, n):
    """Each with its offset, and the number and type of its span."""
    at = 0
    for word in TEXTS[n].split():
        own = [(k, x, at == a) for k, (a, b, x, _) in enumerate(spans(who, n), 1) if a <= at < b]
        yield word, at, *(own[0] if own else (0, "", False))
        at += len(word) + 1


def conll(who, separator="\t"):
    def tag(type_, is_first):
        return f"{'B' if is_first and who == 'a' else 'I'}-{type_}" if type_ else "O"

    sentences = (
        "".join(
            separator.join([word, "NN", "B-NP", tag(*rest)]) + "\n"
            for word, _, _, *rest in tokens(who, n)
        )
        for n in range(4)
    )
    return "-DOCSTART- -X- O O\n\n" + "\n".join(sentences)


def webanno(who):
    text = "#FORMAT=WebAnno TSV 3.3\n#T_SP=x.POS|PosValue\n#T_SP=x.NamedEntity|identifier|value\n\n"
    shift = 0
    for n, sentence in enumerate(TEXTS):
        text += f"\n#Text={sentence}\n"
        for number, (word, at, k, type_, _) in enumerate(tokens(who, n), 1):
            start = shift + units(sentence[:at])
            cells = f"*[{n}{k}]\t{type_}[{n}{k}]" if k else "_\t_"
            text += f"{n + 1}-{number}\t{start}-{start + units(word)}\t{word}\tNN\t{cells}\t\n"
        shift += units(sentence) + 1
    return text


def turk():
    rows = [
        {
            "HITId": f"H{n}",
            "WorkerId": who,
            "AssignmentStatus": "Approved",
            "Input.text": text,
            "Answer.tone": CHOICES[who][n],
        }
        for who in "ab"
        for n, text in enumerate(TEXTS)
    ]
    return [*rows, rows[0] | {"WorkerId": "c", "AssignmentStatus": "Rejected"}]


def crowdflower():
    return [
        {
            "_unit_id": n,
            "_worker_id": who,
            "_ip": "192.0.2.7",
            "text": text,
            "tone": CHOICES[who][n],
            "batch": n % 2,
        }
        for who in "ab"
        for n, text in enumerate(TEXTS)
    ]


SHARED = flat("a", "a@example.org") + flat("b", "b@example.org")
MEMBERS = {"a@example.org.jsonl": doccano("a"), "b.jsonl": doccano("b"), "admin.jsonl": doccano("")}
BOTH = {
    "Label Studio": label_studio(),
    "JSON-MIN": {"project.json": json.dumps(SHARED)},
    "CSV": {"project.csv": as_csv(SHARED)},
    "installs": {"a.csv": as_csv(flat("a", 1)), "b.csv": as_csv(flat("b", 1, 2, -1))},
    "Prodigy": {f"{who}.jsonl": prodigy(who) for who in "ab"},
    "doccano": {f"{who}.jsonl": doccano(who) for who in "ab"},
    "doccano zip": {"all.zip": zipped(MEMBERS)},
    "Argilla": {"records.jsonl": lines(argilla())},
    "Argilla CSV": {"records.csv": pd.DataFrame(argilla()).to_csv(index=False)},
}
PROJECT = {f"annotation/doc.txt/{who}.tsv": webanno(who) for who in "ab"}
OF_SPANS = BOTH | {
    "brat": brat(),
    "brat, one folder": brat("study/"),
    "brat zip": {"study.zip": zipped(brat("study/"))},
    "CoNLL": {"a.conll": conll("a"), "b.txt": conll("b", " ")},
    "WebAnno": {f"{who}.tsv": webanno(who) for who in "ab"},
    "INCEpTION": {
        "project.zip": zipped(
            PROJECT
            | {"annotation/doc.txt/INITIAL_CAS.tsv": webanno("a"), "exportedproject.json": "{\n}"}
        )
    },
}
OF_LABELS = BOTH | {
    "early doccano": {"file.json1": early_doccano()},
    "doccano CSV": {f"{who}.csv": doccano_csv(who) for who in "ab"},
    "Turk": {"batch.csv": as_csv(turk())},
    "CrowdFlower": {"report.csv": as_csv(crowdflower())},
}


def written(files, folder):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [folder / top for top in dict.fromkeys(name.split("/")[0] for name in files)]


def assert_no_address(report):
    with zipfile.ZipFile(io.BytesIO(report.to_bytes())) as book:
        text = "".join(book.read(name).decode() for name in book.namelist())
    assert "example.org" not in text
    assert "192.0.2" not in text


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


def test_an_address_in_the_text_is_blotted_out():
    text = "Ask ada@example.org or 192.0.2.7 in Paris"
    record = {"_input_hash": 1, "answer": "accept", "text": text}
    marked = [{"start": 4, "end": 12, "label": "X"}, {"start": 36, "end": 41, "label": "Y"}]
    export = lines(record | {"_annotator_id": who, "spans": marked} for who in "ab")
    assert_no_address(sheetgen.spans(export.encode(), write=False))


@pytest.mark.parametrize(
    ("titles", "options"), [("", {"header": 1}), ("", {"range": "1:9"}), ("Round 1\n", {})]
)
def test_an_export_read_as_a_plain_table_gives_no_address_away(titles, options, tmp_path):
    """Each file has one address, and the two must not both become annotator 1."""
    files = {f"{who}.csv": titles + as_csv(flat(who, f"{who}@example.org")) for who in "ab"}
    roles = {"item": "id", "annotator_column": "annotator", "label_column": "tone"}
    report = sheetgen.agreement(*written(files, tmp_path), write=False, **roles, **options)
    assert report.figure("cohen_kappa", ["annotator 1", "annotator 2"]).value == pytest.approx(
        KAPPA
    )
    assert_no_address(report)


@pytest.mark.parametrize(
    ("command", "options"),
    [
        (sheetgen.agreement, {"gold": "tone", "annotators": ["model"]}),
        (sheetgen.classifier, {"gold": "tone", "predictions": ["model"]}),
    ],
)
def test_the_carried_columns_of_an_export_have_no_address(command, options):
    table = as_csv([row | {"model": "x", "note": "ask c@example.org"} for row in SHARED])
    where = {"annotator": "b@example.org"}
    report = command(table.encode(), write=False, where=where, **options)
    assert report.figure("accuracy", "model").value == 1 / 4
    assert_no_address(report)


def test_a_data_frame_is_read_as_its_file():
    report = sheetgen.agreement(pd.DataFrame(argilla()), write=False)
    assert report.figure("cohen_kappa", ["a", "b"]).value == KAPPA


def test_options_still_name_the_tools_columns(tmp_path):
    columns = {"item": "HITId", "annotator_column": "WorkerId", "label_column": "Answer.tone"}
    where = {"AssignmentStatus": "Approved", "HITId": ["H0", "H1"]}
    report = sheetgen.agreement(as_csv(turk()).encode(), write=False, where=where, **columns)
    assert report.figure("percent_agreement").value == 1 / 2


def test_an_unknown_label_is_refused_with_its_file_and_record(tmp_path):
    files = BOTH["Prodigy"] | {"b.jsonl": prodigy("b").replace('"y"', '"z"')}
    with pytest.raises(InputError, match=r"b.jsonl, record 2\b.*“z”"):
        sheetgen.agreement(*written(files, tmp_path), labels="x,y", write=False)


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


@pytest.mark.parametrize(
    ("name", "file", "old", "new", "message"),
    [
        (
            "Label Studio",
            "project.json",
            '"end": 15',
            '"end": 99',
            r"project.json, record 2 .* to “99”",
        ),
        (
            "Label Studio",
            "project.json",
            '["ORG"]',
            "7",
            r"record 1 .*annotations\[1\].result\[2\]",
        ),
        ("JSON-MIN", "project.json", '"id": 3', '"id": 2', r"record 8: .* item “2” .*record 7"),
        ("CSV", "project.csv", '""LOC""]}]', '""LOC""', r"project.csv, record 1 .*`ner`"),
        ("Prodigy", "b.jsonl", '"accept": [0]', '"accept": [5]', r"b.jsonl, record 1 .*“5”"),
        ("doccano", "b.jsonl", '[0, 4, "LOC"]', "[0, 4]", r"b.jsonl, record 4 "),
        ("brat", "b/1.ann", "Lyon", "Nice", r"1.ann, line 1 .*“Nice”"),
        ("brat", "b/2.txt", "here", "there", r"2.ann has .*there"),
        ("CoNLL", "b.txt", "met", "saw", r"b.txt, line 3 has .*saw"),
        (
            "CoNLL",
            "b.txt",
            "\nRome NN B-NP I-LOC\nat NN B-NP O\nlast NN B-NP O\n",
            "",
            r"a.conll, line 18: the file of “b” ends",
        ),
        ("CoNLL", "b.txt", "I-ORG", "X-ORG", r"b.txt, line 8 .*“X-ORG”"),
        ("WebAnno", "b.tsv", "3-6\t", "3-x\t", r"b.tsv, line 8 "),
    ],
)
def test_a_malformed_export_is_refused_with_its_place(name, file, old, new, message, tmp_path):
    files = OF_SPANS[name] | {file: OF_SPANS[name][file].replace(old, new)}
    with pytest.raises(InputError, match=message):
        sheetgen.spans(*written(files, tmp_path), write=False)


ODD = [None, True, -1, 2**70, 1.5, "", " ", "x", "\ud800", [], [[]], [None], {}, {"start": 1}]


def with_a_value_changed(value, draw):
    if not (isinstance(value, list | dict) and value) or draw.random() < 0.1:
        return draw.choice(ODD)
    key = draw.choice([*value] if isinstance(value, dict) else range(len(value)))
    value[key] = with_a_value_changed(value[key], draw)
    if draw.random() < 0.05:
        del value[key]
    return value


def read_labels(paths):
    return read_annotations(paths, AnnotationOptions())


def damaged(name, content, draw):
    if name.endswith((".json", ".jsonl")) and draw.random() < 0.9:
        first, *rest = content.split("\n")
        return "\n".join([json.dumps(with_a_value_changed(json.loads(first), draw)), *rest])
    content = content if isinstance(content, bytes) else content.encode()
    at = draw.randrange(len(content) + 1)
    piece = draw.choice(
        [b"", b"\t", b"\n", b"9" * 12, b"-", b"[", b"|", b"\\", b'"', b"\xff", b" ", b"#"]
    )
    return content[:at] + piece + content[at + draw.choice([0, 1, 5, 10_000]) :]


@pytest.mark.parametrize("name", OF_SPANS | OF_LABELS)
def test_a_damaged_export_is_read_or_refused(name, tmp_path):
    """SHEETGEN_FUZZ sets how many times each is damaged."""
    files, draw, refused = (OF_SPANS | OF_LABELS)[name], random.Random(name), 0
    readers = [partial(read_spans, options=SpanOptions())] * (name in OF_SPANS)
    readers += [read_labels] * (name in OF_LABELS)
    for _ in range(int(os.environ.get("SHEETGEN_FUZZ", 20))):
        file = draw.choice([*files])
        paths = written(files | {file: damaged(file, files[file], draw)}, tmp_path)
        try:
            draw.choice(readers)(paths)
        except InputError:
            refused += 1
    assert refused


def test_the_unseen_examples_of_sets_can_be_made_gaps():
    given = [["x"], ["x", "y"], ["y"], ["x"]]
    files = [
        lines({"id": k, "text": TEXTS[k], "label": x, "Comments": []} for k, x in enumerate(own))
        for own in (given, [*given[:3], []])
    ]
    report = sheetgen.agreement(*map(str.encode, files), missing="[]", write=False)
    assert report.figure("exact_agreement").value == 1
    assert not any("none applies" in note for note in report.notes)
