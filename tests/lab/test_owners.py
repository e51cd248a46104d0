"""No mark, and no feedback, goes to the wrong student."""

import shutil
import zipfile

import pytest
from lab.students import Work, configure, edit_marks, hand_out, pair, start, totals

import sheetgen
from sheetgen import InputError

ROSTER = "name,group\nAna Bell,\nBo Chen,\nCy Diaz,\nDi Eto,\n"
REPAIRED = ROSTER.replace("Bell,", "Bell,x").replace("Diaz,", "Diaz,x")
WAITS = "waits"


@pytest.fixture(scope="module")
def handed(tmp_path_factory):
    folder = start(tmp_path_factory.mktemp("owners"), "annotation-en", items_per_student=4)
    (folder / "roster.csv").write_text(ROSTER)
    return folder, hand_out(folder)


@pytest.fixture
def lab(handed, tmp_path):
    return shutil.copytree(handed[0], tmp_path / "lab")


def done(handout, *names):
    work = Work(handout).label([[0, 1, 2]]).solve()
    column = [row[1] for row in work.book.worksheets[0].iter_rows()]
    top = next(n for n, cell in enumerate(column) if str(cell.value).startswith("Name ("))
    for cell, name in zip(column[top + 1 :], names, strict=False):
        cell.value = name
    return work


def pages(report):
    return {p.stem.split("-", 2)[2]: p.read_text("utf-8") for p in report.output.glob("feedback/*")}


@pytest.mark.parametrize(
    ("names", "file", "expected"),
    [
        (["BELL Ana", "Bo Chenn"], "a.xlsx", [20, 20, None, None]),
        (["Bo", "Ana"], "Ana Bell.xlsx", [20, 20, None, None]),
        (["Ana Bell", None], "a.xlsx", [20, WAITS, None, None]),
        (["Ana Bell", "Cy Diaz"], "a.xlsx", [WAITS, WAITS, WAITS, None]),
        (["Ana Bell", "Bo Chen and Di Eto"], "a.xlsx", [WAITS, WAITS, None, WAITS]),
        (["Ana Bell", "Zed Young"], "a.xlsx", [WAITS, WAITS, None, None]),
        ([], "diaz_cy.xlsx", [WAITS, WAITS, WAITS, None]),
        ([], "workbook-03.xlsx", [WAITS, WAITS, None, None]),
        ([], "Di Eto_7_assignsubmission_file/a.xlsx", [WAITS, WAITS, None, WAITS]),
        ([], "etodi_LATE_7_88_a.xlsx", [WAITS, WAITS, None, WAITS]),
    ],
)
def test_a_mark_waits_where_it_is_unclear_whose_the_file_is(
    handed, tmp_path, names, file, expected
):
    sent = done(handed[1][0], *names).save(tmp_path / file)
    report = sheetgen.lab.mark(handed[0], sent, output=tmp_path / "out")
    assert list(totals(report).values()) == expected
    assert len(pages(report)) == expected.count(20)
    assert bool(report.marks[0].review) == (WAITS in expected)


def test_a_partner_who_labelled_nothing_waits(handed, tmp_path):
    work = done(handed[1][0])
    work.put(handed[1][0]["inputs"]["Ann. 02"], [None] * 4)
    report = sheetgen.lab.mark(handed[0], work.save(tmp_path / "a.xlsx"), output=tmp_path / "out")
    assert list(totals(report).values()) == [20, WAITS, None, None]


def test_a_renamed_copy_neither_counts_for_its_authors_nor_shows_on_their_page(handed, lab):
    original = done(handed[1][0]).put(handed[1][0]["answers"][2], [None]).save(lab / "ours.xlsx")
    copy = done(handed[1][0], "Cy Diaz", "Di Eto").save(lab / "copied.xlsx")
    own = Work(handed[1][2]).label().save(lab / "theirs.xlsx")
    report = sheetgen.lab.mark(lab, original, copy, own)
    assert list(totals(report).values()) == [19, 19, WAITS, WAITS]
    assert not any("copied" in page for page in pages(report).values())
    assert not sheetgen.check(report.output / "marks.xlsx").faults

    column = "Count this file?"
    edit_marks(report.output, {"Cy Diaz": {column: "yes"}, "Di Eto": {column: "No"}})
    assert list(totals(sheetgen.lab.publish(lab)).values()) == [19, 19, 20, 0]
    again = sheetgen.lab.mark(lab, original, copy, own)
    assert list(totals(again).values()) == [19, 19, 20, 0]
    edit_marks(again.output, {"Cy Diaz": {column: None}, "Di Eto": {"Total": 7}})
    assert list(totals(sheetgen.lab.publish(lab)).values()) == [19, 19, WAITS, 7]
    assert "cy-diaz" not in pages(again)
    edit_marks(again.output, {"Bo Chen": {"Total": None, "Comment": "Come and see me."}})
    assert totals(sheetgen.lab.publish(lab))["Bo Chen"] is None
    assert "see me" in pages(again)["bo-chen"] and "/ 20" not in pages(again)["bo-chen"]


def test_a_new_pair_that_the_roster_confirms_needs_no_decision(handed, lab):
    (lab / "roster.csv").write_text(REPAIRED)
    report = sheetgen.lab.mark(lab, done(handed[1][0], "Ana Bell", "Cy Diaz").save(lab / "a.xlsx"))
    assert list(totals(report).values()) == [20, None, 20, None]


def test_the_roster_confirms_neither_a_copy_nor_a_partner_who_labelled_nothing(handed, lab):
    (lab / "roster.csv").write_text("name,group\nAna Bell,x\nBo Chen,x\nCy Diaz,y\nDi Eto,y\n")
    copy = done(handed[1][0], "Cy Diaz", "Di Eto").save(lab / "a.xlsx")
    assert list(totals(sheetgen.lab.mark(lab, copy)).values()) == [WAITS] * 4
    (lab / "roster.csv").write_text(REPAIRED)
    work = done(handed[1][0], "Ana Bell", "Cy Diaz")
    work.put(handed[1][0]["inputs"]["Ann. 02"], [None] * 4).save(lab / "a.xlsx")
    assert list(totals(sheetgen.lab.mark(lab, copy)).values()) == [20, None, WAITS, None]


@pytest.mark.parametrize(("labels", "mark"), [([], WAITS), ([None] * 4, 19)])
def test_the_file_of_a_former_partner_is_not_hers(handed, lab, labels, mark):
    (lab / "roster.csv").write_text(REPAIRED)
    ana, bo = handed[1][:2]
    new = done(ana, "Ana Bell", "Cy Diaz").put(ana["answers"][2], [None]).save(lab / "new.xlsx")
    old = done(bo).put(bo["inputs"]["Ann. 01"], labels).save(lab / "former.xlsx")
    report = sheetgen.lab.mark(lab, new, old)
    assert list(totals(report).values()) == [mark, 20, 19, None]
    assert "former" not in pages(report).get("ana-bell", "")


def test_a_section_under_group_confirms_no_pair(handed, lab):
    roster = ROSTER + "Ed Fox,\nFay Gil,\nGus Hay,\n"
    (lab / "roster.csv").write_text(roster.replace(",\n", ",TD1\n"))
    report = sheetgen.lab.mark(lab, done(handed[1][0], "Ana Bell", "Cy Diaz").save(lab / "a.xlsx"))
    assert list(totals(report).values())[:4] == [WAITS, WAITS, WAITS, None]


def test_with_no_roster_one_workbook_under_two_sets_of_names_waits(tmp_path):
    handout = hand_out(pair(tmp_path, "annotation-en", items_per_student=4))[0]
    files = [done(handout, *names).save(tmp_path / f"{names}.xlsx") for names in ("ab", "cd")]
    assert list(totals(sheetgen.lab.mark(tmp_path, files[0])).values()) == [20, 20]
    assert list(totals(sheetgen.lab.mark(tmp_path, *files)).values()) == [WAITS, WAITS]


def test_late_students_and_new_pairs_leave_the_others_their_workbooks(handed, lab):
    before = {file: file.read_bytes() for file in lab.glob("handouts/*")}
    roster = ROSTER.replace("group\n", "group\nLate One,x\nLate Two,\n").replace("Eto,", "Eto,x")
    (lab / "roster.csv").write_text(roster)
    added = hand_out(lab)
    assert [(*h["students"], h["group"]) for h in added] == [
        ("Late One", 3),
        ("Late Two", 4),
        ("Di Eto", 3),
    ]
    assert before == {file: file.read_bytes() for file in before}
    with pytest.raises(InputError, match="--force"):
        hand_out(lab)
    alone = sheetgen.lab.mark(lab, done(added[1]).save(lab / "alone.xlsx"))
    assert (totals(alone)["Late Two"], alone.marks[0].review) == (20, [])


def test_groups_that_share_a_number_share_no_feedback(handed, lab):
    early = done(handed[1][0]).save(lab / "early.xlsx")
    (lab / "roster.csv").write_text(ROSTER.replace("group\n", "group\nLate One,\nLate Two,\n"))
    late = sheetgen.lab.handout(lab, force=True).to_json()["handouts"][0]
    report = sheetgen.lab.mark(lab, early, Work(late).label().save(lab / "tardy.xlsx"))
    assert [mark.ticket.group for mark in report.marks] == [1, 1]
    shown = {name: ("early" in page, "tardy" in page) for name, page in pages(report).items()}
    assert (shown["ana-bell"], shown["late-one"]) == ((True, False), (False, True))


def test_marks_under_other_points_never_share_a_gradebook(handed, lab):
    early, late = (done(handed[1][n]).save(lab / f"{n}.xlsx") for n in (0, 2))
    edit_marks(sheetgen.lab.mark(lab, early).output, {"Ana Bell": {"Adjustment": -2}})
    configure(lab, flags="{ points = 5 }")
    with pytest.raises(InputError, match="Give those too"):
        sheetgen.lab.mark(lab, late)
    report = sheetgen.lab.mark(lab, early, late, force=True)
    assert (report.output.name, list(totals(report).values())) == ("marks", [20, 22, 22, 22])
    assert any("“Ana Bell” have changed" in note for note in report.notes)


def test_keys_count_for_nobody(tmp_path):
    folder = pair(tmp_path / "lab", "classifier")
    key = hand_out(folder)[0]["key"]
    copied = shutil.copytree(folder, tmp_path / "copy")
    archive = shutil.make_archive(tmp_path / "all", "zip", folder, "keys")
    for given in (folder, copied, folder / "keys", archive):
        try:
            assert sheetgen.lab.mark(folder, given).output is None
        except InputError as error:
            assert "no file to read" in str(error)
    report = sheetgen.lab.mark(folder, key, shutil.copy(key, tmp_path / "Student 02.xlsx"))
    assert list(totals(report).values()) == [None, WAITS]


def test_a_key_that_was_renamed_and_saved_again_is_flagged(handed, tmp_path):
    handout = handed[1][0]
    from_key = Work({**handout, "file": handout["key"]}).label([[0, 1, 2]])
    files = from_key.save(tmp_path / "a.xlsx"), done(handout).save(tmp_path / "b.xlsx")
    marks = sheetgen.lab.mark(handed[0], *files, output=tmp_path / "out").marks
    assert [mark.points for mark in marks] == [20, 20]
    assert [["your keys" in entry.reason for entry in mark.review] for mark in marks] == [
        [True],
        [],
    ]


def test_an_archive_has_limits_and_its_other_files_are_named(handed, tmp_path, monkeypatch):
    good = done(handed[1][0]).save(tmp_path / "good.xlsx")
    with zipfile.ZipFile(tmp_path / "own.zip", "w") as archive:
        archive.write(good, "lab.xlsx")
    with zipfile.ZipFile(path := tmp_path / "all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(tmp_path / "own.zip", "../Bo Chen_2_assignsubmission_file/own.zip")
        archive.writestr("Cy Diaz_3_assignsubmission_file/printed.xlsx", "%PDF-1.7")
        archive.writestr("report.docx", "PK")
        archive.writestr("huge.xlsx", bytes(51 << 20))
        archive.writestr("__MACOSX/._lab.xlsx", "")
    (tmp_path / "cut.zip").write_bytes(path.read_bytes()[:500])
    report = sheetgen.lab.mark(handed[0], path, tmp_path / "cut.zip", output=tmp_path / "out")
    assert list(totals(report).values()) == [20, 20, None, None]
    causes = ["PDF", "not a workbook", "over 50 MB", "could not be unzipped"]
    assert all(words in r.cause for words, r in zip(causes, report.refused, strict=True))
    assert "Students whose file could not be marked (1): “Cy Diaz”" in report.notes
    for limit, words in {"MOST_UNZIPPED": "unzip to over", "MOST_MEMBERS": "over 2 files"}.items():
        monkeypatch.setattr(f"sheetgen.lab.returns.finding.{limit}", 2)
        with pytest.raises(InputError, match=words):
            sheetgen.lab.mark(handed[0], path, output=tmp_path / "none")
