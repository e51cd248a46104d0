"""Labs whose lab.toml lists its own steps."""

import csv
import re

import krippendorff
import numpy as np
import pytest
from books import assert_live, recomputed, stored
from lab.students import Work, compose, configure, hand_out, losses, totals
from sklearn.metrics import cohen_kappa_score, matthews_corrcoef, recall_score

import sheetgen
from sheetgen import InputError
from sheetgen.analyses.teaching import catalogue
from sheetgen.lab.setup.spec import LABELLING
from sheetgen.live.references import Area
from sheetgen.locales import all_texts, languages

ORDINAL, PRACTICE = 'scale = "ordinal"\n', 'mode = "practice"\n'
CATALOGUES = {
    "annotation": catalogue.AGREEMENT,
    "classifier": catalogue.CLASSIFIER,
    "resampling": catalogue.RESAMPLING,
}


def marked(folder, work):
    (mark,) = sheetgen.lab.mark(folder, work.save(folder / "done.xlsx")).marks
    return mark


def data_of(values):
    return [row[3:] for row in values.sheets["Data"][3:] if row[2]]


def last_answer(handout, back=1):
    return stored(handout["key"]).within(Area.parse(handout["answers"][-back]))


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("template", "topic"),
    [(name, topic) for name, topics in CATALOGUES.items() for topic in topics],
    ids=lambda value: getattr(value, "key", value),
)
def test_the_last_step_of_any_topic_makes_a_lab_alone(tmp_path, template, topic):
    step = [*topic.steps][-1]
    folder = compose(tmp_path, template, [step], ORDINAL)
    configure(folder, items_per_student=12, students=1 + (template == "annotation"))
    mark = marked(folder, Work(hand_out(folder)[0]).label().solve())
    assert [s.key for s in mark.steps if s.out_of] == [step]
    assert mark.points == 1 or step == "matches"


@pytest.mark.thorough
@pytest.mark.parametrize("template", ["annotation", "classifier"])
def test_all_the_steps_make_a_lab_together_with_labels_that_need_codes(tmp_path, template):
    steps = [s for topic in CATALOGUES[template] for s in topic.steps if s != "matches"]
    folder = compose(tmp_path, template, steps, ORDINAL + PRACTICE)
    for path in (folder / "lab.toml", *folder.glob("*.csv")):
        path.write_text(re.sub("neutral|Italian", "<5?", path.read_text("utf-8")), "utf-8")
    handout = hand_out(folder)[0]
    assert_live([handout["file"], handout["key"]])
    mark = marked(folder, Work(handout).label().solve())
    assert (mark.points, mark.review) == (len(steps), [])
    rows = recomputed(folder / "done.xlsx").sheets["Instructions"]
    assert next(row[4:6] for row in rows if row[0] == "Total") == [0, 0]  # wrong, and to do


@pytest.mark.parametrize("code", languages())
@pytest.mark.parametrize("template", CATALOGUES)
def test_each_step_has_a_hint_and_a_title_that_tells_its_column_of_marks_apart(template, code):
    texts, prefix = all_texts(code), "teaching." + "resampling." * (template == "resampling")
    steps = [step for topic in CATALOGUES[template] for step in topic.steps]
    assert all(step in LABELLING or f"{prefix}steps.{step}.hint" in texts for step in steps)
    titles = {texts[f"{prefix}steps.{step}.title"].casefold() for step in steps}
    others = {text.casefold() for key, text in texts.items() if key.startswith("lab.column.")}
    assert len(titles - others) == len(steps)


def test_publishing_unedited_marks_changes_none(tmp_path):
    steps = ["cohen_shares", "cohen_chance", "kappa", "fleiss_shares", "fleiss"]
    folder = compose(tmp_path, "kappa", steps)
    configure(folder, cohen_shares="{ points = 3 }", kappa="{ points = 2 }")
    mark = marked(folder, Work(hand_out(folder)[0]).solve())
    assert totals(sheetgen.lab.publish(folder))["Student 01"] == mark.points == 8


@pytest.mark.parametrize("scale", ["nominal", "ordinal", "interval", "ratio"])
def test_alpha_is_that_of_the_krippendorff_package(tmp_path, scale):
    folder = compose(tmp_path, "alpha", ["distances", "alpha"], f'scale = "{scale}"')
    handout = hand_out(folder)[0]
    ratings = np.array([row[:4] for row in data_of(stored(handout["key"]))], float)
    assert np.isnan(ratings).any()
    expected = krippendorff.alpha(ratings.T, level_of_measurement=scale, value_domain=[1, 2, 3, 4])
    assert last_answer(handout) == pytest.approx([expected])
    assert losses(marked(folder, Work(handout).solve())) == {}


@pytest.mark.parametrize("weights", ["linear", "quadratic"])
def test_weighted_kappa_is_scikit_learns_and_its_weights_may_be_typed(tmp_path, weights):
    folder = compose(tmp_path, "alpha", ["weights", "weighted"], f'{ORDINAL}weights = "{weights}"')
    handout = hand_out(folder)[0]
    pairs = [row[:2] for row in data_of(stored(handout["key"])) if all(row[:2])]
    expected = cohen_kappa_score(*np.array(pairs, int).T, labels=[1, 2, 3, 4], weights=weights)
    assert last_answer(handout)[0] == pytest.approx(expected)
    typed = Work(handout).solve().freeze(folder / "typed.xlsx", handout["answers"][:1])
    assert losses(marked(folder, typed)) == {}


def test_the_two_class_measures_are_scikit_learns(tmp_path):
    handout = hand_out(compose(tmp_path, "classifier", ["two_classes", "mcc"]))[0]
    gold, called = (np.array([row[:2] for row in data_of(stored(handout["key"]))]) == "French").T
    assert last_answer(handout) == pytest.approx([matthews_corrcoef(gold, called)])
    assert last_answer(handout, 4) == pytest.approx([recall_score(~gold, ~called)])


def test_a_pair_shares_its_ready_made_labels_and_its_mark(tmp_path):
    folder = compose(tmp_path, "kappa", ["cohen"], "group_size = 2")
    configure(folder, students=4)
    handouts = hand_out(folder)
    first, partner, other, _ = (data_of(stored(handout["file"])) for handout in handouts)
    assert first == partner != other
    report = sheetgen.lab.mark(folder, Work(handouts[0]).solve().save(folder / "a.xlsx"))
    assert list(totals(report).values()) == [1, 1, None, None]


def test_a_student_alone_is_compared_with_the_teachers_annotators_or_refused(tmp_path):
    alone = compose(tmp_path / "a", "annotation", ["cohen"], "group_size = 1")
    with pytest.raises(InputError, match=r"line \d+: the step .* needs two columns"):
        hand_out(alone)
    spec = alone / "lab.toml"
    spec.write_text(
        spec.read_text("utf-8").replace('gold = "gold"', 'annotators = ["gold"]'), "utf-8"
    )
    spec.write_text(spec.read_text("utf-8") + "annotation = { points = 1 }", "utf-8")
    handout = hand_out(alone)[0]
    assert list(handout["inputs"]) == ["Ann. 01"]
    mark = marked(alone, Work(handout).label().solve())
    assert (mark.points, mark.review) == (2, [])


@pytest.mark.parametrize(("size", "present"), [(2, [0]), (3, [0, 2])])
def test_an_absent_partner_costs_nothing_in_a_lab_with_no_gold(tmp_path, size, present):
    steps = ["flags", "cohen", "fleiss", "alpha"]
    folder = compose(tmp_path, "annotation", steps, f"group_size = {size}")
    configure(folder, students=size, items_per_student=8)
    handout = hand_out(folder)[0]
    work, columns = Work(handout).solve(), [*handout["inputs"].values()]
    for member in present:
        work.put(columns[member], (handout["labels"] * 8)[member:][:5] + handout["labels"][:3])
    work.save(folder / "returns" / "right.xlsx")
    kappa = next(reference for reference in handout["answers"] if "Cohen" in reference)
    work.fill(kappa, "=E12/F12").save(folder / "returns" / "wrong.xlsx")
    right, wrong = sheetgen.lab.mark(folder, folder / "returns").marks
    assert (right.points, wrong.points, [*losses(wrong)]) == (4, 3, ["cohen"])


def test_a_student_left_alone_with_a_gold_earns_nothing_for_a_wrong_alpha(tmp_path):
    folder = compose(tmp_path, "annotation", ["adjudication", "alpha"])
    configure(folder, items_per_student=8)
    handout = hand_out(folder)[0]
    work = Work(handout).label().solve().put(handout["inputs"]["Ann. 02"], [None] * 8)
    mark = marked(folder, work.fill(handout["answers"][-1], "=D8*D9"))
    assert {step: lost for step, (lost, _) in losses(mark).items()} == {"alpha": 0.25}


def test_ready_made_labels_are_marked_though_no_two_neighbours_share_an_item(tmp_path):
    ratings = compose(tmp_path, "alpha", ["alpha"]) / "ratings.csv"
    rows = (f"{n % 4 + 1},,{n % 3 + 1}," for n in range(40))
    ratings.write_text("\n".join([ratings.read_text("utf-8").split("\n")[0], *rows]), "utf-8")
    mark = marked(tmp_path, Work(hand_out(tmp_path)[0]).solve())
    assert (mark.points, mark.review) == (1, [])


def test_labels_earn_points_by_the_teachers_gold_which_stays_hers(tmp_path):
    folder = compose(tmp_path, "annotation", ["matches"], "group_size = 1")
    handout = hand_out(folder)[0]
    with (folder / "excerpts.csv").open(encoding="utf-8-sig") as file:
        gold = dict(csv.reader(file))
    sheets = stored(handout["file"]).sheets
    assert not {cell for row in sheets["Labels"] for cell in row} & set(handout["labels"])
    labels = [gold[row[3]] for row in sheets["Annotation"][3:23]]
    labels[:5] = [None, *("neutral" if x != "neutral" else "positive" for x in labels[1:5])]
    assert marked(folder, Work(handout).put(handout["inputs"]["Ann. 01"], labels)).points == 15 / 20


def test_a_step_added_after_the_handout_is_named(tmp_path):
    folder = compose(tmp_path, "kappa", ["accuracy"])
    handout = hand_out(folder)[0]
    with (folder / "lab.toml").open("a", encoding="utf-8") as spec:
        spec.write("cohen = { points = 1 }")
    (refusal,) = sheetgen.lab.mark(folder, handout["file"]).refused
    assert "lacks the cells of “cohen”" in refusal.cause
