"""The teacher's own questions, from the handout to the feedback."""

import shutil
import zipfile

import openpyxl
import pytest
from books import assert_live, stored
from lab.students import Work, compose, configure, edit_marks, hand_out, totals

import sheetgen
from sheetgen import InputError

CHOICE = '[[questions]]\ntext = "Which?"\nchoices = ["this", "that"]\nanswer = "that"\n'
FREE = '[[questions]]\ntext = "Why?"\nanswer = "Prevalence."\npoints = 3\n'


@pytest.fixture(scope="module")
def handed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("questions")
    compose(folder, "kappa", ["accuracy"], "group_size = 2", questions=CHOICE + FREE)
    configure(folder, students=6)
    return folder, hand_out(folder)


@pytest.fixture
def lab(handed, tmp_path):
    folder, handouts = shutil.copytree(handed[0], tmp_path / "lab"), handed[1]
    replies = [("B", "<b>Chance</b> is high."), ("a", "No idea"), (None, None)]
    for n, (choice, text) in enumerate(replies):
        work = Work(handouts[2 * n]).solve().answer(question1=choice, question2=text)
        work.save(folder / "returns" / f"{n}.xlsx")
    return folder


def give(folder, *points):
    book = openpyxl.load_workbook(folder / "marks.xlsx")
    rows = [row for row in book["Answers"].iter_rows() if isinstance(row[0].value, int)]
    for row, number in zip(rows, points, strict=False):
        row[3].value = number
    book.save(folder / "marks.xlsx")


def marks(report):
    return list(totals(report).values())


def test_a_handout_holds_neither_answer(handed):
    handout = handed[1][0]
    with zipfile.ZipFile(handout["file"]) as archive:
        assert not any(b"Prevalence" in archive.read(name) for name in archive.namelist())
    cells = [cell.partition(":")[0] for cell in handout["questions"].values()]
    found = [stored(handout[side])[cell] for side in ("file", "key") for cell in cells]
    assert found == [None, None, "B", "Prevalence."]


def test_marks_wait_until_she_has_given_her_points(lab):
    report = sheetgen.lab.mark(lab, lab / "returns")
    assert marks(report) == ["waits"] * 4 + [1, 1]
    assert len(list((report.output / "feedback").iterdir())) == 2
    assert_live(report.output / "marks.xlsx")
    answers = [row[2] for row in stored(report.output / "marks.xlsx").sheets["Answers"]]
    assert answers[answers.index("<b>Chance</b> is high.") + 1] == "No idea"

    give(report.output, 2.5)
    assert marks(sheetgen.lab.publish(lab)) == [4.5, 4.5, "waits", "waits", 1, 1]
    page = (report.output / "feedback" / "feedback-01-student-01.html").read_text("utf-8")
    assert "&lt;b&gt;Chance" in page and "Prevalence." in page


def test_her_points_outlive_a_new_marking_unless_the_answer_has_changed(handed, lab):
    output = sheetgen.lab.mark(lab, lab / "returns").output
    give(output, 2, 0)
    edit_marks(output, {"Student 02": {"Question 2": 1}})
    Work(handed[1][2]).solve().answer(question2="Second thoughts").save(lab / "returns" / "1.xlsx")
    again = sheetgen.lab.mark(lab, lab / "returns")
    assert marks(again) == marks(sheetgen.lab.publish(lab)) == [4, 3, "waits", "waits", 1, 1]
    assert_live(again.output / "marks.xlsx")


def test_questions_and_choices_may_be_put_in_another_order_after_the_handout(lab):
    spec = lab / "lab.toml"
    moved = FREE + CHOICE.replace('"this", "that"', '"that", "this"')
    spec.write_text(spec.read_text("utf-8").replace(CHOICE + FREE, moved), "utf-8")
    first, second, _ = sheetgen.lab.mark(lab, lab / "returns").marks
    assert (first.points, second.points, second.reply("question1")) == (2, 1, "No idea")


@pytest.mark.parametrize("answer", ["", "answer = 3", 'answer = "other"'])
def test_a_choice_needs_its_answer(tmp_path, answer):
    compose(tmp_path, "kappa", [], questions=CHOICE.replace('answer = "that"', answer))
    with pytest.raises(InputError, match=r"line \d+: key “questions\[1].answer”"):
        hand_out(tmp_path)


def test_a_number_that_could_be_either_of_two_choices_is_refused(tmp_path):
    question = '[[questions]]\ntext = "At most?"\nchoices = ["-1", "0", "1"]\nanswer = 1\n'
    with pytest.raises(InputError, match=r'line \d+: .* answer = "1" or answer = "-1"'):
        hand_out(compose(tmp_path, "kappa", [], questions=question))


def test_a_lab_may_have_questions_alone(tmp_path):
    handout = hand_out(compose(tmp_path, "kappa", [], questions=FREE))[0]
    work = Work(handout).answer(question1="So.").save(tmp_path / "a.xlsx")
    assert marks(sheetgen.lab.mark(tmp_path, work)) == ["waits", None]


@pytest.mark.parametrize(("removed", "total"), [(0, 1), (1, 0.5)])
def test_points_typed_over_a_choice_stay_with_it_when_another_is_removed(removed, total, tmp_path):
    asked = [CHOICE, CHOICE.replace("Which", "What")]
    folder = compose(tmp_path, "kappa", [], questions="".join(asked))
    work = Work(hand_out(folder)[0]).answer(question1="B", question2="B")
    path = work.save(folder / "returns" / "a.xlsx")
    edit_marks(sheetgen.lab.mark(folder, path).output, {"Student 01": {"Question 1": 0.5}})
    spec = folder / "lab.toml"
    spec.write_text(spec.read_text("utf-8").replace(asked[removed], ""), "utf-8")
    assert marks(sheetgen.lab.mark(folder, path))[0] == total
