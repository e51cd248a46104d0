"""The workbooks of a class share their work, and each must be what it would be alone."""

import pytest
from lab.students import configure, hand_out, pair

from sheetgen.built import BuiltBook
from sheetgen.live.formula.expression import Axis, given, index, let
from sheetgen.live.formula.functions import MAX, SUM
from sheetgen.live.workbook import recall
from sheetgen.live.workbook.plan import Plan
from sheetgen.live.workbook.spec import Book, Sheet, Text
from sheetgen.live.workbook.tables import Column, table, working

ITEM = Axis("item", 3)
FORMULAS = [
    lambda x, y: x - y,
    lambda x, y: y - x,
    lambda x, y: x - x,
    lambda x, y: x + y,
    lambda x, y: x + 1,
    lambda x, y: x + 2,
    lambda x, y: x - y - x,
    lambda x, y: x - (y - x),
    lambda x, y: x + SUM(y.whole()),
    lambda x, y: x + MAX(y.whole()),
    lambda x, y: x + y.at(ITEM, 0),
    lambda x, y: x + y.at(ITEM, 1),
    lambda x, y: x + y.at(ITEM, index([2, 1, 0], ITEM)),
]


def files(memory, formula, numbers=(1, 2, 4), name="Data", above=()):
    x, y = given("x", numbers, ITEM), given("y", [8, 16, 32], ITEM)
    answer = let("answer", formula(x, y))
    data, results = (
        table(ITEM, [Column(block.name, working(block)) for block in blocks])
        for blocks in ([x, y], [answer, let("twice", 2 * answer)])
    )
    sheets = [Sheet(name, "", "", [*above, data]), Sheet("Results", "", "", [results])]
    plan = Plan(Book("", sheets), memory=memory)
    return BuiltBook(plan).content(), BuiltBook(plan.emptying([answer])).content()


def test_books_that_differ_in_one_thing_are_told_apart():
    changes = [{"numbers": (1, 2, 5)}, {"name": "Other"}, {"above": [Text("Lower")]}]
    books = [{"formula": formula} for formula in FORMULAS]
    books += [{"formula": FORMULAS[0], **change} for change in changes]
    memory = {}
    assert [files(memory, **book) for book in books] == [files(None, **book) for book in books]
    known = len(memory)
    files(memory, FORMULAS[0])
    assert len(memory) == known


@pytest.mark.thorough
@pytest.mark.parametrize("template", ["alpha", "annotation", "classifier", "kappa", "resampling"])
def test_a_class_gets_the_same_files_when_nothing_is_shared(template, tmp_path, monkeypatch):
    def written(folder):
        folder.mkdir()
        pair(folder, template, mode='"practice"')
        configure(folder, students=5)
        return [
            (folder / one[side]).read_bytes()
            for one in hand_out(folder)
            for side in ("file", "key")
        ]

    shared = written(tmp_path / "shared")
    monkeypatch.setattr(recall._Kept, "result", lambda _, work: work())
    assert written(tmp_path / "alone") == shared
