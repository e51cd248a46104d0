"""Tables with a row for each pair of raters."""

from collections.abc import Mapping

from sheetgen.analyses.agreement.study import AgreementStudy, Pairing
from sheetgen.analyses.inputs import across_labels
from sheetgen.analyses.study import Contribution
from sheetgen.live.formula.expression import Axis, Block, Expr
from sheetgen.live.workbook.spec import Grid, Part
from sheetgen.live.workbook.tables import Column, caption, count, name, note, result, table, working
from sheetgen.locales import t
from sheetgen.statistics.categories import Categories
from sheetgen.statistics.kappa import Cohen, TwoRaterFleiss


def kappa_table(pairing: Pairing, kappa: Cohen | TwoRaterFleiss) -> Grid:
    columns = [
        Column(pairing.title, name(pairing.names)),
        Column(t("terms.items"), count(kappa.n)),
        Column(t("terms.observed"), working(kappa.observed)),
        Column(t("terms.chance"), working(kappa.chance)),
        Column(t(f"terms.{kappa.kappa.name}"), result(kappa.kappa)),
        Column(t("terms.reading"), note(kappa.reading)),
    ]
    return table(pairing.axis, columns)


def shares_table(study: AgreementStudy, pairing: Pairing, shares: Block, title: str) -> Grid:
    first = Column(title, name(pairing.names))
    return across_labels(study.categories, pairing.axis, first, working(shares))


def square(categories: Categories, title: str, cells: Block, down: Axis) -> list[Part]:
    """A label in each row and in each column. Those of one sum must have the same `down`."""
    label, twin = categories.axis, categories.twin
    across = twin if down is label else label
    names = Column(t("labels.label"), name(categories.names.at(label, down)))
    return [
        caption(title),
        table(down, [names, Column(categories.names.at(label, across), working(cells), across)]),
    ]


def item_terms(study: AgreementStudy, terms: Mapping[str, Expr]) -> Contribution:
    """What each item adds to the sums; or, from a table, what an item of each cell does."""
    shown = {t(f"item_terms.{key}"): x for key, x in terms.items() if isinstance(x, Block)}
    if "items" in study.facts:
        return Contribution(terms=[Column(key, working(block)) for key, block in shown.items()])
    squares = (
        square(study.categories, t("crosstab.term", term=title), block, study.label)
        for title, block in shown.items()
    )
    return Contribution(workings=[part for parts in squares for part in parts])
