"""Each formula is right, or is refused by its block's name."""

import re

import pytest

from sheetgen.built import BuiltBook
from sheetgen.live.formula.columns import Frequency, Running
from sheetgen.live.formula.evaluator import Evaluator
from sheetgen.live.formula.expression import (
    Axis,
    Cases,
    FormulaError,
    Words,
    as_expr,
    firm,
    given,
    index,
    let,
)
from sheetgen.live.formula.functions import (
    ABS,
    AND,
    COUNT,
    COUNTIF,
    COUNTIFS,
    EXACT,
    FIXED,
    IF,
    IFERROR,
    INDEX,
    INT,
    LOOKUP,
    MATCH,
    MAX,
    ROUND,
    ROWS,
    SQRT,
    SUM,
    SUMPRODUCT,
)
from sheetgen.live.workbook.spec import Book, Cell, Highlight, Look, Role, Sheet
from sheetgen.live.workbook.tables import Column, count, table

item, other = Axis("item", 3), Axis("other", 3)
x, y = given("x", [1, 0, None], item), given("y", [4, 5, 6], other)
words, n = given("words", ["a", "A", "b"], item), given("n", 2)
third, shares = let("third", n / 6), let("shares", 1 - y / 7)
backwards = y.at(other, index([2, 1, 0], item))


@pytest.mark.parametrize(
    ("expr", "value"),
    [
        (COUNTIF(x.whole(), Words("<>1")), 2),
        (COUNTIF(x.whole(), Words(">-1")), 2),
        (COUNTIF(words.whole(), Words("A")), 2),
        (MATCH(Words("B"), words.whole(), 0), 3),
        (IF(Words("A").eq(Words("a")), 1, 0), 1),
        (IF(EXACT(Words("A"), Words("a")), 1, 0), 0),
        (SUMPRODUCT((words.whole() > "") * 1), 3),
        (IF(firm((as_expr(0.1) + 0.2).eq(0.3)), 1, 0), 1),
        (IF(ROUND(third * 3, 9) < 1, 1, 0), 0),
        (IF(third <= 0.5, 1, 0), 1),  # one division is the same everywhere
        (IF((third * 3).eq(""), 1, 0), 0),
        (IFERROR(SUMPRODUCT(x.whole() * words.whole()), Words("error")), "error"),
        (as_expr(1 / 3), 0.333333333333333),
        (SUM(y.at(other, index([0, 0, 2], item)).whole()), 14),
    ],
)
def test_it_is_right(expr, value):
    assert Evaluator().values(let("block", expr)).item() == value


def nested(levels):
    return ABS(nested(levels - 1)) if levels else n


@pytest.mark.parametrize(
    ("expr", "rule"),
    [
        (x.whole(), "no function consumes"),
        (SUM(x.whole() * x.whole()), "needs SUMPRODUCT"),
        (SUMPRODUCT(ABS(x.whole())), "ABS over a range"),
        (SUMPRODUCT(IF(x.whole() > 0, 1, 0)), "IF over a range"),
        (SUMPRODUCT(x.whole() > 0), "multiply by 1"),
        (SUMPRODUCT(x.whole(), y.whole()), "do not line up"),
        (SUMPRODUCT(x.whole(), backwards.whole()), "make no range"),
        (INDEX(backwards.whole(), 1), "neighbouring cells"),
        (IF(n == 0, 1, 2), "use eq"),
        (n > 0, "give 1 or 0"),
        (Words("is ") & (n > 0), "truth value"),
        (Words("half is ") & let("half", n / 2), "needs FIXED"),
        (FIXED(n, 2, 1), "follows the locale"),
        (IF(words < Words("b"), 1, 0), "order of texts"),
        (IF(AND(x, n > 0), 1, 0), "compare them"),
        (SUM(IF(n > 0, "", 1)), "in no cell"),
        (COUNTIF(x.whole(), Words(">=0.5")), "a criterion"),
        (COUNTIF(let("shown", IF(x > 0, x, "")).whole(), "<>"), "only typed cells"),
        (COUNTIF(x.whole(), Words(">=") & n), "a criterion"),
        (COUNTIF(words.whole(), let("key", given("label", "a*"))), "a criterion"),
        (COUNTIF(x.whole(), x.whole()), "one value"),
        (COUNTIFS(x.whole(), 1, x.whole()), "3 arguments"),
        (MATCH(1, x.whole(), 1), "only known with 0"),
        (IFERROR(INDEX(x.whole(), n), 0), "hides an error"),
        (n**n, "0^0"),
        (n * float("inf"), "no cell holds"),
        (Cases(item, [n] * 3) + 1, "only a whole block"),
        (Running(x) + 1, "only a whole block"),
        (Frequency(x.whole(), y.whole(), item), "one more count"),
        (IF(1 - third < 0.4, 1, 0), "ROUND before"),
        (IF(MAX(shares.whole()).eq(1), 1, 0), "ROUND before"),
        (IF(SQRT(n) > n, 1, 0), "ROUND before"),
        (MATCH(MAX(shares.whole()), shares.whole(), 0), "ROUND before"),
        (COUNTIF(shares.whole(), ">0"), "ROUND before"),
        (LOOKUP(third * 3, y.whole(), y.whole()), "ROUND before"),
        (INT(third * 3), "ROUND before"),
        (IF(words.eq("spam"), 1, 0), "users' text"),
        (COUNTIF(words.whole(), "<5"), "users' text"),
        (nested(65), "64 levels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_it_is_refused(expr, rule):
    with pytest.raises(FormulaError, match=f"^my block: .*{re.escape(rule)}"):
        let("my block", expr)


def written(*columns):
    return BuiltBook(Book("", [Sheet("S", "", "", [table(item, columns)])])).content()


def test_what_depends_on_the_layout_is_refused_on_writing():
    with pytest.raises(FormulaError, match=r"^height: y is no column"):
        written(Column("", count(y), other), Column("", count(let("height", ROWS(y.whole())))))
    with pytest.raises(FormulaError, match=r"^a highlight of x: .*use eq"):
        written(Column("", Cell(x, Role.INPUT, highlights=[Highlight(Look.FAULT, x == 0)])))


def test_a_highlight_reads_no_other_sheet():
    shown = Column("", count(x, Highlight(Look.FAULT, x > n)))
    here, there = table(item, [shown]), table(None, [Column("", count(n))])
    book = Book("", [Sheet("S", "", "", [here]), Sheet("T", "", "", [there])])
    with pytest.raises(FormulaError, match="a highlight on S reads n of T"):
        BuiltBook(book).content()


def test_what_reads_an_array_formula_reads_its_inputs():
    bins = given("bins", [0, 1], Axis("bin", 2))
    counts = let("counts", Frequency(x.whole(), bins.whole(), other))
    start, sums = let("start", 0 * COUNT(x.whole(), bins.whole())), let("sums", Running(counts))

    def built(*columns):
        tables = [table(block.axes[0], [Column("", count(block))]) for block in (x, bins, counts)]
        return BuiltBook(Book("", [Sheet("S", "", "", [*tables, table(other, columns)])]))

    started = Column("", count(sums), below=[count(start)])
    built(started, Column("", count(let("twice", counts + sums))))
    with pytest.raises(FormulaError, match=r"^sums: it reads a FREQUENCY, but not its bins"):
        built(Column("", count(sums)), Column("", count(start)))
    with pytest.raises(FormulaError, match=r"^some: it reads a FREQUENCY, but not its bins"):
        built(started, Column("", count(let("some", counts + COUNT(x.whole())))))
