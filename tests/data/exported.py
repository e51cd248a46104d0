"""One small study, written as each tool exports it."""

import csv
import io
import json
import zipfile

import pandas as pd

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
