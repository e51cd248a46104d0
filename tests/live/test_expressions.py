import numpy as np
import pytest
from scipy import stats

from sheetgen.live.formula import distributions, functions, words
from sheetgen.live.formula.distributions import BETAINV, NORMSINV, TINV
from sheetgen.live.formula.evaluator import Evaluator
from sheetgen.live.formula.expression import Axis, Function, as_expr, given, let
from sheetgen.live.formula.functions import COUNTIF, IF, ROUND, SUM, SUMPRODUCT
from sheetgen.live.formula.place import Place
from sheetgen.live.formula.printer import Printer
from sheetgen.locales import all_texts, language
from sheetgen.locales.formulas import formula_text

item, annotator, label = Axis("item", 2), Axis("annotator", 3), Axis("label", 2)
votes = given("votes", [["M", "M", "B"], ["B", None, "B"]], item, annotator)
labels = given("labels", ["M", "B"], label)
shares = given("shares", [0.25, 0.75], label)
one = given("one", 1)
PLACES = {
    votes: Place("S", 5, 2, down=item, across=annotator),
    labels: Place("S", 4, 8, across=label),
    shares: Place("Other sheet", 1, 1, down=label),
    one: Place("S", 1, 1),
}
HERE = Place("S", 5, 8, down=item, across=label)


def printed(expr, here=HERE):
    return Printer(PLACES).formulas(expr, here).ravel().tolist()


def test_one_tree_gives_formulas_hints_and_values():
    counts = COUNTIF(votes.over(annotator), labels)
    assert printed(counts)[::3] == ["=COUNTIF($B5:$D5,H$4)", "=COUNTIF($B6:$D6,I$4)"]
    with language("fr"):
        assert formula_text(printed(counts * 0.5)[0]) == "=NB.SI($B5:$D5;H$4)*0,5"
    assert Evaluator().values(counts, [item, label]).tolist() == [[2, 1], [0, 2]]


@pytest.mark.parametrize(
    ("expr", "text"),
    [
        (one - (one - one), "=A1-(A1-A1)"),
        (one / (one * one) + one, "=A1/(A1*A1)+A1"),
        ((1 - one) ** 2, "=(1-A1)^2"),
        ((one > 0) * one, "=(A1>0)*A1"),
        ('100% "sure" ' & one, '="100% ""sure"" "&A1'),
        (SUM(shares.whole()), "=SUM('Other sheet'!A1:A2)"),
        (as_expr("x" * 251), f'="{"x" * 250}"&"x"'),
    ],
)
def test_printing(expr, text):
    assert printed(expr, Place("S", 9, 9)) == [text]


def test_rows_that_may_be_sorted_keep_their_targets():
    here = Place("List", 2, 1, down=item, pinned=True)
    assert printed(votes.at(annotator, 0), here) == ["=S!B$5", "=S!B$6"]


def test_a_row_is_never_paired_with_a_column():
    with pytest.raises(ValueError, match="lies across"):
        printed(SUMPRODUCT(labels.whole(), shares.whole()))


def test_mistakes_in_a_statistic_are_caught():
    with pytest.raises(LookupError, match="on no sheet"):
        printed(let("unplaced", one))
    with pytest.raises(TypeError, match="use IF"):
        bool(one > 0)


def test_an_error_counts_only_in_the_branch_taken():
    assert Evaluator().values(IF(one > 0, "fine", one / 0)).item() == "fine"
    assert np.isnan(Evaluator().values(IF(one / 0 > 0, 1, 2)))


def test_halves_round_away_from_zero():
    numbers = given("numbers", [0.285, -0.125], label)
    assert Evaluator().values(ROUND(numbers, 2)).tolist() == [0.29, -0.13]


def test_a_formula_is_shown_as_a_french_program_would():
    formula = """=if('a,1.5'!A1>.5,"SUM(1.5,""x"")",_xlfn.RANK.AVG(v1.2!B1,1.5E-3))"""
    with language("fr"):
        shown = formula_text(formula)
    assert shown == """=SI('a,1.5'!A1>,5;"SUM(1.5,""x"")";_xlfn.RANK.AVG(v1.2!B1;1,5E-3))"""


def test_every_function_has_its_name_in_the_languages():
    declared = (f for m in (distributions, functions, words) for f in vars(m).values())
    names = {f"functions.names.{f.name}" for f in declared if isinstance(f, Function)}
    assert {"functions.names.SUM"} <= names <= all_texts("fr").keys()


def test_quantiles_are_scipys():
    def spread(values):
        return given("values", values, Axis("value", len(values)))

    chances = np.array([1e-12, 5e-5, 0.025, 0.3, 0.5, 0.8, 0.975, 1 - 1e-6])
    sizes = np.array([0.3, 0.5, 1, 2.3925, 7, 150, 1e4, 5e5])
    p, a, b = spread(chances), spread(sizes), spread(sizes)
    for quantile, expected in [
        (NORMSINV(p), stats.norm.ppf(chances)),
        (TINV(p, a + 1), stats.t.isf(chances[:, None] / 2, np.floor(sizes + 1))),
        (BETAINV(p, a, b), stats.beta.ppf(*np.ix_(chances, sizes, sizes))),
    ]:
        assert Evaluator().values(quantile) == pytest.approx(expected, rel=2e-8, abs=1e-300)
    for impossible in (
        NORMSINV(1),
        TINV(0.05, 0.5),
        TINV(0, 3),
        BETAINV(0.5, 0, 1),
        TINV(0.05, one / 0),
    ):
        assert np.isnan(Evaluator().values(impossible))
