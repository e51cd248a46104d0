"""A faulty export is refused with its place, and never crashes a reader."""

import json
import os
import random
from functools import partial

import pytest
from data.exported import BOTH, OF_LABELS, OF_SPANS, prodigy, written

import sheetgen
from sheetgen import InputError
from sheetgen.data.datasets.annotations import AnnotationOptions, read_annotations
from sheetgen.data.datasets.spans import SpanOptions, read_spans


def test_an_unknown_label_is_refused_with_its_file_and_record(tmp_path):
    files = BOTH["Prodigy"] | {"b.jsonl": prodigy("b").replace('"y"', '"z"')}
    with pytest.raises(InputError, match=r"b.jsonl, record 2\b.*“z”"):
        sheetgen.agreement(*written(files, tmp_path), labels="x,y", write=False)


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
