"""No e-mail or network address goes from an export into a workbook."""

import pytest
from data.exported import KAPPA, SHARED, as_csv, assert_no_address, flat, lines, written

import sheetgen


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


def test_split_keeps_the_judgements_of_an_item_together_and_tells_of_addresses(tmp_path):
    rows = [{"_unit_id": n // 3, "_worker_id": n % 3, "_ip": "192.0.2.7"} for n in range(30)]
    (path := tmp_path / "job.csv").write_text(as_csv(rows))
    report = sheetgen.split(path)
    folds = report.columns["fold"]
    assert folds[::3] == folds[1::3] == folds[2::3]
    assert "addresses are copied" in " ".join(report.notes)
    apart = sheetgen.split(path, group="", keep="_unit_id", force=True)
    assert apart.columns["fold"][::3] != apart.columns["fold"][1::3]
    assert "addresses" not in " ".join(apart.notes)
    assert "192.0.2.7" not in apart.output.read_text()
