import pytest
from books import assert_live, stored
from lab.students import Work, hand_out, losses, start

import sheetgen
from sheetgen.live.references import Area


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = start(
        tmp_path_factory.mktemp("merge"), "annotation-en", items_per_student=4, overlap=4
    )
    return folder, hand_out(folder)


def annotated(handout, path, *labels):
    return Work(handout).put(next(iter(handout["inputs"].values())), labels).save(path)


def columns(workbook):
    values = stored(workbook.file)
    return [values.within(Area.parse(cells)) for cells in workbook.inputs.values()]


YES, SO, NO = "positive", "neutral", "negative"


def test_gold_is_filled_only_where_two_agree_and_none_dissents(lab, tmp_path):
    folder, handouts = lab
    annotated(handouts[4], tmp_path / "a.xlsx", YES, YES, NO, SO)
    annotated(handouts[5], tmp_path / "b.xlsx", " Positive", YES, NO, "maybe")
    annotated(handouts[6], tmp_path / "c.xlsx", YES, NO, None, None)
    (tmp_path / "d.xlsx").write_text("not a workbook")
    report = sheetgen.lab.merge(folder, tmp_path, output=tmp_path)
    (merged,) = report.merged
    assert columns(merged) == [
        [YES, YES, NO, SO],
        [YES, YES, NO, None],
        [YES, NO, None, None],
        [YES, None, NO, None],
    ]
    gold = Area.parse(merged.inputs["gold"])
    words = [row[7] for row in stored(merged.file).sheets[gold.sheet][gold.top - 1 : gold.bottom]]
    assert [bool(word) for word in words] == [False, True, False, False]
    assert [refusal.file.name for refusal in report.refused] == ["d.xlsx"]
    assert sum("no known label: Annotation!E" in note for note in report.notes) == 1
    assert_live([merged.file, merged.key])

    work = Work(merged.to_json()).put(merged.inputs["gold"], [YES, NO, NO, SO]).solve()
    (mark,) = sheetgen.lab.mark(folder, work.save(tmp_path / "done.xlsx")).marks
    assert (losses(mark), mark.review, mark.ticket.group) == ({}, [], 3)


def test_files_are_joined_by_item_and_a_missing_one_is_named(lab, tmp_path):
    folder, handouts = lab
    own = next(iter(handouts[0]["inputs"].values()))
    work = Work(handouts[0]).put(own, [YES, SO, NO, NO])
    table = str(Area.parse(own)._replace(left=3))
    rows = [cell.value for cell in work.cells(table)]
    work.put(table, rows[3:] + rows[:3])
    report = sheetgen.lab.merge(folder, work.save(tmp_path / "sorted.xlsx"), output=tmp_path)
    assert columns(report.merged[0]) == [[YES, SO, NO, NO], [None] * 4, [None] * 4]
    assert ["No file from “Student 02”" in note for note in report.notes] == [True]


def test_a_name_that_a_student_typed_is_kept(lab, tmp_path):
    folder, handouts = lab
    work = Work(handouts[0])
    cells = (cell for row in work.book.worksheets[0].iter_rows() for cell in row)
    next(cell for cell in cells if cell.value == "Student 01").value = "Student 01 bis"
    report = sheetgen.lab.merge(folder, work.save(tmp_path / "a.xlsx"), output=tmp_path)
    front = stored(report.merged[0].file).sheets["Instructions"]
    assert {"Student 01 bis", "Student 02"} <= {value for row in front for value in row}


def test_a_members_labels_are_those_that_they_uploaded(lab, tmp_path):
    folder, (first, *_) = lab

    def uploaded(number, *labels):
        home = tmp_path / f"Student 0{number}_1{number}_assignsubmission_file"
        return annotated(first, home / "lab.xlsx", *labels)

    def merged(*files):
        report = sheetgen.lab.merge(folder, *files, output=tmp_path, force=True)
        assert [refusal.file for refusal in report.refused] == [outsider]
        assert "“Student 01”, but sent by, or named after, “Student 03”" in report.refused[0].cause
        return columns(report.merged[0])[0], " ".join(report.notes)

    own, partner = uploaded(1, YES, YES), uploaded(2, SO, SO, SO, SO)
    outsider = uploaded(3, NO, NO, NO, NO)
    assert merged(outsider, partner, own)[0] == [YES, YES, None, None]
    labels, notes = merged(outsider, partner)
    assert labels == [SO] * 4
    assert f"No file from “Student 01”: their labels were taken from {partner}" in notes
