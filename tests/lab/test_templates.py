"""Every template, in each mode and language, from handout to mark."""

import html
import re
import zipfile

import numpy as np
import pytest
from books import assert_live, assert_portable, recomputed, stored
from lab.students import Work, by_name, configure, hand_out, losses, pair, resave
from sklearn.metrics import cohen_kappa_score, roc_auc_score
from sklearn.neighbors import NearestCentroid
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

import sheetgen
from sheetgen.lab.setup.starting import templates
from sheetgen.live.references import Area
from sheetgen.readback.recalc.engines import open_book

CASES = {
    " ".join([template, lang, *["practice"] * (mode == "practice")]): (template, lang, mode)
    for template in ("alpha", "annotation", "classifier", "kappa", "resampling")
    for lang in ("en", "fr")
    for mode in ("graded", "practice")
}
SETTINGS = {
    "annotation fr practice": {"overlap": 10},
    "annotation en": {"overlap": '"full"', "kappa": "{ given = false }"},
}
# The checks that do not depend on the language.
SOME = [case for case in CASES if case.endswith(("en", "fr practice"))]


@pytest.fixture(scope="module")
def labs(tmp_path_factory):
    """Each case's folder, its handouts, and the first of them solved."""
    found = {}
    for case, (template, lang, mode) in CASES.items():
        folder = tmp_path_factory.mktemp("lab")
        pair(folder, template, lang=lang, mode=f'"{mode}"', **SETTINGS.get(case, {}))
        configure(folder, students=1 + (template == "annotation" or case == "classifier en"))
        handouts = hand_out(folder)
        found[case] = folder, handouts, Work(handouts[0]).label().solve().save(folder / "ok.xlsx")
    return found


def test_each_template_is_tested():
    assert templates().keys() == {template for template, *_ in CASES.values()}


@pytest.mark.parametrize("case", CASES)
def test_the_keys_formulas_earn_full_marks_and_constants_less(labs, case):
    folder, (handout, *_), solved = labs[case]
    typed = Work(handout).label().solve().freeze(folder / "typed.xlsx").save(folder / "typed.xlsx")
    marks = by_name(sheetgen.lab.mark(folder, solved, typed, handout["file"]))
    ok, constants, untouched = marks.values()
    assert (ok.review, constants.review, untouched.points) == ([], [], 0)
    assert losses(ok).keys() == handout["questions"].keys()  # which it leaves empty
    assert ok.points == ok.out_of - 3 * bool(handout["questions"]) and ok.out_of >= 20
    assert 0.2 < constants.points / ok.points < 0.4
    assert stored(handout["file"]).sheets.keys() >= {
        "Consignes" if " fr" in case else "Instructions"
    }


@pytest.mark.parametrize("case", SOME)
def test_a_key_is_its_handout_with_the_answers(labs, case):
    handout = labs[case][1][0]
    student, key = (open_book(labs[case][0] / handout[side]) for side in ("file", "key"))
    answers = {cell for cells in handout["answers"] for cell in Area.parse(cells).cells()}
    added = set(key.formula_cells()) - set(student.formula_cells())
    assert {cell for cell in added if cell[0] != "sheetgen"} == answers
    assert {student.stored.at(*cell) for cell in answers} == {None}
    assert_live([student.path, key.path])
    assert_portable(key.path)
    assert not sheetgen.check(student.path).faults


@pytest.mark.thorough
def test_libreoffice_agrees_with_the_stored_values(labs, libreoffice):
    firsts = [labs[case][1][0] for case in SOME]
    assert_live([handout[side] for handout in firsts for side in ("file", "key")], libreoffice)


@pytest.mark.thorough
def test_practice_checks_follow_the_students_labels(labs, libreoffice):
    cases = [case for case in SOME if "practice" in case]
    paths = []
    for folder, (handout, *_), _ in map(labs.get, cases):
        work = Work(handout).label().solve()
        paths.append(work.save(folder / "right.xlsx"))
        work.put(handout["answers"][-1], ["=1/7"]).put(handout["answers"][-2], [None])
        paths.append(work.save(folder / "wrong.xlsx"))
    resave(libreoffice, paths)
    for path in paths:
        right, not_yet, to_do = next(
            row[3:6] for row in stored(path).sheets["Consignes"] if row[0] == "Total"
        )
        assert right > 70
        assert (not_yet, to_do) == ((0, 0) if path.stem == "right" else (1, 1))


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.mark.parametrize("case", ["annotation fr", "classifier en", "resampling en", "kappa en"])
def test_a_graded_handout_holds_no_answer(labs, case):
    handout = labs[case][1][0]
    xml = "".join(unzipped(handout["file"]).values())
    key = open_book(labs[case][0] / handout["key"])
    cells = [cell for cells in handout["answers"] for cell in Area.parse(cells).cells()]
    formulas = {key.formulas[sheet][row, column][1:] for sheet, row, column in cells}
    written = {html.unescape(formula) for formula in re.findall("<f>(.*?)</f>", xml)}
    computed = {formula for formula in formulas if "(" in formula}  # not mere references
    assert len(computed) > 50 and not computed & written
    assert "COUNTIFS" not in xml
    telling = {v for cell in cells if isinstance(v := key.stored.at(*cell), float) and v * 1000 % 1}
    assert not telling & {float(value) for value in re.findall(r"<v>([\d.]+)</v>", xml)}


def test_a_graded_resampling_handout_works_out_no_mean_or_distance(labs):
    book = open_book(labs["resampling en"][0] / labs["resampling en"][1][0]["file"])
    formulas = " ".join(formula for sheet in book.formulas.values() for formula in sheet.values())
    assert not re.search(r"SUMIF|COUNTIFS|SUMXMY2|SQRT|AVERAGE|<=|/", formulas)


def test_a_handout_does_not_depend_on_the_teachers_gold(tmp_path):
    first, second = (pair(tmp_path / name, mode='"practice"') for name in "ab")
    data = second / "extraits.csv"
    data.write_text(re.sub("(?m),[MBAN]$", ",B", data.read_text("utf-8")), "utf-8")
    assert data.read_bytes() != (first / "extraits.csv").read_bytes()
    assert unzipped(hand_out(first)[0]["file"]) == unzipped(hand_out(second)[0]["file"])


def rows_under(values, sheet, heading):
    rows = [row[2:] for row in values.sheets[sheet]]
    return [row for row in rows[[row[0] for row in rows].index(heading) + 1 :] if row[0]]


def test_each_student_has_a_variant_whose_auc_is_scikit_learns(labs):
    aucs = []
    for handout in labs["classifier en"][1]:
        values = stored(handout["key"])
        rows = rows_under(values, "Data", "No.")
        aucs += values.within(Area.parse(handout["answers"][-1]))
        expected = roc_auc_score([row[1] == "French" for row in rows], [row[3] for row in rows])
        assert (len(rows), aucs[-1]) == (30, pytest.approx(expected))
    assert aucs[0] != aucs[1]


def test_hold_out_predictions_are_scikit_learns(labs):
    _, (handout, *_), solved = labs["resampling en"]
    values = recomputed(solved)
    rows = rows_under(values, "Data", "No.")
    train, test = ([row for row in rows if row[4] == name] for name in ("train", "test"))
    model = NearestCentroid().fit([row[1:3] for row in train], [row[3] for row in train])
    predicted = filter(None, values.within(Area.parse(handout["answers"][4])))
    assert list(predicted) == list(model.predict([row[1:3] for row in test]))


def test_the_usual_roc_mistakes_are_named(labs):
    folder, (handout, *_), _ = labs["classifier en"]
    work = Work(handout).solve(lambda formula: formula.replace(">=", ">"))
    for cell in work.cells(handout["answers"][-3]):
        cell.value = f"=1-{cell.value[1:]}"
    (mark,) = sheetgen.lab.mark(folder, work.save(folder / "roc.xlsx")).marks
    named = {step: mistakes for step, (_, mistakes) in losses(mark).items()}
    assert named == {"sweep": ["strict"], "rates": ["specificity"]}


def test_changed_data_is_shown_to_the_teacher(labs):
    folder, (handout, *_), _ = labs["classifier en"]
    work = Work(handout).solve()
    work.book["Data"]["F20"] = 0.123456
    (mark,) = sheetgen.lab.mark(folder, work.save(folder / "changed.xlsx")).marks
    assert ["not what was handed out" in doubt.reason for doubt in mark.review] == [True]


@pytest.mark.thorough
@pytest.mark.parametrize(
    "template", ["annotation-en", "classifier", "resampling", "kappa", "alpha"]
)
@pytest.mark.parametrize("first", [0, 1])
def test_any_step_may_be_given(tmp_path, template, first):
    folder = pair(tmp_path, template, mode='"practice"')
    steps = re.findall(r"(?m)^(\w+) = \{ points = [1-9]", (folder / "lab.toml").read_text("utf-8"))
    configure(folder, **dict.fromkeys(steps[first::2], "{ given = true }"))
    handout = hand_out(folder)[0]
    (mark,) = sheetgen.lab.mark(folder, Work(handout).label().solve().save(folder / "a.xlsx")).marks
    assert [step.key for step in mark.steps if step.out_of and not step.reply] == steps[
        1 - first :: 2
    ]
    assert losses(mark).keys() == handout["questions"].keys()


def test_an_answer_left_empty_costs_nothing_in_the_formulas_that_read_it(labs):
    """LibreOffice's SUMXMY2 takes an empty cell for 0, where Excel's manual says it is skipped."""
    folder, (handout, *_), _ = labs["resampling en"]
    works = {
        "right": Work(handout).solve(),
        "no root": Work(handout).solve(lambda formula: formula.replace("SQRT", "")),
    }
    files = [
        work.put(handout["answers"][1], [None]).save(folder / f"{name}.xlsx")
        for name, work in works.items()
    ]
    marks = by_name(sheetgen.lab.mark(folder, *files))
    assert losses(marks["right"]) == {"means": (0.25, ["missing"])}
    assert losses(marks["no root"])["distances"][0] >= 1.5


def test_the_kappas_are_those_of_peer_libraries(labs):
    handout = labs["kappa en"][1][0]
    values = stored(handout["key"])
    ratings = np.array([row[1:4] for row in rows_under(values, "Data", "No.")])
    cohen = [row[6] for row in values.sheets["Cohen"] if row[3] == 30]
    assert cohen == pytest.approx([cohen_kappa_score(*ratings.T[k : k + 2]) for k in (0, 1)])
    fleiss = fleiss_kappa(aggregate_raters(ratings)[0])
    assert values.within(Area.parse(handout["answers"][-1])) == pytest.approx([fleiss])
