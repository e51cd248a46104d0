"""Untidy returns, and what happens when the embedded engine is not to be believed."""

import csv
import random
import re
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pytest
from books import stored
from lab.students import (
    FIRST,
    GOLD,
    Work,
    by_name,
    configure,
    hand_out,
    losses,
    pair,
    resave,
    start,
)

import sheetgen
from sheetgen.live.references import Area


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = start(tmp_path_factory.mktemp("marking"), "annotation-en")
    return folder, hand_out(folder)[0]


@pytest.fixture
def no_libreoffice(monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(shutil, "which", lambda *_, **__: None)


def marked(lab, tmp_path, **works):
    files = [work.save(tmp_path / f"{name}.xlsx") for name, work in works.items()]
    return by_name(sheetgen.lab.mark(lab[0], *files, output=tmp_path / "out"))


def solved(lab):
    return Work(lab[1]).label().solve()


def doubtful(lab):
    """With no stored values. Only `exact` is right, and the embedded engine gets it wrong."""
    gold = Area.parse(lab[1]["inputs"]["gold"])
    first, accuracy = gold._replace(left=5, right=5), lab[1]["answers"][13]
    share = sum(a % 3 == b % 3 for a, b in zip(FIRST[:20], GOLD, strict=False)) / 20
    return {
        "exact": solved(lab).put(accuracy, [f"=SUMPRODUCT(--EXACT({first},{gold}))/20"]),
        "newer": solved(lab).put(accuracy, [f"=_xlfn.NOT.YET.INVENTED({first},{gold})"]),
        "wrong": solved(lab).put(accuracy, [f"=COUNTA({gold})/99"]),
        "disguised": solved(lab).put(accuracy, [f"={share}+0*COUNTA({gold})"]),
        "relayed": solved(lab).put("Scores!Z1", [share]).put(accuracy, ["=Scores!Z1*1"]),
    }


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("office", "in_doubt"), [("no_libreoffice", ["exact", "newer"]), ("libreoffice", ["newer"])]
)
def test_libreoffice_lifts_doubts_and_changes_no_mark(lab, tmp_path, request, office, in_doubt):
    request.getfixturevalue(office)
    marks = marked(lab, tmp_path, **doubtful(lab))
    assert {name: losses(mark) for name, mark in marks.items()} == {
        "exact": {},
        "newer": {},
        "wrong": {"accuracy": (0.5, ["other"])},
        "disguised": {"accuracy": (0.38, ["fixed"])},
        "relayed": {"accuracy": (0.38, ["fixed"])},
    }
    reviewed = {name: doubt.cells for name, mark in marks.items() for doubt in mark.review}
    assert reviewed == dict.fromkeys(in_doubt, lab[1]["answers"][13].partition(":")[0])


def test_a_formula_that_only_passes_on_an_error_is_tried_alone(lab, tmp_path):
    broken = Work(lab[1]).label().solve(lambda formula: f"=({formula[1:]})/0")
    first_only = solved(lab)
    for table in lab[1]["answers"][3:5]:
        first_only.put(table, ["=Adjudication!E30/0"] * 9)
    marks = marked(lab, tmp_path, broken=broken, first_only=first_only)
    assert (marks["broken"].points, marks["broken"].review) == (0, [])
    assert losses(marks["first_only"]) == {"tables": (4, ["error"])}


def test_any_labels_are_marked_fairly(lab, tmp_path, no_libreoffice):
    own = next(iter(lab[1]["inputs"].values()))
    renamed = solved(lab)
    renamed.book["Fleiss"].title = "κ"
    marks = marked(
        lab,
        tmp_path,
        one_label=Work(lab[1]).label([[0]]).solve(),
        never_agree=Work(lab[1]).label([[0], [1], [2]]).solve(),
        untidy=solved(lab).put(own, ["POSITIVE", None, "neutral ", "?", 3]),
        unguarded=Work(lab[1]).label([[0]]).solve(unguarded),
        renamed=renamed,
    )
    assert [losses(mark) for mark in marks.values()] == [{}] * 5
    reviewed = {name: doubt.cells for name, mark in marks.items() for doubt in mark.review}
    assert reviewed["untidy"] == "Annotation!E7, Annotation!E8" and "renamed" not in reviewed
    assert "the same label" in marks["one_label"].review[0].reason


def unguarded(formula):
    _, guard, division = formula.partition('"undefined",')
    return f"={division[:-1]}" if guard else formula


def test_formulas_with_no_labels_earn_nothing_and_the_teacher_is_told(lab, tmp_path):
    (mark,) = marked(lab, tmp_path, a=Work(lab[1]).solve()).values()
    assert (mark.points, len(mark.review)) == (0, 1)


def test_a_formula_is_tried_even_if_the_cells_that_it_reads_are_empty(lab, tmp_path):
    work = solved(lab)
    for table in lab[1]["answers"][3:5]:
        work.put(table, [None] * 9)
    assert losses(marked(lab, tmp_path, a=work)["a"]) == {"tables": (4, ["missing"])}


def test_points_and_shares_may_change_after_the_handout(lab, tmp_path):
    folder = shutil.copytree(lab[0], tmp_path / "lab")
    configure(folder, typed=0, annotation="{ points = 4 }", flags="{ points = 1 }")
    work = Work(lab[1]).label().put(lab[1]["inputs"]["Ann. 02"], [None] * 10).solve()
    (mark,) = marked([folder], tmp_path, a=work.freeze(tmp_path / "a.xlsx")).values()
    assert (mark.points, mark.out_of) == (4 * 30 / 40, 22)


@pytest.mark.parametrize("names", [("1", "2", "3"), ("<5", "a*", "TRUE")])
def test_labels_may_be_numbers_or_patterns(tmp_path, names):
    folder = pair(tmp_path, "annotation-en", mode='"practice"')
    spec = (folder / "lab.toml").read_text("utf-8").replace('gold = "gold"', "")
    for old, new in zip(("positive", "neutral", "negative"), names, strict=True):
        spec = spec.replace(f'"{old}"', f'"{new}"')
    (folder / "lab.toml").write_text(spec, "utf-8")
    (mark,) = marked([folder], tmp_path, a=Work(hand_out(folder)[1]).label().solve()).values()
    assert (losses(mark), mark.review, mark.label_count) == ({}, [], 80)


def test_tampering_with_the_checks_earns_nothing(tmp_path):
    folder = pair(tmp_path, "annotation-en", mode='"practice"')
    work = Work(hand_out(folder)[0]).label()
    cells = [cell for sheet in work.book for row in sheet.iter_rows() for cell in row]
    checks = [cell for cell in cells if str(cell.value).startswith("=IF(COUNTA(")]
    for cell in checks:
        cell.value = "✓ right"
    assert len(checks) > 100 and marked([folder], tmp_path, a=work)["a"].points == 0


def test_bad_files_never_stop_the_batch(lab, tmp_path, no_libreoffice):
    good = solved(lab).save(tmp_path / "good.xlsx")
    (tmp_path / "empty.xlsx").touch()
    (tmp_path / "~$good.xlsx").touch()
    openpyxl.Workbook().save(tmp_path / "blank.xlsx")
    with zipfile.ZipFile(shutil.copy(good, tmp_path / "huge.xlsx"), "a") as archive:
        archive.writestr("padding", bytes(70 << 20), zipfile.ZIP_DEFLATED)
    with zipfile.ZipFile(tmp_path / "sheet.ods", "w") as archive:
        archive.writestr("content.xml", "")
    for name, change in {
        "newer": ('format\\":1', 'format\\":2'),
        "altered": ('count\\":20', 'count\\":99'),
    }.items():
        work = solved(lab)
        ticket = work.book["sheetgen"]["D2"]
        ticket.value = ticket.value.replace(*change)
        work.save(tmp_path / f"{name}.xlsx")
    report = sheetgen.lab.mark(lab[0], tmp_path, output=tmp_path / "out")
    assert [(mark.file, mark.points) for mark in report.marks] == [(good, 20)]
    causes = {refusal.file.stem: refusal.cause for refusal in report.refused}
    expected = {"empty": "damaged", "blank": "not a sheetgen", "huge": "unzips"}
    expected |= {"sheet": "needs LibreOffice", "newer": "Upgrade", "altered": "was altered"}
    assert {name: words for name, words in expected.items() if words in causes[name]} == expected
    assert causes.keys() == expected.keys()


def test_what_students_write_stays_text(lab, tmp_path):
    work = solved(lab).put(lab[1]["answers"][13], ["<script>alert(1)</script>"])
    names = [row[1] for row in work.book["Instructions"] if str(row[1].value).startswith("Student")]
    for cell, text in zip(names, ["=a+b", "-x;@SUM(y)"], strict=True):
        cell.value, cell.data_type = text, "s"
    folder = pair(tmp_path / "lab", "annotation-en")  # with no roster, any name will do
    marked([folder], tmp_path, **{"=2+2": work})
    with (tmp_path / "out" / "marks.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.reader(file))
    assert rows[1] == ["Student 01", "1", "19.5", "20", "'=2+2.xlsx", "'=a+b,' -x;'@SUM(y)", ""]
    page = (tmp_path / "out" / "feedback" / "feedback-01-student-01.html").read_text("utf-8")
    assert "&lt;script&gt;" in page and "<script" not in page


def test_the_marks_workbook_shows_hard_steps_and_disputed_excerpts(tmp_path):
    folder = pair(tmp_path / "lab", "annotation-en", items_per_student=3, overlap=3)
    handout = hand_out(folder)[0]
    work = Work(handout).label([[0, 1, 2], [0, 2, 2], [0]]).solve()
    marked([folder], tmp_path, a=work.put(handout["answers"][2], [None]))
    sheets = stored(tmp_path / "out" / "marks.xlsx").sheets
    assert ["Student 02", 1, 19] in [row[:3] for row in sheets["Marks"]]
    assert "The hardest step: Mean agreement." in [row[0] for row in sheets["Class"]]
    first, second = ([row[column] for row in sheets["Excerpts"]] for column in (0, 1))
    kappa = second[second.index("Fleiss’ κ") + 1]
    # Shares of 2/6, 1/6 and 3/6 give a chance agreement of 7/18; two excerpts of three agree.
    assert kappa == pytest.approx((2 / 3 - 7 / 18) / (1 - 7 / 18))
    excerpts = [row[3] for row in stored(handout["file"]).sheets["Annotation"][3:6]]
    assert next(text for text in first if text in excerpts) == excerpts[1]


@pytest.mark.parametrize("kind", ["annotation", "classifier", "resampling"])
def test_workbooks_of_format_1_are_still_marked(tmp_path, kind):
    """These files were handed out by the first release. They are never written again."""
    folder = Path(__file__).parent / "format-1" / kind
    (mark,) = sheetgen.lab.mark(folder, folder / "solved.xlsx", output=tmp_path).marks
    assert (mark.points, mark.review) == (20, [])


@pytest.mark.parametrize("is_beside", [False, True])
def test_the_formulas_of_an_earlier_handout_are_not_taken_for_stray_answers(tmp_path, is_beside):
    """They lie elsewhere than today's, and openpyxl leaves them no value to tell them by."""
    folder = Path(__file__).parent / "format-1" / "resampling"
    book = openpyxl.load_workbook(folder / "solved.xlsx")
    cells = (cell for row in book["Leave-one-out"].iter_rows() for cell in row)
    accuracy = next(cell for cell in cells if '"undefined"' in str(cell.value))
    beside = accuracy.offset(column=8)
    beside.value, accuracy.value = accuracy.value if is_beside else None, None
    book.save(tmp_path / "old.xlsx")
    (mark,) = sheetgen.lab.mark(folder, tmp_path / "old.xlsx", output=tmp_path / "out").marks
    assert losses(mark) == {"loo": (2 / 4, ["missing"])}  # one of the step's four quantities
    listed = [f"'Leave-one-out'!{beside.coordinate}"] * is_beside
    assert [entry.cells for entry in mark.review] == listed


def test_the_checks_of_a_practice_handout_are_not_taken_for_stray_answers(tmp_path):
    folder = pair(tmp_path / "lab", "resampling", lang="en", mode='"practice"')
    handout = hand_out(folder)[0]
    file = Work(handout | {"answers": handout["answers"][:-1]}).solve().save(tmp_path / "a.xlsx")
    (mark,) = sheetgen.lab.mark(folder, file).marks
    assert (list(losses(mark)), mark.review) == (["bootstrap"], [])


@pytest.mark.thorough
@pytest.mark.parametrize(("steps", "is_resaved"), [(4, True), (10**17, False)])
def test_tied_distances_and_long_numbers_cost_a_right_paper_nothing(
    tmp_path, libreoffice, steps, is_resaved
):
    folder = pair(tmp_path / "lab", "resampling", lang="en", items_per_student=15)
    configure(folder, students=6)
    draw, scale = random.Random(1), max(steps, 10)
    rows = (
        f"{vowel},{draw.randint(1, steps) / scale},{draw.randint(1, steps) / scale}"
        for vowel in ["bat", "bet", "bit"] * 30
    )
    (folder / "vowels.csv").write_text("\n".join(["vowel,F1,F2", *rows]))
    files = [Work(h).solve().save(tmp_path / f"{n}.xlsx") for n, h in enumerate(hand_out(folder))]
    if is_resaved:
        resave(libreoffice, files)
    marks = sheetgen.lab.mark(folder, *files).marks
    assert [(mark.points, mark.review) for mark in marks] == [(20, [])] * 6


def test_feedback_has_the_addresses_of_the_workbook_that_was_handed_out(tmp_path):
    """The first release's Adjudication table lies lower than today's."""
    folder = Path(__file__).parent / "format-1" / "annotation"
    book = openpyxl.load_workbook(folder / "solved.xlsx")
    rows = book["Adjudication"].iter_rows()
    mean = next(c for row in rows for c in row if "AVERAGE" in str(c.value))
    (averaged,) = re.findall(r"AVERAGE\((.*?)\)", mean.value)
    mean.value = None
    book.save(tmp_path / "old.xlsx")
    (mark,) = sheetgen.lab.mark(folder, tmp_path / "old.xlsx", output=tmp_path / "out").marks
    (fault,) = (fault for step in mark.steps for fault in step.lost)
    assert fault.home == f"Adjudication!{mean.coordinate}"
    assert averaged in fault.model


def test_another_classs_return_is_refused_and_a_practice_one_reviewed(lab, tmp_path):
    other = start(tmp_path / "other", "annotation-en")
    (other / "roster.csv").write_text("name\nOther 1\nOther 2\n")
    practice = start(tmp_path / "practice", "annotation-en", mode='"practice"')
    works = {"other": Work(hand_out(other)[0]), "practice": Work(hand_out(practice)[0])}
    files = [work.label().solve().save(tmp_path / f"{name}.xlsx") for name, work in works.items()]
    report = sheetgen.lab.mark(lab[0], *files, output=tmp_path / "out")
    assert [(r.file.stem, "not on the roster" in r.cause) for r in report.refused] == [
        ("other", True)
    ]
    assert ["practice" in doubt.reason for doubt in by_name(report)["practice"].review] == [True]
