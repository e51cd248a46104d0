"""Random expressions: each is refused, or has the value that LibreOffice finds."""

import random
from collections import Counter
from contextlib import suppress

from books import assert_portable, recomputed

from sheetgen.built import BuiltBook
from sheetgen.live.formula import distributions, functions, operators, words
from sheetgen.live.formula.cells import is_error
from sheetgen.live.formula.evaluator import Evaluator
from sheetgen.live.formula.expression import (
    Axis,
    Call,
    FormulaError,
    Function,
    Operation,
    Words,
    as_expr,
    given,
    let,
)
from sheetgen.live.formula.functions import IF, IFERROR
from sheetgen.live.formula.signatures import Takes
from sheetgen.live.formula.trees import walk
from sheetgen.live.workbook.spec import Book, Sheet
from sheetgen.live.workbook.tables import Column, name, table
from sheetgen.readback.recalc.cells import same_value

MODULES = (distributions, functions, words)
FUNCTIONS = [*{f: 0 for m in MODULES for f in vars(m).values() if isinstance(f, Function)}]
OPERATORS = [o for o in vars(operators).values() if isinstance(o, operators.Operator)]
CONSTANTS = [0, 1, 1, 2, 3, -1, 0.5, 0.1, -2.5, *map(Words, ["", "a", "A", "b c", "2"])]
CRITERIA = [*map(Words, ["<>1", ">-1", ">0", "<=2", "=1", ">=0.5", "a*", "<>", "<>a"])]
ERROR = Words("error")

row, side = Axis("row", 6), Axis("side", 2)
RISING = given("rising", [-1, 0, 1, 2, 4, 8], row)
COLUMNS = [
    RISING,
    given("whole", [1, 2, 2, 0, 3, 1], row),
    given("gaps", [1, None, -2, 0, None, 3], row),
    given("words", ["a", "A", "b", None, "é", "É"], row),
    given("mixed", ["a", 1, None, 2, "B", 0], row),
]
COLUMNS += [let("shares", COLUMNS[1] / 4), let("blanks", IF(COLUMNS[2] > 0, COLUMNS[2], ""))]
TABLE = given("table", [[1, 2], [None, "a"], [0, 0], ["A", "b"], [3, None], [2, 1]], row, side)


class Author(random.Random):
    """Mostly gives each function what it takes, and now and then something else."""

    def value(self, depth):
        if depth == 0 or self.random() < 0.15:
            return self.choice(COLUMNS) if self.random() < 0.7 else as_expr(self.choice(CONSTANTS))
        if self.random() < 0.4:
            return Operation(self.choice(OPERATORS), self.value(depth - 1), self.value(depth - 1))
        function = self.choice(FUNCTIONS)
        again = function.takes[len(function.takes) - function.repeats :] * self.randrange(2)
        if function is functions.LOOKUP:
            return function(self.value(depth - 1), RISING.whole(), self.range())
        if function is functions.LARGE and self.random() < 0.3:
            return functions.SUMPRODUCT(function(self.argument(Takes.ARRAY, depth), 1))
        if function is distributions.BETAINV and self.random() < 0.5:  # or it is seldom defined
            return function(0.3, 2, RISING + 2)
        if function is distributions.NORMSDIST:  # not within a last digit of 1
            return function(self.value(depth - 1) / 1_000)
        if function is functions.SUBSTITUTE and self.random() < 0.5:
            return function(
                functions.FIXED(self.value(depth - 1), self.randrange(3), 1), Words("."), Words(",")
            )
        return function(*(self.argument(takes, depth - 1) for takes in function.takes + again))

    def range(self):
        return self.choice(COLUMNS).whole()

    def argument(self, takes, depth):
        match (
            takes if self.random() < 0.95 else self.choice([Takes.VALUE, Takes.RANGE, Takes.ARRAY])
        ):
            case int():
                return takes
            case Takes.RANGE | Takes.LINE | Takes.COLUMN:
                return self.range()
            case Takes.LIST:
                return self.choice(
                    [self.range(), TABLE.over(side), TABLE.whole(), self.value(depth)]
                )
            case Takes.ARRAY:
                operator = self.choice(OPERATORS)
                # LibreOffice drops an error of one array where another has a text. Excel does not.
                one, other = self.choices(COLUMNS if operator.compares else COLUMNS[:3], k=2)
                array = Operation(operator, one.whole(), self.choice([other, other.whole()]))
                return self.choice([self.range(), array, array * 1])
            case Takes.CRITERION if self.random() < 0.4:
                return self.choice(CRITERIA)
            case Takes.COMPARISON | Takes.CONDITION if self.random() < 0.8:
                comparison = self.choice([o for o in OPERATORS if o.compares])
                return Operation(comparison, self.value(depth), self.value(depth))
        return self.value(depth)


def accepted(author, count):
    while count:
        expr = author.value(author.randint(1, 3))
        # A truth value needs a product, and an error IFERROR.
        for shown in (expr, expr * 1, IFERROR(expr, ERROR), IFERROR(expr * 1, ERROR)):
            with suppress(FormulaError):
                if not is_error(Evaluator().values(block := let("random", shown, row))).any():
                    count -= 1
                    yield block
                    break


def test_what_the_engine_accepts_has_libreoffices_value(libreoffice, tmp_path):
    blocks = [*accepted(Author(1), 2_000)]
    nodes = [node for block in blocks for node in walk(block.content)]
    assert {node.function for node in nodes if isinstance(node, Call)} == {*FUNCTIONS}
    assert {node.operator for node in nodes if isinstance(node, Operation)} == {*OPERATORS}

    columns = [Column("", name(TABLE), side), *(Column("", name(b)) for b in COLUMNS + blocks)]
    built = BuiltBook(Book("", [Sheet("S", "", "", [table(row, columns)])]))
    (path := tmp_path / "random.xlsx").write_bytes(built.content())
    found, wrong, sorts = recomputed(path, libreoffice), [], Counter()
    for block in blocks:
        place = built.plan.printer.place_of(block)
        formulas = built.plan.printer.formulas(block.content, place)
        for cell, formula, ours in zip(
            place.positions(), formulas, built.plan.values(block).flat, strict=True
        ):
            sorts[ours if ours == "error" else isinstance(ours, str)] += 1
            if not same_value(ours, theirs := found.at("S", *cell)):
                wrong.append(f"{formula}: stored {ours!r}, LibreOffice {theirs!r}")
                break
    assert not wrong, "\n".join([str(len(wrong)), *sorted(wrong, key=len)[:45]])
    assert sorts["error"] < sorts.total() / 2
    assert_portable(path)
